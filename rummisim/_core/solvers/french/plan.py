"""The plan: the best play if any run could cross any group. No real play is better.

Leaving a tile out has a price, and every search here looks for the least total, the *loss*.

Without geometry, a tile may serve in a run and in a group at once, so the two never compete for it.
Each colour has one greatest choice of runs and each number one greatest choice of groups, and the
copies of a tile that can be laid are its places in both together. This *coverage* needs no search.
A colour's counts are one word, four bits a number. The top bit of each field stays free, so that
one subtraction compares them all. A *mark* is such a top bit.

So only the jokers' meanings are searched. Each step takes the dearest tile without a place and one
meaning that might help it: either one more joker has that meaning, or no more will. A tile with no
help left is lost.
"""

import numpy as np

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, kernel, lowest_bit
from rummisim._core.compiler.structs import copy_record, struct
from rummisim._core.rules import MAX_COLORS, MAX_JOKERS, MIN_SET
from rummisim._core.solvers.question import weight
from rummisim._core.tiles import BAG, CODES, JOKER, ROW, Bag, clear

# Leaving out a forced tile is costly but allowed, so that a search can lay them a few at a time.
FORCED = 1 << 32
IMPOSSIBLE = 1 << 44  # the price of leaving out a table tile

_FIELD = 4
_FULLEST = 7
_MARKS = 0x0888888888888888
_SEVENS = 0x0777777777777777

_BY_COLOR = (np.int64, MAX_COLORS)
COVERAGE = struct(held=_BY_COLOR, runs=_BY_COLOR, groups=np.int64)

