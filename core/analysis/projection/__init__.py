"""Where rows and centres go on a picture."""

from .choice import make_view, offered_views, suited_view
from .view import MOST_DRAWN, Axes, Lines, View, ViewKind, frame

__all__ = [
    "MOST_DRAWN",
    "Axes",
    "Lines",
    "View",
    "ViewKind",
    "frame",
    "make_view",
    "offered_views",
    "suited_view",
]
