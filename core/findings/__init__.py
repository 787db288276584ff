"""What a Result means: how many clusters, whether to trust them, and who is in them."""
