"""Writing down each move beside what its position offered."""

from rummisim._core.batches import CHOOSING
from rummisim._core.compiler.jit import entry_point, kernel
from rummisim._core.layouts import copy_layout
from rummisim._core.rummikub.batch import NO_PLAY, Batch, MoveRow
from rummisim._core.rummikub.examiner import Examiner, examine
from rummisim._core.rummikub.game import Game
from rummisim._core.techniques import classify
from rummisim._core.tiles import copy, size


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
