"""Rows that sum up other rows."""
