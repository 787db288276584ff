import base64
import json

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.spatial import Delaunay

import core
from core.figures import theme
from core.figures.animations.hierarchical import merging_animation
from core.figures.animations.spanning_tree import spanning_animation
from core.figures.closure import closure_charts
from core.figures.dendrogram import clustered_heatmap, tree_chart
from tests.oracles import clumps
from tests.runs import run_on


def unpacked(array):
    return np.frombuffer(base64.b64decode(array["bdata"]), array["dtype"])


def paths(trace):
    xy = np.column_stack([unpacked(trace["x"]), unpacked(trace["y"])])
    return [path[~np.isnan(path[:, 0])] for path in np.split(xy, np.flatnonzero(np.isnan(xy[:, 0])))[:-1]]


def traces(spec, name, frame=None):
    """The traces of this name, as they stand in one frame."""
    changes = spec["frames"][frame]["data"] if frame is not None else spec["data"]
    moving = [trace for trace in spec["data"] if frame is None or trace.get("name") != "Names"]
    return [own | new for own, new in zip(moving, changes, strict=True) if own.get("name") == name]


def test_the_dendrogram_is_scipys_in_the_cluster_colours():
    X = clumps(0, 30)
    result = run_on(X, "hierarchical", 3, linkage="average")
    spec = tree_chart(result)[0].to_dict()
    expected = hierarchy.dendrogram(hierarchy.linkage(X, "average"), no_plot=True)
    assert spec["layout"]["xaxis"]["ticktext"] == [f"Row {row + 1}" for row in expected["leaves"]]
    corners = np.stack([(np.array(expected["icoord"]) - 5) / 10, expected["dcoord"]], axis=-1)[:, 1:3]
    drawn = sorted(path[1].tolist() for path in paths(traces(spec, "Tree")[0]))
    assert np.array(drawn) == pytest.approx(np.array(sorted(corners.reshape(-1, 2).tolist())), rel=1e-6)
    for cluster, trace in enumerate(traces(spec, "Branches")):
        feet = {expected["leaves"][int(path[0, 0])] for path in paths(trace) if path[0, 1] == 0}
        assert feet == set(result.members[cluster]) and trace["line"]["color"] == theme.colour(cluster)
    cut = unpacked(traces(spec, "Cut")[0]["y"])[0]
    assert (result.fit.tree.heights > cut).sum() == 2


def test_a_very_deep_tree_shows_its_top():
    figure, notes = tree_chart(run_on(np.arange(1_500) ** 2, "hierarchical", linkage="single"))
    names = figure.to_dict()["layout"]["xaxis"]["ticktext"]
    assert len(names) == 50 and "1,451 rows" in names and "top of the tree" in notes[0]


@pytest.mark.parametrize("rows", [12, 400])
@pytest.mark.parametrize("method", ["hierarchical", "spanning_tree", "fuzzy_equivalence"])
def test_an_animation_ends_on_the_result(method, rows):
    result = run_on(clumps(1, rows, 2), method, 4)
    animation = (spanning_animation if method == "spanning_tree" else merging_animation)(result)
    spec = animation.figure.to_dict()
    first, last = (unpacked(traces(spec, "Rows", at)[0]["marker"]["color"]) for at in (0, -1))
    assert np.count_nonzero(first) <= 1 and last.tolist() == (result.labels + 1).tolist()
    assert len(animation.captions) == len(spec["frames"]) <= 32 and "4 clusters" in animation.captions[-1]


def test_outlines_hold_their_rows():
    X = clumps(2, 200, 2)
    result = run_on(X, "hierarchical")
    outlines = traces(merging_animation(result).figure.to_dict(), "Groups", -1)
    for trace, members in zip(outlines, result.members, strict=True):
        inside = Delaunay(paths(trace)[0]).find_simplex(X) >= 0
        assert inside[members].all() and not inside.all()


def test_the_longest_edges_are_cut_and_the_rest_stay():
    spec = spanning_animation(
        run_on([(0, 0), (1, 0), (5, 1), (7, 1), (20, 2)], "spanning_tree")
    ).figure.to_dict()
    assert [path[:, 0].tolist() for path in paths(traces(spec, "Cut", -1)[0])] == [[7, 20], [1, 5]]
    for frame, expected in ((0, []), (2, [[0, 1], [1, 5]]), (-1, [[0, 1], [5, 7]])):
        shown = [trace for trace in traces(spec, "Edges", frame) if trace.get("opacity", 1)]
        assert [path[:, 0].tolist() for trace in shown for path in paths(trace)] == expected


def test_a_large_closure_shows_every_class():
    result = run_on(clumps(3, 900), "fuzzy_equivalence", 6)
    _, closure, notes = closure_charts(result)
    assert len(closure.to_dict()["layout"]["shapes"]) == 6 and "of the 900 rows" in notes[0]


def test_markup_in_names_stays_text():
    frame = pd.DataFrame(clumps(0, 8, 3), columns=["<b>a</b>", "%{x}", "c"])
    frame["name"] = [f"<b>{row}</b>" for row in "abcdefgh"]
    table = core.table_from_frame(frame, roles={"name": "name"})
    result = core.run(table, core.Settings("fuzzy_equivalence")).named(("<b>mine</b>",))
    figures = [tree_chart(result)[0], clustered_heatmap(result)[0], *closure_charts(result)[:2]]
    for figure in (*figures, merging_animation(result).figure, spanning_animation(result).figure):
        sent = json.dumps(figure.to_dict()).replace("<b>%{hovertext}</b>", "")
        assert "<b>" not in sent and "&#60;b&#62;" in sent
