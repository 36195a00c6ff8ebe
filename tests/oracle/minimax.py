"""A two-player game with an empty pool, where both have opened, solved by trying every move."""

from collections import Counter
from functools import cache

from .referee import _selections, _splits
from .sets import box, rack_value


class Endgame:
    """Racks and moves are sorted tuples of tiles. The table is the rest of the box."""

    def __init__(self, rules):
        self.rules = rules
        self._sets_without = cache(self._sets_without)
        self.wins = cache(self.wins)

    def _sets_without(self, held):
        tiles = list((Counter(box(self.rules)) - Counter(held)).elements())
        return next(_splits(tiles, self.rules), None)

    def table(self, racks):
        return self._sets_without(tuple(sorted(racks[0] + racks[1])))

    def is_legal(self, racks):
        return self.table(racks) is not None

    def moves(self, racks, seat):
        """Return every legal play, and the empty move if a pass is allowed."""
        plays = [tuple(sorted(tiles)) for tiles in _selections(racks[seat]) if tiles]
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
    kept = tuple(sorted((Counter(racks[seat]) - Counter(play)).elements()))
    return (kept, racks[1]) if seat == 0 else (racks[0], kept)
