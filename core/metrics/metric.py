"""A metric is a value: a row transform, a base form, a centre rule, and the properties that drive menus."""

import math
from dataclasses import dataclass, replace
from numbers import Real
from typing import Literal

from ..errors import InputError
from . import forms
from .forms import Form

Transform = Literal["none", "whiten", "oblique", "unit", "centred unit", "index", "ranges", "yes/no", "globe"]
CentreRule = Literal["mean", "median", "direction", "guarded mean", "median and mode", "commonest yeses"]

MOST_P = 50.0
_SHARES = "shares of a full mismatch (0 to 1)"


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    form: Form
    centre: CentreRule | None
    """None where a cluster has no centre: the metric then suits only methods that need just distances."""
    transform: Transform = "none"
    auto_scaling: Literal["zscore", "none", "size"] = "zscore"
    least_features: int = 1
    p: float = 2.0
    in_menus: bool = True
    detailed_label: str = ""
    """Where the label leaves something out, such as the exponent."""
    unit: str = ""
    """What distances are in, unless it is the unit of the columns."""

    def __post_init__(self) -> None:
        if self.form not in forms.FORMS:
            raise ValueError(f"The metric {self.name!r} has a form that is not listed in FORMS.")

    @property
    def title(self) -> str:
        return self.detailed_label or self.label

    @property
    def is_euclidean(self) -> bool:
        """Straight-line geometry, perhaps after a linear transform: sums of squares and Ward hold."""
        return self.form == forms.SQUARES

    @property
    def is_angle(self) -> bool:
        """Only a row's direction counts."""
        return self.form.is_angle

    @property
    def obeys_axioms(self) -> bool:
        """Between rows without blanks."""
        return self.form.is_weighted or (self.form.obeys_triangle and not self.is_angle)

    @property
    def takes_categories(self) -> bool:
        """Plain gaps let a category's 0-or-1 columns weigh as one column. The weighted forms know levels."""
        return self.form.is_weighted or (self.transform == "none" and self.form.of_gaps)

    @property
    def skips_blanks(self) -> bool:
        """A column counts only between rows that both have it."""
        return self.form.is_weighted

    @property
    def sees_blanks(self) -> bool:
        """It is given blanks unfilled: to skip them, or because a guessed place would be a wrong one."""
        return self.skips_blanks or self.is_on_globe

    @property
    def is_on_globe(self) -> bool:
        return self.transform == "globe"

    @property
    def radius(self) -> float:
        """How far from the origin every point is, where centres are directions."""
        return forms.EARTH_RADIUS if self.is_on_globe else 1.0

    @property
    def has_similarity(self) -> bool:
        """1 - distance is one."""
        return self.form.is_angle or self.form.is_weighted

    @property
    def is_specialised(self) -> bool:
        """For one kind of table, and not for any columns of numbers."""
        return self.transform in ("yes/no", "globe")

    @property
    def ignores_weights(self) -> bool:
        """A column's weight counts for nothing."""
        return self.form.is_relative or self.transform == "whiten" or self.is_on_globe

    @property
    def has_coordinates(self) -> bool:
        return self.form != forms.LOOKUP

    @property
    def cost_power(self) -> float:
        """The power of the distance that the k-means loss adds up."""
        return self.form.degree or self.p

    @property
    def cost_name(self) -> str:
        """What one row adds to the loss."""
        named = {1.0: "distance", 2.0: "squared distance"}
        return named.get(self.cost_power, f"distance to the power {self.p:g}")

    @property
    def loss_name(self) -> str:
        return f"sum of each row's {self.cost_name}"


MetricLike = Metric | str


def minkowski(p: float) -> Metric:
    if not isinstance(p, Real) or not (1 <= p <= MOST_P or p == math.inf):
        raise InputError(
            f"Minkowski's p must lie between 1 and {MOST_P:g}, not {p!r}. Beyond, use Chebyshev."
        )
    p = float(p)
    metric = Metric(
        "minkowski",
        "Adjustable (Minkowski)",
        forms.POWER,
        "guarded mean",
        p=p,
        detailed_label=f"Adjustable (Minkowski, p = {p:g})",
    )
    if twin := {1.0: "manhattan", 2.0: "euclidean", math.inf: "chebyshev"}.get(p):
        return replace(metric, form=METRICS[twin].form, centre=METRICS[twin].centre)
    return replace(metric, form=forms.WHOLE_POWER) if p % 1 == 0 and p <= forms.MOST_WHOLE_POWER else metric


METRICS: dict[str, Metric] = {
    metric.name: metric
    for metric in (
        Metric("euclidean", "Straight line (Euclidean)", forms.SQUARES, "mean"),
        Metric("manhattan", "City blocks (Manhattan)", forms.ABSOLUTE, "median"),
        Metric("chebyshev", "Largest gap (Chebyshev)", forms.LARGEST, "guarded mean"),
        Metric("cosine", "Same direction (cosine)", forms.ANGLE, "direction", "unit", "size", 2),
        minkowski(3),
        Metric("mahalanobis", "Overlap removed (Mahalanobis)", forms.SQUARES, "mean", "whiten"),
        Metric(
            "correlation", "Same pattern (correlation)", forms.ANGLE, "direction", "centred unit", "size", 3
        ),
        Metric("lance", "Relative gaps (Lance, Canberra)", forms.MEAN_RATIO, "guarded mean", "none", "none"),
        # Canberra clusters exactly as Lance does.
        Metric(
            "canberra",
            "Relative gaps, summed (Canberra)",
            forms.RATIO,
            "guarded mean",
            "none",
            "none",
            in_menus=False,
        ),
        Metric("oblique", "Slanted axes (oblique)", forms.SQUARES, "mean", "oblique"),
        Metric(
            "gower",
            "Mixed columns (Gower)",
            forms.CAPPED,
            "median and mode",
            "ranges",
            unit=_SHARES,
        ),
        Metric(
            "jaccard",
            "Shared yeses (Jaccard)",
            forms.OVERLAP,
            "commonest yeses",
            "yes/no",
            "none",
            unit=_SHARES,
        ),
        Metric(
            "great_circle",
            "On the globe (great circle)",
            forms.ARC,
            "direction",
            "globe",
            "none",
            2,
            unit="km",
        ),
        Metric(
            "abs_correlation",
            "Same or mirrored pattern (1 − |r|)",
            forms.UNSIGNED_ANGLE,
            None,
            "centred unit",
            "size",
            3,
        ),
        Metric("precomputed", "Distances as given", forms.LOOKUP, None, "index", "none", in_menus=False),
    )
}


def as_metric(metric: MetricLike) -> Metric:
    if isinstance(metric, Metric):
        return metric
    if isinstance(metric, str) and metric.lower() in METRICS:
        return METRICS[metric.lower()]
    raise InputError(f"There is no metric {metric!r}. Choose from: {', '.join(METRICS)}.")
