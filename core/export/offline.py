"""HTML files that hold everything they need, and that the browser forbids to reach the network."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from ..figures.animations.animation import Animation
from ..figures.browser import SCRIPT, STYLE


def animation_html(animation: Animation, title: str) -> str:
    """One file that plays the animation offline, with the app's own player. `title` is plain text."""
    return render("animation.html", title=title, animation=animation)


def render(template: str, **values: Any) -> str:
    """Fill in one of `templates/`. Every value is escaped."""
    return _templates().get_template(template).render(values)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"scripts": [Markup(get_plotlyjs()), Markup(SCRIPT)], "chart_style": Markup(STYLE)}
    return templates
