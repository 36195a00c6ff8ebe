"""A two-player game with an empty pool, where both have opened, solved by trying every move."""

from functools import cache
from itertools import combinations

from .referee import LONGEST_UNCUTTABLE
from .sets import SHORTEST_SET, box, is_set, rack_value


class Endgame:
    """Racks and moves are sorted tuples of tiles. The table is the rest of the box."""

    def __init__(self, rules):
        self.rules, self.box = rules, tuple(sorted(box(rules).elements()))
        sizes = range(SHORTEST_SET, LONGEST_UNCUTTABLE + 1)
        parts = {part for size in sizes for part in combinations(self.box, size)}
        self.sets = sorted(part for part in parts if is_set(list(part), rules))
        self._split, self.wins, self.moves = cache(self._split), cache(self.wins), cache(self.moves)

    def _split(self, tiles):
        """Return some sets that use all the tiles, or None."""
        if not tiles:
            return ()
        for first in self.sets:
            rest = without(tiles, first) if first[0] == tiles[0] else None
            if rest is not None and self._split(rest) is not None:
                return (first, *self._split(rest))
        return None

    def table(self, racks):
        return self._split(without(self.box, racks[0] + racks[1]))

    def is_legal(self, racks):
        return self.table(racks) is not None

    def moves(self, racks, seat):
        """Return every legal play, and the empty move if a pass is allowed."""
        rack = racks[seat]
        plays = sorted({play for size in range(len(rack)) for play in combinations(rack, size + 1)})
        plays = [play for play in plays if self.is_legal(_after(play, racks, seat))]
        return plays if plays and self.rules.must_play != "never" else [*plays, ()]

    def wins(self, racks, seat, passed):
        """Say whether the seat to move can force a win. `passed` is about the turn before."""
        return any(self.wins_by(move, racks, seat, passed) for move in self.moves(racks, seat))

    def wins_by(self, move, racks, seat, passed):
        if move == racks[seat]:
            return True
        if not move and passed:
            return seat == min((0, 1), key=lambda each: self._burden(racks[each]))
        return not self.wins(_after(move, racks, seat), 1 - seat, not move)

    def _burden(self, rack):
        measures = len(rack), rack_value(rack, self.rules)
        return measures[::-1] if self.rules.blocked_winner == "lowest_value" else measures


def _after(play, racks, seat):
    kept = without(racks[seat], play)
    return (kept, racks[1]) if seat == 0 else (racks[0], kept)


def without(tiles, others):
    """Return the tiles less some others, or None if those are not all among them."""
    left = list(tiles)
    for tile in others:
        if tile not in left:
            return None
        left.remove(tile)
    return tuple(left)
