import pandas as pd
import pyarrow as pa

from pages.panels.text import with_plain_dates


def test_only_dates_with_a_time_of_day_show_one():
    days = pd.to_datetime(["2025-01-01", None]).as_unit("ms")
    shown = pa.table(with_plain_dates(pd.DataFrame({"day": days, "moment": days + pd.Timedelta(hours=9)})))
    assert shown["day"].type == pa.date32() and shown["day"].null_count == 1
    assert pa.types.is_timestamp(shown["moment"].type)
