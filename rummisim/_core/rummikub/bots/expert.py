"""The expert: a small tuned network chooses how much to play, and the solver finds the play.

A tile put on the table is still there to build on, so playing never hurts one's own chance of
going out. It only avoids a draw, lightens the rack and gives the others something to use. That
leaves four plans worth weighing.
"""

import numpy as np

from rummisim._core import tiles
from rummisim._core.compiler.dense_layer import dense_layer
from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.rules import NO_WRAP
from rummisim._core.rummikub.bots.features import FEATURES, SURVEY, Survey, describe, outs
from rummisim._core.rummikub.bots.greedy import insist_on_going_out
from rummisim._core.rummikub.bots.least import LEAST, play_least
from rummisim._core.rummikub.view import View, count_unseen, play_solved, pose
from rummisim._core.solvers.question import ANY_PLAY, MOST_TILES, solve
from rummisim._core.tiles import BAG, CODES, ROW, clear, copy, drop_jokers, jokers_in, size

NEURONS, PLANS = 32, 4
HOLD, LITTLE, ALL_BUT_JOKERS, ALL = range(PLANS)

# Two layers, each a row of biases and then a row for each input.
_SECOND_LAYER = (FEATURES + 1) * NEURONS
WEIGHTS = _SECOND_LAYER + (NEURONS + 1) * PLANS

GLANCE = 1  # states that the sweep keeps when glancing; 0 is exact
_FEW_STUCK = 2
_JOKER_LAST = 1000

EXPERT = struct(
    weights=(np.float64, WEIGHTS),
    neurons=(np.float64, NEURONS),
    ratings=(np.float64, PLANS),
    survey=SURVEY,
    least=LEAST,
    offered=BAG,
)
Expert = Record


@entry_point
def expert(view: View, memory: Expert) -> None:
    if has_choice(view, memory, GLANCE):
        carry_out(view, memory, best_plan(memory))


@kernel
def has_choice(view: View, memory: Expert, glance: int) -> bool:
    """Go out or draw if that is all there is to do. Otherwise rate the plans."""
    if not take_survey(view, memory.survey, glance):
        return False
    dense_layer(memory.neurons, memory.weights, memory.survey.features)
    for unit in range(NEURONS):
        memory.neurons[unit] = max(0.0, memory.neurons[unit])
    dense_layer(memory.ratings, memory.weights[_SECOND_LAYER:], memory.neurons)
    return True


@kernel
def take_survey(view: View, survey: Survey, glance: int) -> bool:
    """Go out or draw if that is all there is to do. Otherwise describe the position.

    That fills in the survey and `view.unseen`, and leaves the stuck tiles in `view.play`.
    """
    solver = view.solver
    played = _play_most(view, glance)
    if played == 0 or played == size(view.rack):
        return False
    copy(survey.largest_play, view.play)
    needs_joker = False
    if not solver.opened:
        if jokers_in(view.play) > 0:
            drop_jokers(solver.rack)
            solver.objective = ANY_PLAY
            needs_joker = solve(solver) == 0
        pose(view, MOST_TILES).opened = True  # to see what would be stuck after opening
        play_solved(view)
    stuck = view.play
    tiles.subtract(stuck, view.rack, view.play)
    count_unseen(view)
    describe(view, survey, stuck, needs_joker)
    return True


@kernel
def _play_most(view: View, glance: int) -> int:
    """Make the largest play the move, or one nearly as large if that leaves many tiles anyway.

    Once the pool is empty, racks and table are large and most turns are spent waiting. Far from
    going out, a glance then tells as much as the exact answer. Going out is never overlooked.
    """
    solver = pose(view, MOST_TILES)
    if not solver.opened or view.public.pool_size > 0 or view.rules.wrap != NO_WRAP:
        return play_solved(view)
    solver.glance = glance
    played = play_solved(view)
    solver.glance = 0
    if glance == 0 or played == size(view.rack):
        return played
    if played > 0 and size(view.rack) - played > _FEW_STUCK:
        insist_on_going_out(view)
        if solve(solver) == 0:
            return played
        clear(solver.forced)
    return play_solved(view)


@kernel
def best_plan(memory: Expert) -> int:
    best = HOLD
    for plan in range(PLANS):
        if memory.ratings[plan] > memory.ratings[best]:
            best = plan
    return best


@kernel
def carry_out(view: View, memory: Expert, plan: int) -> None:
    """Make the plan's move. `has_choice` comes first."""
    largest = memory.survey.largest_play
    clear(view.play)
    if plan == LITTLE:
        _give_little_away(view, memory)
    elif plan == ALL_BUT_JOKERS and jokers_in(largest) > 0:
        drop_jokers(pose(view, MOST_TILES).rack)
        play_solved(view)
    elif plan != HOLD:
        copy(view.play, largest)
    if size(view.play) == 0 and _passing_loses(view):
        copy(view.play, largest)


@kernel
def _give_little_away(view: View, memory: Expert) -> None:
    """Play the tiles with which the fewest unseen tiles could join the table."""
    table, offered, least = view.public.table, memory.offered, memory.least
    opened = view.public.opened[view.public.seat]
    copy(offered, memory.survey.largest_play if opened else view.rack)
    drop_jokers(offered)
    for tile in range(ROW, CODES):
        if offered[tile] > 0:
            least.costs[tile] = outs(view, tile, table) * (1 if table[tile] else 2)
    if play_least(view, least, offered, False) == 0 and not opened:
        least.costs[:ROW] = _JOKER_LAST
        play_least(view, least, view.rack, False)


@kernel
def _passing_loses(view: View) -> bool:
    """Say whether this is our last turn, or a pass would end the game with another rack smaller."""
    public, players = view.public, view.rules.players
    if 0 < public.turns_left <= players:
        return True
    if public.passes < players - 1:
        return False
    for seat in range(players):
        if seat != public.seat and public.rack_sizes[seat] <= public.rack_sizes[public.seat]:
            return True
    return False
