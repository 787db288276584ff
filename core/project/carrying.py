"""What passes from one table to the next: much to a corrected copy, and little to any other."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple, fields, is_dataclass, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..errors import InputError
from ..fields import CHOICE, ONE_TABLE
from ..model.assignment import frame_places
from ..prepare.options import Preparation
from ..prepare.reshaping.planning import shaped
from ..settings import Settings
from ..tables.table import ReadOptions, Table
from ..words import plural, quoted, sentences
from .grouping import distinct_hashes
from .project import Project, is_cut
from .sources import File

Options = TypeVar("Options", Preparation, ReadOptions)

_ROWS_COMPARED = 2_000


def is_copy(old: Table, new: Table) -> bool:
    """Whether they have mostly the same columns."""
    before, now = set(old.frame.columns), set(new.frame.columns)
    if old.is_matrix != new.is_matrix or (
        0 in (old.found.header_row, new.found.header_row) and before != now
    ):
        return False
    return 2 * len(before & now) > len(before) and 2 * len(before & now) >= len(now)


def read_like(earlier: Project | None, file: File) -> Project:
    """A new project of the file. It is read as the earlier one was only if that makes the two more alike."""
    fresh = Project(file)
    if not earlier or not isinstance(earlier.source, File) or file.options != ReadOptions():
        return fresh
    options, readable = portable(earlier.source.options), []
    if options == ReadOptions():
        return fresh
    for candidate in (fresh, Project(replace(file, options=options))):
        with suppress(InputError):
            is_copied = is_copy(earlier.table, candidate.table)
            readable.append((_likeness(earlier.table, candidate.table) if is_copied else 0, candidate))
    likeness, best = max(readable, key=lambda pair: pair[0], default=(0, fresh))
    return best if likeness else fresh


def carry_over(earlier: Project, new: Project) -> tuple[Project, str]:
    """The new project with what it can keep of the earlier, and a few sentences that say what that is."""
    if not is_copy(earlier.table, new.table):
        # A k is a fact about a table. K-means counts as chosen once any of its controls is used.
        habits = {"metric"} if earlier.settings.method == Settings.method else {"metric", "method"}
        kept = with_choices(new, earlier, earlier.chosen & habits)
        if said := _choices_in_words(kept):
            return kept, f"Kept from {earlier.table.name}: {said}."
        return kept, ""
    kept, lost = _with_work(new, earlier), _lost_columns(earlier, new)
    if getattr(earlier.source, "digest", None) == getattr(new.source, "digest", ""):  # another sheet
        kept = replace(kept, chosen=kept.chosen - {"k"})
    if not earlier.has_work:
        return kept, ""
    added = [name for name in new.table.features if name not in earlier.table.frame]
    unused = [name for name in added if name not in kept.settings.preparation.features_of(new.table)]
    what = "the columns, roles and settings"
    if isinstance(new.source, File) and replace(new.source.options, sheet=None) != ReadOptions():
        what = f"the way of reading, {what}"
    return kept, sentences(
        f"Kept from {earlier.table.name}: {what}.",
        _names_kept(earlier, kept),
        _not_kept(earlier),
        f"No longer in the file: {quoted(lost)}." if lost else None,
        f"New, and not clustered on: {quoted(unused)}." if unused else None,
    )


def read_again(earlier: Project, new: Project) -> Project:
    """A project of the same table, read another way."""
    old, table = earlier.table, new.table
    if old.is_matrix == table.is_matrix and old.frame.equals(table.frame):
        return replace(earlier, source=new.source, _workings=new._workings)
    if old.is_matrix != table.is_matrix:
        return replace(with_choices(new, earlier), names=earlier.names)
    kept = _with_work(new, earlier)
    # Names are no use while the columns are misread, but must outlast that.
    return kept if is_copy(old, table) else replace(kept, names=earlier.names)


def _with_work(new: Project, earlier: Project) -> Project:
    preparation = _carried_preparation(new, earlier)
    return replace(
        new,
        settings=replace(earlier.settings.for_another_table(), preparation=preparation),
        chosen=earlier.chosen,
        names=earlier.names.moved(_new_places(earlier, new.table)) if earlier.names else earlier.names,
        order_only=earlier.order_only if preparation.order_by else None,
    )


def _carried_preparation(new: Project, earlier: Project) -> Preparation:
    before, lost = earlier.settings.preparation, _lost_columns(earlier, new)
    if before.per in lost:
        return before.reshaping(per=None, summaries=(), across=None)
    kept = portable(before, lost)
    try:  # columns that were built go when the column, level or year that they were built from does
        built = shaped(new.table, kept).guesses
        return portable(kept, [name for name in earlier.shaped_table.guesses if name not in built])
    except InputError:
        return kept.reshaping(per=None, summaries=(), across=None, swap=False)


def _lost_columns(earlier: Project, new: Project) -> list[str]:
    return [column for column in earlier.table.frame if column not in new.table.frame]


def with_choices(new: Project, earlier: Project, choices: frozenset[str] | None = None) -> Project:
    """With the method, k and distance that the user chose for another table, as far as they can serve."""
    before, settings = portable_settings(earlier.settings), new.settings
    choices = earlier.chosen if choices is None else choices
    if not before.chosen_metric.has_coordinates:  # its method and metric were forced on it
        choices &= {"k"}
    if is_cut(earlier.settings):  # k only followed the cut
        choices -= {"k"}
    if not choices:
        return new
    if "k" in choices:
        settings = settings.with_k(before.k)
    if "metric" in choices:
        settings = replace(settings.without_scale_options(), metric=before.metric, p=before.p)
    if "method" in choices or settings.objection:
        settings = replace(settings, method=before.method, options=before.options, seed=before.seed)
    return replace(new, settings=settings, chosen=new.chosen | choices)


def portable_settings(settings: Settings) -> Settings:
    """Without what is true of one table alone, such as a radius or the rows set aside."""
    return replace(settings.for_another_table(), preparation=portable(settings.preparation))


def portable(options: Options, lost_columns: list[str] | None = None) -> Options:
    """Without the fields that belong to one table, nor anything that names a lost column."""
    lost, defaults, changes = set(lost_columns or ()), type(options)(), {}
    for field in fields(options):
        value, default = getattr(options, field.name), getattr(defaults, field.name)
        if field.metadata == ONE_TABLE:
            changes[field.name] = default
        elif field.metadata != CHOICE and not lost.isdisjoint(_texts(value)):
            entries = value if isinstance(value, tuple) else ()
            changes[field.name] = tuple(one for one in entries if lost.isdisjoint(_texts(one))) or default
    return replace(options, **changes)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple) or is_dataclass(value):
        for part in value if isinstance(value, tuple) else astuple(value):  # type: ignore[arg-type]
            yield from _texts(part)


def _likeness(old: Table, new: Table) -> float:
    """How many columns' worth of values they share."""
    shared = [column for column in old.frame if column in new.frame][:50]
    return sum(_shared_values(old.frame[column], new.frame[column]) for column in shared)


