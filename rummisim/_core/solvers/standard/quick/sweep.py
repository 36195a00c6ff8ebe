"""The sweep of ../sweep.py, on a vector of states at a time.

Unless it `takes_any`, it answers only where the best tiles are unique, so it cannot matter which
sweep is asked. To know that, a state's loss ends in a bit for each tile left out. The bits are also
the answer.

Most of the time would go into the few positions whose fronts grow large. So a sweep that `hurries`
goes on from its first large front with only a few likely states. If they leave no tile out, that is
the answer. Otherwise it goes back, and can now drop every state that has lost more than they did.
"""

import numpy as np

from rummisim._core.compiler import vectors
from rummisim._core.compiler.jit import Record, inlined, kernel, lowest_bit, popcount, unsigned
from rummisim._core.compiler.structs import struct
from rummisim._core.compiler.vectors import WIDTH, Vector, lane_numbers, load, store_chosen
from rummisim._core.solvers.standard.packed import FIELD
from rummisim._core.solvers.standard.quick import boards, columns, front
from rummisim._core.solvers.standard.quick.boards import ALL_COLORS, COLORS, STEP, Boards
from rummisim._core.solvers.standard.quick.columns import HERE, LEFT, UNPINNED, part
from rummisim._core.solvers.standard.quick.front import MOST_OPTIONAL, Front
from rummisim._core.solvers.standard.sweep import Sweep
from rummisim._core.tiles import JOKER, Bag, copy

# Tiles left out, as bits, are 0 or more.
SOLVED, IMPOSSIBLE, UNSURE = 0, -1, -2

# The fields of a state's *step*: the runs through the last number, its groups and its parent.
_STEP_RUNS, _STEP_GROUPS, _STEP_PARENT = 0, 8, 10
_GROUP_COUNT, _TILE_COUNT = 0b11, 0b1111  # masks for the fields narrower than a byte

_TWO_NUMBERS, _EACH_COLUMN = (1 << 2 * STEP) - 1, 0x01010101

_LARGE_FRONT, _FEW_STATES = 16, 4
_MOST_NAMED = 60  # tiles that could be left out, where their bits are given names
# Past MOST_OPTIONAL tiles left out, points could outweigh a tile, so losses stop counting there.
_GREAT_LOSS = front.TILE_FIRST * (MOST_OPTIONAL + 1) << MOST_OPTIONAL
_ANY_LOSS = (1 << 31) - 1

# What is known of a number beforehand.
_NUMBER = struct(
    number=np.int64,
    held=np.int64,  # the columns of four numbers, from this one on
    pins=np.int64,  # the same
    pinned=np.int64,
    list=np.int64,
    first_bit=np.int64,  # of its tiles in a loss
    named_tiles=np.int64,  # how many tiles the front after it gives names to, if any
    states=np.int64,  # the size of the front before it, once that is made
)
QUICK = struct(
    fronts=(front.FRONT, 16),  # the first, and then after each of `numbers`
    block=front.BLOCK,
    children=(np.int32, (WIDTH * (columns.LONGEST_LIST + 2),)),
    memo=boards.MEMO,
    takes_any=np.bool_,  # any of several equally good answers will do
    hurries=np.bool_,  # and then never takes any
    keeps_trail=np.bool_,
    limit=np.int64,  # the greatest loss that a state may have
    fork=np.int64,  # the first place at which a front was narrowed, or else `count`
    best=np.int64,
    count=np.int64,
    numbers=(_NUMBER, 16),  # those that a set can touch, and one past the last
    boards=boards.BOARDS,
    choices=columns.CHOICES,
)
_Number = Record
Quick = Record


