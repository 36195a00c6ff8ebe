"""The sets that some tiles can make, each listed once.

A plain joker is listed only where the tile that it stands for is not there at all. Standing for a
tile that is busy elsewhere is left to model.py, which keeps the list several times shorter.
"""

import numpy as np

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, inlined, kernel, unsigned
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import MAX_SET_SIZE
from rummisim._core.randomness import scramble
from rummisim._core.solvers.twist.shapes import FAMILY, KINDS, MAX_FAMILIES, MAX_SHAPES, SHAPE
from rummisim._core.tiles import CODES, JOKER, ROW, Bag

MAX_LISTED = 1 << 15
NEW = -1
_SLOTS = 4 * MAX_LISTED
_FEW_SLOTS = 1 << 13  # enough for nearly every position, and they stay in the processor's cache

_ENTRY = struct(
    key=np.int64,
    worth=np.int16,
    origin=np.int8,  # the old set whose tiles come first in this one, or NEW
    size=np.int8,
    tiles=(np.int8, MAX_SET_SIZE),
)
SET_LIST = struct(
    family_count=np.int64,
    families=(FAMILY, MAX_FAMILIES),
    shapes=(SHAPE, MAX_SHAPES),
    count=np.int64,
    overflowed=np.bool_,
    sets=(_ENTRY, MAX_LISTED + 1),
    # By copy and face, as bits: the steps up from that face to one that is not held.
    absent=(np.int64, (2, CODES)),
    slots=(np.int32, _SLOTS),
    slot_of=(np.int32, MAX_LISTED),
)
_TILE_KEYS = np.random.default_rng(0).integers(1 << 57, size=CODES)


@kernel
def clear_listing(listing: Record) -> None:
    for slot in listing.slot_of[: listing.count]:
        listing.slots[slot] = 0
    listing.count, listing.overflowed = 0, False


@inlined
def draft(listing: Record, origin: int, worth: int) -> Record:
    """Start an empty set, to be filled by `put` and kept by `file`."""
    entry = listing.sets[unsigned(listing.count)]
    entry.key, entry.worth, entry.origin, entry.size = origin, worth, origin, 0
    return entry


@inlined
def put(entry: Record, tile: int) -> None:
    entry.tiles[unsigned(entry.size + 0)] = tile
    entry.size += 1
    entry.key += _TILE_KEYS[unsigned(tile + 0)]


@kernel
def file(listing: Record) -> None:
    """Keep the draft, or if the same tiles are listed already, their higher worth."""
    entry = listing.sets[listing.count]
    slot = scramble(entry.key) & _FEW_SLOTS - 1
    while listing.slots[unsigned(slot)]:
        twin = listing.sets[listing.slots[unsigned(slot)] - 1]
        if twin.key == entry.key:
            twin.worth = max(twin.worth, entry.worth)
            return
        slot = slot + (entry.key | 1) & _SLOTS - 1
    if listing.count == MAX_LISTED:
        listing.overflowed = True
    else:
        listing.slot_of[listing.count] = slot
        listing.count += 1
        listing.slots[slot] = listing.count


@kernel
def list_old_sets(listing: Record, old: Record) -> None:
    for index in range(old.count):
        entry = draft(listing, index, 0)
        for tile in old.sets[index, : old.sizes[index]]:
            put(entry, tile)
        file(listing)


@kernel
def list_new_sets(listing: Record, held: Bag, rules: Record) -> None:
    for color in range(rules.colors):
        once = twice = 0
        for number in range(rules.values, 0, -1):
            face = ROW * number + color
            once, twice = 2 * once + (held[face] > 0), 2 * twice + (held[face] > 1)
            listing.absent[0, face], listing.absent[1, face] = ~once, ~twice
    for family in listing.families[: listing.family_count]:
        lacking = False
        for kind in range(KINDS):
            lacking |= family.jokers[kind] > held[kind]
        if not lacking:
            _list_family(listing, family, held[JOKER] + 0, rules.values)


@kernel
def _list_family(listing: Record, family: Record, plain: int, values: int) -> None:
    for shape in listing.shapes[family.first : family.end]:
        lacks_one = lacks_two = lacks_three = 0
        for place in range(shape.count):
            absent = _absent(listing, shape, place)
            lacks_three |= lacks_two & absent
            lacks_two |= lacks_one & absent
            lacks_one |= absent
        too_many = lacks_one if plain == 0 else lacks_two if plain == 1 else lacks_three
        for step in bits_of(~too_many & (2 << values) - 1 >> shape.span):
            _list_set(listing, family, shape, step)


@inlined
def _absent(listing: Record, shape: Record, place: int) -> int:
    return int(listing.absent[shape.seconds >> place & 1, unsigned(shape.faces[place] + 0)])


@inlined
def _list_set(listing: Record, family: Record, shape: Record, step: int) -> None:
    entry = draft(listing, NEW, shape.worth + step * shape.width)
    for place in range(shape.count):
        is_absent = _absent(listing, shape, place) >> step & 1
        put(entry, JOKER if is_absent else shape.faces[place] + ROW * step)
    for kind in range(KINDS):
        for _ in range(family.jokers[kind]):
            put(entry, kind)
    file(listing)
