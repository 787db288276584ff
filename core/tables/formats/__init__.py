"""A file for each kind of container, giving a grid of cells."""
