"""Tables of each kind, with three groups planted in them."""

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from core import Preparation, Settings, run, table_from_frame

N = 300
GROUPS = np.arange(N) % 3
AGREEMENT = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]


def plain(seed=0):
    middles = np.array([[25, 30, 70, 3], [45, 90, 20, 6], [65, 55, 45, 12]])
    values = middles[GROUPS] + np.random.default_rng(seed).normal(size=(N, 4)) * [3, 5, 5, 0.7]
    return pd.DataFrame(values, columns=["Age", "Income", "Score", "Visits"])


def categories(seed=0):
    rng = np.random.default_rng(seed)
    columns = {}
    for name in ("Shop", "Pay", "Pet", "Car", "Home", "Sport"):
        levels = np.array([f"{name} {letter}" for letter in rng.permutation(list("abc"))])
        columns[name] = levels[np.where(rng.random(N) < 0.88, GROUPS, rng.integers(3, size=N))]
    return pd.DataFrame(columns)


def ratings(seed=0):
    rng = np.random.default_rng(seed)
    middles = np.array([rng.permutation([1.5, 3, 4.5]) for _ in range(8)]).T
    codes = (middles[GROUPS] + rng.normal(0, 0.6, (N, 8))).round().clip(1, 5)
    return pd.DataFrame(codes, columns=[f"I like {thing}" for thing in "ABCDEFGH"])


def in_words(codes):
    return codes.map(lambda code: AGREEMENT[int(code) - 1])


def curves(seed=0):
    rng, t = np.random.default_rng(seed), np.linspace(0, 1, 24)
    shapes = np.array([t, 1 - t, np.sin(np.pi * t)]) + 0.2
    values = shapes[GROUPS] * rng.normal(1, 0.05, (N, 24)) * 10 ** rng.uniform(0, 4, (N, 1))
    return pd.DataFrame(
        values, columns=pd.date_range("2021-01-01", periods=24, freq="MS").strftime("%Y-%m-%d")
    )


def genes(seed=0, columns=3000):
    rng = np.random.default_rng(seed)
    values = rng.normal(8, 1, (60, columns))
    values[:, :45] += 2.5 * (np.arange(45) % 3 == GROUPS[:60, None])
    return pd.DataFrame(values, columns=[f"gene {n}" for n in range(columns)])


def clustered(frame, **choices):
    return run(table_from_frame(frame), Settings(k=3, preparation=Preparation(**choices)))


def found(result):
    assert len(result.labels) == len(result.prepared.table.frame)
    return adjusted_rand_score(GROUPS[: len(result.labels)], result.labels)


def steps(result):
    return {step.kind for step in result.prepared.steps}


def log(seed=0, orders=(3, 20, 8), amounts=(20, 60, 400), quiet_days=(200, 0, 40)):
    """Customers first appear in order, so that their groups are GROUPS."""
    rng = np.random.default_rng(seed)
    who = np.concatenate([np.arange(N), rng.permutation(np.repeat(np.arange(N), np.array(orders)[GROUPS]))])
    ago = np.array(quiet_days)[GROUPS[who]] + rng.integers(0, 60, len(who))
    return pd.DataFrame(
        {
            "Customer": [f"C{number:03}" for number in who],
            "Date": pd.Timestamp("2024-12-31") - pd.to_timedelta(ago, "D"),
            "Aisle": rng.choice(["Food", "Toys", "Garden"], len(who)),
            "Amount": (np.array(amounts)[GROUPS[who]] * rng.lognormal(0, 0.3, len(who))).round(2),
            "Tier": np.array(["Gold", "Blue"])[who % 2],
        }
    )


def long_curves(seed=0):
    wide = curves(seed).set_axis(range(1990, 2014), axis=1).assign(Shop=[f"Shop {n}" for n in range(N)])
    return wide.melt("Shop", var_name="Year", value_name="Takings").astype({"Year": int})


def places(seed=0):
    """The first group lies on both sides of the date line."""
    spots = np.array([[-17, 180], [40, -74], [7, 134]])[GROUPS] + np.random.default_rng(seed).normal(
        0, 2, (N, 2)
    )
    return pd.DataFrame({"Longitude": (spots[:, 1] + 180) % 360 - 180, "Latitude": spots[:, 0]})
