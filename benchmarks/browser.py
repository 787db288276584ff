"""The app in Chromium: start, a changed control, every page, and the size of an animation."""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import plotly.express as px
import psutil
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE, trustworthiness

from app import MENU
from core import pairwise
from core.analysis.projection.tsne import tsne
from core.figures.animations.kmeans import kmeans_animation, moments_of
from core.pipeline import run as run_pipeline
from core.project.links import Link, to_query
from core.settings import Settings
from core.tables.generators import Blueprint, generate
from tests.browser.driver import chromium, go_to, new_page, serving, visit

from .harness import Line, Timed, best_time, duration, versus

BASELINE = {
    "command": (sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("baseline_app.py")))
}
BASELINE_FLAGS = ("--server.address=127.0.0.1", "--browser.gatherUsageStats=false")
# A new picture: a plot that was not there before, or one drawn again in place.
_MARK_OLD = "document.querySelectorAll('.js-plotly-plot').forEach(p => { p.old = `${p.layout.uirevision}` })"
_IS_NEW = """[...document.querySelectorAll('.js-plotly-plot')].some(
    p => (p.closest('[data-frame]') || p._transitionData?._frames.length)
      && p.old !== `${p.layout.uirevision}`)"""


def link(plan: Blueprint, k: int = 4) -> str:
    return "/?" + urlencode(to_query(Link(plan, Settings(k=k).with_preparation(scaling="none"))))


def redraw_seconds(page: Any, change: Any) -> float:
    page.wait_for_timeout(1500)
    page.evaluate(_MARK_OLD)
    began = time.perf_counter()
    change()
    page.wait_for_function(_IS_NEW, polling=20)
    return time.perf_counter() - began


def pause(page: Any) -> None:
    """The plain app does not play by itself, so both are timed at rest."""
    page.wait_for_timeout(500)
    if (steps := page.get_by_role("slider", name="Step")).count():
        steps.press("End")


def changing_k(page: Any, before: Callable[[Any], None] = pause) -> Timed:
    field, times = page.get_by_role("spinbutton", name="Number of clusters"), []
    for k in (5, 6, 3, 7, 8, 2, 4):
        before(page)
        field.fill(str(k))
        times.append(redraw_seconds(page, lambda: field.press("Enter")))
    return Timed(statistics.median(times), None)


def changing_metric(page: Any) -> Timed:
    times = []
    for name in ("City blocks", "Largest gap", "Same direction"):
        pause(page)
        (button := page.get_by_role("radio", name=name)).focus()
        times.append(redraw_seconds(page, partial(button.press, "Space")))
    return Timed(statistics.median(times), None)


def changing_view(page: Any) -> Timed:
    """The neighbour map is timed once it has been made."""
    times = []
    page.get_by_role("button", name="View").click()
    for name in ("Neighbour map", "Profile lines", "Two columns", "Neighbour map", "All columns"):
        (button := page.get_by_role("radio", name=name)).focus()
        times.append(redraw_seconds(page, partial(button.press, "Space")))
    page.keyboard.press("Escape")
    return Timed(statistics.median(times[1:]), None)


def neighbour_map() -> Line:
    X = load_digits().data
    ours = best_time(lambda: tsne(pairwise(X), PCA(2).fit_transform(X)), 2)
    peer = best_time(lambda: TSNE(random_state=0).fit_transform(X), 1)
    is_as_true = trustworthiness(X, ours.value) > trustworthiness(X, peer.value) - 0.005
    return versus("neighbour map of the digits", ours, "scikit-learn", peer, 2, is_as_true)


def opened(browser: Any, address: str) -> Any:
    page = new_page(browser)
    page.goto(address)
    page.wait_for_function(_IS_NEW)
    return page


def first_chart(browser: Any, *flags: str, **server: Any) -> Timed:
    page, began = new_page(browser), time.perf_counter()
    with serving(*flags, **server) as (address, _):
        page.goto(address)
        page.locator(".js-plotly-plot .point").first.wait_for(state="attached")
        seconds = time.perf_counter() - began
    page.context.close()
    return Timed(seconds, None)


