"""The moves of `view.candidates()`: a spread of plays, the others, river takes, and the draw."""

import numpy as np

from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.rummikub.candidates import CANDIDATES, MAX_CANDIDATES, list_candidates
from rummisim._core.rummikub.every_play import BRANCHES, offer_every_play
from rummisim._core.rummikub.turns import must_play_if_able
from rummisim._core.rummikub.view import NO_KEY, View, pose
from rummisim._core.solvers.question import MOST_TILES, solve
from rummisim._core.tiles import CODES, clear, copy

_MOST_TAKES = 8
MOST_MOVES = MAX_CANDIDATES + _MOST_TAKES + 1

MOVES = struct(
    count=np.int64,
    plays=(np.int8, (MOST_MOVES, CODES)),
    keys=(np.int64, MOST_MOVES),
    found=CANDIDATES,
    branches=BRANCHES,
)
Moves = Record


@entry_point
def list_moves(view: View, moves: Moves) -> None:
    public = view.public
    list_candidates(view, moves.found)
    offer_every_play(view, moves.found, moves.branches)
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
