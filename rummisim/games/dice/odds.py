"""The exact distribution of a player's score."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from html import escape

import numpy as np
import pandas as pd

from rummisim._core.dice.game import ROUNDS
from rummisim._core.dice.scores import BONUS_POINTS
from rummisim.games.dice import tables
from rummisim.games.dice.rolls import BONUSES
from rummisim.rules import Rules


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


def exact_odds(rules: Rules, strategy: str) -> Odds:
    chances = tables.outcome_chances(rules.dice_layout, strategy)
    by_points = chances.sum(axis=0)[: max(BONUS_POINTS) + 1]
    return Odds(
        rules=rules,
        strategy=strategy,
        mean=float(by_points @ np.arange(len(by_points))),
        points=pd.Series(by_points, name="chance").rename_axis("points"),
        bonuses=dict(zip(BONUSES, chances.sum(axis=1)[1:].tolist(), strict=True)),
        totals=pd.Series(reduce(np.convolve, [by_points] * ROUNDS), name="chance").rename_axis(
            "total"
        ),
    )


def _in_words(chance: float) -> str:
    return f"{chance:>9.4%}" + (f"  1 in {1 / chance:,.0f}" if 0 < chance < 0.05 else "")