def animation_size() -> Line:
    result = run_pipeline(generate(Blueprint("uniform", 20_000)), Settings(k=6))
    xy, moments = result.dataset.view().xy, moments_of(result)
    frames = pd.concat(
        pd.DataFrame(
            {"x": xy[:, 0], "y": xy[:, 1], "cluster": moment.grouping.labels.astype(str), "step": step}
        )
        for step, moment in enumerate(moments)
        if moment.grouping
    )
    theirs = len(px.scatter(frames, x="x", y="y", color="cluster", animation_frame="step").to_json())
    ours = len(kmeans_animation(result).figure_json)
    measured = f"{theirs / ours:.1f}x smaller than plotly.express ({ours / 1e6:.2f} MB)"
    return Line(f"animation of 20,000 points, {len(moments)} frames", measured, "8x", theirs >= 8 * ours)


def starting(browser: Any) -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as cache:
        cold = first_chart(browser, env=os.environ | {"NUMBA_CACHE_DIR": cache})
    yield Line("first chart, very first start", duration(cold.seconds), "under 10 s", cold.seconds < 10)
    ours = min((first_chart(browser) for _ in range(3)), key=lambda timed: timed.seconds)
    peer = min(
        (first_chart(browser, *BASELINE_FLAGS, **BASELINE) for _ in range(3)), key=lambda timed: timed.seconds
    )
    yield versus("first chart, later starts", ours, "a one-chart app", peer, 1 / 1.5, True)


def redrawing(browser: Any) -> Iterator[Line]:
    with (
        serving() as (ours, _),
        serving(*BASELINE_FLAGS, **BASELINE) as (plain, _),
        tempfile.TemporaryDirectory() as folder,
    ):
        for rows, features, least in ((300, 2, 1), (20_000, 8, 3), (500_000, 8, 3)):
            plan, path = Blueprint("blobs", rows, features, 6, noise=2.5), Path(folder, f"{rows}.npy")
            np.save(path, np.ascontiguousarray(generate(plan).frame.iloc[:, :features]))
            with opened(browser, f"{plain}/?{urlencode({'rows': rows, 'path': path})}") as page:
                peer = changing_k(page)
            with opened(browser, ours + link(plan)) as page:
                own = changing_k(page)
                yield versus(f"changing k, {rows:,} x {features}", own, "the plain app", peer, least, True)
                if features > 2:
                    yield versus("changing the view", changing_view(page), "changing k", own, 1, True)
                yield Line(
                    "the same, while an animation plays", duration(changing_k(page, lambda _: None).seconds)
                )
                yield versus(
                    "changing the metric", changing_metric(page), "the plain app's k", peer, least, True
                )


def every_page(browser: Any) -> Iterator[Line]:
    """A first visit and a return, at 300 rows and at 1,000,000."""
    times: dict[str, list[str]] = {}
    for rows in (300, 1_000_000):
        with serving() as (address, process):
            page, server, peak = new_page(browser, reduced_motion="reduce"), psutil.Process(process.pid), 0
            visit(page, f"{address}/glossary{link(Blueprint('blobs', rows, 8, 4))[1:]}")
            for section, entries in MENU.items():
                for _, title in entries * 2:
                    began = time.perf_counter()
                    go_to(page, *filter(None, (section, title)))
                    seconds = time.perf_counter() - began - 0.5  # go_to idles for half a second
                    refused = page.get_by_text("takes at most").count()
                    times.setdefault(title, []).append("over its limit" if refused else f"{seconds:.1f} s")
                    peak = max(peak, server.memory_info().rss)
            page.context.close()
        yield Line(
            f"server memory after every page, {rows:,} x 8", f"{peak / 1e9:.2f} GB", "under 2 GB", peak < 2e9
        )
    for title, (small, small_again, large, large_again) in times.items():
        yield Line(f"page: {title}", f"{small}, then {small_again}; {large}, then {large_again}")


def run() -> Iterator[Line]:
    yield animation_size()
    yield neighbour_map()
    with chromium() as browser:
        for part in (starting, redrawing, every_page):
            yield from part(browser)
