"""A paragraph on method, to paste into a paper."""

from typing import Any

import numpy as np

from ..findings.stability import Repeatability
from ..glossary import TERMS
from ..methods.options import Option
from ..prepare.steps import Step, StepKind
from ..result import Result
from ..version import VERSION
from ..words import listed, plural, sentences

_MOST_LISTED = 12
_STEPS = {
    StepKind.CATEGORIES: "Categories ({}) entered as indicator columns.",
    StepKind.RANKS: "Ordered answers ({}) were coded by their rank.",
    StepKind.BACKGROUND: "We used {} only to describe the clusters.",
    StepKind.UNRELATED: "We left out {}, as unrelated to every other column.",
    StepKind.GLOBE: "Places were compared by great-circle distance.",
    StepKind.SHAPE: "Each curve was expressed in per cent of its own peak.",
    StepKind.COMMON_SCALE: "Columns in one unit were given one scale.",
    StepKind.LOGS: "Heavily skewed columns ({}) were log-transformed.",
    StepKind.WILD: "Extreme values of {} were winsorised.",
    StepKind.RARE: "Rare binary answers ({}) were weighted no more than common ones.",
    StepKind.BLANKS: "Missing values were imputed from similar rows.",
}
_SCALED = {
    "zscore": "Columns were standardised to z-scores.",
    "minmax": "Columns were scaled to run from 0 to 1.",
    "none": "Columns were left in their own units.",
}


def method_paragraph(result: Result, reason: str = "", repeats: Repeatability | None = None) -> str:
    """`reason` says why this method and this k, if Flockview chose them."""
    settings, prepared, metric = result.settings, result.prepared, result.dataset.space.metric
    things = plural(len(result.labels), settings.thing)
    data = [f"We clustered {things} of {result.dataset.table.name} by their distances."]
    if metric.has_coordinates:
        columns = prepared.recipe.columns
        data = [
            f"We clustered {things} of {result.dataset.table.name} on {plural(len(columns), 'column')} "
            f"({_some(columns)}).",
            *(
                _in_a_papers_words(step)
                for step in prepared.steps
                if not (metric.skips_blanks and step.kind is StepKind.BLANKS)
            ),
            *prepared.omissions,
            _own_logarithms(result),
            _SCALED.get(prepared.scaling, f"Scaling: {prepared.scaling_label}."),
        ]
    distance = TERMS[metric.name].name if metric.has_coordinates and metric.name in TERMS else metric.title
    choices = [
        _option_words(option, value)
        for option in settings.chosen_method.options
        if (value := settings.option(option.name)) != option.default and not option.of_one_table
    ]
    if metric.name == "minkowski":
        choices.insert(0, f"p = {metric.p:g}")
    how = f"{settings.chosen_method.label} ({'; '.join([distance, *choices])})"
    sizes, noise = _some([f"{size:,}" for size in result.sizes]), int((result.labels < 0).sum())
    seed = f", with random seed {settings.seed}" if settings.uses_seed else ""
    return sentences(
        *data,
        f"{how} gave {plural(result.k, 'cluster')}, of {sizes} {settings.thing}s.",
        f"It left {plural(noise, settings.thing)} as noise." if noise else None,
        result.sample_note,
        reason,
        f"The mean silhouette was {result.silhouette().text}." if result.silhouette().is_defined else None,
        _stability(repeats),
        f"The analysis was done in Flockview {VERSION}{seed}.",
    )


def _option_words(option: Option, value: Any) -> str:
    label = option.label.lower()
    if isinstance(value, bool):
        return label if value else f"“{label}” off"
    return f"{label}: {option.choices[value].lower() if option.choices else value}"


def _in_a_papers_words(step: Step) -> str:
    return _STEPS[step.kind].format(_some(list(step.columns))) if step.kind in _STEPS else step.text


def _own_logarithms(result: Result) -> str:
    logs = [name for name in result.settings.preparation.logs if name in result.prepared.recipe.columns]
    return f"We took the logarithm of {_some(logs)}." if logs else ""


def _stability(repeats: Repeatability | None) -> str:
    if repeats is None or np.isnan(repeats.jaccards).all():
        return ""
    least, most = (f"{value:.2f}" for value in (np.nanmin(repeats.jaccards), np.nanmax(repeats.jaccards)))
    span = least if least == most else f"{least} to {most}"
    return f"Cluster-wise stability under resampling (mean Jaccard similarity) was {span}."


def _some(items: list[str]) -> str:
    return listed(items, _MOST_LISTED)
