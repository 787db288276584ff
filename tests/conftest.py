import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def r():
    """USArrests, and what R computes from it."""
    return json.loads((ROOT / "tests/fixtures/r-usarrests.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="session")
def football():
    """Team names, and the ranks scaled to [0, 1]."""
    frame = pd.read_csv(ROOT / "data/asian-football.csv")
    ranks = frame.iloc[:, 2:].to_numpy(float)
    return frame["Team"].tolist(), (ranks - ranks.min(axis=0)) / np.ptp(ranks, axis=0)
