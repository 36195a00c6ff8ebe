"""Taking a vector of the quick sweep's states through one number, by each of its choices.

A *column* gives each colour a count from 0 to 2 in one byte: the low four bits say which colours
have at least one, and the high four which have two. So `a & ~b == 0` says that no count of `a` is
above that of `b`, and the bits of `a & ~b` add up to the excess.

A *choice* is a column of runs that pass through the number, and a count of groups. Real tiles go to
the runs first and jokers fill the rest; of what remains, each group takes one. Choices are
listed when their tiles are first met.

A *state* packs three columns and a bit for each joker spent. Fewer bits are better. Its *purse*
counts the jokers that it has left.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, inlined, kernel, popcount, unsigned
from rummisim._core.compiler.structs import struct
from rummisim._core.compiler.vectors import WIDTH, Vector, half_popcounts, least
from rummisim._core.rules import MIN_SET
from rummisim._core.solvers.standard.quick.boards import ALL_COLORS, COLORS, MOST_JOKERS

COLUMN = 0xFF
BOTH_COPIES = 0x11  # times a set of colours, gives a column

# A choice's *traits* are four columns, to be tested against the open runs with one `&`.
RUN_PASSES = 0  # the runs that pass through this number
_RUN_ENDS = 8  # the runs that do not
_WASTES_TILE = 16  # those that do not, in the colours of which a tile stays on the rack
_STARVES_GROUP = 24  # the last run of each colour, where a group would take its tile

# Its *effects*, above the runs through.
PADDING = 8  # a bit for each joker in a group
PARENT = 12  # left free for the sweep
LEFT_OUT = 16  # a bit for each tile that may stay on the rack, set if it does
LEFT_COUNT = 24
GROUPS = 28
_LONE_TILE = 1 << 30  # a group has more jokers than tiles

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

# Where the fields of a state are.
NEW = 0  # the runs that have one tile so far
SHORT = 8  # those that have one or two, and so must go on
NO_RUN = 16  # the places in which no run can go on
SPENT = 24
# Those of a purse.
LEFT = 0
UNPINNED = 8  # how many of those are not spoken for
RUNS_SEEN = 16  # a column: the runs that it has had at any number
# Those of a row of columns, such as the tiles held from one number on.
HERE, NEXT, AFTER_NEXT = 0, 8, 16
# Those of a *bill*, which has a bit for each joker placed at this number, and for each that the
# short runs will need at the next two.
_PLACED, _OWED = 0, 16
_IN_GROUPS = (1 << MOST_JOKERS) - 1 << PADDING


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
def _compacted(bits: int) -> int:
    """Make a column of the number of bits that each colour has."""
    high = bits >> COLORS
    return (bits | high) & ALL_COLORS | (bits & high) << COLORS


@kernel
def _added(left: int, right: int) -> int:
    """Add two columns, stopping at 2."""
    return left | right | (left & right & ALL_COLORS) << COLORS


@kernel
def _list_choices(choices: Choices, held: int, must: int, jokers: int) -> None:
    for index in range(len(_COLUMNS)):
        through = _COLUMNS[index]
        padding = jokers - popcount(through & ~held)
        loose = _compacted(held & ~through)
        for groups in range(3):
            places = _in_each_color(groups)
            grouped = popcount(loose & places)
            more = popcount(loose & _in_each_color(groups + 1))
            is_outdone = more > grouped and _padding(groups + 1, more) <= padding
            is_needed = groups == 0 or grouped > popcount(loose & _in_each_color(groups - 1))
            covered = _added(through, places)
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
    left, optional = held & ~_added(through, places), held & ~must
    left_out = bits = 0
    for color in range(COLORS):
        left_out |= (1 << popcount(left >> color & BOTH_COPIES)) - 1 << bits
        bits += popcount(optional >> color & BOTH_COPIES)
    wastes_tile = ~through & (_compacted(left) & ALL_COLORS) * BOTH_COPIES
    has_room = _compacted(places & ~_compacted(held & ~through)) & ALL_COLORS
    starves_group = through & ~(through >> COLORS) & has_room * BOTH_COPIES

    traits = through | (~through & COLUMN) << _RUN_ENDS
    traits |= wastes_tile << _WASTES_TILE | starves_group << _STARVES_GROUP
    effects = through | (1 << padding) - 1 << PADDING | (padding > groups) * _LONE_TILE
    effects |= groups << GROUPS
    choices.traits[choices.count] = traits
    choices.effects[choices.count] = effects | left_out << LEFT_OUT | popcount(left) << LEFT_COUNT
    choices.count += 1


@inlined
def part(packed: Vector, field: int) -> Vector:
    """Return a field of one byte."""
    return packed >> field & COLUMN


@inlined
def advance(
    state: Vector, purse: Vector, effects: Vector, here: Record, following: Record, values: int
) -> tuple[Vector, Vector, Vector, Vector]:
    """Apply choices to states.

    Return the new states, their purses, the traits that their next choices must lack, and the
    lanes in which the choice is ruled out.
    """
    through = part(effects, RUN_PASSES)
    new = _compacted(through & part(state, NO_RUN))
    short = _added(new, part(state, NEW))
    purse, spent, spare, is_overdrawn = _pay(purse, effects, new, short, here)

    # Finished runs with nothing ahead to take are forgotten, so that more states compare.
    may_be_placed = (part(purse, UNPINNED) > 0) | part(here.pins, NEXT)
    bridged = part(here.held, AFTER_NEXT) & (part(purse, LEFT) > 0) & may_be_placed
    runs = through & (short | part(here.held, NEXT) | bridged)
    spent_bits = (part(state, SPENT) + 1 << spent) - 1
    state = new << NEW | short << SHORT | (runs ^ COLUMN) << NO_RUN | spent_bits << SPENT

    unwanted = _unwanted(short, runs, spare, following, values + 1 - following.number)
    # A group of one tile and two jokers is needed only where they could not start a run.
    is_lone = effects & (_LONE_TILE if here.number + MIN_SET - 1 <= values else 0) > 0
    return state, purse | through << RUNS_SEEN, unwanted, is_overdrawn | is_lone


@inlined
def _pay(
    purse: Vector, effects: Vector, new: Vector, short: Vector, here: Record
) -> tuple[Vector, Vector, Vector, Vector]:
    """Take a choice's jokers out of a purse.

    Return the purse, how many that spends, how many unpinned ones it can spare beyond those that
    it owes, and whether it has too few.
    """
    placed = effects & (part(~here.held, HERE) | _IN_GROUPS)
    owed = (short << HERE | new << NEXT) & ~(here.held >> NEXT)
    bill = placed << _PLACED | owed << _OWED
    on_pins = here.pinned << _PLACED | here.pins >> NEXT << _OWED
    cost, unpinned_cost = half_popcounts(bill), half_popcounts(bill & ~on_pins)
    spent, unpinned_spent = part(cost, _PLACED), part(unpinned_cost, _PLACED)
    slack = part(purse, LEFT) - spent - (cost >> _OWED)
    unpinned_slack = part(purse, UNPINNED) - unpinned_spent - (unpinned_cost >> _OWED)
    purse = purse - (spent << LEFT | unpinned_spent << UNPINNED)
    return purse, spent, least(slack, unpinned_slack), slack | unpinned_slack < 0


@inlined
def _unwanted(short: Vector, runs: Vector, spare: Vector, at: Record, remaining: int) -> Vector:
    """Return the traits that make a choice at a number illegal, too dear, or no better."""
    held, held_next = part(at.held, HERE), part(at.held, NEXT)
    held_after = part(at.held, AFTER_NEXT)
    second, third = held_next | part(at.pins, NEXT), held_after | part(at.pins, AFTER_NEXT)
    starts = second & third | (second | third) & (spare > 0) | (spare > 1)
    too_many = ~_added(runs, starts & (COLUMN if remaining >= MIN_SET else 0))
    # A joker extends a short run or bridges a gap. It leads a run only where it could not trail it.
    idle_joker = ~(short | runs & held_next | (COLUMN if remaining == MIN_SET else held))
    dead_end = runs & ~(short | held_next | held_after)
    passing = (too_many | idle_joker) & COLUMN
    unwanted = passing << RUN_PASSES | short << _RUN_ENDS
    return unwanted | runs << _WASTES_TILE | dead_end << _STARVES_GROUP
