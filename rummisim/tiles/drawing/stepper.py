"""A film as HTML. It holds a still picture, which stepper.js replaces where scripts run."""

import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from typing import Any

from rummisim.tiles.drawing import html, svg
from rummisim.tiles.drawing.frames import BAR, LINE, Frame, Spot, boards_of
from rummisim.tiles.drawing.layout import ACROSS, Sheet, place_face
from rummisim.tiles.drawing.scene import Face


def stepper_html(frames: Sequence[Frame], title: str, note: str, start: int | None) -> str:
    """Without a `start`, the film opens at its first frame, and the still picture is its last."""
    data = {"title": title, "note": note, "start": start or 0, **_pictures(frames)}
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    attribute = escape(text, quote=False).replace("'", "&#39;")
    still = html.scene_html(frames[-1 if start is None else start].still())
    script = files(__package__).joinpath("stepper.js").read_text("utf-8")
    return (
        f"<div><rummisim-film data-film='{attribute}'>"
        f"{html.page(html.title_html(title) + still + html.label_html(note))}"
        f"</rummisim-film><script>{script}</script></div>"
    )


def _pictures(frames: Sequence[Frame]) -> dict[str, Any]:
    """List each spot, face and piece of a face once, and refer to it by its number."""
    spots: dict[Spot, int] = {}
    faces: dict[Face | None, int] = {None: 0}
    pieces: dict[str, int] = {}
    boards = boards_of(frames)
    return {
        "pitch": (ACROSS, LINE),
        "bar": BAR,
        "seats": len(frames[0].seats),
        "boards": [(board.width, board.height) for board in boards],
        "frames": [
            {
                "title": frame.title,
                "lines": frame.lines,
                "mover": frame.mover,
                "chances": frame.chances,
                "labels": [section.label for section in frame.sections],
                "spots": [[_number(spots, spot) for spot in board.spots[now]] for board in boards],
            }
            for now, frame in enumerate(frames)
        ],
        "spots": [
            (spot.corner, spot.plate[:6], [[_number(faces, f) for f in r] for r in spot.block.rows])
            for spot in spots
        ],
        "faces": [[_number(pieces, piece) for piece in _pieces(face)] for face in faces],
        "spoken": [face and face.spoken for face in faces],
        "pieces": list(pieces),
    }


def _number(listed: dict[Any, int], item: object) -> int:
    return listed.setdefault(item, len(listed))


def _pieces(face: Face | None) -> list[str]:
    sheet = Sheet()
    if face:
        place_face(sheet, face, 0, 0)
    return svg.elements(sheet, "currentColor")
