"""A table, its settings and a page of the app: all that it takes to show a picture there again."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Self

import pandas as pd

from ..analysis.scores.agreement import matched
from ..examples import EXAMPLES
from ..figures.animations.animation import Animation
from ..figures.animations.registry import run_animation
from ..findings.race import Race, race
from ..pipeline import Pipeline
from ..project.links import Link
from ..result import Dataset, Result
from ..settings import Settings
from ..tables.generators import Blueprint, generate


@dataclass(frozen=True, eq=False)
class Scene:
    origin: str | Blueprint
    settings: Settings
    other_page: str | None = None
    """If it is not the method's own."""
    shown: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def example(cls, name: str) -> Self:
        return cls(name, EXAMPLES[name].settings)

    @classmethod
    def generated(cls, plan: Blueprint) -> Self:
        return cls(plan, Settings(k=plan.groups).with_preparation(scaling="none"))

    def using(self, **changes: Any) -> Self:
        return replace(self, settings=replace(self.settings, **changes))

    def with_options(self, **options: Any) -> Self:
        return replace(self, settings=self.settings.with_options(**options))

    def with_preparation(self, **changes: Any) -> Self:
        return replace(self, settings=self.settings.with_preparation(**changes))

    def on_page(self, page: str, **shown: Any) -> Self:
        return replace(self, other_page=page, shown=shown)

    @property
    def page(self) -> str:
        return self.other_page or self.settings.method

    @property
    def link(self) -> Link:
        return Link(self.origin, self.settings, self.shown)

    @property
    def data(self) -> Dataset:
        return _pipeline(self.origin).dataset(self.settings)

    @property
    def result(self) -> Result:
        return _pipeline(self.origin).run(self.settings)

    @property
    def animation(self) -> Animation:
        """As on the method's own page."""
        animation = run_animation(self.result)
        assert animation
        return animation

    def against(self, difference: str, rival: str) -> tuple[Race, Self]:
        """A race on the metric or the scaling, and the scene that shows it."""
        shown = {"race_on": difference, f"race_{difference}": rival}
        return race(_pipeline(self.origin), self.settings, difference, rival), self.on_page("race", **shown)


@cache
def _pipeline(origin: str | Blueprint) -> Pipeline:
    return Pipeline(EXAMPLES[origin].table if isinstance(origin, str) else generate(origin))


def share_right(result: Result, column: str) -> float:
    """The share of rows in their known group's cluster, once clusters and groups are paired one to one."""
    groups = pd.factorize(result.prepared.column(column))[0]
    return float((matched(result.labels, groups) == groups).mean())
