"""Everything that can be done with the tiles of one number, listed when they are first met.

A *column* gives each colour a count from 0 to 2 in one byte: the low four bits say which colours
have at least one, and the high four which have two. So `a & ~b == 0` says that no count of `a` is
above that of `b`, and the bits of `a & ~b` add up to the excess.

A *choice* is a column of runs that pass through the number, and a count of groups. Real tiles go to
the runs first and jokers fill the rest; of what remains, each group takes one.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, inlined, kernel, popcount, unsigned
from rummisim._core.compiler.structs import struct
from rummisim._core.compiler.vectors import WIDTH
from rummisim._core.rules import MIN_SET
from rummisim._core.solvers.standard.quick.boards import ALL_COLORS, COLORS, MOST_JOKERS

COLUMN = 0xFF
BOTH_COPIES = 0x11  # times a set of colours, gives a column

# A choice's *traits* are four columns, to be tested against the open runs with one `&`.
RUN_PASSES = 0  # the runs that pass through this number
RUN_ENDS = 8  # the runs that do not
WASTES_TILE = 16  # those that do not, in the colours of which a tile stays on the rack
STARVES_GROUP = 24  # the last run of each colour, where a group would take its tile

# Its *effects*, above the runs through.
PADDING = 8  # a bit for each joker in a group
PARENT = 12  # left free for the sweep
LEFT_OUT = 16  # a bit for each tile that may stay on the rack, set if it does
LEFT_COUNT = 24
GROUPS = 28
LONE_TILE = 1 << 30  # a group has more jokers than tiles

_COUNTS = [
    [(byte >> c & 1) + (byte >> COLORS + c) % 2 for c in range(COLORS)] for byte in range(256)
]
_PLACES = 6 ** np.arange(COLORS)  # a colour has six pairs of counts with `must <= held`
_MUST_INDEX = (np.array(_COUNTS) @ _PLACES).astype(np.int16)
_HELD_INDEX = (np.array([0, 1, 3])[_COUNTS] @ _PLACES).astype(np.int16)
_COLUMNS = np.array([byte for byte in range(256) if byte >> COLORS & ~byte == 0])
_KINDS = 6**COLORS
LONGEST_LIST = 3 * len(_COLUMNS)
_CAPACITY = _KINDS * (LONGEST_LIST + WIDTH) + 5 * WIDTH  # the sweep reads past the end of a list

_LIST = struct(start=np.int32, lengths=(np.uint8, MOST_JOKERS + 1))
CHOICES = struct(
    count=np.int64,
    lists=(_LIST, _KINDS),
    traits=(np.int32, _CAPACITY),
    effects=(np.int32, _CAPACITY),
)
_List = Record
Choices = Record


@inlined
def find_choices(choices: Choices, held: int, must: int) -> int:
    """Return the index of a list, cheapest first: `lengths[n]` choices take at most n jokers."""
    index = _HELD_INDEX[held & COLUMN] + _MUST_INDEX[must & COLUMN]
    if choices.lists[unsigned(index)].lengths[MOST_JOKERS] == 0:
        _make_list(choices, choices.lists[index], held, must)
    return int(index)


@kernel
def _make_list(choices: Choices, listed: _List, held: int, must: int) -> None:
    listed.start = choices.count = choices.count + -choices.count % WIDTH  # on a cache line
    for jokers in range(MOST_JOKERS + 1):
        _list_choices(choices, held, must, jokers)
        listed.lengths[jokers] = choices.count - listed.start


@kernel
def compacted(bits: int) -> int:
    """Make a column of the number of bits that each colour has."""
    high = bits >> COLORS
    return (bits | high) & ALL_COLORS | (bits & high) << COLORS


@kernel
def added(left: int, right: int) -> int:
    """Add two columns, stopping at 2."""
    return left | right | (left & right & ALL_COLORS) << COLORS


@kernel
def _list_choices(choices: Choices, held: int, must: int, jokers: int) -> None:
    for index in range(len(_COLUMNS)):
        through = _COLUMNS[index]
        padding = jokers - popcount(through & ~held)
        loose = compacted(held & ~through)
        for groups in range(3):
            places = _in_each_color(groups)
            grouped = popcount(loose & places)
            more = popcount(loose & _in_each_color(groups + 1))
            is_outdone = more > grouped and _padding(groups + 1, more) <= padding
            is_needed = groups == 0 or grouped > popcount(loose & _in_each_color(groups - 1))
            covered = added(through, places)
            is_legal = padding == _padding(groups, grouped) and must & ~covered == 0
            if is_legal and is_needed and not is_outdone:
                _append(choices, held, must, through, groups, padding)


@kernel
def _in_each_color(count: int) -> int:
    return (1 << COLORS * count) - 1 & COLUMN


@kernel
def _padding(groups: int, tiles: int) -> int:
    return max(0, MIN_SET * groups - tiles)


@kernel
def _append(
    choices: Choices, held: int, must: int, through: int, groups: int, padding: int
) -> None:
    places = _in_each_color(groups)
    left, optional = held & ~added(through, places), held & ~must
    left_out = bits = 0
    for color in range(COLORS):
        left_out |= (1 << popcount(left >> color & BOTH_COPIES)) - 1 << bits
        bits += popcount(optional >> color & BOTH_COPIES)
    wastes_tile = ~through & (compacted(left) & ALL_COLORS) * BOTH_COPIES
    has_room = compacted(places & ~compacted(held & ~through)) & ALL_COLORS
    starves_group = through & ~(through >> COLORS) & has_room * BOTH_COPIES

    traits = through | (~through & COLUMN) << RUN_ENDS
    traits |= wastes_tile << WASTES_TILE | starves_group << STARVES_GROUP
    effects = through | (1 << padding) - 1 << PADDING | (padding > groups) * LONE_TILE
    effects |= groups << GROUPS
    choices.traits[choices.count] = traits
    choices.effects[choices.count] = effects | left_out << LEFT_OUT | popcount(left) << LEFT_COUNT
    choices.count += 1