_MAX_STEPS = 10_000  # more than two jokers can need
_NO_TILE = 0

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
def price(solver: Record, tile: int, copies: int) -> int:
    loss = copies * weight(solver, tile // ROW or solver.rules.joker_penalty)
    loss += max(0, copies - solver.rack[tile] + solver.forced[tile]) * FORCED
    return int(loss + max(0, copies - solver.rack[tile]) * IMPOSSIBLE)


@kernel
def price_of_bag(solver: Record, left: Bag) -> int:
    loss = 0
    for tile in range(CODES):
        if left[tile]:
            loss += price(solver, tile, left[tile])
    return loss


@kernel
def make_plan(plan: Record, held: Bag, solver: Record) -> bool:
    """Look for a plan for `held` that beats `plan.loss`, and say whether there is one."""
    rules, root, to_beat = solver.rules, plan.frames[0], plan.loss
    _cover(root.coverage, held, rules)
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
        frame.banned[color] |= _mark_of(number)
        if plan.steps > _MAX_STEPS or _count_at(child.coverage.held[color], number) == _FULLEST:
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
        for mark in bits_of(_marks(stranded)):
            number = mark // _FIELD
            loss += price(solver, ROW * number + color, _count_at(stranded, number))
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
        jokers = _excess(laid, plan.real[color])
        for mark in bits_of(_marks(laid)):
            number = mark // _FIELD
            worth += number * _count_at(laid, number) - spare_worth * _count_at(jokers, number)
    return bool(worth >= plan.threshold)


@kernel
def _next_meaning(plan: Record, frame: Record, solver: Record) -> int:
    """Return the meaning to decide next, or _NO_TILE if nothing better can come of this frame."""
    rules = solver.rules
    meaning = _NO_TILE if frame.target == _NO_TILE else _helper(plan, frame, frame.target, rules)
    if meaning != _NO_TILE:
        return meaning
    lost, dearest, frame.target = 0, 0, _NO_TILE
    for color in range(rules.colors):
        stranded = uncovered(frame.coverage, color, plan.real[color])
        for mark in bits_of(_marks(stranded)):
            tile = ROW * (mark // _FIELD) + color
            loss = price(solver, tile, _count_at(stranded, tile // ROW))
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
                if not frame.banned[color] & _mark_of(number):
                    return ROW * number + color
    return _NO_TILE


@kernel
def _helper(plan: Record, frame: Record, tile: int, rules: Record) -> int:
    """Return an unbanned meaning that might give the tile a place, or _NO_TILE."""
    coverage, number, color = frame.coverage, tile // ROW, tile % ROW
    # More runs need one more of a tile that runs have used up. It is within two numbers of this
    # tile, or of another that runs cannot use up and that is within reach in the same way.
    slack = _marks(coverage.held[color] - coverage.runs[color])
    near, reach = 0, _mark_of(number)
    while reach != near & slack:
        reach |= near & slack
        near = reach | reach << _FIELD | reach >> _FIELD
        near |= near << _FIELD | near >> _FIELD
    in_runs = near & 2 * (_mark_of(rules.values) - _mark_of(0)) & ~slack & ~frame.banned[color]
    if in_runs & (_mark_of(number - 1) | _mark_of(number + 1)):
        in_runs &= _mark_of(number - 1) | _mark_of(number + 1)
    for_run = ROW * (lowest_bit(in_runs) // _FIELD) + color if in_runs else _NO_TILE
    if in_runs and plan.variation >> number & 1 == 0:
        return for_run
    for other in range(rules.colors):
        scarce = _count_at(coverage.held[other], number) <= _count_at(coverage.groups, number)
        if scarce and not frame.banned[other] & _mark_of(number):
            return ROW * number + other
    return for_run


@kernel
def _list_tiles(plan: Record, rules: Record) -> None:
    clear(plan.laid)
    clear(plan.meanings)
    best, spare = plan.best, plan.jokers
    for color in range(rules.colors):
        laid = best.held[color] - uncovered(best, color, best.held[color])
        best.held[color] = laid
        jokers = _excess(laid, plan.real[color])
        for number in range(1, rules.values + 1):
            plan.laid[ROW * number + color] = _count_at(laid - jokers, number)
            plan.meanings[ROW * number + color] = _count_at(jokers, number)
            spare -= _count_at(jokers, number)
    plan.laid[JOKER] = spare


@kernel
def _excess(left: int, right: int) -> int:
    """Return `max(0, left - right)` for every number."""
    difference = (left | _MARKS) - right
    kept = difference & _MARKS
    return difference & (kept - (kept >> 3))


@kernel
def _marks(counts: int) -> int:
    """Mark the numbers whose count is not 0."""
    return counts + _SEVENS & _MARKS


@kernel
def _mark_of(number: int) -> int:
    return 8 << _FIELD * number


@kernel
def _count_at(counts: int, number: int) -> int:
    return counts >> _FIELD * number & _FULLEST


@kernel
def _cover(coverage: Record, bag: Bag, rules: Record) -> None:
    """Start from a bag's number tiles."""
    for color in range(rules.colors):
        held = 0
        for number in range(1, rules.values + 1):
            held |= bag[ROW * number + color] << _FIELD * number
        coverage.held[color], coverage.runs[color] = held, _most_runs(held)
    coverage.groups = 0
    for number in range(1, rules.values + 1):
        coverage.groups |= _most_groups(coverage, number, rules.colors) << _FIELD * number


@kernel
def change(coverage: Record, tile: int, copies: int, colors: int) -> None:
    number, color = tile // ROW, tile % ROW
    coverage.held[color] += copies << _FIELD * number
    coverage.runs[color] = _most_runs(coverage.held[color])
    more = _most_groups(coverage, number, colors) - _count_at(coverage.groups, number)
    coverage.groups += more << _FIELD * number


@kernel
def uncovered(coverage: Record, color: int, counts: int) -> int:
    """Return how many of a colour's `counts` find no place."""
    return _excess(_excess(counts, coverage.runs[color]), coverage.groups)


@kernel
def _most_runs(held: int) -> int:
    """Return the most runs that can pass through each number.

    Counts make runs of three or more exactly when none exceeds the sum of two others that lie on
    either side of it, at most three apart. Lowering those that do ends at the greatest solution.
    """
    runs, before = held, -1
    while runs != before:
        before = runs
        runs -= _excess(_excess(runs, runs << _FIELD), runs >> _FIELD)
        runs -= _excess(_excess(runs, runs << _FIELD), runs >> 2 * _FIELD)
        runs -= _excess(_excess(runs, runs >> _FIELD), runs << 2 * _FIELD)
    return runs


@kernel
def _most_groups(coverage: Record, number: int, colors: int) -> int:
    """A colour gives each group at most one tile, so the two fullest colours may have spares."""
    total = most = second = 0
    for color in range(colors):
        count = _count_at(coverage.held[color], number)
        total, most, second = total + count, max(most, count), max(second, min(most, count))
    return min(total // MIN_SET, (total - most) // 2, total - most - second)