@kernel
def quick_sweep(
    quick: Quick,
    used: Bag,
    held: Bag,
    must: Bag,
    values: int,
    points_first: bool,
    must_splits: bool,
) -> int:
    """Leave in `used` the best part of `held` that has all of `must`, and return SOLVED.

    Runs must not wrap, and must have room for spare jokers: see `building.ROOMY`.
    `must_splits` says that `must` is known to be sets, which need not be shown.
    """
    problem = quick.boards
    if not boards.fill_boards(problem, held, must):
        return UNSURE
    if not boards.survey(problem, values):
        return IMPOSSIBLE
    optional = popcount(problem.held & ~problem.must)
    optional += popcount(problem.held_twice & ~problem.must_twice)
    if optional > (_MOST_NAMED if quick.hurries and not points_first else MOST_OPTIONAL):
        return UNSURE
    if quick.hurries:  # it takes only a sole best answer, which fewer tiles cannot change
        boards.drop_unjoinable(problem)
    has_no_choice = (problem.held == problem.must) & (problem.held_twice == problem.must_twice)
    if must_splits and held[JOKER] == must[JOKER] and has_no_choice:
        copy(used, must)
        return SOLVED
    if quick.keeps_trail:
        left_out = _sweep(quick, values, points_first)
    else:
        known = boards.look_up(quick.memo, problem, 4 * values + 2 * quick.hurries + points_first)
        if known.answer == boards.UNKNOWN:
            known.answer = _sweep(quick, values, points_first)
        left_out = known.answer
    if left_out < 0:
        return left_out
    _count_used(used, problem, held, must, left_out)
    return SOLVED


@kernel
def trace(quick: Quick, sweep: Sweep, values: int) -> None:
    """Write the last answer's runs and groups as the general sweep would."""
    for number in range(1, values + 1):
        sweep.through[number] = sweep.groups[number] = 0
    index = quick.best
    for place in range(quick.count - 1, -1, -1):
        step, through = quick.fronts[unsigned(place + 1)].steps[unsigned(index)], 0
        for color in range(COLORS):
            runs = part(step, _STEP_RUNS) >> color & columns.BOTH_COPIES
            through |= popcount(runs) << FIELD * color
        number = unsigned(quick.numbers[unsigned(place)].number)
        sweep.through[number], sweep.groups[number] = through, step >> _STEP_GROUPS & _GROUP_COUNT
        index = step >> _STEP_PARENT


@kernel
def _column(once: int, twice: int, number: int) -> int:
    return once >> STEP * number & ALL_COLORS | (twice >> STEP * number & ALL_COLORS) << COLORS


@inlined
def _numbers_in_play(problem: Boards, values: int) -> int:
    """Mark on a board the numbers with a tile, and those where a joker could serve one."""
    tiles = problem.held
    if problem.jokers > 2:
        tiles = -1
    elif problem.jokers > 0:
        # A joker follows its run's tiles, unless the run would then pass the last number.
        tiles |= tiles << STEP | tiles << STEP * problem.jokers
        last_three = -1 << STEP * (values - 2)
        tiles |= last_three if problem.held & last_three else 0
    tiles |= tiles >> 2
    return int((tiles | tiles >> 1) & boards.EACH_NUMBER & (1 << STEP * (values + 1)) - (1 << STEP))


@inlined
def _columns(once: int, twice: int, number: int) -> int:
    """Return the columns of four numbers, from this one on."""
    return _spread_out(once >> STEP * number) | _spread_out(twice >> STEP * number) << COLORS


@inlined
def _spread_out(tiles: int) -> int:
    """Give each of a board's first four numbers a byte to itself: first two by two, then singly."""
    pairs = tiles & _TWO_NUMBERS | (tiles >> 2 * STEP & _TWO_NUMBERS) << 4 * STEP
    return (pairs | pairs << STEP) & ALL_COLORS * _EACH_COLUMN


@inlined
def _describe_numbers(quick: Quick, values: int) -> None:
    problem, choices, count = quick.boards, quick.choices, 0
    numbers, bits, tiles = _numbers_in_play(problem, values), 0, 0
    while numbers:
        here, number = quick.numbers[unsigned(count)], lowest_bit(numbers) // STEP
        held = _columns(problem.held, problem.held_twice, number)
        pins = _columns(problem.run_pins, problem.run_pins, number)
        in_groups = _column(problem.group_pins, problem.group_pins, number)
        must = _column(problem.must, problem.must_twice, number)
        here.number, here.held, here.pins = number, held, pins
        here.pinned = part(pins, HERE) | in_groups << columns.PADDING
        optional = popcount(part(held, HERE) & ~must)
        if bits + optional > MOST_OPTIONAL:
            quick.numbers[count - 1].named_tiles, bits = tiles, front.NAME_BITS
        here.first_bit, here.named_tiles = bits, 0
        bits, tiles = bits + optional, tiles + optional
        here.list = listed = columns.find_choices(choices, part(held, HERE), must)
        vectors.prefetch(choices.traits, choices.lists[unsigned(listed)].start)
        vectors.prefetch(choices.effects, choices.lists[unsigned(listed)].start)
        count, numbers = count + 1, numbers & numbers - 1
    quick.count, quick.numbers[unsigned(count)].number = count, values + 1


