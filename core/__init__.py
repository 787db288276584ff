"""Flockview's mathematics. Importing it does not load Streamlit."""

from .analysis.diameter import diameters
from .analysis.geometry import between_clusters
from .analysis.scatter import covariances, scatter_matrices
from .analysis.silhouette import silhouette
from .errors import InputError
from .methods.kmeans import kmeans
from .metrics import minkowski, pairwise
from .tables.reading import read_table

__all__ = [
    "InputError",
    "between_clusters",
    "covariances",
    "diameters",
    "kmeans",
    "minkowski",
    "pairwise",
    "read_table",
    "scatter_matrices",
    "silhouette",
]
