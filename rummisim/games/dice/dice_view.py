"""What a user's dice bot sees, the best reroll for it, and what it may answer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from random import Random

import numpy as np

from rummisim._base.checks import one_of, quoted, whole_number
from rummisim._core.compiler.jit import Record
from rummisim._core.dice import game as core
from rummisim._core.dice.scores import ALL_DICE, DICE
from rummisim.games.dice import rolls, tables
from rummisim.games.dice.rolls import TILE_OF_CODE, Layout, Roll, dice_of, places, read_roll
from rummisim.positions import pictures
from rummisim.positions.notation import parse_tiles
from rummisim.rules import Rules, as_rules
from rummisim.tiles import Tile, Tiles
from rummisim.tiles.drawing import html
from rummisim.tiles.drawing.scene import Scene

STRATEGIES = {"random": core.AT_RANDOM, "greedy": core.GREEDY, "expert": core.EXPERT}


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
        parts = [pictures.row("Dice", self.roll.dice), self.roll._sets()]
        if self.reroll:
            parts += [pictures.row("Keep", self.keep), pictures.row("Reroll", self.reroll)]
        return html.picture(Scene(tuple(parts), f"{self.roll._worth()}. {self._move()}"))

    def _move(self) -> str:
        left = f"With {self.rerolls} reroll{'s' * (self.rerolls != 1)} left"
        if not self.reroll:
            return f"{left}, stop"
        move = f"keep {self.keep} and reroll {self.reroll}" if self.keep else "reroll all nine"
        return f"{left}, {move}: {self.expected:.2f} points on average"


def advise(dice: Tiles, rerolls: int, layout: Layout) -> Advice:
    keep, expected = ALL_DICE, None
    if rerolls:
        dice = rolls.in_order_of_dice(dice, layout)
        sides = [faces.index(tile) for faces, tile in zip(dice_of(layout), dice, strict=True)]
        number = np.ravel_multi_index(sides, rolls.shape_of(layout))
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


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class View:
    """One choice as its player sees it. A bot is given one, and `Game.view` returns one.

    Attributes
    ----------
    rules
        The rules of the game.
    seat
        The player to move, from 0.
    round
        The round, from 1.
    dice
        The faces, in the order of `rules.dice_layout`.
    rerolls
        How many are left, 2 or 1.
    scores
        The totals so far, by seat.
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

    def ask(self, strategy: str) -> tuple[int, ...]:
        """Return the places of the dice that a built-in player would reroll.

        Parameters
        ----------
        strategy
            "random", "greedy" or "expert".
        """
        chosen = STRATEGIES[one_of("strategy", str(strategy), STRATEGIES)]
        if chosen == core.EXPERT:
            return self.solve()._places
        if chosen == core.AT_RANDOM:
            return places(ALL_DICE & ~self._seed)
        return places(ALL_DICE & ~core.greedy_choice(rolls.scorer_of(self.dice)))

    def candidates(self) -> list[tuple[int, ...]]:
        """Return different rerolls: the expert's and greedy's, then none, each one die, and all."""
        plain = [(), *((die,) for die in range(DICE)), places(ALL_DICE)]
        return list(dict.fromkeys([self.ask("expert"), self.ask("greedy"), *plain]))

    def random(self) -> float:
        """Return a number from 0 up to 1, from a stream that the seed, game and throw decide."""
        return self._random.random()

    @cached_property
    def _random(self) -> Random:
        return Random(self._seed)

    def __repr__(self) -> str:
        return f"<View: seat {self.seat}, round {self.round}, {self.dice}, rerolls={self.rerolls}>"


def snapshot(game: Record, rules: Rules) -> View:
    rounds, seat = divmod(int(game["turn"]), rules.players)
    return View(
        rules=rules,
        seat=seat,
        round=rounds + 1,
        dice=Tiles(TILE_OF_CODE[face] for face in game["scorer"]["faces"].tolist()),
        rerolls=core.THROWS - int(game["thrown"]),
        scores=tuple(game["totals"][: rules.players].tolist()),
        _seed=int(game["choice_bits"]),
    )


def write_move(game: Record, view: View, answer: object) -> None:
    game["keep"] = ALL_DICE & ~sum(1 << die for die in dice_to_reroll(view, answer))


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
            f"or None to stop; got {quoted(answer)}"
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
