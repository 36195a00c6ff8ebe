"""Writing a figure for print, a slide or a web page, with its data and its caption."""

import copy
import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import is_color_like, to_rgba
from matplotlib.figure import Figure
from matplotlib.text import Text

from rummisim._base.checks import one_of, quoted
from rummisim._base.files import PathLike, inert, saved
from rummisim._base.words import printable
from rummisim.estimates import tidy
from rummisim.plots import _layout, _restyle
from rummisim.plots._style import SETTINGS, styled
from rummisim.rules import RulesLike


class _Page(NamedTuple):
    """Inches and points. Without a height, the figure is as tall as its content needs."""

    width: float
    height: float | None
    font_size: float
    dpi: float


_PAGES = {
    "single": _Page(3.5, None, 8, 300),
    "double": _Page(7.2, None, 8, 300),
    "blog": _Page(7.0, None, 11, 200),
    "slide": _Page(40 / 3, 7.5, 19, 144),
}
_INCHES, _POINTS = (2, 40), (4, 72)
_POINTS_PER_INCH_OF_WIDTH = 1.45  # for a width of the user's own
_FEWEST_LETTERS = 18  # font sizes across a panel
_BACKGROUNDS = {"light": "white", "dark": "#16181d"}
_NO_DATE = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}, ".png": {}}
_SUFFIXES = (*_NO_DATE, ".csv", ".txt")


def export(
    plot: Axes | Figure,
    path: PathLike,
    *,
    width: str | float = "single",
    height: float | None = None,
    font_size: float | None = None,
    background: str | None = None,
    caption: str | None = None,
    rules: RulesLike | None = None,
    strategies: str | Iterable[str] | None = None,
    seed: int | None = None,
) -> list[Path]:
    """Write the whole figure as SVG, PDF and PNG, its data as CSV and its caption as TXT.

    The figure on screen does not change. Returns the five paths.

    Parameters
    ----------
    plot
        What a plot function returned, or its figure.
    path
        The files' name without a suffix. Files already there are replaced.
    width
        A journal's ``"single"`` or ``"double"`` column, ``"blog"`` (1,400 pixels), ``"slide"``
        (1,920 by 1,080), or inches from 2 to 40. The text's size goes with it.
    height
        In inches. By default a slide's, and otherwise what the content needs.
    font_size
        In points, from 4 to 72. Lines and markers scale with it.
    background
        ``"light"``, ``"dark"`` or any matplotlib colour. On a dark one, text and lines turn light.
    caption
        Starts the caption, instead of the titles. Rules, strategies, seed and sample size follow.
    rules, strategies, seed
        For the caption of data that has no such columns.
    """
    if not isinstance(plot, Axes | Figure):
        raise ValueError(f"export takes an Axes or a Figure, got {type(plot).__name__}")
    figure = plot if isinstance(plot, Figure) else _layout.figure_of(plot)
    page = _page(width, height, font_size)
    if background is not None and not is_color_like(_BACKGROUNDS.get(str(background), background)):
        raise ValueError(
            f"background must be 'light', 'dark' or a colour, got {quoted(background)}"
        )
    panels = {ax: panel for ax in figure.axes if (panel := _layout.panel_of(ax))}
    if not panels:
        raise ValueError("this figure has no data to export; draw on it with rummisim.plots")
    paths = _paths(path)
    data = _data(list(panels.values()), rules=rules, strategies=strategies, seed=seed)
    if caption is None:
        titles = dict.fromkeys([figure.get_suptitle(), *map(_layout.title_of, panels)])
        caption = " ".join(map(_sentence, filter(None, titles)))

    printed = _resized_copy(figure, page)
    if background is not None:
        _restyle.repaint(printed, to_rgba(_BACKGROUNDS.get(background, background)))
    contents = {suffix: _rendered(printed, suffix) for suffix in _NO_DATE}
    table = data.rename(columns=inert).astype(object).map(inert)
    contents[".csv"] = table.to_csv(index=False).encode(errors="replace")
    text = " ".join(map(_sentence, filter(None, [caption, *_provenance(data)])))
    contents[".txt"] = f"{printable(text)}\n".encode()
    return [saved(paths[suffix], content) for suffix, content in contents.items()]


