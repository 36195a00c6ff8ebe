"""What can be told about a position at a glance, with all its tiles as the bits of one word.

A *board* has the bit `4 * number + colour`, so a shift by 4 is a step along a run. A bag is two
boards: the tiles that it holds at least once, and those that it holds twice.

The *memo* has the answers to recent problems, by their boards. Most of a rack fits no set, so once
such tiles are dropped, one turn's problem is often the last's.
"""

import numpy as np

from rummisim._core.compiler.arrays import counts_over
from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, inlined, kernel, lowest_bit, unsigned
from rummisim._core.compiler.structs import struct
from rummisim._core.randomness import scramble
from rummisim._core.rules import MIN_SET
from rummisim._core.solvers.standard.sweep import runs_through
from rummisim._core.tiles import CODES, JOKER, ROW, Bag, clear

COLORS = STEP = MOST_JOKERS = 4
ALL_COLORS = (1 << COLORS) - 1
EACH_NUMBER = 0x0111111111111111
_SAME_RUN = 0x11111  # a tile, and those above it that could share a joker with it
_DEDUCTIONS = 3  # how many rounds of deduction are made

BOARDS = struct(
    held=np.int64,
    held_twice=np.int64,
    must=np.int64,
    must_twice=np.int64,
    must_jokers=np.int64,
    # A joker is *pinned* by a tile that must be played and fits no three real tiles.
    jokers=np.int64,
    unpinned=np.int64,
    run_pins=np.int64,  # where in a run a pinned joker could be
    group_pins=np.int64,  # the numbers at which one could be in a group
)
Boards = Record
_counts_over = counts_over([code for code in range(CODES) if code % ROW < COLORS], CODES)

UNKNOWN = -(1 << 62)

_ENTRIES = 512
_KEY = ("held", "held_twice", "must", "must_twice", "run_pins", "group_pins", "kind")
_ANSWER = ("answer", "answer_twice")  # an opening takes both
MEMO = (np.dtype([(name, np.int64) for name in (*_KEY, *_ANSWER)]), (_ENTRIES,))


@kernel
def board(bag: Bag, copies: int) -> int:
    """Return the tiles of which a bag holds at least so many copies."""
    return _counts_over(bag, copies - 1) & ~ALL_COLORS


@kernel
def count_boards(bag: Bag, once: int, twice: int) -> None:
    """Fill a bag from two boards. The bits of the number 0 in `once` count its jokers."""
    clear(bag)
    bag[JOKER] = once & ALL_COLORS
    for place in bits_of(once & ~ALL_COLORS):
        bag[tile_at(place)] = 1 + (twice >> place & 1)


@inlined
def tile_at(place: int) -> int:
    return unsigned(ROW * (place >> 2) + (place & COLORS - 1))


@kernel
def fill_boards(boards: Boards, held: Bag, must: Bag) -> bool:
    """Pose a problem, and say whether boards can hold it."""
    boards.held, boards.held_twice = board(held, 1), board(held, 2)
    boards.must, boards.must_twice = board(must, 1), board(must, 2)
    boards.jokers = boards.unpinned = held[JOKER]
    boards.must_jokers, boards.run_pins, boards.group_pins = must[JOKER], 0, 0
    return bool(held[JOKER] <= MOST_JOKERS and board(held, 3) == 0)


@kernel
def survey(boards: Boards, values: int) -> bool:
    """Pin jokers, and drop the tiles that fit no set. Return False if there is no answer."""
    _drop_dead_tiles(boards)
    _pin_jokers(boards)
    boards.run_pins &= (1 << STEP * (values + 1)) - (1 << STEP)
    _drop_dead_tiles(boards)
    return bool(boards.unpinned >= 0 and boards.must & ~boards.held == 0)


@kernel
def _colors_held(tiles: int) -> int:
    """Count each number's colours, in its four bits."""
    pairs = tiles - (tiles >> 1 & 5 * EACH_NUMBER)
    return (pairs & 3 * EACH_NUMBER) + (pairs >> 2 & 3 * EACH_NUMBER)


@kernel
def _at_least(counts: int, wanted: int) -> int:
    """Return every tile of the numbers whose count is from `wanted` to `wanted + 3`."""
    return (counts + (COLORS - wanted) * EACH_NUMBER >> 2 & EACH_NUMBER) * ALL_COLORS


@kernel
def _drop_dead_tiles(boards: Boards) -> None:
    """Keep the tiles that fit a set, given the unpinned jokers and a joker on every pin."""
    if boards.unpinned >= MIN_SET - 1:
        return
    first = boards.held | boards.run_pins
    second, third = first >> STEP, first >> 2 * STEP
    starts, mates = first & second & third, MIN_SET
    if boards.unpinned > 0:
        starts, mates = first & second | first & third | second & third, MIN_SET - 1
    colors = _colors_held(boards.held)
    alive = _at_least(colors, mates) | _at_least(colors, mates - 1) & boards.group_pins
    alive |= starts | starts << STEP | starts << 2 * STEP
    boards.held &= alive
    boards.held_twice &= alive


