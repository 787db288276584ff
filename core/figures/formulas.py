"""A metric's formula in LaTeX, filled in with the numbers of two rows."""

from collections.abc import Iterable

import numpy as np

from ..analysis.distances.fitted_metrics import Reading
from ..arrays import Ints
from ..metrics import kernel

MOST_TERMS = 4


def filled_formula(reading: Reading) -> str:
    """It ends with the kernel's own answer. Long sums show their first terms and their last."""
    space, (x, y), answer = reading.fitted_metric.space, reading.pair, _number(reading.distance)
    metric, features = space.metric, len(x)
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
        share = rf"\frac1{{{features}^2}}" * is_oblique
        return rf"\sqrt{{{share}{product}}} = {answer}"
    if metric.is_angle:
        return _angle(reading)
    if metric.form in (kernel.RATIO, kernel.MEAN_RATIO):
        sizes = (f"{_number(abs(a))} + {_number(abs(b))}" for a, b in reading.pair.T[_shown(features)])
        total = listed(rf"\frac{{|{gap}|}}{{{size}}}" for gap, size in zip(gaps, sizes, strict=True))
        return (
            rf"\frac1{{{features}}}\left({total}\right)" if metric.form == kernel.MEAN_RATIO else total
        ) + f" = {answer}"
    sums = {
        kernel.SQUARES: rf"\sqrt{{{listed(f'({gap})^2' for gap in gaps)}}}",
        kernel.ABSOLUTE: listed(f"|{gap}|" for gap in gaps),
        kernel.LARGEST: rf"\max\big({listed((f'|{gap}|' for gap in gaps), ',~')}\big)",
    }
    powers = rf"\big({listed(f'|{gap}|^{{{p:g}}}' for gap in gaps)}\big)^{{1/{p:g}}}"
    return f"{powers if metric.name == 'minkowski' else sums.get(metric.form, powers)} = {answer}"


def _angle(reading: Reading) -> str:
    metric, features = reading.fitted_metric.space.metric, reading.pair.shape[1]
    centred = metric.transform == "centred unit"
    pair = reading.pair - reading.pair.mean(axis=1, keepdims=True) * centred
    products = _with_dots([rf"{_term(a)} \cdot {_term(b)}" for a, b in pair.T[_shown(features)]], features)
    lengths = r" \cdot ".join(map(_number, np.hypot.reduce(pair, axis=1)))
    ratio = rf"\frac{{{' + '.join(products)}}}{{{lengths}}}"
    similarity = 1 - reading.distance
    if metric.form == kernel.UNSIGNED_ANGLE:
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
