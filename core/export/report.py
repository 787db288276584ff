"""The report: findings first, then charts, the method at work, and every setting."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..compute import Progress, part_of, silent
from ..errors import InputError
from ..figures import profiles as profile_figures
from ..figures import theme
from ..figures.animations.registry import run_animation
from ..figures.choose_k import score_curve
from ..figures.scatter_plot import cluster_plot
from ..figures.theme import Figure
from ..figures.trust import silhouette_plot
from ..findings.choose_k import Sweep
from ..findings.known_groups import known_groups
from ..findings.profiles import category_columns, effect_words, make_up, profiles
from ..findings.stability import repeatability
from ..findings.verdict import verdict
from ..glossary import tip
from ..result import Result
from .offline import render
from .summaries import settings_table

MOST_CLUSTERS_SHOWN = 40
_MOST_CATEGORIES = 2


@dataclass(frozen=True)
class Chart:
    title: str
    figure: Figure
    notes: list[str]


def report_html(result: Result, sweep: Sweep | None = None, progress: Progress = silent) -> str:
    """With a `sweep`, the report also says how this k compares with others."""
    judged = verdict(result, part_of(progress, 0, 0.4))
    repeats = repeatability(result, part_of(progress, 0.4, 0.8)) if result.k > 1 else None
    animation = run_animation(result, part_of(progress, 0.8, 1))
    findings, notes = list(_findings(result, sweep)), [*_left_out(result), result.silhouette().note]
    notes += [f"The verdict: {judged.note}"] * bool(judged.note)
    if repeats:
        findings.append(f"{repeats.sentence} Coming back does not by itself make a cluster real.")
        notes += [f"Resampling: {repeats.note}"] * bool(repeats.note)
    return render(
        "report.html",
        title=f"{result.k} cluster{'s' * (result.k != 1)} in {result.dataset.table.name}",
        summary=result.summary,
        verdict=judged,
        clusters=list(_clusters(result, repeats.grades if repeats else None)),
        findings=findings,
        notes=notes,
        charts=list(_charts(result, sweep)),
        animation=animation,
        settings=settings_table(result).to_numpy().tolist(),
    )


def _findings(result: Result, sweep: Sweep | None) -> Iterator[str]:
    found = profiles(result)
    if result.k > 1 and found.features:
        best = [f for f in found.ranking[:3] if effect_words(found.effects[f]) != "hardly"] or found.ranking[
            :1
        ]
        listed = ", ".join(found.features[f] for f in best)
        yield f"What separates them most: {listed}."
    if sweep:
        yield sweep.sentence + f" This report shows {result.k}." * (sweep.best.k != result.k)
    if column := result.prepared.preparation.known_groups:
        try:
            known = known_groups(result, column)
            yield f"{known.sentence} {known.note}"
        except InputError as refusal:
            yield str(refusal)
    if result.silhouette().is_defined:
        yield f"The silhouette is {result.silhouette().text}, where 1 is wholly apart and 0 is on a border."


def _clusters(result: Result, grades: list[str] | None) -> Iterator[dict[str, Any]]:
    found = profiles(result)
    descriptions = found.descriptions
    for cluster in range(min(result.k, MOST_CLUSTERS_SHOWN)):
        yield {
            "name": result.names[cluster],
            "colour": theme.colour(cluster),
            "size": f"{result.sizes[cluster]:,}",
            "share": f"{result.sizes[cluster] / len(result.labels):.1%}",
            "description": descriptions[cluster],
            "traits": found.traits[cluster],
            "repeatability": grades[cluster] if grades else "Not measured",
        }


def _left_out(result: Result) -> Iterator[str]:
    if noise := int(np.count_nonzero(result.labels < 0)):
        yield f"{noise:,} of the {len(result.labels):,} rows are noise, and belong to no cluster."
    if result.k > MOST_CLUSTERS_SHOWN:
        yield f"Only the first {MOST_CLUSTERS_SHOWN} clusters are described here; the workbook has them all."
    yield result.sample_note
    yield from result.prepared.notes


def _charts(result: Result, sweep: Sweep | None) -> Iterator[Chart]:
    yield Chart("The clusters", cluster_plot(result, height=400), list(result.dataset.view().notes))
    if not 1 < result.k <= MOST_CLUSTERS_SHOWN:
        return
    if count := len(profiles(result).features):
        shown = len(profile_figures.shown_columns(result))
        cut = [f"These are the {shown} of {count:,} columns that separate best."] * (shown < count)
        colours = (
            "Numbers are averages, with blanks left out. Orange is above the overall average, blue below."
        )
        yield Chart("How they differ", profile_figures.profile_heatmap(result), [colours, *cut])
        yield Chart("Which columns separate them", profile_figures.effect_bars(result), cut)
    mixes = sorted(
        (make_up(result, column) for column in category_columns(result)), key=lambda mix: -mix.effect
    )
    for mix in mixes[:_MOST_CATEGORIES]:
        figure = profile_figures.make_up_bars(result, mix)
        yield Chart(f"Make-up by {mix.column}", figure, ["This column was not used to make the clusters."])
    if result.silhouette().is_defined:
        yield Chart(
            "How well each row fits", silhouette_plot(result), [tip("silhouette"), result.silhouette().note]
        )
    if sweep:
        yield Chart("The silhouette for other numbers of clusters", score_curve(sweep), list(sweep.notes))