@kernel
def _pin_jokers(boards: Boards) -> None:
    """Pin a joker for each needy tile that cannot share one with an earlier."""
    needy = _needy(boards)
    while needy:
        tile, number = needy & -needy, ALL_COLORS << (lowest_bit(needy) & -STEP)
        above, below = tile << STEP, tile >> STEP
        boards.run_pins |= above | (above & boards.held) << STEP
        boards.run_pins |= below | (below & boards.held) >> STEP
        boards.group_pins |= number
        boards.unpinned -= 1
        needy &= ~(number | tile * _SAME_RUN)


@kernel
def _needy(boards: Boards) -> int:
    """Return the tiles of which more copies must be played than can be without a joker."""
    once, twice = boards.held, boards.held_twice
    colors, doubled = _colors_held(once), _colors_held(twice)
    one_group = _at_least(colors, 3)
    two_groups = _at_least(doubled, 3) | _at_least(doubled, 2) & _at_least(colors, 4)
    one_run, two_runs = runs_through(once, twice, STEP)
    two_sets = two_runs | two_groups | one_run & one_group
    return int(boards.must & ~(one_run | one_group) | boards.must_twice & ~two_sets)


@kernel
def drop_unjoinable(boards: Boards) -> None:
    hopeful = joinable(boards)
    boards.held &= boards.must | hopeful
    boards.held_twice &= boards.must_twice | hopeful


@kernel
def joinable(boards: Boards) -> int:
    """After a `survey`, mark the tiles of which more copies might be played than must be.

    With every joker pinned, a tile that must be played may have only one way, and then takes its
    mates from the other kind of set. That often shows that there is no play.
    """
    extra = boards.held & ~boards.must
    seconds = boards.held_twice & ~boards.must_twice & boards.must
    if boards.unpinned > 0:
        return int(extra | seconds)
    in_runs = in_groups = boards.held
    single, pins, group_pins = ~boards.held_twice, boards.run_pins, boards.group_pins
    for _ in range(_DEDUCTIONS):
        row, colors = in_runs | pins, _colors_held(in_groups)
        last, first = row << STEP & row << 2 * STEP, row >> STEP & row >> 2 * STEP
        middle = row << STEP & row >> STEP
        three, four = _at_least(colors, 3), _at_least(colors, 4)
        in_runs &= last | middle | first
        in_groups &= three | _at_least(colors, 2) & group_pins

        no_lower, no_higher = boards.must & ~in_groups & ~last, boards.must & ~in_groups & ~first
        for_runs = no_lower << STEP | (no_lower & ~middle) << 2 * STEP
        for_runs |= no_higher >> STEP | (no_higher & ~middle) >> 2 * STEP
        for_groups = _at_least(_colors_held(boards.must & ~in_runs), 1)
        for_groups &= ~(four | three & group_pins)
        in_runs &= ~(for_groups & in_groups & single)
        in_groups &= ~(for_runs & single & ~pins)
    twice = boards.held_twice
    _, two_runs = runs_through(in_runs | pins, in_runs & twice | pins, STEP)
    two_groups = in_groups & (_at_least(_colors_held(in_groups & twice), 2) | group_pins)
    two_sets = in_runs & two_runs | two_groups | in_runs & in_groups
    return int(extra & (in_runs | in_groups) | seconds & two_sets)


@inlined
def look_up(memo: Record, boards: Boards, kind: int) -> Record:
    """Return the problem's entry, whose answer may be UNKNOWN.

    `kind` is negative for an opening. Those have half the entries, since one may ask for a sweep.
    """
    kind = kind << 24 | boards.must_jokers << 16 | boards.jokers << 8 | boards.unpinned
    digest = scramble(boards.held + 3 * boards.held_twice + 5 * boards.must + kind)
    entry = memo[unsigned(digest & _ENTRIES - 2 | (kind < 0))]
    differences = entry.held ^ boards.held | entry.held_twice ^ boards.held_twice
    differences |= entry.must ^ boards.must | entry.must_twice ^ boards.must_twice
    differences |= entry.run_pins ^ boards.run_pins | entry.group_pins ^ boards.group_pins
    entry.answer = UNKNOWN if differences | entry.kind ^ kind else entry.answer
    entry.held, entry.held_twice = boards.held, boards.held_twice
    entry.must, entry.must_twice = boards.must, boards.must_twice
    entry.run_pins, entry.group_pins, entry.kind = boards.run_pins, boards.group_pins, kind
    return entry
