"""The best reroll of a roll."""

from dataclasses import dataclass

import numpy as np

from rummisim._core.dice.scores import ALL_DICE
from rummisim.games.dice import tables
from rummisim.games.dice.layouts import Layout, dice_of, in_order_of_dice, shape_of
from rummisim.games.dice.rolls import Roll, places, read_roll, reading_html
from rummisim.positions.pictures.html_parts import picture, row
from rummisim.tiles import Tiles


@dataclass(frozen=True, kw_only=True, repr=False)
class Advice:
    """What to do with a roll.

    Attributes
    ----------
    roll
        The roll, with its score as it stands.
    rerolls
        How many are left.
    keep, reroll
        The dice to keep, and those to throw again. Nothing to reroll means stop.
    expected
        The mean score of the turn under best play.
    """

    roll: Roll
    rerolls: int
    keep: Tiles
    reroll: Tiles
    expected: float
    _places: tuple[int, ...]  # of the dice to reroll, in `roll.dice`

    def __str__(self) -> str:
        return f"{self.roll}\n{self._move()}" if self.rerolls else str(self.roll)

    def __repr__(self) -> str:
        return f"<Advice for {self.roll.dice}. {self._move()}>"

    def _repr_html_(self) -> str:
        parts = [reading_html(self.roll)]
        if self.reroll:
            parts += [row("Keep", self.keep), row("Reroll", self.reroll)]
        return picture(f"{self.roll._worth()}. {self._move()}", *parts)

    def _move(self) -> str:
        left = f"With {self.rerolls} reroll{'s' * (self.rerolls != 1)} left"
        if not self.reroll:
            return f"{left}, stop"
        move = f"keep {self.keep} and reroll {self.reroll}" if self.keep else "reroll all nine"
        return f"{left}, {move}: {self.expected:.2f} points on average"


def advise(dice: Tiles, rerolls: int, layout: Layout) -> Advice:
    keep, expected = ALL_DICE, None
    if rerolls:
        dice = in_order_of_dice(dice, layout)
        sides = [faces.index(tile) for faces, tile in zip(dice_of(layout), dice, strict=True)]
        number = np.ravel_multi_index(sides, shape_of(layout))
        keep = int(tables.expert_keeps(layout)[rerolls - 1, number])
        expected = tables.expected_points(layout, sides, keep, rerolls)
    roll, thrown = read_roll(dice), places(~keep)
    return Advice(
        roll=roll,
        rerolls=rerolls,
        keep=Tiles(dice[die] for die in places(keep)),
        reroll=Tiles(dice[die] for die in thrown),
        expected=float(roll.points) if expected is None else expected,
        _places=thrown,
    )
