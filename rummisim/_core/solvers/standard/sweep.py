"""The sweep: the most valuable tiles that split into sets, found number by number.

After van Rijn, Takes and Vis (arXiv 1604.07553). Between two numbers, all that matters about the
sets so far is each colour's open runs (see options.py), the jokers spent, and the *loss*: the
weight of the tiles left out. One state beats another if it has no more short runs of either length,
no fewer runs, no more jokers spent and no more loss. Only unbeaten states, the *front*, go on.

The sweep may leave jokers over; counts_to_sets.py finds them a place.

Per-colour counts are packed four bits a colour, and the top bit of each field stays free. One
subtraction then compares every field at once: the free bit survives where there was no borrow.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, inlined, kernel, lowest_bit, popcount, unsigned
from rummisim._core.rules import MAX_COLORS, MAX_VALUES, MIN_SET, NO_WRAP
from rummisim._core.solvers.standard.lanes import LANES, at_least, at_most
from rummisim._core.solvers.standard.limits import (
    MAX_CANDIDATES,
    MAX_FRONT,
    MAX_STEPS,
    PositionTooLarge,
)
from rummisim._core.solvers.standard.options import (
    CHARGED,
    EARLY,
    GROUPS,
    LATE,
    NO_STARTS,
    OPTION_FIELDS,
    OVER_BUDGET,
    PADDED,
    PARENT,
    RESERVED,
    SPENT,
    THROUGH,
    UNPLAYED,
    find_options,
    jokers_owed,
    state_index,
)
from rummisim._core.solvers.standard.reserves import RESERVE_FIELDS, reserve_jokers
from rummisim._core.tiles import BAG, ROW

NO_SOLUTION = 1 << 32  # a loss greater than any real one

FIELD = 4
EACH_COLOR = 0x111111
_WIDTH = FIELD * MAX_COLORS
_ALL_FIELDS = (1 << _WIDTH) - 1
_GUARDS = 8 * EACH_COLOR
_SEVENS = 7 * EACH_COLOR

# A state is two words in which less is better in every field.
#   debts: ones, short runs, jokers spent      lacks: 7 - runs, loss
_DEBT_GUARDS = _GUARDS | _GUARDS << _WIDTH | 1 << 2 * _WIDTH + 4
_LACK_GUARDS = _GUARDS | 1 << 62
_JOKER_FIELDS = 15 << SPENT | 15 << CHARGED | 7 << RESERVED
_MAX_CHARGE = 15
_PADDED_BIAS = 16  # over that of CHARGED

_FIRST_WIDTH = 64
_WIDENING = 4
_STAGGER = 72  # keeps arrays of a power of two in size from competing for one cache line

SWEEP = np.dtype(
    [
        # The question. Numbers past the last, and `first_*`, describe runs that wrap: see seams.py.
        ("held", *BAG),
        ("must", *BAG),
        ("jokers", np.int64),
        ("weights", np.int64, (16,)),
        ("first_ones", np.int64),
        ("first_short", np.int64),
        ("first_runs", np.int64),
        ("steps", np.int64),
        ("glance", np.int64),  # if not 0, settle for any answer from a front this narrow
        # The answer, by number.
        ("through", np.int64, (16,)),
        ("groups", np.int64, (16,)),
        ("spent", np.int64),
        # Working memory.
        ("narrowed", np.bool_),
        ("columns", np.int64, (16,)),
        ("trail_starts", np.int64, (16,)),
        ("debts", np.int64, (MAX_FRONT + _STAGGER,)),
        ("lacks", np.int64, (MAX_FRONT + _STAGGER,)),
        ("old_debts", np.int64, (MAX_FRONT + _STAGGER,)),
        ("old_lacks", np.int64, (MAX_FRONT + _STAGGER,)),
        ("states", np.int16, (MAX_FRONT + _STAGGER, ROW)),
        ("trail", np.int64, ((MAX_VALUES + 1) * (MAX_FRONT + _STAGGER),)),
        ("candidates", np.int64, (2 * (MAX_CANDIDATES + _STAGGER),)),
        *RESERVE_FIELDS,
        *OPTION_FIELDS,
    ],
    align=True,
)
_HALF = MAX_CANDIDATES + _STAGGER


@kernel
def field(packed: int, color: int) -> int:
    return packed >> FIELD * color & 7


@kernel
def _excess(left: int, right: int) -> int:
    """Return `max(0, left - right)` for every colour."""
    difference = (left | _GUARDS) - right
    kept = difference & _GUARDS
    return difference & (kept - (kept >> 3))


@kernel
def least_loss(sweep: Record, rules: Record, limit: int) -> int:
    """Return the least loss below `limit`, filling in the answer, or else NO_SOLUTION.

    A narrow front is tried first. If it had to drop states, its answer still bounds a wider try.
    """
    for number in range(1, rules.values + 3):
        column = 0
        for color in range(MAX_COLORS):
            column |= sweep.held[ROW * number + color] << FIELD * color
        sweep.columns[number] = column
    reserve_jokers(sweep, rules)
    best = NO_SOLUTION
    width = sweep.glance or _FIRST_WIDTH
    while True:
        best = min(best, _pass(sweep, rules, min(limit, best), width))
        if best == 0 or not sweep.narrowed or (sweep.glance and best < NO_SOLUTION):
            return best
        if width == MAX_FRONT or sweep.steps > MAX_STEPS:
            raise PositionTooLarge
        width = min(_WIDENING * width, MAX_FRONT)


@kernel
def _pass(sweep: Record, rules: Record, limit: int, width: int) -> int:
    sweep.narrowed = False
    count = _start(sweep, rules)
    for number in range(1, rules.values + 1):
        sweep.trail_starts[number] = sweep.trail_starts[number - 1] + count
        busy = _busy_colors(sweep, rules, number, count)
        candidates = _choose_groups(sweep, rules, number, count)
        at = 0
        while busy:
            color = lowest_bit(busy) // FIELD
            candidates = _choose_runs(sweep, rules, number, color, at, candidates)
            at, busy = _HALF - at, busy & busy - 1
        count = _keep_front(sweep, rules, number, at, candidates, limit, width)
        if count == 0:
            return NO_SOLUTION
    return _finish(sweep, rules, count)


@kernel
def _start(sweep: Record, rules: Record) -> int:
    owed = sweep.reserves
    for color in range(rules.colors):
        ones, short = field(sweep.first_ones, color), field(sweep.first_short, color)
        owed += jokers_owed(ones, short, sweep.held[ROW + color], sweep.held[2 * ROW + color])
    sweep.debts[0] = sweep.first_ones | sweep.first_short << _WIDTH
    sweep.lacks[0] = _SEVENS - sweep.first_runs
    sweep.trail[0] = (_MAX_CHARGE - sweep.jokers + owed) << CHARGED
    sweep.trail[0] |= (1 << sweep.reserves) - 1 << RESERVED
    return 1 if owed <= sweep.jokers else 0


@inlined
def _busy_colors(sweep: Record, rules: Record, number: int, count: int) -> int:
    """Mark, by their free bits, the colours that have a tile here or an open run."""
    busy = sweep.columns[number]
    if number >= rules.values - 2 and sweep.jokers > 0:
        busy |= sweep.columns[number + 1] | sweep.columns[number + 2]  # a joker may lead a run
    for parent in range(count):
        busy |= ~sweep.lacks[parent] & _SEVENS
    return int(busy + _SEVENS & _GUARDS)


@inlined
def _choose_groups(sweep: Record, rules: Record, number: int, count: int) -> int:
    """Pair each state of the front with each number of groups that it can afford."""
    radix = rules.copies + 1
    trail, due = sweep.trail_starts[number - 1], sweep.reserves_due[number] << RESERVED
    for parent in range(count):
        debts, lacks = sweep.debts[parent], sweep.lacks[parent]
        sweep.old_debts[parent], sweep.old_lacks[parent] = debts, lacks
        for color in range(rules.colors):
            ones, short = field(debts, color), field(debts >> _WIDTH, color)
            state = state_index(ones, short, 7 - field(lacks, color))
            sweep.states[parent, color] = state * radix * radix
        jokers = sweep.trail[unsigned(trail + parent)] & _JOKER_FIELDS
        released = jokers & due
        jokers -= released + (popcount(released) << CHARGED)
        padded = (jokers >> CHARGED & 15) + _PADDED_BIAS
        sweep.candidates[parent] = jokers | padded << PADDED | parent << PARENT

    made = count
    column, fewest = sweep.columns[number], _fewest_real_tiles(rules, number)
    for groups in range(1, radix):
        # No more groups are needed than the fullest colour fills.
        if _excess(column, (groups - 1) * EACH_COLOR) == 0:
            break
        if _total(column - _excess(column, groups * EACH_COLOR)) < fewest * groups:
            break
        for parent in range(count):
            loose = _excess(column, sweep.debts[parent] >> _WIDTH & _ALL_FIELDS)
            grouped = _total(loose - _excess(loose, groups * EACH_COLOR))
            candidate = sweep.candidates[parent] + (groups << GROUPS)
            candidate += MIN_SET * groups - grouped << PADDED
            sweep.candidates[unsigned(made)] = candidate
            made += (candidate & OVER_BUDGET == 0) & (grouped >= fewest * groups)
    return made


@kernel
def _fewest_real_tiles(rules: Record, number: int) -> int:
    """A group of one tile and two jokers is needed only where they could not start a run."""
    return 2 if number <= rules.values - 2 else 1


@kernel
def _total(packed: int) -> int:
    """Return the sum over the colours."""
    pairs = (packed + (packed >> FIELD)) & 0x0F0F0F
    return pairs * 0x010101 >> 16 & 0xFF


@inlined
def _choose_runs(sweep: Record, rules: Record, number: int, color: int, at: int, count: int) -> int:
    """Expand the candidates at `at` by one colour's options, into the buffer's other half."""
    radix = rules.copies + 1
    tile = unsigned(ROW * number + color)
    next1, next2 = unsigned(ROW * (number + 1) + color), unsigned(ROW * (number + 2) + color)
    stage = EARLY if number < rules.values - 2 else LATE
    if number > rules.values - 2 and rules.wrap == NO_WRAP:
        stage = NO_STARTS
    start = find_options(
        sweep,
        radix,
        stage,
        sweep.held[tile],
        sweep.must[tile],
        sweep.held[next1],
        sweep.held[next2],
    )
    if count * radix > MAX_CANDIDATES:
        count = MAX_CANDIDATES // radix
        sweep.narrowed = True

    reserve = sweep.reserve_at[tile] << RESERVED
    first = made = _HALF - at
    for index in range(count):
        candidate = sweep.candidates[unsigned(at + index)]
        entry = start + sweep.states[unsigned(candidate >> PARENT), unsigned(color)]
        entry += (candidate >> GROUPS & 7) * radix
        # Written out, because a loop this short costs more than its body.
        made = _append(sweep, made, candidate, entry, color, reserve)
        made = _append(sweep, made, candidate, entry + 1, color, reserve)
        if radix > 2:
            made = _append(sweep, made, candidate, entry + 2, color, reserve)
        if radix > 3:
            made = _append(sweep, made, candidate, entry + 3, color, reserve)
        if radix > 4:
            made = _append(sweep, made, candidate, entry + 4, color, reserve)
    return made - first


@inlined
def _append(sweep: Record, made: int, candidate: int, entry: int, color: int, reserve: int) -> int:
    """Write a candidate with one more option, but count it only if affordable: no branch."""
    option = sweep.options[unsigned(entry)]
    child = candidate + option + (option & 7 << THROUGH) * ((1 << FIELD * color) - 1)
    if reserve:
        takes_reserve = (candidate & reserve != 0) & (option & 15 << CHARGED != 0)
        child -= takes_reserve * (reserve | 1 << CHARGED | 1 << PADDED)
    sweep.candidates[unsigned(made)] = child
    return made + int(child & OVER_BUDGET == 0)


@kernel
def _keep_front(
    sweep: Record, rules: Record, number: int, at: int, count: int, limit: int, width: int
) -> int:
    """Turn the candidates into states, and keep the unbeaten ones."""
    trail = sweep.trail_starts[number]
    next1 = sweep.columns[number + 1]
    next_two = next1 + _excess(sweep.columns[number + 2], next1)
    weight, fewest = sweep.weights[number], _fewest_real_tiles(rules, number)
    jokers = sweep.jokers
    kept = 0
    for index in range(count):
        candidate = sweep.candidates[unsigned(at + index)]
        padding = max(0, (candidate >> PADDED & 31) - _PADDED_BIAS - (candidate >> CHARGED & 15))
        candidate += padding * (1 << SPENT | 1 << CHARGED)
        parent = unsigned(candidate >> PARENT)
        old_lacks = sweep.old_lacks[parent]
        loss = (old_lacks >> _WIDTH) + (candidate >> UNPLAYED & 31) * weight
        if (padding > (MIN_SET - fewest) * (candidate >> GROUPS & 7)) | (loss >= limit):
            continue

        through = candidate >> THROUGH & _ALL_FIELDS
        ones = _excess(through, _SEVENS - (old_lacks & _ALL_FIELDS))
        short = ones + (sweep.old_debts[parent] & _ALL_FIELDS)
        # Finished runs with nothing ahead to take are forgotten, so that more states compare.
        ahead = next1 if candidate >> SPENT & 15 == jokers else next_two
        runs = through - _excess(through, ahead + _excess(short, ahead))
        debts = ones | short << _WIDTH | (candidate >> SPENT & 15) << 2 * _WIDTH
        lacks = _SEVENS - runs | loss << _WIDTH
        if not _is_beaten(sweep, kept, debts, lacks):
            kept = _insert(sweep, trail, kept, debts, lacks, candidate)
            if kept > width:
                kept = _drop_worst(sweep, trail, kept)
    sweep.steps += count * (kept + 8)
    return kept


@inlined
def _beating(sweep: Record, start: int, count: int, debts: int, lacks: int) -> int:
    """Return, as bits, which states of the front from `start` on beat the one given."""
    lanes = at_most(sweep.debts, start, debts, _DEBT_GUARDS)
    return lanes & at_most(sweep.lacks, start, lacks, _LACK_GUARDS) & _in_use(count - start)


@kernel
def _in_use(states: int) -> int:
    return (1 << min(states, LANES)) - 1


@inlined
def _is_beaten(sweep: Record, count: int, debts: int, lacks: int) -> bool:
    beating = _beating(sweep, 0, count, debts, lacks)
    start = LANES
    while start < count:
        beating |= _beating(sweep, start, count, debts, lacks)
        start += LANES
    return beating != 0


@inlined
def _insert(sweep: Record, trail: int, count: int, debts: int, lacks: int, candidate: int) -> int:
    """Add a state to the front in place of those that it beats, and return the front's size."""
    start = 0
    while start < count:
        beaten = at_least(sweep.debts, start, debts, _DEBT_GUARDS) & _in_use(count - start)
        beaten &= at_least(sweep.lacks, start, lacks, _LACK_GUARDS)
        if beaten:
            count = _remove(sweep, trail, count, start + lowest_bit(beaten))
        else:
            start += LANES
    sweep.debts[unsigned(count)], sweep.lacks[unsigned(count)] = debts, lacks
    sweep.trail[unsigned(trail + count)] = candidate
    return count + 1


