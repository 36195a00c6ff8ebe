"""The dice of a layout, and which die shows which tile of a roll."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from rummisim._core.compiler.jit import Record
from rummisim._core.dice import scores as core
from rummisim.positions.notation import parse_tiles
from rummisim.rules import as_rules
from rummisim.tiles import Tile, Tiles

Layout = tuple[str, ...]


def code(tile: Tile) -> int:
    return tile.color << core.COLOR_SHIFT | tile.number


TILE_OF_CODE = {
    code(tile): tile for tile in parse_tiles("R1-13 B1-13 K1-13 O1-13 J", as_rules("standard"))
}


@lru_cache(maxsize=32)
def dice_of(layout: Layout) -> tuple[Tiles, ...]:
    return tuple(parse_tiles(faces, as_rules("standard")) for faces in layout)


def shape_of(layout: Layout) -> tuple[int, ...]:
    """Return the shape of a table with an entry for every roll."""
    return tuple(map(len, dice_of(layout)))


def packed(layout: Layout) -> Record:
    record = np.zeros(1, core.LAYOUT)[0]
    record["sides"] = shape_of(layout)
    for die, faces in enumerate(dice_of(layout)):
        record["faces"][die, : len(faces)] = [code(face) for face in faces]
    return record


def in_order_of_dice(roll: Tiles, layout: Layout) -> Tiles:
    """Return nine tiles as the dice must show them. An order that fits is taken as meant."""
    dice = dice_of(layout)
    if all(tile in faces for tile, faces in zip(roll, dice, strict=True)):
        return roll
    ways = _ways(sorted(roll), dice, ())
    first = next(ways, None)
    if first is None:
        raise ValueError(
            f"these dice cannot show {roll}: {_obstacle(roll, dice)}. Set dice_layout to your own "
            "dice, or just score the roll, with no rerolls"
        )
    if next(ways, None) is not None:
        raise ValueError(
            f"these dice can show {roll} in more than one way; give the tiles in the order of "
            "dice_layout"
        )
    return Tiles(first)


def _ways(
    left: list[Tile], dice: tuple[Tiles, ...], shown: tuple[Tile, ...]
) -> Iterator[tuple[Tile, ...]]:
    """Yield each way to go on from `shown`. Dice that are alike take their tiles in order."""
    if not left:
        yield shown
        return
    faces = dice[len(shown)]
    alike = [tile for tile, other in zip(shown, dice, strict=False) if other == faces]
    for tile in dict.fromkeys(faces):
        if tile in left and not (alike and tile < alike[-1]):
            rest = left.copy()
            rest.remove(tile)
            yield from _ways(rest, dice, (*shown, tile))


def _obstacle(roll: Tiles, dice: tuple[Tiles, ...]) -> str:
    for tile in roll:
        if not any(tile in faces for faces in dice):
            return f"no die has {tile}"
    for number, faces in enumerate(dice, 1):
        if not set(faces) & set(roll):
            return f"die {number} ({faces}) shows none of them"
    return "too many of them are on the same dice"
