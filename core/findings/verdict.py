"""Are these real groups? No score tells by itself, so each is set against look-alike tables with none."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..analysis.null_model.scores import NullScores
from ..arrays import Floats
from ..compute import Progress, part_of, silent
from ..result import Dataset, Result

Grade = Literal["clear", "weak", "slices", "undefined"]

TITLES: dict[Grade, str] = {
    "clear": "Clear groups",
    "weak": "Weak groups",
    "slices": "Convenient slices of one cloud",
    "undefined": "No verdict",
}
_MEANINGS: dict[Grade, str] = {
    "clear": "These clusters stand apart far more than those of look-alike data with no groups.",
    "weak": "The groups look real, as they stand apart more than in look-alike data with none. But they "
    "touch or overlap, so members near a border could go either way.",
    "slices": "Look-alike data with no groups can split as cleanly by chance. The clusters can still be a "
    "useful way to divide the table, but nothing shows that their borders are natural ones.",
    "undefined": "A verdict needs at least two clusters, and fewer clusters than rows.",
}
_TOO_FEW = (
    "These clusters stand well apart, but with so few rows chance can do that too. More rows would settle it."
)
_ONLY_STRAYS = "These are not groups: at most one cluster has more than a handful of the rows compared."

# Mixing as a share of the look-alikes'.
_THINNER = 0.68
_CLEAR = 0.4
_APART = 0.15  # so little that the silhouette, which favours round clusters, need not agree
_MOST_CLEAR_MIXING = 0.06
_LEAST_SILHOUETTE_GAIN = 0.03
_CLEAR_SILHOUETTE_GAIN = 0.12
# Leads, in standard deviations of the look-alikes. They are strict because a sweep tries many k.
_LEAD_OF_EACH = 2.0
_LEAD_OF_BOTH = 7.0
_LEAD_OF_MIXING_ALONE = 5.0
_LEAST_TABLES = 4
_FEW_ROWS = 60


@dataclass(frozen=True)
class Verdict:
    grade: Grade
    meaning: str
    """A sentence or two, to follow the title."""
    silhouette: float = np.nan
    chance_silhouette: float = np.nan
    mixing: float = np.nan
    chance_mixing: float = np.nan
    worst_mixing: float = np.nan
    note: str = ""
    """What it was compared with."""

    @property
    def title(self) -> str:
        return TITLES[self.grade]

    @property
    def is_real(self) -> bool:
        return self.grade in ("clear", "weak")

    @property
    def is_all_apart(self) -> bool:
        """Every single cluster lies behind a gap."""
        return self.grade == "clear" and self.worst_mixing <= _APART * self.chance_mixing

    @property
    def gain(self) -> float:
        """How much of the way from the look-alikes' silhouette to a perfect one the clusters go."""
        return (self.silhouette - self.chance_silhouette) / max(1 - self.chance_silhouette, 1e-9)


def null_scores_of(data: Dataset, progress: Progress = silent) -> NullScores:
    return data.remember(
        "null_scores", lambda: NullScores(data.space, data.prepared.X, data.points, progress)
    )


def verdict(result: Result, progress: Progress = silent) -> Verdict:
    return result.remember("verdict", lambda: _judge(result, progress))


def _judge(result: Result, progress: Progress) -> Verdict:
    silhouette = result.silhouette(part_of(progress, 0, 0.6)).mean
    if np.isnan(silhouette):
        return Verdict("undefined", _MEANINGS["undefined"])
    null_scores = null_scores_of(result.dataset, part_of(progress, 0.6, 0.8))
    mixing, compared = null_scores.mixing(result.labels), len(null_scores.rows)
    sampled = f" The comparison uses a random {compared:,} of {len(result.labels):,} rows."
    sampled *= compared < len(result.labels)
    if len(mixing.by_cluster) < 2:
        return Verdict("slices", _ONLY_STRAYS, silhouette, note=sampled.strip())
    chance = null_scores.chance(len(mixing.by_cluster), part_of(progress, 0.8, 1))
    usable = np.isfinite(chance.silhouettes + chance.mixings)
    if usable.sum() < _LEAST_TABLES:
        return Verdict(
            "undefined", "There are too few different rows to tell groups from chance.", silhouette
        )
    silhouettes, mixings = chance.silhouettes[usable], chance.mixings[usable]
    grade = _grade(silhouette, mixing.mean, silhouettes, mixings, compared < _FEW_ROWS)
    note = (
        f"Compared with k-means on {usable.sum()} made-up tables that keep this one's ranges, skew and "
        f"correlations but have no groups.{sampled}"
    )
    if strays := result.k - len(mixing.by_cluster):
        note += f" {strays} very small cluster{'s are' if strays > 1 else ' is'} not counted."
    if compared < _FEW_ROWS and grade == "slices":
        note += f" With so few {result.settings.thing}s, only the plainest groups can be told from chance."
    if result.settings.method == "ordered":
        note += " The order of the rows plays no part in the comparison."
    return Verdict(
        grade,
        _TOO_FEW if grade == "undefined" else _MEANINGS[grade],
        silhouette,
        float(silhouettes.mean()),
        mixing.mean,
        float(mixings.mean()),
        1.0 if strays else float(mixing.by_cluster.max()),
        note,
    )


def _grade(
    silhouette: float, mixing: float, silhouettes: Floats, mixings: Floats, has_few_rows: bool
) -> Grade:
    share = mixing / mixings.mean() if mixings.any() else np.inf
    # Mixing is a count of sorts; its root varies about equally at every level.
    thinner, tighter = -_lead(np.sqrt(mixing), np.sqrt(mixings)), _lead(silhouette, silhouettes)
    both_agree = (
        share <= _THINNER
        and silhouette - silhouettes.mean() >= _LEAST_SILHOUETTE_GAIN
        and min(thinner, tighter) >= _LEAD_OF_EACH
        and thinner + tighter >= _LEAD_OF_BOTH
    )
    tight = share <= _CLEAR and silhouette - silhouettes.mean() >= _CLEAR_SILHOUETTE_GAIN
    if not (both_agree or (share <= _APART and thinner >= _LEAD_OF_MIXING_ALONE)):
        return "undefined" if tight and has_few_rows else "slices"
    return "clear" if (tight or share <= _APART) and mixing <= _MOST_CLEAR_MIXING else "weak"


def _lead(value: float, by_chance: Floats) -> float:
    return float((value - by_chance.mean()) / max(by_chance.std(ddof=1), 1e-3))
