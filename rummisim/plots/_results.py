"""How each kind of result plots itself."""

from functools import singledispatch
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from rummisim._checks import flag, one_of
from rummisim._words import rules_in_words
from rummisim.comparisons import Comparison
from rummisim.designs import Designs
from rummisim.matches import Matches
from rummisim.plots._curves import curves, distribution
from rummisim.plots._dots import bars, dots
from rummisim.plots._grid import tournament
from rummisim.results import Results
from rummisim.rules import PRESETS
from rummisim.summaries import Summary
from rummisim.sweep_results import SweepResults
from rummisim.tournaments import Tournament


@singledispatch
def plot(result: object, statistic: str | None, **options: Any) -> Axes:
    raise ValueError(f"a {type(result).__name__} has no plot")


@plot.register
def _run(result: Results, statistic: str | None, **options: Any) -> Axes:
    return distribution(result, statistic or "turns", **options)


@plot.register
def _summary(result: Summary, statistic: str | None, by: str | None = None, **options: Any) -> Axes:
    rows = _rows_of(result.estimates, statistic or "win_rate")
    if rows["seat"].isna().all() and rows["strategy"].isna().all():
        return _named(rows, "statistic", **options)
    by = one_of(
        "grouping",
        by or ("strategy" if rows["strategy"].notna().any() else "seat"),
        ("strategy", "seat"),
    )
    by_seat = rows[rows["seat"].notna()]
    return _named(rows[rows[by].notna()], by, **{"fair": by_seat["value"].mean(), **options})


@plot.register
def _sweep(result: SweepResults, statistic: str | None, **options: Any) -> Axes:
    rows = _rows_of(result.summary(), statistic)
    varied = [name for name in ("rules", "strategies") if rows[name].nunique() > 1] or ["rules"]
    if rows["seat"].isna().all() and rows["strategy"].isna().all():
        return _named(rows, varied[0], **{"series": varied[1] if varied[1:] else None, **options})
    has_mixed_tables = rows.groupby("cell")["strategy"].count().min() > 1
    by = "strategy" if has_mixed_tables else "seat"
    rows = rows[rows[by].notna()]
    words = rows.assign(rules=[rules_in_words(each, PRESETS) for each in rows["rules"]])
    rows = rows.assign(table=words[varied].astype(str).agg(": ".join, axis=1))
    return _named(rows, "table", **{"series": by, **options})


@plot.register
def _comparison(
    result: Comparison, statistic: str | None, differences: bool = False, **options: Any
) -> Axes:
    table = result.differences if flag("differences", differences) else result.estimates
    if table.empty:
        raise ValueError("a difference needs at least two arms")
    return _named(_rows_of(table, statistic), "arm", **options)


@plot.register
def _tournament(result: Tournament, statistic: str | None, **options: Any) -> Axes:
    return tournament(result, statistic=statistic or "win_rate", **options)


@plot.register
def _matches(result: Matches, statistic: str | None, by: str | None = None, **options: Any) -> Axes:
    if by is None:
        by = "strategy" if result.summary()["strategy"].nunique() > 1 else "seat"
    return _named(_rows_of(result.summary(by=by), statistic), by, **options)


@plot.register
def _designs(result: Designs, statistic: str | None, **options: Any) -> Axes:
    rows = _rows_of(result.confirmed, statistic)
    return _named(rows.drop_duplicates("arm"), "arm", **options)


def _rows_of(table: pd.DataFrame, statistic: str | None) -> pd.DataFrame:
    known = list(dict.fromkeys(table["statistic"]))
    if statistic not in known:
        statistic = known[0] if statistic is None else one_of("statistic", statistic, known)
    return table[table["statistic"] == statistic]


def _named(rows: pd.DataFrame, column: str, kind: str = "dots", **options: Any) -> Axes:
    kind = one_of("kind", kind, ("dots", "bars", "curves"))
    if kind == "curves":
        return curves(rows, **{"x": column, **options})
    axis = {} if "x" in options else {"y": column}
    return (dots if kind == "dots" else bars)(rows, **{**axis, **options})
