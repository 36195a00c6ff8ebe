"""Real tiles as the bits of one integer, a *board*, for asking which tiles could join them.

A board has a lane of 16 bits for each of four colours. A box with more colours is looked at
through several *windows*, one for each choice of four.
"""

import math

import numpy as np

from rummisim._core.compiler.jit import Record, inlined, kernel
from rummisim._core.rules import MAX_COLORS
from rummisim._core.tiles import CODES, ROW, Bag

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
    ],
    align=True,
)


@kernel
def bag_board(window: Record, bag: Bag) -> int:
    board = 0
    for tile in range(CODES):
        board |= window.boards[tile] if bag[tile] > 0 else 0
    return board


@inlined
def set_board(window: Record, layout: Record, index: int) -> tuple[int, int]:
    """Return a set's board, and how many jokers it has."""
    board = jokers = 0
    for place in range(layout.sizes[index]):
        tile = layout.sets[index, place] & CODES - 1
        board |= window.boards[tile]
        jokers += tile < ROW
    return board, jokers


@inlined
def joiners(window: Record, board: int, jokers: int) -> int:
    """Return the tiles that make a set of three with two of these tiles and jokers."""
    if jokers > 1:
        return int(window.box)
    above, below = _up(window, board), _down(window, board)
    two_above, two_below = _up(window, above), _down(window, below)
    first, second, third = _recolor(board, 1), _recolor(board, 2), _recolor(board, 3)
    if jokers:
        return int(above | below | two_above | two_below | (first | second | third) & window.box)
    in_runs = above & (below | two_above) | below & two_below
    return int(in_runs | (first & (second | third) | second & third) & window.box)


@inlined
def _up(window: Record, board: int) -> int:
    return int((board << 1 | board >> window.top & window.wrapped) & window.box)


@inlined
def _down(window: Record, board: int) -> int:
    return int((board >> 1 | (board & window.wrapped) << window.top) & window.box)


@inlined
def _recolor(board: int, lanes: int) -> int:
    return board << LANE * lanes | board >> BITS - LANE * lanes
