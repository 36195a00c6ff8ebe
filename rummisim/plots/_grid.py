"""Estimates in rows and columns: as a heat map, or as a table of text."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from rummisim._base.checks import flag, one_of
from rummisim._base.words import column_in_words
from rummisim.estimates import tidy
from rummisim.estimates.tidy import Sheet, sheet_of
from rummisim.plots import _layout
from rummisim.plots._docs import with_shared_parameters

_INCHES_PER_ROW = 0.32
# Cells are tints over the background, so that text stays readable on a light or a dark one.
_HIGH, _LOW = "#0072B2", "#D55E00"
_FAINTEST, _DEEPEST = 0.04, 0.62
_GUTTER = 0.02

Shown = dict[Hashable, str]  # each label's text, in order


@with_shared_parameters
def heatmap(
    data: pd.DataFrame,
    *,
    x: str,
    y: str,
    value: str = "value",
    fair: float | str | None = None,
    percent: bool | str | None = None,
    margins: bool = False,
    decimals: int | None = None,
    names: tidy.Names | None = None,
    title: str | None = None,
    xlabel: str | None = None,
    ylabel: str | None = None,
    note: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot a cell for each pair of labels, with its value written in it.

    Higher values are a deeper blue. Given `fair`, or values on both sides of 0, those above that
    are blue and those below are red.

    Parameters
    ----------
    {data}
    x, y
        The columns whose labels name the map's columns and rows, in the table's order.
    margins
        Whether each cell also gives the longer side of its interval. The note gives the longest.
    {value, fair, percent, decimals, names, title, xlabel, ylabel, note, ax}
    """
    table = tidy.with_fair(tidy.checked_table(data, x, y, value=value), fair)
    numbers, widths = tidy.numbers_of(table, percent, decimals), tidy.margins(table)
    texts = table["value"].map(numbers.value)
    if flag("margins", margins):
        texts += widths.map(lambda width: f"\n{numbers.margin(width)}".rstrip())
    if note is None:
        footnote = tidy.footnote(table, f"95% intervals within {numbers.margin(widths.max())}")
        what = tidy.value_label(table, numbers)
        note = ". ".join(filter(None, [what * (what != "Value"), footnote]))
    values = table["value"]
    if "fair" in table or numbers.is_difference or values.min() < 0 < values.max():
        shades = _around(table, table.get("fair", 0))
    else:
        shades = ((values - values.min()) / _span(table, values.max() - values.min())).fillna(0)
    cells = table.assign(_column=table[x], _row=table[y], _text=texts, _shade=shades, _bold=False)
    with _layout.drawing(ax, table, title, note) as (ax, panel):
        _draw(ax, panel, cells, tidy.in_words(table, x, names), tidy.in_words(table, y, names))
        across = column_in_words(x) if xlabel is None else xlabel
        _layout.label_axes(ax, across, column_in_words(y) if ylabel is None else ylabel)
    return ax


@with_shared_parameters
def tournament(
    data: Any,
    *,
    statistic: str = "win_rate",
    names: tidy.Names | None = None,
    title: str | None = None,
    note: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot a row for each strategy and a column for each opponent.

    A cell gives the value and the longer side of its interval. It is blue if better than fair play
    and red if worse, and bold if it is further from fair play than that.

    Parameters
    ----------
    data
        What `rummisim.tournament` returns, or its `estimates`.
    statistic
        ``"win_rate"`` or ``"score"``.
    {names, title, note, ax}
    """
    statistic = one_of("statistic", statistic, ("win_rate", "score"))
    table = tidy.checked_table(data, "statistic", "strategy", "against")
    table = table[table["statistic"] == statistic]
    if table.empty or not {"low", "fair"} <= set(table):
        raise ValueError(f"data needs rows of {statistic}, with the columns low, high and fair")
    rows, against = (tidy.in_words(table, side, names) for side in ("strategy", "against"))
    columns = {label: against[label] for label in (*rows, *against) if label in against}
    scale, sign = (100, "") if statistic == "win_rate" else (1, "+")
    margins = tidy.margins(table)
    texts = [
        f"{value * scale:{sign}.1f}\n±{margin * scale:.1f}".replace("-", "−")
        for value, margin in zip(table["value"], margins, strict=True)
    ]
    is_clear = (table["value"] - table["fair"]).abs() > margins
    cells = table.assign(_text=texts, _shade=_around(table, table["fair"]), _bold=is_clear)
    cells = cells.assign(_column=table["against"], _row=table["strategy"])
    if note is None:
        note = tidy.footnote(table[["value", "low", "high", *{"n"} & set(table)]])
    with _layout.drawing(ax, table, title, note) as (ax, panel):
        _draw(ax, panel, cells, columns, rows)
        _layout.label_axes(ax, f"Opponents\n{_key(table, statistic)}", "")
    return ax


def _draw(ax: Axes, panel: _layout.Panel, cells: pd.DataFrame, columns: Shown, rows: Shown) -> None:
    for cell in cells[cells["value"].notna()].to_dict("records"):
        x, y = list(columns).index(cell["_column"]), list(rows).index(cell["_row"])
        corner = (x - 0.5 + _GUTTER / 2, y - 0.5 + _GUTTER)
        depth = _FAINTEST + (_DEEPEST - _FAINTEST) * abs(cell["_shade"])
        tint = (_HIGH if cell["_shade"] >= 0 else _LOW, depth)
        ax.add_patch(Rectangle(corner, 1 - _GUTTER, 1 - 2 * _GUTTER, facecolor=tint, linewidth=0))
        weight = "bold" if cell["_bold"] else "normal"
        text = ax.text(
            x, y, cell["_text"], ha="center", va="center", weight=weight, in_layout=False
        )
        panel.cells.append(text)
    _layout.name_rows(ax, panel, list(rows.values()), _INCHES_PER_ROW)
    _layout.name_columns(ax, panel, list(columns.values()))
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    ax.grid(False)


def _around(table: pd.DataFrame, centre: pd.Series | float) -> pd.Series:
    """Return -1 to 1, from the worst side of the centre to the best."""
    lead = (table["value"] - centre).fillna(table["value"] - table["value"].mean())
    if "lower_is_better" in table:
        lead = lead.mask(table["lower_is_better"].eq(True), -lead)
    return (lead / _span(table, lead.abs().max())).fillna(0)


def _span(table: pd.DataFrame, widest: float) -> float:
    """Return a scale that is at least a few margins wide, so that noise stays pale."""
    return float(np.fmax(widest, 4 * tidy.margins(table).max()))


def _key(table: pd.DataFrame, statistic: str) -> str:
    fair = table["fair"].iloc[0]
    what, scale = ("win rate (%)", 100) if statistic == "win_rate" else ("mean score", 1)
    if table["fair"].nunique() > 1:
        return f"Row's {what}; bold is clear of its table's mean"
    clear = "" if np.isnan(fair) else f"; bold is clear of the fair {scale * fair:.3g}"
    return f"Row's {what}{clear}"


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
