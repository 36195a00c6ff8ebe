"""Laying out a play with as many old sets as a free solver's table allows.

The tiles played need some of the new sets. Those need tiles from old sets, which are broken, and
whose other tiles need further new sets. Once that balances, all other old sets can stay.
"""

import numpy as np

from rummisim._core.compiler.arrays import counts_over
from rummisim._core.compiler.jit import Record, kernel, lowest_bit, unsigned
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import LAYOUT, MAX_SET_SIZE, MAX_SETS, append_set, copy_layout
from rummisim._core.rules import MAX_TILES, UNLIMITED
from rummisim._core.solvers.restricted.joker_fates import FREED
from rummisim._core.solvers.restricted.joker_meanings import declare_all
from rummisim._core.solvers.restricted.remainder import lay_extended
from rummisim._core.tiles import BAG, CODES, JOKER, clear

_UNTOUCHED, _CHOSEN, _TAKEN_OUT = range(3)
_places_over = counts_over(list(range(MAX_SET_SIZE)), MAX_SET_SIZE)

MERGER = struct(
    old=LAYOUT,  # with pinned jokers as their tiles
    broken=(np.int8, MAX_SETS),
    needed=(np.int8, MAX_SETS),
    loose=BAG,  # tiles in no set, or if negative, in two
    unsettled=(np.int8, CODES + 2 * MAX_TILES),
    moved=BAG,  # pinned jokers of broken sets
)


@kernel
def merge_tables(solver: Record, work: Record, free: Record, taken_out: int) -> bool:
    """Lay the answer out, with so many locked sets, unless that breaks another or too many."""
    merger, locks, old = work.merger, work.locks, solver.old
    jokers = work.fates.jokers[: work.fates.count]
    copy_layout(merger.old, old)
    for joker in jokers:
        fate = joker.fates[joker.chosen]
        if 0 < fate < FREED:
            merger.old.sets[joker.set, joker.place] = joker.first_tile + lowest_bit(fate)
    merger.broken[: old.count] = _UNTOUCHED
    for lock in locks.locks[:taken_out]:
        merger.broken[lock.set] = _TAKEN_OUT
    _balance(merger, free.layout)

    broken = 0
    for index in range(old.count):
        if merger.broken[index] == _CHOSEN and locks.is_locked[index]:
            return False
        broken += merger.broken[index] == _CHOSEN
    if UNLIMITED != solver.rules.max_disturbed < broken:
        return False

    layout = solver.layout
    layout.count = 0
    for index in range(old.count):
        if merger.broken[index] == _UNTOUCHED:
            append_set(layout, old, index)
    for lock in locks.locks[:taken_out]:
        lay_extended(layout, lock, old, solver.rules)
    first_new = layout.count
    for index in range(free.layout.count):
        if merger.needed[index]:
            append_set(layout, free.layout, index)
    clear(merger.moved)
    for joker in jokers:
        if merger.broken[joker.set] == _CHOSEN:
            merger.moved[merger.old.sets[joker.set, joker.place]] += 1
    merger.moved[JOKER] = 0
    declare_all(layout, first_new, merger.moved, solver.rules, False)
    return True


@kernel
def _balance(merger: Record, new: Record) -> None:
    loose, unsettled, count = merger.loose, merger.unsettled, 0
    clear(loose)
    for index in range(new.count):
        merger.needed[index] = _UNTOUCHED
        for place in range(new.sizes[index]):
            loose[unsigned(new.sets[index, place])] += 1
    for index in range(merger.old.count):
        for place in range(merger.old.sizes[index] if merger.broken[index] == _UNTOUCHED else 0):
            loose[unsigned(merger.old.sets[index, place])] -= 1
    for tile in range(CODES):
        unsettled[unsigned(count)] = tile
        count += loose[tile] != 0
    while count:
        tile = unsettled[count - 1]
        if loose[tile] == 0:
            count -= 1
        elif loose[tile] > 0:
            count = _choose(merger, new, merger.needed, tile, 1, count)
        else:
            count = _choose(merger, merger.old, merger.broken, tile, -1, count)


@kernel
def _choose(merger: Record, sets: Record, states: Record, tile: int, sign: int, count: int) -> int:
    """Choose the set with a tile that unsettles the fewest others, and note those."""
    best, fewest = 0, CODES
    for index in range(sets.count):
        places = _places_over(sets.sets[index], tile - 1) & ~_places_over(sets.sets[index], tile)
        if (places & (1 << sets.sizes[index]) - 1 != 0) & (states[index] == _UNTOUCHED):
            upset = 0
            for place in range(sets.sizes[index]):
                upset += 1 if sign * merger.loose[unsigned(sets.sets[index, place])] <= 0 else -1
            if upset < fewest:
                best, fewest = index, upset
    states[best] = _CHOSEN
    for place in range(sets.sizes[best]):
        merger.unsettled[count + place] = sets.sets[best, place]
        merger.loose[unsigned(sets.sets[best, place])] -= sign
    return int(count + sets.sizes[best])
