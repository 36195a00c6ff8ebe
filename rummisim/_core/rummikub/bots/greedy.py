"""Players that always make the solver's best play."""

import numpy as np

from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.rummikub.view import View, is_last_turn, play_solved, pose
from rummisim._core.tiles import copy

GREEDY = np.dtype([("aim", np.int64), ("wait", np.int64)])
Greedy = Record


@kernel
def delays_opening(view: View, draws: int) -> bool:
    public = view.public
    waiting = not public.opened[public.seat] and public.draws[public.seat] < draws
    return bool(waiting and public.pool_size > 0 and not is_last_turn(view))


@kernel
def insist_on_going_out(view: View) -> None:
    """Change the question posed so that only a play of the whole rack answers it."""
    copy(view.solver.forced, view.rack)


@entry_point
def greedy(view: View, memory: Greedy) -> None:
    pose(view, memory.aim)
    if delays_opening(view, memory.wait):
        insist_on_going_out(view)
    play_solved(view)
