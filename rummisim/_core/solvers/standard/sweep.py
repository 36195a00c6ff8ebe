"""The sweep: the most valuable tiles that split into sets, found number by number.

After van Rijn, Takes and Vis (arXiv 1604.07553). Between two numbers, all that matters about the
sets so far is each colour's open runs (see options.py), the jokers spent, and the *loss*: the
weight of the tiles left out. One state beats another if it has no more short runs of either length,
no fewer runs, no more jokers spent and no more loss. Only unbeaten states, the *front*, go on.

The sweep may leave jokers over; building.py finds them a place.
"""

import numpy as np

from rummisim._core.compiler import jit
from rummisim._core.compiler.jit import Record, entry_point, inlined, kernel, lowest_bit, unsigned
from rummisim._core.compiler.structs import copy_record, struct
from rummisim._core.compiler.vectors import WORDS
from rummisim._core.rules import MAX_COLORS, MAX_VALUES, NO_WRAP, RULES, Rules
from rummisim._core.solvers.standard import limits, options, packed
from rummisim._core.solvers.standard.front import STAGGER, keep_front, list_candidates
from rummisim._core.solvers.standard.limits import MAX_FRONT
from rummisim._core.solvers.standard.packed import FIELD, ROW_BITS, SEVENS, field
from rummisim._core.tiles import BAG, CODES, ROW, clear, numbers_with

_MAX_RESERVES = 3
_REACH = 4  # a joker two numbers before the tile is charged up to two numbers before that

NO_SOLUTION = 1 << 32  # a loss greater than any real one

_MAX_CHARGE = 15
_FIRST_WIDTH = 64
_WIDTH_FACTOR = 4

_BY_STATE = (MAX_FRONT + STAGGER,)
SWEEP = struct(
    # Working memory. Single vectors come first, to be aligned.
    *((name, np.int64, (WORDS,)) for name in ("new_debts", "new_lacks", "new_steps")),
    *((name, np.int64, _BY_STATE) for name in ("debts", "lacks", "old_debts", "old_lacks")),
    *((name, np.int64, (limits.MAX_CANDIDATES + STAGGER,)) for name in ("candidates", "children")),
    *options.OPTION_FIELDS,
    reserves=np.int64,
    reserve_at=BAG,  # as a bit, the reserve that a run's joker charged here may take
    reserves_due=(np.int64, 16),  # as bits, those whose tile has this number
    singles=(np.int64, MAX_COLORS),
    doubles=(np.int64, MAX_COLORS),
    needy=(np.int64, MAX_COLORS),
    states=(np.int64, (MAX_COLORS, *_BY_STATE)),  # where their options start
    trail=(np.int64, ((MAX_VALUES + 1) * (MAX_FRONT + STAGGER),)),
    trail_starts=(np.int64, 16),
    columns=(np.int64, 16),
    narrowed=np.bool_,
    address=np.int64,  # of `sweep_numbers`, which is compiled apart from its callers
    # The question. Numbers past the last, and `first_*`, describe runs that wrap: see seams.py.
    rules=RULES,
    held=BAG,
    must=BAG,
    jokers=np.int64,
    weights=(np.int64, 16),
    first_ones=np.int64,
    first_short=np.int64,
    first_runs=np.int64,
    steps=np.int64,
    glance=np.int64,  # if not 0, settle for any answer from a front this narrow
    tries_once=np.bool_,  # and if that finds none, give up
    # The answer: the loss, which is at first the one to beat, and the sets by number.
    best=np.int64,
    through=(np.int64, 16),
    groups=(np.int64, 16),
    spent=np.int64,
)
Sweep = Record


@kernel
def least_loss(sweep: Sweep, rules: Rules, limit: int) -> int:
    """Return the least loss below `limit`, filling in the answer, or else NO_SOLUTION."""
    copy_record(sweep.rules, rules)
    sweep.best = limit
    jit.call(sweep.address, sweep)
    return int(sweep.best if sweep.best < limit else NO_SOLUTION)


@entry_point
def sweep_numbers(sweep: Sweep) -> None:
    """Try a narrow front first. If it had to drop states, its answer still bounds a wider try."""
    rules, limit = sweep.rules, sweep.best
    for number in range(1, rules.values + 3):
        column = 0
        for color in range(MAX_COLORS):
            column |= sweep.held[unsigned(ROW * number + color)] << FIELD * color
        sweep.columns[unsigned(number)] = column
    _reserve_jokers(sweep, rules)
    width = sweep.glance or _FIRST_WIDTH
    while True:
        sweep.best = min(sweep.best, _pass(sweep, rules, width))
        is_enough = sweep.best < limit and (sweep.best == 0 or sweep.glance != 0)
        if is_enough or sweep.tries_once or not sweep.narrowed:
            return
        if width == MAX_FRONT or sweep.steps > limits.MAX_STEPS:
            raise limits.PositionTooLarge
        width = min(_WIDTH_FACTOR * width, MAX_FRONT)


@kernel
def _pass(sweep: Sweep, rules: Rules, width: int) -> int:
    sweep.narrowed = False
    count = _start(sweep, rules)
    for number in range(1, rules.values + 1):
        if count == 0:
            break
        sweep.trail_starts[unsigned(number)] = sweep.trail_starts[unsigned(number - 1)]
        if not _is_idle(sweep, rules, number, count):
            sweep.trail_starts[unsigned(number)] += count
            made = list_candidates(sweep, rules, number, count)
            count = keep_front(sweep, rules, number, made, width)
    return _finish(sweep, rules, count)


