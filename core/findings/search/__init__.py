"""Trying methods and numbers of clusters on a sample of a table, and choosing among them."""
