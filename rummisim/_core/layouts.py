"""Layouts: tables that are split into sets."""

import numpy as np

from rummisim._core.compiler.arrays import block_copier, copy_rows, word_at
from rummisim._core.compiler.jit import Record, inlined, kernel, lowest_bit, popcount, unsigned
from rummisim._core.compiler.structs import struct
from rummisim._core.compiler.vectors import Vector, lane_numbers, least, load_rows, true_lanes
from rummisim._core.rules import ACE_HIGH, FULL_WRAP, MAX_TILES, MAX_VALUES, MIN_SET, Rules
from rummisim._core.tiles import CODES, JOKER, ROW, Bag, clear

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
def handfuls(layout: Layout, index: int, first: int) -> tuple[Vector, bool]:
    """Return a vector with the handful of each set from an index on, and say if any has more."""
    words = load_rows(layout.sets, index, first)
    lanes = lane_numbers(words)
    left = (word_at(layout.sizes, index) >> 8 * lanes & NO_TILE) - first
    left = left & (left > 0) & (lanes < layout.count - index)
    return words | -1 << 8 * least(left, lanes & 0 | HANDFUL), true_lanes(left > HANDFUL) != 0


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


@kernel
def takes(layout: Layout, index: int, tile: int, rules: Rules) -> bool:
    """Say whether a set is still one with another tile, where jokers are plain and free."""
    length = layout.sizes[index] + 1
    numbers = colors = real = 0
    for place in range(length):
        member = layout.sets[index, place] if place < length - 1 else tile
        if member != JOKER:
            numbers, colors = numbers | 1 << member // ROW, colors | 1 << member % ROW
            real += 1
    if popcount(numbers) <= 1 and popcount(colors) == real and length <= rules.colors:
        return True
    if popcount(colors) > 1 or popcount(numbers) < real:
        return False
    return fit_a_run(numbers, length, rules)


@kernel
def fit_a_run(numbers: int, length: int, rules: Rules) -> bool:
    """Say whether some numbers, as bits, lie within a run of this length."""
    if length > rules.values:
        return False
    # Try each number as the run's first. Lower numbers then wrap round, to follow the highest.
    turns = rules.values if rules.wrap == FULL_WRAP else 2 if rules.wrap == ACE_HIGH else 1
    for low in range(1, turns + 1):
        below = numbers & (1 << low) - 1
        row = numbers - below | below << rules.values
        if row == 0 or row >> lowest_bit(row) < 1 << length:
            return True
    return False
