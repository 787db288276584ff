import io
import subprocess
import sys
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

import core
from core.cli import main, terminal
from core.export.labelled import labelled_csv
from core.methods.registry import METHODS

from ..pages import driver

ROOT = Path(__file__).parents[2]
WINE, PENGUINS = str(ROOT / "data/wine.csv"), str(ROOT / "data/penguins.csv")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_run_gives_the_file_that_the_app_gives():
    app = driver.upload(driver.open_app(), Path(PENGUINS).read_bytes())
    assert main(["run", PENGUINS, "--out", "out.csv"]) == 0
    assert Path("out.csv").read_bytes() == labelled_csv(driver.current_result(app))
    driver.go_to(app, "kmeans").sidebar.number_input(key="k").set_value(6).run()
    assert main(["run", PENGUINS, "--method", "kmeans", "--k", "6", "--out", "out.csv"]) == 0
    assert Path("out.csv").read_bytes() == labelled_csv(driver.current_result(app))


def test_without_k_the_recommendation_is_used(capsys):
    core.generate(core.Blueprint(groups=5, noise=0.3)).frame.to_csv("five.csv", index=False)
    assert main(["run", "five.csv", "--out", "out.csv"]) == 0
    assert pd.read_csv("out.csv").groupby("cluster")["True group"].nunique().tolist() == [1] * 5
    printed = capsys.readouterr()
    assert "K-means finds 5 clear groups.\nVerdict: Clear groups." in printed.out
    assert printed.err == ""


def test_the_method_is_chosen_too_and_a_flag_narrows_the_search(capsys):
    core.generate(core.Blueprint("rings", groups=2)).frame.to_csv("rings.csv", index=False)
    for flags in ([], ["--k", "2"]):
        assert main(["run", "rings.csv", *flags, "--out", "out.csv", "--model", "model.json"]) == 0
        assert "Neighbour graph finds 2 clear groups" in capsys.readouterr().out
        assert pd.read_csv("out.csv").groupby("cluster")["True group"].nunique().tolist() == [1, 1]
    assert main(["run", "rings.csv", "--method", "kmeans", "--k", "2"]) == 0
    printed = capsys.readouterr().out
    assert "cut across the groups" in printed and "Try --method graph --k 2" in printed


@pytest.mark.parametrize("method", METHODS)
def test_every_method_runs_as_itself(method, capsys):
    assert main(["run", str(ROOT / "data/asian-football.csv"), "--method", method]) == 0
    assert f"\n{METHODS[method].label}, " in capsys.readouterr().out


def test_flags_fill_the_settings():
    flags = "--k 5 --metric minkowski --p 4 --seed 3 --start random --no-search --scaling minmax"
    columns = "--columns Alcohol Proline Hue --log Proline --weight Hue=2"
    assert main(["run", WINE, *flags.split(), *columns.split(), "--out", "out.csv"]) == 0
    preparation = core.Preparation(("Alcohol", "Proline", "Hue"), (), (("Hue", 2),), ("Proline",), "minmax")
    settings = core.Settings(
        "kmeans", 5, "minkowski", 4, 3, {"start": "random", "search": False}, preparation
    )
    assert Path("out.csv").read_bytes() == labelled_csv(core.run(core.read_table(WINE), settings))


def test_a_matrix_finds_a_method_that_suits_it():
    Path("m.csv").write_text(",a,b,c,d\na,0,1,9,8\nb,1,0,7,9\nc,9,7,0,2\nd,8,9,2,0\n", encoding="utf-8")
    assert main(["run", "m.csv", "--k", "2", "--out", "out.csv"]) == 0
    assert pd.read_csv("out.csv")["cluster"].tolist() == [1, 1, 2, 2]