@inlined
def _remove(sweep: Record, trail: int, count: int, index: int) -> int:
    gap, last = unsigned(index), unsigned(count - 1)
    sweep.debts[gap], sweep.lacks[gap] = sweep.debts[last], sweep.lacks[last]
    sweep.trail[unsigned(trail + index)] = sweep.trail[unsigned(trail + count - 1)]
    return count - 1


@kernel
def _drop_worst(sweep: Record, trail: int, count: int) -> int:
    """Narrow the front by its least promising state, counting a joker as two tiles."""
    sweep.narrowed = True
    worst, worst_cost = 0, -1
    joker_cost = 2 * sweep.weights[MAX_VALUES // 2]
    for index in range(count):
        charged = sweep.trail[trail + index] >> CHARGED & 15
        cost = (sweep.lacks[index] >> _WIDTH) + charged * joker_cost
        if cost > worst_cost:
            worst, worst_cost = index, cost
    return _remove(sweep, trail, count, worst)


@kernel
def _finish(sweep: Record, rules: Record, count: int) -> int:
    """Pick the best state whose runs can end or wrap, and trace it back to the first number."""
    crossing = 0
    for color in range(rules.colors):
        crossing |= sweep.must[ROW * (rules.values + 1) + color] << FIELD * color
    short, ones = sweep.columns[rules.values + 1], sweep.columns[rules.values + 2]
    allowed_debts = ones | short << _WIDTH | sweep.jokers << 2 * _WIDTH
    allowed_lacks = _SEVENS - crossing | NO_SOLUTION << _WIDTH
    best, best_loss = 0, NO_SOLUTION
    for index in range(count):
        loss = sweep.lacks[index] >> _WIDTH
        if loss < best_loss and _beating(sweep, index, index + 1, allowed_debts, allowed_lacks):
            best, best_loss = index, loss
    if best_loss < NO_SOLUTION:
        sweep.spent = sweep.debts[best] >> 2 * _WIDTH
        for number in range(rules.values, 0, -1):
            step = sweep.trail[sweep.trail_starts[number] + best]
            sweep.through[number] = step >> THROUGH & _ALL_FIELDS
            sweep.groups[number] = step >> GROUPS & 7
            best = step >> PARENT
    return best_loss
