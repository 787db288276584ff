"""A new metric or method works everywhere once it is listed, as docs/architecture.md promises."""

from dataclasses import replace

import numpy as np
import pytest

from core.export.report import report_html
from core.export.workbook import workbook_bytes
from core.glossary import TERMS, Term
from core.methods.method import Fit, Method
from core.methods.registry import METHODS
from core.metrics import METRICS, Metric, forms

from .driver import current_result, errors, go_to, open_app, project, set_settings, text, upload
from .test_awkward_tables import every_tab

PAGES = (
    "kmeans",
    "distances",
    "clusters",
    "choose_k",
    "trust",
    "geometry",
    "take_away",
    "compare",
)


def in_turn(job):
    return Fit(np.arange(len(job.X)) % job.k)


@pytest.fixture
def app(monkeypatch):
    metric = Metric("raw_blocks", "Raw blocks (unscaled)", forms.ABSOLUTE, "median", auto_scaling="none")
    monkeypatch.setitem(METRICS, metric.name, metric)
    monkeypatch.setitem(TERMS, metric.name, Term("Raw blocks", "Adds up the gaps, unscaled."))
    monkeypatch.setitem(METHODS, "dealing", Method("dealing", "Dealing", in_turn))
    return open_app()


@pytest.mark.parametrize(
    ("change", "title"), [({"metric": "raw_blocks"}, "Raw blocks"), ({"method": "dealing"}, "Dealing")]
)
def test_it_reaches_every_page_and_download(app, change, title):
    set_settings(app, replace(project(app).settings, **change))
    for page in PAGES:
        for view in every_tab(go_to(app, page)):
            assert not errors(view), page
    assert title in text(go_to(app, "clusters"))
    assert title in report_html(current_result(app)) and workbook_bytes(current_result(app)).startswith(b"PK")


def test_a_method_with_no_page_is_offered_for_a_matrix(app):
    upload(app, ",a,b,c\na,0,1,9\nb,1,0,7\nc,9,7,0\n")
    assert not errors(app) and "Dealing" in [link.proto.label for link in app.get("page_link")]
