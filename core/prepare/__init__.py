"""Table -> the matrix that is clustered, and a recipe that repeats it."""
