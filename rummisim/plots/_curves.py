"""Estimates against x, and distributions."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from rummisim._analysis import experiments
from rummisim._analysis.tallies import Floats
from rummisim._cache.runs import without_rows
from rummisim._checks import flag, one_of
from rummisim._storage.histograms import bin_shares, histogram, table_with
from rummisim.plots import _layout, _tables
from rummisim.plots._style import FAIR_LINE, as_percent
from rummisim.results import Results

_MARKERS_PER_LINE = 12
_MAX_BINS = 50


def curves(
    data: pd.DataFrame,
    *,
    x: str,
    series: str | None = None,
    kind: str = "band",
    fair: float | str | None = None,
    percent: bool = False,
    title: str | None = None,
    xlabel: str | None = None,
    ylabel: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot `value` against the column `x`, with a line for each label in the column `series`.

    `low` and `high`, if present, show as a `band`, as `bars`, or as a band around `steps`. `fair`
    is a number or a column, by default the column of that name if there is one.
    """
    table = _tables.with_fair(_tables.checked_table(data, x, series), fair)
    kind, percent = one_of("kind", kind, ("band", "bars", "steps")), flag("percent", percent)
    names = [] if pd.api.types.is_numeric_dtype(table[x]) else _tables.labels_of(table, x)
    places = (table[x].map(names.index) if names else table[x]).astype(np.float64)
    groups = _tables.split(table, series)
    with _layout.drawing(ax, table, title) as (ax, panel):
        for (label, rows), look in zip(groups.items(), panel.looks(groups), strict=True):
            ordered = places[rows.index].sort_values()
            line = _draw(ax, ordered.to_numpy(), rows.loc[ordered.index], kind, look)
            if series is not None:
                panel.legend[str(label)] = line
        if "fair" in table and table["fair"].notna().any():
            panel.legend["fair"] = _draw_fair(ax, places, table["fair"])
        if names:
            _layout.name_columns(ax, panel, names)
        elif (places % 1 == 0).all():
            ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        if percent:
            ax.yaxis.set_major_formatter(as_percent)
        ax.grid(True, axis="y")
        _layout.label_axes(
            ax,
            _tables.in_words(x) if xlabel is None else xlabel,
            _tables.value_label(table) if ylabel is None else ylabel,
        )
    return ax


def distribution(
    results: Results | Mapping[Any, Results],
    column: str = "turns",
    *,
    title: str | None = None,
    xlabel: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot how a column of `games` or `players` is spread, in one run or in a dict of runs."""
    runs = results if isinstance(results, Mapping) else {"": results}
    if not runs or not all(isinstance(run, Results) for run in runs.values()):
        raise ValueError("results must be what simulate returns, or a dict from labels to those")
    counts = {label: histogram(without_rows(run._tables), column) for label, run in runs.items()}
    least, most = min(map(min, counts.values())), max(map(max, counts.values()))
    width = math.ceil((most - least + 1) / _MAX_BINS)
    starts = range(least // width * width, most + 1, width)
    rows = []
    for label, run in runs.items():
        source = experiments.provenance(run._settings)
        shares = bin_shares(without_rows(run._tables), column, counts[label], starts)
        for start, share in zip(starts, shares, strict=True):
            rows.append({"run": label, column: start + (width - 1) / 2, **asdict(share), **source})
    table = experiments.tidy(rows)
    whose = table_with(without_rows(next(iter(runs.values()))._tables), column)
    ax = curves(
        table if isinstance(results, Mapping) else table.drop(columns="run"),
        x=column,
        series="run" if isinstance(results, Mapping) else None,
        kind="steps",
        percent=True,
        title=title,
        xlabel=xlabel,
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
        **look,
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
