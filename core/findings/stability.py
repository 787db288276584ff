"""Would the same clusters come out again? That is repeatability, which noise has too: it proves no groups."""

from dataclasses import dataclass, replace

import numpy as np

from ..analysis.scores.agreement import adjusted_rand, best_jaccards, matched
from ..arrays import Floats, Ints, sample_rows
from ..compute import Progress, part_of, silent
from ..errors import InputError
from ..metrics import METRICS
from ..pipeline import Pipeline, fit_dataset
from ..prepare.values.scaling import SCALINGS
from ..result import Dataset, Result
from ..settings import Settings

_SHARE_RESAMPLED = 0.632  # the distinct rows of a bootstrap sample
_MOST_ROUNDS, _LEAST_ROUNDS = 30, 6
_CELLS_FOR_ALL_ROUNDS = 3_000_000
_MOST_ROWS = 20_000
_RELIABLE = 0.75
_GRADES = (
    (0.85, "Highly repeatable"),
    (_RELIABLE, "Fairly repeatable"),
    (0.6, "Doubtful"),
    (0, "Not repeatable"),
)
_ROWS_FOR_USUAL_DISTANCE = 500
_OTHER_SEEDS = 2
_OTHER_SCALINGS = ("zscore", "minmax", "robust")
_OTHER_METRICS = ("euclidean", "manhattan", "chebyshev")


@dataclass(frozen=True, eq=False)
class Repeatability:
    jaccards: Floats
    """Each cluster's mean overlap with its closest match in a resample. NaN if it was never drawn."""
    note: str

    @property
    def grades(self) -> list[str]:
        """Of the figure as it is shown, to two places."""
        return [
            next((words for least, words in _GRADES if round(value, 2) >= least), "Not measured")
            for value in self.jaccards.tolist()
        ]

    @property
    def sentence(self) -> str:
        k, good = len(self.jaccards), np.count_nonzero(self.jaccards.round(2) >= _RELIABLE)
        if np.isnan(self.jaccards).all():
            return "There are too few rows to cluster a part of them."
        if good in (0, k):
            count = "Every cluster comes" if good else "No cluster comes"
        else:
            count = f"{good} of the {k} clusters {'comes' if good == 1 else 'come'}"
        return f"{count} back reliably when the table is resampled."


@dataclass(frozen=True, eq=False)
class Variation:
    """The same run with one setting changed. Its clusters are numbered to match."""

    label: str
    rows: Ints
    """Those that change cluster."""
    moved_to: Ints
    """For each of those: -1 for noise, k or more for a cluster with no counterpart."""
    ari: float

    def labels_of(self, rows: Ints, original: Ints) -> Ints:
        labels = original.copy()
        labels[self.rows] = self.moved_to
        return labels[rows]


@dataclass(frozen=True, eq=False)
class Sensitivity:
    variations: tuple[Variation, ...]
    wavering: Ints
    """The rows that change cluster in any variation; first those that do so most often."""
    notes: tuple[str, ...]


def repeatability(result: Result, progress: Progress = silent) -> Repeatability:
    """Hennig's cluster-wise stability, with the result's own method. Scaling and metric stay as fitted."""
    return result.remember("repeatability", lambda: _resample(result, progress))


def sensitivity(result: Result, progress: Progress = silent) -> Sensitivity:
    return result.remember("sensitivity", lambda: _vary(result, progress))


