"""The master's turn.

It goes out if it can, and hands a two-player game with an empty pool to the endgame. Otherwise one
network, the gate, picks a plan: to hold, or to play little, something or all. That spares most
turns the cost of listing plays. Another, the chooser, then rates the plan's real plays by what they
shed and what they give away.
"""

import math

from rummisim._core.compiler.jit import entry_point, kernel
from rummisim._core.rules import FEWEST_TILES
from rummisim._core.rummikub import candidates
from rummisim._core.rummikub.bots.expert import ALL, GLANCE, HOLD, LITTLE, take_survey
from rummisim._core.rummikub.bots.master import features, standing
from rummisim._core.rummikub.bots.master.danger import assess_rack
from rummisim._core.rummikub.bots.master.endgame import plays_endgame
from rummisim._core.rummikub.bots.master.mind import Mind, evaluate
from rummisim._core.rummikub.bots.simple import insist_on_going_out
from rummisim._core.rummikub.candidates import best_of, offer
from rummisim._core.rummikub.view import View, count_unseen, play_solved, pose
from rummisim._core.solvers.pace import fits_clock
from rummisim._core.solvers.question import ANY_PLAY, MOST_POINTS, solve
from rummisim._core.tiles import clear, copy, jokers_in, size, subtract

# What is left to do after `size_up`.
NOTHING_MORE, DECIDE, PLAY = range(3)

_SMALL_PLAYS = 2
_FEW_TILES = 6  # on a rack this small, which one tile to keep back is worth a look
_LEAD_TRIES = 3


@entry_point
def master(view: View, mind: Mind) -> None:
    task = size_up(view, mind)
    if task != NOTHING_MORE:
        list_plays(view, mind, best_plan(mind, task))
        play_best(view, mind)


@kernel
def play_best(view: View, mind: Mind) -> None:
    best_rating = -math.inf
    for index in range(mind.found.count):
        rating = rate_play(view, mind, index) if mind.found.count > 1 else 0.0
        if rating > best_rating:
            best_rating = rating
            copy(view.play, mind.found.plays[index])


@kernel
def size_up(view: View, mind: Mind) -> int:
    """Make the move if reasoning settles it. Otherwise describe the position to the gate."""
    blocks = standing.pass_blocks(view)
    has_to_play = standing.is_obliged(view) or (standing.is_last_round(view) and not blocks)
    is_waiting = False
    if view.public.pool_size == 0:
        if goes_out(view):
            return NOTHING_MORE
        count_unseen(view)
        standing.weigh_racks(view, mind)
        if plays_endgame(view, mind):
            return NOTHING_MORE
        is_waiting = not has_to_play and _can_wait(view, mind)
    if is_waiting:
        features.describe_roughly(view, mind)
    elif take_survey(view, mind.survey, GLANCE):
        standing.weigh_racks(view, mind)
        features.describe_position(view, mind, view.play)
    else:
        return NOTHING_MORE
    clear(view.play)
    lead = standing.lead(view, mind)
    if blocks and not has_to_play and abs(lead) > standing.doubt(view, mind):
        return NOTHING_MORE if lead > 0 else PLAY
    return PLAY if has_to_play or _is_overloaded(view) else DECIDE


@kernel
def _is_overloaded(view: View) -> bool:
    """Say whether the rack is too large to lay in one turn, moving half as many tiles again."""
    solver, held = view.solver, size(view.rack)
    if not solver.limits.active:
        return False
    return bool(held > solver.limits.tiles or not fits_clock(solver, held, (held + 1) // 2))


@kernel
def goes_out(view: View) -> bool:
    pose(view, ANY_PLAY)
    insist_on_going_out(view)
    return play_solved(view) > 0


@kernel
def _can_wait(view: View, mind: Mind) -> bool:
    """Say whether a pass is likely enough that our largest play is not worth finding yet."""
    if size(view.rack) <= _FEW_TILES or not view.public.opened[view.public.seat]:
        return False
    margin = standing.doubt(view, mind)
    return standing.lead(view, mind) > margin or standing.losers_to_come(view, mind, margin)[0] > 0


@kernel
def best_plan(mind: Mind, task: int) -> int:
    evaluate(mind.gate)
    first = HOLD if task == DECIDE else LITTLE
    return first + int(mind.gate.outputs[first:].argmax())


@kernel
def list_plays(view: View, mind: Mind, plan: int) -> None:
    """Fill `mind.found` with the plan's plays: none, small safe ones, a range, or the largest."""
    found, largest = mind.found, mind.survey.largest_play
    found.count = 0
    if plan == HOLD:
        return
    if size(largest) == 0:  # the position was only roughly described
        if best_of(view, view.rack) == 0:
            return
        copy(largest, view.solver.played)
    is_only_play = size(largest) == 1 and jokers_in(largest) == 0 and view.public.pool_size > 0
    is_last = standing.is_last_round(view)
    if is_last or (plan != ALL and not is_only_play):
        assess_rack(view, mind)
        candidates.order_by_cost(found, view.rack)
        candidates.offer_small_plays(view, found, _SMALL_PLAYS, True)
        if plan == LITTLE and found.count > 0 and not is_last:
            return
        _offer_larger_plays(view, mind)
    offer(found, largest, candidates.LARGEST if jokers_in(largest) else candidates.JOKERS_KEPT)


@kernel
def _offer_larger_plays(view: View, mind: Mind) -> None:
    found, largest, held = mind.found, mind.survey.largest_play, size(view.rack)
    if jokers_in(largest) > 0:
        candidates.offer_without_jokers(view, found)
    else:
        offer(found, largest, candidates.JOKERS_KEPT)
    if held <= _FEW_TILES:
        candidates.offer_all_but_one(view, found, largest, 1)
    else:
        candidates.offer_cheapest(view, found, (held + 1) * 2 // 3)
    if view.public.pool_size < 2 * view.rules.players:
        _offer_to_lead(view, mind)
    if view.rules.blocked_winner != FEWEST_TILES and standing.is_last_round(view):
        solve(pose(view, MOST_POINTS))
        offer(found, view.solver.played, candidates.HIGHEST_VALUE)


@kernel
def _offer_to_lead(view: View, mind: Mind) -> None:
    """Offer a play of safe tiles that just makes our rack the lightest, if one is found soon."""
    offered, kept, tiles = mind.spare, mind.kept, 0
    clear(offered)
    copy(kept, view.rack)
    if standing.burden_of(view.rules, kept) < mind.best_rival:
        return
    for tries in range(_LEAD_TRIES):
        # Offer as many more tiles as would do if all could be played, and a few to spare.
        spare = tries
        while tiles < size(view.rack) and spare >= 0:
            tile = mind.found.order[tiles]
            offered[tile] += 1
            kept[tile] -= 1
            tiles += 1
            spare -= standing.burden_of(view.rules, kept) < mind.best_rival
        best_of(view, offered)
        subtract(kept, view.rack, view.solver.played)
        if standing.burden_of(view.rules, kept) < mind.best_rival:
            offer(mind.found, view.solver.played, candidates.PART)
            return


@kernel
def rate_play(view: View, mind: Mind, index: int) -> float:
    features.describe_play(view, mind, mind.found.plays[index])
    evaluate(mind.chooser)
    return float(mind.chooser.outputs[mind.found.kinds[index]])
