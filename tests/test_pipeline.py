"""What the pipeline keeps, and what it refuses to call a result."""

import gc
import weakref

import numpy as np
import pytest

import core
from core.methods.method import Fit, Method
from core.methods.registry import METHODS

IRIS = core.EXAMPLES["iris"].table


def test_a_result_that_is_still_held_is_not_fitted_again_and_others_are_let_go():
    pipeline = core.Pipeline(IRIS)
    held, dropped = pipeline.run(core.Settings(k=2)), weakref.ref(pipeline.run(core.Settings(k=3)))
    for seed in range(1, 40):
        pipeline.run(core.Settings(k=1, seed=seed))
    gc.collect()
    assert pipeline.run(core.Settings(k=2)) is held and dropped() is None


def test_all_noise_is_no_result(monkeypatch):
    method = Method("none", "Nothing", lambda job: Fit(np.full(len(job.X), -1)))
    monkeypatch.setitem(METHODS, method.name, method)
    with pytest.raises(core.InputError, match="every row is noise"):
        core.run(IRIS, core.Settings(method.name))
