"""Flockview's mathematics. Importing it does not load Streamlit."""

from .analysis.diameter import diameters
from .analysis.geometry import between_clusters
from .analysis.scatter import covariances, scatter_matrices
from .analysis.silhouette import silhouette
from .errors import InputError
from .examples import EXAMPLES
from .export.labelled import labelled_table
from .export.model import Model, make_model
from .export.model_file import load_model, save_model
from .methods.kmeans import kmeans
from .metrics import minkowski, pairwise
from .pipeline import run
from .settings import Settings
from .tables.generators import Blueprint, generate
from .tables.preparation import Preparation
from .tables.reading import read_table
from .tables.table import table_from_frame

__all__ = [
    "EXAMPLES",
    "Blueprint",
    "InputError",
    "Model",
    "Preparation",
    "Settings",
    "between_clusters",
    "covariances",
    "diameters",
    "generate",
    "kmeans",
    "labelled_table",
    "load_model",
    "make_model",
    "minkowski",
    "pairwise",
    "read_table",
    "run",
    "save_model",
    "scatter_matrices",
    "silhouette",
    "table_from_frame",
]
