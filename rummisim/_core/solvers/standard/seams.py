"""Runs that wrap from the last number to the first, on top of the sweep.

A run that crosses the seam is *early* if it holds the last two numbers, or *late* if it holds only
the last, and so must hold a 2. Once each colour's count of both is fixed, the problem is a plain
sweep again: the runs are required at its end, and under `full` wrap they are open at its start.
Under `ace_high` their 1s are set aside instead, since nothing may follow them.

The counts are chosen colour by colour. Colours not yet decided get the best of both ends for free,
which bounds the loss from below and so cuts most choices short.
"""

import numpy as np

from rummisim._core.compiler.arrays import copy_rows
from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.rules import ACE_HIGH, MAX_COLORS, Rules
from rummisim._core.solvers.standard.limits import MAX_STEPS, PositionTooLarge
from rummisim._core.solvers.standard.packed import FIELD
from rummisim._core.solvers.standard.sweep import NO_SOLUTION, Sweep, least_loss
from rummisim._core.tiles import ROW

_UNDECIDED = -1
_CHOICES = 15  # pairs of counts that add up to at most four copies

SEAMS = struct(
    held_ones=(np.int64, MAX_COLORS),
    must_ones=(np.int64, MAX_COLORS),
    choices=(np.int64, MAX_COLORS),
    early=(np.int64, (MAX_COLORS, _CHOICES)),
    late=(np.int64, (MAX_COLORS, _CHOICES)),
    chosen=(np.int64, MAX_COLORS),
    best=(np.int64, MAX_COLORS),
)
Seams = Record


@kernel
def least_wrapped_loss(seams: Seams, sweep: Sweep, rules: Rules) -> int:
    """Do what `least_loss` does where runs wrap. High 1s are answered as one number more."""
    for color in range(rules.colors):
        _list_choices(seams, sweep, rules, color)
        seams.chosen[color] = seams.best[color] = 0
    best = _bound(seams, sweep, rules, NO_SOLUTION)
    if best > 0 and _next_open_color(seams, rules, -1) < rules.colors:
        best = _search(seams, sweep, rules, best)
        copy_rows(seams.chosen, seams.best, MAX_COLORS)
        if best < NO_SOLUTION:
            _bound(seams, sweep, rules, best + 1)

    high_ones = 0
    for color in range(rules.colors):
        if rules.wrap == ACE_HIGH:
            high_ones |= sweep.held[ROW * (rules.values + 1) + color] << FIELD * color
        seams.chosen[color] = 0
        _apply(seams, sweep, rules, color)
    sweep.through[rules.values + 1] = high_ones
    return best


@kernel
def _list_choices(seams: Seams, sweep: Sweep, rules: Rules, color: int) -> None:
    """List the crossings that a colour can afford, starting with none."""
    ones, twos = sweep.held[ROW + color], sweep.held[2 * ROW + color]
    last = sweep.held[ROW * rules.values + color]
    before_last = sweep.held[ROW * (rules.values - 1) + color]
    seams.held_ones[color], seams.must_ones[color] = ones, sweep.must[ROW + color]
    # A run with nothing but jokers on one side of the seam need not cross it.
    most_crossing = ones if rules.wrap == ACE_HIGH else rules.copies
    most_late = 0 if rules.wrap == ACE_HIGH else last
    count = 0
    for late in range(most_late + 1):
        for early in range(most_crossing - late + 1):
            gaps = max(0, early + late - last) + max(0, early + late - ones)
            gaps += max(0, early - before_last) + max(0, late - twos)
            if gaps <= sweep.jokers:
                seams.early[color, count], seams.late[color, count] = early, late
                count += 1
    seams.choices[color] = count


@kernel
def _next_open_color(seams: Seams, rules: Rules, color: int) -> int:
    color += 1
    while color < rules.colors and seams.choices[color] == 1:
        color += 1
    return color


@kernel
def _search(seams: Seams, sweep: Sweep, rules: Rules, best: int) -> int:
    for color in range(rules.colors):
        seams.chosen[color] = _UNDECIDED if seams.choices[color] > 1 else 0
    floor = _bound(seams, sweep, rules, best)
    color = _next_open_color(seams, rules, -1)
    while color >= 0 and best > floor:
        if sweep.steps > MAX_STEPS:
            raise PositionTooLarge
        seams.chosen[color] += 1
        if seams.chosen[color] == seams.choices[color]:
            seams.chosen[color] = _UNDECIDED
            color -= 1
            while color >= 0 and seams.choices[color] == 1:
                color -= 1
            continue
        loss = _bound(seams, sweep, rules, best)
        following = _next_open_color(seams, rules, color)
        if loss < best and following < rules.colors:
            color = following
        elif loss < best:
            best = loss
            copy_rows(seams.best, seams.chosen, MAX_COLORS)
    return best


@kernel
def _bound(seams: Seams, sweep: Sweep, rules: Rules, limit: int) -> int:
    for color in range(rules.colors):
        _apply(seams, sweep, rules, color)
    return least_loss(sweep, rules, limit)


@kernel
def _apply(seams: Seams, sweep: Sweep, rules: Rules, color: int) -> None:
    """Write one colour's choice into the sweep's question."""
    choice = seams.chosen[color]
    if choice == _UNDECIDED:
        crossing = late = required = 0
        for each in range(seams.choices[color]):
            crossing = max(crossing, seams.early[color, each] + seams.late[color, each])
            late = max(late, seams.late[color, each])
        first_ones, first_short, first_runs, set_aside = 0, 0, crossing, 0
    else:
        late = seams.late[color, choice]
        crossing = required = seams.early[color, choice] + late
        if rules.wrap == ACE_HIGH:
            first_ones, first_short, first_runs, set_aside = 0, 0, 0, crossing
        else:
            first_ones, first_short, first_runs, set_aside = late, crossing, crossing, 0

    beyond = ROW * (rules.values + 1) + color
    sweep.held[beyond], sweep.must[beyond], sweep.held[beyond + ROW] = crossing, required, late
    sweep.held[ROW + color] = seams.held_ones[color] - set_aside
    sweep.must[ROW + color] = max(0, seams.must_ones[color] - set_aside)
    shift = FIELD * color
    others = ~(7 << shift)
    sweep.first_ones = sweep.first_ones & others | first_ones << shift
    sweep.first_short = sweep.first_short & others | first_short << shift
    sweep.first_runs = sweep.first_runs & others | first_runs << shift
