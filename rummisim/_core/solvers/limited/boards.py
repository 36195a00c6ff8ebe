"""Real tiles as the bits of one integer, a *board*, for asking which tiles could join them.

A board has a lane of 16 bits for each of four colours. A box with more colours is looked at
through several *windows*, one for each choice of four.
"""

import math

import numpy as np

from rummisim._core.compiler.jit import Record, inlined, kernel, unsigned
from rummisim._core.rules import MAX_COLORS, MAX_VALUES
from rummisim._core.tiles import CODES, MAX_SETS, ROW, USUAL_SIZE, Bag, tile_in

LANE, LANES = 16, 4
BITS = LANE * LANES
PAIRS = 6  # pairs that make a set with a tile: three in its colour and three in its number
MAX_WINDOWS = math.comb(MAX_COLORS, LANES)

WINDOW = np.dtype(
    [
        ("box", np.int64),  # the board of every tile
        ("wrapped", np.int64),  # the board of the 1s where runs wrap, and otherwise empty
        ("top", np.int64),  # the place of the highest number in a lane
        ("boards", np.int64, (CODES,)),  # of each tile alone; empty for a joker
        ("tiles", np.int8, (BITS,)),
        ("pairs", np.int64, (BITS, PAIRS)),  # empty where the box has no such pair
        # What the player sees through it just now.
        ("rack", np.int64),
        ("sets", np.int64, (MAX_SETS,)),
        ("jokers", np.int8, (MAX_SETS,)),  # how many each set has
    ],
    align=True,
)


@kernel
def see_rack(window: Record, rack: Bag) -> None:
    board = 0
    for tile in range(ROW, ROW * (MAX_VALUES + 1)):
        board |= window.boards[tile] if rack[tile] > 0 else 0
    window.rack = board


@kernel
def see_sets(window: Record, layout: Record) -> None:
    for index in range(layout.count):
        window.sets[index], window.jokers[index] = set_board(window.boards, layout, index)


@inlined
def set_board(boards: Record, layout: Record, index: int) -> tuple[int, int]:
    """Return a set's board, given those of single tiles, and how many jokers it has."""
    board = jokers = first = 0
    while first < layout.sizes[unsigned(index)]:
        for place in range(USUAL_SIZE):
            tile = tile_in(layout, index, first + place)
            board, jokers = board | boards[tile], jokers + (tile < ROW)
        first += USUAL_SIZE
    return board, jokers


@inlined
def joiners(window: Record, board: int, jokers: int) -> int:
    """Return the tiles that make a set of three with two of these tiles and jokers."""
    if window.wrapped:
        above, below = _up(window, board), _down(window, board)
        two_above, two_below = _up(window, above), _down(window, below)
    else:  # what falls off a lane's end lands in its three spare bits
        above, below, two_above, two_below = board << 1, board >> 1, board << 2, board >> 2
    first, second, third = _recolor(board, 1), _recolor(board, 2), _recolor(board, 3)
    in_runs = above & (below | two_above) | below & two_below
    in_groups = first & (second | third) | second & third
    with_joker = above | below | two_above | two_below | first | second | third
    return int((in_runs | in_groups | with_joker & -(jokers > 0) | -(jokers > 1)) & window.box)


@inlined
def nearby(window: Record, board: int, jokers: int) -> int:
    """Return the rack's tiles that a set might take."""
    return int(window.rack & joiners(window, board, jokers) & ~board)


@inlined
def _up(window: Record, board: int) -> int:
    return int((board << 1 | board >> window.top & window.wrapped) & window.box)


@inlined
def _down(window: Record, board: int) -> int:
    return int((board >> 1 | (board & window.wrapped) << window.top) & window.box)


@inlined
def _recolor(board: int, lanes: int) -> int:
    bits = unsigned(board)  # which lets this be one rotation
    return np.int64(bits << unsigned(LANE * lanes) | bits >> unsigned(BITS - LANE * lanes))  # type: ignore[return-value]
