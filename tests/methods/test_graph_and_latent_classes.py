import numpy as np
import pandas as pd
import pytest
from scipy import linalg, special, stats
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph

import core
from core.methods.borders.neighbourhood import neighbourhood
from core.methods.graph.fit import CUTS
from core.methods.graph.spectral import eigenvectors

from ..runs import run_on


@pytest.mark.parametrize("cut", CUTS)
def test_each_cut_parts_moons_and_gives_exactly_k(cut):
    X, groups = make_moons(400, noise=0.05, random_state=0)
    assert adjusted_rand_score(groups, run_on(X, "graph", 2, cut=cut).labels) > 0.97
    assert [run_on(X, "graph", k, cut=cut).k for k in (1, 7, 45)] == [1, 7, 45]


def test_a_large_table_joins_a_sample_and_says_so():
    X, groups = make_moons(12_000, noise=0.05, random_state=0)
    result = run_on(X, "graph", 2)
    assert adjusted_rand_score(groups, result.labels) > 0.99
    assert "8,000 rows" in result.fit.notes[0]


def test_eigenvectors_against_a_dense_solver():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 6)) + 4 * np.eye(6)[rng.integers(6, size=400)]
    links = kneighbors_graph(X, 10).toarray()
    links += links.T
    scale = links.sum(axis=1) ** -0.5
    expected = np.linalg.eigh(links * scale * scale[:, None])[1][:, -6:]
    found = eigenvectors(neighbourhood(np.arange(400), X), 20)[:, :6]
    assert linalg.subspace_angles(found, expected).max() < 1e-4


def test_latent_classes_against_their_likelihood_written_out():
    rng = np.random.default_rng(0)
    groups = rng.integers(2, size=3000)
    shares = np.array([[0.7, 0.2, 0.1], [0.1, 0.2, 0.7]])
    codes = (rng.random((4, 3000, 1)) > shares[groups].cumsum(axis=1)).sum(axis=2)
    flag, size = rng.random(3000) < 0.2 + 0.6 * groups, rng.normal(groups, 1.0)
    frame = pd.DataFrame({f"tree {c}": np.array(["oak", "elm", "fir"])[own] for c, own in enumerate(codes)})
    frame = frame.assign(member=np.where(flag, "yes", "no"), size=size)
    logs = np.column_stack(
        [
            np.log(shares[c][codes]).sum(axis=0)
            + stats.bernoulli.logpmf(flag, 0.2 + 0.6 * c)
            + stats.norm.logpdf(size, c)
            for c in (0, 1)
        ]
    )
    expected = special.softmax(logs, axis=1)[:, 0]
    found = core.run(core.table_from_frame(frame), core.Settings("latent_classes", 2)).memberships
    assert min(np.abs(found[:, c] - expected).mean() for c in (0, 1)) < 0.01
