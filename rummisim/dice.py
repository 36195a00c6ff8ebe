"""The dice game: what a roll scores, what to reroll, and the odds."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from html import escape

import numpy as np
import pandas as pd

from rummisim._base.checks import whole_number
from rummisim._core.dice.game import ROUNDS
from rummisim._core.dice.scores import BONUS_POINTS, DICE
from rummisim.games.dice.dice_view import STRATEGIES, Advice, View, advise
from rummisim.games.dice.rolls import BONUSES, Roll, read_roll
from rummisim.games.dice.tables import REROLLS, outcome_chances
from rummisim.games.engine import check_off_table
from rummisim.games.strategies import Strategy, as_player
from rummisim.positions.notation import TilesLike, parse_tiles
from rummisim.rules import Rules, RulesLike, as_rules
from rummisim.tiles import Tiles

__all__ = ["Advice", "Odds", "Roll", "View", "odds", "score", "solve"]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Odds:
    """The exact chances of one player.

    Attributes
    ----------
    rules, strategy
        The rules and the player that were asked about.
    mean
        The mean score of a turn.
    points
        The chance of each score in a turn.
    bonuses
        The chance of each bonus in a turn.
    totals
        The chance of each total after five rounds.
    """

    rules: Rules
    strategy: str
    mean: float
    points: pd.Series
    bonuses: Mapping[str, float]
    totals: pd.Series

    def __repr__(self) -> str:
        rows = [(f"{points} points", chance) for points, chance in self.points.items() if chance]
        lines = [
            f"Exact chances in one turn of {self.strategy}; rules {self.rules}",
            f"Mean score: {self.mean:.3f} a turn, {ROUNDS * self.mean:.2f} a game",
            *(f"  {name:<14}{_in_words(chance)}" for name, chance in rows),
            "Bonuses",
            *(f"  {name:<14}{_in_words(chance)}" for name, chance in self.bonuses.items()),
        ]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"


def _in_words(chance: float) -> str:
    return f"{chance:>9.4%}" + (f"  1 in {1 / chance:,.0f}" if 0 < chance < 0.05 else "")


def score(roll: TilesLike) -> Roll:
    """Return the best reading of any nine tiles, whatever dice they are on.

    Parameters
    ----------
    roll
        Nine tiles, such as "R3-5 B5 K5 O1 O9 K12 J".

    Examples
    --------
    >>> print(score("R3-5 B5 K5 O1 O9 K12 B13"))
    6 points: R3 R4 R5, R5 B5 K5
    """
    return read_roll(_nine(roll))


def solve(roll: TilesLike, *, rerolls: int = REROLLS, rules: RulesLike = "dice") -> Advice:
    """Return a roll's score, and the reroll with the highest mean score when `rerolls` are left.

    The tiles may come in any order, but with a reroll left the dice must be able to show them.

    Parameters
    ----------
    roll
        Nine tiles, such as "R3-5 B5 K5 O1 O9 K12 J".
    rerolls
        How many are left, from 0 to 2.
    rules
        The preset "dice", or rules with a `dice_layout` of your own.

    Examples
    --------
    >>> print(solve("R1-8 K1", rerolls=1))
    8 points: R1 R2 R3 R4 R5 R6 R7 R8
    With 1 reroll left, keep R1 R2 R3 R4 R5 R6 R7 R8 and reroll K1: 13.67 points on average
    """
    layout = _dice_rules(rules).dice_layout
    return advise(_nine(roll), whole_number("rerolls", rerolls, 0, REROLLS), layout)


def odds(strategy: str | Strategy = "expert", *, rules: RulesLike = "dice") -> Odds:
    """Return the exact distribution of a built-in strategy's score, and its odds of each bonus.

    Parameters
    ----------
    strategy
        "expert", "greedy" or "random".
    rules
        The preset "dice", or rules with a `dice_layout` of your own.

    Examples
    --------
    >>> round(1 / odds("random").bonuses["run_of_nine"])
    132601
    """
    player = as_player(strategy)
    if not isinstance(player, Strategy):
        raise ValueError("exact odds are for the built-in strategies; for a bot, use simulate")
    check_off_table(player, "the dice game", STRATEGIES, "choose a reroll")
    rules = _dice_rules(rules)
    chances = outcome_chances(rules.dice_layout, player.name)
    by_points = chances.sum(axis=0)[: max(BONUS_POINTS) + 1]
    totals = reduce(np.convolve, [by_points] * ROUNDS)
    return Odds(
        rules=rules,
        strategy=player.name,
        mean=float(by_points @ np.arange(len(by_points))),
        points=pd.Series(by_points, name="chance").rename_axis("points"),
        bonuses=dict(zip(BONUSES, chances.sum(axis=1)[1:].tolist(), strict=True)),
        totals=pd.Series(totals, name="chance").rename_axis("total"),
    )


def _nine(roll: TilesLike) -> Tiles:
    tiles = parse_tiles(roll, as_rules("standard"))
    if len(tiles) != DICE:
        raise ValueError(f"a roll has {DICE} dice, got {len(tiles)}")
    return tiles


def _dice_rules(given: RulesLike) -> Rules:
    rules = as_rules(given)
    if rules.game != "dice":
        raise ValueError(f"{rules} is not played with dice; start from the preset 'dice'")
    return rules
