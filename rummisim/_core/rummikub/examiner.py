"""What a position offers: the most tiles that can be laid, and the easiest play.

The examiner writes that down beside each move of a run. It has a solver of its own, so that
watching a game cannot change it. For the easiest play it searches as a player with limits does,
allowing one more set each time.
"""

import numpy as np

from rummisim._core.batches import CHOOSING
from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import copy_layout
from rummisim._core.rules import MAX_TILES, RULES
from rummisim._core.rummikub.batch import NO_PLAY, Batch, MoveRow
from rummisim._core.rummikub.game import Game
from rummisim._core.solvers.fallback import REPORT
from rummisim._core.solvers.limited.limited_solver import SETS_AT_ONCE
from rummisim._core.solvers.question import MOST_TILES, SOLVER, solve, solve_unlimited
from rummisim._core.techniques import ACCOUNT, classify
from rummisim._core.tiles import BAG, clear, copy, size

EXAMINER = struct(
    rules=RULES,
    report=(REPORT, 1),
    # The position. Its table, and whether the player has opened, are the solver's question.
    rack=BAG,
    river_size=np.int64,
    river=(np.int8, MAX_TILES),
    # The answers, which start as those of any play that is known.
    available=np.int64,
    easiest=np.int64,
    account=ACCOUNT,
    solver=SOLVER,
)
Examiner = Record


@entry_point
def examine(examiner: Examiner) -> None:
    solver = examiner.solver
    solver.turn += 1
    solver.objective = MOST_TILES
    if examiner.available < size(examiner.rack) + (examiner.river_size > 0):
        for taken in range(examiner.river_size + 1):
            examiner.available = max(examiner.available, solve_unlimited(_pose(examiner, taken)))
    if examiner.available > 0 and not solver.opened:
        examiner.easiest = 0  # an opening is made from the rack
    elif examiner.available > 0:
        _find_easiest(examiner)


@kernel
def _pose(examiner: Examiner, taken: int) -> Record:
    """Pose the rack with a take from the river, of which only the Key can be played, and must."""
    solver = examiner.solver
    copy(solver.rack, examiner.rack)
    clear(solver.forced)
    if taken > 0:
        key = examiner.river[examiner.river_size - taken]
        solver.rack[key], solver.forced[key] = solver.rack[key] + 1, 1
    return solver


@kernel
def _find_easiest(examiner: Examiner) -> None:
    for sets in range(SETS_AT_ONCE + 1):
        if examiner.easiest != NO_PLAY and examiner.easiest <= sets:
            return
        _try(examiner, sets)
    if examiner.easiest == NO_PLAY:
        _try(examiner, MAX_TILES)


@kernel
def _try(examiner: Examiner, sets: int) -> None:
    for taken in range(examiner.river_size + 1):
        solver = _pose(examiner, taken)
        solver.limits.sets = sets
        if solve(solver) > 0:
            apart = 0
            if sets > 0:
                classify(solver.old, solver.layout, examiner.account)
                apart = examiner.account.sets_apart
            if examiner.easiest == NO_PLAY or apart < examiner.easiest:
                examiner.easiest = apart


@entry_point
def watch(batch: Batch, examiner: Examiner) -> None:
    """Note the position while a move is still to be chosen, and afterwards fill in `batch.move`."""
    if batch.phase == CHOOSING:
        _note_position(batch.game, examiner, batch.move)
    else:
        _describe_move(batch.game, examiner, batch.move)


@kernel
def _note_position(game: Game, examiner: Examiner, row: MoveRow) -> None:
    public, solver = game.state.public, examiner.solver
    copy(examiner.rack, game.state.racks[public.seat])
    copy(solver.table, public.table)
    copy_layout(solver.old, game.layout)
    examiner.river_size = public.river_size
    for place in range(public.river_size):
        examiner.river[place] = public.river[place]
    examiner.report[0].is_wary &= public.rounds > 0
    row.turn, row.seat, row.table_tiles = public.turns + 1, public.seat, size(public.table)
    row.had_opened = solver.opened = public.opened[public.seat] != 0


@kernel
def _describe_move(game: Game, examiner: Examiner, row: MoveRow) -> None:
    row.played = examiner.available = size(game.state.played)
    row.techniques, row.sets_apart, examiner.easiest = 0, 0, NO_PLAY
    if row.played > 0:
        row.techniques = classify(examiner.solver.old, game.layout, examiner.account)
        row.sets_apart = examiner.easiest = examiner.account.sets_apart
    examine(examiner)
    row.available, row.easiest = examiner.available, examiner.easiest
