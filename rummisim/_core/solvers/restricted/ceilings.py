"""Asking the solver for free jokers, whose answer no play under our rules can beat."""

import numpy as np

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.rules import MAX_COPIES, NO_WRAP
from rummisim._core.solvers.question import ANY_PLAY, MOST_TILES, SOLVER, merit, solve
from rummisim._core.tiles import CODES, JOKER, ROW, copy, size

CEILINGS = np.dtype(
    [
        # Pinned jokers can make more copies of a tile than the box has: a solver for each count.
        ("solvers", SOLVER, (MAX_COPIES + 1,)),
        ("copies", np.int64),  # in the latest question
        ("is_loose", np.bool_),  # there were too many for any, and the surplus was taken as wild
        ("steps", np.int64),
    ],
    align=True,
)


@kernel
def find_ceiling(ceilings: Record, solver: Record, rest: Record) -> int:
    """Solve what remains of a position (see locks.py), and return the whole play's merit."""
    copies = np.int8(solver.rules.copies)
    for tile in range(ROW, CODES):
        copies = max(copies, np.int8(rest.table[tile] + rest.rack[tile]))
    ceilings.copies, ceilings.is_loose = min(copies, MAX_COPIES), copies > MAX_COPIES
    free = ceilings.solvers[ceilings.copies]
    copy(free.table, rest.table)
    copy(free.rack, rest.rack)
    copy(free.forced, rest.forced)
    for tile in range(ROW, CODES if ceilings.is_loose else 0):
        surplus = max(0, free.table[tile] + free.rack[tile] - MAX_COPIES)
        free.table[tile] -= surplus
        free.table[JOKER] += surplus
    free.opened, free.wants_sets, free.turn = True, False, solver.turn
    free.objective = MOST_TILES if solver.objective == ANY_PLAY else solver.objective
    solve(free)
    ceilings.steps += _estimate_steps(free)
    return merit(solver, free.played) + merit(solver, rest.absorbed) if free.found else 0


@kernel
def lay_ceiling(ceilings: Record) -> Record:
    """Return the solver of the latest answer, with its sets, which most answers never need."""
    free = ceilings.solvers[ceilings.copies]
    copy(free.rack, free.played)
    copy(free.forced, free.played)
    free.wants_sets = True
    solve(free)
    return free


@kernel
def _estimate_steps(free: Record) -> int:
    tiles, wilds = size(free.table) + size(free.rack), free.table[JOKER] + free.rack[JOKER]
    return int(tiles * tiles * (1 if free.rules.wrap == NO_WRAP else 4) << wilds) >> 2
