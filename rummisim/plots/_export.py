"""Writing a figure for print, with its data and its caption."""

import copy
import os
import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from rummisim._checks import one_of
from rummisim._storage.csv import inert
from rummisim.plots import _layout, _tables
from rummisim.plots._style import SETTINGS, styled
from rummisim.rules import RulesLike

_WIDTHS = {"single": 3.5, "double": 7.2}  # inches
_NO_DATE = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}, ".png": {}}
_SUFFIXES = (*_NO_DATE, ".csv", ".txt")
# The strategies in a list of them; their parameters may hold commas too.
_NAMES = re.compile(r"[^,(\s][^,(]*(?:\([^)]*\))?")


def export(
    plot: Axes | Figure,
    path: str | os.PathLike[str],
    *,
    width: str = "single",
    caption: str | None = None,
    rules: RulesLike | None = None,
    strategies: str | Iterable[str] | None = None,
    seed: int | None = None,
) -> list[Path]:
    """Write the whole figure as SVG, PDF and PNG, its data as CSV and its caption as TXT.

    `path` is the files' name without a suffix; files already there are replaced. `width` is a
    journal's `single` or `double` column. The figure on screen does not change.

    The caption starts with `caption`, or else the titles. Rules, strategies, seed and sample size
    come from the plotted data; the options of those names are for data that lacks them.
    """
    if not isinstance(plot, Axes | Figure):
        raise ValueError(f"export takes an Axes or a Figure, got {type(plot).__name__}")
    figure = plot if isinstance(plot, Figure) else _layout.figure_of(plot)
    inches = _WIDTHS[one_of("width", width, _WIDTHS)]
    panels = {ax: panel for ax in figure.axes if (panel := _layout.panel_of(ax))}
    if not panels:
        raise ValueError("this figure has no data to export; draw on it with rummisim.plots")
    paths = _paths(path)
    data = _data(list(panels.values()), rules=rules, strategies=strategies, seed=seed)
    if caption is None:
        titles = [figure.get_suptitle(), *map(_layout.title_of, panels)]
        caption = " ".join(map(_sentence, filter(None, titles)))

    printed = _resized_copy(figure, inches)
    paths[".csv"].parent.mkdir(parents=True, exist_ok=True)
    with styled():
        for suffix, metadata in _NO_DATE.items():
            printed.savefig(paths[suffix], dpi=SETTINGS["savefig.dpi"], metadata=metadata)
    data.rename(columns=inert).astype(object).map(inert).to_csv(paths[".csv"], index=False)
    text = " ".join(map(_sentence, filter(None, [caption, *_provenance(data)])))
    paths[".txt"].write_text(text + "\n", encoding="utf-8")
    return list(paths.values())


def _paths(path: str | os.PathLike[str]) -> dict[str, Path]:
    if not isinstance(path, str | os.PathLike) or not Path(path).name or Path(path).is_dir():
        raise ValueError(f"path must name the files, as in 'figures/jokers'; got {path!r}")
    stem = Path(path).expanduser()
    stem = stem.with_suffix("") if stem.suffix.lower() in _SUFFIXES else stem
    return {suffix: stem.with_name(stem.name + suffix) for suffix in _SUFFIXES}


def _resized_copy(figure: Figure, inches: float) -> Figure:
    # Without its manager, the copy does not open a window or become pyplot's current figure.
    manager, figure.canvas.manager = figure.canvas.manager, None
    try:
        printed = copy.deepcopy(figure)
    finally:
        figure.canvas.manager = manager
    FigureCanvasAgg(printed)
    printed.set_dpi(SETTINGS["savefig.dpi"])
    printed.set_figwidth(inches)
    printed.set_layout_engine("constrained")
    for text in printed.texts:
        text.set_wrap(True)
    _layout.fit(printed, printed.axes, may_grow=True)
    return printed


def _data(panels: list[_layout.Panel], **given: object) -> pd.DataFrame:
    tables = [
        table.assign(panel=number) if len(panels) > 1 else table
        for number, panel in enumerate(panels, start=1)
        for table in panel.tables
    ]
    known = {name: _tables.as_text(value) for name, value in given.items() if value is not None}
    # As objects, whole numbers such as seeds stay whole where another table lacks their column.
    filled = (
        table.assign(**{k: v for k, v in known.items() if k not in table}) for table in tables
    )
    return pd.concat([table.astype(object) for table in filled], ignore_index=True)


def _provenance(data: pd.DataFrame) -> Iterable[str]:
    is_sampled = "n" in data and data["n"].notna().any()
    for column in ("rules", "strategies", "deal", "seed"):
        values = _entries(data, column)
        if column == "strategies":
            values = [name for table in values for name in _NAMES.findall(table)]
            values = values or _entries(data, "strategy") + _entries(data, "against")
        if values:
            yield f"{column.capitalize()}: {'; '.join(dict.fromkeys(values))}"
        elif is_sampled and column != "deal":
            yield f"{column.capitalize()}: not recorded"
    for settings in dict.fromkeys(_entries(data, "baseline_settings")):
        yield f"Differences are on paired deals, from: {settings}"
    if is_sampled:
        least, most = int(data["n"].dropna().min()), int(data["n"].dropna().max())
        size = f"{least:,}" if least == most else f"{least:,} to {most:,}"
        yield f"Sample size: n = {size} for each estimate"
    if "low" in data:
        yield "Intervals are 95%"


def _entries(data: pd.DataFrame, column: str) -> list[str]:
    return [str(value) for value in data.get(column, []) if pd.notna(value) and value != ""]


def _sentence(text: str) -> str:
    text = " ".join(text.split())
    return text if text.endswith((".", "?", "!")) else f"{text}."
