"""How long a game takes, and holding users' bots to `turn_seconds`."""

import math

from rummisim._core.compiler.jit import kernel
from rummisim._core.rummikub.game import Game
from rummisim._core.rummikub.view import NO_KEY, View, pose
from rummisim._core.solvers.pace import disturbance, fits_clock, turn_seconds
from rummisim._core.solvers.question import MOST_TILES, solve
from rummisim._core.solvers.tidy_layout import lay_out
from rummisim._core.tiles import clear, copy, size


@kernel
def time_move(game: Game, view: View) -> None:
    """Add the view's move to the game's seconds. A user's play that overruns the clock fails."""
    solver, state, clock = view.solver, game.state, game.rules.turn_seconds
    is_untimed = math.isnan(state.seconds) and not view.is_judged
    if is_untimed or math.isnan(solver.limits.think_seconds):
        state.seconds = math.nan
        return
    laid, moved = size(view.play), 0
    if laid > 0:
        if not view.has_layout:
            _lay_out(game, view)
        moved = disturbance(solver, game.layout, view.new_layout)[1]
    seconds = turn_seconds(solver, laid, moved)
    state.seconds += min(seconds, clock) if clock > 0 else seconds
    if view.is_judged and not fits_clock(solver, laid, moved):
        clear(view.play)
        view.fails, view.key = True, NO_KEY


@kernel
def _lay_out(game: Game, view: View) -> None:
    solver, opened = view.solver, view.public.opened[view.public.seat] != 0
    if view.is_users:  # a user's bot may make a play that its solver would not find
        pose(view, MOST_TILES)
        copy(solver.rack, view.play)
        copy(solver.forced, view.play)
        solver.ignores_limits = solve(solver) == 0
    lay_out(view.new_layout, game.layout, view.play, opened, solver)
    solver.ignores_limits, view.has_layout = False, True
