"""What the last frame of a run says about its clusters."""

from dataclasses import replace

from ...findings.profiles import profiles
from ...result import Result
from ...words import plural, shortened
from .. import theme
from .animation import Animation

_MOST_LISTED, _LETTERS_IN_ALL = 12, 220  # two lines


def summed_up(animation: Animation, result: Result) -> Animation:
    def add() -> Animation:
        listed = range(result.k if result.k <= _MOST_LISTED else _MOST_LISTED - 2)
        given, thing = result.own_names, result.settings.thing
        names = [given[cluster] or profiles(result).suggested_names[cluster] for cluster in listed]
        sizes = [
            plural(size, thing) if result.k <= 6 else f"{size:,}" for size in result.sizes[: len(listed)]
        ]
        ending = [
            (theme.colour(c), f"{c + 1} · {shortened(names[c], _LETTERS_IN_ALL // len(listed))}: {sizes[c]}")
            for c in listed
        ]
        if rest := result.k - len(listed):
            ending.append((theme.GREY, f"and {plural(rest, 'more cluster')}"))
        return replace(animation, ending=tuple(ending))

    return result.remember(("summed up", animation, result.names), add)
