"""Which rows are clustered."""
