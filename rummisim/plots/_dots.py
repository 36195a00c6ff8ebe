"""A row for each named estimate with its interval: as dots, as bars, or as a range over tables."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rummisim._base.checks import flag, quoted
from rummisim._base.words import Numbers, column_in_words, printable
from rummisim.estimates import tidy
from rummisim.estimates.ranges import Range, groups_of, range_of
from rummisim.games.strategies import STRATEGIES
from rummisim.plots import _layout
from rummisim.plots._docs import with_shared_parameters
from rummisim.plots._layout import FAIR_LINE, MUTED, NOTE_SIZE, looks

_INCHES_PER_DOT, _INCHES_PER_LABEL, _INCHES_PER_BAR = 0.09, 0.13, 0.17
_INCHES_BETWEEN_ROWS = 0.11
_FEW_ROWS = 8  # these have room for a value above each dot
_HEADROOM = 0.75  # rows above the first, for its value
_WHISKER = "0.15"
_ABOVE = ("above", "above right", "above left")

_BAND = 0.74  # of a row's height
_INCHES_PER_TABLE, _INCHES_PER_LINE = 0.042, 0.125
_USUAL, _WARNING = (look["color"] for look in looks([0, 1]))
_OTHER: dict[str, Any] = {"color": _USUAL, "marker": "o", "markersize": 2.8, "zorder": 3}
_OTHER |= {"linestyle": "", "markeredgewidth": 0.7}
_FIRST: dict[str, Any] = {"color": "0.1", "marker": "D", "markersize": 3.6, "zorder": 4}
_UNCLEAR: dict[str, Any] = {"markerfacecolor": "white"}
_REVERSED: dict[str, Any] = {"color": _WARNING, "marker": "s"}


@with_shared_parameters
def dots(
    data: pd.DataFrame,
    *,
    y: str = "arm",
    series: str | None = None,
    value: str = "value",
    fair: float | str | None = None,
    percent: bool | str | None = None,
    labels: bool = True,
    decimals: int | None = None,
    highlight: object = None,
    names: tidy.Names | None = None,
    title: str | None = None,
    xlabel: str | None = None,
    ylabel: str | None = None,
    note: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot a row for each label, with a dot at its value and a line across its interval.

    A comparison's differences get a line at 0.

    Parameters
    ----------
    {data}
    y
        The column whose labels name the rows.
    series
        A column that puts several dots in each row.
    labels
        Whether to write each value beside its dot.
    {value, fair, percent, decimals, highlight, names, title, xlabel, ylabel, note, ax}
    """
    table = tidy.with_fair(tidy.checked_table(data, y, series, value=value), fair)
    numbers, labels = tidy.numbers_of(table, percent, decimals), flag("labels", labels)
    is_roomy = not table[y].duplicated().any() and len(table) <= _FEW_ROWS
    inches = _INCHES_PER_LABEL * (1 + is_roomy) if labels else _INCHES_PER_DOT
    marks = _Marks(table, y, series, names, highlight, inches, numbers)
    with _layout.drawing(ax, table, title, note) as (ax, panel):
        for name, rows, places, look in marks.groups(panel):
            if "low" in rows:
                ax.hlines(places, rows["low"], rows["high"], color=look["color"])
            (line,) = ax.plot(rows["value"], places, **{**look, "linestyle": ""})
            if name is not None:
                panel.legend.setdefault(name, line)
            for place, row in zip(places, rows.to_dict("records"), strict=True) if labels else ():
                end = np.fmax(row["value"], row.get("high", np.nan))
                at, sides = (row["value"], _ABOVE) if is_roomy else (end, ("right",))
                panel.labels.add_value(ax, numbers.value(row["value"]), (at, place), *sides)
        marks.finish(ax, panel, upright=False, from_zero=False)
        if labels and is_roomy:
            ax.set_ylim(top=-_HEADROOM)
        _layout.label_axes(ax, tidy.value_label(table, numbers, xlabel), marks.label(ylabel))
    return ax


