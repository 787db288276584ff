"""The `flockview` command: open the app, label a file, or label a new file with a saved model."""

import gc
import os
import runpy
import sys
from collections.abc import Sequence
from pathlib import Path

from ..errors import AmbiguousFile, InputError
from . import commands
from .arguments import flag, parser
from .terminal import forgive_encodings, say

_APP = Path(__file__).parents[2] / "app.py"


def main(arguments: Sequence[str] | None = None) -> int:
    given = list(sys.argv[1:] if arguments is None else arguments)
    if not given or given[0].startswith(("--server.", "--browser.", "--theme.", "--logger.")):
        sys.argv = ["streamlit", "run", str(_APP), *given]
        runpy.run_module("streamlit", run_name="__main__")
        return 0
    forgive_encodings()
    asked = parser().parse_args(given)
    try:
        {"run": commands.run, "assign": commands.assign}[asked.command](asked)
        sys.stdout.flush()
    except InputError as error:
        say(f"flockview: {error}{_flags_that_answer(error)}", to_errors=True)
        return 2
    except BrokenPipeError:  # as with `| head`; the files are written before anything is said
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it ends
    except KeyboardInterrupt:
        return 130
    if arguments is None:  # the process is about to end, and would first sweep all of Numba for garbage
        gc.freeze()
    return 0


def _flags_that_answer(error: InputError) -> str:
    if not isinstance(error, AmbiguousFile):
        return ""
    forms = {True: flag(error.option), False: flag(f"no_{error.option}")}
    flags = (
        f"{forms.get(value, f'{flag(error.option)} {value!r}')} ({words})"
        for value, words in error.choices.items()
    )
    return f" Add {' or '.join(flags)}."
