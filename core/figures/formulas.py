"""A metric's formula in LaTeX, filled in with the numbers of two rows."""

from collections.abc import Iterable

import numpy as np

from ..analysis.distances.contributions import weighted_terms
from ..analysis.distances.fitted_metrics import Reading
from ..arrays import Floats, Ints
from ..metrics import forms
from ..metrics.mixed import Coding
from ..prepare.recipe import Feature

MOST_TERMS = 4


def filled_formula(reading: Reading) -> str:
    """It ends with the kernel's own answer. Long sums show their first terms and their last."""
    space, (x, y), answer = reading.fitted_metric.space, reading.pair, _number(reading.distance)
    metric, features = space.metric, len(x)
    if space.coding is not None:
        return f"{_weighted_mean(space.coding, reading)} = {answer}"
    if metric.is_on_globe:
        return rf"{_haversine(reading.pair)} = {answer}\text{{ km}}"
    p, is_oblique = metric.p, metric.transform == "oblique"
    gaps = [
        f"{_number(a)} - {_term(b)}" for a, b in zip(x[_shown(features)], y[_shown(features)], strict=True)
    ]

    def listed(terms: Iterable[str], joint: str = " + ") -> str:
        return joint.join(_with_dots(list(terms), features))

    if space.matrix is not None:
        weights = space.matrix[_shown(features)] @ space.matrix[_shown(features)].T
        weights *= features**2 if is_oblique else 1
        weights[np.abs(weights) < 1e-13 * np.sqrt(np.outer(weights.diagonal(), weights.diagonal()))] = 0
        lines = [listed(map(_number, line), " & ") for line in weights]
        lines = _with_dots(lines, features, r"\vdots")
        gap = list(map(_number, (x - y)[_shown(features)]))
        product = (
            _matrix([listed(gap, " & ")]) + _matrix(lines) + _matrix(_with_dots(gap, features, r"\vdots"))
        )
        share = rf"\frac1{{{features}^2}}" if is_oblique else ""
        return rf"\sqrt{{{share}{product}}} = {answer}"
    if metric.is_angle:
        return _angle(reading)
    if metric.form.is_relative:
        sizes = (f"{_number(abs(a))} + {_number(abs(b))}" for a, b in reading.pair.T[_shown(features)])
        total = listed(rf"\frac{{|{gap}|}}{{{size}}}" for gap, size in zip(gaps, sizes, strict=True))
        return (
            rf"\frac1{{{features}}}\left({total}\right)" if metric.form == forms.MEAN_RATIO else total
        ) + f" = {answer}"
    sums = {
        forms.SQUARES: rf"\sqrt{{{listed(f'({gap})^2' for gap in gaps)}}}",
        forms.ABSOLUTE: listed(f"|{gap}|" for gap in gaps),
        forms.LARGEST: rf"\max\big({listed((f'|{gap}|' for gap in gaps), ',~')}\big)",
    }
    powers = rf"\big({listed(f'|{gap}|^{{{p:g}}}' for gap in gaps)}\big)^{{1/{p:g}}}"
    return f"{powers if metric.name == 'minkowski' else sums.get(metric.form, powers)} = {answer}"


def _weighted_mean(coding: Coding, reading: Reading) -> str:
    """Only the columns that count are listed. A number shows its gap over its range, in its own units."""
    points, recipe = coding.embed(reading.pair), reading.fitted_metric.recipe
    (gaps,), (weights,) = weighted_terms(coding, points[:1], points[1:])
    if coding.is_yes_no:
        shared, either = _number(weights @ (1 - gaps)), _number(weights.sum())
        return (
            rf"1 - \frac{{{shared}\text{{ yes in both}}}}{{{either}\text{{ yes in either}}}}"
            if weights.any()
            else r"\text{no yes in either}"
        )
    counted = np.flatnonzero(weights)
    if not len(counted):
        return r"\text{no column in common}"
    terms = []
    for value in counted[_shown(len(counted))]:
        column = np.searchsorted(coding.owners, value)
        term, feature = _number(gaps[value]), recipe.features[column] if recipe else None
        if feature and feature.kind in ("number", "date", "rank") and gaps[value] < 1:
            a, b = (
                _tidy(side * feature.divisor + feature.shift, feature) for side in reading.pair[:, column]
            )
            reach = _number(coding.unit[column] * feature.divisor)
            term = rf"\frac{{|{_number(a)} - {_term(b)}|}}{{{reach}}}"
        terms.append(term if weights[value] == 1 else rf"{_number(weights[value])} \cdot {term}")
    return rf"\frac1{{{_number(weights.sum())}}}\left({' + '.join(_with_dots(terms, len(counted)))}\right)"


def _tidy(value: float, feature: Feature) -> float:
    """Undoing a scaling turns an exact 0 into 1e-17."""
    return 0.0 if abs(value) < 1e-12 * abs(feature.shift) else value


def _haversine(pair: Floats) -> str:
    north, east = (rf"\sin^2\frac{{{_number(a)}^\circ - {_term(b)}^\circ}}2" for a, b in pair.T)
    narrowing = "".join(rf"\cos {_term(latitude)}^\circ " for latitude in pair[:, 0])
    return rf"2 \cdot {forms.EARTH_RADIUS:g} \arcsin\sqrt{{{north} + {narrowing}{east}}}"


def _angle(reading: Reading) -> str:
    metric, features = reading.fitted_metric.space.metric, reading.pair.shape[1]
    pair = reading.pair
    if metric.transform == "centred unit":
        pair = pair - pair.mean(axis=1, keepdims=True)
    products = _with_dots([rf"{_term(a)} \cdot {_term(b)}" for a, b in pair.T[_shown(features)]], features)
    lengths = r" \cdot ".join(map(_number, np.hypot.reduce(pair, axis=1)))
    ratio = rf"\frac{{{' + '.join(products)}}}{{{lengths}}}"
    similarity = 1 - reading.distance
    if metric.form == forms.UNSIGNED_ANGLE:
        ratio = rf"\left|{ratio}\right|"
    return f"1 - {ratio} = 1 - {_term(similarity)} = {_number(reading.distance)}"


def _shown(features: int) -> Ints:
    return np.arange(features) if features <= MOST_TERMS else np.array([0, 1, features - 1])


def _with_dots(terms: list[str], features: int, dots: str = r"\cdots") -> list[str]:
    return terms if features <= MOST_TERMS else [*terms[:-1], dots, terms[-1]]


def _matrix(lines: list[str]) -> str:
    return r"\begin{pmatrix}" + r" \\ ".join(lines) + r"\end{pmatrix}"


def _number(value: float) -> str:
    digits, _, power = f"{value + 0.0:.{4 if abs(value) < 1e4 else 10}g}".partition("e")
    return rf"{float(digits):.4g}{{\times}}10^{{{int(power)}}}" if power else digits


def _term(value: float) -> str:
    return f"({_number(value)})" if value < 0 else _number(value)
