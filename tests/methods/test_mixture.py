import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

import core
from core.methods.mixture.gaussians import GaussianModel
from tests.oracles import clumps


@pytest.mark.parametrize("shape", ["blobs", "unequal-sizes", "unequal-spreads", "stretched"])
@pytest.mark.parametrize("seed", [0, 1])
def test_the_defaults_find_generated_groups(shape, seed):
    table = core.generate(core.Blueprint(shape, seed=seed))
    result = core.run(table, core.Settings("mixture", k=4))
    assert adjusted_rand_score(table.frame["True group"], result.labels) > 0.95


@pytest.mark.parametrize(("shape", "parameters"), [("full", 44), ("tied", 24), ("diag", 26)])
def test_probabilities_and_scores_follow_from_the_reported_bells(shape, parameters):
    X = clumps(1, rows=200) * [1, 1000, 0.001, 1]
    fit = core.gaussian_mixture(X, 3, shape)
    bells = fit.history[-1]
    size = X.std(axis=0)
    densities = np.column_stack(
        [
            weight
            * multivariate_normal(mean / size, spread / np.outer(size, size)).pdf(X / size)
            / size.prod()
            for weight, mean, spread in zip(bells.weights, bells.means, bells.covariances(), strict=True)
        ]
    )
    assert fit.memberships == pytest.approx(densities / densities.sum(axis=1, keepdims=True), abs=1e-9)
    assert fit.memberships_at(-1, X) == pytest.approx(fit.memberships, abs=1e-9)
    assert fit.log_likelihood == pytest.approx(np.log(densities.sum(axis=1)).sum())
    assert fit.bic == pytest.approx(-2 * fit.log_likelihood + parameters * np.log(200))
    assert (fit.labels == densities.argmax(axis=1)).all()
    peer = GaussianMixture(3, covariance_type=shape, n_init=3, random_state=0).fit(X / size)
    assert fit.log_likelihood / 200 > peer.score(X / size) - np.log(size).sum() - 0.01


def test_iris_gives_the_species():
    frame = core.EXAMPLES["iris"].table.frame
    fit = core.gaussian_mixture(frame.select_dtypes("number"), 3)
    assert adjusted_rand_score(frame["Species"], fit.labels) > 0.9


def test_no_cluster_shrinks_onto_one_survey_answer():
    rng = np.random.default_rng(0)
    groups = np.repeat([0, 1], 150)
    X = (2 + 2 * groups[:, None] + rng.normal(0, 0.7, (300, 4))).round().clip(1, 5)
    assert adjusted_rand_score(groups, core.gaussian_mixture(X, 2).labels) > 0.9


@pytest.mark.parametrize(
    ("X", "sizes"),
    [
        ([4, 4], [2]),
        ([1, 2, 9], [1, 1, 1]),
        (1.7e9 + np.array([0, 1, 2, 10, 11, 12]), [3, 3]),
        ([[0, 7, 0], [1, 7, 2], [2, 7, 4], [10, 7, 20], [11, 7, 22]], [3, 2]),
        (np.random.default_rng(0).normal(size=(12, 300)) + np.repeat([[0], [5]], 6, axis=0), [6, 6]),
    ],
)
def test_awkward_tables(X, sizes):
    fit = core.gaussian_mixture(X, len(sizes))
    assert np.bincount(fit.labels).tolist() == sizes
    assert fit.memberships.sum(axis=1) == pytest.approx(1)


def test_refusals_name_their_cause():
    with pytest.raises(core.InputError, match="at least two rows"):
        core.gaussian_mixture([4], 1)
    with pytest.raises(core.InputError, match="only 2 distinct rows"):
        core.gaussian_mixture([1, 1, 1, 5, 5], 3)
    with pytest.raises(core.InputError, match="one of auto, full"):
        core.gaussian_mixture([1, 2, 3], 2, "round")
    with pytest.raises(core.InputError, match="at most 100 columns"):
        core.gaussian_mixture(np.eye(101), 2, "full")


@pytest.mark.filterwarnings("ignore:Best performing initialization did not converge")
@pytest.mark.parametrize("shape", ["full", "tied", "diag"])
def test_a_round_moves_the_bells_as_scikit_learn_does(shape):
    X = clumps(2, rows=60_000) / 3  # several blocks on each of several threads
    model = GaussianModel(shape, np.full(4, 0.1))
    start = model.start(X, np.digitize(X[:, 0], np.quantile(X[:, 0], [0.2, 0.7])), 3)
    precisions = 1 / start.spreads if shape == "diag" else np.linalg.inv(start.spreads)
    peer = GaussianMixture(
        3,
        covariance_type=shape,
        reg_covar=0.01,
        max_iter=1,
        weights_init=start.weights,
        means_init=start.means,
        precisions_init=precisions[0] if shape == "tied" else precisions,
    ).fit(X)
    likelihood, moved = model.improve(start, X)
    assert likelihood / len(X) == pytest.approx(peer.lower_bound_)
    assert moved.weights == pytest.approx(peer.weights_) and moved.means == pytest.approx(peer.means_)
    assert moved.spreads == pytest.approx(np.broadcast_to(peer.covariances_, moved.spreads.shape))


@pytest.mark.parametrize("own_shapes", [False, True])
def test_a_sample_chooses_the_shape_that_has_the_lowest_bic_on_every_row(own_shapes):
    rng = np.random.default_rng(0)
    slants = rng.normal(size=(4, 6, 6))[np.arange(4) * own_shapes]
    X = np.vstack([rng.normal(size=(15_000, 6)) @ slant + rng.normal(0, 30, 6) for slant in slants])
    bics = {shape: core.gaussian_mixture(X, 4, shape).bic for shape in ("full", "tied", "diag")}
    assert core.gaussian_mixture(X, 4).shape == min(bics, key=bics.get) == ("full" if own_shapes else "tied")


def test_a_sample_of_a_wide_cloud_does_not_earn_each_gaussian_its_own_shape():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100_000, 24)) @ rng.normal(size=(24, 24))
    assert core.gaussian_mixture(X, 4).shape == "tied"
