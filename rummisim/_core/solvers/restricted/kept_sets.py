"""What a new set has to hold for an old set to count as kept.

Every set lies in a *line*: a run in its colour's row, a group in its number's column. Within a
line, tiles are bits. An old set is kept by a set that holds its *core*, which is its real tiles and
pinned jokers, and as many wild jokers as it had.
"""

import numpy as np

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, kernel, lowest_bit, popcount
from rummisim._core.compiler.structs import struct
from rummisim._core.rules import LOCKED, MAX_JOKERS, MAX_TILES, MAX_VALUES, MIN_SET, NO_WRAP
from rummisim._core.solvers.restricted.fates import FREED
from rummisim._core.tiles import CODES, JOKER, ROW

END = -1
JOKERS_ONLY = ROW  # the line of sets with no other tile: the column of the number 0
LINES = ROW + MAX_VALUES + 1
WORDS = 2  # words that it takes to hold a bit for each old set
_WORD = 63

_WAY = struct(
    set=np.int64,
    core=np.int64,
    pinned=np.int64,  # the part of the core that is jokers
    wilds=np.int64,
    next=np.int64,  # the next way in the same line
)
KEPT_SETS = struct(
    watched=(np.int64, WORDS),
    locked=(np.int64, WORDS),
    lost=np.int64,  # old sets that nothing can keep
    holders=(np.int64, (CODES, WORDS)),  # the watched sets that need each tile
    first=(np.int64, LINES),
    count=np.int64,
    ways=(_WAY, MAX_TILES // MIN_SET + MAX_JOKERS * LINES),
)


@kernel
def tile_at(line: int, bit: int) -> int:
    return ROW * bit + line if line < ROW else ROW * (line - ROW) + bit


@kernel
def widen(numbers: int, rules: Record) -> int:
    """Add their neighbours to some numbers."""
    wider = numbers | numbers << 1 | numbers >> 1
    if rules.wrap != NO_WRAP:
        wider |= (numbers >> 1 & 1) << rules.values | (numbers >> rules.values & 1) << 1
    return int(wider & (2 << rules.values) - 2)


@kernel
def include(sets: Record, index: int) -> None:
    sets[index // _WORD] |= 1 << index % _WORD


@kernel
def list_ways(keeping: Record, fates: Record, solver: Record, only_locked: bool) -> bool:
    """List the ways to keep old sets. Return False if a locked one has none."""
    keeping.count = keeping.lost = 0
    for line in range(LINES):
        keeping.first[line] = END
    for word in range(WORDS):
        keeping.watched[word] = keeping.locked[word] = 0
    for tile in range(CODES):
        for word in range(WORDS):
            keeping.holders[tile, word] = 0
    first = 0
    for index in range(solver.old.count):
        last, is_locked = first, False
        while last < fates.count and fates.jokers[last].set == index:
            joker = fates.jokers[last]
            is_locked |= solver.rules.joker_rule == LOCKED and joker.fates[joker.chosen] < FREED
            last += 1
        matters = is_locked or not only_locked
        if matters and not _watch(keeping, fates, solver.old, index, first, last, is_locked):
            if is_locked:
                return False
            keeping.lost += 1
        first = last
    return True


@kernel
def _watch(
    keeping: Record, fates: Record, old: Record, index: int, first: int, last: int, is_locked: bool
) -> bool:
    """List the ways to keep one set, whose declared jokers are those from `first` to `last`."""
    numbers = colors = tiles = pinned_numbers = pinned_colors = wilds = 0
    for place in range(old.sizes[index]):
        tile = old.sets[index, place] + 0
        if tile == JOKER and first < last:
            joker = fates.jokers[first]
            fate, first = joker.fates[joker.chosen], first + 1
            if fate < FREED:
                pinned_numbers |= 1 << joker.first_tile // ROW
                pinned_colors |= fate
                tile = joker.first_tile + lowest_bit(fate)
        if tile == JOKER:
            wilds += 1
        else:
            numbers, colors, tiles = numbers | 1 << tile // ROW, colors | 1 << tile % ROW, tiles + 1
    if max(popcount(numbers), popcount(colors)) < tiles:
        return False  # two jokers of a group are pinned to one colour

    include(keeping.watched, index)
    if is_locked:
        include(keeping.locked, index)
    if wilds:
        include(keeping.holders[JOKER], index)
    if tiles == 0:
        for line in range(LINES):
            _add_way(keeping, index, line, 0, 0, wilds)
    if popcount(colors) == 1:
        _add_way(keeping, index, lowest_bit(colors), numbers, pinned_numbers, wilds)
    if popcount(numbers) == 1:
        _add_way(keeping, index, ROW + lowest_bit(numbers), colors, pinned_colors, wilds)
    return True


@kernel
def _add_way(keeping: Record, index: int, line: int, core: int, pinned: int, wilds: int) -> None:
    way = keeping.ways[keeping.count]
    way.set, way.core, way.pinned, way.wilds = index, core, pinned, wilds
    way.next, keeping.first[line] = keeping.first[line], keeping.count
    keeping.count += 1
    for bit in bits_of(core):
        include(keeping.holders[tile_at(line, bit)], index)
