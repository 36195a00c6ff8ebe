"""The best single set among some tiles, of any length. It also says whether tiles are a set.

Runs are followed number by number, both sides of a mirror together. Of the ways to reach a number
in the same state, only the heaviest goes on.
"""

import numpy as np

from rummisim._core import tiles
from rummisim._core.compiler.jit import Record, kernel, lowest_bit, popcount, unsigned
from rummisim._core.compiler.structs import struct
from rummisim._core.rules import MIN_SET
from rummisim._core.solvers.twist.boards import JOKER_BITS, count_of, one
from rummisim._core.solvers.twist.shapes import KINDS
from rummisim._core.tiles import BAG, CODES, COLOR_CHANGE, DOUBLE, JOKER, MIRROR, ROW

NO_SET = -1

# A state holds the jokers used, as in boards.py, then a bit for each side on which a double joker
# is half laid, then the colour. A path holds four bits a number: 0, or its colour and copies.
_HALF_LAID = JOKER_BITS * KINDS
_COLOR = _HALF_LAID + 2
_STATES = ROW << _COLOR
_BY_TILE, _BY_PLAIN, _BY_DOUBLE, _WAYS = range(4)

# Under `max_disturbed`, the same extensions of the same sets are judged turn after turn.
_VERDICTS = 1 << 17
_TILE_KEYS = 2 * np.random.default_rng(0).integers(1 << 56, size=CODES)

_STEP = struct(state=np.int64, merit=np.int64, path=np.int64)
ONE_SET = struct(
    # The question: a set within `held` that includes `must`.
    held=BAG,
    must=BAG,
    weights=(np.int64, 16),  # by number, the jokers' first
    least_worth=np.int64,
    # The answer.
    merit=np.int64,
    tiles=BAG,
    # Working memory.
    musts=(np.int64, 16),  # by number
    steps=(_STEP, (2, _STATES)),
    count=np.int64,
    places=(np.int16, _STATES),
    verdicts=(np.int64, _VERDICTS),  # of `is_set`: a key, plus 1 for a set
)


@kernel
def is_set(work: Record, rules: Record) -> bool:
    """Say whether the tiles in `must` are one set."""
    key = 0
    for tile in range(CODES):
        key += work.must[tile] * _TILE_KEYS[tile]
    slot = unsigned(key >> 1 & _VERDICTS - 1)
    if work.verdicts[slot] & ~1 != key:
        tiles.copy(work.held, work.must)
        work.least_worth = 0
        work.verdicts[slot] = key + find_set(work, rules, True)
    return bool(work.verdicts[slot] & 1)


@kernel
def find_set(work: Record, rules: Record, with_groups: bool) -> bool:
    work.merit = NO_SET
    numbers = colors = 0
    for number in range(1, rules.values + 1):
        work.musts[number] = 0
        for color in range(rules.colors):
            copies = work.must[ROW * number + color]
            work.musts[number] += copies
            numbers, colors = numbers | (copies > 0) << number, colors | (copies > 0) << color
    held = work.held
    optional = tiles.size(held) - tiles.size(work.must)
    fillers = optional + held[JOKER] + 2 * held[DOUBLE] + held[COLOR_CHANGE]
    lowest = lowest_bit(numbers) if numbers else rules.values
    may_run = popcount(colors) <= 1 + held[COLOR_CHANGE]
    may_run &= numbers >> lowest + popcount(numbers) + min(fillers, rules.values) == 0
    for sides in range(1 + work.must[MIRROR], 2 + min(1, held[MIRROR])):
        for number in range(1, rules.values + 1):
            if with_groups and numbers & ~(1 << number) == 0:
                _try_groups(work, rules, number, sides)
            if may_run and number <= lowest and (numbers == 0 or lowest - number <= fillers):
                _try_runs(work, rules, number, sides, numbers)
    return bool(work.merit != NO_SET)


@kernel
def _try_groups(work: Record, rules: Record, number: int, sides: int) -> None:
    once = twice = 0
    for color in range(rules.colors):
        once |= (work.held[ROW * number + color] > 0) << color
        twice |= (work.held[ROW * number + color] > 1) << color
    for left in range(once + 1):
        if left & ~once == 0:
            spare = once & ~left | twice if sides == 2 else 0
            for right in range(spare + 1):
                if right & ~spare == 0:
                    _try_group(work, rules, number, sides, left, right)


