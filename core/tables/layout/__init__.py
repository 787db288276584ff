"""Where the table is in a grid of cells."""
