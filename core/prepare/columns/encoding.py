"""A column's features, before anything is fitted: one for a number, flag or rank; one for each level."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from ...errors import InputError
from ...tables.roles import MOST_LEVELS
from ...tables.table import Table
from ..options import Preparation
from ..recipe import Feature, coded, level_key
from ..steps import StepKind
from .selection import scales_of
from .survey import survey


def unfitted_features(table: Table, names: list[str], preparation: Preparation) -> list[Feature]:
    known, features = survey(table), []
    has_text = any(known.kinds[name] not in "fM" for name in names)
    scales = scales_of(table, preparation) if has_text else dict(preparation.orders)
    for name in names:
        if name in scales:
            features.append(Feature(name, "rank", levels=scales[name]))
        elif preparation.allows(StepKind.TICKS) and name in known.ticks:
            features.append(Feature(name, "flag", levels=("No", "Yes"), blank_is_no=True))
        elif known.kinds[name] in "fM" and name not in preparation.categories:
            features.append(Feature(name, "date" if known.kinds[name] == "M" else "number"))
        elif name in known.flags and not preparation.as_given:
            features.append(Feature(name, "flag", levels=known.flags[name]))
        else:
            features += _levels(name, table.frame[name], any_case=not preparation.as_given)
    return _with_sets(features, known.one_hot) if preparation.allows(StepKind.REPEATS) else features


def _with_sets(features: list[Feature], one_hot: dict[str, str]) -> list[Feature]:
    sets = [one_hot.get(each.column) if each.kind in ("number", "flag") else None for each in features]
    sizes = Counter(sets)
    return [
        replace(each, kind="flag", one_hot=own) if own and sizes[own] > 1 else each
        for each, own in zip(features, sets, strict=True)
    ]


def _levels(name: str, values: pd.Series, any_case: bool) -> list[Feature]:
    codes, levels = coded(values)
    if any_case and len(levels) <= 10 * MOST_LEVELS:  # each under its commonest spelling
        counted = sorted(zip(np.bincount(codes + 1, minlength=len(levels) + 1)[1:], levels, strict=True))
        levels = list({level_key(level): level for _, level in counted}.values())
    if len(levels) > MOST_LEVELS:
        raise InputError(
            f"“{name}” has {len(levels):,} different values. "
            f"As a feature, a category can have at most {MOST_LEVELS}."
        )
    return [Feature(name, "level", level, any_case=any_case) for level in sorted(levels)]
