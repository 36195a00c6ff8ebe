"""Tiles as kernels hold them.

A tile is the code `ROW * number + colour`, and jokers have the number 0. A bag (a rack, a table, a
play) is an array of counts indexed by code. A layout is a table split into sets.
"""

import numpy as np
from numpy.typing import NDArray

from rummisim._core.compiler.arrays import (
    block_copier,
    copy_rows,
    counts_over,
    weighted_sum,
    word_at,
)
from rummisim._core.compiler.jit import Record, inlined, kernel, popcount, unsigned
from rummisim._core.compiler.structs import struct
from rummisim._core.rules import MAX_TILES, MAX_VALUES, MIN_SET, NO_WRAP, Rules

Bag = NDArray[np.int8]

JOKER, DOUBLE, COLOR_CHANGE, MIRROR, FALSE_JOKER = range(5)
ROW = 8
ANY_COLOR = ROW - 1
CODES = 16 * ROW  # the spare numbers 14 and 15 let a kernel look past the last
BAG = (np.int8, (CODES,))

MAX_SETS = 2 * MAX_TILES // MIN_SET + 1  # on a grid, a tile can be in two sets
MAX_SET_SIZE = 2 * MAX_VALUES + 1  # a whole run on both sides of a mirror
# Loops whose length varies from set to set cost the processor a wrong guess each. So sets are
# copied in whole blocks, which may overshoot, and read a handful of tiles at a time.
_BLOCK, HANDFUL = 8, 6
NO_TILE = CODES - 1
_BY_SET = (MAX_SETS + _BLOCK,)
LAYOUT = struct(
    count=np.int64,
    sizes=(np.int8, _BY_SET),
    sets=(np.int8, (*_BY_SET, MAX_SET_SIZE)),
    # What a joker is declared to be: a tile's code, with ANY_COLOR in a group. Otherwise 0.
    means=(np.int8, (*_BY_SET, MAX_SET_SIZE)),
    # On a grid, a cluster's sets follow one another, and all but its first are `joined`.
    joined=(np.int8, _BY_SET),
    vertical=(np.int8, _BY_SET),
    x=(np.int16, _BY_SET),  # of a set's first tile, the leftmost or the top one
    y=(np.int16, _BY_SET),
    crossed=(np.int16, _BY_SET),  # as bits, the places of a group that are also in a run
)
Layout = Record

