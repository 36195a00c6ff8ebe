"""The search player: the expert, checking each of its plans by playing on in imagined games.

Each imagined deal spreads the unseen tiles at random over the other racks and the pool, and every
plan is tried on the same deals. Results are noisy, so the expert's own plan stands unless another
beats it clearly.
"""

import math

from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.rummikub.bots.expert import (
    GLANCE,
    PLANS,
    WEIGHTS,
    best_plan,
    carry_out,
    has_choice,
)
from rummisim._core.rummikub.game import show
from rummisim._core.rummikub.imagination import imagine, shuffle_unseen
from rummisim._core.rummikub.scores import has_won
from rummisim._core.rummikub.step import step
from rummisim._core.rummikub.view import play_solved, pose
from rummisim._core.solvers.question import MOST_TILES
from rummisim._core.solvers.tidy_layout import lay_out
from rummisim._core.tiles import CODES, copy, size

# The parameters that follow the expert's weights.
_AIM, _BUDGET, _RIVALS = range(WEIGHTS, WEIGHTS + 3)
_FOR_WINS = _EXPERT_RIVALS = 0

_CLEAR_MARGIN = 2.0  # standard errors


@entry_point
def search(view: Record, imagination: Record) -> None:
    game, imagined = imagination.game, imagination.imagined
    if not has_choice(view, GLANCE):
        return
    for index in range(WEIGHTS):
        imagined.parameters[index] = view.parameters[index]
    plans = _list_plays(view)
    deals = int(view.parameters[_BUDGET]) // plans if plans > 1 else 0
    gains, squares = view.gains, view.squares
    for plan in range(plans):
        gains[plan] = squares[plan] = 0
    for _ in range(deals):
        shuffle_unseen(game.dealer, view, view.random)
        usual = _play_on(view, game, imagined, 0)
        for plan in range(1, plans):
            gain = _play_on(view, game, imagined, plan) - usual
            gains[plan] += gain
            squares[plan] += gain * gain
    best = 0
    for plan in range(1, plans):
        if gains[plan] > max(gains[best], _CLEAR_MARGIN * math.sqrt(squares[plan])):
            best = plan
    copy(view.play, view.candidates[best])


@kernel
def _list_plays(view: Record) -> int:
    """Put the plans' different plays in `view.candidates`, the expert's choice first."""
    first, count = best_plan(view), 0
    for shift in range(PLANS):
        carry_out(view, (first + shift) % PLANS)
        is_new = True
        for earlier in range(count):
            differs = False
            for tile in range(CODES):
                differs |= view.candidates[earlier, tile] != view.play[tile]
            is_new &= differs
        if is_new:
            copy(view.candidates[count], view.play)
            count += 1
    return count


@kernel
def _play_on(view: Record, game: Record, imagined: Record, plan: int) -> float:
    """Make a candidate play in the imagined deal, finish the game, and return what we get."""
    state = game.state
    own = view.public.seat
    imagine(game, view)
    show(game, imagined)
    copy(imagined.play, view.candidates[plan])
    if game.tracks_layout and size(imagined.play) > 0:  # by the solver that found the play
        opened = view.public.opened[own] != 0
        lay_out(imagined.new_layout, view.layout, imagined.play, opened, view.solver)
        imagined.has_layout = True
    step(game, imagined)
    while not state.over:
        show(game, imagined)
        if state.public.seat != own and view.parameters[_RIVALS] != _EXPERT_RIVALS:
            pose(imagined, MOST_TILES)
            play_solved(imagined)
        elif has_choice(imagined, GLANCE):
            carry_out(imagined, best_plan(imagined))
        step(game, imagined)
    return float(has_won(game, own) if view.parameters[_AIM] == _FOR_WINS else state.scores[own])
