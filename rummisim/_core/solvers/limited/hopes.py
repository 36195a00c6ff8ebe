"""Seeing at a glance that some sets let no tile in, which spares asking the solver.

The bound is the quick sweep's, for free jokers. No stricter joker rule allows more.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, inlined, kernel, lowest_bit
from rummisim._core.rules import NO_WRAP
from rummisim._core.solvers.limited.boards import set_board
from rummisim._core.solvers.standard.quick.boards import (
    BOARDS,
    COLORS,
    MOST_JOKERS,
    STEP,
    board,
    joinable,
    survey,
)
from rummisim._core.tiles import CODES, JOKER, NO_TILE, ROW, Bag

NO_HOPE, SOME_HOPE, CANNOT_TELL = range(3)

HOPES = np.dtype(
    [
        ("can_tell", np.bool_),
        ("rack", np.int64),  # these are the quick sweep's boards
        ("rack_twice", np.int64),
        ("rack_jokers", np.int64),
        ("boards", BOARDS),
    ],
    align=True,
)
_TILE_BOARDS = np.array(
    [
        (ROW <= tile < NO_TILE and tile % ROW < COLORS) << STEP * (tile // ROW) + tile % ROW
        for tile in range(CODES)
    ],
    np.uint64,
).view(np.int64)


@kernel
def take_stock(hopes: Record, rack: Bag, rules: Record) -> None:
    """Note the rack that the next questions are about."""
    is_plain = rules.colors <= COLORS and rules.wrap == NO_WRAP and not (rules.twist or rules.grid)
    hopes.can_tell = is_plain and board(rack, 3) == 0
    hopes.rack, hopes.rack_twice, hopes.rack_jokers = board(rack, 1), board(rack, 2), rack[JOKER]


@kernel
def hope_in_sets(hopes: Record, layout: Record, picked: int, values: int) -> int:
    """Say whether the picked sets might let in a number tile of the rack."""
    once = twice = thrice = jokers = 0
    while picked:
        tiles, its_jokers = set_board(_TILE_BOARDS, layout, lowest_bit(picked))
        once, twice, thrice = once | tiles, twice | once & tiles, thrice | twice & tiles
        jokers, picked = jokers + its_jokers, picked & picked - 1
    if thrice or not _pose(hopes, once, twice, jokers):
        return CANNOT_TELL
    return SOME_HOPE if _playable(hopes, values) else NO_HOPE


@kernel
def hope_on_table(hopes: Record, table: Bag, forced: Bag, values: int) -> int:
    """Say whether a whole table might let in all the number tiles that are forced."""
    if board(table, 3) or not _pose(hopes, board(table, 1), board(table, 2), table[JOKER]):
        return CANNOT_TELL
    return NO_HOPE if board(forced, 1) & ~_playable(hopes, values) else SOME_HOPE


@inlined
def _pose(hopes: Record, once: int, twice: int, jokers: int) -> bool:
    """Set the rack beside some tiles of the table, and say whether boards can hold them."""
    boards = hopes.boards
    boards.must, boards.must_twice, boards.must_jokers = once, twice, jokers
    boards.held, boards.held_twice = once | hopes.rack, twice | hopes.rack_twice | once & hopes.rack
    boards.jokers = boards.unpinned = jokers + hopes.rack_jokers
    boards.run_pins = boards.group_pins = 0
    thrice = twice & hopes.rack | once & hopes.rack_twice
    return bool(hopes.can_tell and thrice == 0 and boards.jokers <= MOST_JOKERS)


@kernel
def _playable(hopes: Record, values: int) -> int:
    return joinable(hopes.boards) if survey(hopes.boards, values) else 0