def _shared_values(old: pd.Series, new: pd.Series) -> float:
    return float(old.head(_ROWS_COMPARED).isin(new).mean()) if old.dtype == new.dtype else 0.0


def _new_places(earlier: Project, new: Table) -> Ints:
    """For Grouping.moved. A row is known by its identifier, else by its values, else by its place."""
    old = earlier.table
    roles = {name: guess.role for name, guess in old.guesses.items()} | dict(
        earlier.settings.preparation.roles
    )
    # A column that was corrected throughout, as by a change of unit, tells nothing.
    steady = [
        column
        for column in old.frame.columns[:200]
        if column in new.frame and _shared_values(old.frame[column], new.frame[column]) > 0.5
    ]
    naming = [name for name in steady if roles[name] in ("identifier", "name") and old.frame[name].is_unique]
    found = np.full(len(old.frame), -1)
    # A row number is an identifier too, but a deleted row shifts it, so the other values are asked first.
    for columns in ([name for name in steady if roles[name] != "identifier"], naming[:1]):
        left, free = np.flatnonzero(found < 0), np.setdiff1d(np.arange(len(new.frame)), found)
        if columns and len(left) and len(free):
            before, now = distinct_hashes(old.frame[columns].iloc[left]), new.frame[columns].iloc[free]
            found[left] = np.append(free, -1)[pd.Index(distinct_hashes(now)).get_indexer(before)]
    if not steady and len(old.frame) == len(new.frame) and _rise_together(old, new):
        found = np.arange(len(old.frame))
    places = np.zeros(len(old.frame) + len(old.set_aside) + 1, dtype=np.int64)
    places[frame_places(old) + 1] = np.append(frame_places(new) + 1, 0)[found]
    return places


def _rise_together(old: Table, new: Table) -> bool:
    """Whether some column ranks the rows alike in both, so that they are the same rows in other units."""
    shared = [name for name in old.features if name in new.features][:50]
    return any(old.frame[name].rank().equals(new.frame[name].rank()) for name in shared)


def _names_kept(earlier: Project, kept: Project) -> str | None:
    if not earlier.names:
        return None
    with suppress(InputError):
        before, now = ([name for name in each.result().given_names if name] for each in (earlier, kept))
        if gone := [name for name in before if name not in now]:
            still = f"{plural(len(now), 'name')} kept. " if now else ""
            return f"{still}No cluster has the members of {quoted(gone)} any more."
        return "The clusters still match, and keep their names." if now else None
    return None


def _not_kept(earlier: Project) -> str | None:
    before, source = earlier.settings, earlier.source
    after = portable_settings(before)
    options = before.chosen_method.options
    left = [option.label for option in options if before.option(option.name) != after.option(option.name)]
    if after.preparation != before.preparation:
        left.append("Rows set aside")
    if isinstance(source, File) and portable(source.options) != source.options:
        left.append("What the matrix holds" if source.options.matrix else "Lines put back or left out")
    return f"Not kept, as true of that table alone: {quoted(left)}." if left else None


def _choices_in_words(project: Project) -> str:
    settings = project.settings
    words = {
        "method": settings.chosen_method.label,
        "k": f"k = {settings.k}",
        "metric": settings.chosen_metric.title,
    }
    return ", ".join(said for name, said in words.items() if name in project.chosen)
