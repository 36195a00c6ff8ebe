"""Making axes in the package's style, and fitting their text to whatever size the figure has."""

import textwrap
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox

from rummisim._base.words import printable
from rummisim.estimates import tidy
from rummisim.plots._labels import Labels

STYLE = Path(__file__).with_name("rummisim.mplstyle")
SETTINGS: Any = mpl.rc_params_from_file(STYLE, use_default_template=False)
FAIR_LINE: dict[str, Any] = {"color": "0.45", "linewidth": 0.8, "linestyle": "-", "marker": ""}

MUTED = "0.62"  # for what is not highlighted
NOTE_COLOR, NOTE_SIZE = "0.4", 6.5

_LOOKS = list(SETTINGS["axes.prop_cycle"])
# In the order of the style's cycle, so that the most plotted get the most distinct looks.
_STRATEGIES = (
    *("family", "club", "beginner", "champion", "greedy"),
    *("master", "casual", "expert", "hoarder", "keeper"),
)

_PANEL = "_rummisim_panel"
_GROWS = "_grows to fit"
_GAP = 5  # points, between axes, legend and title
_POINTS_PER_INCH = 72
_LABEL_SHARE = 0.36  # of a panel's width, at most, goes to the names of rows
_TITLE_SHARE = 0.97  # the rest keeps it apart from the next panel's
_LINE_NAME_SHARE = 0.24  # and this much to the names beside lines
_PASSES = 3  # wrapping text moves the axes, which changes the room for text


def styled() -> AbstractContextManager[None]:
    """Apply the style for a moment. Labels are users' text, so a $ in them is not mathematics."""
    return mpl.rc_context({**SETTINGS, "text.parse_math": False, "text.usetex": False})


def looks(labels: Sequence[Hashable]) -> list[dict[str, Any]]:
    """Give the main strategies their own colour, marker and dashes, and the rest what is free."""
    if len(labels) > len(_LOOKS):
        raise ValueError(f"a plot can tell {len(_LOOKS)} series apart, got {len(labels)}")
    fixed = {name: _LOOKS[index] for index, name in enumerate(_STRATEGIES) if name in labels}
    free = (look for look in _LOOKS if look not in fixed.values())
    return [fixed.get(str(label)) or next(free) for label in labels]


@dataclass
class Panel:
    """What was plotted on one axes. It travels with them, for fitting and export."""

    tables: list[pd.DataFrame] = field(default_factory=list)
    legend: dict[str, Artist] = field(default_factory=dict)
    rows: list[str] = field(default_factory=list)
    cells: list[Text] = field(default_factory=list)
    columns: int = 0  # named along the x axis
    height: float = 1.7  # inches that the axes need
    unwrapped: dict[str, str] = field(default_factory=dict)
    series: list[Hashable] = field(default_factory=list)
    labels: Labels = field(default_factory=Labels)
    note: Annotation | None = None
    scale: float = 1  # of all text, as exported for a slide

    def looks(self, labels: Collection[Hashable]) -> list[dict[str, Any]]:
        """Return looks for these series, unlike those of others already on the axes."""
        self.series = list(dict.fromkeys([*self.series, *labels]))
        by_label = dict(zip(self.series, looks(self.series), strict=True))
        return [by_label[label] for label in labels]


def panel_of(ax: Axes) -> Panel | None:
    return getattr(ax, _PANEL, None)


def title_of(ax: Axes) -> str:
    return ax.get_title("center") or ax.get_title("left")


def figure_of(ax: Axes) -> Figure:
    figure: Any = ax.figure
    while not isinstance(figure, Figure):
        figure = figure.figure
    return figure


def unseen_axes() -> Axes:
    """Return axes on a figure that grows as a new plot's does, but that pyplot never shows."""
    figure = Figure(SETTINGS["figure.figsize"], dpi=SETTINGS["figure.dpi"], layout="constrained")
    FigureCanvasAgg(figure)
    figure.set_label(_GROWS)
    return figure.add_subplot()


