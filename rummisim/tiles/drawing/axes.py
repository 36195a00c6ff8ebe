"""A sheet in matplotlib. Its words are outlines, so that they shrink and grow with the axes."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.patches import FancyBboxPatch, PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from rummisim.tiles.drawing.scene import Box, Sheet, Words

PIXELS_PER_INCH = 96

OWN_COLOR = "_own color"  # labels what an export must not recolour for its background


class _Tile(FancyBboxPatch):
    """A box whose edge is measured in the sheet's units, and not in points."""

    def __init__(self, box: Box) -> None:
        super().__init__(
            (box.x, box.y),
            box.width,
            box.height,
            f"round,pad=0,rounding_size={box.radius}",
            facecolor=box.fill,
            edgecolor=box.edge,
            linestyle=(0, (2.5, 1.25)) if box.dashed else "solid",
        )
        self._thickness = box.thickness

    def draw(self, renderer: RendererBase) -> Any:
        (left, _), (right, _) = self.get_data_transform().transform([(0, 0), (1, 0)])
        self.set_linewidth(self._thickness * (right - left) / renderer.points_to_pixels(1))
        return super().draw(renderer)


def draw(sheet: Sheet, ax: Axes, *, ink: Any) -> None:
    """Fill `ax` with the sheet, as large as fits without stretching it."""
    for box in sheet.boxes:
        ax.add_artist(_Tile(box)).set_label(OWN_COLOR)
    for color in dict.fromkeys(words.color for words in sheet.words):
        outlines = [_outline(words) for words in sheet.words if words.color == color]
        path = Path.make_compound_path(*outlines)
        patch = ax.add_artist(PathPatch(path, facecolor=color or ink, linewidth=0, snap=False))
        patch.set_label(OWN_COLOR if color else "")
    ax.set(xlim=(0, sheet.width), ylim=(sheet.height, 0), aspect="equal")
    ax.set_axis_off()


def _outline(words: Words) -> Path:
    # This font comes with matplotlib, and has every sign.
    font = FontProperties(family="DejaVu Sans", weight="bold" if words.bold else "normal")
    path = TextPath((0, 0), words.text.replace("$", r"\$"), size=words.size, prop=font)
    across = path.vertices[path.codes != Path.CLOSEPOLY, 0]
    middle = (across.min() + across.max()) / 2 if words.centred else 0
    return Affine2D().scale(1, -1).translate(words.x - middle, words.y).transform_path(path)
