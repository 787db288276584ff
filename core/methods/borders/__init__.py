"""Whether the rows thin out across the border between two clusters."""
