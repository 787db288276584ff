"""Which columns are clustered, and what kind of thing each holds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from ...tables.table import Table
from ...words import quoted
from ..reshaping.tables import Reshaped, Summarised
from ..steps import Step, StepKind
from ..values.units import on_one_scale, sharing_a_unit
from . import relations, wide
from .headings import is_answer, is_background, place_among
from .repeats import restated
from .survey import survey

if TYPE_CHECKING:
    from ..options import Preparation

_LARGE_PART, _NEARLY_ALL = 1 / 3, 0.8
_NOT_TELLING = (
    "What is fixed for each row, repeats another column or differs only as chance would have it is used "
    "only to describe the clusters: {}."
)
_FEW_BESIDE_A_PLACE = 2
_LEAST_AMID_NOISE = 10
_MOST_RESTATED = 1 / 3  # more columns that agree so well are no bookkeeping, but true types


@dataclass(frozen=True)
class Selection:
    features: tuple[str, ...]
    steps: tuple[Step, ...] = ()


def scales_of(table: Table, preparation: "Preparation") -> dict[str, tuple[str, ...]]:
    """The columns that count as ordered answers, if they are clustered."""
    found = survey(table).scales if preparation.allows(StepKind.RANKS) else {}
    return {name: found[name] for name in found if name not in preparation.categories} | dict(
        preparation.orders
    )


def select(table: Table, preparation: "Preparation", takes_categories: bool = True) -> Selection:
    if preparation.features is not None:
        named = preparation.features
        return Selection(table.built_from(named) if isinstance(table, Reshaped) else named)
    return survey(table).choices.get(
        (preparation.choice_of_columns, takes_categories),
        lambda: _Chooser(table, preparation, takes_categories).choose(),
    )


def _has_few(values: pd.Series) -> bool:
    """So few values that the steps between them would pass for gaps between groups."""
    return values.iloc[:20].nunique() <= 3 and values.nunique() <= 3


class _Chooser:
    """Starts from the columns of numbers, and takes the steps that the preparation allows."""

    def __init__(self, table: Table, preparation: "Preparation", takes_categories: bool) -> None:
        self.table, self.preparation, self.takes_categories = table, preparation, takes_categories
        self.survey, self.steps = survey(table), list[Step]()
        self.unmeasured = {*preparation.categories, *(() if preparation.as_given else self.survey.ticks)}
        self.one_hot = self.survey.one_hot if preparation.allows(StepKind.REPEATS) else {}
        self.unmeasured |= set(self.one_hot)
        self.given_roles = set(dict(preparation.roles))
        self.wanted = {*preparation.categories, *dict(preparation.orders), *preparation.logs}
        self.wanted = (self.wanted | set(dict(preparation.weights))) - self.given_roles
        self.names = [name for name in table.features if name not in self.given_roles]

    def choose(self) -> Selection:
        typed = [*self.preparation.categories, *dict(self.preparation.orders)]
        self._add([name for name in typed if name not in self.given_roles])
        if not self.preparation.as_given:
            self.scales = scales_of(self.table, self.preparation)
            self.names = [name for name in self.names if name != self.preparation.known_groups]
            if isinstance(self.table, Reshaped):
                self._drop(StepKind.BACKGROUND, self.table.background, _NOT_TELLING)
            if not self._keep_curves_or_places() and not isinstance(self.table, Summarised):
                joined = self._join_categories()
                self._drop_answers()
                self._keep_one_questionnaire()
                has_rows = len(self.table.frame) >= relations.LEAST_ROWS
                if has_rows and len(self.names) <= relations.MOST_COLUMNS:
                    self._drop_restated()
                    self._drop_unrelated()
                if kept := tuple(name for name in self.names if name in joined):
                    text = "Categories are a large part of this table, so they are clustered too: {}."
                    self.steps.insert(0, Step(StepKind.CATEGORIES, kept, text.format(quoted(kept))))
                self._keep_varying()
        return Selection(tuple(self.names), tuple(self.steps))

    def _add(self, names: Iterable[str]) -> None:
        chosen = {*self.names, *names}
        self.names = [name for name in self.table.guesses if name in chosen]

    def _drop(self, kind: StepKind, names: Sequence[str], why: str) -> None:
        """`why` has a place for the names. A column that the user has given a setting stays."""
        held = set(self.names)
        if self.preparation.allows(kind) and (
            names := [n for n in names if n not in self.wanted and n in held]
        ):
            gone = set(names)
            self.names = [name for name in self.names if name not in gone]
            self.steps.append(Step(kind, tuple(names), why.format(quoted(names))))

    def _keep_only(self, kept: Sequence[str], why: str) -> None:
        others = set(self.names) - set(kept)
        self._drop(
            StepKind.BACKGROUND,
            [name for name in self.names if name in others],
            f"{why} Used only to describe the clusters: {{}}.",
        )

    def _is_measured(self, name: str) -> bool:
        is_number = self.survey.kinds[name] == "f" and name not in self.unmeasured
        return is_number or name in self.scales

    def _facts(self, names: Iterable[str]) -> dict[str, list[str]]:
        """Each column by itself, but those that spell one category together, under the name of one."""
        facts = defaultdict(list)
        for name in names:
            facts[self.one_hot.get(name, name)].append(name)
        return {members[0] if len(members) == 1 else first: members for first, members in facts.items()}

    def _keep_curves_or_places(self) -> bool:
        place = place_among(self.survey.sample, self.names)
        if course := self.survey.course([name for name in self.names if name not in (place or ())]):
            self._keep_only(course.labels, "Each row is a curve through time.")
            return True
        if place and len(self.names) + len(self.scales) - 2 <= _FEW_BESIDE_A_PLACE:
            self._keep_only(place, "Each row is a place.")
            return True
        if place:
            why = (
                "Beside so many other columns, {} only describe the clusters: where a row is does not steer."
            )
            self._drop(StepKind.BACKGROUND, place, why)
        return False

    def _join_categories(self) -> set[str]:
        """Questions on a shared scale count as their codes would. Gives the other categories that joined."""
        taken = {*self.given_roles, *self.names, self.preparation.known_groups, self.preparation.order_by}
        roles = {name: self.table.guesses[name].role for name in self.survey.levels if name not in taken}
        # In a short table, the answers to a question can look as varied as names do.
        offered = [name for name in roles if roles[name] == "category" or name in self.scales]
        offered = [name for name in offered if roles[name] != "ignored" and not is_answer(name)]
        if self.preparation.allows(StepKind.TICKS):
            taken |= set(offered)
            offered += [name for name in self.survey.ticks if name not in taken]
        if not self.takes_categories:
            numbered = {*self.scales, *self.survey.flags, *self.survey.ticks}
            offered = [name for name in offered if name in numbered]
        sharing = Counter(self.scales[name] for name in offered if name in self.scales)
        questions = {name for name in offered if sharing[self.scales.get(name, ())] > 1}
        others = set(offered) - questions
        spelt = [name for name in self.names if name in self.one_hot]
        count, beside = len(self._facts([*others, *spelt])), len(self.names) - len(spelt) + len(questions)
        is_large_part = count > max(_LARGE_PART * (beside + count), min(beside, 1))
        if not is_large_part:
            why = "{} spell out categories, a column for each value. They only describe the clusters."
            self._drop(StepKind.REPEATS, spelt, why)
        others = others if is_large_part and self.preparation.allows(StepKind.CATEGORIES) else set()
        self._add(questions | others)
        return others

    def _drop_answers(self) -> None:
        named = [name for name in self.names if is_answer(name)] if len(self.names) > 2 else []
        flags = [name for name in named if self.survey.sample[name].nunique() == 2]
        why = "Looks like an outcome, so it is used only to describe the clusters: {}."
        self._drop(StepKind.BACKGROUND, flags, why)

    def _keep_one_questionnaire(self) -> None:
        """Where nearly all columns take the same answers, the others say who answered, or give the answer."""
        if len(self.names) > relations.MOST_COLUMNS:
            return
        measured = [name for name in self.names if self._is_measured(name)]
        by_answers = defaultdict(list)
        others = {*self.scales, *self.survey.ticks, *self.one_hot}
        for name in self.names:
            if name in self.survey.levels and name not in others:
                by_answers[name in self.survey.flags or tuple(self.survey.levels[name])].append(name)
        rated = on_one_scale(measured, self.survey.numbers(measured, self.scales))
        questions = max([rated, *by_answers.values()], key=len)
        if len(questions) >= max(5, _NEARLY_ALL * len(self.names)):
            answers = set(self.survey.levels.get(questions[0], ())) if questions is not rated else set()
            alike = [name for name in self.names if answers & set(self.survey.levels.get(name, ()))]
            if questions is rated:
                alike = [name for name in self.names if name in self.scales and not is_background(name)]
            kept = list(dict.fromkeys([*questions, *alike]))
            self._keep_only(kept, f"The table is mainly {len(kept)} columns of one kind.")
        elif len(rated) >= max(5, len(self.names) / 2):
            about = [name for name in self.names if is_background(name)]
            why = "In a survey, what says who answered is used only to describe the clusters: {}."
            self._drop(StepKind.BACKGROUND, about, why)

    def _drop_restated(self) -> None:
        facts = self._facts(self.names)
        settled = restated(self.survey.facts(facts))
        if len(settled) <= _MOST_RESTATED * len(facts):
            why = "Says again what another column says, so it is used only to describe the clusters: {}."
            self._drop(StepKind.REPEATS, [name for fact in settled for name in facts[fact]], why)

    def _drop_unrelated(self) -> None:
        facts = self._facts(self.names)
        sample, count = self.survey.facts(facts), len(facts)
        discrete = {name for name in facts if not self._is_measured(name) or _has_few(sample[name])}
        if count < (2 if discrete else _LEAST_AMID_NOISE):
            return
        alone = [name for name, tied in zip(facts, relations.related(sample), strict=True) if not tied]
        # Among many of its own kind, no one category can cut the groups in two.
        cutting = [name for name in alone if name in discrete and len(discrete) < max(6, count / 2)]
        measured = [name for name in alone if name not in discrete]
        columns = self.survey.numbers(measured, self.scales)
        valleys = [name for name, row in zip(measured, columns, strict=True) if relations.has_valley(row)]
        noise = [name for name in measured if name not in valleys]
        if len(noise) < max(_LEAST_AMID_NOISE, count) / 2 or count - len(noise) < 2:
            noise = []
        # One column is too little to go on, unless it shows groups by itself.
        if count - len(noise) - len(cutting) >= (1 if valleys else 2):
            why = "Left out for having nothing to do with any other column, which would only blur or cut "
            names = [name for fact in cutting + noise for name in facts[fact]]
            self._drop(StepKind.UNRELATED, names, why + "across the groups: {}.")

    def _keep_varying(self) -> None:
        """Among hundreds of columns, and far fewer rows, most vary only as noise does."""
        width, count = len(self.names), len(self.survey.sample)
        if width <= relations.MOST_COLUMNS or not all(map(self._is_measured, self.names)):
            return
        if not _LEAST_AMID_NOISE <= count <= width / 2 and width <= wide.MOST_KEPT:
            return
        columns = self.survey.numbers(self.names, self.scales)
        if len(sharing_a_unit(self.names, columns)) >= _NEARLY_ALL * width:
            kept, which = wide.most_varying(columns), "vary most"
        else:
            kept, which = wide.on_leading_components(columns), "follow the table's leading components"
        self._drop(
            StepKind.QUIET,
            [name for name, is_kept in zip(self.names, kept, strict=True) if not is_kept],
            f"Kept the {kept.sum():,} columns that {which}, of {width:,}: the rest are mostly noise.",
        )
