"""What the command prints."""

import io
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ..compute import Progress

_MOST_CLUSTERS_LISTED = 50
_QUIET_SECONDS, _SECONDS_BETWEEN_UPDATES = 0.3, 0.1


def forgive_encodings() -> None:
    """A letter that the terminal lacks is printed as "?", whoever prints it: argparse's help has some."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def say_clusters(lines: list[str]) -> None:
    say(*(f"  {line}" for line in lines[:_MOST_CLUSTERS_LISTED]))
    if more := len(lines[_MOST_CLUSTERS_LISTED:]):
        say(f"  and {more:,} more clusters")


def say(*lines: str, to_errors: bool = False) -> None:
    """One line each. The user's text cannot steer the terminal."""
    stream = sys.stderr if to_errors else sys.stdout
    for line in filter(None, lines):
        print("".join(letter if letter.isprintable() else " " for letter in line), file=stream)


@contextmanager
def progress_line() -> Iterator[Progress]:
    """A line that rewrites itself, on a terminal only."""
    due, width = time.monotonic() + _QUIET_SECONDS, 0

    def report(share: float, task: str) -> None:
        nonlocal due, width
        if time.monotonic() >= due and sys.stderr.isatty():
            line = f"[{'#' * round(20 * share):<20}] {share:4.0%} {task}"[:78]
            print(f"\r{line:<{width}}", end="", file=sys.stderr, flush=True)
            due, width = time.monotonic() + _SECONDS_BETWEEN_UPDATES, len(line)

    try:
        yield report
    finally:
        if width:
            print(f"\r{'':<{width}}\r", end="", file=sys.stderr, flush=True)
