"""Serves Plotly's script from the installed package. Importing this file must stay cheap.

Streamlit's own copy is not open to other scripts, and its charts are made anew for every change.
"""

import gzip
from functools import cache
from importlib.metadata import version

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

_NAME = f"plotly-{version('plotly')}.js"

LOADER = f"""
function loadPlotly() {{
  return (window.plotlyLoading ??= new Promise((done, fail) => {{
    const script = Object.assign(document.createElement("script"), {{ src: "{_NAME}" }});
    script.onload = () => done(window.Plotly);
    script.onerror = () => fail((window.plotlyLoading = null));
    document.head.append(script);
  }}));
}}
"""


@cache
def _zipped() -> bytes:
    from plotly.offline import get_plotlyjs

    return gzip.compress(get_plotlyjs().encode(), compresslevel=1)


def _serve(request: Request) -> Response:
    headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=31536000, immutable"}
    return Response(_zipped(), headers=headers, media_type="text/javascript")


PLOTLY_ROUTE = Route(f"/{{base:path}}{_NAME}", _serve)  # beside any page, whatever the app's base path