@with_shared_parameters
def bars(
    data: pd.DataFrame,
    *,
    y: str | None = None,
    x: str | None = None,
    series: str | None = None,
    value: str = "value",
    fair: float | str | None = None,
    percent: bool | str | None = None,
    labels: bool = True,
    decimals: int | None = None,
    highlight: object = None,
    names: tidy.Names | None = None,
    title: str | None = None,
    xlabel: str | None = None,
    ylabel: str | None = None,
    note: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot a bar from 0 to each value, with a whisker across its interval.

    Parameters
    ----------
    {data}
    y
        The column whose labels name horizontal bars; by default `arm`.
    x
        Instead of `y`, the column whose labels name upright bars.
    series
        A column that puts several bars at each label.
    labels
        Whether to write each value at the end of its bar.
    {value, fair, percent, decimals, highlight, names, title, xlabel, ylabel, note, ax}
    """
    if x is not None and y is not None:
        raise ValueError(
            "give y for horizontal bars or x for upright ones; value= names the numbers"
        )
    upright, column = x is not None, x or y or "arm"
    table = tidy.with_fair(tidy.checked_table(data, column, series, value=value), fair)
    numbers, labels = tidy.numbers_of(table, percent, decimals), flag("labels", labels)
    marks = _Marks(table, column, series, names, highlight, _INCHES_PER_BAR, numbers)
    with _layout.drawing(ax, table, title, note) as (ax, panel):
        ink = {"fontsize": NOTE_SIZE} if upright and series else {}
        bar, whisker = (ax.bar, ax.vlines) if upright else (ax.barh, ax.hlines)
        for name, rows, places, look in marks.groups(panel):
            drawn = bar(places, rows["value"], 0.94 * marks.thickness, color=look["color"])
            if "low" in rows:
                whisker(places, rows["low"], rows["high"], color=_WHISKER, linewidth=0.9)
            if name is not None:
                panel.legend.setdefault(name, drawn[0])
            for place, row in zip(places, rows.to_dict("records"), strict=True) if labels else ():
                ends = [row["value"], row.get("low", np.nan), row.get("high", np.nan)]
                is_low = row["value"] < 0
                end = np.fmin.reduce(ends) if is_low else np.fmax.reduce(ends)
                side = (("right", "left"), ("above", "below"))[upright][is_low]
                at = (place, end) if upright else (end, place)
                panel.labels.add_value(ax, numbers.value(row["value"]), at, side, **ink)
        marks.finish(ax, panel, upright=upright, from_zero=True)
        if upright:
            panel.labels.bar_width = marks.thickness if table[column].duplicated().any() else 1
            _layout.label_axes(ax, marks.label(xlabel), tidy.value_label(table, numbers, ylabel))
        else:
            _layout.label_axes(ax, tidy.value_label(table, numbers, xlabel), marks.label(ylabel))
    return ax


def highlighted(highlight: object, known: list[Hashable]) -> list[Hashable]:
    """Return the labels that keep their colour."""
    if highlight is None:
        return known
    chosen: list[Any] = list(highlight) if isinstance(highlight, list | set) else [highlight]
    for label in chosen:
        if label not in known:
            raise ValueError(f"cannot highlight {quoted(label)}; the labels are {known}")
    return chosen


@dataclass
class _Marks:
    """Where each estimate stands along the axis of names."""

    table: pd.DataFrame
    column: str
    series: str | None
    names: tidy.Names | None
    highlight: object
    inches_each: float
    numbers: Numbers

    def __post_init__(self) -> None:
        self._shown = tidy.in_words(self.table, self.column, self.names)
        self._series = tidy.in_words(self.table, self.series, self.names) if self.series else {}
        self._chosen = highlighted(self.highlight, [*self._shown, *self._series])
        order = list(self._shown)
        self._places = pd.Series([float(order.index(each)) for each in self.table[self.column]])
        # Series that never share a label only colour the marks.
        self._abreast = len(self._series) if self.table[self.column].duplicated().any() else 1
        self._row_inches = self.inches_each * self._abreast + _INCHES_BETWEEN_ROWS
        self.thickness = self.inches_each / self._row_inches

    def label(self, given: str | None) -> str:
        """Names speak for themselves, but bare numbers need their column's name."""
        is_bare = all(text.replace(".", "").isdigit() for text in self._shown.values())
        return column_in_words(self.column) * is_bare if given is None else given

    def groups(self, panel: _layout.Panel) -> Iterator[tuple[str | None, pd.DataFrame, Any, Any]]:
        """Yield the marks that look alike, with their name in the legend and their places."""
        groups = tidy.split(self.table, self.series)
        if self.series is None and set(self._shown) <= set(STRATEGIES) and len(self._shown) <= 10:
            groups = tidy.split(self.table, self.column)
        for index, (label, look) in enumerate(zip(groups, panel.looks(groups), strict=True)):
            rows = groups[label]
            if self.series is None and len(panel.tables) == 1:
                look = look | {"marker": "o"}
            offset = (index % self._abreast - (self._abreast - 1) / 2) * self.thickness
            whole = self.highlight is None or (self.series is not None and label in self._chosen)
            is_chosen = np.array([whole or each in self._chosen for each in rows[self.column]])
            for part, own in ((rows[is_chosen], look), (rows[~is_chosen], look | {"color": MUTED})):
                if len(part):
                    yield self._series.get(label), part, self._places[part.index] + offset, own

    def finish(self, ax: Axes, panel: _layout.Panel, *, upright: bool, from_zero: bool) -> None:
        table, places, names = self.table, self._places, list(self._shown.values())
        if "fair" in table and table["fair"].notna().any():
            # A piece for each label, since what is fair may depend on it.
            starts = (places - 0.5).mask((places == 0) & (not upright), -_HEADROOM)
            ends = [[table["fair"]] * 2, [starts, places + 0.5]]
            over_bars = {"zorder": 2, "linestyle": (0, (3, 1.5)), "color": _WHISKER}
            look = FAIR_LINE | (over_bars if from_zero else {"zorder": 1})
            line, *_ = ax.plot(*(ends[::-1] if upright else ends), **look)
            if table["fair"].any():
                panel.legend["fair"] = line
        if self.numbers.is_difference or from_zero:
            (ax.axhline if upright else ax.axvline)(0, zorder=1, **FAIR_LINE)
        if upright:
            _layout.name_columns(ax, panel, names)
            ax.tick_params(axis="x", length=0)
        else:
            _layout.name_rows(ax, panel, names, self._row_inches)
        _mark_values(ax, self.numbers, upright=upright)


def _mark_values(ax: Axes, numbers: Numbers, *, upright: bool) -> None:
    values = ax.yaxis if upright else ax.xaxis
    ax.locator_params(axis="y" if upright else "x", nbins=6, steps=[1, 2, 5, 10])
    values.set_major_formatter(numbers.tick)
    ax.spines["bottom" if upright else "left"].set_visible(False)
    values.grid(True)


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
                # In a column to the right of the axes, where no line can cross.
                beside = ax.get_yaxis_transform(), "offset fontsize"
                ax.annotate(text, (1, row), (0.6, 0), *beside, va="center", fontsize="small")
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
        _mark_values(ax, numbers, upright=False)
        is_bare = all(text.replace(".", "").isdigit() for text in shown.values())
        ylabel = column_in_words(y) * is_bare if ylabel is None else ylabel
        _layout.label_axes(ax, tidy.value_label(table, numbers, xlabel), ylabel)
    return ax


def _marks(judged: Range, label: object) -> dict[str, Any]:
    if not judged.is_difference:
        return {}
    return _UNCLEAR if label in judged.unclear else _REVERSED if label in judged.reversed else {}
