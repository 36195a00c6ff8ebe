"""Estimates at several tables of players: each one's interval, and the range of them all."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rummisim._base.checks import flag
from rummisim._base.words import column_in_words, printable
from rummisim.estimates import tidy
from rummisim.estimates.ranges import Range, groups_of, range_of
from rummisim.plots import _layout
from rummisim.plots._docs import with_shared_parameters
from rummisim.plots._style import FAIR_LINE, looks

_BAND = 0.74  # of a row's height
_INCHES_PER_TABLE, _INCHES_PER_LINE = 0.042, 0.125
_USUAL, _WARNING = (look["color"] for look in looks([0, 1]))
_OTHER: dict[str, Any] = {"color": _USUAL, "marker": "o", "markersize": 2.8, "zorder": 3}
_OTHER |= {"linestyle": "", "markeredgewidth": 0.7}
_FIRST: dict[str, Any] = {"color": "0.1", "marker": "D", "markersize": 3.6, "zorder": 4}
_UNCLEAR: dict[str, Any] = {"markerfacecolor": "white"}
_REVERSED: dict[str, Any] = {"color": _WARNING, "marker": "s"}


@with_shared_parameters
def ranges(
    data: pd.DataFrame,
    *,
    y: str = "arm",
    fair: float | None = None,
    percent: bool | str | None = None,
    labels: bool = True,
    decimals: int | None = None,
    names: tidy.Names | None = None,
    title: str | None = None,
    xlabel: str | None = None,
    ylabel: str | None = None,
    note: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot a band over each row's range, and in it each table's estimate with its interval.

    The tables stand in the same order in every row, from the top. For differences, or beside a
    `fair` value, a dot is hollow where the direction is unclear, and square where it is reversed.

    Parameters
    ----------
    data
        A tidy table with a row for each label and `table`, such as one statistic's rows of a
        result's `estimates_by_table` or `differences_by_table`.
    y
        The column whose labels name the rows.
    fair
        Marks the value under fair play, against which the direction is then judged.
    labels
        Whether to write the range and the direction beside each row.
    {percent, decimals, names, title, xlabel, ylabel, note, ax}
    """
    table = tidy.with_fair(tidy.checked_table(data, y, "table"), fair)
    if fair is None and "fair" in table and table["fair"].nunique(dropna=False) == 1:
        fair = table["fair"].iloc[0] if table["fair"].notna().all() else None
    numbers, labels = tidy.numbers_of(table, percent, decimals), flag("labels", labels)
    shown, tables = tidy.in_words(table, y, names), tidy.labels_of(table, "table")
    offsets = (np.arange(len(tables)) + 0.7) / (len(tables) + 0.4) * _BAND - _BAND / 2
    used: list[dict[str, Any]] = []
    lines = 2  # of the longest text beside a row
    if note is None:
        size = f"; n = {size} at each table" if (size := tidy.sample_size(table)) else ""
        note = f"Lines are 95% intervals, and bands the range over {len(tables)} tables{size}"
    with _layout.drawing(ax, table, title, note) as (ax, panel):
        for row, rows in enumerate(groups_of(table, [y])):
            found = range_of(rows)
            judged = found if fair is None else found.against(rows["fair"].iloc[0])
            band = {"left": found.least, "color": _USUAL, "alpha": 0.16, "linewidth": 0}
            (patch,) = ax.barh(row, found.most - found.least, _BAND, **band)
            patch.sticky_edges.x.clear()
            for label, each in found.tables.items():
                marks = _marks(judged, label)
                look = _OTHER | marks | (_FIRST if label == tables[0] else {})
                place = row + offsets[tables.index(label)]
                ax.hlines(place, each.low, each.high, color=look["color"], linewidth=0.7)
                ax.plot(each.value, place, **look)
                used += [marks] * (label != tables[0] or marks is _UNCLEAR)
            if labels:
                text = f"{numbers.value(found.least)} to {numbers.value(found.most)}"
                text += ("\n" + judged.verdict.replace(", ", ",\n")) * judged.is_difference
                _write_beside(ax, text, row)
                lines = max(lines, len(text.splitlines()))
        (panel.legend[printable(tables[0])],) = ax.plot([], [], **_OTHER | _FIRST)
        for name, marks in (("other tables", {}), ("unclear", _UNCLEAR), ("reversed", _REVERSED)):
            if marks in used or (not marks and used):
                (panel.legend[name],) = ax.plot([], [], **_OTHER | marks)
        if fair is not None:
            panel.legend["fair"] = ax.axvline(table["fair"].iloc[0], zorder=1, **FAIR_LINE)
        elif numbers.is_difference:
            ax.axvline(0, zorder=1, **FAIR_LINE)
        inches = max(_INCHES_PER_TABLE * len(tables), _INCHES_PER_LINE * (lines + 0.5))
        inches *= 1.6 if len(shown) < 3 else 1
        _layout.name_rows(ax, panel, list(shown.values()), inches)
        ax.locator_params(axis="x", nbins=6, steps=[1, 2, 5, 10])
        ax.xaxis.set_major_formatter(numbers.tick)
        ax.xaxis.grid(True)
        ax.spines["left"].set_visible(False)
        is_bare = all(text.replace(".", "").isdigit() for text in shown.values())
        ylabel = column_in_words(y) * is_bare if ylabel is None else ylabel
        _layout.label_axes(ax, tidy.value_label(table, numbers, xlabel), ylabel)
    return ax


def _marks(judged: Range, label: object) -> dict[str, Any]:
    if not judged.is_difference:
        return {}
    return _UNCLEAR if label in judged.unclear else _REVERSED if label in judged.reversed else {}


def _write_beside(ax: Axes, text: str, row: int) -> None:
    """Write in a column to the right of the axes, where no line can cross."""
    place: dict[str, Any] = {"xycoords": ax.get_yaxis_transform(), "textcoords": "offset fontsize"}
    ax.annotate(text, (1, row), (0.6, 0), va="center", fontsize="small", **place)
