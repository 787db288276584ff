"""Every listed form keeps the promises that it declares."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.compute import compiled
from core.metrics import Metric, Space, forms
from core.metrics.forms import FORMS
from core.metrics.kernel import TILE, most_costs, tiled
from core.metrics.lanes import store

every_form = pytest.mark.parametrize("form", FORMS, ids=lambda form: str(form.code))


def space_and_points(form, count=40):
    rng = np.random.default_rng(form.code)
    points = rng.normal(size=(count, 4))
    if form.is_weighted:
        points = np.hstack([points > 0, rng.choice([0, 1, 1, 2.5], points.shape)])
        points[:, -1] = 1
    elif form == forms.LOOKUP:
        points = np.column_stack([np.arange(count), np.square(points[:, :1] - points[:, 0])])
    elif not form.of_gaps:
        points /= np.linalg.norm(points, axis=1, keepdims=True)
    return Space(Metric("any", "Any", form, None, p=3.0)), points


@compiled
def _most(form, p, boxes, tiles, found):
    store(found, 0, most_costs(form, p, boxes, 0, tiles, 0))


def test_codes_are_distinct_and_every_form_is_listed():
    assert len({form.code for form in FORMS}) == len(FORMS)
    assert {value for value in vars(forms).values() if isinstance(value, forms.Form)} == set(FORMS)


@every_form
def test_a_pair_costs_what_its_tile_says_both_ways(form):
    space, points = space_and_points(form)
    costs, partners = space.costs(points, points), np.arange(len(points))[::-1].copy()
    assert (costs == costs.T).all() and 0 <= costs.min() <= costs.max() <= form.ceiling
    assert costs.diagonal().max() <= form.rounding
    assert (space.own_costs(points, points, partners) == costs[np.arange(len(points)), partners]).all()


@every_form
def test_the_degree(form):
    space, _ = space_and_points(form)
    assert space.as_distances([0.3**space.metric.cost_power]) == pytest.approx(0.3)


@every_form
def test_the_triangle_inequality(form):
    space, points = space_and_points(form)
    D = space.lengths(space.costs(points, points))
    assert (D[:, None, :] <= (D[:, :, None] + D[None]) * (1 + 1e-12)).all() == form.obeys_triangle


@pytest.mark.parametrize("form", [form for form in FORMS if form.of_gaps], ids=lambda form: str(form.code))
def test_only_gaps_count(form):
    space, points = space_and_points(form)
    assert_allclose(space.costs(points + 3, points + 3), space.costs(points, points))


@pytest.mark.parametrize("form", [form for form in FORMS if form.adds_up], ids=lambda form: str(form.code))
def test_features_add_up(form):
    space, points = space_and_points(form)
    alone = [points * (np.arange(4) == feature) for feature in range(4)]
    assert_allclose(sum(space.costs(rows, rows) for rows in alone), space.costs(points, points))


@pytest.mark.parametrize("form", [form for form in FORMS if form.fits_boxes], ids=lambda form: str(form.code))
def test_a_box_bounds_its_rows(form):
    space, points = space_and_points(form)
    inside, most = points[TILE : TILE + 3], np.empty(TILE)
    _most(*space.formula, np.array([[inside.min(axis=0), inside.max(axis=0)]]), tiled(points), most)
    assert (space.costs(inside, points[:TILE]) <= most * (1 + 1e-12)).all()


@pytest.mark.parametrize("code", [-1, len(FORMS)])
def test_an_unknown_form_fails(code, monkeypatch):
    with pytest.raises(ValueError, match="not listed"):
        Metric("new", "New", forms.Form(code), None)
    monkeypatch.setattr(forms, "FORMS", (forms.Form(code),))
    space, points = Space(Metric("new", "New", forms.Form(code), None)), np.ones((2, 3))
    with pytest.raises(ValueError, match="does not know"):
        space.costs(points, points)
    with pytest.raises(ValueError, match="does not know"):
        space.own_costs(points, points, np.zeros(2, np.int64))
