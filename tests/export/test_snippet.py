import numpy as np
import pytest

import core
from core import Preparation, Settings
from core.export.snippet import python_snippet
from core.methods.registry import METHODS
from core.tables.table import ReadOptions


def run_snippet(result, source):
    names = {}
    exec(python_snippet(result, source), names)
    assert names["result"].settings == result.settings
    assert names["labelled"].equals(core.labelled_table(result))


@pytest.mark.parametrize("name", core.EXAMPLES)
def test_an_example_is_reproduced(name):
    run_snippet(core.run(core.EXAMPLES[name].table, core.EXAMPLES[name].settings), name)


@pytest.mark.parametrize("method", METHODS)
def test_generated_data_is_reproduced_by_every_method(method):
    plan = core.Blueprint("moons", rows=80, seed=5)
    run_snippet(core.run(core.generate(plan), Settings(method, 2, seed=9)), plan)


def test_a_file_is_reproduced_whatever_its_names_hold(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name, column = "it's 数据.csv", "a'); raise SystemExit #\\"
    rows = np.random.default_rng(0).integers(1, 999, (40, 3))
    lines = [f"{column}|b|c", *(f"{a},125|{b}|{c}" for a, b, c in rows)]
    (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
    preparation = Preparation((column, "b"), weights=(("b", 2.5),), logs=(column,), set_aside=(3,))
    settings = Settings(k=4, metric="minkowski", p=1.5, preparation=preparation).with_options(search=False)
    result = core.run(core.read_table(name, decimal=","), settings).named(('"""', "", "x\ny"))
    run_snippet(result, (name, ReadOptions(decimal=",")))
