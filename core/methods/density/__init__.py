"""HDBSCAN and DBSCAN."""
