"""The keys under which cells are stored, which change with the code and data that a cell depends on."""
