"""A metric is a value: a row transform, a base form, a centre rule, and the properties that drive menus."""

import math
from dataclasses import dataclass, replace
from numbers import Real
from typing import Literal

from ..errors import InputError
from . import kernel

Transform = Literal["none", "whiten", "oblique", "unit", "centred unit", "index"]
CentreRule = Literal["mean", "median", "direction", "guarded mean"]

MOST_P = 50.0


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    form: int
    centre: CentreRule | None
    """None where a cluster has no centre: the metric then suits only methods that need just distances."""
    transform: Transform = "none"
    auto_scaling: Literal["zscore", "none", "size"] = "zscore"
    least_features: int = 1
    p: float = 2.0
    in_menus: bool = True

    @property
    def title(self) -> str:
        """The label, with the exponent where there is one."""
        return self.label.replace(")", f", p = {self.p:g})") if self.name == "minkowski" else self.label

    @property
    def is_euclidean(self) -> bool:
        """Straight-line geometry, perhaps after a linear transform: sums of squares and Ward hold."""
        return self.form == kernel.SQUARES

    @property
    def is_angle(self) -> bool:
        """Only a row's direction counts, and 1 - distance is a similarity."""
        return self.form in (kernel.ANGLE, kernel.UNSIGNED_ANGLE)

    @property
    def obeys_axioms(self) -> bool:
        return not self.is_angle and self.has_coordinates

    @property
    def takes_categories(self) -> bool:
        """Plain gaps alone let a category's 0-or-1 columns weigh as one column."""
        return self.transform == "none" and self.auto_scaling == "zscore"

    @property
    def has_coordinates(self) -> bool:
        return self.form != kernel.LOOKUP

    @property
    def cost_power(self) -> float:
        """The power of the distance that the k-means loss adds up."""
        return self.p if self.form in (kernel.WHOLE_POWER, kernel.POWER) else 1 + self.is_euclidean

    @property
    def loss_name(self) -> str:
        named = {1.0: "sum of distances", 2.0: "sum of squared distances"}
        return named.get(self.cost_power, f"sum of distances to the power {self.p:g}")


MetricLike = Metric | str


def minkowski(p: float) -> Metric:
    if not isinstance(p, Real) or not (1 <= p <= MOST_P or p == math.inf):
        raise InputError(
            f"Minkowski's p must lie between 1 and {MOST_P:g}, not {p!r}. Beyond, use Chebyshev."
        )
    p = float(p)
    metric = Metric("minkowski", "Adjustable (Minkowski)", kernel.POWER, "guarded mean", p=p)
    if twin := {1.0: "manhattan", 2.0: "euclidean", math.inf: "chebyshev"}.get(p):
        return replace(metric, form=METRICS[twin].form, centre=METRICS[twin].centre)
    return replace(metric, form=kernel.WHOLE_POWER) if p % 1 == 0 and p <= kernel.MOST_WHOLE_POWER else metric


METRICS: dict[str, Metric] = {
    metric.name: metric
    for metric in (
        Metric("euclidean", "Straight line (Euclidean)", kernel.SQUARES, "mean"),
        Metric("manhattan", "City blocks (Manhattan)", kernel.ABSOLUTE, "median"),
        Metric("chebyshev", "Largest gap (Chebyshev)", kernel.LARGEST, "guarded mean"),
        Metric("cosine", "Same direction (cosine)", kernel.ANGLE, "direction", "unit", "size", 2),
        minkowski(3),
        Metric("mahalanobis", "Overlap removed (Mahalanobis)", kernel.SQUARES, "mean", "whiten"),
        Metric(
            "correlation", "Same pattern (correlation)", kernel.ANGLE, "direction", "centred unit", "size", 3
        ),
        Metric("lance", "Relative gaps (Lance, Canberra)", kernel.MEAN_RATIO, "guarded mean", "none", "none"),
        # Canberra clusters exactly as Lance does.
        Metric(
            "canberra",
            "Relative gaps, summed (Canberra)",
            kernel.RATIO,
            "guarded mean",
            "none",
            "none",
            in_menus=False,
        ),
        Metric("oblique", "Slanted axes (oblique)", kernel.SQUARES, "mean", "oblique"),
        Metric(
            "abs_correlation",
            "Same or mirrored pattern (1 − |r|)",
            kernel.UNSIGNED_ANGLE,
            None,
            "centred unit",
            "size",
            3,
        ),
        Metric("precomputed", "Distances as given", kernel.LOOKUP, None, "index", "none", in_menus=False),
    )
}


def as_metric(metric: MetricLike) -> Metric:
    if isinstance(metric, Metric):
        return metric
    if isinstance(metric, str) and metric.lower() in METRICS:
        return METRICS[metric.lower()]
    raise InputError(f"There is no metric {metric!r}. Choose from: {', '.join(METRICS)}.")
