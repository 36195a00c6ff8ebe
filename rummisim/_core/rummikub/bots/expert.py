"""The expert: a small tuned network chooses how much to play, and the solver finds the play.

A tile put on the table is still there to build on, so playing never hurts one's own chance of
going out. It only avoids a draw, lightens the rack and gives the others something to use. That
leaves four plans worth weighing.

The network sees the position as a row of *features*, each roughly between 0 and 1. *Stuck* tiles
are those that the best play would leave on the rack. *Outs* are unseen tiles that would complete a
set with a given tile.
"""

import numpy as np

from rummisim._core import tiles
from rummisim._core.compiler.arrays import dense_layer
from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, entry_point, kernel, popcount, unsigned
from rummisim._core.compiler.structs import struct
from rummisim._core.rules import MAX_COLORS, NO_WRAP, Rules
from rummisim._core.rummikub.bots.least import LEAST, play_least
from rummisim._core.rummikub.bots.simple import insist_on_going_out
from rummisim._core.rummikub.view import View, count_unseen, play_solved, pose, smallest_opened_rack
from rummisim._core.solvers.question import ANY_PLAY, MOST_TILES, solve
from rummisim._core.tiles import BAG, CODES, ROW, Bag, clear, copy, jokers_in, size

FEATURES = 40
_RACK = 14  # a typical rack, to scale by

SURVEY = struct(
    largest_play=BAG,
    known=BAG,  # the rack and the table
    features=(np.float64, FEATURES),
)
Survey = Record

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
            tiles.drop_jokers(solver.rack)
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
    return int(memory.ratings.argmax())


@kernel
def carry_out(view: View, memory: Expert, plan: int) -> None:
    """Make the plan's move. `has_choice` comes first."""
    largest = memory.survey.largest_play
    clear(view.play)
    if plan == LITTLE:
        _give_little_away(view, memory)
    elif plan == ALL_BUT_JOKERS and jokers_in(largest) > 0:
        tiles.drop_jokers(pose(view, MOST_TILES).rack)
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
    tiles.drop_jokers(offered)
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


@kernel
def outs(view: View, tile: int, known: Bag) -> int:
    """Count the unseen tiles that make three with `tile` and one of `known`."""
    number, first = tile >> 3, tile & -ROW
    mates = lacking = matching = 0
    for color in range(MAX_COLORS):  # the box's other colours have no tiles
        other = unsigned(first + color)
        is_other = first + color != tile
        is_known = is_other & (known[other] > 0)
        mates += is_known
        matching += view.unseen[other] * is_known
        lacking += view.unseen[other] * (is_other ^ is_known)
    found = lacking * (mates > 0) + matching * (mates > 1)
    for way in (-1, 1):
        beside, beyond = unsigned(tile + way * ROW), unsigned(tile + 2 * way * ROW & CODES - 1)
        has_beside, has_beyond = number + way >= 1, number + 2 * way >= 1
        has_behind = (number - way >= 1) & (known[unsigned(tile - way * ROW)] > 0)
        fills_gap = has_behind | has_beyond & (known[beyond] > 0)
        found += view.unseen[beside] * (has_beside & fills_gap)
        found += view.unseen[beyond] * (has_beyond & (known[beside] > 0))
    return found


@kernel
def shared_numbers(bag: Bag, rules: Rules) -> tuple[int, int]:
    """Return as bits the numbers that a bag holds in at least two colours, and in three."""
    once = twice = thrice = 0
    for color in range(rules.colors):
        held = tiles.numbers_held(bag, color, rules)
        once, twice, thrice = once | held, twice | once & held, thrice | twice & held
    return twice, thrice


@kernel
def completing(held: int, twice: int) -> int:
    """Return the numbers that make three with a colour's `held`, or with two other colours."""
    return held << 1 & (held << 2 | held >> 1) | held >> 1 & held >> 2 | twice & ~held


@kernel
def describe(view: View, survey: Survey, stuck: Bag, opening_needs_joker: bool) -> None:
    """Fill in `survey.features`."""
    row = _own(view, stuck, opening_needs_joker) + _pool(view) + _unseen(view, survey.known, stuck)
    for index, feature in enumerate(row + _rivals(view, stuck)):
        survey.features[index] = min(feature, 3.0)


