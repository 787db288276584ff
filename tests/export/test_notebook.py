from xml.etree import ElementTree

import pandas as pd

import core


def shown(result):
    return ElementTree.fromstring(result._repr_html_())


def test_a_result_shows_its_summary_and_a_dot_for_each_row():
    result = core.run(core.EXAMPLES["iris"].table)
    page = shown(result)
    fills = pd.Series([dot.get("fill") for dot in page.iter("circle")])
    assert fills.value_counts().tolist() == result.sizes.tolist()
    assert all(
        0 < float(dot.get("cx")) < 520 and 0 < float(dot.get("cy")) < 370 for dot in page.iter("circle")
    )
    assert result.summary in "".join(page.itertext()) and result.summary in repr(result)


def test_text_stays_text_and_a_sample_is_stated():
    table = core.table_from_frame(pd.DataFrame({"<script>": [row**0.5 for row in range(3000)]}))
    page = shown(core.run(table).named(("<img>",)))
    assert not [*page.iter("script"), *page.iter("img")]
    assert "2,000 of 3,000 rows are drawn" in "".join(page.itertext())