@kernel
def _try_group(work: Record, rules: Record, number: int, sides: int, left: int, right: int) -> None:
    """Fill up with jokers a group whose sides have these colours, as bits."""
    held, must, real = work.held, work.must, popcount(left) + popcount(right)
    for color in range(rules.colors):
        if (left >> color & 1) + (right >> color & 1) < must[ROW * number + color]:
            return
    for width in range(popcount(left | right), rules.colors + 1):
        room = (width - popcount(left)) // 2 + (sides - 1) * ((width - popcount(right)) // 2)
        for doubles in range(must[DOUBLE], min(room, held[DOUBLE]) + 1):
            plain = sides * width - real - 2 * doubles
            jokers = plain + doubles + sides - 1
            merit = real * work.weights[number] + jokers * work.weights[JOKER]
            if (
                must[JOKER] <= plain <= held[JOKER]
                and must[COLOR_CHANGE] == 0
                and real + jokers >= MIN_SET
                and sides * width * number >= work.least_worth
                and merit > work.merit
            ):
                work.merit = merit
                tiles.clear(work.tiles)
                work.tiles[JOKER], work.tiles[DOUBLE] = plain, doubles
                work.tiles[MIRROR] = sides - 1
                for color in range(rules.colors):
                    work.tiles[ROW * number + color] = (left >> color & 1) + (right >> color & 1)


@kernel
def _try_runs(work: Record, rules: Record, first: int, sides: int, numbers: int) -> None:
    """Try the runs from a first number on. They have to cover `numbers`, as bits."""
    work.count, mirrors = 0, sides - 1
    for color in range(rules.colors):
        state = (color << _COLOR) + one(MIRROR) * mirrors
        _reach(work, first - 1, state, mirrors * work.weights[JOKER], 0)
    for number in range(first, rules.values + 1):
        count, work.count = work.count, 0
        for step in work.steps[number - 1 & 1, :count]:
            _cover(work, step, number, sides)
            _change_color(work, rules, step, number, sides)
        width = sides * (number - first + 1)
        if numbers >> number + 1 == 0 and width * (first + number) >= 2 * work.least_worth:
            for step in work.steps[number & 1, : work.count]:
                _end_run(work, rules, step, width)


@kernel
def _reach(work: Record, number: int, state: int, merit: int, path: int) -> None:
    steps, place = work.steps[number & 1], work.places[state] + 0
    if place >= work.count or steps[place].state != state:
        place = work.places[state] = work.count
        work.count += 1
    elif steps[place].merit >= merit:
        return
    steps[place].state, steps[place].merit, steps[place].path = state, merit, path


@kernel
def _cover(work: Record, step: Record, number: int, sides: int) -> None:
    """Cover a number, on each side, with a tile, a plain joker or half of a double one."""
    color = step.state >> _COLOR
    face = ROW * number + color
    if work.musts[number] > work.must[face]:
        return
    for ways in range(_WAYS if sides == 1 else _WAYS * _WAYS):
        state, real, plain, doubles = step.state, 0, 0, 0
        for side in range(sides):
            way, half = ways // _WAYS if side else ways % _WAYS, 1 << _HALF_LAID + side
            if state & half:
                state -= half
            else:
                real, plain = real + (way == _BY_TILE), plain + (way == _BY_PLAIN)
                doubles += way == _BY_DOUBLE
                state += half * (way == _BY_DOUBLE)
        if (
            work.must[face] <= real <= work.held[face]
            and count_of(state, JOKER) + plain <= work.held[JOKER]
            and count_of(state, DOUBLE) + doubles <= work.held[DOUBLE]
        ):
            state += plain * one(JOKER) + doubles * one(DOUBLE)
            gain = real * work.weights[number] + (plain + doubles) * work.weights[JOKER]
            mark = 2 * color + real if real else 0
            _reach(work, number, state, step.merit + gain, step.path | mark << 4 * number)


@kernel
def _change_color(work: Record, rules: Record, step: Record, number: int, sides: int) -> None:
    if work.musts[number] or step.state >> _HALF_LAID & 3:
        return
    if count_of(step.state, COLOR_CHANGE) + sides <= work.held[COLOR_CHANGE]:
        state, old = step.state + sides * one(COLOR_CHANGE), step.state >> _COLOR
        merit = step.merit + sides * work.weights[JOKER]
        for color in range(rules.colors):
            if color != old:
                _reach(work, number, state + (color - old << _COLOR), merit, step.path)


@kernel
def _end_run(work: Record, rules: Record, step: Record, width: int) -> None:
    state = step.state
    length = width - count_of(state, DOUBLE) + count_of(state, MIRROR)
    if step.merit <= work.merit or state >> _HALF_LAID & 3 or length < MIN_SET:
        return
    for kind in range(KINDS):
        if count_of(state, kind) < work.must[kind]:
            return
    work.merit = step.merit
    tiles.clear(work.tiles)
    for kind in range(KINDS):
        work.tiles[kind] = count_of(state, kind)
    for number in range(1, rules.values + 1):
        mark = (step.path >> 4 * number & 15) - 1
        if mark >= 0:
            work.tiles[ROW * number + mark // 2] = mark % 2 + 1
