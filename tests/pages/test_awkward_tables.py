"""Every page, method and metric on awkward tables: a sound result or a sentence, never a crash.

Pages meet methods and metrics in rotation. With EVERY_COMBINATION=1 they meet them all, in about an hour.
"""

import os
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from app import MENU
from core import InputError
from core.export.labelled import labelled_table
from core.methods.registry import METHODS
from core.metrics import METRICS
from core.pipeline import Pipeline
from core.project.project import CHOICES
from core.settings import Settings
from core.tables.reading import read_bytes
from tests import oracles
from tests.pages.driver import errors, go_to, open_app, set_settings, text, upload

BASE = pd.DataFrame(oracles.clumps(0, 12, 3).round(2), columns=list("abc"))
SPARSE = BASE.mask(np.random.default_rng(0).random(BASE.shape) < 0.6)
LONG = {"a": "很长的列名" * 40, "b": "x" * 500, "c": "cluster"}

# name -> the table, k, and the scaling
CASES = {
    "one row": (BASE[:1], 1, "auto"),
    "two rows": (BASE[:2], 2, "auto"),
    "one column": (BASE[["a"]], 6, "auto"),
    "all rows equal": (BASE.iloc[[0] * 5], 1, "auto"),
    "two distinct rows": (BASE.iloc[[0, 1] * 5], 2, "auto"),
    "mostly blanks": (SPARSE, 2, "auto"),
    "infinities": (BASE.mask(np.eye(12, 3, dtype=bool), np.inf), 3, "auto"),
    "huge": (BASE * 1e300, 3, "auto"),
    "tiny": (BASE * 1e-300, 3, "auto"),
    "huge, unscaled": (BASE * 1e300, 3, "none"),
    "large, unscaled": (BASE * 1e120, 3, "none"),
    "2,000 columns": (pd.DataFrame(oracles.clumps(1, 12, 2000).round(2)).add_prefix("c"), 3, "auto"),
    "k = 1": (BASE, 1, "auto"),
    "k = n": (BASE, 12, "auto"),
    "k above n": (BASE, 13, "auto"),
    "long and Chinese names": (
        BASE.rename(columns=LONG).assign(名=[f"{'名' * 90}{n}" for n in range(12)]),
        3,
        "auto",
    ),
}
DATA_PAGES = [name for entries in MENU.values() for name, _ in entries if name not in ("lessons", "glossary")]

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def settings_for(case):
    _, k, scaling = CASES[case]
    return Settings(k=k).with_preparation(scaling=scaling)


def pipeline_for(frame):
    return Pipeline(read_bytes(frame.to_csv(index=False).encode(), "t.csv"))


@pytest.mark.parametrize("case", CASES)
def test_every_method_and_metric(case):
    frame = CASES[case][0]
    pipeline, ordinary, refused = pipeline_for(frame), pipeline_for(BASE), 0
    for method in METHODS:
        for metric in METRICS:
            settings = replace(settings_for(case), method=method, metric=metric)
            try:
                result = pipeline.run(settings)
            except InputError as error:
                assert re.fullmatch(r".{20,}[.”]", str(error)), (method, metric)
                refused += 1
                continue
            assert set(result.labels) - {-1} == set(range(result.k)), (method, metric)
            assert np.isfinite(result.diameters().lengths).all() and len(labelled_table(result)) == len(frame)
            if case in ("huge", "tiny"):  # automatic scaling makes size irrelevant
                assert (result.labels == ordinary.run(settings).labels).all(), (method, metric)
    assert (refused == len(METHODS) * len(METRICS)) == (
        case in ("one row", "all rows equal", "huge, unscaled")
    )


def assert_sound(app, where):
    assert not [error for error in errors(app) if error.startswith("Sorry")], where
    assert not re.search(r"\b(nan|inf)\b", text(app)), where


def every_tab(app):
    yield app
    for key, labels in [
        (tabs.key, [tab.label for tab in tabs.children.values()]) for tabs in app.get("tab_container")
    ]:
        for label in labels[1:]:
            app.session_state[key] = label
            yield app.run()


def settings_to_try(case, page, turn):
    if os.environ.get("EVERY_COMBINATION"):
        methods = [page] if page in METHODS else METHODS
        return [
            replace(settings_for(case), method=one, metric=metric) for one in methods for metric in METRICS
        ]
    metric, method = list(METRICS)[turn % 11], list(METHODS)[turn % len(METHODS)]
    return [settings_for(case), replace(settings_for(case), metric=metric, method=method)]


@pytest.mark.parametrize("case", CASES)
def test_every_page(case):
    app = upload(open_app(), CASES[case][0].to_csv(index=False))
    for number, page in enumerate(DATA_PAGES):
        for settings in settings_to_try(case, page, number + list(CASES).index(case)):
            set_settings(app, settings)
            for view in every_tab(go_to(app, page)):
                assert_sound(view, (page, settings.method, settings.metric))


@pytest.mark.parametrize("method", METHODS)
def test_new_data_under_settings_that_no_longer_fit(method):
    app = upload(open_app(), BASE.to_csv(index=False))
    old = Settings(method, k=9, metric="correlation").with_preparation(
        features=("a", "b", "c"), order_by="c", set_aside=(11,)
    )
    set_settings(app, old.with_options(start="rows", start_rows=tuple(range(9))))
    visit = app.session_state["visit"]
    visit.projects["upload"] = replace(visit.projects["upload"], chosen=CHOICES)
    upload(go_to(app, "clusters"), "x\n1\n2\n4\n8\n")
    assert errors(app) and not errors(app)[0].startswith("Sorry")
    app.sidebar.radio(key="metric").set_value("euclidean").run()
    if METHODS[method].takes_k:
        app.sidebar.number_input(key="k").set_value(2).run()
    assert not errors(app)
