import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from core.analysis.checks import check_data
from core.analysis.distances.contributions import column_parts
from core.metrics import embed
from core.pipeline import Pipeline
from core.settings import Settings
from core.tables.table import table_from_frame
from tests import oracles

AS_GIVEN = Settings().with_preparation(as_given=True)


def check(frame, settings):
    data = Pipeline(table_from_frame(frame)).dataset(settings)
    return check_data(data.prepared, data.space)


def calm():
    return pd.DataFrame(np.random.default_rng(0).normal(10, 1, (200, 4)), columns=list("abcd"))


@pytest.mark.parametrize("name", oracles.ALL_METRICS)
def test_the_parts_add_up_to_the_cost(name):
    X = oracles.clumps(0, 20)
    space, points = embed(X, oracles.ALL_METRICS[name])
    parts = column_parts(space, points[:10], points[10:])
    assert_allclose(
        parts.max(axis=1) if name == "chebyshev" else parts.sum(axis=1),
        oracles.distances(name, X[:10], X[10:], X).diagonal() ** oracles.loss_exponent(name),
    )


def test_shares_are_shares_of_the_variance():
    frame = calm() * [1, 2, 3, 4]
    found = check(frame, Settings().with_preparation(scaling="none"))
    assert_allclose(list(found.shares.values()), frame.var() / frame.var().sum())
    assert not check(frame, Settings()).flags


@pytest.mark.parametrize(
    ("kind", "spoil", "settings"),
    [
        ("dominant", lambda f: f.assign(a=f.a * 1000), Settings().with_preparation(scaling="none")),
        ("skew", lambda f: f.assign(a=np.exp(2 * f.a)), AS_GIVEN),
        (
            "extreme",
            lambda f: f.mask(np.broadcast_to(f.index.to_numpy()[:, None] == 7, f.shape), -500),
            AS_GIVEN,
        ),
        ("duplicate", lambda f: f.assign(e=f.a * 2.54), Settings()),
        ("metric", lambda f: f - 10, Settings(metric="lance")),
        ("metric", lambda f: f, Settings(metric="cosine").with_preparation(scaling="zscore")),
    ],
)
def test_each_fault_is_flagged_and_its_remedy_cures_it(kind, spoil, settings):
    frame = spoil(calm())
    flag = next(flag for flag in check(frame, settings).flags if flag.kind == kind)
    assert not check(frame, flag.mend(settings)).flags
