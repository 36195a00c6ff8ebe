"""The sweep of ../sweep.py, on sixteen states at a time.

Unless it `takes_any`, it answers only where the best tiles are unique, so it cannot matter which
sweep is asked. To know that, a state's loss ends in a bit for each tile left out, and of two states
that differ in those alone neither beats the other. The bits are also the answer.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, inlined, kernel, lowest_bit, popcount, unsigned
from rummisim._core.compiler.vectors import WIDTH, Vector, least, load, popcounts, store, true_lanes
from rummisim._core.solvers.standard.quick.boards import (
    ALL_COLORS,
    BOARDS,
    COLORS,
    STEP,
    board,
    survey,
)
from rummisim._core.solvers.standard.quick.choices import (
    BOTH_COPIES,
    CHOICES,
    COLUMN,
    ENDING,
    GROUPS,
    HOARDING,
    LEFT_COUNT,
    LEFT_OUT,
    LONE_TILE,
    MOST_JOKERS,
    PADDING,
    WASTING,
    added,
    compacted,
    find_choices,
)
from rummisim._core.solvers.standard.sweep import FIELD
from rummisim._core.tiles import JOKER, ROW, Bag, copy

SOLVED, IMPOSSIBLE, UNSURE = range(3)

# A state is three columns and a bit for each joker spent. Fewer bits are better.
_SHORT, _NO_RUN, _SPENT = 8, 16, 24  # above the runs of one tile
# Its purse counts the jokers left, and above that, the unpinned ones.
_UNPINNED, _RUNS_SEEN = 8, 16
# Its loss: the tiles left out, then their weight.
_MOST_OPTIONAL = 18
_WHICH_TILES = (1 << _MOST_OPTIONAL) - 1
_TILE_FIRST, _POINT_FIRST = 1 << 8, 1 << 5

_MAX_STATES = 1 << 12
_BURST = 4  # children written between two branches
_ROOM = _MAX_STATES + 17 * WIDTH  # for one more parent's children
_BY_STATE = (np.int32, (_ROOM,))
_PARENT = 32  # in the trail
_LAYER = np.dtype(
    [
        ("states", *_BY_STATE),
        ("losses", *_BY_STATE),
        ("purses", *_BY_STATE),
        ("choices", *_BY_STATE),  # the effects of the one made, then the traits that the next lacks
    ],
    align=True,
)
QUICK = np.dtype(
    [
        ("takes_any", np.bool_),  # of equally good answers
        ("keeps_trail", np.bool_),
        ("trail", np.int64, (16, _ROOM)),  # by number and state: its parent, and its effects
        ("best", np.int64),
        ("layers", _LAYER, (2,)),
        ("front", *_BY_STATE),  # where in the last layer the unbeaten states are
        ("unbeaten", np.int64, (_MAX_STATES // WIDTH,)),  # by block: those still in the running
        ("boards", BOARDS),
        ("choices", CHOICES),
    ],
    align=True,
)


@kernel
def quick_sweep(
    quick: Record, used: Bag, held: Bag, must: Bag, values: int, points_first: bool
) -> int:
    """Leave in `used` the best part of `held` that has all of `must`, and return SOLVED.

    Runs must not wrap, and must have room for spare jokers: see `building.ROOMY`.
    """
    boards = quick.boards
    if held[JOKER] > MOST_JOKERS or board(held, 3):
        return UNSURE
    if not survey(boards, held, must, values):
        return IMPOSSIBLE
    optional = popcount(boards.held & ~boards.must)
    if optional + popcount(boards.held_twice & ~boards.must_twice) > _MOST_OPTIONAL:
        return UNSURE
    count = _sweep(quick, values, points_first)
    if count <= 0:
        return IMPOSSIBLE if count == 0 else UNSURE
    left_out = _sole_best(quick, quick.layers[values & 1], count)
    if left_out < 0:
        return UNSURE
    _count_used(used, boards, held, must, left_out)
    return SOLVED


@kernel
def trace(quick: Record, sweep: Record, values: int) -> None:
    """Write the last answer's runs and groups as the general sweep would."""
    index = quick.best
    for number in range(values, 0, -1):
        step, through = quick.trail[number, index], 0
        for color in range(COLORS):
            through |= popcount(step >> color & BOTH_COPIES) << FIELD * color
        sweep.through[number], sweep.groups[number] = through, step >> GROUPS & 3
        index = step >> _PARENT


@kernel
def _column(once: int, twice: int, number: int) -> int:
    return once >> STEP * number & ALL_COLORS | (twice >> STEP * number & ALL_COLORS) << COLORS


