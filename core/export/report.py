"""The report: findings first, then charts, the method at work, and every setting."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..analysis.projection import Axes
from ..compute import Progress, part_of, silent
from ..errors import InputError
from ..figures import profiles as profile_figures
from ..figures import theme
from ..figures.animations.registry import run_animation
from ..figures.choose_k import score_curve
from ..figures.profile_lines import result_plot
from ..figures.theme import Figure
from ..figures.trust import silhouette_plot
from ..findings.choose_k import Sweep
from ..findings.known_groups import known_groups
from ..findings.profiles import category_columns, make_up, profiles
from ..findings.profiles.columns import takings_column, total_shares
from ..findings.profiles.rules import Rule, rules
from ..findings.profiles.tables import TELLING_EFFECT
from ..findings.stability import repeatability
from ..findings.verdict import verdict
from ..glossary import tip
from ..result import Result
from ..words import listed, percent, plural
from .method_text import method_paragraph
from .offline import render
from .summaries import settings_table

MOST_CLUSTERS_SHOWN = 40
_MOST_CATEGORIES, _MOST_COLUMNS, _CLUSTERS_ACROSS = 2, 15, 8


@dataclass(frozen=True)
class Chart:
    title: str
    figure: Figure
    notes: list[str]


def report_html(
    result: Result,
    sweep: Sweep | None = None,
    progress: Progress = silent,
    axes: Axes = None,
    reason: str = "",
) -> str:
    """With a `sweep`, it also says how this k compares with others. `reason` is why the method was chosen."""
    judged = verdict(result, part_of(progress, 0, 0.3))
    repeats = repeatability(result, part_of(progress, 0.3, 0.6)) if result.k > 1 else None
    result.dataset.view(axes, part_of(progress, 0.6, 0.7))
    found_rules = rules(result, part_of(progress, 0.7, 0.8))
    is_watchable = result.k <= MOST_CLUSTERS_SHOWN
    findings, notes = list(_findings(result, sweep)), [*_left_out(result), result.silhouette().note]
    if judged.note:
        notes.append(f"The verdict: {judged.note}")
    if repeats:
        findings.append(f"{repeats.sentence} Coming back does not by itself make a cluster real.")
    if repeats and repeats.note:
        notes.append(f"Resampling: {repeats.note}")
    picture, picture_notes = result_plot(result, axes, 420)
    return render(
        "report.html",
        title=f"{plural(result.k, 'cluster')} in {result.dataset.table.name}",
        summary=result.summary,
        verdict=judged,
        reason=reason,
        picture=Chart("The clusters", picture, picture_notes),
        clusters=list(_clusters(result, found_rules, repeats.grades if repeats else None)),
        findings=findings,
        notes=notes,
        column_tables=list(_column_tables(result)),
        charts=list(_charts(result, sweep)),
        animation=run_animation(result, part_of(progress, 0.8, 1), axes) if is_watchable else None,
        steps=result.prepared.steps,
        settings=settings_table(result, with_notes=False).to_numpy().tolist(),
        paragraph=method_paragraph(result, reason, repeats),
    )


def _findings(result: Result, sweep: Sweep | None) -> Iterator[str]:
    clustered = [summary for summary in profiles(result).columns if summary.is_clustered]
    if result.k > 1 and clustered and not result.prepared.course:
        best = [summary for summary in clustered[:3] if summary.effect >= TELLING_EFFECT] or clustered[:1]
        yield f"What separates them most: {listed([summary.column for summary in best])}."
    if sweep:
        yield (
            sweep.sentence if sweep.best.k == result.k else f"{sweep.sentence} This report shows {result.k}."
        )
    if column := result.prepared.preparation.known_groups:
        try:
            known = known_groups(result, column)
            yield f"{known.sentence} {known.note}"
        except InputError as refusal:
            yield str(refusal)
    if result.silhouette().is_defined:
        yield f"The silhouette is {result.silhouette().text}, where 1 is wholly apart and 0 is on a border."


def _clusters(result: Result, found_rules: list[Rule], grades: list[str] | None) -> Iterator[dict[str, Any]]:
    found, takings = profiles(result), takings_column(result)
    shares = total_shares(result, takings) if takings else None
    for cluster in range(min(result.k, MOST_CLUSTERS_SHOWN)):
        yield {
            "name": result.names[cluster],
            "suggested": "" if result.own_names[cluster] else found.suggested_names[cluster],
            "colour": theme.colour(cluster),
            "size": f"{result.sizes[cluster]:,} ({percent(result.sizes[cluster] / len(result.labels))})",
            "takings": "" if shares is None else f"{percent(shares[cluster])} of all {takings}",
            "traits": found.traits[cluster],
            "asides": found.asides[cluster],
            "rule": found_rules[cluster] if found_rules else None,
            "repeatability": grades[cluster] if grades else "Not measured",
        }


def _column_tables(result: Result) -> Iterator[dict[str, Any]]:
    """As many as it takes to fit the clusters across a page."""
    summaries, count = profiles(result).columns, min(result.k, MOST_CLUSTERS_SHOWN)
    if not summaries or result.k == 1:
        return
    clustered = [summary for summary in summaries if summary.is_clustered][:_MOST_COLUMNS]
    shown = clustered + [summary for summary in summaries if not summary.is_clustered][:_MOST_COLUMNS]
    total = len(result.prepared.recipe.columns) + len(result.prepared.describing)
    for first in range(0, count, _CLUSTERS_ACROSS):
        clusters = range(first, min(first + _CLUSTERS_ACROSS, count))
        yield {
            "names": [result.names[cluster] for cluster in clusters],
            "lines": [
                (each, [(each.texts[c], theme.tint(each.gaps[c])) for c in clusters]) for each in shown
            ],
            "note": f"These are the {len(shown)} of {total:,} columns that separate best."
            if len(shown) < total
            else "",
        }


def _left_out(result: Result) -> Iterator[str]:
    if noise := int(np.count_nonzero(result.labels < 0)):
        yield f"{noise:,} of the {len(result.labels):,} rows are noise, and belong to no cluster."
    if result.k > MOST_CLUSTERS_SHOWN:
        yield f"Only the first {MOST_CLUSTERS_SHOWN} clusters are described here; the workbook has them all."
        yield "With so many, the animation is left out."
    yield result.sample_note
    yield from result.prepared.table.notes
    yield from result.prepared.omissions


def _charts(result: Result, sweep: Sweep | None) -> Iterator[Chart]:
    if not 1 < result.k <= MOST_CLUSTERS_SHOWN:
        return
    mixes = sorted(
        (make_up(result, column) for column in category_columns(result)), key=lambda mix: -mix.effect
    )
    for mix in (mix for mix in mixes[:_MOST_CATEGORIES] if mix.effect**2 >= TELLING_EFFECT):
        figure = profile_figures.make_up_bars(result, mix)
        yield Chart(f"Make-up by {mix.column}", figure, ["This column was not used to make the clusters."])
    if result.silhouette().is_defined:
        yield Chart(
            "How well each row fits", silhouette_plot(result), [tip("silhouette"), result.silhouette().note]
        )
    if sweep:
        yield Chart("The border score for other numbers of clusters", score_curve(sweep), list(sweep.notes))
