"""Every public function at two sizes, ten times apart: its time, its peak memory, and how both grow."""

import inspect
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

import core
from core.result import Dataset, Result

from .harness import Line, best_time, duration, peak_megabytes
from .inputs import make_rows

_FEATURES, _K = 7, 5


class Case:
    """What the functions are given. None of it is timed."""

    def __init__(self, rows: int, folder: str) -> None:
        self.X = make_rows("overlapping", rows, _FEATURES, _K, seed=11)
        self.frame = pd.DataFrame(self.X.round(4)).add_prefix("x")
        self.table, self.settings = core.table_from_frame(self.frame), core.Settings(k=_K)
        self._result = core.run(self.table, self.settings)
        self.labels, self.model = self._result.labels, core.make_model(self._result)
        self.csv, self.json = Path(folder, f"{rows}.csv"), Path(folder, f"{rows}.json")
        self.frame.to_csv(self.csv, index=False)
        core.save_model(self.model, self.json)
        self.zip = Path(folder, f"{rows}.flockview")
        self.log = core.table_from_frame(self.frame.assign(customer=(self.frame.index // 10).astype("str")))
        self.per_customer = self.settings.with_preparation(per="customer")

    @property
    def result(self) -> Result:
        """With nothing remembered from an earlier call."""
        data = self._result.dataset
        return Result(
            Dataset(data.table, data.prepared, data.space, data.points), self.settings, self._result.fit
        )


Calls = dict[str, Callable[[Case], Any]]

BY_THE_ROW: Calls = {
    "generate": lambda case: core.generate(core.Blueprint(rows=len(case.X), features=_FEATURES)),
    "read_table": lambda case: core.read_table(case.csv),
    "table_from_frame": lambda case: core.table_from_frame(case.frame),
    "run": lambda case: core.run(case.table, case.settings),
    "kmeans": lambda case: core.kmeans(case.X, _K),
    "minkowski": lambda case: core.kmeans(case.X, _K, core.minkowski(2.5)),
    "fuzzy_cmeans": lambda case: core.fuzzy_cmeans(case.X, _K, None),
    "gaussian_mixture": lambda case: core.gaussian_mixture(case.X, _K),
    "diameters": lambda case: core.diameters(case.X, case.labels),
    "scatter_matrices": lambda case: core.scatter_matrices(case.X, case.labels),
    "covariances": lambda case: core.covariances(case.X, case.labels),
    "profiles": lambda case: core.profiles(case.result),
    "verdict": lambda case: core.verdict(case.result),
    "recommend_k": lambda case: core.recommend_k(core.Pipeline(case.table), case.settings),
    "suggest": lambda case: core.suggest(case.table),
    "labelled_lines": lambda case: core.labelled_lines(core.run(case.log, case.per_customer)),
    "save_project": lambda case: core.save_project(core.Project.from_file(case.csv, case.settings), case.zip),
    "load_project": lambda case: core.load_project(case.zip).result(),
    "labelled_table": lambda case: core.labelled_table(case.result),
    "make_model": lambda case: core.make_model(case.result),
    "save_model": lambda case: core.save_model(case.model, case.json),
    "load_model": lambda case: core.load_model(case.json).label(case.frame),
}
STORING_EVERY_PAIR: Calls = {"pairwise": lambda case: core.pairwise(case.X)}
BY_THE_PAIR: Calls = {
    "silhouette": lambda case: core.silhouette(case.X, case.labels),
    "between_clusters": lambda case: core.between_clusters(case.X, case.labels, "average"),
    "hierarchical": lambda case: core.hierarchical(case.X).cut(_K),
    "spanning_tree": lambda case: core.spanning_tree(case.X).cut(_K),
    "fuzzy_equivalence": lambda case: core.fuzzy_equivalence(case.X).cut(0.9),
    "ordered_partition": lambda case: core.ordered_partition(case.X, _K),
    "kmedoids": lambda case: core.kmedoids(case.X, _K),
    "density_clusters": lambda case: core.density_clusters(case.X),
}


def run() -> Iterator[Line]:
    public = {name for name in core.__all__ if inspect.isfunction(getattr(core, name))}
    groups = (BY_THE_ROW, 40_000, 10), (BY_THE_PAIR, 1_500, 100), (STORING_EVERY_PAIR, 300, 100)
    missing = sorted(public.difference(*(calls for calls, _, _ in groups)))
    yield Line("public functions left out", ", ".join(missing) or "none", "none", not missing)
    with tempfile.TemporaryDirectory() as folder:
        for calls, rows, expected in groups:
            cases = Case(rows, folder), Case(10 * rows, folder)
            for name, call in calls.items():
                small, large = (best_time(partial(call, case), 3).seconds for case in cases)
                least, most = (peak_megabytes(partial(call, case)) for case in cases)
                yield Line(
                    f"`{name}`, {rows:,} then {10 * rows:,} rows",
                    f"{duration(small)}, then {large / small:.1f}x; {least:.1f} MB, then {most / least:.1f}x",
                    f"within twice {expected}x",
                    max(large / small, most / least) < 2 * expected,
                )
