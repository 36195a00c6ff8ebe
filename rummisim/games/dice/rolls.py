"""A roll and its best reading."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from rummisim._core.compiler.jit import Record
from rummisim._core.dice import scores as core
from rummisim.games.dice.layouts import code
from rummisim.positions.pictures.html_parts import picture, row, sets
from rummisim.tiles import JOKER, Table, Tile, Tiles

BONUSES = ("crossing", "three_groups", "two_colors", "run_of_nine")  # by the kernel's code, from 1
_IN_WORDS = {
    "crossing": "all nine in crossing sets",
    "three_groups": "three groups",
    "two_colors": "runs in two colours",
    "run_of_nine": "a run of nine",
}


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
        return picture(self._worth(), reading_html(self))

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


def mask_of(dice: Iterable[int]) -> int:
    return sum(1 << die for die in set(dice))


def _laid_out(run: tuple[int, ...], dice: Tiles, numbers: dict[int, int]) -> list[Tile]:
    """Put a run in order, around the dice whose `numbers` are settled."""
    settled = {numbers[die]: dice[die] for die in run if die in numbers}
    start = min([*settled, core.NUMBERS + 1 - len(run)])
    return [settled.get(number, JOKER) for number in range(start, start + len(run))]


def scorer_of(dice: Tiles) -> Record:
    scorer = np.zeros(1, core.SCORER)[0]
    scorer["faces"] = [code(tile) for tile in dice]
    return scorer


def sets_html(roll: Roll) -> str:
    return sets("Sets", Table([*roll.runs, *roll.groups]))


def reading_html(roll: Roll) -> str:
    return row("Dice", roll.dice) + sets_html(roll)