@kernel
def _sweep(quick: Record, values: int, points_first: bool) -> int:
    """Return the size of the last front, or -1 if a layer was too large."""
    boards, first = quick.boards, quick.layers[0]
    first.states[0], first.losses[0] = COLUMN << _NO_RUN, 0
    first.purses[0] = boards.jokers | boards.unpinned << _UNPINNED
    first.choices[0] = ~_column(boards.held, boards.held_twice, 1) & COLUMN
    quick.front[0], count, optional = 0, 1, 0
    # Each holds the columns of four numbers from the current one on.
    held = pins = 0
    for number in range(1, 4):
        held |= _column(boards.held, boards.held_twice, number) << 8 * number
        pins |= _column(boards.run_pins, boards.run_pins, number) << 8 * number
    for number in range(1, values + 1):
        ahead = min(number + 3, 15)
        held = held >> 8 | _column(boards.held, boards.held_twice, ahead) << 24
        pins = pins >> 8 | _column(boards.run_pins, boards.run_pins, ahead) << 24
        must = _column(boards.must, boards.must_twice, number)
        pinned = pins & COLUMN | _column(boards.group_pins, boards.group_pins, number) << PADDING

        old, new = quick.layers[~number & 1], quick.layers[number & 1]
        listed = find_choices(quick.choices, held & COLUMN, must)
        made = _pair(quick, old, new, count, listed, pinned != 0, number)
        if made > _MAX_STATES:
            return -1
        weight = _POINT_FIRST * number + 1 if points_first else _TILE_FIRST + number
        for start in range(0, made, WIDTH):
            _add_loss(new, start, weight, optional)
            allowed = _advance(new, start, held, pins, pinned, values - number)
            quick.unbeaten[unsigned(start >> 4)] = allowed & (1 << min(made - start, WIDTH)) - 1
        optional += popcount(held & ~must & COLUMN)
        count = _keep_front(quick, new, made)
        if count == 0:
            break
    return count


@inlined
def _pair(
    quick: Record, old: Record, new: Record, count: int, listed: Record, pinned: bool, number: int
) -> int:
    """Copy each state of the front once for each choice that suits it, and return how many."""
    made, keeps_trail = 0, quick.keeps_trail
    for place in range(count):
        parent = unsigned(quick.front[unsigned(place)])
        state, loss, purse = old.states[parent], old.losses[parent], old.purses[parent]
        unwanted = old.choices[parent]
        jokers = purse & 0xFF if pinned else min(purse & 0xFF, purse >> _UNPINNED & 0xFF)
        start = listed.start + 0
        end = start + listed.lengths[unsigned(jokers)]
        while True:
            suited = true_lanes(load(quick.choices.traits, start) & unwanted == 0)
            suited |= true_lanes(load(quick.choices.traits, start + WIDTH) & unwanted == 0) << WIDTH
            suited &= (1 << min(end - start, 2 * WIDTH)) - 1
            child, made = made, made + popcount(suited)
            while True:
                # Copies past the last child are overwritten, and cost less than a wrong branch.
                for _ in range(_BURST):
                    at = unsigned(child)
                    effects = quick.choices.effects[unsigned(start + lowest_bit(suited))]
                    new.states[at], new.losses[at], new.purses[at] = state, loss, purse
                    new.choices[at] = effects
                    if keeps_trail:
                        quick.trail[unsigned(number), at] = effects | np.int64(parent) << _PARENT
                    child, suited = child + 1, suited & suited - 1
                if not suited:
                    break
            start += 2 * WIDTH
            if start >= end:
                break
        if made > _MAX_STATES:
            break
    return made


@inlined
def _add_loss(layer: Record, start: int, weight: int, optional: int) -> None:
    effects = load(layer.choices, start)
    loss = (effects >> LEFT_COUNT & 15) * (weight << _MOST_OPTIONAL)
    loss = loss + ((effects >> LEFT_OUT & 0xFF) << optional)
    store(layer.losses, start, load(layer.losses, start) + loss)


@inlined
def _advance(layer: Record, start: int, held: int, pins: int, pinned: int, remaining: int) -> int:
    """Apply the choices to WIDTH states, and return as bits those that have the jokers for it."""
    state, effects = load(layer.states, start), load(layer.choices, start)
    purse, through = load(layer.purses, start), effects & COLUMN
    ones = compacted(through & state >> _NO_RUN)
    short = added(ones, state & COLUMN)

    # Jokers as bits: those placed here, and above them those that short runs will need.
    placed = effects & (~held & COLUMN | COLUMN << PADDING)
    owed = (short | ones << 8) & ~(held >> 8)
    elsewhere = ~(pinned | pins >> 8 << 16)
    spent, charged = popcounts(placed), placed | owed << 16
    slack = (purse & 0xFF) - popcounts(charged)
    free_slack = (purse >> _UNPINNED & 0xFF) - popcounts(charged & elsewhere)
    purse = purse - spent - (popcounts(placed & elsewhere) << _UNPINNED) | through << _RUNS_SEEN

    # Finished runs with nothing ahead to take are forgotten, so that more states compare.
    can_bridge = (purse & 0xFF > 0) & ((purse & 0xFF << _UNPINNED > 0) | pins >> 8)
    runs = through & (short | held >> 8 | held >> 16 & can_bridge)
    spent_bits = ((state >> _SPENT) + 1 << spent) - 1
    state = ones | short << _SHORT | (runs ^ COLUMN) << _NO_RUN | spent_bits << _SPENT
    store(layer.states, start, state)
    store(layer.purses, start, purse)
    has_joker = (slack > 0) & (free_slack > 0)
    has_two = (slack > 1) & (free_slack > 1)
    unwanted = _unwanted(short, runs, has_joker, has_two, held >> 8, pins >> 8, remaining)
    store(layer.choices, start, unwanted)
    # A group of one tile and two jokers is needed only where they could not start a run.
    is_lone = effects & (LONE_TILE if remaining >= 2 else 0) > 0
    return ~true_lanes(slack | free_slack | is_lone)