def test_run_then_assign(capsys):
    outputs = ["--out", "first.xlsx", "--model", "m.json", "--report", "r.html"]
    assert main(["run", PENGUINS, "--k", "2", "--names", "Small", "大", *outputs]) == 0
    assert "2 · 大" in Path("r.html").read_text(encoding="utf-8")
    read_excel = partial(pd.read_excel, engine="openpyxl")
    for name, read in (("again.csv", pd.read_csv), ("again.xlsx", read_excel)):
        assert main(["assign", "m.json", PENGUINS, "--out", name]) == 0
        columns = ["cluster", "cluster_name"]
        assert read(name)[columns].equals(read_excel("first.xlsx")[columns])
    assert "大: 123 rows, 36.0% (originally 36.0%)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("run none.csv", "Cannot read none.csv"),
        ("run t.csv --k 0", "k must be"),
        ("run t.csv --method magic", "Choose from: kmeans"),
        ("run t.csv --k 2 --columns z", "“z”"),
        ("run t.csv --k 2 --m 3", "--m is no setting of K-means"),
        ("run t.csv --k 2 --p 3", "--metric minkowski"),
        ("run t.csv --k 2 --names a", "each of the 2 clusters"),
        ("run t.csv --k 2 --out ./t.csv", "would be overwritten"),
        ("run t.csv --k 2 --out o.csv --report o.csv", "would be overwritten"),
        ("run t.csv --k 2 --out none/o.csv", "folder that exists"),
        ("run t.csv --k 2 --out o.xls", ".csv or .xlsx"),
        ("run t.csv --k 2 --method kmedoids --out o.csv --model m.json", "--include-rows"),
        ("run unclear.csv --k 2", "--decimal ','"),
        ("assign t.csv t.csv", "not a Flockview model"),
        ("assign v1.json t.csv --out o.csv", "no column named “Bill length (mm)”"),
        ("assign v1.json t.csv --out v1.json", "would be overwritten"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(arguments, words, capsys):
    Path("t.csv").write_text("x,y\n1.5,2\n2.5,3\n8.5,9\n9.5,7\n", encoding="utf-8")
    Path("unclear.csv").write_text("x;y\n1,234;2\n2,345;3\n8,111;9\n", encoding="utf-8")
    Path("v1.json").write_bytes((ROOT / "tests/fixtures/model-v1.json").read_bytes())
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(arguments.split()) == 2
    printed = capsys.readouterr()
    assert words in printed.err
    assert (printed.err.count("\n"), printed.out) == (1, "")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_dates_in_doubt_are_asked_about(capsys):
    Path("old.csv").write_text(
        "when,x\n25/01/2020,1.5\n26/01/2020,1.6\n25/11/2020,1.5\n26/11/2020,1.6\n", encoding="utf-8"
    )
    Path("new.csv").write_text("when,x\n01/11/2020,1.5\n02/12/2020,1.5\n", encoding="utf-8")
    assert main(["run", "old.csv", "--k", "2", "--columns", "when", "--model", "m.json"]) == 0
    assert main(["assign", "m.json", "new.csv"]) == 2
    assert "--day-first (The day comes first) or --no-day-first" in capsys.readouterr().err
    assert main(["assign", "m.json", "new.csv", "--day-first", "--out", "out.csv"]) == 0
    assert pd.read_csv("out.csv")["cluster"].tolist() == [2, 2]


def test_prefixed_formulas_are_mentioned_and_escape_codes_are_not_printed(capsys):
    Path("t.csv").write_text("x,note\n1.5,=1+1\n2.5,b\n8.5,c\n", encoding="utf-8")
    assert main(["run", "t.csv", "--k", "2", "--out", "out.csv", "--names", "a\x1b[2J", "b"]) == 0
    printed = capsys.readouterr().out
    assert "leading apostrophe" in printed
    assert "\x1b" not in printed


def test_a_terminal_sees_progress(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    monkeypatch.setattr(terminal, "_QUIET_SECONDS", 0)
    assert main(["run", WINE]) == 0
    assert screen.getvalue().startswith("\r[")
    assert screen.getvalue().endswith(" \r")


@pytest.mark.parametrize(
    ("command", "words"), [([], "examples:"), (["run"], "--metric"), (["assign"], "MODEL")]
)
def test_help(command, words, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([*command, "--help"])
    assert words in capsys.readouterr().out


def test_a_plain_run_loads_no_slow_library(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "core", "run", WINE, "--k", "3"]
    done = subprocess.run([*command, "--out", tmp_path / "o.csv"], cwd=ROOT, capture_output=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert "pandas" in loaded
    assert not loaded & {"streamlit", "plotly", "sklearn", "jinja2", "xlsxwriter"}


def test_a_reader_that_stops_listening_causes_no_traceback(tmp_path):
    command = [sys.executable, "-m", "core", "run", WINE, "--k", "3", "--out", tmp_path / "out.csv"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b"" and process.wait() == 0
    assert len(pd.read_csv("out.csv")) == 178


def test_the_help_survives_an_encoding_that_lacks_its_letters(monkeypatch):
    output = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    monkeypatch.setattr(sys, "stdout", output)
    with pytest.raises(SystemExit) as stopped:
        main(["run", "--help"])
    output.flush()
    assert stopped.value.code == 0 and b"--as-given" in output.buffer.getvalue()


def test_a_project_file_is_named_as_one(capsys):
    core.save_project(core.Project.from_file(PENGUINS), "work.flockview")
    assert main(["run", "work.flockview"]) == 2 and "is a project, not a table" in capsys.readouterr().err
