"""Sorting loose tiles into sets, for a table that was typed without any."""

from collections import Counter

from rummisim._core.solvers.question import MOST_TILES
from rummisim.positions.bridge.solving import best_play
from rummisim.rules import Rules
from rummisim.tiles import Table, Tiles


def split(tiles: Tiles, rules: Rules) -> Table:
    """Return sets that hold all of `tiles`, which the box must supply, or raise ValueError."""
    played, table, exact = best_play(rules, tiles, Table(), opened=True, objective=MOST_TILES)
    if left := Counter(tiles) - Counter(played):
        spare = Tiles(left.elements(), cards=rules.cards)
        raise ValueError(
            f"nor does it split into several sets, since at best {spare} would be left over"
            if exact
            else "nor was a way found to split it; put commas between the sets"
        )
    return table
