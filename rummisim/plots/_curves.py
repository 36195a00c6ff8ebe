"""Estimates against x, distributions, and the choice of a plot for a result's own estimates."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from rummisim._base.checks import flag, one_of
from rummisim._base.words import column_in_words
from rummisim.estimates import Floats, tidy
from rummisim.plots import _layout
from rummisim.plots._docs import with_shared_parameters
from rummisim.plots._dots import bars, dots, highlighted
from rummisim.plots._labels import ANY_SIDE
from rummisim.plots._layout import FAIR_LINE, MUTED

_MARKERS_PER_LINE = 15
_MAX_BINS = 50


@with_shared_parameters
def curves(
    data: pd.DataFrame,
    *,
    x: str,
    series: str | None = None,
    value: str = "value",
    kind: str = "band",
    fair: float | str | None = None,
    percent: bool | str | None = None,
    direct: bool = False,
    labels: bool | Iterable[Any] = False,
    decimals: int | None = None,
    highlight: object = None,
    names: tidy.Names | None = None,
    title: str | None = None,
    xlabel: str | None = None,
    ylabel: str | None = None,
    note: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot values against a column, with a line for each series.

    Parameters
    ----------
    {data}
    x
        The column along the x axis, of numbers or of names.
    series
        A column whose labels each get a line.
    kind
        Shows the intervals as a ``"band"``, as ``"bars"``, or as a band around ``"steps"``.
    direct
        Whether to name each line at its end, instead of in a legend.
    labels
        True writes every point's value, and a list writes the values at just those x.
    {value, fair, percent, decimals, highlight, names, title, xlabel, ylabel, note, ax}
    """
    table = tidy.with_fair(tidy.checked_table(data, x, series, value=value), fair)
    kind, direct = one_of("kind", kind, ("band", "bars", "steps")), flag("direct", direct)
    numbers, groups = tidy.numbers_of(table, percent, decimals), tidy.split(table, series)
    columns = {} if pd.api.types.is_numeric_dtype(table[x]) else tidy.in_words(table, x, names)
    along = map(list(columns).index, table[x]) if columns else table[x]
    places = pd.Series(along, dtype=np.float64)
    shown = tidy.in_words(table, series, names) if series is not None else {}
    chosen, written = highlighted(highlight, list(groups)), _written(table[x], labels)
    with _layout.drawing(ax, table, title, note) as (ax, panel):

        def name(text: str, line: Any) -> None:
            points = line.get_xydata()[np.isfinite(line.get_xydata()).all(axis=1)]
            if direct and len(points):
                end = places.max() if line.get_transform() != ax.transData else points[-1, 0]
                panel.labels.add_line_name(ax, text, (end, points[-1, 1]), line.get_color())
            else:
                panel.legend[text] = line

        for (label, rows), look in zip(groups.items(), panel.looks(groups), strict=True):
            ordered = places[rows.index].sort_values()
            own = look if label in chosen else look | {"color": MUTED, "zorder": 1.5}
            own = own | {"linestyle": "-"} if direct or series is None else own
            own = own | {"marker": "o"} if series is None and len(panel.tables) == 1 else own
            line = _draw(ax, ordered.to_numpy(), rows.loc[ordered.index], kind, own)
            if series is not None:
                name(shown[label], line)
            marked = np.flatnonzero(written[ordered.index] & (label in chosen)).tolist()
            for step in marked:
                point = line.get_xydata()[step]
                side = _free_side(line.get_xydata(), step, table["value"][places == point[0]])
                text = numbers.value(point[1])
                panel.labels.add_value(ax, text, point, side, *ANY_SIDE, color=own["color"])
            if len(marked) and len(rows) > _MARKERS_PER_LINE:
                line.set(marker=own["marker"], markevery=list(marked))
        if "fair" in table and table["fair"].notna().any():
            line = _draw_fair(ax, places, table["fair"])
            if table["fair"].any():
                name("fair", line)
        elif numbers.is_difference:
            ax.axhline(0, zorder=1, **FAIR_LINE)
        if columns:
            _layout.name_columns(ax, panel, list(columns.values()))
        elif (places % 1 == 0).all():
            ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        ax.locator_params(axis="y", steps=[1, 2, 5, 10])
        ax.yaxis.set_major_formatter(numbers.tick)
        ax.grid(True, axis="y")
        across = column_in_words(x) if xlabel is None else xlabel
        _layout.label_axes(ax, across, tidy.value_label(table, numbers, ylabel))
    return ax


