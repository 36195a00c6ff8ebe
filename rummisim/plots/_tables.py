"""Checking the tidy tables that plots take."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from rummisim._analysis.experiments import PROVENANCE

MAX_LABELS = 60


def checked_table(data: object, *keys: str | None) -> pd.DataFrame:
    """Return a copy that has one row for each combination of `keys`, and `attrs` as columns."""
    if not isinstance(data, pd.DataFrame):
        raise ValueError(
            f"data must be a DataFrame, such as a result's .estimates; got {type(data).__name__}"
        )
    named = list(dict.fromkeys(key for key in keys if key is not None))
    numbers = ["value", *(["low", "high"] if "low" in data or "high" in data else [])]
    for column in (*named, *numbers):
        if column not in data:
            raise ValueError(f"data has no column {column!r}; it has {list(data.columns)}")
    if data.empty:
        raise ValueError("data has no rows")
    if data[named].isna().any(axis=None):
        raise ValueError(f"data has missing labels in {named}")
    if data.duplicated(named).any():
        raise ValueError(
            f"data has several rows for one {' and '.join(map(str, named))}; "
            "select some, such as one statistic, or give series="
        )
    for column in numbers:
        if not pd.api.types.is_numeric_dtype(data[column]):
            raise ValueError(f"the column {column!r} must hold numbers")
    known = {key: data.attrs[key] for key in PROVENANCE if key in data.attrs and key not in data}
    table = data.assign(**{key: as_text(value) for key, value in known.items()})
    return table.astype(dict.fromkeys(numbers, np.float64)).reset_index(drop=True)


def as_text(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def labels_of(table: pd.DataFrame, column: str) -> list[Hashable]:
    labels = list(dict.fromkeys(table[column]))
    if len(labels) > MAX_LABELS:
        raise ValueError(f"an axis has room for {MAX_LABELS} labels; {column} has {len(labels)}")
    return labels


def split(table: pd.DataFrame, series: str | None) -> dict[Hashable, pd.DataFrame]:
    if series is None:
        # Naming a lone series after its strategy gives it that strategy's look.
        strategies = set(table.get("strategies", []))
        return {strategies.pop() if len(strategies) == 1 else None: table}
    return dict(iter(table.groupby(series, sort=False, observed=True)))


def with_fair(table: pd.DataFrame, fair: float | str | None) -> pd.DataFrame:
    """Put the value under fair play, given as a number or a column, in the column `fair`."""
    if fair is None:
        return table
    if isinstance(fair, str) and fair not in table:
        raise ValueError(f"fair must be a number or a column, got {fair!r}")
    return table.assign(fair=table[fair] if isinstance(fair, str) else float(fair))


def value_label(table: pd.DataFrame) -> str:
    if "statistic" not in table or table["statistic"].nunique() > 1:
        return "Value"
    name = in_words(table["statistic"].iloc[0])
    return f"{name}, difference from {table['baseline'].iloc[0]}" if "baseline" in table else name


def in_words(column: object) -> str:
    text = str(column).replace("_", " ")
    return text[:1].upper() + text[1:]
