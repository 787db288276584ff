import base64
from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans

from core import InputError
from core.examples import EXAMPLES
from core.figures.animations.race import race_animation
from core.findings.placing import placed_centres, score, with_centres
from core.findings.race import race
from core.pipeline import Pipeline
from core.settings import Settings
from core.tables.drawing import MOST_POINTS, Drawing
from core.tables.table import table_from_frame

UNSCALED = Settings().with_preparation(scaling="none")
RIVALS = [("metric", "chebyshev"), ("k", 2), ("k", 4), ("scaling", "zscore"), ("start", ("random", 3))]


def pipeline_of(rows):
    return Pipeline(
        table_from_frame(pd.DataFrame(rows, columns=["a", "b"]), roles=dict.fromkeys("ab", "feature"))
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("difference", "rival"), RIVALS)
def test_as_few_rows_as_possible_are_disputed(difference, rival, seed):
    pipeline = pipeline_of(np.random.default_rng(seed).normal(size=(60, 2)) * [1, 3])
    run = race(pipeline, UNSCALED, difference, rival)
    left, right = (pipeline.run(one.settings).labels for one in run.runs)
    fewest = min((left != np.array(numbers)[right]).sum() for numbers in permutations(range(4)))
    assert len(run.disputed[0]) == fewest
    assert run.disputed[0].tolist() == np.flatnonzero(run.runs[0].labels != run.runs[1].labels).tolist()
    for one in run.runs:  # renumbering keeps centres and rows together
        nearest = one.dataset.space.nearest(one.dataset.points, one.fit.history[-1].points)
        assert nearest.labels.tolist() == one.labels.tolist()


def test_a_second_difference_is_held_equal():
    example = EXAMPLES["penguins"]
    pipeline = Pipeline(example.table)
    by_metric = race(pipeline, example.settings, "metric", "cosine")
    assert [one.prepared.scaling for one in by_metric.runs] == ["zscore"] * 2 and by_metric.notes
    by_k = race(pipeline, example.settings, "k", 4)
    assert replace(by_k.runs[0].settings, k=4) == by_k.runs[1].settings and by_k.notes


def test_a_row_that_one_run_cannot_use_is_not_compared():
    rows = [[0, 0], [1, 0], [2, 0.1], [30, 0], [0, 1], [0.1, 2]]
    run = race(pipeline_of(rows), replace(UNSCALED, k=2), "metric", "cosine")
    assert run.compared == 5 and "not compared (1)" in run.notes[-1]
    assert len(run.disputed[0]) == 2 and (run.disputed[0] == run.disputed[1] + 1).all()


def test_the_race_ends_on_both_results_with_the_disputed_rows_ringed():
    example = EXAMPLES["penguins"]
    run = race(Pipeline(example.table), example.settings, "metric", "chebyshev")
    figure = race_animation(run).figure.to_dict()

    def in_frame(now, name):
        pairs = zip(figure["data"], figure["frames"][now]["data"], strict=True)
        return [values for style, values in pairs if style["name"] == name]

    def unpacked(array):
        return np.frombuffer(base64.b64decode(array["bdata"]), array["dtype"])

    for one, rows, rings in zip(run.runs, in_frame(-1, "Rows"), in_frame(-1, "Disagree"), strict=True):
        assert unpacked(rows["marker"]["color"]).tolist() == (one.labels + 1).tolist()
        assert unpacked(rings["x"]) == pytest.approx(one.prepared.observed[run.disputed[0], 0])
    assert not len(unpacked(in_frame(-2, "Disagree")[0]["x"]))


def test_placed_starts_are_scored_against_the_best():
    rows = np.array([[x + dx, dy] for x in (0, 10, 20) for dx in (0, 1) for dy in (0, 1)], dtype=float)
    pipeline = pipeline_of(rows)
    poor, good = [[0, 0], [0, 1], [15, 0]], [[0, 0], [9, 0], [22, 3]]
    stuck, best = (
        score(pipeline, with_centres(UNSCALED, pipeline.dataset(UNSCALED), xy)) for xy in (poor, good)
    )
    assert stuck.own.fit.loss == pytest.approx(KMeans(3, init=np.array(poor)).fit(rows).inertia_)
    assert stuck.best.fit.loss == best.own.fit.loss == 6
    assert "stuck" in stuck.sentence and "reach the best" in best.sentence
    assert placed_centres(stuck.own.settings).tolist() == poor


@pytest.mark.parametrize(
    ("centres", "message"),
    [([[-5, 60]], "above 0"), ([[900, 60], [np.nan, 70]], "Line 2"), ([[900, 60]] * 13, "At most 12")],
)
def test_impossible_centres_are_refused(centres, message):
    example = EXAMPLES["countries"]
    with pytest.raises(InputError, match=message):
        with_centres(example.settings, Pipeline(example.table).dataset(example.settings), centres)


def test_a_drawing_keeps_its_points_or_says_why_not():
    assert Drawing.of([[1, 2], [None, None], [3, 4]]).table().frame.to_numpy().tolist() == [[1, 2], [3, 4]]
    for points, message in (([[1, 101]], "off the sheet"), (np.ones((MOST_POINTS + 1, 2)), "at most")):
        with pytest.raises(InputError, match=message):
            Drawing.of(points)