@kernel
def _sweep(quick: Quick, values: int, points_first: bool) -> int:
    """Return the tiles that the best answer leaves out, or IMPOSSIBLE, or UNSURE."""
    _describe_numbers(quick, values)
    problem, first, lowest = quick.boards, quick.fronts[0], quick.numbers[0]
    first.states[0], first.losses[0] = columns.COLUMN << columns.NO_RUN, 0
    first.purses[0] = problem.jokers << LEFT | problem.unpinned << UNPINNED
    if lowest.number > values - 2:
        first.unwanted[0] = columns.COLUMN
    else:
        first.unwanted[0] = 0 if lowest.number == values - 2 else part(~lowest.held, HERE)
    lowest.states, quick.limit, quick.fork = 1, _ANY_LOSS, quick.count
    left_out = _sweep_from(quick, 0, values, points_first, quick.hurries)
    if left_out == 0 or quick.fork == quick.count:
        return left_out
    return _sweep_from(quick, quick.fork, values, points_first, False)


@kernel
def _sweep_from(quick: Quick, first: int, values: int, points_first: bool, narrows: bool) -> int:
    """Make the fronts from a place on, and answer as `_sweep` does."""
    count = quick.numbers[unsigned(first)].states
    width = _LARGE_FRONT if narrows else front.MAX_STATES
    for place in range(first, quick.count):
        here, new = quick.numbers[unsigned(place)], quick.fronts[unsigned(place + 1)]
        here.states = count
        count = _next_front(quick, count, place, values, points_first)
        if count <= 0:
            return IMPOSSIBLE if count == 0 else UNSURE
        if count > width:
            quick.fork, width = min(quick.fork, place), _FEW_STATES
            count = front.keep_likeliest(new, count, width)
        if here.named_tiles and not front.give_names(new, count):
            return UNSURE
    return _sole_best(quick, quick.fronts[unsigned(quick.count)], count, points_first)


@inlined
def _next_front(quick: Quick, count: int, place: int, values: int, points_first: bool) -> int:
    """Make one number's front from the last, and return its size, or -1 if it grows too large."""
    old, new = quick.fronts[unsigned(place)], quick.fronts[unsigned(place + 1)]
    here, following = quick.numbers[unsigned(place)], quick.numbers[unsigned(place + 1)]
    weight = front.POINT_FIRST * here.number + 1 if points_first else front.TILE_FIRST + here.number
    greatest = _ANY_LOSS if points_first else _GREAT_LOSS
    kept = tried = first = first_rival = 0
    while first < count:
        made = _pair(quick, old, first, min(count, first + WIDTH), here)
        tried, start = tried + made, 0
        if tried > front.MAX_STATES:
            return -1
        while start < made:
            effects = load(quick.children, start)
            parents = effects >> columns.PARENT & WIDTH - 1
            losses = vectors.gather_near(old.losses, first, parents)
            losses = losses + _loss(effects, weight, here.first_bit)
            losses = vectors.least(losses, losses & 0 | greatest)
            states = vectors.gather_near(old.states, first, parents)
            purses = vectors.gather_near(old.purses, first, parents)
            states, purses, unwanted, illegal = columns.advance(
                states, purses, effects, here, following, values
            )

            absent = illegal | (losses > quick.limit) | (lane_numbers(states) > made - start - 1)
            lanes = min(made - start, WIDTH)
            fallen = front.beaten_within(quick.block, lanes, states, losses, absent)
            fallen |= front.beaten_by_front(new, kept, states, losses) | vectors.true_lanes(absent)
            chosen = fallen ^ (1 << WIDTH) - 1
            store_chosen(new.states, kept, states, chosen)
            store_chosen(new.losses, kept, losses, chosen)
            store_chosen(new.purses, kept, purses, chosen)
            store_chosen(new.unwanted, kept, unwanted, chosen)
            store_chosen(new.steps, kept, _step(effects, parents + first), chosen)
            kept += popcount(chosen)
            first_rival, start = first_rival or kept, start + WIDTH
        first += WIDTH
    return front.drop_beaten_by_later(new, kept, first_rival) if kept > first_rival else kept


