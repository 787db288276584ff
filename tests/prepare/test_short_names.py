import pytest

from core.prepare.short_names import short_names


@pytest.mark.parametrize(
    "names",
    [
        {"How much do you agree? [Pay is fair]": "Pay is fair", "How much do you agree? [I rest]": "I rest"},
        {
            "Rate our service - Speed of delivery": "Speed of delivery",
            "Rate our service - The price": "The price",
        },
        {"Bill length (mm)": "Bill length", "Num_Web": "Num_Web", "Num_Store": "Num_Store"},
        {"Weight (kg)": "Weight (kg)", "Weight (lb)": "Weight (lb)", "(x)": "(x)"},
    ],
)
def test_what_tells_a_column_apart_is_kept(names):
    assert short_names(list(names)) == names
