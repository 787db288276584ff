"""Past its row limit, a method clusters a summary of the rows, and every row is labelled from that."""

from dataclasses import dataclass, replace

from ..arrays import Ints, sample_rows
from ..compute import part_of
from .labelling import nearest_of
from .method import Fit, Job, Method, Summary
from .options import SAMPLE


@dataclass(frozen=True, eq=False)
class Outcome:
    fit: Fit
    labels: Ints
    """Of every row."""
    rows: Ints | None = None
    """Those that stand for what the method saw, if that is not all of them."""
    note: str = ""


def run_at_any_size(method: Method, job: Job) -> Outcome:
    limit = method.row_limit(job)
    if len(job.points) <= limit or not job.options.get(SAMPLE.name):
        fit = method.run(job)
        return Outcome(fit, fit.labels)
    size = min(limit, method.summary_rows)
    early, middle, late = (part_of(job.progress, third / 3, (third + 1) / 3) for third in range(3))
    summary = method.summarise(replace(job, progress=early), size) or _random_sample(job, size)
    rows, points = summary.rows, summary.points
    seen = replace(job, X=job.X[rows], points=points, weights=summary.weights, order=summary.order)
    fit = method.run(replace(seen, table_rows=None, progress=middle))
    if summary.pieces is not None:
        return Outcome(fit, fit.labels[summary.pieces], rows, summary.note)
    if fit.labeller:
        labels, rule = fit.labeller.label(job.space, job.X, job.points).labels, fit.labeller.sentence
    else:  # as Prototypes would, but the search is kept for other cuts
        key = ("nearest sampled", size, job.seed)
        labels = fit.labels[job.once(key, lambda: nearest_of(job.space, job.points, points, late)[0])]
        rule = "Each row goes to the cluster of its nearest sampled row."
    labels[rows] = fit.labels
    return Outcome(fit, labels, rows, f"{summary.note} {rule}")


def _random_sample(job: Job, size: int) -> Summary:
    def draw() -> Summary:
        rows = sample_rows(len(job.points), size, job.seed)
        return Summary(
            rows, job.points[rows], f"A random {size:,} rows were clustered, and the others assigned."
        )

    return job.once(("sample", size, job.seed), draw)
