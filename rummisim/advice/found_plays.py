"""How many of the plays on offer a seat made, beside the named players in its positions."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rummisim.advice.reviewed_turns import ReviewedTurn
from rummisim.advice.typed_view import with_stream
from rummisim.estimates import proportion

NAMED_PLAYERS = ("beginner", "family", "club", "champion")
_TRIES = 50  # in each position, since a player with limits overlooks plays at random


def found_plays(turns: Sequence[ReviewedTurn], name: str, seed: int) -> pd.DataFrame:
    offered = [turn for turn in turns if turn.possible]
    possible = np.array([turn.possible for turn in offered])
    views = [with_stream(turn.view, seed + turn.view.turn) for turn in offered]
    rows = [_row(name, np.array([[len(turn.made.tiles)] for turn in offered]), possible)]
    for player in NAMED_PLAYERS:
        laid = [[len(view.ask(player).tiles) for _ in range(_TRIES)] for view in views]
        rows.append(_row(player, np.array(laid), possible))
    return pd.DataFrame(rows, columns=["player", "share", "low", "high", "tiles", "n"])


def _row(name: str, laid: np.ndarray, possible: np.ndarray) -> tuple[object, ...]:
    """`laid` has the tiles played, by position and try. The intervals count the positions."""
    if not len(possible):
        return name, math.nan, math.nan, math.nan, math.nan, 0
    share = proportion((laid > 0).mean(axis=1).sum(), len(possible))
    tiles = np.minimum(laid.mean(axis=1), possible).sum() / possible.sum()
    return name, share.value, share.low, share.high, tiles, share.n
