"""Why a line of a file is not a row of its table."""

from enum import StrEnum


class LeftOut(StrEnum):
    """Each reads on from "because"."""

    TITLE = "it stands above the table"
    FOOTNOTE = "it is a note below the table"
    OTHER_TABLE = "it belongs to another table"
    IN_NAMES = "it is part of the column names"
    SUBHEADER = "it describes the columns, with units, years or wording"
    REPEATED_HEADER = "it repeats the header"
    HEADING = "it is a heading for the rows below it"
    RULE = "it is a ruled line"
    SHIFTED = "it has more cells than the header, so a value in it needs quotation marks around it"
    TOTAL = "it is a total of other rows"
    SUMMARY = "it is an average or other summary of other rows"
    UNUSED = "it holds only zeros, as formulas do that wait for a row"
    EMPTY = "it is empty"
    ASKED = "you left it out"

    @property
    def is_outside(self) -> bool:
        """Such a line is not among the table's cells, and so not in what is exported."""
        return self in (LeftOut.TITLE, LeftOut.FOOTNOTE, LeftOut.OTHER_TABLE, LeftOut.IN_NAMES)
