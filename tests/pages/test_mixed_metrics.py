"""Gower, Jaccard and the great circle on every page that takes a metric."""

import json

import numpy as np
import pytest

from core import Settings
from core.export.report import report_html
from core.export.workbook import workbook_bytes
from core.metrics import METRICS
from tests.metrics.test_mixed import KINDS

from .driver import current_result, errors, go_to, open_app, project, set_settings, text, upload
from .test_awkward_tables import every_tab
from .test_learn import place

PAGES = (
    *("kmeans", "data", "distances", "clusters", "choose_k", "trust", "geometry", "take_away"),
    *("compare", "race", "kmedoids", "hierarchical", "spanning_tree", "fuzzy_equivalence", "density"),
)


@pytest.mark.parametrize("name", KINDS)
def test_every_page_and_download(name):
    frame, _ = KINDS[name][0](90)
    app = upload(open_app(), frame.to_csv(index=False))
    set_settings(app, Settings(metric=name).with_preparation(features=tuple(frame.columns)))
    for page in PAGES:
        for view in every_tab(go_to(app, page)):
            assert not errors(view), page
            assert " nan" not in text(view), page
    assert METRICS[name].unit in text(go_to(app, "geometry"))
    result = current_result(app)
    assert METRICS[name].label in report_html(result) and workbook_bytes(result).startswith(b"PK")


def test_a_centre_placed_on_the_map_stands_where_it_was_put():
    frame, groups = KINDS["great_circle"][0](90)
    app = go_to(upload(open_app(), frame[groups < 2].to_csv(index=False)), "hands_on")
    app = place(app, (181, -17), (0, 51))
    assert not errors(app)
    assert project(app).settings.option("start_centres") == ((-17, -179), (51, 0))
    board = next(part for part in app.get("bidi_component") if part.proto.id.endswith("centres-input"))
    assert (np.array(json.loads(board.proto.json)["spots"]) % 360).tolist() == [[181, 343], [0, 51]]
