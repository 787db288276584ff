"""Clusters of the graph that links each row to its nearest neighbours."""