def _page(width: str | float, height: float | None, font_size: float | None) -> _Page:
    def within(name: str, value: object, low: float, high: float) -> float:
        if not isinstance(value, int | float | np.number) or not low <= float(value) <= high:
            raise ValueError(
                f"{name} must be a number from {low:g} to {high:g}, got {quoted(value)}"
            )
        return float(value)

    if isinstance(width, str):
        page = _PAGES[one_of("width", width, _PAGES)]
    else:
        inches = within("width in inches", width, *_INCHES)
        points = max(SETTINGS["font.size"], inches * _POINTS_PER_INCH_OF_WIDTH)
        page = _Page(inches, None, points, 300 if inches <= 12 else 150)
    if height is not None:
        page = page._replace(height=within("height in inches", height, 1, _INCHES[1]))
    if font_size is not None:
        largest = min(_POINTS[1], page.width * 72 // _FEWEST_LETTERS)
        page = page._replace(font_size=within("font_size", font_size, _POINTS[0], largest))
    return page


def _paths(path: PathLike) -> dict[str, Path]:
    if not isinstance(path, str | os.PathLike) or not Path(path).name or Path(path).is_dir():
        raise ValueError(f"path must name the files, as in 'figures/jokers'; got {quoted(path)}")
    stem = Path(path).expanduser()
    stem = stem.with_suffix("") if stem.suffix.lower() in _SUFFIXES else stem
    return {suffix: stem.with_name(stem.name + suffix) for suffix in _SUFFIXES}


def _resized_copy(figure: Figure, page: _Page) -> Figure:
    # Without its manager, the copy does not open a window or become pyplot's current figure.
    manager, figure.canvas.manager = figure.canvas.manager, None
    try:
        printed = copy.deepcopy(figure)
    finally:
        figure.canvas.manager = manager
    FigureCanvasAgg(printed)
    printed.set_dpi(page.dpi)
    scale = _scale_for(printed, page)
    printed.set_size_inches(page.width, page.height or printed.get_figheight() * scale)
    margin = 0.04 * scale ** (1 if page.height is None else 2)
    printed.set_layout_engine("constrained", w_pad=margin, h_pad=margin)
    for text in printed.findobj(Text):
        text.set_text(printable(text.get_text()))
    for text in printed.texts:
        text.set_wrap(True)
    _restyle.enlarge(printed, scale)
    _layout.fit(printed, printed.axes, may_grow=page.height is None)
    return printed


def _scale_for(figure: Figure, page: _Page) -> float:
    """Return how much to enlarge the text: less than the page asks, if many rows must fit."""
    scale: float = page.font_size / SETTINGS["font.size"]
    for ax in figure.axes if page.height else ():
        if page.height and (panel := _layout.panel_of(ax)) and panel.rows:
            stacked = spec.get_gridspec().nrows if (spec := ax.get_subplotspec()) else 1
            squeeze = 1 if panel.labels.values else 0.7  # written values need their rows' height
            scale = min(scale, page.height / stacked / (squeeze * panel.height + 1.0))
    return scale


def _rendered(figure: Figure, suffix: str) -> bytes:
    content = io.BytesIO()
    with styled():
        look = {"dpi": figure.dpi, "facecolor": figure.get_facecolor()}
        figure.savefig(content, format=suffix[1:], metadata=_NO_DATE[suffix], **look)  # type: ignore[arg-type]
    return content.getvalue()


def _data(panels: list[_layout.Panel], **given: object) -> pd.DataFrame:
    tables = [
        table.assign(panel=number) if len(panels) > 1 else table
        for number, panel in enumerate(panels, start=1)
        for table in panel.tables
    ]
    known = {name: tidy.as_text(value) for name, value in given.items() if value is not None}
    # As objects, whole numbers such as seeds stay whole where another table lacks their column.
    filled = (
        table.assign(**{k: v for k, v in known.items() if k not in table}) for table in tables
    )
    return pd.concat([table.astype(object) for table in filled], ignore_index=True)


def _provenance(data: pd.DataFrame) -> Iterable[str]:
    size = tidy.sample_size(data)
    for column in ("rules", "strategies", "deal", "seed"):
        values = tidy.players_of(data) if column == "strategies" else tidy.entries(data, column)
        if values:
            yield f"{column.capitalize()}: {'; '.join(values)}"
        elif size and column != "deal":
            yield f"{column.capitalize()}: not recorded"
    if baselines := tidy.entries(data, "baseline_settings"):
        several = "each experiment's first arm"
        yield f"Differences are on paired deals, from: {several if baselines[1:] else baselines[0]}"
    if size:
        yield f"Sample size: n = {size} for each estimate"
    if "low" in data:
        yield "Intervals are 95%"


def _sentence(text: str) -> str:
    text = " ".join(text.split())
    return text if text.endswith((".", "?", "!")) else f"{text}."
