"""`flockview run` and `flockview assign`.

Charts and workbooks are imported only when asked for, so that a plain run starts fast.
"""

import argparse
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

from ..analysis.checks import repeated_rows_flag
from ..compute import Progress
from ..errors import InputError
from ..export.labelled import csv_like_its_file, labelled_csv, labelled_lines
from ..export.spreadsheet import FORMULA_NOTE, guards_anything
from ..files import write_whole
from ..findings.choose_k import recommend_k
from ..findings.profiles import profiles
from ..findings.search.trials import Trial
from ..findings.suggestion import Plan, suggest
from ..findings.verdict import Verdict
from ..model.assignment import beside_lines
from ..model.file import load_model, model_bytes
from ..model.model import make_model
from ..model.new_rows import label_new_rows
from ..pipeline import Pipeline
from ..prepare.data_matrix import Prepared
from ..prepare.options import Preparation
from ..prepare.reshaping.things import likely_things
from ..project.file import SUFFIX
from ..result import Result
from ..settings import OPTIONS, Settings
from ..tables.layout.reasons import LeftOut
from ..tables.reading import read_table
from ..tables.table import ReadOptions, Table
from ..words import plural, quoted, sentences
from .arguments import OPTION_PREFIX, flag
from .terminal import progress_line, say, say_clusters


def run(asked: argparse.Namespace) -> None:
    _check_outputs([asked.out, asked.lines, asked.report, asked.model], [asked.file])
    pipeline = Pipeline(_read(asked))
    settings = _settings(asked, pipeline.table)
    # A setting of one method, such as a start, asks for that method.
    method = settings.method if asked.method or _options(asked) else None
    with progress_line() as progress:
        found = suggest(pipeline, settings, method=method, k=asked.k, progress=progress)
        result = found.best
        if asked.names and len(asked.names) != result.k:
            raise InputError(
                f"--names needs a name for each of the {result.k} clusters, not {len(asked.names)}."
            )
        result = result.named(tuple(asked.names or ()))
        descriptions = profiles(result).descriptions  # now, while the files take no memory
        # All are made before any is written, so that a refusal leaves no half of a set.
        files = {
            path: make() for path, make in _makers(asked, pipeline, result, found.plan, progress) if path
        }
    _write(files)
    say(_advice_on_rows(pipeline.table, settings.preparation))
    say(pipeline.table.how_read, found.sentence, _verdict_line(found.verdict), result.summary)
    columns = result.prepared.recipe.columns
    say(f"Columns: {', '.join(columns if len(columns) <= 30 else [*columns[:30], '…'])}")
    _say_unused_columns(result.prepared)
    described = zip(result.names, result.sizes, descriptions, strict=True)
    say_clusters(
        [f"{name}: {plural(size, settings.thing)}. {description}" for name, size, description in described]
    )
    if noise := int((result.labels < 0).sum()):
        say(f"  Noise: {plural(noise, 'row')}.")
    say(*(f"Also worth a look: {_flags(each)}" for each in found.plan.others))
    _say_steps(result.prepared)
    say(*result.prepared.table.notes, *result.prepared.omissions)
    _say_outside_lines(pipeline.table)
    say(*(f"{found.text} (--drop-duplicates)" for found in repeated_rows_flag(result.prepared)))
    say(make_model(result, asked.include_rows).rule if asked.model else "")
    _say_written(files, asked.out)


def _verdict_line(judged: Verdict) -> str:
    better = f"Try {_flags(judged.better)}" if judged.better else ""
    return sentences(f"Verdict: {judged.title}.", judged.meaning, judged.note, better)


def _flags(reading: Trial) -> str:
    options = "".join(f" {flag(name)} {value}" for name, value in reading.options)
    return f"--method {reading.method} --k {reading.k}{options}"


def _advice_on_rows(table: Table, preparation: Preparation) -> str:
    if preparation.per or preparation.swap or not (things := likely_things(table)):
        return ""
    name, count = things[0].column, things[0].count
    return (
        f"This file has many lines for each “{name}”, and each line was clustered by itself. "
        f'To cluster the {count:,} of those instead, add --per "{name}".'
    )


def _say_unused_columns(prepared: Prepared) -> None:
    used, by_reason = {*prepared.recipe.columns}, dict[tuple[bool, str], list[str]]()
    for name, guess in prepared.table.guesses.items():
        if name not in used and guess.role != "feature":
            is_plain_category = guess.role == "category" and prepared.table.frame[name].dtype.kind != "f"
            reason = "Categories, which describe the clusters." if is_plain_category else guess.reason
            by_reason.setdefault((guess.doubtful, reason), []).append(name)
    if by_reason:
        say("Columns left out (--columns chooses others):")
    for (doubtful, reason), names in sorted(by_reason.items(), key=lambda pair: not pair[0][0]):
        say(f"  {quoted(names, 8)}: {sentences(reason, 'Check that this is right.' if doubtful else None)}")


def _say_outside_lines(table: Table) -> None:
    left_out = table.origin.left_out if table.origin else {}
    lines = [line for line, why in left_out.items() if why in (LeftOut.TITLE, LeftOut.FOOTNOTE)]
    if table.origin and lines:
        shown = lines if len(lines) <= 8 else lines[:4] + lines[-4:]
        for line, text in zip(shown, table.origin.quote(shown), strict=True):
            say(f"Line {line:,} is left out because {left_out[line]} (“{text[:40]}”).")
    if any(why is not LeftOut.IN_NAMES for why in left_out.values()):
        say("--keep-lines puts lines back.")
    if table.origin and table.origin.blanked:
        say("--no-missing-codes keeps such codes as numbers.")


