"""Players that always make the solver's best play."""

from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.rummikub.view import is_last_turn, play_solved, pose
from rummisim._core.solvers.question import MOST_POINTS, MOST_TILES
from rummisim._core.tiles import copy

_WAIT = 0  # the parameter's place


@kernel
def delays_opening(view: Record, draws: float) -> bool:
    public = view.public
    waiting = not public.opened[public.seat] and public.draws[public.seat] < draws
    return bool(waiting and public.pool_size > 0 and not is_last_turn(view))


@kernel
def insist_on_going_out(view: Record) -> None:
    """Change the question posed so that only a play of the whole rack answers it."""
    copy(view.solver.forced, view.rack)


@entry_point
def most_tiles(view: Record) -> None:
    pose(view, MOST_TILES)
    if delays_opening(view, view.parameters[_WAIT]):
        insist_on_going_out(view)
    play_solved(view)


@entry_point
def most_points(view: Record) -> None:
    pose(view, MOST_POINTS)
    play_solved(view)
