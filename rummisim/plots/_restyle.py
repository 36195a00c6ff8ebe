"""Changing a finished figure's text size and background, including whatever the user added."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection, PathCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text

from rummisim.plots import _layout
from rummisim.tiles.drawing.axes import OWN_COLOR

Color = tuple[float, float, float, float]

_LUMA = np.array([0.30, 0.59, 0.11])
_PALEST_INK = 0.94
_DARKEST_ON_DARK = 0.56  # a colour of less luma is lightened to this
_TICK_POINTS = 3.5


def is_dark(color: Color) -> bool:
    return float(_LUMA @ color[:3]) < 0.5


def enlarge(figure: Figure, scale: float) -> None:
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


def repaint(figure: Figure, background: Color) -> None:
    """Put the figure on this background. On a dark one, greys turn over and colours lighten."""
    flips = is_dark(background) != is_dark(to_rgba(figure.get_facecolor()))

    def ink(color: Any) -> Color:
        *rgb, alpha = to_rgba(color)
        luma, behind = float(_LUMA @ rgb), np.array(background[:3])
        if flips and np.ptp(rgb) < 0.05:
            front, share = (_PALEST_INK, 1 - luma) if is_dark(background) else (0, luma)
            rgb = list(behind + share * (front - behind))
        elif is_dark(background) and luma < _DARKEST_ON_DARK:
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
