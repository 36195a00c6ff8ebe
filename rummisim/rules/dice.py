"""Which switches the dice game has, and the faces of its dice."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from rummisim._base.checks import quoted
from rummisim.tiles import Tile, undeclared
from rummisim.tiles.box import Box
from rummisim.tiles.grammar import read_line, tidy
from rummisim.tiles.vocabulary import LINE_BREAK

SWITCHES = ("players", "dice_layout")
LAYOUT: tuple[str, ...] = (
    "R1 R10 B6 K2 K11 O7",
    "R2 R11 B7 K3 K12 O8",
    "R3 R12 B8 K4 K13 O9",
    "R4 R13 B9 K5 O1 O10",
    "R5 B1 B10 K6 O2 O11",
    "R6 B2 B11 K7 O3 O12",
    "R7 B3 B12 K8 O4 O13",
    "R8 B4 B13 K9 O5 J",
    "R9 B5 K1 K10 O6 J",
)
MAX_FACES, MAX_JOKERS = 6, 9

_LONGEST_DIE = 1000  # characters
_BETWEEN_DICE = re.compile(r"[\r\n;/|]")


def checked_layout(layout: object) -> tuple[str, ...]:
    """Return each die's faces as sorted plain text, from a list of dice or from one text."""
    dice = []
    for number, die in enumerate(_dice_of(layout), 1):
        try:
            faces = sorted(_faces_of(die))
        except ValueError as error:
            raise ValueError(f"dice_layout, die {number}: {error}") from None
        if not 1 <= len(faces) <= MAX_FACES:
            raise ValueError(
                f"dice_layout, die {number}: a die has 1 to {MAX_FACES} faces, got {len(faces)}"
            )
        dice.append(faces)
    if (jokers := sum(face.is_joker for faces in dice for face in faces)) > MAX_JOKERS:
        raise ValueError(f"dice_layout may have {MAX_JOKERS} jokers at most, got {jokers}")
    return tuple(" ".join(map(str, faces)) for faces in dice)


def conflicts(rules: Box) -> Iterator[str]:
    if rules.players > 4:
        yield f"dice is for 1 to 4 players, got {rules.players}"


def _faces_of(die: object) -> list[Tile]:
    if isinstance(die, Iterable) and not isinstance(die, str | Mapping | bytes):
        faces = islice(die, _LONGEST_DIE)
        die = ", ".join(str(undeclared(each) if isinstance(each, Tile) else each) for each in faces)
    if not isinstance(die, str | Tile) or len(str(die)) > _LONGEST_DIE:
        raise ValueError(f"expected faces such as {LAYOUT[0]!r}, got {quoted(die)}")
    lines = LINE_BREAK.split(tidy(str(die)))
    tiles = [tile for line in lines for piece in read_line(line, Box()) for tile in piece]
    if any(tile.declared for tile in tiles):
        raise ValueError("a joker on a die cannot be declared; leave out the '='")
    return tiles


def _dice_of(layout: object) -> list[Any]:
    if isinstance(layout, str):
        parts = _BETWEEN_DICE.split(layout.strip())
        dice = [part for part in (parts if len(parts) > 1 else layout.split(",")) if part.strip()]
    elif isinstance(layout, Iterable) and not isinstance(layout, Mapping | bytes | set | frozenset):
        dice = list(islice(layout, len(LAYOUT) + 1))
    else:
        dice = []
    if len(dice) != len(LAYOUT):
        raise ValueError(
            f"dice_layout must list the faces of {len(LAYOUT)} dice, as in "
            f"{LAYOUT[0]!r}, {LAYOUT[1]!r} and so on; got {quoted(layout)}"
        )
    return dice
