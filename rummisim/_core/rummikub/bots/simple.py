"""Players of one habit: they make the solver's best play, or keep back some of its tiles."""

import numpy as np

from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.randomness import uniform
from rummisim._core.rummikub.bots.least import LEAST, play_least
from rummisim._core.rummikub.view import View, is_last_turn, play_solved, pose, smallest_opened_rack
from rummisim._core.solvers.question import MOST_TILES
from rummisim._core.tiles import CODES, ROW, clear, copy, drop_jokers, jokers_in, size

GREEDY = np.dtype([("aim", np.int64), ("wait", np.int64)])
Greedy = Record

KEEPER = np.dtype([("alarm", np.int64)])
HOARDER = np.dtype([("pool", np.int64), ("alarm", np.int64), ("wait", np.int64)])
MINIMAL = LEAST
CHANCES = np.dtype([("draw_chance", np.float64)])
Keeper = Record
Hoarder = Record
Chances = Record

_RANDOM_TRIES = 3
_JOKER_LAST = 100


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


@kernel
def _goes_out(view: View) -> bool:
    """Make the greedy play the move, and say whether it empties the rack."""
    pose(view, MOST_TILES)
    return play_solved(view) == size(view.rack)


@entry_point
def keeper(view: View, memory: Keeper) -> None:
    if _goes_out(view) or jokers_in(view.play) == 0 or is_last_turn(view):
        return
    if view.public.pool_size > 0 and smallest_opened_rack(view) > memory.alarm:
        drop_jokers(pose(view, MOST_TILES).rack)
        play_solved(view)


@entry_point
def hoarder(view: View, memory: Hoarder) -> None:
    holding = view.public.pool_size > memory.pool and smallest_opened_rack(view) > memory.alarm
    opened = pose(view, MOST_TILES).opened
    if (holding and opened and not is_last_turn(view)) or delays_opening(view, memory.wait):
        insist_on_going_out(view)
    play_solved(view)


@entry_point
def minimal(view: View, memory: Record) -> None:
    if _goes_out(view) or (size(view.play) <= 1 and jokers_in(view.play) == 0):
        return
    for tile in range(CODES):
        memory.costs[tile] = -(tile // ROW) if tile >= ROW else _JOKER_LAST
    play_least(view, memory, view.rack, True)


@entry_point
def random(view: View, memory: Chances) -> None:
    """Make the best play of a random part of the rack, which can be any legal play at all."""
    if uniform(view.random) < memory.draw_chance:
        return
    for _ in range(_RANDOM_TRIES):
        solver, share = pose(view, MOST_TILES), uniform(view.random)
        clear(solver.rack)
        for tile in range(CODES):
            for _ in range(view.rack[tile]):
                solver.rack[tile] += uniform(view.random) < share
        if size(solver.rack) > 0 and play_solved(view) > 0:
            return
    pose(view, MOST_TILES)
    play_solved(view)
