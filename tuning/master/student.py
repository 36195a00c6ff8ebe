"""A master that chooses at random by its ratings, and writes down each decision."""

import math

import numpy as np

from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.randomness import below, uniform
from rummisim._core.rummikub.bots.expert import HOLD, PLANS
from rummisim._core.rummikub.bots.master.danger import (
    assess_rack,
    describe_tile,
    infer,
    picture_rival,
)
from rummisim._core.rummikub.bots.master.inputs import PLAY_FEATURES, POSITION_FEATURES
from rummisim._core.rummikub.bots.master.mind import MIND, TILE_FEATURES, evaluate
from rummisim._core.rummikub.bots.master.player import (
    DECIDE,
    NOTHING_MORE,
    list_plays,
    rate_play,
    size_up,
)
from rummisim._core.rummikub.bots.master.standing import is_rival
from rummisim._core.rummikub.candidates import (
    offer_all_but_one,
    offer_cheapest,
    offer_small_plays,
    order_by_cost,
)
from rummisim._core.rummikub.view import pose
from rummisim._core.solvers.question import MOST_TILES, solve
from rummisim._core.tiles import CODES, ROW, Bag, add, clear, copy, jokers_in, size
from tuning.arena import WITNESS

OPTIONS = 8  # the master lists seven plays at most
SECRETS = 10
_ROWS = 1 << 17
_SURE, _ROUTINE_SHARE = 0.95, 0.2
_NEARNESS = 0.6  # a rack is this much less of a threat for each tile that is stuck
_MOST_FED = 0.7  # the share of the other racks that may reach the table before a tile matters

DECISION = np.dtype(
    [
        ("game", np.int32),
        ("seat", np.int32),
        ("position", np.float32, (POSITION_FEATURES,)),
        ("secrets", np.float32, (SECRETS,)),  # of the true racks, for the critic alone
        ("may_hold", np.bool_),
        ("plan", np.int8),
        ("plan_chance", np.float32),
        ("options", np.int32),
        ("chosen", np.int32),
        ("chance", np.float32),
        ("kinds", np.int8, (OPTIONS,)),
        ("plays", np.float32, (OPTIONS, PLAY_FEATURES)),
    ],
    align=True,
)
EXAMPLE = np.dtype([("tile", np.float32, (TILE_FEATURES,)), ("danger", np.float32)], align=True)
STUDENT = np.dtype(
    [
        ("mind", MIND),
        ("witness", WITNESS),
        ("studies_danger", np.bool_),  # so that it writes examples, and not decisions
        ("has_other_plays", np.bool_),  # than the master's own
        ("count", np.int64),
        ("chances", np.float64, (OPTIONS,)),
        ("decisions", DECISION, (_ROWS,)),
        ("examples", EXAMPLE, (_ROWS,)),
    ],
    align=True,
)


@entry_point
def learn(view: Record, student: Record) -> None:
    mind = student.mind
    task = size_up(view, mind)
    if task == NOTHING_MORE:
        return
    if student.count + CODES >= _ROWS:
        raise ValueError("the student's log is full; play fewer games at a time")
    decision = student.decisions[student.count]
    decision.may_hold, decision.options = task == DECIDE, 0
    if not _plan(view, student, decision):
        return
    _choose(view, student, decision)
    if student.studies_danger:
        if decision.options > 0:
            _write_examples(view, student)
        return
    decision.game, decision.seat = student.witness.game, view.public.seat
    for index in range(POSITION_FEATURES):
        decision.position[index] = mind.gate.inputs[index]
    _write_secrets(view, student.witness, decision)
    student.count += 1


@kernel
def _plan(view: Record, student: Record, decision: Record) -> bool:
    """Return False on most of the turns where holding is all but certain: they teach little."""
    chances = student.chances
    evaluate(student.mind.gate)
    for plan in range(PLANS):
        is_open = plan != HOLD or decision.may_hold
        chances[plan] = student.mind.gate.outputs[plan] if is_open else -math.inf
    decision.plan = _sample(view, student, PLANS)
    decision.plan_chance = chances[decision.plan]
    return bool(chances[HOLD] < _SURE or uniform(view.random) < _ROUTINE_SHARE)


