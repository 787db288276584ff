"""What the command prints."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ..compute import Progress

_MOST_CLUSTERS_LISTED = 50
_QUIET_SECONDS, _SECONDS_BETWEEN_UPDATES = 0.3, 0.1


def say_clusters(lines: list[str]) -> None:
    say(*(f"  {line}" for line in lines[:_MOST_CLUSTERS_LISTED]))
    if more := len(lines[_MOST_CLUSTERS_LISTED:]):
        say(f"  and {more:,} more clusters")


def say(*lines: str, to_errors: bool = False) -> None:
    """One line each. The user's text can neither steer the terminal nor trip its encoding."""
    stream = sys.stderr if to_errors else sys.stdout
    encoding = stream.encoding or "utf-8"
    for line in filter(None, lines):
        shown = "".join(letter if letter.isprintable() else " " for letter in line)
        print(shown.encode(encoding, "replace").decode(encoding), file=stream)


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
