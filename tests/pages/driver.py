"""Drives the app without a browser."""

import json
import re
from dataclasses import replace
from pathlib import Path

from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.element_tree import ElementList

APP = str(Path(__file__).parents[2] / "app.py")

# AppTest ignores st.App and, seeing a pages folder, would run each page without the frame around it.
PagesManager.is_pages_directory_enabled = False


def open_app(page=None):
    app = AppTest.from_file(APP, default_timeout=180).run()
    return go_to(app, page) if page else app


def go_to(app, page):
    return app.switch_page(f"pages/{page}.py").run()


def upload(app, content, name="table.csv"):
    app.sidebar.segmented_control(key="source").set_value("upload").run()
    data = content.encode() if isinstance(content, str) else content
    return app.sidebar.file_uploader[0].set_value((name, data, "text/csv")).run()


def keyed(widgets, key):
    """A widget's key gains a number whenever the widget is made anew."""
    found = [widget for widget in widgets if re.fullmatch(rf"{re.escape(key)}(-\d+)?", widget.key or "")]
    if not found:
        raise KeyError(key)
    return found[0]


ElementList.__call__ = keyed


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def readable(markdown):
    """Escaped text as the visitor sees it."""
    return markdown.replace("\u2060\\", "").replace("\u2060", "")


def errors(app):
    """The page's error messages. A crash shows up here as an apology."""
    assert not app.exception
    return [readable(error.value) for error in app.error]


def text(app):
    return "\n".join(
        readable(part.value)
        for kind in ("title", "subheader", "markdown", "caption")
        for part in app.get(kind)
    )


def charts(app):
    given = [json.loads(part.proto.json or "{}") for part in app.get("bidi_component")]
    return [json.loads(data["figure"]) for data in given if "figure" in data]


def project(app):
    visit = app.session_state["visit"]
    return visit.projects[visit.active]


def set_settings(app, settings):
    """As if the visitor had chosen them. Run the app afterwards."""
    visit = app.session_state["visit"]
    visit.projects[visit.active] = replace(project(app), settings=settings)


def current_result(app):
    return project(app).result()
