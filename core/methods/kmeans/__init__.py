"""k-means in any metric."""
