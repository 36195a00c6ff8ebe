"""Up to four colours of tiles as the bits of one word, and what jokers can do for them.

A *board* has sixteen bits a colour, indexed by number. Two boards, `once` and `twice`, hold up to
two copies. Shifting a board moves along runs, and turning it moves across groups. The kernels that
judge tiles work on one node's boards, or on a vector of them, and so have no branches.
"""

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, inlined, lowest_bit
from rummisim._core.compiler.vectors import Vector, popcounts
from rummisim._core.tiles import COLOR_CHANGE, DOUBLE, JOKER, MIRROR

Boards = tuple[int, int, int]

COLORS, COPIES = 4, 2
LANE = 16
NUMBER = LANE - 1  # masks the number out of a bit's place
EACH_COLOR = 0x0001_0001_0001_0001
JOKER_BITS = 2  # jokers are counted in one word, with so many bits a kind

_ROUNDS = 2  # of leaving out the tiles that have no place


@inlined
def of_number(number: int) -> int:
    """Return the board of a number in every colour."""
    return EACH_COLOR << number


@inlined
def apart(board: int, numbers: int) -> int:
    """Mark the tiles that are so many numbers above or below one of their colour on the board."""
    return board << numbers | board >> numbers


@inlined
def _turned(board: int, colors: int) -> int:
    bits = LANE * colors
    return board << bits | board >> COLORS * LANE - bits & (1 << bits) - 1


@inlined
def other_colors(board: int) -> int:
    """Mark the tiles whose number is on the board in another colour."""
    return _turned(board, 1) | _turned(board, 2) | _turned(board, 3)


@inlined
def all_colors(board: int) -> int:
    half = board | _turned(board, 2)
    return half | _turned(half, 1)


@inlined
def lowest_tile(board: int) -> int:
    """Return the place of a tile of the lowest number."""
    return lowest_bit(board & of_number(lowest_bit(all_colors(board))))


@inlined
def without_set(once: int, twice: int, taken: int) -> tuple[int, int]:
    return once & ~taken | twice & taken, twice & ~taken


@inlined
def without_spares(once: int, twice: int, spare: int, both_spare: int, left_out: int) -> Boards:
    """Leave out one copy of some tiles, and return `once`, `twice` and `spare`."""
    once, twice = without_set(once, twice, left_out)
    return once, twice, spare & ~left_out | both_spare & left_out


@inlined
def weigh(board: int, weights: Record) -> int:
    total = 0
    for place in bits_of(board):
        total += weights[place & NUMBER]
    return total


@inlined
def _groupable(board: int) -> int:
    """Mark the tiles whose number is on the board in two other colours."""
    a, b, c = _turned(board, 1), _turned(board, 2), _turned(board, 3)
    return a & b | c & (a | b)


@inlined
def _in_full_groups(board: int) -> int:
    return _turned(board, 1) & _turned(board, 2) & _turned(board, 3)


@inlined
def _neighbours(board: int) -> Boards:
    """Mark the tiles that would be last, in the middle and first in a run of three."""
    return board << 1 & board << 2, board << 1 & board >> 1, board >> 1 & board >> 2


@inlined
def needy_tiles(once: int, twice: int) -> tuple[int, int]:
    """Mark the tiles that fit no three real ones, and those of which two copies cannot both."""
    last, middle, first = _neighbours(once)
    in_run, in_group = last | middle | first, _groupable(once)
    two_groups = _groupable(twice) | _in_full_groups(once) & other_colors(twice)
    two_below = twice << 1 & (twice << 2 | once << 2 & once >> 1)
    two_above = twice >> 1 & (twice >> 2 | once >> 2 & once << 1)
    two_runs = last & first | twice << 1 & twice >> 1 | two_below | two_above
    return once & ~(in_run | in_group), twice & ~(two_groups | two_runs | in_run & in_group)


@inlined
def with_one_way(board: int) -> int:
    """Mark the tiles that fit at most one three of real tiles."""
    last, middle, first = _neighbours(board)
    two_ways = last & first | (last | first) & middle | (last | middle | first) & _groupable(board)
    return board & ~(two_ways | _in_full_groups(board))


@inlined
def linked(board: int, seed: int) -> int:
    """Return the tiles that a chain of jokerless sets could connect with the seed."""
    middles = board & board << 1 & board >> 1
    upward, grouped = middles | middles >> 1, board & _groupable(board)
    reached = 0
    while seed != reached:
        reached = seed
        seed |= (seed & upward) << 1 | seed >> 1 & upward
        seed |= (seed & upward) << 1 | seed >> 1 & upward
        seed |= all_colors(seed & grouped) & grouped
    return reached


@inlined
def one(kind: int) -> int:
    return 1 << JOKER_BITS * kind


@inlined
def count_of(jokers: int, kind: int) -> int:
    return jokers >> JOKER_BITS * kind & (1 << JOKER_BITS) - 1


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
    near = apart(faced, 1) | other_colors(faced)
    mirror = _any(faced) + _any(faced & near | both) + _any(both & near)
    mirror = mirror + _any(both & (apart(both, 1) | other_colors(both)))
    room = plain * count_of(jokers, JOKER) + double * count_of(jokers, DOUBLE)
    return room + change * count_of(jokers, COLOR_CHANGE) + mirror * count_of(jokers, MIRROR)


@inlined
def _served(in_group: int, below: int, two_below: int, above: int, two_above: int) -> int:
    two = in_group | two_below | two_above | below & above
    three = two_below & above | below & two_above
    return 1 + _any(two) + _any(three) + _any(two_below & two_above)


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
