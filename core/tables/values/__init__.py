"""What the cells mean: numbers, dates and blanks."""
