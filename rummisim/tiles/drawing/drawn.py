"""What everything that has a picture can do: show in a notebook, sit in a plot, and be saved."""

import io
from pathlib import Path

from rummisim._base.checks import flag, quoted, whole_number
from rummisim._base.files import PathLike, as_path, saved
from rummisim._base.slow_types import Axes
from rummisim.tiles.drawing import html
from rummisim.tiles.drawing.scene import INK_AND_PAPER, Scene, Sheet, lay_out, svg

_COLUMNS = 20
_FORMATS = (".svg", ".png", ".pdf")


class Drawn:
    __slots__ = ()

    def _scene(self) -> Scene:
        raise NotImplementedError

    def _repr_html_(self) -> str:
        return html.picture(self._scene())

    def plot(self, ax: Axes | None = None, *, columns: int = _COLUMNS) -> Axes:
        """Draw the picture with matplotlib, and return its axes.

        Parameters
        ----------
        ax
            The axes to fill, such as `other.inset_axes([0.5, 0.8, 0.45, 0.15])` for a picture
            inside a plot. By default a new figure is made.
        columns
            About how many tiles fit on a line.
        """
        import matplotlib.axes  # Deferred: it is slow to import.
        from matplotlib import pyplot

        from rummisim.tiles.drawing import axes

        sheet = self._sheet(columns)
        if ax is None:
            inches = sheet.width / axes.PIXELS_PER_INCH, sheet.height / axes.PIXELS_PER_INCH
            ax = pyplot.figure(figsize=inches, layout="none").add_axes((0, 0, 1, 1))
        elif not isinstance(ax, matplotlib.axes.Axes):
            raise ValueError(f"ax must be matplotlib's Axes, got {type(ax).__name__}")
        axes.draw(sheet, ax, ink=pyplot.rcParams["text.color"])
        return ax

    def save(
        self, path: PathLike, *, columns: int = _COLUMNS, dark: bool = False, dpi: int = 192
    ) -> Path:
        """Write the picture to a file, and return its path.

        Parameters
        ----------
        path
            A name that ends in .svg, .png or .pdf. A file of that name is replaced.
        columns
            About how many tiles fit on a line.
        dark
            Whether to draw it for a dark page.
        dpi
            The sharpness of a PNG, from 24 to 600. At 96 a tile is 30 pixels wide.
        """
        file, sheet = as_path(path), self._sheet(columns)
        ink, paper = INK_AND_PAPER[flag("dark", dark)]
        dpi, suffix = whole_number("dpi", dpi, 24, 600), file.suffix.lower()
        if suffix not in _FORMATS:
            raise ValueError(
                f"a picture's file must end in {', '.join(_FORMATS)}, got {quoted(file.name)}"
            )
        if suffix == ".svg":
            scene = self._scene()
            spoken = [block.spoken for section in scene.sections for block in section.blocks]
            description = "; ".join(filter(None, [scene.title, *spoken]))
            content = svg(sheet, description=description, ink=ink, paper=paper).encode()
        else:
            content = _rendered(sheet, suffix, ink, paper, dpi)
        return saved(file, content)

    def _sheet(self, columns: int) -> Sheet:
        return lay_out(self._scene(), whole_number("columns", columns, 3, 320))


def _rendered(sheet: Sheet, suffix: str, ink: str, paper: str, dpi: int) -> bytes:
    from matplotlib.figure import Figure

    from rummisim.tiles.drawing import axes

    inches = sheet.width / axes.PIXELS_PER_INCH, sheet.height / axes.PIXELS_PER_INCH
    figure, content = Figure(figsize=inches), io.BytesIO()
    figure.set_layout_engine("none")  # whatever the user's settings say
    axes.draw(sheet, figure.add_axes((0, 0, 1, 1)), ink=ink)
    figure.savefig(content, format=suffix[1:], dpi=dpi, facecolor=paper)
    return content.getvalue()
