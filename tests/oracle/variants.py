"""What the game checker asks about a table, answered by the referee of the rules in play."""

from . import referee
from .sets import flatten, is_set, layout, names, require


class Judge:
    """For free jokers and no time limit."""

    sees_every_play = True  # in `can_play`

    def __init__(self, rules):
        self.rules = rules

    def read(self, table):
        return [[str(tile) for tile in tiles] for tiles in table]

    def tiles(self, table):
        return names(flatten(table))

    def same(self, table, other):
        return layout(table) == layout(other)

    def check_table(self, table):
        for tiles in table:
            require(is_set(tiles, self.rules), f"{tiles} on the starting table is not a set")

    def check_play(self, rack, table, played, new_table, *, opened):
        referee.check_play(rack, table, played, new_table, self.rules, opened=opened)

    def best_play(self, rack, table, *, opened):
        return referee.best_play(rack, table, self.rules, opened=opened)

    def can_play(self, rack, table, *, opened):
        return self.best_play(rack, table, opened=opened) != referee.NO_PLAY

    def holds_opening(self, rack):
        return referee.holds_opening(rack, self.rules)
