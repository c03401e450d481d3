"""The SQLite file of a run: its format, writing cells to it, and loading it."""
