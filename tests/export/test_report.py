import re
from html.parser import HTMLParser

import pandas as pd
from sklearn.metrics import silhouette_score

import core
from core.export.report import report_html
from core.findings.choose_k import recommend_k
from core.findings.profiles.rules import rules
from core.pipeline import Pipeline
from tests.findings.test_descriptions import shoppers


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data * (self.lasttag not in ("script", "style"))


def test_findings_come_first_and_the_method_last():
    example = core.EXAMPLES["wine"]
    pipeline = Pipeline(example.table)
    result = pipeline.run(example.settings.with_k(4)).named(("Rich",))
    text = Page(report_html(result, recommend_k(pipeline, example.settings, 5))).text
    order = [
        "Findings",
        "1 · Rich",
        "Column by column",
        "How the method got there",
        "Seed0",
        "Method, for a paper",
    ]
    places = [text.index(words) for words in order]
    assert places == sorted(places)
    assert f"silhouette is {silhouette_score(result.prepared.X, result.labels):.3f}" in text
    assert re.search("3 clusters fit this table best.*This report shows 4", text)
    assert "match Cultivar" in text


def test_users_text_stays_text_and_nothing_is_fetched():
    def page(mark):
        frame = pd.DataFrame(
            {
                f"a{mark}": [float(n % 3 * 10 + n / 9) for n in range(30)],
                f"b{mark}": [n % 3 + n / 70 for n in range(30)],
                f"who{mark}": [f"{mark}{n}" for n in range(30)],
                f"kind{mark}": [mark, "plain"] * 15,
            }
        )
        return Page(report_html(core.run(core.table_from_frame(frame, mark)).named((mark,))))

    markup = '"></script><img src=x>{{7*7}}<!--'
    marked = page(markup)
    assert [tag for tag, _ in marked.tags] == [tag for tag, _ in page("text").tags]
    assert f"1 · {markup}" in marked.text
    links = [value for _, given in marked.tags for name, value in given.items() if name in ("src", "href")]
    assert links == ["data:,"]


def test_the_report_carries_rules_steps_asides_the_reason_and_the_view():
    result = core.run(core.table_from_frame(shoppers(), "shop.csv"), core.Settings(k=3))
    html = report_html(result, axes="profiles", reason="Nothing fitted better.")
    text, paragraph = Page(html).text, Page(html).text.rpartition("Method, for a paper")[2]
    assert all(rule.text in text for rule in rules(result)) and "of all Revenue" in text
    assert "Response = yes" in text and "(not clustered on)" in text and '"name":"Centre"' in html
    assert result.prepared.steps and all(step.text in text for step in result.prepared.steps)
    assert "We used Response only to describe the clusters." in paragraph
    assert (
        "K-means (Euclidean distance) gave 3 clusters, of 200, 200 and 200 rows. Nothing fitted" in paragraph
    )


def test_a_report_of_hundreds_of_clusters_stays_small():
    table = core.generate(core.Blueprint("uniform", rows=1000))
    few, many = (len(report_html(core.run(table, core.Settings(k=k)))) for k in (3, 200))
    assert many < 1.2 * few
