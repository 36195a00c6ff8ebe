"""Text beside the data: values at their marks, and names at the ends of lines."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

_SIDES = {
    "right": ((0.5, -0.05), "left", "center"),
    "left": ((-0.5, -0.05), "right", "center"),
    "above": ((0, 0.45), "center", "bottom"),
    "above left": ((0.2, 0.45), "right", "bottom"),
    "above right": ((-0.2, 0.45), "left", "bottom"),
    "below left": ((0.2, -0.5), "right", "top"),
    "below right": ((-0.2, -0.5), "left", "top"),
    "below": ((0, -0.5), "center", "top"),
}
_LINE_SPACING = 1.15
_MOST_GROWTH = 0.4  # of an axis's span in one pass, should a label be wider than the axes


@dataclass
class Labels:
    values: list[Annotation] = field(default_factory=list)
    line_names: list[Annotation] = field(default_factory=list)

    def add_value(
        self, ax: Axes, text: str, place: tuple[float, float], side: str, **look: Any
    ) -> None:
        if text and np.isfinite(place).all():
            # The box hides any grid line or fair line behind the digits, but never the data.
            box = {"facecolor": ax.get_facecolor(), "edgecolor": "none", "pad": 0.4}
            own = {"bbox": box, "in_layout": False, **look}
            self.values.append(_annotation(ax, text, place, side, **own))

    def add_line_name(self, ax: Axes, text: str, end: tuple[float, float], color: str) -> None:
        name = _annotation(ax, text, end, "right", color=color, annotation_clip=False)
        self.line_names.append(name)

    def fit(self, ax: Axes) -> None:
        for label in self.values:
            label.set_visible(True)
        self._make_room(ax)
        self._hide_crowded()
        self._spread_names(ax)

    def _make_room(self, ax: Axes) -> None:
        """Widen the axes' limits until they hold the value labels."""
        shown = [label for label in self.values if ax.viewLim.padded(1e-9).contains(*label.xy)]
        if not shown:
            return
        boxes = [label.get_window_extent().padded(2) for label in shown]
        corners = ax.transAxes.inverted().transform(np.vstack([box.get_points() for box in boxes]))
        low = np.clip(corners.min(axis=0), -_MOST_GROWTH, 0)
        high = np.clip(corners.max(axis=0), 1, 1 + _MOST_GROWTH)
        (left, bottom), (right, top) = (ax.transAxes - ax.transData).transform([low, high])
        ax.set_xlim(left, right)
        if not ax.yaxis_inverted():  # named rows leave their own room
            ax.set_ylim(bottom, top)

    def _hide_crowded(self) -> None:
        """Leave out a value that would be written over another."""
        taken: list[Bbox] = []
        for label in self.values:
            box = label.get_window_extent().expanded(0.9, 0.7)
            label.set_visible(not any(map(box.overlaps, taken)))
            taken += [box] * label.get_visible()

    def _spread_names(self, ax: Axes) -> None:
        """Move names apart by as little as possible, in the order of their lines' ends."""
        names = sorted(self.line_names, key=lambda name: name.xy[1])
        if not names:
            return
        ends = ax.transData.transform([name.xy for name in names])[:, 1]
        heights = np.array([name.get_window_extent().height for name in names]) * _LINE_SPACING
        stacked = np.cumsum(heights) - heights / 2
        # The average of pushing all upwards and all downwards keeps them apart and centred.
        slack = ends - stacked
        shift = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
        shift = np.maximum(
            np.minimum(shift, ax.bbox.y1 - heights.sum()), ax.bbox.y0 - heights[0] / 2
        )
        for name, pixels in zip(names, stacked + shift - ends, strict=True):
            size = float(name.get_fontsize()) * ax.figure.dpi / 72
            name.xyann = (0.7, pixels / size)


def _annotation(ax: Axes, text: str, place: Any, side: str, **more: Any) -> Annotation:
    offset, across, up = _SIDES[side]
    return ax.annotate(text, place, offset, textcoords="offset fontsize", ha=across, va=up, **more)
