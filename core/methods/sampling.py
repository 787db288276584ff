"""Past its row limit, a method clusters a sample, and the other rows are labelled from that."""

from dataclasses import dataclass, replace

from ..arrays import Ints, sample_rows
from ..compute import part_of
from .labelling import nearest_of
from .method import Fit, Job, Method


@dataclass(frozen=True, eq=False)
class Outcome:
    fit: Fit
    labels: Ints
    """Of every row."""
    rows: Ints | None = None
    """Those that the method saw, if not all."""


def run_at_any_size(method: Method, job: Job) -> Outcome:
    count = method.rows_to_fit(len(job.points), job.space.metric, job.options)
    if count == len(job.points):
        fit = method.run(job)
        return Outcome(fit, fit.labels)
    rows, key = sample_rows(len(job.points), count, job.seed), (count, job.seed)
    X, points = job.once(("sample", key), lambda: (job.X[rows], job.points[rows]))
    report = part_of(job.progress, 0, 0.5)
    fit = method.run(replace(job, X=X, points=points, order=None, table_rows=None, progress=report))
    if fit.labeller:
        labels = fit.labeller.label(job.space, job.X, job.points).labels
    else:  # as Prototypes would, but the search is kept for other cuts
        search = (job.space, job.points, points, part_of(job.progress, 0.5, 1))
        labels = fit.labels[job.once(("nearest sampled", key), lambda: nearest_of(*search)[0])]
    labels[rows] = fit.labels
    return Outcome(fit, labels, rows)