_copy_block = block_copier(_BLOCK)
_sum_of_counts = weighted_sum([1] * CODES)
_sum_of_numbers = weighted_sum([code // ROW for code in range(CODES)])
_low_counts_over = counts_over(list(range(CODES // 2)), CODES)
_high_counts_over = counts_over(list(range(CODES // 2, CODES)), CODES)
_EACH_ROW = 0x0101010101010101
_ROWS_TO_TOP = np.uint64(0x0102040810204080)  # gathers a bit of each byte in the top one
_EACH_IN_HAND = _EACH_ROW & (1 << 8 * HANDFUL) - 1
_NUMBERS = (2 << MAX_VALUES) - 2


@kernel
def clear(bag: Bag) -> None:
    for tile in range(CODES):
        bag[tile] = 0


@kernel
def copy(target: Bag, source: Bag) -> None:
    copy_rows(target, source, CODES)


@kernel
def add(target: Bag, source: Bag, times: int) -> None:
    for tile in range(CODES):
        target[tile] += times * source[tile]


@kernel
def are_equal(bag: Bag, other: Bag) -> bool:
    differences = np.int8(0)
    for tile in range(CODES):
        differences = np.int8(differences | bag[tile] ^ other[tile])
    return bool(differences == 0)


@kernel
def size(bag: Bag) -> int:
    return _sum_of_counts(bag)


@kernel
def joker_kind(rules: Rules, index: int) -> int:
    """Return the code of one of the box's jokers."""
    return index % (MIRROR + 1) if rules.twist else JOKER


@kernel
def jokers_in(bag: Bag) -> int:
    """Count the jokers of every kind."""
    total = 0
    for kind in range(ROW):
        total += bag[kind]
    return total


@kernel
def drop_jokers(bag: Bag) -> None:
    for kind in range(ROW):
        bag[kind] = 0


@kernel
def value(bag: Bag, joker_value: int) -> int:
    return int(jokers_in(bag) * joker_value + _sum_of_numbers(bag))


@kernel
def tiles_held(bag: Bag) -> tuple[int, int]:
    """Return as bits the first 64 codes that a bag holds, and the others."""
    return _low_counts_over(bag, 0), _high_counts_over(bag, 0)


@kernel
def numbers_with(bag: Bag, color: int, copies: int) -> int:
    """Return as bits the numbers of which a bag has at least so many copies in a colour."""
    low, high = _low_counts_over(bag, copies - 1), _high_counts_over(bag, copies - 1)
    return (_first_of_rows(low >> color) | _first_of_rows(high >> color) << 8) & _NUMBERS


@kernel
def _first_of_rows(bits: int) -> int:
    # Unsigned, since numba lets LLVM assume that a signed product never overflows.
    return int(np.uint64(bits & _EACH_ROW) * _ROWS_TO_TOP >> np.uint64(56)) & 0xFF


@kernel
def numbers_held(bag: Bag, color: int, rules: Rules) -> int:
    """Return a colour's numbers as bits. Where runs wrap, they repeat above the highest."""
    held = numbers_with(bag, color, 1)
    if rules.wrap != NO_WRAP:
        held |= held << rules.values
    return held


@kernel
def add_set(layout: Layout) -> int:
    """Append an empty set and return its index."""
    index: int = layout.count
    layout.sizes[index] = layout.joined[index] = layout.vertical[index] = 0
    layout.x[index] = layout.y[index] = layout.crossed[index] = 0
    layout.count += 1
    return index


@kernel
def add_to_set(layout: Layout, index: int, tile: int) -> None:
    layout.sets[index, layout.sizes[index]] = tile
    layout.means[index, layout.sizes[index]] = 0
    layout.sizes[index] += 1


@kernel
def append_set(target: Layout, source: Layout, index: int) -> None:
    added = target.count
    target.count += 1
    target.sizes[added], target.crossed[added] = source.sizes[index], source.crossed[index]
    target.joined[added], target.vertical[added] = source.joined[index], source.vertical[index]
    target.x[added], target.y[added] = source.x[index], source.y[index]
    copy_rows(target.sets[added], source.sets[index], MAX_SET_SIZE)
    copy_rows(target.means[added], source.means[index], MAX_SET_SIZE)


@kernel
def append_range(target: Layout, source: Layout, first: int, end: int) -> None:
    """Append the sets of another layout from `first` up to `end`."""
    added = target.count
    target.count += end - first
    while first < end:
        _copy_block(target.sizes, added, source.sizes, first)
        _copy_block(target.sets, added, source.sets, first)
        _copy_block(target.means, added, source.means, first)
        _copy_block(target.joined, added, source.joined, first)
        _copy_block(target.vertical, added, source.vertical, first)
        _copy_block(target.x, added, source.x, first)
        _copy_block(target.y, added, source.y, first)
        _copy_block(target.crossed, added, source.crossed, first)
        added, first = added + _BLOCK, first + _BLOCK


@kernel
def append_sets(target: Layout, source: Layout) -> None:
    append_range(target, source, 0, source.count)


@kernel
def copy_layout(target: Layout, source: Layout) -> None:
    target.count = 0
    append_sets(target, source)


@inlined
def handful(layout: Layout, index: int, first: int) -> int:
    """Return a set's tiles from a place on, as the bytes of a word, with NO_TILE past its end."""
    tiles = min(layout.sizes[unsigned(index)] - first, HANDFUL)
    return int(word_at(layout.sets[unsigned(index)], first) | -1 << 8 * tiles)


@inlined
def tile_in(tiles: int, place: int) -> int:
    return unsigned(tiles >> 8 * place & NO_TILE)


@inlined
def jokers_among(tiles: int) -> int:
    numbers = (
        CODES - ROW
    ) * _EACH_IN_HAND  # adding these carries into the top bit, but for a joker
    return HANDFUL - popcount((tiles & numbers) + numbers & CODES * _EACH_IN_HAND)


@kernel
def count_set(bag: Bag, layout: Layout, index: int, times: int) -> None:
    """Add one set's tiles to a bag, or take them out with `times=-1`."""
    for place in range(layout.sizes[index]):
        if not layout.crossed[index] >> place & 1:
            bag[layout.sets[index, place]] += times


@kernel
def count_layout(bag: Bag, layout: Layout) -> None:
    """Fill a bag with a layout's tiles."""
    clear(bag)
    for index in range(layout.count):
        if layout.sizes[index] > HANDFUL or layout.crossed[index]:
            count_set(bag, layout, index, 1)
        else:
            tiles = handful(layout, index, 0)
            for place in range(HANDFUL):
                bag[tile_in(tiles, place)] += 1
    bag[NO_TILE] = 0
