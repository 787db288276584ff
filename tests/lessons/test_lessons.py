import base64
import re

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import KMeans

from core.examples import EXAMPLES
from core.lessons import LESSONS
from core.project.links import from_query, to_query
from core.tables.generators import Blueprint, generate


def slide(lesson, step, choice=0):
    return LESSONS[lesson].steps[step].slide(choice)


def bold_numbers(shown):
    bold = " ".join(re.findall(r"\*\*(.*?)\*\*", shown.text))
    return [float(number.replace(",", "")) for number in re.findall(r"\d[\d,]*\.?\d*", bold)]


@pytest.mark.parametrize("name", LESSONS)
def test_every_step_is_short_and_reacts_to_what_is_tried(name):
    for step in LESSONS[name].steps:
        slides = [step.slide(choice) for choice in range(len(step.choices))]
        assert all(2 <= len(re.findall(r"[.?]\**(?: |$)", one.text)) <= 3 for one in slides), step.title
        seen = {(one.text, str(getattr(one.picture, "figure", one.picture).to_dict())) for one in slides}
        assert len(seen) == len(slides) > 1, step.title
    for ending in slides:
        assert from_query(to_query(ending.scene.link)).settings == ending.scene.settings


def test_the_four_steps_follow_lloyd():
    table = EXAMPLES["penguins"].table.frame
    columns = table[["Bill length (mm)", "Flipper length (mm)"]]
    scaled = (columns - columns.mean()) / columns.std()
    X, starts = scaled.dropna().to_numpy(), scaled.iloc[[48, 110, 64]].to_numpy()
    labels = cdist(X, starts).argmin(axis=1)
    assert bold_numbers(slide("kmeans", 2)) == np.bincount(labels).tolist()
    means = np.array([X[labels == c].mean(axis=0) for c in range(3)])
    losses = [np.square(X - centres[labels]).sum() for centres in (starts, means)]
    assert bold_numbers(slide("kmeans", 3)) == np.round(losses).tolist()
    final = KMeans(3, init=starts, tol=0).fit(X)
    right = pd.crosstab(final.labels_, table["Species"][scaled.dropna().index].to_numpy()).max(axis=1).sum()
    assert bold_numbers(slide("kmeans", 4)) == [final.n_iter_ - 1, round(100 * right / len(X))]


def test_the_shop_is_three_by_four_away():
    assert [bold_numbers(slide("distance", 0, choice))[0] for choice in range(3)] == [5, 7, 4]


def test_each_story_holds_on_its_data():
    unscaled, scaled = bold_numbers(slide("scaling", 2))
    assert unscaled < 65 and scaled > 85
    stuck, best = bold_numbers(slide("starts", 0))
    assert stuck > 2 * best and bold_numbers(slide("starts", 0, 1))[0] > stuck
    assert bold_numbers(slide("starts", 0, 2)) == [best]
    assert bold_numbers(slide("starts", 1))[0] < bold_numbers(slide("starts", 1, 1))[0]
    assert [bold_numbers(slide("shapes", 0, shape))[0] > 95 for shape in range(4)] == [0, 0, 0, 1]
    assert [bold_numbers(slide("shapes", 1, shape))[0] > 95 for shape in range(4)] == [1, 1, 0, 1]
    own, rival = bold_numbers(slide("membership", 0))
    assert own <= rival < 1.1 * own


@pytest.mark.parametrize("choice", range(3))
def test_the_relocation_rescues_the_very_start_that_was_stuck(choice):
    stuck, rescued = (slide("starts", step, choice).picture.figure.to_dict()["data"] for step in (0, 2))

    def starts(traces):
        xs = next(trace for trace in traces if trace["name"] == "Centres")["x"]
        return sorted(np.frombuffer(base64.b64decode(xs["bdata"]), xs["dtype"]))

    assert starts(stuck) == starts(rescued)


