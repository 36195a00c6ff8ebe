"""A tidy table laid out for reading."""

import pandas as pd

from rummisim.estimates import tidy
from rummisim.estimates.sheets import Sheet, sheet_of
from rummisim.plots._docs import with_shared_parameters


@with_shared_parameters
def table(
    data: pd.DataFrame,
    *,
    rows: str = "arm",
    columns: str | None = "statistic",
    value: str = "value",
    percent: bool | str | list[str] | None = None,
    decimals: int | None = None,
    names: tidy.Names | None = None,
    title: str | None = None,
    note: str | None = None,
) -> Sheet:
    """Lay estimates out as a table that shows itself in Jupyter and prints as text.

    Each cell has a value and, after ±, the longer side of its interval.

    Parameters
    ----------
    {data}
    rows, columns
        The columns whose labels name the table's rows and columns. Without such a column as
        `columns`, there is one column of values.
    percent
        Whether to write shares as percentages, or a list of the columns that hold shares. By
        default, win rates and the like. Differences of shares are in percentage points.
    {value, decimals, names, title, note}
    """
    is_absent = columns == "statistic" and "statistic" not in getattr(data, "columns", [columns])
    columns = None if is_absent else columns
    checked = tidy.checked_table(data, rows, columns, value=value)
    return sheet_of(checked, rows, columns, percent, decimals, names, title=title, note=note)
