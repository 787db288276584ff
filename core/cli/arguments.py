"""The command's arguments and help. Each is named after the setting that it fills."""

import argparse
import json
import re
from pathlib import Path
from typing import Any

from ..methods.options import Option
from ..methods.registry import METHODS
from ..metrics import METRICS
from ..prepare.options import BLANKS, COMPARISONS
from ..prepare.reshaping.plan import SUMMARIES
from ..prepare.rows.filters import Filter
from ..prepare.steps import StepKind
from ..prepare.values.scaling import SCALINGS
from ..settings import COLUMN_METRICS, OPTIONS
from ..tables.matrix import MATRIX_KINDS

OPTION_PREFIX = "option_"

_ABOUT = """\
Cluster analysis that you can watch. With no command, the app opens in your
browser; flags such as --server.port=8600 are passed on to Streamlit."""
_EXAMPLES = """\
examples:
  flockview
  flockview run customers.csv --out labelled.csv --report report.html --model model.json
  flockview run customers.csv --k 4 --columns Age Income --metric manhattan
  flockview run orders.csv --per "Customer ID" --out customers.csv
  flockview assign model.json next-month.csv --out labelled.csv"""
_TABLE_HELP = "a table: CSV, text, Excel, ods, Parquet, SPSS, Stata, SAS, ARFF or HTML"
_LINES_HELP = "after --per: write the file's own lines as CSV, each with its cluster"
_OUT_HELP = "write the labelled table: .csv, or .xlsx for a workbook"


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        "flockview",
        description=_ABOUT,
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = top.add_subparsers(dest="command", required=True, title="commands", metavar="{run,assign}")

    def command(name: str, usage: str, about: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=about, description=about, usage=f"%(prog)s {usage} [options]", allow_abbrev=False
        )

    run = command("run", "FILE", "Cluster a file, exactly as the app does.")
    run.add_argument("file", type=Path, metavar="FILE", help=_TABLE_HELP)
    _add_outputs(run)
    _add_clustering(run)
    _add_rows(run)
    _add_preparation(run)
    _add_method_options(run)
    _add_reading(run)

    assign = command("assign", "MODEL FILE", "Label a new file with a saved model.")
    assign.add_argument("model", type=Path, metavar="MODEL", help="from the app, or from run --model")
    assign.add_argument("file", type=Path, metavar="FILE", help=f"{_TABLE_HELP}, with the model's columns")
    assign.add_argument("--out", type=Path, metavar="PATH", help=_OUT_HELP)
    assign.add_argument("--lines", type=Path, metavar="PATH", help=_LINES_HELP)
    _add_reading(assign)
    return top


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _add_outputs(run: argparse.ArgumentParser) -> None:
    add = run.add_argument_group("what to write").add_argument
    add("--out", type=Path, metavar="PATH", help=_OUT_HELP)
    add("--lines", type=Path, metavar="PATH", help=_LINES_HELP)
    add("--report", type=Path, metavar="PATH", help="write the HTML report")
    add("--model", type=Path, metavar="PATH", help="write the model, as JSON, for the assign command")
    add("--include-rows", action="store_true", help="allow a model whose centres are rows of the table")
    add("--names", nargs="+", metavar="NAME", help="a name for each cluster, in order")


def _add_clustering(run: argparse.ArgumentParser) -> None:
    add = run.add_argument_group("how to cluster").add_argument
    add("--k", type=int, help="the number of clusters (default: the best that is found)")
    add("--method", metavar="NAME", help=_one_of(METHODS, "the best that is found"))
    add("--metric", metavar="NAME", help=_one_of(METRICS, "euclidean"))
    add("--p", type=float, help="the exponent, with --metric minkowski (default: 3)")
    add("--seed", type=int, help="for random starts and samples (default: 0)")
    add("--cluster-columns", action="store_true", help="group the columns instead of the rows")
    add("--column-metric", metavar="NAME", help=_one_of(COLUMN_METRICS, "abs_correlation"))


def _add_rows(run: argparse.ArgumentParser) -> None:
    add = run.add_argument_group("rows").add_argument
    add("--per", metavar="COLUMN", help="make one row for each of its values, such as each customer")
    add(
        "--build",
        dest="summaries",
        action="append",
        type=_summary,
        metavar="COLUMN=HOW",
        help=f"with --per: {', '.join(SUMMARIES)}; may be repeated (default: worked out)",
    )
    add("--across", metavar="COLUMN", help="with --per: pivot, with a column for each of its values")
    add("--drop-duplicates", action="store_true", help="leave out rows that repeat another but for their ID")
    add("--swap", action="store_true", help="turn the columns into rows, and the rows into columns")
    add(
        "--keep",
        action="append",
        type=_filter,
        metavar="COLUMN=WHICH",
        help='only some rows: "Region=East|West", "Age=18..65" or "Date=2024-01-01.."; may be repeated',
    )


