"""Flockview's mathematics. Importing it does not load Streamlit."""

from .errors import InputError
from .methods.kmeans import kmeans
from .metrics import minkowski, pairwise

__all__ = [
    "InputError",
    "kmeans",
    "minkowski",
    "pairwise",
]