def test_tightness_matches_scipy():
    X = generate(Blueprint("unequal-spreads", rows=90, groups=3)).frame[["x", "y"]].to_numpy()
    labels = slide("tightness", 2).scene.result.labels
    groups = [X[labels == c] for c in range(3)]
    widths = [pdist(rows).max() for rows in groups]
    assert bold_numbers(slide("tightness", 0)) == pytest.approx([max(widths), min(widths)], rel=5e-3)
    scatters = [rows.var(axis=0).sum() * len(rows) for rows in groups]
    assert bold_numbers(slide("tightness", 1))[:3] == pytest.approx(scatters, rel=5e-3)
    gaps = cdist(groups[0], groups[1])
    wanted = [gaps.min(), gaps.max(), gaps.mean(), np.linalg.norm(groups[0].mean(0) - groups[1].mean(0))]
    assert [bold_numbers(slide("tightness", 2, way))[0] for way in range(4)] == pytest.approx(
        wanted, rel=5e-3
    )


def test_the_three_football_answers():
    leaders = "Japan, South Korea, Iran, Saudi Arabia"
    assert slide("football", 4).table.to_numpy()[:, 1:].tolist() == [
        [
            "1.163178",
            "Japan, South Korea",
            "Iran, Saudi Arabia, Uzbekistan, Bahrain, North Korea",
            "All the rest",
        ],
        ["1.219477", leaders, "Uzbekistan, Bahrain, North Korea", "All the rest"],
        ["1.135704", leaders, "All the rest", "North Korea"],
    ]
    assert all("China is in the third tier" in slide("football", 4, answer).text for answer in (0, 1))
    assert bold_numbers(slide("football", 4, 2)) == [1.136, 0.747, 0.753]


def test_the_lecture_slips_on_iran_and_saudi_arabia_yet_rests():
    assert "puts Iran and Saudi Arabia with Japan" in slide("football", 3).text
    assert bold_numbers(slide("football", 3)) == [0.519, 0.764, 0.569, 0.766]
    assert "prints 0.4167" in slide("football", 3, 2).text and bold_numbers(slide("football", 3, 2)) == [
        0.5833
    ]
    assert not any(step.changed for step in slide("football", 4, 1).scene.result.fit.history[1:])


def test_no_split_of_the_teams_has_a_lower_loss():
    result = slide("football", 4, 2).scene.result
    X, subsets = result.prepared.X, np.arange(2**15)
    inside = (subsets[:, None] >> np.arange(15)) & 1
    cost = inside @ np.square(X).sum(axis=1) - np.square(inside @ X).sum(axis=1) / inside.sum(axis=1).clip(1)
    # Every split has one group that holds the first team, and another that holds none of that group.
    least = min(
        cost[first] + (cost[others] + cost[subsets[-1] ^ first ^ others]).min()
        for first in subsets[1::2]
        if cost[first] <= result.fit.loss
        for others in [subsets[subsets & first == 0]]
    )
    assert result.fit.loss == pytest.approx(least)


def positions(trace):
    return np.array(
        [np.frombuffer(base64.b64decode(trace[axis]["bdata"]), trace[axis]["dtype"]) for axis in "xy"]
    )


def last_trace(picture, name):
    figure = getattr(picture, "figure", picture)
    place = [trace.get("name") for trace in figure.data].index(name)
    if not figure.frames:
        return figure.data[place]
    frame = figure.frames[-1]
    return frame["data"][frame.get("traces", list(range(len(figure.data)))).index(place)]


def colours(picture):
    return np.frombuffer(base64.b64decode(last_trace(picture, "Rows")["marker"]["color"]["bdata"]), "u1")


@pytest.mark.parametrize("choice", range(4))
def test_the_centres_stay_under_every_distance(choice):
    centres = positions(last_trace(slide("distance", 1, choice).picture, "Centres"))
    assert np.allclose(centres.T, [(-6, -2), (1, 2), (5, -6)])


def test_equal_bars_have_no_largest():
    assert ["largest" in slide("scaling", 1, choice).text for choice in range(3)] == [True, False, True]


def test_a_cluster_keeps_its_colour_through_the_football_lesson():
    teams = EXAMPLES["football"].table.frame["Team"].tolist()
    pictures = [slide("football", step, choice).picture for step in (2, 3, 4) for choice in range(3)]
    assert {tuple(colours(one)[[teams.index("Japan"), teams.index("China")]]) for one in pictures} == {(1, 3)}


def test_a_cluster_keeps_its_colour_from_hard_to_soft():
    hard = colours(slide("membership", 0).picture) - 1
    for choice in range(3):
        assert (slide("membership", 2, choice).scene.result.labels == hard).mean() > 0.8
