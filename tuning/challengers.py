"""Players built to find a hole in the expert or the master. One kernel plays them all."""

import numpy as np

from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.rummikub.bots.master.danger import assess_rack
from rummisim._core.rummikub.bots.master.endgame import find_lock, splits_without
from rummisim._core.rummikub.bots.master.mind import MIND
from rummisim._core.rummikub.bots.master.player import (
    NOTHING_MORE,
    best_plan,
    goes_out,
    list_plays,
    play_best,
    size_up,
)
from rummisim._core.rummikub.bots.master.standing import (
    block_chance,
    burden_of,
    doubt,
    lead,
    losers_to_come,
    weigh_racks,
)
from rummisim._core.rummikub.candidates import (
    best_of,
    offer_cheapest,
    offer_small_plays,
    order_by_cost,
)
from rummisim._core.rummikub.view import count_unseen
from rummisim._core.tiles import CODES, Bag, add, copy, jokers_in, size
from rummisim.games.rummikub.ladder import read_weights, teach
from rummisim.positions.bridge.conversion import new_records
from tuning.arena import Guest
from tuning.master.student import list_other_plays
from tuning.network import Floats

STYLES = {
    "feeder": "draws the pool dry, passes when ahead, and otherwise feeds a safe tile",
    "free_rider": "feeds the least dangerous tile, and only when nobody else is left to",
    "wary_rider": "as free_rider, but counts on sure losers only, and risks a `number`% block",
    "sprinter": "as free_rider, but then plays all that it can but its `number` most dangerous",
    "locksmith": "as master, but with two players tries `number` random ways to a lighter lock",
    "response": "as master, with weights of its own",
    "wide_response": "the same, with other plays to choose from too",
}
_FEEDER, _FREE_RIDER, _WARY_RIDER, _SPRINTER, _LOCKSMITH, _RESPONSE, _WIDE_RESPONSE = range(
    len(STYLES)
)
_CHALLENGER = np.dtype([("mind", MIND), ("style", np.int64), ("number", np.int64)], align=True)
_USUAL_NUMBERS = {"wary_rider": 50, "sprinter": 12, "locksmith": 100}
_SMALL_PLAYS = 30


def challenger(style: str, number: int | None = None, policy: Floats | None = None) -> Guest:
    guest = Guest(_challenge, new_records(_CHALLENGER))
    memory = guest.memory[0]
    memory["style"] = list(STYLES).index(style)
    memory["number"] = _USUAL_NUMBERS.get(style, 0) if number is None else number
    if memory["style"] < _LOCKSMITH:  # so the master can train against it before it has a policy
        memory["mind"]["assessor"]["weights"] = read_weights("master", "danger")
    else:
        policy = read_weights("master", "wins") if policy is None else policy
        teach(memory["mind"], "wins", policy, read_weights("master", "danger"))
    return guest


@entry_point
def _challenge(view: Record, memory: Record) -> None:
    mind = memory.mind
    if goes_out(view):
        return
    count_unseen(view)
    weigh_racks(view, mind)
    if memory.style < _LOCKSMITH:
        _play_by_rote(view, mind, memory.style, memory.number)
        return
    if memory.style == _LOCKSMITH and _picks_lock(view, mind, memory.number):
        return
    task = size_up(view, mind)
    if task == NOTHING_MORE:
        return
    list_plays(view, mind, best_plan(mind, task))
    if memory.style == _WIDE_RESPONSE:
        list_other_plays(view, mind)
    play_best(view, mind)


@kernel
def _play_by_rote(view: Record, mind: Record, style: int, number: int) -> None:
    found, public = mind.found, view.public
    if public.opened[public.seat] and (public.pool_size > 0 or _waits(view, mind, style, number)):
        return
    assess_rack(view, mind)
    order_by_cost(found, view.rack)
    found.count = 0
    if style == _SPRINTER and public.opened[public.seat]:
        offer_cheapest(view, found, size(view.rack) - number)
    is_duel = view.rules.players == 2 and public.pool_size == 0
    offer_small_plays(view, found, _SMALL_PLAYS if is_duel else 1, True)
    for index in range(found.count):
        if not is_duel or _is_safe(view, mind, found.plays[index]):
            if public.pool_size == 0 or jokers_in(found.plays[index]) == 0:
                copy(view.play, found.plays[index])
            return
    if found.count > 0 and public.passes > 0:
        copy(view.play, found.plays[0])


@kernel
def _waits(view: Record, mind: Record, style: int, number: int) -> bool:
    if style == _WARY_RIDER:
        chance = block_chance(view, mind, mind.burdens[view.public.seat])
        return 100 * chance > number or losers_to_come(view, mind, doubt(view, mind))[0] > 0
    return lead(view, mind) > 0 or (style != _FEEDER and losers_to_come(view, mind, 0.0)[0] > 0)


@kernel
def _is_safe(view: Record, mind: Record, play: Bag) -> bool:
    copy(mind.kept, view.rack)
    add(mind.kept, play, -1)
    return not splits_without(view, mind.kept)


@kernel
def _picks_lock(view: Record, mind: Record, tries: int) -> bool:
    """When behind with the pool empty, take the lead with the lightest lock of many tries."""
    if view.rules.players != 2 or view.public.pool_size > 0 or lead(view, mind) > 0:
        return False
    if splits_without(view, view.rack):
        return False
    lightest = CODES
    for _ in range(tries):
        find_lock(view, mind)
        copy(mind.spare, view.rack)
        add(mind.spare, mind.lock, -1)
        if size(mind.lock) < lightest and size(mind.spare) > 0 and best_of(view, mind.spare) > 0:
            copy(mind.spare, view.solver.played)
            is_safe = _is_safe(view, mind, mind.spare)
            if is_safe and burden_of(view.rules, mind.kept) < mind.best_rival:
                lightest = size(mind.lock)
                copy(view.play, mind.spare)
    return lightest < CODES
