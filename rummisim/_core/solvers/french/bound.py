"""The plan: the best play if geometry is ignored. No real play is better.

Once each joker stands for a tile, coverage.py gives the answer, so only the jokers' meanings are
searched. Each step takes the dearest tile without a place and one meaning that might help it:
either one more joker has that meaning, or no more will. A tile with no help left is lost.
"""

import numpy as np

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.compiler.structs import copy_record, struct
from rummisim._core.rules import MAX_COLORS, MAX_JOKERS, MIN_SET
from rummisim._core.solvers.french.coverage import (
    COVERAGE,
    FIELD,
    FULLEST,
    change,
    count_at,
    cover,
    excess,
    first_marked,
    mark_of,
    marks,
    uncovered,
)
from rummisim._core.solvers.french.prices import price
from rummisim._core.tiles import BAG, JOKER, ROW, Bag, clear

_MAX_STEPS = 10_000  # more than two jokers can need
_NO_TILE = 0

_BY_COLOR = (np.int64, (MAX_COLORS,))
_FRAME = struct(coverage=COVERAGE, banned=_BY_COLOR, target=np.int64)
PLAN = struct(
    # The question.
    threshold=np.int64,  # the least that the tiles laid may be worth
    enough=np.int64,  # a loss to stop at
    variation=np.int64,  # chooses among equal plans
    # The answer. `loss` starts as the loss to beat.
    loss=np.int64,
    is_best=np.bool_,
    steps=np.int64,
    laid=BAG,  # number tiles, and the jokers that may go anywhere
    meanings=BAG,  # the tiles that the other jokers stand for
    # Working memory.
    jokers=np.int64,
    real=_BY_COLOR,
    best=COVERAGE,
    frames=(_FRAME, MAX_JOKERS + 1),
)


@kernel
def make_plan(plan: Record, held: Bag, solver: Record) -> bool:
    """Look for a plan for `held` that beats `plan.loss`, and say whether there is one."""
    rules, root, to_beat = solver.rules, plan.frames[0], plan.loss
    cover(root.coverage, held, rules)
    for color in range(rules.colors):
        plan.real[color], root.banned[color] = root.coverage.held[color], 0
    root.target, plan.jokers, plan.is_best = _NO_TILE, held[JOKER], True
    _weigh(plan, root.coverage, solver)
    depth, plan.steps = (0 if plan.jokers else -1), 0
    while depth >= 0 and plan.loss > plan.enough:
        frame = plan.frames[depth]
        meaning = _next_meaning(plan, frame, solver)
        if meaning == _NO_TILE:
            depth -= 1
            continue
        plan.steps += 1
        child = plan.frames[depth + 1]
        copy_record(child, frame)
        number, color = meaning // ROW, meaning % ROW
        frame.banned[color] |= mark_of(number)
        if plan.steps > _MAX_STEPS or count_at(child.coverage.held[color], number) == FULLEST:
            plan.is_best = False
            break
        change(child.coverage, meaning, 1, rules.colors)
        child.target = _NO_TILE
        _weigh(plan, child.coverage, solver)
        depth += depth + 1 < plan.jokers
    if plan.loss < to_beat:
        _list_tiles(plan, rules)
    return bool(plan.loss < to_beat)


@kernel
def _weigh(plan: Record, coverage: Record, solver: Record) -> None:
    """Keep these meanings if they are the best so far."""
    rules, loss, sets = solver.rules, 0, coverage.groups
    for color in range(rules.colors):
        sets |= coverage.runs[color]
        stranded = uncovered(coverage, color, plan.real[color])
        for mark in bits_of(marks(stranded)):
            number = mark // FIELD
            loss += price(solver, ROW * number + color, count_at(stranded, number))
    if sets == 0 and plan.jokers < MIN_SET:
        loss += price(solver, JOKER, plan.jokers)
    if loss < plan.loss and _is_worth_enough(plan, coverage, 1, rules):
        plan.loss = loss
        copy_record(plan.best, coverage)