@contextmanager
def drawing(
    ax: Axes | None, table: pd.DataFrame, title: str | None, note: str | None = None
) -> Iterator[tuple[Axes, Panel]]:
    """Yield styled axes to draw `table` on, and fit their text afterwards."""
    is_ours, opened = ax is None, set(plt.get_fignums())
    if ax is None:
        # Made outside the style: pyplot may set up its backend now, and that must not be undone.
        size, dpi = SETTINGS["figure.figsize"], SETTINGS["figure.dpi"]
        _, ax = plt.subplots(figsize=size, dpi=dpi, layout="constrained")
    if not isinstance(ax, Axes):
        raise ValueError(f"ax must be one matplotlib Axes, got {type(ax).__name__}")
    panel = panel_of(ax) or Panel()
    setattr(ax, _PANEL, panel)
    panel.tables.append(table)
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_axisbelow(True)
    ax.tick_params(labelsize=SETTINGS["xtick.labelsize"], grid_color=SETTINGS["grid.color"])
    with styled():
        try:
            yield ax, panel
        except ValueError:  # or Jupyter would show an empty figure beside the message
            for number in set(plt.get_fignums()) - opened:
                plt.close(number)
            raise
        if title is not None:
            ax.set_title(printable(title), parse_math=False)
        _write_note(ax, panel, tidy.footnote(pd.concat(panel.tables)) if note is None else note)
    fit(figure_of(ax), [ax], may_grow=is_ours or figure_of(ax).get_label() == _GROWS)


def _write_note(ax: Axes, panel: Panel, text: str) -> None:
    if panel.note is not None:
        panel.note.remove()
    look: dict[str, Any] = {"va": "top", "fontsize": NOTE_SIZE, "color": NOTE_COLOR}
    place: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
    panel.note = ax.annotate(printable(text), (0, 0), (0, 0), **place, **look) if text else None


def label_axes(ax: Axes, x: str, y: str) -> None:
    ax.set_xlabel(printable(x), fontsize=SETTINGS["axes.labelsize"], parse_math=False)
    ax.set_ylabel(printable(y), fontsize=SETTINGS["axes.labelsize"], parse_math=False)


def name_rows(ax: Axes, panel: Panel, labels: list[str], inches_each: float) -> None:
    panel.rows, panel.height = labels, inches_each * len(labels)
    ax.set_yticks(range(len(labels)), panel.rows, parse_math=False)
    ax.set_ylim(len(labels) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)


def name_columns(ax: Axes, panel: Panel, labels: list[str]) -> None:
    panel.columns = len(labels)
    ax.set_xticks(range(len(labels)), labels, parse_math=False)
    ax.set_xlim(-0.5, len(labels) - 0.5)


def fit(figure: Figure, axes: list[Axes], *, may_grow: bool) -> None:
    """Fit the text of these axes. With `may_grow`, make the figure as tall as they need."""
    panels = {ax: panel for ax in axes if (panel := panel_of(ax))}
    if may_grow:  # start too tall, so that no axes collapse while the text is measured
        spare = 2 * sum(panel.height * panel.scale for panel in panels.values())
        figure.set_figheight(figure.get_figheight() + spare)
    for ax, panel in panels.items():
        _wrap_rows(ax, panel)
        for name in panel.labels.line_names:
            _wrap(name, _LINE_NAME_SHARE * _width_of(ax), panel)
        if panel.note is not None:
            _wrap(panel.note, _width_of(ax) / 2, panel)  # until its real room is known
        if panel.legend and (legend := ax.get_legend()):
            legend.remove()  # it may be too wide for the figure's new size
    for _ in range(_PASSES):
        figure.draw_without_rendering()
        for ax, panel in panels.items():
            _fit_panel(ax, panel)
        if may_grow:
            figure.draw_without_rendering()
            _set_height(figure, panels)
    if any(panel.labels.line_names or panel.labels.values for panel in panels.values()):
        figure.draw_without_rendering()
        for ax, panel in panels.items():
            panel.labels.fit(ax, is_final=True)


def _width_of(ax: Axes) -> float:
    """Return the pixels of the figure's width that fall to this panel."""
    beside = spec.get_gridspec().ncols if (spec := ax.get_subplotspec()) else 1
    return float(figure_of(ax).bbox.width / beside)


def _set_height(figure: Figure, panels: Mapping[Axes, Panel]) -> None:
    def missing(ax: Axes, panel: Panel) -> float:
        lines = max((label.get_text().count("\n") + 1 for label in ax.get_yticklabels()), default=1)
        for_names = len(panel.rows) * (lines + 0.5) * SETTINGS["font.size"] / _POINTS_PER_INCH
        shapely = 0 if panel.rows else 0.52 * ax.bbox.width / figure.dpi
        stacked = spec.get_gridspec().nrows if (spec := ax.get_subplotspec()) else 1
        wanted = max(panel.scale * max(panel.height, for_names, 0.6), shapely)
        return float(wanted - ax.bbox.height / figure.dpi) * stacked

    figure.set_figheight(figure.get_figheight() + max(missing(*each) for each in panels.items()))


