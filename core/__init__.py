"""Flockview's mathematics. Importing it loads neither Streamlit nor scikit-learn."""

from typing import Any

from .analysis.geometry.definitions import between_clusters
from .analysis.geometry.diameter import diameters
from .analysis.geometry.scatter import covariances, scatter_matrices
from .analysis.scores.silhouette import silhouette
from .errors import InputError
from .examples import EXAMPLES
from .export.labelled import labelled_lines, labelled_table
from .findings.choose_k import recommend_k
from .findings.profiles import profiles
from .findings.suggestion import suggest
from .findings.verdict import verdict
from .methods.density.fit import density_clusters
from .methods.fuzzy_cmeans.fit import fuzzy_cmeans
from .methods.kmeans.fit import kmeans
from .methods.kmedoids.fit import kmedoids
from .methods.mixture.fit import gaussian_mixture
from .methods.ordered import ordered_partition
from .methods.trees.fuzzy_equivalence import fuzzy_equivalence
from .methods.trees.hierarchical import hierarchical
from .methods.trees.spanning_tree import spanning_tree
from .metrics import minkowski, pairwise
from .model.file import load_model, save_model
from .model.model import Model, make_model
from .pipeline import Pipeline, run
from .prepare.options import Preparation
from .project.file import load_project, save_project
from .project.project import Project
from .result import Result
from .settings import Settings
from .tables.generators import Blueprint, generate
from .tables.reading import read_table
from .tables.table import table_from_frame

__all__ = [
    "EXAMPLES",
    "Blueprint",
    "InputError",
    "Model",
    "Pipeline",
    "Preparation",
    "Project",
    "Result",
    "Settings",
    "between_clusters",
    "covariances",
    "density_clusters",
    "diameters",
    "fuzzy_cmeans",
    "fuzzy_equivalence",
    "gaussian_mixture",
    "generate",
    "hierarchical",
    "kmeans",
    "kmedoids",
    "labelled_lines",
    "labelled_table",
    "load_model",
    "load_project",
    "make_model",
    "minkowski",
    "ordered_partition",
    "pairwise",
    "profiles",
    "read_table",
    "recommend_k",
    "run",
    "save_model",
    "save_project",
    "scatter_matrices",
    "silhouette",
    "spanning_tree",
    "suggest",
    "table_from_frame",
    "verdict",
]


def _as_html(result: Result) -> str:
    from .export.notebook import notebook_html  # it loads Plotly

    return notebook_html(result)


Result.as_html = _as_html


def __getattr__(name: str) -> Any:
    """Clusterer loads scikit-learn, so it is imported on first use, and `import *` leaves it out."""
    if name != "Clusterer":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .clusterer import Clusterer

    return Clusterer
