"""Finding a small play."""

import numpy as np

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.rummikub.candidates import order_by_cost
from rummisim._core.rummikub.view import View, play_solved, pose, pose_table
from rummisim._core.solvers.question import MOST_TILES, clear_table, solve
from rummisim._core.tiles import BAG, CODES, Bag, clear, copy, size

# What each tile costs, which the caller fills in, and one of each tile in that order.
LEAST = struct(costs=(np.int64, CODES), order=(np.int64, CODES), kinds=BAG)
Least = Record


@kernel
def play_least(view: View, least: Least, offered: Bag, tries_pairs: bool) -> int:
    """Make a small play from `offered`, preferring tiles of low `least.costs`. Return its size.

    In order: one tile; two, if `tries_pairs`; a set from the rack alone; and last, a play from
    which no tile can be spared.
    """
    for tile in range(CODES):
        least.kinds[tile] = offered[tile] > 0
    order_by_cost(least, least.kinds)
    solver, kinds = pose(view, MOST_TILES), size(least.kinds)
    if solver.opened:
        for first in range(kinds):
            if _plays_exactly(view, least.order[first], -1):
                return 1
        for second in range(kinds if tries_pairs else 0):
            for first in range(second + (offered[least.order[second]] > 1)):
                if _plays_exactly(view, least.order[first], least.order[second]):
                    return 2
        clear(solver.forced)
        clear_table(solver)
        played = _shrink(view, least, offered, kinds)
        if played > 0:
            return played
        pose_table(view)
    return _shrink(view, least, offered, kinds)


@kernel
def _plays_exactly(view: View, tile: int, other: int) -> bool:
    solver = view.solver
    clear(solver.rack)
    solver.rack[tile] = 1
    if other >= 0:
        solver.rack[other] += 1
    copy(solver.forced, solver.rack)
    return play_solved(view) > 0


@kernel
def _shrink(view: View, least: Least, offered: Bag, kinds: int) -> int:
    """Start from the largest play, and withdraw the costliest tiles while some play remains."""
    solver = view.solver
    copy(solver.rack, offered)
    played = play_solved(view)
    for place in range(kinds - 1, -1, -1):
        tile = least.order[place]
        while view.play[tile] > 0:
            copy(solver.rack, view.play)
            solver.rack[tile] -= 1
            smaller = solve(solver)
            if smaller == 0:
                break
            copy(view.play, solver.played)
            played = smaller
    return played
