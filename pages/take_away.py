"""Take the clusters away: the labelled table, a report, a model for new rows, and code."""

from contextlib import suppress

import streamlit as st

from core import InputError
from core.compute import Progress, part_of
from core.export.labelled import csv_like_its_file, labelled_csv, labelled_lines
from core.export.report import report_html
from core.export.snippet import python_snippet
from core.export.spreadsheet import FORMULA_NOTE
from core.export.workbook import workbook_bytes
from core.findings.choose_k import recommend_k
from core.findings.suggestion import reason_for
from core.model.file import model_bytes
from core.model.model import Model, make_model, rows_given_away
from core.prepare.reshaping.tables import Summarised
from core.project.saved import SavedFit
from core.project.sources import File
from core.tables.drawing import Drawing
from core.words import plural, sentences
from pages.controls.keeping import project_download
from pages.controls.sidebar import current_result
from pages.controls.view import picked_axes
from pages.controls.widgets import choice
from pages.panels.downloads import download, file_name
from pages.panels.new_rows import Current, label_a_new_file
from pages.panels.text import heading, plain
from pages.server import state

QUICK_ROWS, QUICK_CELLS = 2_000, 100_000
MOST_ROWS_SWEPT_UNASKED = 100_000

result = current_result()
thing = result.settings.thing
project, table = state.project(), result.dataset.table
is_large = len(table.frame) > QUICK_ROWS or table.frame.size > QUICK_CELLS
heading("Take the clusters away", result)

table_card, report_card, model_card, project_card = st.columns(4, border=True)

with table_card:
    st.subheader("The table", anchor=False)
    if isinstance(table, Summarised):
        st.markdown(f"One row for each {plain(table.plan.per)}, with what was built, its cluster and name.")
    else:
        st.markdown(f"Every {thing} as you typed it, with its cluster and name.")
    with st.container(horizontal=True):
        download("CSV", file_name(table, "clusters.csv"), lambda _: labelled_csv(result), primary=True)
        download(
            "Excel",
            file_name(table, "clusters.xlsx"),
            lambda progress: workbook_bytes(result, progress, reason=reason_for(project.pipeline, result)),
            is_large,
        )
    if isinstance(table, Summarised):
        lines, tip = file_name(table, "lines.csv"), "Every line as you typed it, with its cluster, as CSV."
        download(
            "The original lines", lines, lambda _: csv_like_its_file(table, labelled_lines(result)), help=tip
        )
    st.caption(f"The workbook adds centres, profiles, geometry and settings. {plain(FORMULA_NOTE)}")

with report_card:
    st.subheader("A report", anchor=False)
    st.markdown("Findings, charts and method in one file that opens offline and prints.")
    place = st.container()
    can_sweep = len(result.labels) > 3
    compare_k = can_sweep and choice(
        st.checkbox,
        "Compare with other values of k",
        "report_sweep",
        len(result.labels) <= MOST_ROWS_SWEPT_UNASKED,
    )
    st.caption(f"Its charts hold the name and position of each {thing} that they draw.")

    axes = picked_axes(result.dataset)
    most_k = state.choice("most_k", None)

    def report(progress: Progress) -> str:
        sweep, pipeline = None, project.pipeline
        if compare_k and result.settings.chosen_method.takes_k:
            with suppress(InputError):  # no other k can be fitted, so there is nothing to compare
                sweep = recommend_k(pipeline, result.settings, most_k, progress=part_of(progress, 0.1, 0.6))
        reason = reason_for(pipeline, result)
        return report_html(result, sweep, part_of(progress, 0.6 if compare_k else 0, 1), axes, reason)

    with place:
        download("Report", file_name(table, "report.html"), report, is_large, primary=True)

with model_card:
    st.subheader("A model", anchor=False)
    st.markdown("Keep it to put next month's rows into these same clusters.")
    model: Model | None = None
    try:
        model = make_model(result, include_rows=True)
    except InputError as refusal:
        st.info(plain(refusal))
    else:
        exposed = rows_given_away(result)
        consent = f"Include {plural(exposed, 'row')} of my table"
        why = "These rows are centres, and the model cannot do without them."
        # Consent is for this result alone.
        allowed = not exposed or choice(
            st.checkbox, consent, f"rows_{hash(result.settings)}", False, help=why
        )
        saved = model
        download(
            "Model",
            file_name(table, "model.json"),
            lambda _: model_bytes(saved),
            primary=True,
            disabled=not allowed,
        )
        st.caption(sentences(plain(model.rule), None if exposed else "It holds none of your rows."))

with project_card:
    st.subheader("The project", anchor=False)
    st.markdown("Upload it another day, and go on where you left off.")
    project_download(primary=True)
    st.caption(
        "**It holds your whole file**, with how it is read, the settings, the clusters and their names."
    )

if not any(result.given_names):
    st.page_link(
        "pages/clusters.py",
        label="Name the clusters first, and the names go into all of these",
        icon=":material/edit:",
    )

new_tab, python_tab = st.tabs(["Label a new file", "Do it in Python"], key="take_away_tab", on_change="rerun")
if new_tab.open:
    with new_tab:
        label_a_new_file(Current(model, result.summary) if model else None)
if python_tab.open and isinstance(result.fit, SavedFit):
    python_tab.markdown(
        "Only the project file gives these clusters: open it with `load_project(path).result()`."
    )
elif python_tab.open:
    with python_tab:
        origin = project.source
        source = (origin.name, origin.options) if isinstance(origin, File | Drawing) else origin
        where = f" It reads your table from “{plain(source[0])}”." if isinstance(source, tuple) else ""
        st.markdown(f"This gives the same clusters again.{where}")
        st.code(python_snippet(result, source), wrap_lines=True)
