"""Listing every legal play, for as long as there is room.

A *branch* is the plays that use all of some tiles and stay within others. Its largest play is one
solve. Any other play of the branch has too few of some tile of that one, and the first such tile
sorts the rest into new branches that do not overlap (Lawler's way to rank solutions).
"""

import numpy as np

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.rummikub.candidates import MAX_CANDIDATES, PART, Candidates, offer
from rummisim._core.rummikub.view import View, pose
from rummisim._core.solvers.question import MOST_TILES, solve, solve_unlimited
from rummisim._core.tiles import BAG, CODES, clear, copy, size

_BRANCH = np.dtype([("allowed", *BAG), ("forced", *BAG), ("largest", *BAG)], align=True)
BRANCHES = np.dtype([("count", np.int64), ("list", _BRANCH, (MAX_CANDIDATES,))], align=True)
Branches = Record


@kernel
def offer_every_play(view: View, found: Candidates, branches: Branches) -> None:
    """Add to some candidates the plays that they lack, beginning with those near the largest."""
    if found.count == 0:
        return
    branches.count = done = 0
    copy(branches.list[0].allowed, view.rack)
    clear(branches.list[0].forced)
    _try_next(view, found, branches)
    while done < branches.count:
        parent = branches.list[done]
        for tile in range(CODES):
            if branches.count == MAX_CANDIDATES or found.count == MAX_CANDIDATES:
                return
            if parent.largest[tile] > parent.forced[tile]:
                child = branches.list[branches.count]
                copy(child.allowed, parent.allowed)
                copy(child.forced, parent.forced)
                child.allowed[tile] = parent.largest[tile] - 1
                parent.forced[tile] = parent.largest[tile]
                _try_next(view, found, branches)
        done += 1


@kernel
def _try_next(view: View, found: Candidates, branches: Branches) -> None:
    """Keep the branch after the last if it holds a play, and offer that if it is within limits."""
    branch, solver = branches.list[branches.count], pose(view, MOST_TILES)
    copy(solver.rack, branch.allowed)
    copy(solver.forced, branch.forced)
    if size(solver.rack) == 0 or solve_unlimited(solver) == 0:
        return
    copy(branch.largest, solver.played)
    branches.count += 1
    copy(solver.rack, branch.largest)
    copy(solver.forced, branch.largest)
    if not solver.limits.active or solve(solver) > 0:
        offer(found, branch.largest, PART)