def _say_steps(prepared: Prepared) -> None:
    if prepared.steps:
        say("Automatic steps (--as-given turns all of them off):")
        say(*(f"  {step.text} (--undo {step.kind})" for step in prepared.steps))


def _makers(
    asked: argparse.Namespace, pipeline: Pipeline, result: Result, plan: Plan, progress: Progress
) -> list[tuple[Path | None, Callable[[], bytes]]]:
    reason = sentences(plan.how_chosen, plan.reason)

    def table() -> bytes:
        if not _is_workbook(asked.out):
            return labelled_csv(result)
        from ..export.workbook import workbook_bytes

        return workbook_bytes(result, progress, reason=reason)

    def report() -> bytes:
        from ..export.report import report_html

        is_swept = asked.k is None and result.settings.uses_k
        sweep = recommend_k(pipeline, result.settings, progress=progress) if is_swept else None
        return report_html(result, sweep, progress, reason=reason).encode()

    def model() -> bytes:
        return model_bytes(make_model(result, asked.include_rows))

    return [
        (asked.model, model),
        (asked.out, table),
        (asked.lines, lambda: csv_like_its_file(result.dataset.table, labelled_lines(result))),
        (asked.report, report),
    ]


def assign(asked: argparse.Namespace) -> None:
    _check_outputs([asked.out, asked.lines], [asked.model, asked.file])
    model = load_model(asked.model)
    new, files = label_new_rows(model, _read(asked)), {}
    if asked.out and _is_workbook(asked.out):
        from ..export.workbook import new_rows_workbook

        with progress_line() as progress:
            files[asked.out] = new_rows_workbook(new, progress)
    elif asked.out:
        files[asked.out] = csv_like_its_file(new.table, new.labelled())
    if asked.lines:
        files[asked.lines] = csv_like_its_file(new.table, beside_lines(new.table, new.assignment))
    _write(files)
    say(new.table.how_read, model.rule, new.verdict)
    say_clusters(
        [
            f"{name}: {plural(rows, 'row')}, {now:.1%} (originally {before:.1%}); {far:,} far away"
            for name, (_, _, rows, now, before, far) in zip(
                new.numbered_names, new.shares.to_numpy(), strict=True
            )
        ]
    )
    say(*new.notes)
    _say_written(files, asked.out)


def _read(asked: argparse.Namespace) -> Table:
    if Path(asked.file).suffix.lower() == SUFFIX:
        raise InputError(
            f"{asked.file} is a project, not a table. Upload it in the app, or use load_project."
        )
    options = {field.name: getattr(asked, field.name, None) for field in fields(ReadOptions)}
    if getattr(asked, "as_given", False) and options["missing_codes"] is None:
        options["missing_codes"] = False
    return read_table(asked.file, **options)


def _options(asked: argparse.Namespace) -> dict[str, Any]:
    """The methods' own settings that were given."""
    given = {name: getattr(asked, OPTION_PREFIX + name) for name in OPTIONS}
    return {name: value for name, value in given.items() if value is not None}


def _settings(asked: argparse.Namespace, table: Table) -> Settings:
    given = {name: value for name, value in vars(asked).items() if value is not None}
    options = _options(asked)
    settings = Settings(
        **{field.name: given[field.name] for field in fields(Settings) if field.name in given},
        preparation=Preparation(
            **{field.name: given[field.name] for field in fields(Preparation) if field.name in given}
        ),
    ).with_options(**options)
    settings = settings.for_table(table)
    settings = settings if asked.method else settings.for_distances_alone()
    if idle := [name for name in options if name not in settings.method_options]:
        raise InputError(
            f"{flag(idle[0])} is no setting of {settings.chosen_method.label}. Choose a --method that has it."
        )
    if asked.p is not None and settings.metric != "minkowski":
        raise InputError("--p is the exponent of the Minkowski distance. Add --metric minkowski.")
    return settings


def _check_outputs(outputs: list[Path | None], inputs: list[Path]) -> None:
    """Before any work is done."""
    taken = [path.resolve() for path in inputs]
    for path in filter(None, outputs):
        if path.resolve() in taken or any(path.exists() and t.exists() and path.samefile(t) for t in taken):
            raise InputError(
                f"{path} is named twice, and would be overwritten. Choose another name to write to."
            )
        if path.is_dir() or not path.resolve().parent.is_dir():
            raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
        taken.append(path.resolve())
    if outputs[0] and outputs[0].suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"--out must end in .csv or .xlsx, and {outputs[0].name} does not.")
    if outputs[1] and outputs[1].suffix.lower() != ".csv":
        raise InputError(f"--lines must end in .csv, and {outputs[1].name} does not.")


def _is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def _write(files: dict[Path, bytes]) -> None:
    for path, content in files.items():
        write_whole(path, content)


def _say_written(files: dict[Path, bytes], table: Path | None) -> None:
    say(f"Wrote {', '.join(map(str, files))}." if files else "Nothing was saved. Add --out labelled.csv.")
    if table and not _is_workbook(table) and guards_anything(files[table]):
        say(FORMULA_NOTE)