@inlined
def _is_idle(sweep: Sweep, rules: Rules, number: int, count: int) -> bool:
    """Say that a number has no tile and no run to serve. It then shares the last one's trail."""
    if sweep.columns[unsigned(number)] or (number >= rules.values - 2 and sweep.jokers > 0):
        return False
    runs = 0
    for index in range(count):
        runs |= ~sweep.lacks[index] & SEVENS
    return runs == 0


@kernel
def _start(sweep: Sweep, rules: Rules) -> int:
    owed = sweep.reserves
    for color in range(rules.colors):
        ones, short = field(sweep.first_ones, color), field(sweep.first_short, color)
        first, second = sweep.held[ROW + color], sweep.held[2 * ROW + color]
        owed += options.jokers_owed(ones, short, first, second)
    sweep.debts[0] = sweep.first_ones | sweep.first_short << ROW_BITS
    sweep.lacks[0] = SEVENS - sweep.first_runs
    sweep.trail[0] = (_MAX_CHARGE - sweep.jokers + owed) << options.CHARGED
    sweep.trail[0] |= (1 << sweep.reserves) - 1 << options.RESERVED
    return 1 if owed <= sweep.jokers else 0


@kernel
def _finish(sweep: Sweep, rules: Rules, count: int) -> int:
    """Pick the best state whose runs can end or wrap, and trace it back to the first number."""
    crossing = 0
    for color in range(rules.colors):
        crossing |= sweep.must[ROW * (rules.values + 1) + color] << FIELD * color
    short, ones = sweep.columns[rules.values + 1], sweep.columns[rules.values + 2]
    allowed_debts = ones | short << ROW_BITS | sweep.jokers << 2 * ROW_BITS
    allowed_lacks = SEVENS - crossing | NO_SOLUTION << ROW_BITS
    best, best_loss = 0, NO_SOLUTION
    for index in range(count):
        debts, lacks = sweep.debts[index], sweep.lacks[index]
        loss = lacks >> ROW_BITS
        if loss < best_loss and packed.defenses(debts, lacks, allowed_debts, allowed_lacks) == 0:
            best, best_loss = index, loss
    if best_loss < NO_SOLUTION:
        sweep.spent = sweep.debts[best] >> 2 * ROW_BITS
        for number in range(rules.values, 0, -1):
            start = sweep.trail_starts[number]
            is_idle = start == sweep.trail_starts[number - 1]
            step = best << options.PARENT if is_idle else sweep.trail[start + best]
            sweep.through[number] = step >> options.THROUGH & packed.ALL_FIELDS
            sweep.groups[number] = step >> options.GROUPS & 7
            best = step >> options.PARENT
    return best_loss


@kernel
def _reserve_jokers(sweep: Sweep, rules: Rules) -> None:
    """Reserve jokers for needy tiles that are too far apart to share one.

    A tile that must be played but fits no three real tiles needs a joker: in its group, or within
    two numbers in its run. Holding that joker back keeps the sweep from trying it everywhere else
    first, which would be most of its work.
    """
    sweep.reserves = 0
    clear(sweep.reserve_at)
    for number in range(16):
        sweep.reserves_due[number] = 0
    if sweep.jokers == 0 or rules.wrap != NO_WRAP:
        return
    _find_needy(sweep, rules)
    taken = 0  # numbers at which a group could share a reserved joker
    for color in range(rules.colors):
        needy = sweep.needy[color] & ~taken
        while needy and sweep.reserves < _MAX_RESERVES:
            number = lowest_bit(needy)
            reserve = 1 << sweep.reserves
            for earlier in range(max(1, number - _REACH), number):
                sweep.reserve_at[ROW * earlier + color & CODES - 1] = reserve
            sweep.reserves_due[number] = reserve
            sweep.reserves += 1
            taken |= 1 << number
            needy &= -2 << number + _REACH


@kernel
def _find_needy(sweep: Sweep, rules: Rules) -> None:
    """Mark the tiles of which one or two copies must be played, and fewer can without a joker."""
    colors1 = colors2 = colors3 = colors4 = colors5 = doubles1 = doubles2 = doubles3 = 0
    for color in range(rules.colors):
        single, double = numbers_with(sweep.held, color, 1), numbers_with(sweep.held, color, 2)
        sweep.singles[color], sweep.doubles[color] = single, double
        colors5, colors4 = colors5 | colors4 & single, colors4 | colors3 & single
        colors3, colors2 = colors3 | colors2 & single, colors2 | colors1 & single
        doubles3, doubles2 = doubles3 | doubles2 & double, doubles2 | doubles1 & double
        colors1, doubles1 = colors1 | single, doubles1 | double
    two_groups = doubles3 | doubles2 & colors4 | colors5
    for color in range(rules.colors):
        one_run, two_runs = runs_through(sweep.singles[color], sweep.doubles[color], 1)
        once, twice = numbers_with(sweep.must, color, 1), numbers_with(sweep.must, color, 2)
        two_sets = two_runs | two_groups | one_run & colors3
        sweep.needy[color] = once & ~(one_run | colors3) | twice & ~two_sets


@kernel
def runs_through(once: int, twice: int, step: int) -> tuple[int, int]:
    """Return the tiles whose neighbours allow one jokerless run through them, and two.

    The arguments are tiles as bits, those held once or more and twice or more, `step` bits apart.
    """
    below, above = once << step, once >> step
    far_below, far_above = below << step, above >> step
    ends, centres, starts = far_below & below, below & above, above & far_above
    two_below = twice << step & (twice << 2 * step | far_below & above)
    two_above = twice >> step & (twice >> 2 * step | far_above & below)
    two_around = twice << step & twice >> step
    return ends | centres | starts, ends & starts | two_below | two_above | two_around
