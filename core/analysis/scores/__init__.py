"""Scores of a clustering, and the agreement between two."""
