"""Why a row is in no cluster."""

from enum import StrEnum


class Reason(StrEnum):
    """Each value completes "not clustered because ..."."""

    ALL_BLANK = "all its values are blank"
    MOSTLY_BLANK = "most of its values are blank"
    HAS_BLANK = "it has a blank"
    OUT_OF_RANGE = "a value is too large, or not positive where a logarithm is taken"
    TOO_LARGE = "a value is too large to measure"
    EXTREME = "it was set aside as extreme"
    DUPLICATE = "it repeats an earlier row"
    FILTERED = "it is not among the rows that were kept"
    NO_OWNER = "it does not say what it belongs to"
    OUTSIDE_SAMPLE = "it is outside the sample"
    NOT_SAVED = "it had no cluster when the project was saved"
    NOISE = "it is noise: it lies in no dense group"
    NO_DIRECTION = "all its values are zero, so it has no direction for the cosine to compare"
    NO_PATTERN = "all its values are equal, so it has no pattern for the correlation to compare"
    NO_PLACE = "it is no place on the globe: a coordinate is blank, or out of range"
