import pandas as pd
import pytest

from core import InputError, make_model, table_from_frame
from core.model.file import model_bytes, model_from_bytes
from core.model.new_rows import label_new_rows

from . import planted

LINES = planted.log()
DECEMBER = LINES[LINES.Date >= "2024-12-01"]


def model_of(lines, **choices):
    return model_from_bytes(model_bytes(make_model(planted.clustered(lines, per="Customer", **choices))))


@pytest.mark.parametrize("choices", [{}, {"summaries": [("Amount", "sum")]}, {"across": "Aisle"}])
def test_a_months_totals_are_not_labelled_by_a_years(choices):
    with pytest.raises(InputError, match=r"cover 3\d days \(2024-12-01 .* made from \d{3} days"):
        label_new_rows(model_of(LINES, **choices), table_from_frame(DECEMBER))


def test_nor_a_years_by_a_months():
    with pytest.raises(InputError, match="different periods"):
        model_of(DECEMBER, features=["Total Amount"]).assign(LINES)


def test_the_next_year_is_labelled_despite_a_stray_date():
    later = LINES.assign(Date=LINES.Date + pd.Timedelta(days=365))
    later.loc[0, "Date"] = pd.Timestamp("1970-01-01")
    assert (model_of(LINES).assign(later).labels >= 0).all()


def test_averages_do_not_depend_on_the_period():
    assert (model_of(LINES, features=["Average Amount"]).assign(DECEMBER).labels >= 0).all()
