"""Up to four colours of tiles as the bits of one word, and which of them can do without jokers.

A *board* has sixteen bits a colour, indexed by number. Two boards, `once` and `twice`, hold up to
two copies. Shifting a board moves along runs, and turning it moves across groups.
"""

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, inlined, lowest_bit
from rummisim._core.tiles import ROW

COLORS, COPIES = 4, 2
LANE = 16
NUMBER = LANE - 1  # masks the number out of a bit's place
EACH_COLOR = 0x0001_0001_0001_0001


@inlined
def place_of(tile: int) -> int:
    return LANE * (tile % ROW) + tile // ROW


@inlined
def tile_at(place: int) -> int:
    return ROW * (place & NUMBER) + place // LANE


@inlined
def only(place: int) -> int:
    """Return the board of one tile."""
    return 1 << place


@inlined
def of_number(number: int) -> int:
    """Return the board of a number in every colour."""
    return EACH_COLOR << number


@inlined
def apart(board: int, numbers: int) -> int:
    """Mark the tiles that are so many numbers above or below one of their colour on the board."""
    return board << numbers | board >> numbers


@inlined
def turned(board: int, colors: int) -> int:
    bits = LANE * colors
    return board << bits | board >> COLORS * LANE - bits & (1 << bits) - 1


@inlined
def other_colors(board: int) -> int:
    """Mark the tiles whose number is on the board in another colour."""
    return turned(board, 1) | turned(board, 2) | turned(board, 3)


@inlined
def all_colors(board: int) -> int:
    half = board | turned(board, 2)
    return half | turned(half, 1)


@inlined
def lowest_tile(board: int) -> int:
    """Return the place of a tile of the lowest number."""
    return lowest_bit(board & of_number(lowest_bit(all_colors(board))))


@inlined
def weigh(board: int, weights: Record) -> int:
    total = 0
    for place in bits_of(board):
        total += weights[place & NUMBER]
    return total


@inlined
def groupable(board: int) -> int:
    """Mark the tiles whose number is on the board in two other colours."""
    a, b, c = turned(board, 1), turned(board, 2), turned(board, 3)
    return a & b | c & (a | b)


@inlined
def _in_full_groups(board: int) -> int:
    return turned(board, 1) & turned(board, 2) & turned(board, 3)


@inlined
def _neighbours(board: int) -> tuple[int, int, int]:
    """Mark the tiles that would be last, in the middle and first in a run of three."""
    return board << 1 & board << 2, board << 1 & board >> 1, board >> 1 & board >> 2


@inlined
def needy_tiles(once: int, twice: int) -> tuple[int, int]:
    """Mark the tiles that fit no three real ones, and those of which two copies cannot both."""
    last, middle, first = _neighbours(once)
    in_run, in_group = last | middle | first, groupable(once)
    two_groups = groupable(twice) | _in_full_groups(once) & other_colors(twice)
    two_below = twice << 1 & (twice << 2 | once << 2 & once >> 1)
    two_above = twice >> 1 & (twice >> 2 | once >> 2 & once << 1)
    two_runs = last & first | twice << 1 & twice >> 1 | two_below | two_above
    return once & ~(in_run | in_group), twice & ~(two_groups | two_runs | in_run & in_group)


@inlined
def with_one_way(board: int) -> int:
    """Mark the tiles that fit at most one three of real tiles."""
    last, middle, first = _neighbours(board)
    two_ways = last & first | (last | first) & middle | (last | middle | first) & groupable(board)
    return board & ~(two_ways | _in_full_groups(board))


@inlined
def linked(board: int, seed: int) -> int:
    """Return the tiles that a chain of jokerless sets could connect with the seed."""
    middles = board & board << 1 & board >> 1
    upward, grouped = middles | middles >> 1, board & groupable(board)
    reached = 0
    while seed != reached:
        reached = seed
        seed |= (seed & upward) << 1 | seed >> 1 & upward
        seed |= (seed & upward) << 1 | seed >> 1 & upward
        seed |= all_colors(seed & grouped) & grouped
    return reached
