"""What each table holds, in no particular format."""