@inlined
def _unwanted(
    short: Vector,
    runs: Vector,
    has_joker: Vector,
    has_two: Vector,
    held: int,
    pins: int,
    remaining: int,
) -> Vector:
    """Return the traits that make a choice at the next number illegal, too dear, or no better."""
    next1, next2 = (held | pins) >> 8, (held | pins) >> 16
    starts = next1 & next2 | (next1 | next2) & has_joker | has_two
    too_many = ~added(runs, starts & (COLUMN if remaining >= 3 else 0))
    # A joker extends a short run or bridges a gap. It leads a run only where it could not trail it.
    idle_joker = ~(short | runs & held >> 8 | (COLUMN if remaining == 3 else held))
    dead_end = runs & ~(short | held >> 8 | held >> 16)
    passing = (too_many | idle_joker) & COLUMN
    return passing | short << ENDING | runs << WASTING | dead_end << HOARDING


@inlined
def _defenses(layer: Record, index: int, states: Vector, losses: Vector) -> Vector:
    """Return 0 in the lanes that one state of the layer beats or equals."""
    state, loss = layer.states[unsigned(index)], layer.losses[unsigned(index)]
    return state & ~states | (losses ^ loss) & ~(losses > (loss | _WHICH_TILES))


@inlined
def _beaten_by_front(quick: Record, layer: Record, start: int, first: int, end: int) -> int:
    """Return as bits the states from `start` on that any of `front[first:end]` beats or equals."""
    states, losses = load(layer.states, start), load(layer.losses, start)
    weakest = states | -1
    for place in range(first, end):
        weakest = least(weakest, _defenses(layer, quick.front[unsigned(place)], states, losses))
    return true_lanes(weakest == 0)


@inlined
def _unbeaten_within(layer: Record, start: int, unbeaten: int) -> int:
    """Let the states of one block strike each other out. Of equals, the first is left."""
    states, losses = load(layer.states, start), load(layer.losses, start)
    waiting = unbeaten
    while waiting:
        lane = lowest_bit(waiting)
        beaten = true_lanes(_defenses(layer, start + lane, states, losses) == 0) ^ 1 << lane
        unbeaten &= ~(beaten & -(unbeaten >> lane & 1))
        waiting &= waiting - 1
    return unbeaten


@inlined
def _join_front(quick: Record, count: int, start: int, unbeaten: int) -> int:
    while unbeaten:
        quick.front[unsigned(count)] = start + lowest_bit(unbeaten)
        count, unbeaten = count + 1, unbeaten & unbeaten - 1
    return count


@inlined
def _keep_front(quick: Record, layer: Record, made: int) -> int:
    """List the states that no other beats: each block faces earlier survivors, then later ones."""
    listed = 0
    for start in range(0, made, WIDTH):
        unbeaten = quick.unbeaten[unsigned(start >> 4)]
        unbeaten &= ~_beaten_by_front(quick, layer, start, 0, listed)
        unbeaten = quick.unbeaten[unsigned(start >> 4)] = _unbeaten_within(layer, start, unbeaten)
        listed = _join_front(quick, listed, start, unbeaten)
    if made <= WIDTH:
        return listed
    count = later = 0
    for start in range(0, made, WIDTH):
        unbeaten = quick.unbeaten[unsigned(start >> 4)]
        if unbeaten:
            later += popcount(unbeaten)
            unbeaten &= ~_beaten_by_front(quick, layer, start, later, listed)
            count = _join_front(quick, count, start, unbeaten)
    return count


@kernel
def _sole_best(quick: Record, layer: Record, count: int) -> int:
    """Return the tiles that the best state leaves out, or -1 for a tie or a joker with no place."""
    best = quick.front[0]
    for place in range(count):
        if layer.losses[quick.front[place]] < layer.losses[best]:
            best = quick.front[place]
    loss, purse = layer.losses[best], layer.purses[best]
    quick.best = best
    for place in range(0 if quick.takes_any else count):
        if loss < layer.losses[quick.front[place]] <= loss | _WHICH_TILES:
            return -1
    return -1 if purse & 0xFF > 0 and purse >> _RUNS_SEEN == 0 else int(loss & _WHICH_TILES)


@kernel
def _count_used(used: Bag, boards: Record, held: Bag, must: Bag, left_out: int) -> None:
    copy(used, must)
    used[JOKER] = held[JOKER]
    optional = boards.held & ~boards.must | boards.held_twice & ~boards.must_twice
    while optional:
        place = lowest_bit(optional)
        tile = unsigned(ROW * (place >> 2) + (place & COLORS - 1))
        copies = held[tile] - must[tile]
        used[tile] = held[tile] - popcount(left_out & (1 << copies) - 1)
        left_out, optional = left_out >> copies, optional & optional - 1