def _fit_panel(ax: Axes, panel: Panel) -> None:
    _fit_columns(ax, panel)
    panel.labels.fit(ax)
    _wrap(ax.xaxis.label, ax.bbox.width, panel)
    _wrap(ax.yaxis.label, max(ax.bbox.height, 0.6 * panel.scale * figure_of(ax).dpi), panel)
    # Title and legend start above the y axis's labels, which leaves them more room.
    box = Bbox.union([ax.bbox, ax.yaxis.get_tightbbox() or ax.bbox])
    box.x1 = max([box.x1, *(name.get_window_extent().x1 for name in panel.labels.line_names)])
    box.y1 += figure_of(ax).dpi / _POINTS_PER_INCH
    start, top = ax.transAxes.inverted().transform((box.x0, box.y1))
    room = _TITLE_SHARE * box.width
    above = box.y1 - ax.bbox.y1 + _place_legend(ax, panel, (start, top), room)
    points = _POINTS_PER_INCH / figure_of(ax).dpi
    pad, text = _GAP * panel.scale + above * points, title_of(ax)
    size = SETTINGS["axes.titlesize"] * panel.scale
    with styled():
        ax.set_title("", loc="center")
        title = ax.set_title(text, pad=pad, x=start, fontsize=size, parse_math=False)
    _wrap(title, room, panel)
    if panel.note is not None:
        below = Bbox.union([ax.bbox, ax.xaxis.get_tightbbox() or ax.bbox]).y0 - ax.bbox.y0
        panel.note.xy, panel.note.xyann = (start, 0), (0, below * points - _GAP * panel.scale)
        _wrap(panel.note, room, panel)


def _place_legend(ax: Axes, panel: Panel, corner: tuple[float, float], room: float) -> float:
    """Put the legend above the axes, in as few rows as fit. Return its height."""
    names, handles = list(panel.legend), list(panel.legend.values())
    if not names:
        return 0
    for columns in range(len(names), 0, -1):
        with styled():
            legend = ax.legend(
                handles,
                ["name"] * len(names),  # matplotlib would hide a name that starts with _
                ncols=columns,
                loc="lower left",
                bbox_to_anchor=corner,
                fontsize=SETTINGS["legend.fontsize"] * panel.scale,
                borderaxespad=0,
                borderpad=0.4,
            )
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set_text(name)
            _wrap(text, 0.8 * room, panel)
        if legend.get_window_extent().width <= room:
            break
    return legend.get_window_extent().height


def _wrap_rows(ax: Axes, panel: Panel) -> None:
    labels = ax.get_yticklabels()
    if panel.rows and len(labels) == len(panel.rows):
        for label in labels:
            _wrap(label, _LABEL_SHARE * _width_of(ax), panel)
        ax.set_yticks(ax.get_yticks(), [label.get_text() for label in labels])


def _fit_columns(ax: Axes, panel: Panel) -> None:
    """Wrap the columns' names, or slant them if a word is too long; shrink the cells' text."""
    if not panel.columns:
        return
    room, labels = 0.9 * ax.bbox.width / panel.columns, ax.get_xticklabels()
    plt.setp(labels, rotation=0, ha="center", rotation_mode="anchor")
    if len(labels) == panel.columns:
        names = [panel.unwrapped.get(label.get_text(), label.get_text()) for label in labels]
        for label in labels:
            _wrap(label, room, panel)
        wrapped = [label.get_text() for label in labels]
        fits = all(
            a.split() == b.split() and a.count("\n") < 3
            for a, b in zip(wrapped, names, strict=True)
        )
        plt.setp(labels, rotation=0 if fits else 45, ha="center" if fits else "right")
        ax.set_xticks(ax.get_xticks(), wrapped if fits else names)
    if panel.cells:
        boxes = np.array([cell.get_window_extent().size for cell in panel.cells]).clip(min=1)
        cell_size = (room, 0.9 * ax.bbox.height / len(panel.rows))
        size = float(panel.cells[0].get_fontsize()) * (cell_size / boxes).min()
        plt.setp(panel.cells, fontsize=min(size, SETTINGS["font.size"] * panel.scale))


def _wrap(text: Text, room: float, panel: Panel) -> None:
    """Break `text` into lines of at most `room` pixels, starting from how it was first written."""
    original = panel.unwrapped.get(text.get_text(), text.get_text())
    text.set_text(original)
    letters = max(map(len, original.split("\n")))
    while letters > 1 and (length := _length(text)) > room:
        longest = max(map(len, text.get_text().split("\n")))
        letters = max(1, min(letters - 1, int(longest * room / length) + 2))
        text.set_text("\n".join(textwrap.fill(line, letters) for line in original.split("\n")))
    panel.unwrapped[text.get_text()] = original


def _length(text: Text) -> float:
    box = text.get_window_extent()
    return box.height if text.get_rotation() == 90 else box.width
