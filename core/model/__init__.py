"""Saved models, and labelling rows."""
