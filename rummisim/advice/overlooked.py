"""The plays that a seat made of those on offer, and those it did not. They need no imagined deal.

A joker may have been kept on purpose, so it counts only where it would have opened or gone out.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rummisim.advice.moves import easiest
from rummisim.estimates import proportion
from rummisim.games.strategies import Strategy, limits_of
from rummisim.games.view import View
from rummisim.positions.solver import Move
from rummisim.records.knowledge import in_order
from rummisim.tiles import Tile, Tiles

_COLUMNS = {
    "turn": "int64",
    "play": "str",
    "techniques": "object",
    "sets_apart": "int64",
    "goes_out": "bool",
    "left": "str",
    "turns": "object",
}
NAMED_PLAYERS = ("beginner", "family", "club", "champion")


@dataclass(frozen=True)
class Oversight:
    """In `view` the seat `made` one move, and so `left` on its rack some tiles of a `play`.

    Some of those tiles were overlooked on each of these `turns`.
    """

    view: View
    made: Move
    play: Move
    left: Tiles
    turns: tuple[int, ...]

    @property
    def goes_out(self) -> bool:
        return not self.play.rack

    def row(self) -> tuple[object, ...]:
        play = str(self.play.tiles), self.play.techniques, self.play.sets_apart
        return self.view.turn, *play, self.goes_out, str(self.left), self.turns

    def size(self) -> tuple[bool, int, int]:
        return self.goes_out, len(self.left), -self.view.turn


def oversights(turns: Sequence[tuple[View, Move]]) -> tuple[Oversight, ...]:
    """Return what was overlooked, the largest first. A tile that stayed stuck is listed once."""
    every = [found for view, made in turns if (found := _oversight(view, made, set()))]
    listed: list[Oversight] = []
    known: set[Tile] = set()
    for found in sorted(every, key=Oversight.size, reverse=True):
        if new := _oversight(found.view, found.made, known):
            if found.goes_out and not new.goes_out:
                continue  # its turn is named with the row that has its other tiles
            again = [each.view.turn for each in every if set(new.left) & set(each.left)]
            listed.append(replace(new, turns=tuple(sorted({*new.turns, *again}))))
            known |= set(new.left)
    listed.sort(key=Oversight.size, reverse=True)
    return tuple(replace(each, play=easiest(each.play, each.view)) for each in listed)


def oversight_table(found: Sequence[Oversight]) -> pd.DataFrame:
    return pd.DataFrame([each.row() for each in found], columns=list(_COLUMNS)).astype(_COLUMNS)


def _oversight(view: View, made: Move, known: set[Tile]) -> Oversight | None:
    """Find a play larger than the one made, in which no `known` tile that was kept has a part."""
    if made.taken or not made.rack:
        return None
    held = [tile for tile in made.rack if tile in known]
    play = view.solve(hold=held)
    if play.rack:
        jokers = [tile for tile in made.rack if not tile.number and tile not in held]
        sparing = view.solve(hold=held + jokers)
        play = sparing if sparing or view.opened or made else play
    if len(play.tiles) <= len(made.tiles):
        return None
    left = in_order((Counter(play.tiles) - Counter(made.tiles)).elements(), view.rules)
    return Oversight(view, made, play, left, (view.turn,))


def found_plays(turns: Sequence[tuple[View, Move]], name: str) -> pd.DataFrame:
    """Set the share of plays that a seat found beside the named players' in its positions.

    Good players keep their jokers, so only plays that everyone wants to make are counted: those
    that go out, and otherwise those that need no joker from the rack.
    """
    offered = [(view, made) for view, made in turns if not made.taken and _wanted(view)]
    possible = np.array([_wanted(view) for view, _ in offered])
    own = np.array([[_laid(view, made) for view, made in offered]])
    rows = [_row(name, own, np.ones(1), possible)]
    for player in NAMED_PLAYERS:
        limits: dict[str, Any] = limits_of(Strategy(player))
        # The chances that on a turn it looks no further than 0 sets, 1 set, and so on.
        chances = (1 - limits["miss"]) ** np.arange(limits["sets"] + 1.0)
        chances[:-1] *= limits["miss"]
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


def _row(
    name: str, laid: np.ndarray, chances: np.ndarray, possible: np.ndarray
) -> tuple[object, ...]:
    """`laid` has the tiles played, by depth and position. The intervals count the positions."""
    if not len(possible):
        return name, math.nan, math.nan, math.nan, math.nan, 0
    share = proportion(round((chances @ (laid > 0)).sum(), 9), len(possible))
    tiles = (chances @ np.minimum(laid, possible)).sum() / possible.sum()
    return name, share.value, share.low, share.high, tiles, share.n
