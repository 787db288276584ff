"""Small files with three plain groups of 30, 20 and 10 rows."""

import numpy as np
import pandas as pd

from core.project.project import Project
from core.project.sources import File

GROUPS = np.repeat([0, 1, 2], [30, 20, 10])


def customers():
    rng = np.random.default_rng(0)
    middles = np.array([[20, 30, 5], [50, 90, 6], [80, 40, 15]])
    frame = pd.DataFrame(middles[GROUPS] + rng.normal(size=(60, 3)), columns=["age", "spend", "visits"])
    frame = frame.round(2).assign(region=rng.choice(["North", "South"], 60))
    return frame.rename_axis("CustomerID").reset_index()


def as_file(frame, name="customers.csv", **writing):
    return File(name, frame.to_csv(index=False, **writing).encode())


def named_project():
    return Project(as_file(customers())).named(["Young", "Rich", "Loyal"])
