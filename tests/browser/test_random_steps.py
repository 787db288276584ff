"""Random steps in random order. After each, the sidebar, title, address, plot and download must agree."""

import os
import random
import re
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from core import read_table, run
from core.metrics import METRICS
from core.project.links import from_query

from .driver import go_to, select, settle, type_number, upload, visit
from .work import labelled_download, literal

SEEDS = [int(seed) for seed in os.environ.get("RANDOM_STEPS_SEEDS", "1").split()]
STEPS = 24
PAGES = [("K-means",), ("Data",), ("Results", "Who is in them?")]
DISTANCES = ["euclidean", "manhattan", "chebyshev"]
# Drawn marks by their fill: Plotly's data can be right while its picture is not.
DRAWN_SIZES = """count => {
  const trace = [...document.querySelectorAll('.fv-chart .scatterlayer .trace')]
    .map(group => [...group.querySelectorAll('path.point')]).find(points => points.length === count) ?? [];
  const fills = Object.groupBy(trace, point => point.style.fill + point.getAttribute('d'));
  return Object.values(fills).map(points => points.length).sort((a, b) => b - a);
}"""


def blobs(seed, rows, columns):
    rng = np.random.default_rng(seed)
    middles = 12 * np.array([[0, 0], [1, 0.2], [0.4, 1]])[rng.choice(3, rows, p=[0.5, 0.3, 0.2])]
    return pd.DataFrame((middles + rng.normal(size=(rows, 2))).round(2), columns=columns)


class Visitor:
    """Knows only what it did: which table it opened, and what it last set."""

    def __init__(self, page, folder, seed):
        self.page, self.folder, self.random = page, folder, random.Random(seed)
        self.file, self.place, self.expected = None, PAGES[0], {}
        blobs(0, 70, ["a", "b"]).to_csv(folder / "one.csv", index=False)
        blobs(1, 85, ["a", "b"]).to_csv(folder / "two.csv", index=False)
        with pd.ExcelWriter(folder / "book.xlsx") as book:
            blobs(2, 90, ["u", "v"]).to_excel(book, sheet_name="North", index=False, startrow=2)
            blobs(3, 45, ["h", "w"]).to_excel(book, sheet_name="South", index=False)

    def upload(self, name=None):
        self.file, self.expected = name or self.random.choice(["one.csv", "two.csv", "book.xlsx"]), {}
        upload(self.page, self.folder / self.file)

    def switch_sheet(self):
        if self.file != "book.xlsx":
            self.upload("book.xlsx")
        self.expected = {"sheet": self.random.choice(["North", "South"])}
        select(self.page, "Sheet", self.expected["sheet"])

    def change_k(self):
        if self.place == ("Data",):  # it has no k
            self.change_page(("Results", "Who is in them?"))
        self.expected["k"] = self.random.randint(2, 6)
        type_number(self.page, "Number of clusters", self.expected["k"])

    def change_distance(self):
        self.expected["metric"] = self.random.choice(DISTANCES)
        self.page.get_by_test_id("stSidebar").get_by_text(METRICS[self.expected["metric"]].label).click()

    def change_page(self, place=None):
        self.place = place or self.random.choice([each for each in PAGES if each != self.place])
        go_to(self.page, *self.place)

    def reload(self):
        expect(self.page.locator("html")).to_have_attribute("data-kept", "yes")
        self.page.reload()
        self.page.get_by_test_id("stMain").locator("h1").wait_for()

    def peek_at_the_reading(self):
        if self.place != ("Data",):
            self.change_page(("Data",))
        for _ in range(2):
            self.page.get_by_text("Change how it is read").click()
            settle(self.page)

    def jump_the_player(self):
        if self.place != ("K-means",):
            self.change_page(("K-means",))
        self.page.get_by_role("slider", name="Step").press("Home")
        self.page.get_by_role("button", name=re.compile("^(Play|Replay)$")).click()

    def check(self):
        page, sidebar = self.page, self.page.get_by_test_id("stSidebar")
        settle(page)
        sheet = None
        if self.file == "book.xlsx":
            box = sidebar.get_by_role("combobox", name="Sheet")
            sheet = re.search("North|South", f"{box.input_value()} {box.get_attribute('aria-label')}")[0]
        table = read_table(self.folder / self.file, sheet=sheet)
        expect(sidebar).to_contain_text(literal(f"Using {self.file}: {len(table.frame)} rows"))
        link = from_query(dict(parse_qsl(urlsplit(page.url).query))).for_table(table)
        settings = link.settings
        found = {"sheet": sheet, "k": settings.k, "metric": settings.metric}
        assert found | self.expected == found
        self.expected = found  # until a step changes it
        expect(sidebar.get_by_role("radio", name=METRICS[settings.metric].label)).to_be_checked()
        if self.place == ("Data",):
            expect(page.get_by_test_id("stMain")).to_contain_text(
                f"{len(table.frame)} rows will be clustered"
            )
            return
        expect(sidebar.get_by_role("spinbutton", name="Number of clusters")).to_have_value(str(settings.k))
        result = run(table, settings)
        if self.place == ("K-means",):
            expect(page.get_by_role("heading", level=1)).to_contain_text(f"find {settings.k} clusters")
            slider = page.get_by_role("slider", name="Step")
            slider.press("End")
            expect(page.locator(".fv-chart").first).to_have_attribute(
                "data-frame", slider.get_attribute("max")
            )
            page.wait_for_timeout(700)  # a glide that was under way has then had its say
            assert page.evaluate(DRAWN_SIZES, len(table.frame)) == sorted(result.sizes, reverse=True)
        else:
            expect(page.get_by_text("Showing:")).to_contain_text(f"{settings.k} clusters")
            name, labelled = labelled_download(page)
            assert name == f"{self.file.split('.')[0]}-clusters.csv"
            assert labelled["cluster"].tolist() == (result.labels + 1).tolist()


@pytest.mark.parametrize("seed", SEEDS)
def test_all_that_is_shown_agrees_after_every_step(page, server, tmp_path, seed):
    visitor = Visitor(page, tmp_path, seed)
    visit(page, server)
    steps = [
        visitor.upload,
        visitor.switch_sheet,
        visitor.change_k,
        visitor.change_distance,
        visitor.change_page,
        visitor.reload,
        visitor.peek_at_the_reading,
        visitor.jump_the_player,
    ]
    for step in [visitor.upload, *visitor.random.sample(steps * (STEPS // len(steps)), STEPS)]:
        print(step.__name__)  # shown if a check fails
        step()
        visitor.check()
