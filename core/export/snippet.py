"""A few lines of Python that give the same result again."""

from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path
from typing import Any

from ..result import Result
from ..tables.generators import Blueprint
from ..tables.table import ReadOptions

# Only an installed copy has this file; in a checkout the package is called core.
_IS_INSTALLED = (Path(__file__).parents[2] / "__init__.py").exists()
_LINE_LENGTH = 88

Source = str | Blueprint | tuple[str, ReadOptions]
"""An example's name, a generator's blueprint, or a file's name and how it was read."""


def python_snippet(result: Result, source: Source) -> str:
    named = f".named({result.given_names!r})" if any(result.given_names) else ""
    shown: dict[str, Any] = _changed(result.settings) | {"method": result.settings.method}
    if result.settings.uses_k:
        shown["k"] = result.settings.k
    if result.settings.uses_seed:
        shown["seed"] = result.settings.seed
    settings = {field.name: shown[field.name] for field in fields(result.settings) if field.name in shown}
    if "options" in settings:
        settings["options"] = dict(settings["options"])
    return (
        f"import {'flockview' if _IS_INSTALLED else 'core'} as fv\n\n"
        f"table = {_table(source)}\n"
        f"settings = {_call('fv.Settings', settings)}\n"
        f"result = fv.run(table, settings){named}\n"
        "labelled = fv.labelled_table(result)\n"
    )


def _table(source: Source) -> str:
    if isinstance(source, str):
        return f"fv.EXAMPLES[{source!r}].table"
    if isinstance(source, Blueprint):
        return f"fv.generate({_code(source)})"
    name, options = source
    return _call("fv.read_table", _changed(options), repr(name))


def _changed(value: Any) -> dict[str, Any]:
    """The fields of a dataclass that differ from their defaults."""
    defaults = {
        f.name: f.default if f.default_factory is MISSING else f.default_factory() for f in fields(value)
    }
    return {
        name: getattr(value, name) for name, default in defaults.items() if getattr(value, name) != default
    }


def _code(value: Any) -> str:
    """`repr` keeps the user's text a string, whatever it holds."""
    return _call(f"fv.{type(value).__name__}", _changed(value)) if is_dataclass(value) else repr(value)


def _call(function: str, named: dict[str, Any], *first: str) -> str:
    arguments = [*first, *(f"{name}={_code(value)}" for name, value in named.items())]
    if len(line := f"{function}({', '.join(arguments)})") <= _LINE_LENGTH:
        return line
    return f"{function}(\n" + "".join(f"    {a},".replace("\n", "\n    ") + "\n" for a in arguments) + ")"
