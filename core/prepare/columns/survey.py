"""What is known of a table's columns, whatever the settings. It is worked out once, when first needed."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Bools, Floats, Ints, sample_rows
from ...memo import Memo
from ...tables.roles import MOST_LEVELS
from ...tables.table import Table
from ..recipe import Feature, level_names, numbers_of, read_features
from .answers import plain, ranked, yes_and_no
from .headings import Course, course_among, series_among
from .repeats import one_hot_sets

_MOST_ROWS, _MOST_CELLS = 5_000, 4_000_000
_LEAST_BOXES, _MOST_BOXES = 3, 1_000
_LEAST_STEPS, _MOST_STEPS, _SMOOTH = 12, 5_000, 0.3


@dataclass(eq=False)
class Survey:
    frame: pd.DataFrame
    choices: Memo[Any] = field(default_factory=lambda: Memo(12))
    """What was decided about the table under recent settings."""
    reshaped: Memo[Any] = field(default_factory=lambda: Memo(2))
    _codes: Memo[tuple[Ints, pd.Index]] = field(default_factory=lambda: Memo(6))

    @cached_property
    def sample(self) -> pd.DataFrame:
        count, width = self.frame.shape
        most = int(np.clip(_MOST_CELLS // width, 200, _MOST_ROWS))
        return self.frame if count <= most else self.frame.iloc[sample_rows(count, most)]

    @cached_property
    def kinds(self) -> dict[str, str]:
        """NumPy's letter for each column's type."""
        return {name: dtype.kind for name, dtype in zip(self.frame.columns, self.frame.dtypes, strict=True)}

    @cached_property
    def levels(self) -> dict[str, list[str]]:
        """Of the columns of text that have few."""
        texts = [name for name, kind in self.kinds.items() if kind not in "fM"]
        few = (name for name in texts if self.sample[name].nunique() <= MOST_LEVELS)
        return {name: sorted(self.frame[name].dropna().unique()) for name in few}

    @cached_property
    def flags(self) -> dict[str, tuple[str, str]]:
        """The words for no and yes, for the columns that hold nothing else."""
        return {name: words for name, levels in self.levels.items() if (words := yes_and_no(levels))}

    @cached_property
    def ticks(self) -> dict[str, str]:
        """Boxes to tick, which hold one mark or nothing; each with its mark."""
        first, found = self.sample.head(200), {}
        if self.frame.shape[1] > _MOST_BOXES:
            return {}
        for name in first.columns[first.isna().any()]:
            if first[name].nunique() <= 1 and self.kinds[name] != "M":
                marks = level_names(self.frame[name].dropna().drop_duplicates()).tolist()
                if marks == ["1"] or (len(marks) == 1 and self.kinds[name] != "f"):
                    found[name] = marks[0]
        return found if len(found) >= _LEAST_BOXES else {}

    @cached_property
    def one_hot(self) -> dict[str, str]:
        """The yes/no columns that together spell a category, each with the first of its set."""
        if self.frame.shape[1] > _MOST_BOXES:
            return {}
        numbers = self.sample.select_dtypes("float")
        values = numbers.to_numpy()
        coded = numbers.columns[((values == 0) | (values == 1) | np.isnan(values)).all(axis=0)]
        names = list(dict.fromkeys([*coded, *self.flags, *self.ticks]))
        sets = one_hot_sets(names, self._marks(names)) if len(names) > 1 else []
        return {name: members[0] for members in sets for name in members}

    def _marks(self, names: Sequence[str]) -> Bools:
        flags = [Feature(name, "flag", blank_is_no=name in self.ticks) for name in names]
        return read_features(flags, self.sample) == 1

    def facts(self, columns: Mapping[str, Sequence[str]]) -> pd.DataFrame:
        """The sample of these columns. One that stands for a set of yes/no columns holds their category."""
        sample = self.sample[list(columns)]
        for name, members in columns.items():
            if len(members) > 1:
                sample[name] = (np.arange(1, len(members) + 1) @ self._marks(sorted(members))).astype(str)
        return sample

    @cached_property
    def scales(self) -> dict[str, tuple[str, ...]]:
        """Ordered answers, from low to high. Questions that share answers share all of their scale."""
        asked = defaultdict(list)
        for name, levels in self.levels.items():
            if name not in self.flags:
                asked[frozenset(map(plain, levels))].append(name)
        families: list[tuple[tuple[str, ...], list[str]]] = []
        for answers in sorted(asked, key=lambda answers: (-len(answers), sorted(answers))):
            names = asked[answers]
            own = self.levels[names[0]]
            for place, (scale, members) in enumerate(families):
                shared = len(answers & set(map(plain, scale)))
                if 2 * shared >= len(answers) and (joint := ranked([*scale, *own])):
                    families[place] = joint, members + names
                    break
            else:
                if alone := ranked(own):
                    families.append((alone, names))
        return {name: scale for scale, names in families for name in names}

    def course(self, names: Sequence[str]) -> Course | None:
        """The columns that are named for times; or that are numbered, and along which rows run smoothly."""
        if named := course_among(names):
            return named
        series = next(iter(series_among(names)), []) if len(names) <= _MOST_STEPS else []
        if len(series) < max(_LEAST_STEPS, 0.6 * len(names)):
            return None
        rows = self.numbers(series, {})[:, :500].T
        with np.errstate(all="ignore"):
            rough = np.square(np.diff(rows)).mean(axis=1) / rows.var(axis=1)  # 2 for values in no order
        if not np.mean(rough < _SMOOTH) > 0.75:
            return None
        numbers = np.array([float(re.findall(r"[0-9]{1,9}(?:\.[0-9]+)?", name)[-1]) for name in series])
        rising = (np.diff(numbers) > 0).all()
        return Course(tuple(series), numbers if rising else np.arange(1.0, len(series) + 1))

    def codes(self, name: str) -> tuple[Ints, pd.Index]:
        """Each row's place among the column's values, in order of first appearance; -1 for a blank."""
        return self._codes.get(name, lambda: pd.factorize(self.frame[name]))

    def numbers(self, names: Sequence[str], scales: Mapping[str, tuple[str, ...]]) -> Floats:
        """The sample's values, a row for each name, with ordered answers as their ranks."""
        return numbers_of(self.sample, names, scales)


def survey(table: Table) -> Survey:
    """Kept on the table itself, as a cached property would be, so that it is freed with it."""
    return vars(table).get("survey") or vars(table).setdefault("survey", Survey(table.frame))
