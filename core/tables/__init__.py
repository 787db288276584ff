"""From the bytes of a file to a matrix that is ready to cluster."""