def _resample(result: Result, progress: Progress) -> Repeatability:
    if result.sample is not None:  # the other rows were only assigned
        result = result.sample.result
    count, settings = len(result.labels), _portable(result)
    size = round(_SHARE_RESAMPLED * count)
    if result.assigner is not None:  # other methods may have a radius, which rests on how full the table is
        size = min(size, _MOST_ROWS)
    rounds = int(
        np.clip(
            _CELLS_FOR_ALL_ROUNDS // (size * (result.prepared.X.shape[1] + 20)), _LEAST_ROUNDS, _MOST_ROUNDS
        )
    )
    rng, found = np.random.default_rng(0), []
    for number in range(rounds):
        report = part_of(progress, number / rounds, (number + 1) / rounds, "Clustering resamples of the rows")
        report(0, "")
        rows = np.sort(rng.choice(count, size, replace=False))
        try:
            fit = fit_dataset(
                result.dataset.subset(rows), replace(settings, seed=settings.seed + number + 1), report
            )
        except InputError:  # too few distinct rows were drawn
            continue
        found.append(best_jaccards(result.labels[rows], fit.labels, result.k))
    table = np.reshape(found, (len(found), result.k))
    with np.errstate(invalid="ignore"):
        jaccards = np.nansum(table, axis=0) / np.isfinite(table).sum(axis=0)
    note = f"From {len(found)} runs, each on a random {size:,} of the {count:,} {result.settings.thing}s."
    return Repeatability(jaccards, note if found else "")


def _vary(result: Result, progress: Progress) -> Sensitivity:
    plans, variations, notes = _plans(result), [], []
    changes = np.zeros(len(result.labels), dtype=np.int64)
    for number, (label, settings) in enumerate(plans.items()):
        report = part_of(progress, number / len(plans), (number + 1) / len(plans), f"Trying {label}")
        report(0, "")
        try:
            labels = _labels_with(settings, result, report)
        except InputError as refusal:
            notes.append(f"“{label}” could not be tried. {refusal}")
            continue
        rows = np.flatnonzero(labels != result.labels)
        changes[rows] += 1
        variations.append(Variation(label, rows, labels[rows], adjusted_rand(labels, result.labels)))
    wavering = np.argsort(-changes, kind="stable")[: np.count_nonzero(changes)]
    return Sensitivity(tuple(variations), wavering, tuple(notes))


def _labels_with(settings: Settings, result: Result, progress: Progress) -> Ints:
    """In the result's rows and numbering. Nothing is cached, so one prepared copy exists at a time."""
    pipeline = Pipeline(result.dataset.table)
    lengths = {
        option.name: settings.option(option.name)
        for option in settings.chosen_method.options
        if option.depends_on_scale and settings.option(option.name)
    }
    if lengths:  # a radius grows and shrinks with the distances that it is set against
        growth = _usual_distance(pipeline.dataset(settings)) / _usual_distance(result.dataset)
        settings = settings.with_options(**{name: length * growth for name, length in lengths.items()})
    other = pipeline.run(settings, progress)
    by_table_row = np.full(max(other.prepared.rows.max(), result.prepared.rows.max()) + 1, -1)
    by_table_row[other.prepared.rows] = other.labels
    return matched(by_table_row[result.prepared.rows], result.labels)


def _usual_distance(data: Dataset) -> float:
    points = data.points[sample_rows(len(data.points), _ROWS_FOR_USUAL_DISTANCE)]
    return float(data.space.distances(points, points).mean()) or 1.0


def _portable(result: Result) -> Settings:
    """Settings that ask for the same clusters of other rows or in other units, where a height would not."""
    settings = result.settings.without_given_starts()
    return settings.with_k(result.k).without_scale_options() if settings.chosen_method.takes_k else settings


def _plans(result: Result) -> dict[str, Settings]:
    now = _portable(result)
    seeds = range(now.seed + 1, now.seed + 1 + _OTHER_SEEDS) if now.uses_seed else ()
    plans = {f"Seed {seed}": replace(now, seed=seed) for seed in seeds}
    if not now.chosen_metric.has_coordinates:
        return plans
    is_scale_free = now.chosen_metric.form.is_weighted or now.chosen_metric.is_on_globe
    for scaling in _OTHER_SCALINGS:
        if scaling != result.prepared.scaling and not is_scale_free:
            plans[f"Scaling: {SCALINGS[scaling]}"] = now.with_preparation(scaling=scaling)
    for name in _OTHER_METRICS:
        if name != now.metric and not now.chosen_method.objection(METRICS[name], now.method_options):
            plans[f"Distance: {METRICS[name].label}"] = replace(now, metric=name)
    return plans
