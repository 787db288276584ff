"""A whole analysis as one value."""
