"""A film: its frames, the places that keep its sets still between them, and its HTML.

The whole game is known, so each set gets a place that is free for as long as it lasts, with room
for all that it will grow into.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from itertools import count, product
from typing import Any, NamedTuple

from rummisim.tiles.drawing import html, scene
from rummisim.tiles.drawing.scene import ACROSS, Block, Box, Face, Scene, Section, Sheet

COLUMNS = 18
LINE = scene.DOWN + 10  # from one row of tiles to the next, with room for their badges
BAR = "#29f"
_LEFT, _TOP = 4, 9
_TINT = "#8885"  # see-through, to suit a light page and a dark one


class Frame(NamedTuple):
    """One moment. Every frame of a film has as many `seats`, and as many `shared` sections."""

    title: str
    seats: tuple[Section, ...]
    shared: tuple[Section, ...]
    lines: tuple[str, ...] = ()
    mover: int | None = None
    chances: tuple[tuple[float, str], ...] = ()  # each seat's, as a share and in words

    @property
    def sections(self) -> tuple[Section, ...]:
        return self.seats + self.shared

    def still(self) -> Scene:
        seats = [
            seat._replace(label=f"{seat.label}: {words}")
            for seat, (_, words) in zip(self.seats, self.chances, strict=False)
        ]
        return Scene((*(seats or self.seats), *self.shared), self.title, self.lines)


class Spot(NamedTuple):
    """A block, with its first tile `halves` of a tile from the left, in `row`."""

    block: Block
    halves: int
    row: int

    @property
    def corner(self) -> tuple[int, int]:
        return _LEFT + self.halves * ACROSS // 2, _TOP + self.row * LINE

    @property
    def plate(self) -> Box:
        """What lies under a set, to part it from its neighbours."""
        (x, y), rows = self.corner, self.block.rows
        return Box(x - 4, y - 4, len(rows[0]) * ACROSS + 6, len(rows) * LINE - 4, 7, _TINT, "none")


class Board(NamedTuple):
    """One section through the whole film: its size in pixels, and each frame's spots."""

    width: int
    height: int
    spots: list[list[Spot]]


def boards_of(frames: Sequence[Frame]) -> list[Board]:
    return [_board(sections) for sections in zip(*(f.sections for f in frames), strict=True)]


def _board(sections: Sequence[Section]) -> Board:
    if sections[0].underlined:
        spots = _placed(_lives(sections), len(sections))
    else:
        spots = [[Spot(row.wrapped(COLUMNS), 0, 0) for row in each.blocks] for each in sections]
    plates = [spot.plate for frame in spots for spot in frame]
    width = max([COLUMNS * ACROSS + 6, *(plate.x + plate.width for plate in plates)])
    height = max([LINE + 1, *(plate.y + plate.height for plate in plates)])
    return Board(int(width), int(height), spots)


_Life = dict[int, Spot]  # a set in each frame that has it, placed relative to how it began


def _lives(sections: Sequence[Section]) -> list[_Life]:
    """Follow each set. It is carried on by the block that keeps most of its tiles unmarked."""
    lives: list[_Life] = []
    for now, section in enumerate(sections):
        living = [life for life in lives if now - 1 in life]
        heirs = [
            (*_likeness(life[now - 1].block, block), old, new)
            for (old, life), (new, block) in product(enumerate(living), enumerate(section.blocks))
        ]
        unplaced = dict(enumerate(section.blocks))
        for (kept, _), (across, down), old, new in sorted(heirs, key=lambda h: h[0], reverse=True):
            if kept > 1 and new in unplaced and now not in living[old]:
                _, halves, row = living[old][now - 1]
                living[old][now] = Spot(unplaced.pop(new), halves + 2 * across, row + down)
        lives += [{now: Spot(block, 0, 0)} for block in unplaced.values()]
    return lives


def _likeness(old: Block, new: Block) -> tuple[tuple[int, int], tuple[int, int]]:
    """Return how alike two blocks are, and the shift of the new one that moves the fewest tiles."""
    before = {(face.look, face.text): (x, y) for x, y, face in old.faces()}
    shifts = Counter(
        (was[0] - x, was[1] - y)
        for x, y, face in new.faces()
        if not face.mark and (was := before.get((face.look, face.text)))
    )
    return (shifts.total(), -len(before)), max(shifts, key=shifts.__getitem__, default=(0, 0))


def _placed(lives: list[_Life], frames: int) -> list[list[Spot]]:
    """Give each set the first place that fits. A mask has a bit for each half of a tile."""
    taken: defaultdict[tuple[int, int], int] = defaultdict(int)  # by frame and row
    spots: list[list[Spot]] = [[] for _ in range(frames)]
    for life in lives:
        left, top = min(s.halves for s in life.values()), min(s.row for s in life.values())
        masks = {
            (now, row - top + down): (2 ** (2 * len(block.rows[0]) + 1) - 1) << (halves - left)
            for now, (block, halves, row) in life.items()
            for down in range(len(block.rows) + block.is_grid)  # On a grid, to touch is to cross.
        }
        room = max(0, 2 * COLUMNS + 1 - max(masks.values()).bit_length())
        x, y = next(
            (x, y)
            for y in count()
            for x in range(room + 1)
            if not any(taken[now, row + y] & mask << x for (now, row), mask in masks.items())
        )
        for (now, row), mask in masks.items():
            taken[now, row + y] |= mask << x
        for now, spot in life.items():
            spots[now].append(Spot(spot.block, spot.halves - left + x, spot.row - top + y))
    return spots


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
        scene.place_face(sheet, face, 0, 0)
    return scene.elements(sheet, "currentColor")
