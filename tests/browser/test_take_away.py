import json
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

import core
from core.export.offline import animation_html
from core.figures.animations.kmeans import kmeans_animation

from .driver import go_to, new_page, settle, upload, visit

SEGMENTS = {
    "Savers": (55, 95, 20),
    "Spenders": (32, 90, 82),
    "Students": (22, 22, 62),
    "老客户": (66, 30, 30),
}
FEATURES = ["Age", "Income", "Spending"]


def customers(count, shares, seed):
    """The table, and each row's true segment."""
    rng = np.random.default_rng(seed)
    truth = rng.choice(len(shares), count, p=shares)
    values = rng.normal(np.array(list(SEGMENTS.values()))[truth], (3, 5, 5)).round(1)
    frame = pd.DataFrame(values, columns=FEATURES).assign(Region=rng.choice(["North", "南方"], count))
    frame.insert(0, "CustomerID", [f"{number:07}" for number in range(count)])
    frame.loc[::100, "Income"] = np.nan
    return frame, np.array(list(SEGMENTS))[truth]


def fetch(page, label, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).and_(page.locator(":not(:has-text('Prepare'))")).first.click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def points_in(svg):
    return len(ElementTree.parse(svg).findall(".//{*}g[@class='points']/{*}path"))


def open_offline(browser, path):
    page, faults = new_page(browser, offline=True), []
    page.on("request", lambda request: request.url.startswith("http") and faults.append(request.url))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.goto(path.as_uri())
    return page, faults


def test_the_analysts_job(server, browser, page, tmp_path):
    frame, truth = customers(50_000, (0.4, 0.3, 0.2, 0.1), 1)
    frame.to_csv(tmp_path / "customers.csv", index=False)
    visit(page, server)
    upload(page, tmp_path / "customers.csv")

    go_to(page, "Results", "How many?")
    expect(page.get_by_role("button", name="Using K-means, 4 clusters")).to_be_visible()
    go_to(page, "Results", "Can I trust them?")
    expect(page.get_by_text("Clear groups").first).to_be_visible()
    silhouette = page.get_by_text("Silhouette: ").first.inner_text().split()[1]

    go_to(page, "Results", "Who is in them?")
    for number, name in enumerate(SEGMENTS, 1):
        field = page.get_by_role("textbox", name=f"Name of cluster {number}")
        field.fill(name)
        field.press("Enter")
        settle(page)

    go_to(page, "Results", "Take them away")
    labelled = pd.read_csv(fetch(page, "CSV", tmp_path), dtype={"CustomerID": str})
    assert labelled[frame.columns].equals(frame)
    assert (labelled["cluster_name"] == truth).mean() > 0.99

    page.get_by_role("button", name="Prepare Excel").click()
    sheets = pd.read_excel(fetch(page, "Excel", tmp_path), ["Profiles", "Centres"], engine="openpyxl")
    averages = sheets["Profiles"].pivot(index="Cluster", columns="Column", values="Value")[FEATURES]
    assert np.allclose(averages, labelled.groupby("cluster")[FEATURES].mean())
    assert sheets["Centres"]["Cluster"][3] == "4 · 老客户"

    page.get_by_role("button", name="Prepare Report").click()
    report, faults = open_offline(browser, fetch(page, "Report", tmp_path))
    for words in (
        "Clear groups",
        "4 clusters fit this table best",
        "2 · Spenders",
        f"silhouette is {silhouette}",
    ):
        expect(report.get_by_text(words).first).to_be_visible()
    expect(report.locator(".js-plotly-plot")).to_have_count(report.locator("figure").count())
    expect(report.locator(".fv-play")).to_have_text("Replay")
    report.locator(".fv-play").click()
    expect(report.locator(".fv-play")).to_have_text("Pause")
    assert faults == []
    report.context.close()

    model = fetch(page, "Model", tmp_path)
    assert json.loads(model.read_bytes())["names"] == list(SEGMENTS)

    # A month later: a new visit, a new file, and the saved model.
    frame, truth = customers(5_000, (0.1, 0.2, 0.3, 0.4), 2)
    frame.loc[1, "Income"] = 900
    frame.iloc[:, ::-1].to_csv(tmp_path / "next.csv", index=False)
    visit(page, f"{server}/label")
    pickers = page.get_by_test_id("stMain").locator("input[type=file]")
    slow = []
    page.route("**/upload_file/**", lambda route: slow.append(route), times=1)
    with page.expect_request("**/upload_file/**"):
        pickers.nth(0).set_input_files(tmp_path / "next.csv")
    pickers.nth(1).set_input_files(model)  # it overtakes the file
    expect(page.get_by_text("Labelling with the saved model")).to_be_visible()
    slow[0].continue_()
    labelled = pd.read_csv(fetch(page, "Labelled CSV", tmp_path))
    assert (labelled["cluster_name"] == truth).mean() > 0.99
    assert labelled["far_away"][1]
    assert labelled["far_away"].mean() < 0.02


@pytest.mark.parametrize(("scheme", "background"), [("light", (255, 255, 255)), ("dark", (18, 22, 31))])
def test_a_chart_downloads_as_png_and_svg(server, browser, tmp_path, scheme, background):
    page = new_page(browser, color_scheme=scheme)
    visit(page, f"{server}/clusters")
    page.locator(".js-plotly-plot").first.hover()
    picture = Image.open(fetch(page, "Download as PNG", tmp_path)).convert("RGB")
    assert picture.getpixel((1, 1)) == background
    assert len(picture.getcolors(1 << 24)) > 100
    assert points_in(fetch(page, "Download as SVG", tmp_path)) >= 342
    assert page.locator(".modebar-btn[data-title*='Share']").count() == 0
    page.context.close()


def test_an_animation_plays_offline_and_its_webgl_points_download_as_vectors(browser, tmp_path):
    animation = kmeans_animation(core.run(core.generate(core.Blueprint(rows=2_500))))
    (tmp_path / "run.html").write_text(animation_html(animation, "<b>Run</b>"), encoding="utf-8")
    page, faults = open_offline(browser, tmp_path / "run.html")
    expect(page.locator("h1")).to_have_text("<b>Run</b>")
    page.get_by_label("Speed").select_option("4")
    expect(page.locator(".fv-caption")).to_have_text(animation.captions[-1])
    page.locator(".js-plotly-plot").hover()
    assert points_in(fetch(page, "Download as SVG", tmp_path)) >= 2_500
    assert faults == []
    page.context.close()
