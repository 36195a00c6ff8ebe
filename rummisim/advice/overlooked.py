"""The plays that a seat could have made and did not. They are facts, and need no imagined deal.

A joker may have been kept on purpose, so it counts only where it would have opened or gone out.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from rummisim.advice.moves import easiest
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
    rows = [
        (
            *(each.view.turn, str(each.play.tiles), each.play.techniques, each.play.sets_apart),
            *(each.goes_out, str(each.left), each.turns),
        )
        for each in found
    ]
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)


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
