"""Copy the README's figure from its notebook: ./run python docs/readme_figure.py"""

import base64
from pathlib import Path

import nbformat

DOCS = Path(__file__).parent
cells = nbformat.read(DOCS.parent / "notebooks/05-how-should-you-play.ipynb", as_version=4).cells
outputs = (output.get("data", {}) for cell in cells for output in cell.get("outputs", ()))
first = next(data["image/png"] for data in outputs if "image/png" in data)
(DOCS / "habits.png").write_bytes(base64.b64decode(first))
