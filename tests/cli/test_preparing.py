import numpy as np
import pandas as pd
import pytest

from core.cli import main
from tests.prepare import planted


@pytest.fixture
def command(tmp_path, capsys):
    def run(frame, *flags):
        frame.to_csv(tmp_path / "in.csv", index=False)
        assert (
            main(["run", str(tmp_path / "in.csv"), "--k", "3", "--out", str(tmp_path / "out.csv"), *flags])
            == 0
        )
        return pd.read_csv(tmp_path / "out.csv"), capsys.readouterr().out

    return run


def test_each_step_is_printed_with_its_undo(command):
    frame = planted.plain()
    frame.loc[7, "Income"] = 80_000
    assert "(--undo wild)" in command(frame)[1]
    for flags in (["--undo", "wild"], ["--as-given"]):
        labelled, said = command(frame, *flags, "--method", "kmeans")
        assert "--undo" not in said and (labelled.cluster == labelled.cluster[7]).sum() == 1


def test_filters_and_orders_are_read_as_typed(command):
    bands = np.array(["<18", "adult", "old"])[planted.GROUPS]
    frame = planted.plain().assign(Band=bands, Shop=np.array(["North", "South", "East", "West"] * 75))
    labelled, said = command(
        frame, "--keep", "Shop=North|East", "--keep", "Visits=2.5..", "--order", "Band=<18<adult<old"
    )
    assert labelled.cluster.notna().equals(frame.Shop.isin(["North", "East"]) & (frame.Visits >= 2.5))
    assert "Visits, Band" in said and "blank" not in said


def test_a_distance_that_is_asked_for_stays_even_for_places(command):
    assert "great circle" in command(planted.places())[1]
    assert "great circle" not in command(planted.places(), "--metric", "euclidean")[1]
