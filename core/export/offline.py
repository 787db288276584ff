"""HTML files that hold everything they need, and that the browser forbids to reach the network."""

from functools import cache
from pathlib import Path
from typing import Any

import plotly.graph_objects as go
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from ..figures.animations.animation import PLAYER_SCRIPT, PLAYER_STYLE, Animation
from ..figures.downloads import CHART_CONFIG, DOWNLOAD_SCRIPT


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
    templates.filters["figure_json"] = _figure_json
    templates.globals |= {
        "scripts": [Markup(script) for script in (get_plotlyjs(), PLAYER_SCRIPT, DOWNLOAD_SCRIPT)],
        "player_style": Markup(PLAYER_STYLE),
        "chart_config": CHART_CONFIG,
    }
    return templates


def _figure_json(figure: go.Figure) -> Markup:
    # Plotly writes < > and / as escapes, so no text can end the script element.
    return Markup(to_json_plotly(figure.to_dict()))