@inlined
def _loss(effects: Vector, weight: int, first_bit: int) -> Vector:
    """Return what the tiles that choices leave out weigh, followed by a bit for each of them."""
    tiles = effects >> columns.LEFT_COUNT & _TILE_COUNT
    return tiles * (weight << MOST_OPTIONAL) + (part(effects, columns.LEFT_OUT) << first_bit)


@inlined
def _step(effects: Vector, parents: Vector) -> Vector:
    runs, groups = part(effects, columns.RUN_PASSES), effects >> columns.GROUPS & _GROUP_COUNT
    return runs << _STEP_RUNS | groups << _STEP_GROUPS | parents << _STEP_PARENT


@inlined
def _pair(quick: Quick, old: Front, first: int, end: int, here: _Number) -> int:
    """List as children the choices that suit each of some states, and return how many."""
    choices, made, parent = quick.choices, 0, first
    listed = choices.lists[unsigned(here.list)]
    while parent < end:
        purse, unwanted = old.purses[unsigned(parent)], old.unwanted[unsigned(parent)]
        usable = part(purse, LEFT) if here.pinned else min(part(purse, LEFT), part(purse, UNPINNED))
        start = listed.start + 0
        stop = start + listed.lengths[unsigned(usable)]
        while True:
            suited = vectors.true_lanes(load(choices.traits, start) & unwanted == 0)
            suited &= (1 << min(stop - start, WIDTH)) - 1
            effects = load(choices.effects, start) | parent - first << columns.PARENT
            store_chosen(quick.children, made, effects, suited)
            made, start = made + popcount(suited), start + WIDTH
            if start >= stop:
                break
        parent += 1
    return made


@kernel
def _sole_best(quick: Quick, last: Front, count: int, points_first: bool) -> int:
    """Return the tiles that the best state leaves out: UNSURE for a tie or a placeless joker."""
    best = 0
    for index in range(1, count):
        best = index if last.losses[unsigned(index)] < last.losses[unsigned(best)] else best
    loss, purse = last.losses[unsigned(best)], last.purses[unsigned(best)]
    quick.best, quick.limit = best, loss | front.WHICH_TILES
    for index in range(0 if quick.takes_any and not quick.hurries else count):
        if loss < last.losses[unsigned(index)] <= loss | front.WHICH_TILES:
            return UNSURE
    is_placeless = part(purse, LEFT) > 0 and part(purse, columns.RUNS_SEEN) == 0
    if is_placeless or (loss >= _GREAT_LOSS and not points_first):
        return UNSURE
    return _spelled_out(quick, loss)


@inlined
def _spelled_out(quick: Quick, loss: int) -> int:
    """Return a bit for each tile that a last state leaves out, looking up the names in its loss."""
    bits, later = loss & front.WHICH_TILES, 0
    for place in range(quick.count - 1, -1, -1):
        tiles = quick.numbers[unsigned(place)].named_tiles
        if tiles > 0:
            later |= bits >> front.NAME_BITS << tiles
            bits = int(quick.fronts[place + 1].named[bits & front.NAMES - 1])
    return later | bits


@kernel
def _count_used(used: Bag, problem: Boards, held: Bag, must: Bag, left_out: int) -> None:
    copy(used, must)
    used[JOKER] = held[JOKER]
    optional = problem.held & ~problem.must | problem.held_twice & ~problem.must_twice
    while optional:
        tile = boards.tile_at(lowest_bit(optional))
        copies = held[tile] - must[tile]
        used[tile] = held[tile] - popcount(left_out & (1 << copies) - 1)
        left_out, optional = left_out >> copies, optional & optional - 1
