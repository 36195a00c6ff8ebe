"""What the jokers that are left can do for needy tiles.

These kernels work on one node's boards, or on a vector of them, and so have no branches.
"""

from rummisim._core.compiler.jit import inlined
from rummisim._core.compiler.vectors import Vector, popcounts
from rummisim._core.solvers.twist.boards import apart, needy_tiles, other_colors
from rummisim._core.solvers.twist.options import JOKER_BITS
from rummisim._core.tiles import COLOR_CHANGE, DOUBLE, JOKER, MIRROR

_ROUNDS = 2  # of leaving out the tiles that have no place


@inlined
def one(kind: int) -> int:
    return 1 << JOKER_BITS * kind


@inlined
def count_of(jokers: int, kind: int) -> int:
    return jokers >> JOKER_BITS * kind & (1 << JOKER_BITS) - 1


@inlined
def count_all(jokers: int) -> int:
    special = count_of(jokers, DOUBLE) + count_of(jokers, COLOR_CHANGE) + count_of(jokers, MIRROR)
    return count_of(jokers, JOKER) + special


@inlined
def _any(bits: int) -> int:
    return ~(bits == 0) & 1


@inlined
def within_reach(once: int, twice: int, jokers: int) -> int:
    """Mark the tiles that the jokers could put in a set: all, unless there is exactly one."""
    others, beside = other_colors(once), apart(once, 1)
    reach = beside | others | apart(once, 2) | 0 - _any(jokers ^ one(JOKER))
    reach = reach & (beside | others | apart(once, 3) | 0 - _any(jokers ^ one(DOUBLE)))
    reach = reach & (beside | apart(others, 2) | 0 - _any(jokers ^ one(COLOR_CHANGE)))
    return reach & (twice | 0 - _any(jokers ^ one(MIRROR)))


@inlined
def most_served(once: int, twice: int, jokers: int, needy: int, both: int) -> int:
    """Return the most needy tiles that the jokers could serve. `both` has two needy copies.

    Three real tiles in a row are not needy, so a joker serves at most two on each side.
    """
    below, two_below = needy << 1 | once << 1 & needy << 2, needy << 1 & needy << 2
    above, two_above = needy >> 1 | once >> 1 & needy >> 2, needy >> 1 & needy >> 2
    in_group = needy & other_colors(needy)
    plain = _served(in_group, below, two_below, above, two_above)
    double = _served(in_group, below, two_below, above >> 1, two_above >> 1)
    change = _served(needy & 0, below, two_below, other_colors(above), other_colors(two_above))
    # A mirror's own are those on sides without a joker, which have one or two tiles.
    faced = needy & (twice | 0 - _any(count_of(jokers, JOKER) + count_of(jokers, DOUBLE)))
    near = _adjacent(faced)
    mirror = _any(faced) + _any(faced & near | both) + _any(both & near)
    mirror = mirror + _any(both & _adjacent(both))
    room = plain * count_of(jokers, JOKER) + double * count_of(jokers, DOUBLE)
    return room + change * count_of(jokers, COLOR_CHANGE) + mirror * count_of(jokers, MIRROR)


@inlined
def _served(in_group: int, below: int, two_below: int, above: int, two_above: int) -> int:
    two = in_group | two_below | two_above | below & above
    three = two_below & above | below & two_above
    return 1 + _any(two) + _any(three) + _any(two_below & two_above)


@inlined
def _adjacent(board: int) -> int:
    return apart(board, 1) | other_colors(board)


@inlined
def are_hopeless(
    once: Vector, twice: Vector, jokers: Vector, spare: int, both_spare: int, most_lost: int
) -> Vector:
    """Mark the nodes that must lose a tile that is not spare, or more than `most_lost` tiles."""
    no_jokers, spares = jokers == 0, once & 0 | spare
    lost = barred = needy = both = dropped = once & 0
    for _ in range(_ROUNDS):
        unfit, crowded = needy_tiles(once, twice)
        needy, both = unfit | crowded, unfit & twice
        dead = unfit & (no_jokers | ~within_reach(once, twice, jokers))
        dropped = dead | crowded & no_jokers
        barred = barred | dropped & ~spares | dead & twice & ~both_spare
        lost = lost + popcounts(dropped) + popcounts(dead & twice)
        once, twice = once & ~dead, twice & ~dropped
        spares = spares & ~dropped | dropped & both_spare
    # With nothing more to drop, the needy tiles are those that `most_served` expects.
    is_settled, room = dropped == 0, most_served(once, twice, jokers, needy, both)
    required = popcounts(needy & ~spare) + popcounts(both & ~both_spare)
    unserved = popcounts(needy) + popcounts(both) - room
    is_crowded = (required > room) | (lost + unserved > most_lost)
    return ~(barred == 0) | (lost > most_lost) | is_settled & is_crowded