@kernel
def _is_worth_enough(plan: Record, coverage: Record, spare_worth: int, rules: Record) -> bool:
    """Compare with the threshold, counting `spare_worth` for each joker without a place."""
    if plan.threshold <= 0:
        return True
    worth = plan.jokers * spare_worth
    for color in range(rules.colors):
        laid = coverage.held[color] - uncovered(coverage, color, coverage.held[color])
        jokers = excess(laid, plan.real[color])
        for mark in bits_of(marks(laid)):
            number = mark // FIELD
            worth += number * count_at(laid, number) - spare_worth * count_at(jokers, number)
    return bool(worth >= plan.threshold)


@kernel
def _next_meaning(plan: Record, frame: Record, solver: Record) -> int:
    """Return the meaning to decide next, or _NO_TILE if nothing better can come of this frame."""
    rules = solver.rules
    if frame.target != _NO_TILE:
        meaning = _helper(plan, frame, frame.target, rules)
        if meaning != _NO_TILE:
            return meaning
    lost = dearest = 0
    meaning = frame.target = _NO_TILE
    for color in range(rules.colors):
        stranded = uncovered(frame.coverage, color, plan.real[color])
        for mark in bits_of(marks(stranded)):
            tile = ROW * (mark // FIELD) + color
            loss = price(solver, tile, count_at(stranded, tile // ROW))
            helper = _helper(plan, frame, tile, rules)
            if helper == _NO_TILE:
                lost += loss
            elif loss > dearest:
                dearest, frame.target, meaning = loss, tile, helper
    if lost >= plan.loss:
        return _NO_TILE
    if meaning != _NO_TILE or plan.threshold <= 0:
        return meaning
    # No more tiles can be gained, but an opening may still need the jokers' own worth.
    if _is_worth_enough(plan, frame.coverage, rules.values, rules):
        for number in range(rules.values, 0, -1):
            for color in range(rules.colors):
                if not frame.banned[color] & mark_of(number):
                    return ROW * number + color
    return _NO_TILE


@kernel
def _helper(plan: Record, frame: Record, tile: int, rules: Record) -> int:
    """Return an unbanned meaning that might give the tile a place, or _NO_TILE."""
    coverage, number, color = frame.coverage, tile // ROW, tile % ROW
    # More runs need one more of a tile that runs have used up. It is within two numbers of this
    # tile, or of another that runs cannot use up and that is within reach in the same way.
    slack = marks(coverage.held[color] - coverage.runs[color])
    near, reach = 0, mark_of(number)
    while reach != near & slack:
        reach |= near & slack
        near = reach | reach << FIELD | reach >> FIELD
        near |= near << FIELD | near >> FIELD
    in_runs = near & 2 * (mark_of(rules.values) - mark_of(0)) & ~slack & ~frame.banned[color]
    if in_runs & (mark_of(number - 1) | mark_of(number + 1)):
        in_runs &= mark_of(number - 1) | mark_of(number + 1)
    if in_runs and plan.variation >> number & 1 == 0:
        return ROW * first_marked(in_runs) + color
    for other in range(rules.colors):
        scarce = count_at(coverage.held[other], number) <= count_at(coverage.groups, number)
        if scarce and not frame.banned[other] & mark_of(number):
            return ROW * number + other
    return ROW * first_marked(in_runs) + color if in_runs else _NO_TILE


@kernel
def _list_tiles(plan: Record, rules: Record) -> None:
    clear(plan.laid)
    clear(plan.meanings)
    best, spare = plan.best, plan.jokers
    for color in range(rules.colors):
        laid = best.held[color] - uncovered(best, color, best.held[color])
        best.held[color] = laid
        jokers = excess(laid, plan.real[color])
        for number in range(1, rules.values + 1):
            plan.laid[ROW * number + color] = count_at(laid - jokers, number)
            plan.meanings[ROW * number + color] = count_at(jokers, number)
            spare -= count_at(jokers, number)
    plan.laid[JOKER] = spare
