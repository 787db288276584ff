"""What is done to a table without being asked. Each step gives its reason, and can be undone."""

from dataclasses import dataclass
from enum import StrEnum


class StepKind(StrEnum):
    """The values are what `--undo` takes."""

    CATEGORIES = "categories"
    RANKS = "ranks"
    TICKS = "ticks"
    BACKGROUND = "background"
    REPEATS = "repeats"
    UNRELATED = "unrelated"
    QUIET = "quiet"
    GLOBE = "globe"
    SHAPE = "shape"
    COMMON_SCALE = "common-scale"
    LOGS = "logs"
    WILD = "wild"
    RARE = "rare"
    BLANKS = "blanks"


ROLE_REASONS = {
    StepKind.CATEGORIES: "Categories are a large part of the table.",
    StepKind.RANKS: "Ordered answers.",
    StepKind.TICKS: "A box to tick.",
    StepKind.BACKGROUND: "It only describes the clusters.",
    StepKind.REPEATS: "It is part of a fact that several columns give.",
    StepKind.UNRELATED: "It has nothing to do with any other column.",
    StepKind.QUIET: "It seems to be noise.",
}
"""For the steps that add or drop columns: why a column has its role."""

TITLES = {
    StepKind.CATEGORIES: "Use the categories",
    StepKind.RANKS: "Rank ordered answers",
    StepKind.TICKS: "Count an empty box as no",
    StepKind.BACKGROUND: "Let background columns only describe",
    StepKind.REPEATS: "Count each fact once",
    StepKind.UNRELATED: "Leave out columns that relate to nothing",
    StepKind.QUIET: "Keep the columns that vary",
    StepKind.GLOBE: "Measure on the globe",
    StepKind.SHAPE: "Compare curves by shape",
    StepKind.COMMON_SCALE: "One scale for one unit",
    StepKind.LOGS: "Take logarithms of heavy skew",
    StepKind.WILD: "Limit wild values",
    StepKind.RARE: "Do not inflate rare answers",
    StepKind.BLANKS: "Fill blanks from similar rows",
}


@dataclass(frozen=True)
class Step:
    kind: StepKind
    columns: tuple[str, ...]
    text: str
    """What was done and why. It holds the user's column names."""

    @property
    def title(self) -> str:
        return TITLES[self.kind]
