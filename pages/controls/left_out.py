"""What reading left out of a file: columns in doubt, and lines that can be put back or taken out."""

from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st

from core import InputError
from core.project.sources import File
from core.tables.layout.reasons import LeftOut
from core.tables.origin import Origin
from core.words import plural

from ..panels.text import plain
from ..server import opening, state
from .rows import prepare_with
from .widgets import action, bound

_MOST_DOUBTS, _MOST_LISTED, _MOST_OFFERED = 3, 8, 2_000


def doubted_columns() -> list[str]:
    """Those of mostly numbers that are left out, unless the user has settled it."""
    table, preparation = state.project().shaped_table, state.settings().preparation
    settled = {*dict(preparation.roles), *preparation.features_of(table)}
    return [name for name, guess in table.guesses.items() if guess.doubtful and name not in settled]


def doubt_cards() -> None:
    table, preparation = state.project().shaped_table, state.settings().preparation
    for name in doubted_columns()[:_MOST_DOUBTS]:
        used = preparation.choosing(table, [*preparation.features_of(table), name])
        with st.container(border=True, gap="xsmall"):
            st.markdown(plain(f"“{name}” is left out of the clusters. {table.guesses[name].reason}"))
            if table.frame[name].dtype.kind == "f":
                action("Use it after all", prepare_with, used, key=f"use_{name}")


def line_controls() -> None:
    file, origin = state.project().source, state.table().origin
    if not isinstance(file, File) or origin is None:
        st.info("Lines can be put back or left out in a table of your own.")
        return
    kept, skipped = file.options.keep_lines or (), file.options.skip_lines or ()
    listing, choosing = st.columns([3, 2], gap="large")

    def put_back(line: int) -> None:
        if line in skipped:
            opening.reread(skip_lines={*skipped} - {line})
        else:
            opening.reread(keep_lines={*kept, line})

    def leave_out(line: int | str | None) -> None:
        if line is None:
            return
        if not str(line).strip().isdecimal() or int(line) not in origin.lines:
            raise InputError(f"No row of the table is on line {line}. Choose one, or type its line number.")
        if int(line) in kept:
            opening.reread(keep_lines={*kept} - {int(line)})
        else:
            opening.reread(skip_lines={*skipped, int(line)})

    with listing:
        _left_out_lines(origin, put_back)
        for line, text in zip(kept[:_MOST_LISTED], origin.quote(kept[:_MOST_LISTED]), strict=True):
            _line(line, text, "You put it back.", "Undo", leave_out)
    with choosing:
        _pick_line("Leave a row out", "skip_line", origin, origin.lines[:_MOST_OFFERED].tolist(), leave_out)
        st.caption("It stays in the files that you download, with no cluster.")
        if origin.blanked or file.options.missing_codes is False:
            bound(
                st.toggle,
                "Treat codes such as -999 as blanks",
                "read_codes",
                file.options.missing_codes is not False,
                lambda on: opening.reread(missing_codes=None if on else False),
            )


def _left_out_lines(origin: Origin, put_back: Callable[[int], None]) -> None:
    # What the user did, then what stood among the rows, then what stood around them.
    order = sorted(
        origin.left_out.items(), key=lambda pair: (pair[1] is not LeftOut.ASKED, pair[1].is_outside)
    )
    lines = [line for line, _ in order[:_MOST_OFFERED]]
    st.markdown(
        f"**{plural(len(order), 'line is', 'lines are')} left out.**" if order else "No line is left out."
    )
    if len(lines) <= _MOST_LISTED:
        for line, text in sorted(zip(lines, origin.quote(lines), strict=True)):
            _line(line, text, f"Because {origin.left_out[line]}.", "Put back", put_back)
        return
    reasons = [str(origin.left_out[line]) for line in lines]
    listed = pd.DataFrame({"Line": lines, "Starts with": origin.quote(lines), "Left out because": reasons})
    st.dataframe(listed, hide_index=True, height=250)

    def picked(line: int | str | None) -> None:
        if str(line).isdecimal() and int(str(line)) in origin.left_out:
            put_back(int(str(line)))

    _pick_line("Put a line back", "keep_line", origin, lines, picked)


def _line(line: int, text: str, why: str, label: str, change: Callable[[int], None]) -> None:
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.markdown(f"Line {line:,}: {plain(text[:70])}  \n:gray[{why}]", width="stretch")
        action(label, change, line, key=f"line_{line}")


def _pick_line(
    label: str, key: str, origin: Origin, lines: Sequence[int], take: Callable[[int | str | None], None]
) -> None:
    """It empties itself after each choice."""
    texts = dict(zip(lines, origin.quote(lines), strict=True))
    is_cut_short = len(lines) >= _MOST_OFFERED

    def chosen() -> None:
        line, st.session_state[key] = st.session_state[key], None
        take(line)

    st.selectbox(
        label,
        lines,
        None,
        lambda line: f"Line {line}: {texts.get(line, '')[:60]}",
        key,
        on_change=state.attempt,
        args=(chosen,),
        placeholder="Type a line number" if is_cut_short else "Type a name, or choose",
        accept_new_options=is_cut_short,
    )
