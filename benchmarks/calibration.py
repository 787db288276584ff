"""How often the automatic answer is right, on generated tables; and how much each constant matters."""

from collections.abc import Callable, Iterator
from dataclasses import fields
from itertools import product
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import core
from core.arrays import Ints
from core.findings.suggestion import Suggestion
from core.methods.borders.evidence import RULES
from core.tables.reading import read_bytes

from .families import (
    HELD_OUT,
    NO_GROUPS,
    SPOILERS,
    TUNED_ON,
    Planted,
    Rng,
    as_frame,
    plain_groups,
    with_noise_columns,
)
from .harness import Line

SEEDS = (101, 102, 103)
"""None was used while the constants were chosen."""
SHAPES = ((60, 3), (300, 2), (800, 6))


def run() -> Iterator[Line]:
    yield from accuracy()
    yield from honesty()
    yield from spoilers()
    yield invariance()
    yield from sensitivity()


def accuracy() -> Iterator[Line]:
    wrongly_clear = []
    for title, families in (("tuned on", TUNED_ON), ("held out", HELD_OUT)):
        means = []
        for name, family in families.items():
            scores, grades = zip(*(_scored(family, seed) for seed in SEEDS), strict=True)
            wrongly_clear += [
                grade == "clear" and score < 0.6 for score, grade in zip(scores, grades, strict=True)
            ]
            means.append(np.mean(scores))
            yield Line(f"{name} ({title})", f"ARI {means[-1]:.2f}; {', '.join(grades)}")
        yield Line(
            f"mean of the families {title}", f"ARI {np.mean(means):.2f}", "0.86", np.mean(means) >= 0.86
        )
    yield _share("called clear with an ARI under 0.6", wrongly_clear, 0.03)


def honesty() -> Iterator[Line]:
    every = []
    for name, make in NO_GROUPS.items():
        found = []
        for seed, (spoil, shape) in enumerate(product(SPOILERS.values(), SHAPES), SEEDS[0]):
            rng = np.random.default_rng(seed)
            found.append(_answer(spoil(rng, as_frame(make(rng, *shape)))).verdict.is_real)
        every += found
        yield Line(f"no groups, {name}: said to have some", f"{sum(found)} of {len(found)}")
    yield _share("all tables without groups: said to have some", every, 0.05)


def spoilers() -> Iterator[Line]:
    for name, spoil in (SPOILERS | {"25 columns of noise": with_noise_columns}).items():

        def spoilt(rng: Rng, spoil: Callable[[Rng, pd.DataFrame], pd.DataFrame] = spoil) -> Planted:
            values, groups = plain_groups(rng)
            return spoil(rng, as_frame(values)), groups

        least = min(_scored(spoilt, seed)[0] for seed in SEEDS)
        yield Line(f"3 or 4 plain groups, {name}", f"least ARI {least:.2f}", "0.85", least >= 0.85)


def invariance() -> Line:
    rng, changed = np.random.default_rng(SEEDS[0]), []
    frames = [as_frame(family(rng)[0]) for family in (TUNED_ON | HELD_OUT).values()]
    for frame in frames + [as_frame(make(rng, 400, 4)) for make in NO_GROUPS.values()]:
        order = rng.permutation(len(frame))
        other = frame.iloc[order, ::-1].copy()
        for name in [name for name in other.select_dtypes("number") if other[name].nunique() > 20][:1]:
            other[name] *= 2.54
        first, second = _answer(frame), _answer(other)
        is_same = adjusted_rand_score(first.best.labels[order], second.best.labels) == 1
        changed.append(not is_same or first.sentence != second.sentence)
    return _share("changed by shuffling rows and columns and changing a unit", changed, 0)


def sensitivity() -> Iterator[Line]:
    def measured() -> str:
        score = np.mean([_scored(family, SEEDS[0])[0] for family in TUNED_ON.values()])
        tables = (
            make(np.random.default_rng(SEEDS[0]), *shape)
            for make in NO_GROUPS.values()
            for shape in SHAPES[:2]
        )
        found = [_answer(as_frame(values)).verdict.is_real for values in tables]
        return f"ARI {score:.2f}, false groups in {sum(found)} of {len(found)}"

    yield Line("the constants as they are", measured())
    for name in (field.name for field in fields(RULES)):
        results = []
        for factor in (0.5, 2):
            with patch.object(RULES, name, factor * getattr(RULES, name)):
                results.append(measured())
        yield Line(f"`{name}` halved; doubled", "; ".join(results))


def _answer(frame: pd.DataFrame) -> Suggestion:
    return core.suggest(read_bytes(frame.to_csv(index=False).encode(), "table.csv"))


def _scored(family: Callable[[Rng], Planted], seed: int) -> tuple[float, str]:
    values, groups = family(np.random.default_rng(seed))
    found = _answer(as_frame(values))
    own: Ints = groups[found.best.prepared.rows]
    return adjusted_rand_score(own[own >= 0], found.best.labels[own >= 0]), found.verdict.grade


def _share(work: str, cases: list[bool], most: float) -> Line:
    return Line(work, f"{sum(cases)} of {len(cases)}", f"at most {most:.0%}", np.mean(cases) <= most)
