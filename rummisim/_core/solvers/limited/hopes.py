"""Seeing that some sets let no tile in, which is far quicker than asking the solver.

Most proposals come to nothing. This looks for any way to put the picked tiles and one of the rack
into sets, with jokers that are free and need not be played. No joker rule allows more.
"""

import numpy as np

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, inlined, kernel, lowest_bit, popcount, unsigned
from rummisim._core.compiler.structs import struct
from rummisim._core.compiler.vectors import WORDS, load, true_lanes
from rummisim._core.rules import MIN_SET
from rummisim._core.solvers.limited.boards import SHAPES, joiners

NO_HOPE, SOME_HOPE, CANNOT_TELL = range(3)

_MOST_JOKERS = 2
_STEPS = 40  # for one tile, after which there is hope

_TASK = struct(
    # The tiles still to be placed: their counts' two binary digits, as boards.
    ones=np.int64,
    twos=np.int64,
    rack=np.int64,
    jokers=np.int64,
    bit=np.int64,  # the tile to place next
)
TASKS = (_TASK, (_STEPS * SHAPES + 1,))


@kernel
def hope_in(tasks: Record, window: Record, picked: int, jokers: int) -> int:
    """Say whether the picked sets might let in a number tile of the rack, which has some jokers."""
    ones = twos = fours = 0
    for index in bits_of(picked):
        board, jokers = window.sets[unsigned(index)], jokers + window.jokers[unsigned(index)]
        ones, twos, fours = ones ^ board, twos ^ ones & board, fours | twos & ones & board
    if jokers > _MOST_JOKERS or fours | ones & twos & window.rack:
        return CANNOT_TELL
    rack, owed = window.rack, ones | twos
    plain = joiners(window, rack | owed, 0)
    needy = owed & ~plain
    tiles = rack & joiners(window, rack | owed, jokers)
    if needy and jokers == 1:  # the joker is spoken for
        tiles &= plain | window.reach[unsigned(lowest_bit(needy))]
    most = popcount(ones) + 2 * popcount(twos) + popcount(tiles) + popcount(tiles & window.doubles)
    if most + jokers < 2 * MIN_SET:  # a second copy would need a second set
        tiles &= ~owed
    while tiles:
        tile, task = tiles & -tiles, tasks[0]
        tiles, rack = tiles - tile, rack & ~tile
        task.ones, task.twos, task.jokers = ones ^ tile, twos | ones & tile, jokers
        task.rack, task.bit = rack | tile & window.doubles, lowest_bit(tile)
        if _can_place(tasks, window):
            return SOME_HOPE
    return NO_HOPE


@inlined
def _can_place(tasks: Record, window: Record) -> bool:
    """Do the first task, depth first. A set takes owed tiles, then the rack's, and jokers last."""
    count = 1
    for _ in range(_STEPS):
        count -= 1
        task = tasks[unsigned(count)]
        ones, twos, rack, jokers = task.ones, task.twos, task.rack, task.jokers
        shapes, owed = window.shapes[unsigned(task.bit)], ones | twos
        for choice in bits_of(_within_reach(shapes, owed | rack, jokers)):
            shape = shapes[unsigned(choice)]
            task, placed = tasks[unsigned(count)], shape & owed
            task.ones, task.twos = ones ^ placed, twos ^ placed & ~ones
            task.rack = rack & (~shape | owed | window.doubles)
            task.jokers = jokers - popcount(shape & ~(owed | rack))
            if task.ones | task.twos == 0:
                return True
            count += _choose_tile(task, window)
        if count == 0:
            return False
    return True


@inlined
def _within_reach(shapes: Record, held: int, jokers: int) -> int:
    """Return as bits the shapes that lack no more tiles than there are jokers."""
    choices = 0
    for first in range(0, SHAPES, WORDS):
        lacking = load(shapes, first) & ~held
        for joker in range(_MOST_JOKERS):
            lacking = lacking & lacking - int(joker < jokers)
        choices |= true_lanes(lacking == 0) << first
    return choices


@inlined
def _choose_tile(task: Record, window: Record) -> bool:
    """Go on with a tile that needs a joker, if any does. Return False if one has no place."""
    owed = task.ones | task.twos
    held = owed | task.rack
    needy, stranded = owed & ~joiners(window, held, 0), owed & ~joiners(window, held, task.jokers)
    task.bit = lowest_bit(needy | owed & -(needy == 0))
    return bool(stranded == 0)
