import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import core
from core.methods.registry import METHODS

X, TRUTH = make_blobs(240, centers=[[0, 0], [9, 0], [0, 9], [9, 9]], random_state=0)


@pytest.mark.parametrize("method", [name for name in METHODS if METHODS[name].labels_new_rows])
def test_scikit_learns_own_checks(method):
    check_estimator(core.Clusterer(3, method), on_skip=None)


def test_with_no_k_it_passes_them_too_and_finds_k():
    check_estimator(core.Clusterer(), on_skip=None)
    assert core.Clusterer().fit(X).k_ == 4


def test_a_grid_search_over_a_pipeline_finds_k():
    steps = make_pipeline(StandardScaler(), core.Clusterer())
    search = GridSearchCV(steps, {"clusterer__k": np.arange(2, 7)}, cv=3).fit(X)
    assert search.best_params_ == {"clusterer__k": 4}
    assert adjusted_rand_score(TRUTH, search.predict(X)) == 1


def test_it_gives_what_the_function_gives():
    fitted, direct = (
        core.Clusterer(3, metric=core.minkowski(1.5)).fit(X),
        core.kmeans(X, 3, core.minkowski(1.5)),
    )
    assert np.array_equal(fitted.labels_, direct.labels) and np.array_equal(
        fitted.cluster_centers_, direct.centers
    )
    assert fitted.score(X) == pytest.approx(silhouette_score(X, direct.labels, metric="minkowski", p=1.5))


def test_new_rows_follow_a_curved_cluster():
    moons, truth = make_moons(800, noise=0.04, random_state=0)
    fitted = core.Clusterer(2, "hierarchical", options={"linkage": "single"}).fit(moons[:400])
    assert adjusted_rand_score(truth[400:], fitted.predict(moons[400:])) == 1
    assert not hasattr(fitted, "cluster_centers_") and not hasattr(fitted, "predict_proba")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"method": "ordered"}, "cannot label new rows"),
        ({"metric": "precomputed"}, "no columns"),
        ({"options": {"linkage": "single"}}, "no setting 'linkage'"),
    ],
)
def test_refusals(arguments, words):
    with pytest.raises(core.InputError, match=words):
        core.Clusterer(2, **arguments).fit(X)


def test_importing_the_package_does_not_load_scikit_learn():
    check = "import sys; from core import *; assert 'sklearn' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True)
