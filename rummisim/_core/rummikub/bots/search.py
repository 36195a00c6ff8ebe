"""The search player: the expert, checking each of its plans by playing on in imagined games.

Each imagined deal spreads the unseen tiles at random over the other racks and the pool, and every
plan is tried on the same deals. Results are noisy, so the expert's own plan stands unless another
beats it clearly.
"""

import math

import numpy as np

from rummisim._core.compiler.jit import Record, call_with, entry_point, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.rummikub.bots import expert
from rummisim._core.rummikub.game import GAME, show
from rummisim._core.rummikub.imagination import imagine, shuffle_unseen
from rummisim._core.rummikub.scores import has_won
from rummisim._core.rummikub.turns import step
from rummisim._core.rummikub.view import NO_KEY, VIEW, View, play_solved, pose
from rummisim._core.solvers.question import LINK, MOST_TILES
from rummisim._core.solvers.tidy_layout import lay_out
from rummisim._core.tiles import CODES, are_equal, copy, size

_FOR_WINS = _EXPERT_RIVALS = 0
_CLEAR_MARGIN = 2.0  # standard errors

SEARCH = struct(
    aim=np.int64,
    budget=np.int64,
    rivals=np.int64,
    river=LINK,  # the expert, who decides alone whether to take from any river
    expert=expert.EXPERT,
    game=GAME,
    imagined=VIEW,
    # Each plan's play, and the sums of its gains and of their squares.
    plays=(np.int8, (expert.PLANS, CODES)),
    gains=(np.float64, expert.PLANS),
    squares=(np.float64, expert.PLANS),
)
Search = Record


@entry_point
def search(view: View, memory: Search) -> None:
    if memory.river.address:
        call_with(memory.river.address, view, memory.river.memory)
    if view.key != NO_KEY or not expert.has_choice(view, memory.expert, expert.GLANCE):
        return
    plans = _list_plays(view, memory)
    deals = memory.budget // plans if plans > 1 else 0
    gains, squares = memory.gains, memory.squares
    gains[:] = squares[:] = 0
    for _ in range(deals):
        shuffle_unseen(memory.game.dealer, view, view.random)
        usual = _play_on(view, memory, 0)
        for plan in range(1, plans):
            gain = _play_on(view, memory, plan) - usual
            gains[plan] += gain
            squares[plan] += gain * gain
    best = 0
    for plan in range(1, plans):
        if gains[plan] > max(gains[best], _CLEAR_MARGIN * math.sqrt(squares[plan])):
            best = plan
    copy(view.play, memory.plays[best])


@kernel
def _list_plays(view: View, memory: Search) -> int:
    """Put the plans' different plays in `memory.plays`, the expert's choice first."""
    first, count = expert.best_plan(memory.expert), 0
    for shift in range(expert.PLANS):
        expert.carry_out(view, memory.expert, (first + shift) % expert.PLANS)
        is_new = True
        for earlier in range(count):
            is_new &= not are_equal(memory.plays[earlier], view.play)
        if is_new:
            copy(memory.plays[count], view.play)
            count += 1
    return count


@kernel
def _play_on(view: View, memory: Search, plan: int) -> float:
    """Make a candidate play in the imagined deal, finish the game, and return what we get."""
    game, imagined = memory.game, memory.imagined
    state, own = game.state, view.public.seat
    imagine(game, view)
    show(game, imagined)
    copy(imagined.play, memory.plays[plan])
    if game.tracks_layout and size(imagined.play) > 0:  # by the solver that found the play
        opened = view.public.opened[own] != 0
        lay_out(imagined.new_layout, view.layout, imagined.play, opened, view.solver)
        imagined.has_layout = True
    step(game, imagined)
    while not state.over:
        show(game, imagined)
        if state.public.seat != own and memory.rivals != _EXPERT_RIVALS:
            pose(imagined, MOST_TILES)
            play_solved(imagined)
        elif expert.has_choice(imagined, memory.expert, expert.GLANCE):
            expert.carry_out(imagined, memory.expert, expert.best_plan(memory.expert))
        step(game, imagined)
    return float(has_won(game, own) if memory.aim == _FOR_WINS else state.scores[own])
