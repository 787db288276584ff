"""What a metric does to a table."""
