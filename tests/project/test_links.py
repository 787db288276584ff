import contextlib
import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError, table_from_frame
from core.examples import EXAMPLES
from core.prepare.options import Preparation
from core.project.links import Link, from_query, to_query
from core.settings import OPTIONS, Settings
from core.tables.generators import Blueprint
from core.tables.table import ReadOptions

CHOICES = Preparation(
    ("Salary", "Age"), {"Notes": "ignored"}, {"Age": 2}, ("Salary",), "robust", "skip", "Team", "Age", (4,)
)
FULL = Settings(k=2, metric="minkowski", p=1.5, seed=7, preparation=CHOICES).with_options(
    start="placed", start_centres=[[1, 2], [3, 4.5]]
)


@pytest.mark.parametrize("origin", ["penguins", "farms", Blueprint("moons", 99, seed=4)])
@pytest.mark.parametrize("chosen", [Settings(), FULL])
def test_a_link_restores_everything(origin, chosen):
    link = Link(origin, chosen, {"view_x": "Age", "lesson_step": 2})
    assert from_query(to_query(link)) == link


def table_with(columns):
    return table_from_frame(pd.DataFrame(dict.fromkeys(columns, (1.5, 2.5))))


def test_an_untouched_example_has_a_short_link():
    assert to_query(Link("penguins", EXAMPLES["penguins"].settings)) == {"example": "penguins"}
    assert from_query({"utm_source": "mail"}) is None


def test_a_link_to_an_upload_names_nothing_in_it():
    query = to_query(
        Link(ReadOptions(sheet="Payroll", decimal=","), FULL, {"view_x": "Age", "sought": "Alice"})
    )
    assert not [word for word in ("Salary", "Age", "Notes", "Team", "Payroll", "Alice") if word in str(query)]
    link = from_query(query)
    assert link.reading(["Cover", "Payroll"]) == ReadOptions(sheet="Payroll", decimal=",")
    assert link.for_table(table_with(["Team", "Notes", "Age", "Salary"])).settings == FULL
    with pytest.raises(InputError, match="does not have"):
        link.for_table(table_with(["Age"]))


NAMES = [*Settings().to_json(), *vars(Preparation()), *vars(Blueprint()), *vars(ReadOptions()), *OPTIONS]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "a", "rows", "none"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=2),
    max_leaves=5,
)


@settings(max_examples=800)
@given(
    st.dictionaries(
        st.sampled_from(["example", "generate", "file", "view_x", "lesson", *Settings().to_json()]),
        JSON.map(json.dumps) | st.text(max_size=5),
        min_size=1,
        max_size=2,
    )
)
def test_a_mangled_link_is_refused_in_words_or_is_usable(query):
    with contextlib.suppress(InputError):
        link = from_query(query)
        assert hash(Settings.from_json(json.loads(json.dumps(link.settings.to_json())))) == hash(
            link.settings
        )


def test_a_field_that_declares_nothing_stays_out_of_a_link():
    chosen = Settings().with_preparation(
        orders={"Mood": ("Glum", "Merry")}, categories=("Grade",), as_given=True
    )
    query = to_query(Link(ReadOptions(), chosen))
    assert not [word for word in ("Mood", "Glum", "Grade") if word in str(query)]
    link = from_query(query).for_table(table_with(["Mood", "Grade"]))
    assert link.is_partial and link.settings == chosen.with_preparation(orders=())
