"""Who is in each cluster."""

from .categories import MakeUp, category_columns, make_up
from .profile import Profiles, profiles

__all__ = ["MakeUp", "Profiles", "category_columns", "make_up", "profiles"]
