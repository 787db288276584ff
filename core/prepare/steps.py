"""What is done to a table without being asked. Each step gives its reason, and can be undone."""

from dataclasses import dataclass
from enum import StrEnum


class StepKind(StrEnum):
    """The values are what `--undo` takes."""

    CATEGORIES = "categories"
    RANKS = "ranks"
    TICKS = "ticks"
    BACKGROUND = "background"
    UNRELATED = "unrelated"
    QUIET = "quiet"
    GLOBE = "globe"
    SHAPE = "shape"
    COMMON_SCALE = "common-scale"
    LOGS = "logs"
    WILD = "wild"
    RARE = "rare"
    BLANKS = "blanks"


CHOOSE_COLUMNS = (
    StepKind.CATEGORIES,
    StepKind.RANKS,
    StepKind.BACKGROUND,
    StepKind.UNRELATED,
    StepKind.QUIET,
)
TITLES = {
    StepKind.CATEGORIES: "Use the categories",
    StepKind.RANKS: "Rank ordered answers",
    StepKind.TICKS: "Count an empty box as no",
    StepKind.BACKGROUND: "Let background columns only describe",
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
