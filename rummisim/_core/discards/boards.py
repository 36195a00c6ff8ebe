"""Tiles as bits. With two copies of each, a whole rack fits in two words.

A tile is the bit `LINE * colour + number`, and the joker is bit 0. A *board* is a set of such bits.
A run is a stretch of bits; one that ends 12-13-1 uses `HIGH_ACE` for its 1.

Okey's box needs nothing more: the two okeys are the jokers, and the two false jokers are the
ordinary copies of the okey's face.
"""

import numpy as np
from numpy.typing import NDArray

from rummisim._core.compiler.arrays import copy_rows
from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, kernel, lowest_bit, popcount
from rummisim._core.compiler.structs import struct
from rummisim._core.tiles import ROW

Rack = tuple[int, int]  # the tiles held at least once, and those held twice

JOKER, NO_TILE = 0, -1
COLORS, VALUES, LINE = 4, 13, 16
HIGH_ACE = VALUES + 1
COLUMN = sum(1 << LINE * color for color in range(COLORS))  # shifted by a number: all its colours
NUMBERED = COLUMN * ((1 << HIGH_ACE) - 2)
ACES, HIGH_ACES = COLUMN << 1, COLUMN << HIGH_ACE
BOX = NUMBERED | 1 << JOKER
RACK = (np.int64, (2,))

RUN, GROUP, PAIR = range(3)
MAX_MELDS = 53
# A meld's `places` are all that it covers, and `wild` those that a joker holds. In a group, a joker
# holds the place of some missing colour. A pair has one place, and two jokers have bit 0.
MELD = struct(kind=np.int64, places=np.int64, wild=np.int64)
TABLE = struct(count=np.int64, melds=(MELD, MAX_MELDS))


@kernel
def from_code(code: int) -> int:
    """Translate a tile of the shared dealer."""
    return LINE * (code % ROW) + code // ROW


@kernel
def load(rack: NDArray[np.int64]) -> Rack:
    return rack[0], rack[1]


@kernel
def store(target: NDArray[np.int64], rack: Rack) -> None:
    target[0], target[1] = rack


@kernel
def plus(rack: Rack, board: int) -> Rack:
    return rack[0] | board, rack[1] | rack[0] & board


@kernel
def minus(rack: Rack, board: int) -> Rack:
    """Take out one copy of each tile of a board, if there is one."""
    return rack[0] & ~board | rack[1] & board, rack[1] & ~board


@kernel
def without(rack: Rack, tiles: Rack) -> Rack:
    return minus(minus(rack, tiles[0]), tiles[1])


@kernel
def size(rack: Rack) -> int:
    return popcount(rack[0]) + popcount(rack[1])


@kernel
def count(rack: Rack, board: int) -> int:
    """Count a rack's copies of the tiles of a board."""
    return popcount(rack[0] & board) + popcount(rack[1] & board)


@kernel
def jokers_in(rack: Rack) -> int:
    return (rack[0] & 1) + (rack[1] & 1)


@kernel
def tiles_at(places: int) -> int:
    """Return the tiles that belong in some places, which differs only for a high ace."""
    return places & ~HIGH_ACES | (places & HIGH_ACES) >> VALUES


@kernel
def places_for(tiles: int) -> int:
    return tiles & NUMBERED | (tiles & ACES) << VALUES


@kernel
def line_of(place: int) -> int:
    return (1 << HIGH_ACE + 1) - 2 << (place & -LINE)


@kernel
def column_of(place: int) -> int:
    return COLUMN << place % LINE


@kernel
def filled(places: int) -> int:
    """Return the stretch from the first to the last of some places of one colour."""
    below = places | places >> 1
    below |= below >> 2
    below |= below >> 4
    return (below | below >> 8) & -(places & -places)


@kernel
def points(places: int) -> int:
    """Add up the numbers of some places. A 1 is always worth 1."""
    total = 0
    for place in bits_of(places):
        total += 1 if place % LINE == HIGH_ACE else place % LINE
    return total


@kernel
def copy_table(target: Record, source: Record) -> None:
    target.count = source.count
    copy_rows(target.melds, source.melds, source.count)


@kernel
def jokers_of(meld: Record) -> int:
    return int(popcount(meld.wild) + (meld.wild & 1))


@kernel
def worth(table: Record, first: int) -> int:
    """Add up the runs and groups from the index `first` on."""
    total = 0
    for meld in table.melds[first : table.count]:
        total += 0 if meld.kind == PAIR else points(meld.places)
    return total


@kernel
def extensions(table: Record, allowed: int) -> int:
    """Return the tiles that can be added to some set. `allowed` holds the places runs may cover."""
    tiles = 0
    for meld in table.melds[: table.count]:
        if meld.kind == RUN and popcount(meld.places) < VALUES:
            tiles |= (meld.places << 1 | meld.places >> 1) & ~meld.places & allowed
        elif meld.kind == GROUP and popcount(meld.places) < COLORS:
            tiles |= column_of(lowest_bit(meld.places)) & (~meld.places | meld.wild)
    return tiles_at(tiles)
