"""Clustering methods: arrays in, a frozen result out."""
