"""The methods that build a tree of merges, and cut it."""