@kernel
def _sample(view: Record, student: Record, count: int) -> int:
    """Turn the ratings in `student.chances` into chances, and pick one by them."""
    chances, top, total = student.chances, -math.inf, 0.0
    for option in range(count):
        top = max(top, chances[option])
    for option in range(count):
        chances[option] = math.exp(chances[option] - top)
        total += chances[option]
    for option in range(count):
        chances[option] /= total
    roll, chosen = uniform(view.random), 0
    while chosen < count - 1 and roll >= chances[chosen]:
        roll, chosen = roll - chances[chosen], chosen + 1
    return chosen


@kernel
def _choose(view: Record, student: Record, decision: Record) -> None:
    mind = student.mind
    list_plays(view, mind, decision.plan)
    if student.has_other_plays:
        list_other_plays(view, mind)
    count = decision.options = mind.found.count
    if count == 0:
        return
    for option in range(count):
        student.chances[option] = rate_play(view, mind, option)
        decision.kinds[option] = mind.found.kinds[option]
        for index in range(PLAY_FEATURES):
            decision.plays[option, index] = mind.chooser.inputs[POSITION_FEATURES + index]
    decision.chosen = _sample(view, student, count)
    decision.chance = student.chances[decision.chosen]
    copy(view.play, mind.found.plays[decision.chosen])


@kernel
def list_other_plays(view: Record, mind: Record) -> None:
    """Fill the list's free places with plays that the master would not have weighed."""
    found, held = mind.found, size(view.rack)
    if found.count == 0:
        return
    assess_rack(view, mind)
    order_by_cost(found, view.rack)
    if view.public.opened[view.public.seat]:
        offer_small_plays(view, found, 1, False)
    offer_cheapest(view, found, held // 3)
    offer_cheapest(view, found, held * 5 // 6)
    offer_all_but_one(view, found, mind.survey.largest_play, 2)
    offer_small_plays(view, found, 1, True)
    found.count = min(found.count, OPTIONS)


@kernel
def _stuck(solver: Record, rack: Bag) -> int:
    copy(solver.rack, rack)
    return size(rack) - solve(solver)


@kernel
def _write_secrets(view: Record, witness: Record, decision: Record) -> None:
    """Tell the critic how near the rivals are to going out, which takes luck out of a lesson."""
    solver, players = pose(view, MOST_TILES), view.rules.players
    solver.opened = True
    following = previous = nearest = total = jokers = joker_holders = mean = 0.0
    for step in range(1, players):
        seat = (view.public.seat + step) % players
        if is_rival(view, seat):
            stuck = _stuck(solver, witness.racks[seat])
            previous = _NEARNESS**stuck
            following = previous if step == 1 else following
            nearest, total, mean = max(nearest, previous), total + previous, mean + stuck / players
            jokers += jokers_in(witness.racks[seat])
            joker_holders += jokers_in(witness.racks[seat]) * previous
    fewest = math.log(nearest) / math.log(_NEARNESS)
    row = (following, previous, nearest, total, 1.0 * (nearest == 1), 1.0 * (following == 1))
    for index, secret in enumerate((*row, fewest / 5, mean / 5, jokers / 2, joker_holders)):
        decision.secrets[index] = 2 * secret


@kernel
def _write_examples(view: Record, student: Record) -> None:
    """Ask the solver what each of our tiles would do for one rival, now or somewhat later."""
    mind, racks, players = student.mind, student.witness.racks, view.rules.players
    rival = (view.public.seat + 1 + below(view.random, players - 1)) % players
    solver = pose(view, MOST_TILES)
    solver.opened = True
    fed = uniform(view.random) * _MOST_FED
    clear(solver.rack)
    for seat in range(players):
        for tile in range(ROW, CODES if seat not in (rival, view.public.seat) else ROW):
            for _ in range(racks[seat, tile]):
                solver.rack[tile] += uniform(view.random) < fed
    if size(solver.rack) > 0 and solve(solver) > 0:
        add(solver.table, solver.played, 1)
    stuck = _stuck(solver, racks[rival])
    infer(view, mind)
    picture_rival(view, mind, rival)
    for tile in range(ROW, CODES):
        if view.rack[tile] > 0 and stuck > 0:
            copy(mind.spare, racks[rival])
            mind.spare[tile] += 1
            still_stuck = min(stuck, _stuck(solver, mind.spare))
            example = student.examples[student.count]
            example["danger"] = _NEARNESS**still_stuck - _NEARNESS**stuck
            describe_tile(view, mind, tile)
            for index in range(TILE_FEATURES):
                example["tile"][index] = mind.assessor.inputs[index]
            student.count += 1