@kernel
def _own(view: View, stuck: Bag, opening_needs_joker: bool) -> tuple[float, ...]:
    held, left = size(view.rack), size(stuck)
    return (
        1.0 * view.public.opened[view.public.seat],
        1.0 * opening_needs_joker,
        held / _RACK,
        (held - left) / _RACK,
        left / 5,
        1.0 * (left <= 1),
        1.0 * (left <= 2),
        jokers_in(view.rack) / 2,
        tiles.value(view.rack, view.rules.joker_penalty) / 100,
        tiles.value(stuck, view.rules.joker_penalty) / 30,
    )


@kernel
def _pool(view: View) -> tuple[float, ...]:
    pool, players = view.public.pool_size, view.rules.players
    phase = pool % players  # if everyone draws, the pool is empty this many seats after ours
    return (
        2 / players,
        pool / players / 12,
        1.0 * (pool == 0),
        1.0 * (pool <= players),
        1.0 * (pool <= 2 * players),
        phase / players,
        1.0 * (phase == 0),
        1.0 * (phase == 1),
        1.0 * (phase == players - 1),
        view.public.passes / (players - 1),
    )


@kernel
def _unseen(view: View, known: Bag, stuck: Bag) -> tuple[float, ...]:
    rules = view.rules
    tiles.combine(known, view.rack, view.public.table)
    unseen = size(view.unseen)
    all_outs, fewest_outs = 0, CODES
    low, high = tiles.tiles_held(stuck)
    for first, codes in ((0, low & -1 << ROW), (CODES // 2, high)):
        for code in bits_of(codes):
            found = outs(view, first + code, known)
            all_outs, fewest_outs = all_outs + found, min(fewest_outs, found)
    return (
        2 * size(view.public.table) / (unseen + size(known)),
        unseen / (unseen + size(known)),
        jokers_in(view.public.table) / 2,
        jokers_in(view.unseen) / 2,
        3 * all_outs / unseen,
        fewest_outs / (2 * rules.copies),
        2 * _count_useless(view, known) / unseen,
    )


@kernel
def _count_useless(view: View, known: Bag) -> int:
    """Count the unseen tiles that would make three with no two of `known`."""
    rules, useless = view.rules, 0
    twice, thrice = shared_numbers(known, rules)
    for color in range(rules.colors):
        fits = completing(tiles.numbers_held(known, color, rules), twice) | thrice
        for copies in range(1, rules.copies + 1):
            useless += popcount(tiles.numbers_with(view.unseen, color, copies) & ~fits)
    return useless


@kernel
def _rivals(view: View, stuck: Bag) -> tuple[float, ...]:
    """Their racks, and their habits: whether they play when they can shows in how they wait."""
    public, rivals = view.public, view.rules.players - 1
    held = opened = waits = plays = draws = shed = 0
    fewest = CODES
    for seat in range(view.rules.players):
        if seat != public.seat:
            held, fewest = held + public.rack_sizes[seat], min(fewest, public.rack_sizes[seat])
            opened += public.opened[seat]
            waits += public.waits[seat] * public.opened[seat]
            plays, draws = plays + public.plays[seat], draws + public.draws[seat]
            shed += max(0, view.rules.rack_size + public.draws[seat] - public.rack_sizes[seat])
    leader = min(smallest_opened_rack(view), 2 * _RACK)
    return (
        leader / _RACK,
        1.0 * (leader <= 1),
        1.0 * (leader <= 3),
        held / rivals / _RACK,
        public.rack_sizes[(public.seat + 1) % view.rules.players] / _RACK,
        opened / rivals,
        waits / max(1, opened) / 6,
        shed / max(1, plays) / 4,
        2 * plays / max(1, plays + draws),
        plays / rivals / 5,
        1.0 * (size(view.rack) < fewest),
        1.0 * (size(stuck) < fewest),
        public.waits[public.seat] / 8,
    )
