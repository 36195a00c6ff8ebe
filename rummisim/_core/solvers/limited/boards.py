"""Real tiles as the bits of one integer, a *board*, for asking which tiles could join them.

A board has a lane of 16 bits for each of four colours. A box with more colours is looked at
through several *windows*, one for each choice of four.
"""

import math

import numpy as np

from rummisim._core.compiler.jit import Record, inlined, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.compiler.vectors import WORDS, Vector, load, rotated, store, true_lanes
from rummisim._core.layouts import HANDFUL, MAX_SETS, NO_TILE, Layout, handfuls
from rummisim._core.rules import MAX_COLORS
from rummisim._core.tiles import CODES, ROW, Bag, numbers_with

LANE, LANES = 16, 4
BITS = LANE * LANES
PAIRS = 6  # pairs that make a set with a tile: three in its colour and three in its number
SHAPES = 16  # sets with a tile that do not split: twelve runs of up to five, and four groups
MAX_WINDOWS = math.comb(MAX_COLORS, LANES)
_ROW_BITS, _BELOW_FIRST = ROW.bit_length() - 1, BITS.bit_length()

WINDOW = struct(
    box=np.int64,  # the board of every tile
    wrapped=np.int64,  # the board of the 1s where runs wrap, and otherwise empty
    top=np.int64,  # the place of the highest number in a lane
    colors=(np.int64, LANES),
    starts=np.int64,  # a byte for each colour: where its lane starts, plus BITS if it has one
    boards=(np.int64, CODES),  # of each tile alone; empty for a joker
    tiles=(np.int8, BITS),
    pairs=(np.int64, (BITS, PAIRS)),  # empty where the box has no such pair
    shapes=(np.int64, (BITS, SHAPES)),  # with every bit set where it has no such set
    reach=(np.int64, BITS),  # the tiles of all those sets
    # What the player sees through it just now.
    rack=np.int64,
    doubles=np.int64,  # the part of the rack of which it has several copies
    sets=(np.int64, MAX_SETS + WORDS),
    jokers=(np.int64, MAX_SETS + WORDS),  # how many each set has
)
Window = Record


@kernel
def see_rack(window: Window, rack: Bag) -> None:
    board = doubles = 0
    for lane in range(LANES):
        board |= numbers_with(rack, window.colors[lane], 1) >> 1 << LANE * lane
        doubles |= numbers_with(rack, window.colors[lane], 2) >> 1 << LANE * lane
    window.rack, window.doubles = board, doubles


@kernel
def see_sets(window: Window, layout: Layout) -> None:
    for index in range(0, layout.count, WORDS):
        board = jokers = load(window.sets, index) & 0
        first, has_more = 0, True
        while has_more:
            tiles, has_more = handfuls(layout, index, first)
            for place in range(HANDFUL):
                tile = tiles >> 8 * place & NO_TILE
                start = window.starts >> 8 * (tile & ROW - 1)
                number = (start & BITS) << (tile >> _ROW_BITS) >> _BELOW_FIRST
                board, jokers = board | number << (start & BITS - 1), jokers - (tile < ROW)
            first += HANDFUL
        store(window.sets, index, board)
        store(window.jokers, index, jokers)


@inlined
def joiners(window: Window, board: Vector, jokers: Vector) -> Vector:
    """Return the tiles that make a set of three with two of these tiles and jokers.

    It takes one board, or a vector of them.
    """
    if window.wrapped:
        above, below = _up(window, board), _down(window, board)
        two_above, two_below = _up(window, above), _down(window, below)
    else:  # what falls off a lane's end lands in its three spare bits
        above, below = board << 1, _lower(board, 1)
        two_above, two_below = board << 2, _lower(board, 2)
    first, second, third = rotated(board, LANE), rotated(board, 2 * LANE), rotated(board, 3 * LANE)
    in_runs = above & (below | two_above) | below & two_below
    in_groups = first & (second | third) | second & third
    with_joker = above | below | two_above | two_below | first | second | third
    has_one, has_two = 0 - jokers >> BITS - 1, 1 - jokers >> BITS - 1  # as every bit, or none
    return (in_runs | in_groups | with_joker & has_one | has_two) & window.box


@inlined
def nearby(window: Window, board: Vector, jokers: Vector) -> Vector:
    """Return the rack's tiles that a set might take."""
    column = rotated(board, LANE) | rotated(board, 2 * LANE) | rotated(board, 3 * LANE)
    is_run, is_group = _any(board & board - 1) & ~_any(board & column), _any(board & column)
    misfits = board | column & is_run | ~column & is_group
    return window.rack & joiners(window, board, jokers) & ~misfits


@inlined
def _any(board: Vector) -> Vector:
    """Return every bit if a board has a tile, and otherwise none."""
    return (0 - board | board) >> BITS - 1


@inlined
def sets_nearby(window: Window, first: int, count: int) -> int:
    """Return as bits which of the WORDS sets from `first` on might take a tile of the rack."""
    near = nearby(window, load(window.sets, first), load(window.jokers, first))
    return ~true_lanes(near == 0) & (1 << min(count - first, WORDS)) - 1


@inlined
def _lower(board: Vector, places: int) -> Vector:
    """Shift in zeros, which is quicker on a vector than keeping the sign."""
    return board >> places & (1 << BITS - places) - 1


@inlined
def _up(window: Window, board: Vector) -> Vector:
    return (board << 1 | board >> window.top & window.wrapped) & window.box


@inlined
def _down(window: Window, board: Vector) -> Vector:
    return (board >> 1 | (board & window.wrapped) << window.top) & window.box
