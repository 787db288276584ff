from dataclasses import replace

import numpy as np
import pytest

import core
from core.analysis.memberships import most_ambiguous, sure_share
from core.analysis.segments import losses_table
from core.analysis.working.kmeans import kmeans_working
from core.analysis.working.ordered import ordered_working


def test_the_football_working_from_japan_bahrain_and_thailand(football):
    teams, scaled = football
    starts = [teams.index(team) for team in ("Japan", "Bahrain", "Thailand")]
    example = core.EXAMPLES["football"]
    result = core.run(example.table, example.settings.with_options(start="rows", start_rows=starts))
    tables = kmeans_working(result.prepared, result.dataset.points, result.fit)
    data, centres, gaps, _, moved = (table.cells for table in tables[:5])
    assert data.to_numpy() == pytest.approx(scaled)
    assert centres.to_numpy() == pytest.approx(scaled[starts])
    assert gaps.loc["Iran"].tolist()[:2] == pytest.approx([0.764, 0.519], abs=5e-4)
    assert gaps.loc["Saudi Arabia"].tolist()[:2] == pytest.approx([0.766, 0.569], abs=5e-4)
    first = np.array([centre for _, centre in tables[2].marked])
    assert (first == gaps.to_numpy().argmin(axis=1)).all()
    assert moved.to_numpy() == pytest.approx(np.array([scaled[first == c].mean(axis=0) for c in range(3)]))
    assert tables[-1].cells["Members"].iloc[0] == "Japan, South Korea"
    assert "1.16318" in tables[-1].sentence


def test_the_working_of_a_searched_run_ends_at_its_result():
    result = core.run(core.EXAMPLES["football"].table, core.EXAMPLES["football"].settings)
    tables = kmeans_working(result.prepared, result.dataset.points, result.fit)
    assert [centre for _, centre in tables[-2].marked] == result.labels.tolist()
    assert tables[-1].cells["Loss"].sum() == pytest.approx(1.135704, abs=1e-6)


def test_the_weight_gain_working():
    example = core.EXAMPLES["weight-gain"]
    result = core.run(example.table, replace(example.settings, method="ordered"))
    data, runs, least, starts, chosen = (
        table.cells for table in ordered_working(result.prepared, result.fit)
    )
    gains = data.to_numpy()[:, 0]
    for end, start in zip(*np.tril_indices(11), strict=True):
        assert runs.iloc[end, start] == pytest.approx(gains[start : end + 1].var() * (end + 1 - start))
    assert least.iloc[-1, 1:5].tolist() == pytest.approx([0.909, 0.3675, 0.1275, 0.065])
    assert starts.iloc[-1, 1:5].tolist() == ["2", "8", "8", "10"]
    assert chosen["From"].tolist() == ["1", "2", "5", "8"]
    assert losses_table(result.prepared, result.fit)["Runs"][4] == "1 / 2–4 / 5–7 / 8–9 / 10–11"


def test_ambiguity_is_the_gap_between_the_two_strongest_memberships():
    memberships = np.array([[0.9, 0.05, 0.05], [0.4, 0.3, 0.3], [0.02, 0.5, 0.48], [0.1, 0.1, 0.8]])
    assert most_ambiguous(memberships, 2).tolist() == [2, 1]
    assert sure_share(memberships) == 0.5
