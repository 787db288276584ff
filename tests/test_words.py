import numpy as np
import pytest

from core.words import numbers


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([47.581, 47.649, 47.6, 47.62], ["47.581", "47.649", "47.600", "47.620"]),
        ([1.7e9 + 1, 1.7e9 + 11], ["1,700,000,001", "1,700,000,011"]),
        ([2007.2, 2007.9, np.nan], ["2,007.20", "2,007.90", "–"]),
        ([151, 127, 64], ["151", "127", "64"]),
        ([0.25, 3.14159], ["0.25", "3.14"]),
        ([0.1 + 0.2, 0.3], ["0.300", "0.300"]),
        ([0.0004, 0, 15.5], ["0.0004", "0.0", "15.5"]),
    ],
)
def test_a_columns_values_can_be_told_apart(values, texts):
    assert numbers(values) == texts
