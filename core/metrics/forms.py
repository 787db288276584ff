"""The formulas that the kernel knows, and what each one promises. A metric is a row transform and a form."""

from typing import NamedTuple


class Form(NamedTuple):
    """Holds only numbers, so that a kernel can read it as a constant."""

    code: int
    """What a kernel is passed. Codes have no order."""
    degree: int = 1
    """The power of the distance that a cost is; 0 where that is the metric's p."""
    feature_work: int = 1
    pair_work: int = 12
    """With `feature_work`, the time that a pair takes, counted in plain differences."""
    adds_up: bool = True
    """The cost is a sum of terms that each depend on one feature."""
    of_gaps: bool = False
    """Only differences count, so moving every row alike changes nothing."""
    is_relative: bool = False
    """A gap counts against the size of the two values."""
    is_angle: bool = False
    is_weighted: bool = False
    """A point holds its values and then a weight for each, which is 0 for a blank."""
    obeys_triangle: bool = True
    """`length_of` obeys the triangle inequality, so bounds built on it can skip pairs."""
    fits_boxes: bool = True
    """The cost grows as any one feature's values part, so the sides of a box bound it."""
    ceiling: float = float("inf")
    """No cost is greater."""
    rounding: float = 0.0
    """The cost that rounding alone can put between rows that are at no distance."""

    @property
    def is_slow(self) -> bool:
        """Working a cost out again takes longer than keeping it."""
        return self.feature_work > 3 or self.pair_work > 12

    def work(self, features: int) -> int:
        """For one distance between points of this many columns, as `spans` counts work."""
        return self.feature_work * features + self.pair_work


SQUARES = Form(0, degree=2, of_gaps=True)
ANGLE = Form(1, is_angle=True, rounding=1e-24)  # on unit rows, 1 - cosine is half the squared distance
UNSIGNED_ANGLE = Form(2, adds_up=False, is_angle=True, fits_boxes=False, rounding=1e-14)  # 1 - |cosine|
ABSOLUTE = Form(3, of_gaps=True)
LARGEST = Form(4, adds_up=False, of_gaps=True)
RATIO = Form(5, feature_work=6, is_relative=True)
MEAN_RATIO = Form(6, feature_work=6, is_relative=True)
WHOLE_POWER = Form(7, degree=0, feature_work=3, pair_work=200, of_gaps=True)  # by multiplication
POWER = Form(8, degree=0, feature_work=200, pair_work=200, of_gaps=True)
# A row is its own index, then its line of a given distance matrix.
LOOKUP = Form(9, feature_work=0, pair_work=30, adds_up=False, obeys_triangle=False, fits_boxes=False)
# The weighted mean of gaps that are capped at 1. Skipping blanks breaks the triangle inequality.
CAPPED = Form(
    10,
    feature_work=2,
    pair_work=24,
    adds_up=False,
    is_weighted=True,
    obeys_triangle=False,
    fits_boxes=False,
    ceiling=1.0,
)
OVERLAP = CAPPED._replace(code=11)  # of the features where either row has a 1, the share where only one has
ARC = Form(12, degree=2, pair_work=60)  # between points on the globe; the cost is the squared chord

FORMS = (
    *(SQUARES, ANGLE, UNSIGNED_ANGLE, ABSOLUTE, LARGEST, RATIO, MEAN_RATIO, WHOLE_POWER, POWER),
    *(LOOKUP, CAPPED, OVERLAP, ARC),
)
MOST_WHOLE_POWER = 15
EARTH_RADIUS = 6371.0  # km
