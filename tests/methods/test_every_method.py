"""What every registered method must do, and that it is what it declares."""

import pickle
from dataclasses import fields, replace
from functools import cache

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import core
from core import InputError, Settings
from core.methods.labelling import Centres
from core.methods.method import Fit, Method
from core.methods.options import Option
from core.methods.registry import METHODS, OPTIONS, options_of
from core.metrics import METRICS
from core.model.file import model_bytes, model_from_bytes

from ..runs import table_of, unscaled

TRUTH = np.repeat([0, 1, 2], [50, 40, 30])
X = np.array([[1.0, 9, 2], [9, 2, 1], [2, 1, 9]])[TRUTH] + np.random.default_rng(0).normal(0, 0.3, (120, 3))


@pytest.fixture(params=METHODS)
def method(request):
    return METHODS[request.param]


def fit_of(method, rows=X, k=3, seed=0):
    return method.run(method.job(rows, "euclidean", k, seed))


@cache
def result_of(name):
    return core.run(table_of(X), unscaled(name))


def test_plain_groups_are_found_and_the_input_is_left_alone(method):
    rows = X.copy()
    fit = fit_of(method, rows)
    assert isinstance(fit, Fit) and fit.labels.dtype == np.int64
    assert adjusted_rand_score(TRUTH, fit.labels) > 0.95
    assert (np.diff(np.bincount(fit.labels[fit.labels >= 0])) <= 0).all()
    assert np.array_equal(rows, X)


def test_the_pipeline_gives_the_same_labels(method):
    assert np.array_equal(result_of(method.name).labels, fit_of(method).labels)


def test_k_counts_only_if_declared(method):
    assert fit_of(method, k=2).labels.max() + 1 == (2 if method.takes_k else 3)
    assert Settings(method.name, 7).essential().k == (7 if method.takes_k else Settings.k)


def test_the_seed_counts_only_if_declared(method):
    cloud = np.random.default_rng(1).random((150, 3))
    first, again, other = (fit_of(method, cloud, 5, seed).labels for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert method.uses_seed or np.array_equal(first, other)
    assert Settings(method.name, seed=7).essential().seed == (7 if method.uses_seed else 0)


def test_centres_and_memberships_are_as_declared(method):
    fit = fit_of(method)
    assert (fit.assigner is not None, fit.memberships is not None) == (
        method.has_centres,
        method.has_memberships,
    )
    if method.has_memberships:
        assert fit.memberships.sum(axis=1) == pytest.approx(1)
        assert np.array_equal(fit.memberships.argmax(axis=1), fit.labels)
    assert type(fit.labeller) is (method.own_labeller or (Centres if method.has_centres else type(None)))


def test_a_saved_model_labels_new_rows(method):
    result = result_of(method.name)
    model = pickle.loads(pickle.dumps(model_from_bytes(model_bytes(core.make_model(result, True)))))
    clustered = result.labels >= 0
    assert np.array_equal(model.assign(table_of(X + 0.01).frame).labels[clustered], result.labels[clustered])


def test_too_large_a_k_gets_one_sentence(method):
    rows = np.repeat([[1.0, 2], [5, 3]], 10, axis=0)
    if method.takes_k:
        with pytest.raises(InputError, match="k = 3 is too many: the data has only 2 distinct rows"):
            fit_of(method, rows)
    else:
        assert fit_of(method, rows).labels.max() < 2


@pytest.mark.parametrize("metric", METRICS)
def test_each_metric_works_or_is_objected_to(method, metric):
    suited = {"precomputed": core.pairwise(X), "jaccard": X > 5, "great_circle": X[:, :2]}
    rows = suited.get(metric, X)
    job = method.job(rows, metric, 3)
    if method.objection(job.space.metric, job.options):
        with pytest.raises(InputError):
            method.run(job)
    else:
        assert len(method.run(job).labels) == len(rows)


def test_the_limit_is_met_before_any_work(method):
    limited = replace(method, fit=None, most_rows=lambda *_: 100)
    with pytest.raises(InputError, match="at most 100 rows"):
        fit_of(limited)


def test_a_result_cannot_be_written_to(method):
    result = result_of(method.name)
    own = [value for value in vars(result.fit).values() if isinstance(value, np.ndarray)]
    worked_out = [result.sizes, result.members[0], result.averages, result.diameters().lengths]
    for values in (result.labels, result.prepared.rows, result.scatter.within, *own, *worked_out):
        with pytest.raises(ValueError, match="read-only"):
            values[...] = 0


def test_options_take_their_defaults_and_leave_the_settings_their_names():
    assert all(option.checked(option.default) == option.default for option in OPTIONS.values())
    assert not OPTIONS.keys() & {field.name for field in (*fields(Settings), *fields(core.Preparation))}


def test_two_options_cannot_share_a_name():
    rival = Method("rival", "Rival", None, (Option("m", "Something else", 1, bounds=(0, 9)),))
    with pytest.raises(ValueError, match="'m' clashes"):
        options_of([*METHODS.values(), rival])
