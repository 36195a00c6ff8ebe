"""Writing a figure for print, a slide or a web page, with its data and its caption."""

import copy
import io
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import Collection, PathCollection
from matplotlib.colors import is_color_like, to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text

from rummisim._base.checks import number_between, one_of, quoted
from rummisim._base.files import PathLike, inert, saved
from rummisim._base.words import printable
from rummisim.estimates import tidy
from rummisim.plots import _layout
from rummisim.plots._layout import SETTINGS, styled
from rummisim.rules import RulesLike
from rummisim.tiles.drawing.axes import OWN_COLOR

Color = tuple[float, float, float, float]

_LUMA = np.array([0.30, 0.59, 0.11])
_PALEST_INK = 0.94
_DARKEST_ON_DARK = 0.56  # a colour of less luma is lightened to this
_TICK_POINTS = 3.5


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
        _repaint(printed, to_rgba(_BACKGROUNDS.get(background, background)))
    contents = {suffix: _rendered(printed, suffix) for suffix in _NO_DATE}
    table = data.rename(columns=inert).astype(object).map(inert)
    contents[".csv"] = table.to_csv(index=False).encode(errors="replace")
    text = " ".join(map(_sentence, filter(None, [caption, *_provenance(data)])))
    contents[".txt"] = f"{printable(text)}\n".encode()
    return [saved(paths[suffix], content) for suffix, content in contents.items()]


def _page(width: str | float, height: float | None, font_size: float | None) -> _Page:
    if isinstance(width, str):
        page = _PAGES[one_of("width", width, _PAGES)]
    else:
        inches = number_between("width in inches", width, *_INCHES)
        points = max(SETTINGS["font.size"], inches * _POINTS_PER_INCH_OF_WIDTH)
        page = _Page(inches, None, points, 300 if inches <= 12 else 150)
    if height is not None:
        page = page._replace(height=number_between("height in inches", height, 1, _INCHES[1]))
    if font_size is not None:
        largest = min(_POINTS[1], page.width * 72 // _FEWEST_LETTERS)
        page = page._replace(font_size=number_between("font_size", font_size, _POINTS[0], largest))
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
    _enlarge(printed, scale)
    _layout.fit(printed, printed.axes, may_grow=page.height is None)
    return printed


def _scale_for(figure: Figure, page: _Page) -> float:
    """Return how much to enlarge the text: less than the page asks, if many rows must fit."""
    scale: float = page.font_size / SETTINGS["font.size"]
    for ax in figure.axes:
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
    filled = [table.assign(**{k: table.get(k, v) for k, v in known.items()}) for table in tables]
    # As objects, whole numbers such as seeds stay whole where another table lacks their column.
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


def _is_dark(color: Color) -> bool:
    return float(_LUMA @ color[:3]) < 0.5


def _enlarge(figure: Figure, scale: float) -> None:
    """Scale all text, and the lines and markers with it."""
    for artist in list(_artists(figure)):
        if isinstance(artist, Text):
            artist.set_fontsize(float(artist.get_fontsize()) * scale)
        elif isinstance(artist, Line2D):
            artist.set_markersize(artist.get_markersize() * scale)
            artist.set_markeredgewidth(artist.get_markeredgewidth() * scale)
        elif isinstance(artist, PathCollection):
            artist.set_sizes(artist.get_sizes() * scale**2)
        if isinstance(artist, Line2D | Patch):
            artist.set_linewidth(artist.get_linewidth() * scale)
        elif isinstance(artist, Collection):
            artist.set_linewidth(list(np.multiply(artist.get_linewidth(), scale)))
    for ax in figure.axes:
        ax.tick_params(pad=_TICK_POINTS * scale)
        ax.xaxis.labelpad *= scale
        ax.yaxis.labelpad *= scale
        if panel := _layout.panel_of(ax):
            panel.scale = scale


def _repaint(figure: Figure, background: Color) -> None:
    """Put the figure on this background. On a dark one, greys turn over and colours lighten."""
    flips = _is_dark(background) != _is_dark(to_rgba(figure.get_facecolor()))

    def ink(color: Any) -> Color:
        *rgb, alpha = to_rgba(color)
        luma, behind = float(_LUMA @ rgb), np.array(background[:3])
        if flips and np.ptp(rgb) < 0.05:
            front, share = (_PALEST_INK, 1 - luma) if _is_dark(background) else (0, luma)
            rgb = list(behind + share * (front - behind))
        elif _is_dark(background) and luma < _DARKEST_ON_DARK:
            rgb = list(1 - (1 - np.array(rgb)) * (1 - _DARKEST_ON_DARK) / (1 - luma))
        return (*rgb, alpha)  # type: ignore[return-value]

    for artist in list(_artists(figure)):
        if isinstance(artist, Text):
            artist.set_color(ink(artist.get_color()))
            if box := artist.get_bbox_patch():
                box.set_facecolor(background)
        elif isinstance(artist, Line2D):
            face, edge = artist.get_markerfacecolor(), artist.get_markeredgecolor()
            artist.set(color=ink(artist.get_color()))
            artist.set(markerfacecolor=ink(face), markeredgecolor=ink(edge))
        elif isinstance(artist, Patch):
            artist.set(facecolor=ink(artist.get_facecolor()), edgecolor=ink(artist.get_edgecolor()))
        elif isinstance(artist, Collection) and artist.get_array() is None:
            faces, edges = np.array(artist.get_facecolor()), np.array(artist.get_edgecolor())
            artist.set(facecolor=list(map(ink, faces)), edgecolor=list(map(ink, edges)))
    figure.set_facecolor(background)
    for ax in figure.axes:
        ax.set_facecolor(background)


def _artists(artist: Artist, seen: set[int] | None = None) -> Iterator[Artist]:
    """Yield each artist once, but not tiles, which keep their own colours."""
    seen = set() if seen is None else seen
    if id(artist) in seen or artist.get_label() == OWN_COLOR:
        return
    seen.add(id(artist))
    yield artist
    children = artist.get_children()
    if isinstance(artist, Axes):  # ticks out of use now may be used at the new size
        children += [tick for axis in (artist.xaxis, artist.yaxis) for tick in axis.majorTicks]
    for child in children:
        yield from _artists(child, seen)
