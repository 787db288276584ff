"""Gower, Jaccard and the great circle on every page that takes a metric."""

import pytest

from core import Settings
from core.export.report import report_html
from core.export.workbook import workbook_bytes
from core.metrics import METRICS
from tests.metrics.test_mixed import KINDS

from .driver import current_result, errors, go_to, open_app, set_settings, text, upload
from .test_awkward_tables import every_tab

PAGES = (
    *("kmeans", "data", "distances", "clusters", "choose_k", "trust", "profiles", "geometry", "take_away"),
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
    assert METRICS[name].unit in text(go_to(app, "clusters"))
    result = current_result(app)
    assert METRICS[name].label in report_html(result) and workbook_bytes(result).startswith(b"PK")