def _free_side(line: Floats, step: int, all_here: pd.Series) -> str:
    """Choose where a point's value goes, away from its own line and from the others."""
    before, here, after = line[np.clip([step - 1, step, step + 1], 0, len(line) - 1), 1]
    if len(all_here) > 1 and step == 0:
        return "left"
    above, below = (
        np.abs(all_here[side] - here).min() for side in (all_here > here, all_here < here)
    )
    if before > here < after or np.nan_to_num(above, nan=np.inf) < np.nan_to_num(below, nan=np.inf):
        return "below left" if after < here else "below right" if before < here else "below"
    return "above left" if after > here else "above right" if before > here else "above"


def _written(x: pd.Series, labels: object) -> pd.Series:
    """Return which rows have their value written."""
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        return pd.Series(flag("labels", labels), index=x.index)
    wanted = list(labels)
    if missing := [each for each in wanted if each not in list(x)]:
        raise ValueError(f"labels lists {missing}, but {x.name} has no such values")
    return x.isin(wanted)


@with_shared_parameters
def distribution(
    results: Any,
    column: str = "turns",
    *,
    title: str | None = None,
    xlabel: str | None = None,
    note: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot how a column is spread over games or players, in up to 50 bins.

    Parameters
    ----------
    results
        What `simulate` returns, or a dict from labels to several such runs.
    column
        A numeric column of the runs' `games` or `players`.
    {title, xlabel, note, ax}
    """
    runs = results if isinstance(results, Mapping) else {"": results}
    if not runs or not all(hasattr(run, "_spread") for run in runs.values()):
        raise ValueError("results must be what simulate returns, or a dict from labels to those")
    spreads = {label: run._spread(column) for label, run in runs.items()}
    values = [value for spread in spreads.values() for value in spread.counts]
    least, most = min(values), max(values)
    width = math.ceil((most - least + 1) / _MAX_BINS)
    starts = range(least // width * width, most + 1, width)
    table = pd.DataFrame(
        {"run": label, column: start + (width - 1) / 2, **asdict(share), **spread.provenance}
        for label, spread in spreads.items()
        for start, share in zip(starts, spread.shares(starts), strict=True)
    )
    table = table if table["deal"].any() else table.drop(columns="deal")
    whose = next(iter(spreads.values())).table
    ax = curves(
        table if isinstance(results, Mapping) else table.drop(columns="run"),
        x=column,
        series="run" if isinstance(results, Mapping) else None,
        kind="steps",
        percent=True,
        title=title,
        xlabel=xlabel,
        note=note,
        ylabel=f"Share of {whose}" + (f", in bins of {width}" if width > 1 else ""),
        ax=ax,
    )
    ax.set_ylim(bottom=0)
    return ax


def _draw(ax: Axes, x: Floats, rows: pd.DataFrame, kind: str, look: dict[str, Any]) -> Any:
    steps = kind == "steps"
    (line,) = ax.plot(
        x,
        rows["value"],
        drawstyle="steps-mid" if steps else "default",
        markevery=math.ceil(len(x) / _MARKERS_PER_LINE),
        **(look | {"marker": ""} if steps and len(x) > _MARKERS_PER_LINE else look),
    )
    if "low" in rows and (kind == "bars" or len(x) == 1):
        ax.vlines(x, rows["low"], rows["high"], color=look["color"], linewidth=1)
    elif "low" in rows:
        shade = {"color": look["color"], "alpha": 0.2, "linewidth": 0}
        ax.fill_between(x, rows["low"], rows["high"], step="mid" if steps else None, **shade)
    return line


def _draw_fair(ax: Axes, places: pd.Series, fair: pd.Series) -> Any:
    by_place = fair.groupby(places)
    if fair.nunique() == 1:
        return ax.axhline(fair.max(), zorder=1, **FAIR_LINE)
    if (by_place.nunique() > 1).any():
        raise ValueError("fair differs between series; plot value minus fair, with fair=0")
    return ax.plot(by_place.first(), zorder=1, **FAIR_LINE)[0]


def named(rows: pd.DataFrame, column: str, kind: str = "dots", **options: Any) -> Axes:
    """Draw an estimate for each label in `column`."""
    kind = one_of("kind", kind, ("dots", "bars", "curves"))
    if kind == "curves":
        return curves(rows, **{"x": column, **options})
    axis = {} if "x" in options else {"y": column}
    return (dots if kind == "dots" else bars)(rows, **{**axis, **options})
