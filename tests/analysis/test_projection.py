import base64

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness
from sklearn.neighbors import KNeighborsClassifier

import core
from core.analysis.projection import neighbours
from core.analysis.projection.pca import direction_name
from core.analysis.projection.tsne import tsne
from core.figures.animations.kmeans import kmeans_animation, moments_of
from core.figures.closure import closure_charts
from core.figures.profile_lines import result_plot

DIGITS = load_digits()


def unpacked(values):
    return np.frombuffer(base64.b64decode(values["bdata"]), values["dtype"])


def wine(**changes):
    return core.run(core.EXAMPLES["wine"].table, core.Settings(**changes).with_preparation(as_given=True))


def test_pca_axes_are_named_by_their_largest_loadings():
    result = wine()
    view, expected = result.dataset.view("pca"), PCA(2).fit(result.prepared.X).components_
    assert np.abs(view.loadings.T) == pytest.approx(np.abs(expected))
    for title, loadings in zip(view.titles, expected, strict=True):
        assert result.prepared.features[np.abs(loadings).argmax()] in title.rpartition("more")[2]
    assert direction_name(np.array([0.7, -0.5, 0.1, 0.5]), list("abcd"), 4, 50) == "← more b · more a and d →"


def test_the_neighbour_map_keeps_neighbours_far_better_than_pca():
    X = DIGITS.data[:600]
    flat = PCA(2).fit_transform(X)
    assert trustworthiness(X, tsne(cdist(X, X), flat)) > 0.985 > 0.9 > trustworthiness(X, flat)


def test_the_digits_open_on_the_map_and_rows_outside_its_sample_find_their_place(monkeypatch):
    monkeypatch.setattr(neighbours, "MOST_MAPPED", 600)
    data = core.run(
        core.table_from_frame(pd.DataFrame(DIGITS.data).add_prefix("p")), core.Settings(k=10)
    ).dataset
    view, digits = data.view(), DIGITS.target[data.prepared.rows]
    assert data.suited_view == "neighbours" and "a random 600 rows" in view.notes[-1]
    assert KNeighborsClassifier().fit(view.xy, digits).score(view.xy, digits) > 0.93
    assert wine().dataset.suited_view == "pca"


@pytest.mark.parametrize("rows", [np.ones((40, 3)) * (np.arange(40)[:, None] % 2), np.eye(40)])
def test_a_map_of_equal_distances_is_finite(rows):
    assert np.isfinite(tsne(cdist(rows, rows), rows[:, :2])).all()


def test_every_view_plays_the_same_run_and_lines_end_on_the_centres():
    result = wine()
    animations = [kmeans_animation(result, axes) for axes in ("pca", "profiles", "neighbours", (0, 1))]
    assert len({tuple(animation.captions) for animation in animations}) == 1
    lines = [unpacked(trace["y"]) for trace in animations[1].figure.frames[-1]["data"][-4:-1]]
    X = result.prepared.X
    assert lines == pytest.approx(
        pd.DataFrame(X / X.std(axis=0)).groupby(result.labels).mean().to_numpy(), abs=1e-5
    )


def test_trails_are_cut_only_where_they_would_clutter():
    penguins = core.EXAMPLES["penguins"]
    long = wine(k=6, options={"start": "random", "search": False})
    for result, is_cut in ((core.run(penguins.table, penguins.settings), False), (long, True)):
        assert len(result.fit.history) > 3
        assert ("Trails show the last 2 moves." in kmeans_animation(result).notes) == is_cut


def test_the_loss_curve_shows_its_late_gains():
    penguins = core.EXAMPLES["penguins"]
    result = core.run(penguins.table, penguins.settings)
    figure, losses = kmeans_animation(result).figure, [moment.loss for moment in moments_of(result)[1:]]
    curve = figure.frames[-1]["data"][-1]
    heights = unpacked(curve["y"]) / np.ptp(figure.layout["yaxis5"]["range"])
    assert unpacked(curve["customdata"]).tolist() == losses and (np.diff(heights) <= 0).all()
    assert losses[-8] - losses[-1] < 0.03 * losses[0] and heights[-8] - heights[-1] > 0.15


def test_a_similarity_and_its_closure_share_a_colour_scale():
    cells = [figure.data[0] for figure in closure_charts(wine(method="fuzzy_equivalence"))[:2]]
    assert len({(trace["zmin"], trace["zmax"], str(trace["colorscale"])) for trace in cells}) == 1


def test_the_years_of_one_column_are_named_once():
    assert direction_name(np.array([0.6, 0.6, 0.5]), ["GDP", "GDP", "Life"], 4, 50) == "more GDP and Life →"


def test_pointing_at_a_centre_line_names_the_time_between_two_ticks():
    years = [str(year) for year in range(2000, 2014)]
    curves = np.random.default_rng(0).normal(size=(40, 14)).cumsum(axis=1)
    result = core.run(core.table_from_frame(pd.DataFrame(curves, columns=years)), core.Settings(k=2))
    centre = result_plot(result, "profiles", 300, legend=False)[0].data[-1]
    assert "%{text}" in centre["hovertemplate"] and centre["text"] == years
