"""The quick sweep where a run may end in a high 1.

A 1 that ends a run is a tile of one number more than the last. Every way of moving 1s up there is
swept in turn. A group of them is as good there as anywhere. Of two ways that play different tiles
equally well the first is taken, but not by a sweep that hurries.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.solvers.question import MOST_POINTS, Solver, merit
from rummisim._core.solvers.standard.quick.boards import COLORS
from rummisim._core.solvers.standard.quick.sweep import (
    IMPOSSIBLE,
    SOLVED,
    UNSURE,
    quick_sweep,
    trace,
)
from rummisim._core.tiles import BAG, JOKER, ROW, Bag, are_equal, copy

ACES = np.dtype([("held", *BAG), ("must", *BAG), ("used", *BAG)], align=True)
Aces = Record


@kernel
def sweep_high_aces(work: Record, solver: Solver) -> int:
    """Do what `quick_sweep` does for the bare problem in `work`: see ../solver.py."""
    aces, values = work.aces, solver.rules.values
    points_first, high = solver.objective == MOST_POINTS, ROW * (values + 1)
    copy(aces.held, work.held)
    copy(aces.must, work.must)
    best, most, is_tied = -1, merit(solver, work.held), False
    while True:
        verdict = quick_sweep(
            work.quick, aces.used, aces.held, aces.must, values + 1, points_first, False
        )
        if verdict == UNSURE:
            return UNSURE
        if verdict == SOLVED:
            for color in range(COLORS):
                aces.used[ROW + color] += aces.used[high + color]
                aces.used[high + color] = 0
            found = merit(solver, aces.used)
            is_tied |= found == best and not are_equal(aces.used, work.used)
            if found > best:
                best, is_tied = found, False
                copy(work.used, aces.used)
                if solver.wants_sets:
                    trace(work.quick, work.sweep, values + 1)
                    work.sweep.groups[1] += work.sweep.groups[values + 1]
        if best == most or not _move_next(aces, work.held, work.must, high):
            return IMPOSSIBLE if best < 0 else UNSURE if is_tied and work.quick.hurries else SOLVED


@kernel
def _move_next(aces: Aces, held: Bag, must: Bag, high: int) -> bool:
    """Count on through the choices that the jokers allow, or return False after the last."""
    for color in range(COLORS):
        low, moved = ROW + color, aces.held[high + color] + 1
        aces.held[high + color] = moved
        if moved > held[low] or _gaps(aces.held, high) > held[JOKER]:
            moved = 0
        aces.held[high + color] = aces.must[high + color] = moved
        aces.held[low], aces.must[low] = held[low] - moved, max(0, must[low] - moved)
        if moved:
            return True
    return False


@kernel
def _gaps(held: Bag, high: int) -> int:
    """Count the jokers that the runs into the high 1s need at least."""
    gaps = 0
    for tile in range(high, high + COLORS):
        gaps += max(0, held[tile] - held[tile - ROW]) + max(0, held[tile] - held[tile - 2 * ROW])
    return gaps
