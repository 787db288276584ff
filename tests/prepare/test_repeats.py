import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

import core
from core.model.file import model_bytes, model_from_bytes
from core.prepare.columns.repeats import one_hot_sets, restated
from core.prepare.steps import StepKind

from . import planted
from .planted import GROUPS, N, clustered, found, steps

CODES = np.random.default_rng(1).integers(6, size=N)
WORDS = np.array(["Aston", "Bolton", "Crewe", "Derby", "Ely", "Frome"])
AGES = np.random.default_rng(2).integers(18, 80, N)
EXTRAS = {
    "a flag and its opposite": {"male": CODES % 2, "female": 1 - CODES % 2},
    "town, county and land": {"town": WORDS[CODES], "county": WORDS[CODES // 2], "land": WORDS[CODES // 4]},
    "a number and its bands": {"years": AGES, "band": WORDS[AGES // 30], "senior": 1 * (AGES >= 60)},
    "one-hot": pd.get_dummies(WORDS[CODES % 4], "town", dtype=int),
    "one-hot without a stem": pd.get_dummies(WORDS[CODES % 4], dtype=int),
}


@pytest.mark.parametrize("name", EXTRAS)
def test_one_fact_in_several_columns_does_not_make_the_groups(name):
    frame = planted.plain().join(pd.DataFrame(EXTRAS[name]))
    best = core.suggest(core.table_from_frame(frame)).best
    assert found(best) > 0.9 and StepKind.REPEATS in steps(best)
    assert StepKind.REPEATS not in steps(clustered(frame, undone=["repeats"]))


@pytest.mark.parametrize("dtype", [int, bool])
def test_one_hot_columns_measure_as_their_categories_do(dtype):
    words = planted.categories().assign(Age=planted.plain()["Age"])
    spelt = pd.get_dummies(words, dtype=dtype).sample(frac=1, axis=1, random_state=0)
    result = clustered(spelt)
    assert_allclose(pdist(result.prepared.X), pdist(clustered(words).prepared.X), atol=1e-9)
    model = model_from_bytes(model_bytes(core.make_model(result)))
    assert (model.assign(core.table_from_frame(spelt).frame).labels == result.labels).all()


def test_latent_classes_allow_for_a_value_with_no_column():
    words, settings = planted.categories(), core.Settings("latent_classes", k=3)
    whole = core.run(core.table_from_frame(words), settings)
    short = core.run(core.table_from_frame(pd.get_dummies(words, drop_first=True, dtype=int)), settings)
    assert_allclose(short.fit.memberships, whole.fit.memberships, atol=0.02)


def test_flags_that_only_happen_to_exclude_each_other_are_no_category():
    marks = np.array([CODES == 0, CODES == 1, CODES < 2])
    assert one_hot_sets(["offer1", "offer2", "offer3"], marks[[0, 1, 2]] & (GROUPS > 0)) == []
    assert one_hot_sets(["milk", "feathers"], marks[:2]) == []
    assert len(one_hot_sets(["pet_cat", "pet_dog"], marks[:2])) == 1


def test_only_a_column_that_another_settles_is_restated():
    frame = pd.DataFrame(
        {"code": CODES * 1.0, "town": WORDS[CODES], "years": AGES * 1.0, "other": WORDS[GROUPS]}
    )
    frame["size"] = np.random.default_rng(0).random(N)
    blanks = np.random.default_rng(0).random(frame.shape) < 0.1
    assert restated(frame) == restated(frame.mask(blanks).iloc[::-1, ::-1]) == ["town"]


def test_types_that_many_columns_agree_on_are_kept():
    frame = pd.DataFrame({name: WORDS[GROUPS + shift] for shift, name in enumerate(["hue", "form", "make"])})
    assert found(clustered(frame.assign(years=AGES, length=np.random.default_rng(3).random(N)))) == 1
