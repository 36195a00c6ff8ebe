"""Text beside the data: values at their marks, and names at the ends of lines."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

from rummisim.estimates import Floats

# For each side of a mark: a label's offset in font sizes, its alignment, and its way of retreat.
_SIDES = {
    "right": ((0.5, -0.05), "left", "center", (1, 0)),
    "left": ((-0.5, -0.05), "right", "center", (-1, 0)),
    "above": ((0, 0.45), "center", "bottom", (0, 1)),
    "above left": ((0.2, 0.45), "right", "bottom", (-1, 0.2)),
    "above right": ((-0.2, 0.45), "left", "bottom", (1, 0.2)),
    "below left": ((0.2, -0.5), "right", "top", (-1, -0.2)),
    "below right": ((-0.2, -0.5), "left", "top", (1, -0.2)),
    "below": ((0, -0.5), "center", "top", (0, -1)),
}
ANY_SIDE = tuple(_SIDES)
_ALIGNMENTS = {"left": 0, "bottom": 0, "center": 0.5, "right": 1, "top": 1}
# In font sizes. A label with only one side has a row or a bar to itself, so it may go far.
_STEP, _NEAR, _FAR = 0.25, 1.3, 5
_CLEARANCE = (0.2, 0.03)  # across and up; digits do not fill their line's height
_OVERHANG = 0.5  # above the axes
_BETWEEN_GRID_AND_DATA = 0.9
_LINE_SPACING = 1.15
_MOST_GROWTH = 0.4  # of an axis's span in one pass, should a label be wider than the axes


@dataclass
class Labels:
    values: list[tuple[Annotation, tuple[str, ...]]] = field(default_factory=list)
    line_names: list[Annotation] = field(default_factory=list)
    bar_width: float = 0  # of upright bars, in units of the x axis

    def add_value(
        self, ax: Axes, text: str, place: tuple[float, float], *sides: str, **look: Any
    ) -> None:
        """Write a value on the first of these sides of its mark that has room."""
        if text and np.isfinite(place).all():
            # The box hides the grid behind the digits, but never the data.
            box = {"facecolor": ax.get_facecolor(), "edgecolor": "none", "pad": 0.4}
            own = {"bbox": box, "in_layout": False, "zorder": _BETWEEN_GRID_AND_DATA, **look}
            self.values.append((_annotation(ax, text, place, sides[0], **own), sides))

    def add_line_name(self, ax: Axes, text: str, end: tuple[float, float], color: str) -> None:
        name = _annotation(ax, text, end, "right", color=color, annotation_clip=False)
        self.line_names.append(name)

    def fit(self, ax: Axes, *, is_final: bool = False) -> None:
        """Place the labels. Until the axes are final, their limits grow to hold the values."""
        self._spread_names(ax)
        if self.values:
            if self.bar_width:
                self._turn_to_fit(ax)
            boxes = self._place_values(ax, is_final)
            if boxes and not is_final:
                _make_room(ax, boxes)

    def _turn_to_fit(self, ax: Axes) -> None:
        """Write all values upwards if any is wider than its bar."""
        for label, _ in self.values:
            label.set(visible=True, rotation=0)
        widest = max(label.get_window_extent().width for label, _ in self.values)
        if widest > 0.8 * self.bar_width * ax.bbox.width / abs(ax.viewLim.width):
            for label, _ in self.values:
                label.set_rotation(90)

    def _place_values(self, ax: Axes, stay_inside: bool) -> list[Bbox]:
        """Move each value clear of lines, marks and other text, or else leave it out."""
        ours = [label for label, _ in self.values]
        taken = [text.get_window_extent() for text in ax.texts if text not in ours]
        others, strokes = len(taken), _strokes(ax)
        for label, sides in self.values:
            label.set_visible(True)
            if not ax.viewLim.padded(1e-9).contains(*label.xy):
                continue
            em = float(label.get_fontsize()) * ax.figure.dpi / 72
            size, mark = label.get_window_extent().size, ax.transData.transform(label.xy)
            room = Bbox.from_extents(*ax.bbox.min, ax.bbox.xmax, ax.bbox.ymax + _OVERHANG * em)
            distances = np.arange(0, _NEAR if sides[1:] else _FAR, _STEP)
            for distance, side in ((each, side) for each in distances for side in sides):
                start, across, up, retreat = _SIDES[side]
                offset = np.add(start, distance * np.array(retreat))
                corner = (
                    mark + offset * em - np.multiply(size, (_ALIGNMENTS[across], _ALIGNMENTS[up]))
                )
                box = Bbox([corner, corner + size]).padded(*np.multiply(_CLEARANCE, em))
                is_inside = room.contains(*box.min) and room.contains(*box.max)
                is_clear = not box.count_overlaps(taken) and not _crosses(strokes, box)
                if is_clear and (is_inside or not stay_inside):
                    label.xyann = tuple(offset)
                    label.set(horizontalalignment=across, verticalalignment=up)
                    taken.append(box)
                    break
            else:
                label.set_visible(False)
        return taken[others:]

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
    offset, across, up, _ = _SIDES[side]
    return ax.annotate(text, place, offset, textcoords="offset fontsize", ha=across, va=up, **more)


def _make_room(ax: Axes, boxes: list[Bbox]) -> None:
    """Widen the axes' limits until they hold these boxes."""
    spare = ax.figure.dpi / 24
    corners = ax.transAxes.inverted().transform(Bbox.union(boxes).padded(spare).get_points())
    low = np.clip(corners[0], -_MOST_GROWTH, 0)
    high = np.clip(corners[1], 1, 1 + _MOST_GROWTH)
    (left, bottom), (right, top) = (ax.transAxes - ax.transData).transform([low, high])
    ax.set_xlim(left, right)
    if not ax.yaxis_inverted():  # named rows leave their own room
        ax.set_ylim(bottom, top)


def _strokes(ax: Axes) -> Floats:
    """Return the drawn data as segments in pixels: x0, y0, x1, y1 and half the thickness."""
    found = [np.empty((0, 5))]

    def add(starts: Any, ends: Any, points: Any) -> None:
        reach = np.full(len(starts), np.max(points) * ax.figure.dpi / 144)
        found.append(np.column_stack([starts, ends, reach]))

    for line in ax.lines:
        path: Any = line.get_transform().transform(line.get_path().vertices)
        if line.get_linestyle() != "None":
            add(path[:-1], path[1:], line.get_linewidth())
        if line.get_marker() not in ("", "None"):
            add(path, path, line.get_markersize() + line.get_markeredgewidth())
    for whiskers in (each for each in ax.collections if isinstance(each, LineCollection)):
        for whisker in whiskers.get_paths():
            path = whiskers.get_transform().transform(whisker.vertices)
            add(path[:-1], path[1:], whiskers.get_linewidth())
    for bar in ax.patches:
        path = bar.get_verts()
        add(path[:-1], path[1:], 0)
    strokes = np.vstack(found)
    return np.asarray(strokes[np.isfinite(strokes).all(axis=1)])


def _crosses(strokes: Floats, box: Bbox) -> bool:
    """Say whether any segment is within both of the box's spans for some part of its length."""
    start, reach = strokes[:, :2], strokes[:, 4:]
    along = strokes[:, 2:4] - start
    along[along == 0] = 1e-9
    ends = np.array([box.min - reach - start, box.max + reach - start]) / along
    enters, leaves = ends.min(axis=0).max(axis=1), ends.max(axis=0).min(axis=1)
    return bool((np.maximum(enters, 0) <= np.minimum(leaves, 1)).any())
