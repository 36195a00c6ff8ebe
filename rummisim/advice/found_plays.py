"""How many of the plays on offer a seat made, beside the named players in its positions.

Good players keep their jokers, so only plays that everyone wants to make are counted: those that
go out, and otherwise those that need no joker from the rack.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rummisim.estimates import proportion
from rummisim.games.strategies import Strategy, limits_of
from rummisim.games.view import View
from rummisim.positions.solver import Move

NAMED_PLAYERS = ("beginner", "family", "club", "champion")


def found_plays(turns: Sequence[tuple[View, Move]], name: str) -> pd.DataFrame:
    offered = [(view, made) for view, made in turns if not made.taken and _wanted(view)]
    possible = np.array([_wanted(view) for view, _ in offered])
    own = np.array([[_laid(view, made) for view, made in offered]])
    rows = [_row(name, own, np.ones(1), possible)]
    for player in NAMED_PLAYERS:
        limits: dict[str, Any] = limits_of(Strategy(player))
        chances = np.array(list(_depth_chances(limits["sets"], limits["miss"])))
        laid = [
            [_wanted(view, sets=sets, tiles=limits["tiles"]) for view, _ in offered]
            for sets in range(len(chances))
        ]
        rows.append(_row(player, np.array(laid), chances, possible))
    return pd.DataFrame(rows, columns=["player", "share", "low", "high", "tiles", "n"])


def _wanted(view: View, **limits: Any) -> int:
    """Count the tiles of the largest play that keeps the rack's jokers, or else goes out."""
    play = view.solve(**limits)
    if play.rack and not all(tile.number for tile in play.tiles):
        play = view.solve(hold_jokers=True, **limits)
    return len(play.tiles)


def _laid(view: View, made: Move) -> int:
    """Count the tiles of a move that it did not owe to a joker from the rack."""
    if not made.rack or all(tile.number for tile in made.tiles):
        return len(made.tiles)
    return len(view.solve(hold=made.rack, hold_jokers=True).tiles)


def _depth_chances(sets: int, miss: float) -> Iterator[float]:
    """Yield the chances that on a turn a player looks no further than 0 sets, 1 set, and so on."""
    for depth in range(sets + 1):
        yield (1 - miss) ** depth * (miss if depth < sets else 1)


def _row(
    name: str, laid: np.ndarray, chances: np.ndarray, possible: np.ndarray
) -> tuple[object, ...]:
    """`laid` has the tiles played, by depth and position. The intervals count the positions."""
    if not len(possible):
        return name, math.nan, math.nan, math.nan, math.nan, 0
    share = proportion(round((chances @ (laid > 0)).sum(), 9), len(possible))
    tiles = (chances @ np.minimum(laid, possible)).sum() / possible.sum()
    return name, share.value, share.low, share.high, tiles, share.n
