import base64
import io

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from core.figures.animations.kmeans import kmeans_animation, moments_of
from core.figures.animations.kmeans_panels import _short
from core.pipeline import run
from core.settings import Settings
from core.tables.table import table_from_frame
from tests import oracles


def result_of(X, k=3, metric="euclidean", scaling="none", **options):
    settings = Settings(k=k, metric=metric).with_preparation(scaling=scaling).with_options(**options)
    return run(table_from_frame(pd.DataFrame(X).add_prefix("x")), settings)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
def test_every_moment_shows_the_real_run(metric):
    X = oracles.clumps(1, 200)
    result = result_of(X, 4, metric, start="random", search=False)
    moments = moments_of(result)
    assert [moment.action for moment in moments] == ["start", "assign"] + ["move", "assign"] * (
        len(moments) // 2 - 1
    )
    table = oracles.distances(metric, X, X, X)
    for moment in moments[1:]:
        labels, to_centres = moment.grouping.labels, oracles.distances(metric, X, moment.centres, X)
        assert moment.action == "move" or (labels == to_centres.argmin(axis=1)).all()
        assert moment.loss == pytest.approx(
            (to_centres[np.arange(200), labels] ** oracles.loss_exponent(metric)).sum()
        )
        assert_allclose(
            moment.grouping.diameters.lengths,
            [table[labels == c][:, labels == c].max() for c in range(4)],
            atol=1e-12,
        )
    assert (moments[-1].grouping.labels == result.labels).all() and moments[-1].loss == result.fit.loss


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine", "mahalanobis", "lance"])
def test_the_shading_is_the_nearest_centre_in_the_metric(metric):
    X = oracles.clumps(2, features=2) * [1, 3]
    result = result_of(X, 4, metric)
    image = kmeans_animation(result).figure.to_dict()["frames"][-1]["layout"]["images"][0]
    pixels = np.array(Image.open(io.BytesIO(base64.b64decode(image["source"].split(",")[1]))))
    down, across = (np.indices(pixels.shape).reshape(2, -1) + 0.5) / np.array(pixels.shape)[:, None]
    spots = np.column_stack([image["x"] + across * image["sizex"], image["y"] - down * image["sizey"]])
    table = oracles.distances(metric, spots, result.fit.centers, X)
    assert_allclose(table[np.arange(len(spots)), pixels.ravel()], table.min(axis=1), atol=1e-9)


def test_axes_are_at_equal_scale_as_the_metric_sees_them():
    X = oracles.clumps(2, features=2) * [1, 100]
    axis = kmeans_animation(result_of(X, scaling="zscore")).figure.to_dict()["layout"]["yaxis"]
    assert axis["scaleratio"] == pytest.approx(X[:, 0].std() / X[:, 1].std())
    assert axis["range"][0] < X[:, 1].min() < X[:, 1].max() < axis["range"][1]


def test_nothing_is_shaded_when_columns_are_hidden():
    result = result_of(oracles.clumps(2))
    for axes in (None, (0, 3)):
        frames = kmeans_animation(result, axes).figure.to_dict()["frames"]
        assert not any(frame["layout"].get("images") for frame in frames)


def test_the_pca_view_agrees_with_scikit_learn():
    from sklearn.decomposition import PCA

    for X in (oracles.clumps(3), oracles.clumps(3, 10, 30)):
        view, peer = result_of(X).dataset.view(), PCA(2).fit(X)
        assert_allclose(np.abs(view.xy), np.abs(peer.transform(X)), atol=1e-9)
        assert f"{peer.explained_variance_ratio_[0]:.0%}" in view.titles[0]


def test_a_long_run_on_a_large_table_is_thinned_and_marked_but_ends_exactly():
    X = np.random.default_rng(0).random((30_000, 2))
    result = result_of(X, 12)
    animation, moments = kmeans_animation(result), moments_of(result)
    assert len(moments) < 2 * len(result.fit.history) and "A long run" in " ".join(animation.notes)
    assert moments[1].grouping.estimated and not moments[-1].grouping.estimated
    assert moments[-1].grouping.scatter.within.sum() == pytest.approx(result.fit.loss)


def test_a_kept_relocation_is_a_step_with_a_sentence():
    X = np.repeat(np.arange(30), 100)[:, None] * 10 + np.random.default_rng(0).normal(size=(3000, 1))
    result = result_of(X, 30, start="random")
    kept = sum(step.kind == "relocate" for step in result.fit.history)
    assert 0 < kept == sum(caption.startswith("Relocate") for caption in kmeans_animation(result).captions)


@pytest.mark.parametrize(
    ("features", "k", "metric"), [(1, 6, "euclidean"), (2, 9, "cosine"), (4, 1, "correlation")]
)
def test_plotly_accepts_every_property(features, k, metric):
    figure = go.Figure(
        kmeans_animation(result_of(oracles.clumps(4, features=features), k, metric)).figure.to_dict()
    )
    assert len(figure.frames) >= 4


def test_a_bars_label_changes_unit_where_it_would_round_to_a_thousand():
    values = (9_999, 10_000, 999_499, 999_500, 999.4e6, 999.6e6)
    assert [_short(value) for value in values] == ["9,999", "10k", "999k", "1M", "999M", "1bn"]
