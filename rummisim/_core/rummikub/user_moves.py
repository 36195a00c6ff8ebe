"""The moves of `view.candidates()`: a spread of plays, the others, river takes, and the draw.

The other plays are listed for as long as there is room. A *branch* is the plays that use all of
some tiles and stay within others. Its largest play is one solve. Any other play of the branch has
too few of some tile of that one, and the first such tile sorts the rest into new branches that do
not overlap (Lawler's way to rank solutions).
"""

import numpy as np

from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.rummikub import candidates
from rummisim._core.rummikub.candidates import MAX_CANDIDATES, Candidates
from rummisim._core.rummikub.turns import must_play_if_able
from rummisim._core.rummikub.view import NO_KEY, View, pose
from rummisim._core.solvers.question import MOST_TILES, solve, solve_unlimited
from rummisim._core.tiles import BAG, CODES, clear, copy, size

_BRANCH = np.dtype([("allowed", *BAG), ("forced", *BAG), ("largest", *BAG)], align=True)
_BRANCHES = np.dtype([("count", np.int64), ("list", _BRANCH, (MAX_CANDIDATES,))], align=True)
Branches = Record

_MOST_TAKES = 8
MOST_MOVES = MAX_CANDIDATES + _MOST_TAKES + 1

MOVES = struct(
    count=np.int64,
    plays=(np.int8, (MOST_MOVES, CODES)),
    keys=(np.int64, MOST_MOVES),
    found=candidates.CANDIDATES,
    branches=_BRANCHES,
)
Moves = Record


@entry_point
def list_moves(view: View, moves: Moves) -> None:
    public = view.public
    candidates.list_candidates(view, moves.found)
    _offer_every_play(view, moves.found, moves.branches)
    moves.count = 0
    for index in range(moves.found.count):
        copy(moves.plays[_add(moves, NO_KEY)], moves.found.plays[index])
    for key in range(public.river_size - 1, -1, -1):
        solver = pose(view, MOST_TILES)
        solver.rack[public.river[key]] += 1
        solver.forced[public.river[key]] = 1
        if moves.count < moves.found.count + _MOST_TAKES and solve(solver) > 0:
            copy(moves.plays[_add(moves, key)], solver.played)
    if moves.found.count == 0 or not must_play_if_able(view.rules, public):
        clear(moves.plays[_add(moves, NO_KEY)])


@kernel
def _add(moves: Moves, key: int) -> int:
    moves.keys[moves.count] = key
    moves.count += 1
    return int(moves.count - 1)


@kernel
def _offer_every_play(view: View, found: Candidates, branches: Branches) -> None:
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
        candidates.offer(found, branch.largest, candidates.PART)
