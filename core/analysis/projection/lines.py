"""The profile view: a line for each row across all the columns, so that nothing is hidden."""

import numpy as np

from ...arrays import Floats, Ints
from ...metrics import Space
from ...prepare.data_matrix import Prepared
from ...prepare.short_names import short_names
from .pca import drawn_values
from .view import Lines


def profile_lines(prepared: Prepared, space: Space, points: Floats, drawn: Ints) -> Lines:
    values, recipe, course = drawn_values(prepared, space, points), prepared.recipe, prepared.course
    scales = {(feature.kind, feature.log, feature.shift, feature.divisor) for feature in recipe.features}
    has_one_unit = len(scales) == 1 or (course is not None and len({scale[1] for scale in scales}) == 1)
    mean, deviation = values[drawn].mean(axis=0), values[drawn].std(axis=0)

    def heights(scaled: Floats) -> Floats:
        if space.metric.is_angle:
            return scaled
        if has_one_unit:
            return recipe.to_original(scaled)
        return (scaled - mean) / np.where(deviation > 0, deviation, 1.0)

    if space.metric.is_angle:
        title = "Pattern (every row at the same size)"
    elif course and course.by_shape:
        title = "Per cent of its own peak"
    else:
        title = "Value" if has_one_unit else "Standard deviations from the average"
    shorts = short_names(prepared.features)
    return Lines(
        course.times if course else np.arange(values.shape[1], dtype=np.float64),
        list(course.labels) if course else [shorts[name] for name in prepared.features],
        course is not None,
        title,
        lambda rows: heights(values[rows]),
        lambda centres: heights(space.restore(centres)),
    )
