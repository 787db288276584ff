"""A Result as a notebook shows it. The picture is plain SVG, so it needs no script and survives sharing."""

from html import escape

import numpy as np

from ..arrays import sample_rows
from ..figures import theme
from ..result import Result
from ..words import plural

_WIDTH, _HEIGHT, _MARGIN = 520, 370, 24
_MOST_LISTED = 20


def notebook_html(result: Result) -> str:
    view = result.dataset.view()
    shown = sample_rows(len(view.drawn), theme.MOST_SVG_POINTS)
    notes = [*result.fit.caveats, *result.prepared.notes]
    if len(shown) < len(result.labels):
        notes.append(f"A random {len(shown):,} of {len(result.labels):,} rows are drawn.")
    else:
        notes += view.notes
    return (
        f"<div><p><b>{escape(result.summary)}</b></p>"
        '<div style="display:flex;flex-wrap:wrap;gap:1em;align-items:flex-start">'
        f"{_picture(result, shown)}{_sizes(result)}</div>"
        f"<p><small>{escape(' '.join(notes))}</small></p></div>"
    )


def _picture(result: Result, shown: np.ndarray) -> str:
    view = result.dataset.view()
    lengths = np.ptp(view.ranges, axis=1)
    scales = np.array([_WIDTH - _MARGIN, _HEIGHT - _MARGIN]) / lengths
    if view.scale_ratio:
        scales = min(scales[0], scales[1] / view.scale_ratio) * np.array([1, view.scale_ratio])
    middle = np.array([_WIDTH + _MARGIN, _HEIGHT - _MARGIN]) / 2
    places = middle + (view.xy[shown] - view.ranges.mean(axis=1)) * scales * [1, -1]
    radius = np.clip(12 / len(shown) ** 0.22, 1.5, 6)
    dots = "".join(
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{theme.colour(label)}"/>'
        for (x, y), label in zip(places, result.labels[view.drawn[shown]], strict=True)
    )
    across, up = map(escape, view.titles)
    return (
        f'<svg role="img" aria-label="The clusters" viewBox="0 0 {_WIDTH} {_HEIGHT}" width="{_WIDTH}" '
        'style="max-width:100%" font-size="12" text-anchor="middle" fill="currentColor">'
        f'<path d="M{_MARGIN} 0V{_HEIGHT - _MARGIN}H{_WIDTH}" fill="none" stroke="{theme.GREY}"/>'
        f'<g opacity="0.85">{dots}</g><text x="{middle[0]}" y="{_HEIGHT - 6}">{across}</text>'
        f'<text transform="translate(14 {middle[1]}) rotate(-90)">{up}</text></svg>'
    )


def _sizes(result: Result) -> str:
    listed = [(c, result.names[c], result.sizes[c]) for c in range(min(result.k, _MOST_LISTED))]
    if unlisted := result.k - len(listed):
        listed.append((-1, plural(unlisted, "more cluster"), result.sizes[_MOST_LISTED:].sum()))
    if noise := len(result.labels) - result.sizes.sum():
        listed.append((-1, "Noise", noise))
    lines = "".join(
        f'<tr><td style="text-align:left"><span style="color:{theme.colour(c)}">●</span> {escape(name)}</td>'
        f'<td style="padding-left:1em;text-align:right">{plural(size, result.settings.thing)}</td></tr>'
        for c, name, size in listed
    )
    return f"<table>{lines}</table>"
