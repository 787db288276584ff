"""The small tables that describe a result, for the workbook and the report alike."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.geometry import definitions as geometry
from ..compute import Progress, silent
from ..findings.centres import centres_of
from ..findings.spacing import linkage_tables, pair_survey, sample_size
from ..prepare.options import BLANKS
from ..result import Result
from ..tables.column_names import unique_names

_MOST_LISTED = 200


def centres_table(result: Result) -> pd.DataFrame:
    """The points that `distance_to_centre` is measured from."""
    table = pd.DataFrame({"Cluster": result.names, "Rows": result.sizes})
    space, prepared, centres = result.dataset.space, result.prepared, centres_of(result)
    if (medoids := result.fit.medoids) is not None:
        table["Central row"] = result.fitted.prepared.row_names(medoids)
    if centres is None or not space.metric.has_coordinates:
        return table
    values = space.restore(centres.points)
    if space.metric.is_angle:
        table["Given as"] = f"a direction of length 1, in {prepared.units}"
    else:
        table["Given as"], values = "a position in the table's own units", prepared.recipe.to_original(values)
    return table.join(pd.DataFrame(values, columns=unique_names(prepared.features, table.columns)))


def geometry_table(result: Result, progress: Progress = silent) -> pd.DataFrame:
    diameters, prepared = result.diameters(progress), result.prepared
    table = pd.DataFrame(
        {
            "Cluster": result.names,
            "Rows": result.sizes,
            "Diameter": diameters.lengths,
            "Farthest apart": [prepared.pair_name(pair) for pair in diameters.pairs],
        }
    )
    if result.dataset.space.metric.has_coordinates:
        table["Scatter (sum of squares)"] = result.scatter.within
    return table.assign(Units=result.dataset.units)


def between_table(result: Result, progress: Progress = silent) -> pd.DataFrame:
    """A line for every two clusters."""
    pairs, names = np.triu_indices(result.k, 1), np.array(result.names)
    table = pd.DataFrame({"From": names[pairs[0]], "To": names[pairs[1]]})
    for linkage, distances in linkage_tables(result, pair_survey(result, progress)).items():
        table[f"{geometry.LINKAGES[linkage]} ({linkage})"] = distances[pairs]
    if most := sample_size(result):
        table["Note"] = f"Pairs are estimated from a random sample of about {most:,} rows."
    return table


def settings_table(result: Result, with_notes: bool = True) -> pd.DataFrame:
    """Every setting in plain words, defaults included."""
    settings, prepared, table = result.settings, result.prepared, result.dataset.table
    preparation, recipe = settings.preparation, prepared.recipe
    lines = {
        "Data": f"{table.name}. {table.how_read}".strip(),
        "Reading": _listed([f"{name} = {v!r}" for name, v in asdict(table.found).items() if v is not None]),
        "Method": settings.chosen_method.label,
        "Clusters": f"{result.k} found, with k set to {settings.k}"
        if settings.uses_k
        else f"{result.k} found",
        "Distance": result.dataset.space.metric.title,
        "Seed": str(settings.seed) if settings.uses_seed else "not used",
        **{
            option.label: _option_words(settings.option(option.name), option.choices)
            for option in settings.chosen_method.options
        },
        "Clustered": f"{(result.labels >= 0).sum():,} {settings.thing}s",
        "Columns": _listed(recipe.columns),
        "Scaling": prepared.scaling_label,
        "Logarithms": _listed([feature.column for feature in recipe.features if feature.log != "none"]),
        "Weights": _listed([f"{name} × {weight:g}" for name, weight in preparation.weights]),
        "Blanks": BLANKS[preparation.blanks],
        "Rows set aside": _listed([str(row + 1) for row in preparation.set_aside]),
        "Automatic steps": "off"
        if preparation.as_given
        else _listed([step.title for step in prepared.steps]),
        "Ordered by": preparation.order_by or "none",
        "Known groups": preparation.known_groups or "none",
    }
    notes = [("Note", note) for note in (result.sample_note, *prepared.notes) if note and with_notes]
    return pd.DataFrame([*lines.items(), *notes], columns=["Setting", "Value"])


def _option_words(value: Any, choices: Any) -> str:
    if choices:
        return str(choices[value])
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):  # row numbers, which people count from 1, or positions
        return _listed([repr(item + 1 if isinstance(item, int) else item) for item in value])
    return "not set" if value is None else str(value)


def _listed(items: list[str] | tuple[str, ...]) -> str:
    more = f", and {len(items) - _MOST_LISTED:,} more" if len(items) > _MOST_LISTED else ""
    return ", ".join(item[:120] for item in items[:_MOST_LISTED]) + more or "none"
