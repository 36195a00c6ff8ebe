"""The sweep: the most valuable tiles that split into sets, found number by number.

After van Rijn, Takes and Vis (arXiv 1604.07553). Between two numbers, all that matters about the
sets so far is each colour's open runs (see options.py), the jokers spent, and the *loss*: the
weight of the tiles left out. One state beats another if it has no more short runs of either length,
no fewer runs, no more jokers spent and no more loss. Only unbeaten states, the *front*, go on.

The sweep may leave jokers over; counts_to_sets.py finds them a place.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, call, entry_point, inlined, kernel, unsigned
from rummisim._core.compiler.structs import copy_record, struct
from rummisim._core.compiler.vectors import WORDS
from rummisim._core.rules import MAX_COLORS, MAX_VALUES, RULES, Rules
from rummisim._core.solvers.standard.candidates import STAGGER, list_candidates
from rummisim._core.solvers.standard.front import keep_front
from rummisim._core.solvers.standard.limits import (
    MAX_CANDIDATES,
    MAX_FRONT,
    MAX_STEPS,
    PositionTooLarge,
)
from rummisim._core.solvers.standard.options import (
    CHARGED,
    GROUPS,
    OPTION_FIELDS,
    PARENT,
    RESERVED,
    THROUGH,
    jokers_owed,
)
from rummisim._core.solvers.standard.packed import (
    ALL_FIELDS,
    FIELD,
    ROW_BITS,
    SEVENS,
    defenses,
    field,
)
from rummisim._core.solvers.standard.reserves import RESERVE_FIELDS, reserve_jokers
from rummisim._core.tiles import BAG, ROW

NO_SOLUTION = 1 << 32  # a loss greater than any real one

_MAX_CHARGE = 15
_FIRST_WIDTH = 64
_WIDTH_FACTOR = 4

_BY_STATE = (MAX_FRONT + STAGGER,)
SWEEP = struct(
    # Working memory. Single vectors come first, to be aligned.
    *((name, np.int64, (WORDS,)) for name in ("new_debts", "new_lacks", "new_steps")),
    *((name, np.int64, _BY_STATE) for name in ("debts", "lacks", "old_debts", "old_lacks")),
    *((name, np.int64, (MAX_CANDIDATES + STAGGER,)) for name in ("candidates", "children")),
    *RESERVE_FIELDS,
    *OPTION_FIELDS,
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
    call(sweep.address, sweep)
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
    reserve_jokers(sweep, rules)
    width = sweep.glance or _FIRST_WIDTH
    while True:
        sweep.best = min(sweep.best, _pass(sweep, rules, width))
        is_enough = sweep.best < limit and (sweep.best == 0 or sweep.glance != 0)
        if is_enough or sweep.tries_once or not sweep.narrowed:
            return
        if width == MAX_FRONT or sweep.steps > MAX_STEPS:
            raise PositionTooLarge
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
        owed += jokers_owed(ones, short, sweep.held[ROW + color], sweep.held[2 * ROW + color])
    sweep.debts[0] = sweep.first_ones | sweep.first_short << ROW_BITS
    sweep.lacks[0] = SEVENS - sweep.first_runs
    sweep.trail[0] = (_MAX_CHARGE - sweep.jokers + owed) << CHARGED
    sweep.trail[0] |= (1 << sweep.reserves) - 1 << RESERVED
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
        loss = sweep.lacks[index] >> ROW_BITS
        unmet = defenses(sweep.debts[index], sweep.lacks[index], allowed_debts, allowed_lacks)
        if loss < best_loss and unmet == 0:
            best, best_loss = index, loss
    if best_loss < NO_SOLUTION:
        sweep.spent = sweep.debts[best] >> 2 * ROW_BITS
        for number in range(rules.values, 0, -1):
            start = sweep.trail_starts[number]
            is_idle = start == sweep.trail_starts[number - 1]
            step = best << PARENT if is_idle else sweep.trail[start + best]
            sweep.through[number] = step >> THROUGH & ALL_FIELDS
            sweep.groups[number] = step >> GROUPS & 7
            best = step >> PARENT
    return best_loss
