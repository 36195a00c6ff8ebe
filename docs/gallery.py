"""A Sphinx extension that shows each notebook as a card, and folds the essays' code away."""

from base64 import b64encode
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

import rummisim as rs

_ABOUT_THEIR_CODE = ("tour", "write-a-bot", "your-own-table")


class Gallery(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        paths = sorted(Path(self.env.srcdir, "notebooks").glob("*.ipynb"))
        for path in paths:
            self.env.note_dependency(path)
        cards = "".join(map(_card, paths))
        return [nodes.raw("", f'<div class="gallery">{cards}</div>', format="html")]


def _card(path: Path) -> str:
    cells = nbformat.read(path, as_version=4).cells
    title = cells[0].source.splitlines()[0].lstrip("# ")
    outputs = (output.get("data", {}) for cell in cells for output in cell.get("outputs", ()))
    figure = next((data["image/png"] for data in outputs if "image/png" in data), None)
    image = f'<img alt="" src="data:image/png;base64,{figure or _some_tiles()}">'
    return f'<a href="../notebooks/{path.stem}.html">{image}<span>{escape(title)}</span></a>'


def _some_tiles() -> str:
    """Return a picture, in base 64, for a notebook that has no figure."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "tiles.png")
        rs.picture("R6 B7 K1 J", table="R3-5, K7 O7 R7").save(path)
        return b64encode(path.read_bytes()).decode()


def _fold_code(app: Sphinx, page: str, source: list[str]) -> None:
    if page.startswith("notebooks/") and not page.endswith(_ABOUT_THEIR_CODE):
        notebook = nbformat.reads(source[0], as_version=4)
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.metadata["tags"] = sorted({*cell.metadata.get("tags", ()), "hide-input"})
        source[0] = nbformat.writes(notebook)


def setup(app: Sphinx) -> None:
    app.connect("source-read", _fold_code)
    app.add_directive("gallery", Gallery)
