import json

import numpy as np
import pytest

import core
from core import InputError, Settings


def test_a_metric_brings_its_exponent():
    assert Settings(metric=core.minkowski(1.5)) == Settings(metric="minkowski", p=1.5)
    assert Settings(metric=core.minkowski(1.5)).chosen_metric.p == 1.5


def test_numpy_values_become_plain_ones():
    options = {
        "smallest": np.int64(5),
        "radius": np.float32(0.5),
        "search": np.False_,
        "start_rows": np.arange(2),
    }
    settings = Settings(
        k=np.int32(2), seed=np.uint8(1), p=np.int64(4), cluster_columns=np.False_, options=options
    )
    plain = {"smallest": 5, "radius": 0.5, "search": False, "start_rows": [0, 1]}
    assert Settings.from_json(json.loads(json.dumps(settings.to_json()))) == Settings(
        k=2, seed=1, p=4, options=plain
    )


@pytest.mark.parametrize(
    "options", [{"smallest": True}, {"smallest": 2.5}, {"radius": np.nan}, {"search": 1}]
)
def test_a_value_of_the_wrong_kind_is_refused(options):
    with pytest.raises(InputError, match="must be"):
        Settings(options=options)


def test_what_a_run_ignores_is_dropped():
    assert Settings("hierarchical", 7, seed=4, options={"height": 2, "m": 3}).essential() == Settings(
        "hierarchical", options={"height": 2}
    )
    picked = {"start": "rows", "start_rows": (0, 1, 2)}
    given = Settings(seed=4, options=picked | {"start_centres": [[1, 2]]})
    assert given.essential() == Settings(options=picked)


def test_options_stay_only_where_they_mean_the_same():
    lasting = {"linkage": "average", "neighbours": 5}
    starts, scaled = {"start": "placed", "start_centres": [[1, 2]]}, {"radius": 1, "height": 2}
    settings = Settings(options=lasting | starts | scaled)
    assert settings.without_scale_options() == Settings(options=lasting | starts)
    assert settings.without_given_starts() == Settings(options=lasting | scaled)
    assert settings.for_another_table() == Settings(options=lasting)
    assert Settings(options={"start": "random"}).for_another_table().option("start") == "random"