def _add_preparation(run: argparse.ArgumentParser) -> None:
    add = run.add_argument_group("columns").add_argument
    names: dict[str, Any] = {"nargs": "+", "metavar": "COLUMN"}
    add("--columns", dest="features", help="cluster on these (default: worked out)", **names)
    add("--log", dest="logs", help="compare these by ratio, through a logarithm", **names)
    add("--weight", dest="weights", action="append", type=_weight, metavar="COLUMN=W", help="may be repeated")
    add("--scaling", metavar="NAME", help=_one_of(SCALINGS, "auto"))
    add("--blanks", metavar="NAME", help=f"{_one_of(BLANKS, 'fill')}: fill them in, or leave the row out")
    add(
        "--categories", help="treat these as categories, though they hold numbers or ordered answers", **names
    )
    add(
        "--order",
        dest="orders",
        action="append",
        type=_order,
        metavar="COLUMN=A<B<C",
        help="rank a column's answers from low to high; may be repeated",
    )
    add("--compare", metavar="NAME", help=f"curves: {_one_of(COMPARISONS, 'auto')}")
    add("--as-given", action="store_true", help="take no automatic step beyond the scaling")
    add(
        "--undo",
        dest="undone",
        nargs="+",
        metavar="STEP",
        help=f"leave out some steps: {', '.join(StepKind)}",
    )
    add("--known-groups", metavar="COLUMN", help="the report compares the clusters with these")
    add("--order-by", metavar="COLUMN", help="for the ordered method")


def _add_method_options(run: argparse.ArgumentParser) -> None:
    add = run.add_argument_group("settings of one method").add_argument
    for name, option in OPTIONS.items():
        owners = ", ".join(method.name for method in METHODS.values() if option in method.options)
        form, values = _form_of(option)
        about = f"[{owners}] {option.label}{values}".replace("%", "%%")
        add(flag(name), dest=OPTION_PREFIX + name, help=about, **form)


def _form_of(option: Option) -> tuple[dict[str, Any], str]:
    """How argparse should take the option, and what the help says of its values."""
    if option.choices is not None:
        return {"metavar": "NAME"}, f": {_one_of(option.choices, option.default)}"
    if option.bounds is not None:
        default = "" if option.default is None else f" (default: {option.default})"
        return {"metavar": "N", "type": int if isinstance(option.default, int) else float}, default
    if isinstance(option.default, tuple):
        return {"metavar": "JSON", "type": json.loads}, ", as a JSON list (rows count from 0)"
    return {"action": argparse.BooleanOptionalAction}, f" (default: {'yes' if option.default else 'no'})"


def _add_reading(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("reading the file (each is worked out unless given)").add_argument
    add("--sheet", metavar="NAME", help="of a workbook")
    add("--encoding", metavar="NAME", help="such as utf-8, cp1252, cp1251, gbk or cp949")
    add("--separator", metavar="MARK", type=lambda mark: "\t" if mark == "tab" else mark, help=", ; | or tab")
    add("--decimal", metavar="MARK", help="a point or a comma")
    add("--header-row", type=int, metavar="N", help="the line of the column names; 0 if there is none")
    add("--day-first", action=argparse.BooleanOptionalAction, help="whether 03/04 is the 3rd of April")
    lines: dict[str, Any] = {"type": int, "nargs": "+", "metavar": "N"}
    add("--keep-lines", **lines, help="lines that are rows of data, though they look like totals or notes")
    add("--skip-lines", **lines, help="lines to leave out")
    add(
        "--missing-codes",
        action=argparse.BooleanOptionalAction,
        help="whether a repeated -999 or the like is a blank",
    )
    add("--matrix", metavar="KIND", help=f"read as a matrix between things: {', '.join(MATRIX_KINDS)}")


def _one_of(names: Any, default: str | None) -> str:
    choices = ", ".join(names)
    return choices if default is None else f"{choices} (default: {default})"


def _summary(text: str) -> tuple[str, str]:
    name, _, how = text.rpartition("=")
    if not name or how not in SUMMARIES:
        raise argparse.ArgumentTypeError(f"write Sales=sum, with one of {', '.join(SUMMARIES)}; not {text!r}")
    return name, how


def _filter(text: str) -> Filter:
    name, _, wanted = text.partition("=")
    if not wanted:
        raise argparse.ArgumentTypeError(f'write "Region=East|West" or "Age=18..65", not {text!r}')
    if ends := re.fullmatch(r"([-0-9.e]*?)\.\.([-0-9.e]*)", wanted):
        return name, ends[1] or None, ends[2] or None
    return name, tuple(level.strip() for level in wanted.split("|"))


def _order(text: str) -> tuple[str, tuple[str, ...]]:
    name, _, answers = text.partition("=")
    # An answer such as "<18" begins with the sign that parts the answers.
    levels = tuple(level.strip() for level in re.findall(r"(?:^|<)(\s*<?[^<]+)", answers))
    if len(levels) < 2:
        raise argparse.ArgumentTypeError(f'write an order as "Size=Small<Medium<Large", not {text!r}')
    return name, levels


def _weight(text: str) -> tuple[str, float]:
    name, _, weight = text.rpartition("=")
    try:
        return name, float(weight)
    except ValueError:
        raise argparse.ArgumentTypeError(f"write a weight as Income=2, not {text!r}") from None
