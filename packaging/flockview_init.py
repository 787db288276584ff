"""Flockview: cluster analysis that you can watch. The wheel installs this file as flockview/__init__.py."""

from .core import *  # noqa: F403
from .core import __all__ as __all__
from .core import __getattr__ as __getattr__
