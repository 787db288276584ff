"""What a field of ReadOptions or Preparation holds, declared beside it as `field(metadata=...)`.

Links and corrected copies go by this. A field that declares nothing, and is no switch, is taken to hold
values from the user's cells: it stays out of links, and passes to a corrected copy.
"""

CHOICE = {"holds": "choice"}
"""The program's own words, or a number that was not taken from a cell."""

COLUMNS = {"holds": "columns"}
"""A column's name, a tuple of names, or tuples of a name and then choices. Links hold their fingerprints."""

ONE_TABLE = {"holds": "one table"}
"""Like CHOICE, but true of one table alone, as row numbers are. It never passes to another file or sheet."""
