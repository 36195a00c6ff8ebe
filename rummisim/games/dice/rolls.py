"""The dice of a layout, which die shows which tile of a roll, and the roll's best reading."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from rummisim._core.compiler.jit import Record
from rummisim._core.dice import scores as core
from rummisim.positions import pictures
from rummisim.positions.notation import parse_tiles
from rummisim.rules import as_rules
from rummisim.tiles import JOKER, Table, Tile, Tiles
from rummisim.tiles.drawing import html
from rummisim.tiles.drawing.scene import Scene, Section

Layout = tuple[str, ...]
BONUSES = ("crossing", "three_groups", "two_colors", "run_of_nine")  # by the kernel's code, from 1
_IN_WORDS = {
    "crossing": "all nine in crossing sets",
    "three_groups": "three groups",
    "two_colors": "runs in two colours",
    "run_of_nine": "a run of nine",
}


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


@dataclass(frozen=True, kw_only=True, repr=False)
class Roll:
    """Nine dice and what they score.

    Attributes
    ----------
    dice
        The nine faces.
    points
        The score of their best reading.
    bonus
        "crossing", "three_groups", "two_colors", "run_of_nine" or None.
    runs, groups
        The sets of that reading.
    """

    dice: Tiles
    points: int
    bonus: str | None
    runs: Table
    groups: Table

    def __str__(self) -> str:
        sets = Table([*self.runs, *self.groups])
        return f"{self._worth()}: {sets}" if sets else self._worth()

    def __repr__(self) -> str:
        return f"<Roll {self.dice}. {self}>"

    def _repr_html_(self) -> str:
        return html.picture(Scene((pictures.row("Dice", self.dice), self._sets()), self._worth()))

    def _sets(self) -> Section:
        return pictures.sets("Sets", Table([*self.runs, *self.groups]))

    def _worth(self) -> str:
        return f"{self.points} points{f' for {_IN_WORDS[self.bonus]}' if self.bonus else ''}"


def read_roll(dice: Tiles) -> Roll:
    """Score nine tiles of the standard box."""
    scorer = scorer_of(dice)
    core.score(scorer)
    runs, groups = (
        [(places(mask), line) for mask, line, _ in scorer[kind]["best"].tolist() if mask]
        for kind in ("runs", "groups")
    )
    numbers = {die: tile.number for die, tile in enumerate(dice) if not tile.is_joker}
    numbers |= {die: number for members, number in groups for die in members}
    return Roll(
        dice=dice,
        points=int(scorer["points"]),
        bonus=(None, *BONUSES)[scorer["bonus"]],
        runs=Table(_laid_out(members, dice, numbers) for members, _ in runs),
        groups=Table(sorted(dice[die] for die in members) for members, _ in groups),
    )


def places(mask: int) -> tuple[int, ...]:
    return tuple(die for die in range(core.DICE) if mask >> die & 1)


def _laid_out(run: tuple[int, ...], dice: Tiles, numbers: dict[int, int]) -> list[Tile]:
    """Put a run in order, around the dice whose `numbers` are settled."""
    settled = {numbers[die]: dice[die] for die in run if die in numbers}
    start = min([*settled, core.NUMBERS + 1 - len(run)])
    return [settled.get(number, JOKER) for number in range(start, start + len(run))]


def scorer_of(dice: Tiles) -> Record:
    scorer = np.zeros(1, core.SCORER)[0]
    scorer["faces"] = [code(tile) for tile in dice]
    return scorer
