"""What a user's dice bot sees, and what it may answer."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from random import Random

from rummisim._checks import whole_number
from rummisim._core.dice.scores import DICE
from rummisim._games.dice.advice import Advice, advise
from rummisim._games.dice.rolls import Roll, read_roll
from rummisim.notation import parse_tiles
from rummisim.rules import Rules, as_rules
from rummisim.tiles import Tile, Tiles


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class View:
    """One choice as its player sees it. The engine makes these; docs/dice.md shows how to use one.

    `dice` are in the order of `rules.dice_layout`, and `rerolls` are those left, 2 or 1. `round`
    counts from 1, and `scores` are the totals so far, by seat.
    """

    rules: Rules
    seat: int
    round: int
    dice: Tiles
    rerolls: int
    scores: tuple[int, ...]
    _seed: int

    @cached_property
    def roll(self) -> Roll:
        """The dice as they would score now."""
        return read_roll(self.dice)

    def solve(self) -> Advice:
        """Return the reroll with the highest mean score, which is what `expert` plays."""
        return advise(self.dice, self.rerolls, self.rules.dice_layout)

    def random(self) -> float:
        """Return a number from 0 up to 1, from a stream that the seed, game and throw decide."""
        return self._random.random()

    @cached_property
    def _random(self) -> Random:
        return Random(self._seed)

    def __repr__(self) -> str:
        return f"<View: seat {self.seat}, round {self.round}, {self.dice}, rerolls={self.rerolls}>"


def dice_to_reroll(view: View, answer: object) -> list[int]:
    """Return the places in `view.dice` that a bot's answer names."""
    if isinstance(answer, Advice):
        if answer.roll.dice != view.dice:
            raise ValueError(f"that advice is for {answer.roll.dice}, not for {view.dice}")
        return list(answer._places)
    if answer is None:
        return []
    if isinstance(answer, str | Tile):
        answer = [answer]
    if isinstance(answer, Mapping | bytes) or not isinstance(answer, Iterable):
        raise ValueError(
            "a dice bot returns the dice to reroll, as tiles or as a list of places from 0 to 8, "
            f"or None to stop; got {reprlib.repr(answer)}"
        )
    items = list(islice(answer, DICE + 1))
    if all(isinstance(item, str | Tile) for item in items):
        return _showing(view.dice, parse_tiles(items, as_rules("standard")))
    chosen = [whole_number("the place of a die", item, 0, DICE - 1) for item in items]
    if len(set(chosen)) < len(chosen):
        raise ValueError(f"{chosen} names a die twice; list the places of the dice to reroll")
    return chosen


def _showing(dice: Tiles, tiles: Tiles) -> list[int]:
    """Of two dice that show the same tile, take the earlier."""
    left: list[Tile | None] = list(dice)
    for tile in tiles:
        if tile not in left:
            raise ValueError(f"cannot reroll {tiles}: the dice show {dice}")
        left[left.index(tile)] = None
    return [die for die, tile in enumerate(left) if tile is None]
