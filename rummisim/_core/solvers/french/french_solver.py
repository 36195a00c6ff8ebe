"""The solver for a grid: a plan that ignores geometry, and attempts to build it for real.

The plan bounds every play, so a table that carries it out is proven best. That usually takes one
attempt. Otherwise the best table so far is improved by further attempts of three kinds: follow a
plan, only add tiles, or rebuild a few clusters freely. All effort is counted, never timed.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import LAYOUT, append_sets, copy_layout, count_layout
from rummisim._core.randomness import scramble
from rummisim._core.rules import ANY_SETS
from rummisim._core.solvers.french import cluster_growth, weaving
from rummisim._core.solvers.french.cluster_choice import PICKUP, pick_up_for_plan, pick_up_nearby
from rummisim._core.solvers.french.crosswords import wipe
from rummisim._core.solvers.french.layouts import pin_layout, spread_sets, write_board, write_layout
from rummisim._core.solvers.french.plan import FORCED, PLAN, make_plan, price_of_bag
from rummisim._core.solvers.question import ANY_PLAY, LINK, ask
from rummisim._core.tiles import BAG, JOKER, add, clear, combine, copy, size, subtract, value

_ATTEMPTS = 24  # attempts in a row without a gain, before giving up
_ATTEMPTS_TO_ADD = 8  # the same, where tiles never move
_GROWING_STEPS = 30_000
_WEAVING_STEPS = 1_000  # what one attempt costs, out of _GROWING_STEPS
_STEPS = 60  # of one attempt, and two more for each loose tile
_BY_PLAN, _BY_ADDING, _FREELY = range(3)
_SCHEDULE = (_BY_PLAN, _BY_ADDING, _BY_PLAN, _FREELY, _BY_PLAN, _FREELY)

MEMORY = struct(
    plain=LINK,  # the solver for separate sets
    held=BAG,  # the rack and the table
    barred=BAG,  # the jokers that an opening may not use
    threshold=np.int64,
    bound=np.int64,  # no play has a lower loss
    # The best so far: the table, the rack that it leaves, and that rack's price.
    table=LAYOUT,
    left=BAG,
    loss=np.int64,
    spare=BAG,
    pickup=PICKUP,
    plan=PLAN,
    weave=weaving.WEAVE,
    growth=cluster_growth.GROWTH,
)


@entry_point
def find_play(solver: Record, work: Record) -> None:
    copy(work.left, solver.rack)
    work.loss, work.bound = price_of_bag(solver, work.left), 0
    work.threshold = 0 if solver.opened else max(1, solver.rules.opening_points)
    work.barred[JOKER] = 0 if solver.opened or solver.rules.opening_jokers else solver.rack[JOKER]
    work.table.count = 0
    if solver.opened:
        copy_layout(work.table, solver.old)
    if solver.opened and solver.extends_only:
        _extend(solver, work)
    elif not solver.opened and solver.rules.opening_sets != ANY_SETS:
        _try_separate_sets(solver, work)  # one set crosses nothing
        work.bound = 0 if solver.inexact else min(work.loss, FORCED)
    elif _plan_everything(solver, work):
        _build(solver, work)
    subtract(solver.played, solver.rack, work.left)
    solver.found = work.loss < FORCED and (solver.opened or size(solver.played) > 0)
    solver.has_layout = solver.found and (solver.wants_sets or size(solver.played) > 0)
    solver.inexact = min(work.loss, FORCED) > work.bound
    if solver.has_layout:
        copy_layout(solver.layout, work.table)
    if not solver.found:
        clear(solver.played)


@kernel
def _plan_everything(solver: Record, work: Record) -> bool:
    """Set the bound, and say whether any play is to be hoped for."""
    plan = work.plan
    subtract(work.held, solver.rack, work.barred)
    if solver.opened:
        add(work.held, solver.table, 1)
    barred = price_of_bag(solver, work.barred)
    plan.threshold, plan.enough, plan.variation = work.threshold, 0, 0
    plan.loss = min(work.loss, FORCED) - barred
    has_plan = make_plan(plan, work.held, solver)
    work.bound = barred + (plan.loss if plan.is_best else 0)
    if not has_plan and not plan.is_best:
        plan.loss = FORCED
    return has_plan or not plan.is_best


@kernel
def _build(solver: Record, work: Record) -> None:
    may_move = solver.rules.french_rearrange or not solver.opened or solver.old.count == 0
    attempt = failures = 0
    while failures < (_ATTEMPTS if may_move else _ATTEMPTS_TO_ADD):
        kind = _SCHEDULE[attempt % len(_SCHEDULE)] if may_move else _BY_ADDING
        variation = scramble(attempt) & (1 << 40) - 1 if attempt else 0
        before = work.loss
        if kind == _BY_PLAN:
            _follow_plan(solver, work, variation)
        elif kind == _BY_ADDING:
            _add_tiles(solver, work, variation, may_move)
        else:
            _rebuild_nearby(solver, work, variation)
        if attempt == 0 and not may_move and not _is_settled(solver, work):
            _try_every_addition(solver, work)
        if _is_settled(solver, work):
            return
        attempt, failures = attempt + 1, 0 if work.loss < before else failures + 1
    if may_move:
        _try_separate_sets(solver, work)


@kernel
def _is_settled(solver: Record, work: Record) -> bool:
    if min(work.loss, FORCED) <= work.bound:
        return True
    is_hasty = solver.glance != 0 or solver.objective == ANY_PLAY
    return bool(is_hasty and work.loss < FORCED and size(work.left) < size(solver.rack))


@kernel
def _follow_plan(solver: Record, work: Record, variation: int) -> None:
    plan, weave = work.plan, work.weave
    barred = price_of_bag(solver, work.barred)
    if variation:
        plan.loss, plan.enough, plan.variation = work.loss - barred, work.bound - barred, variation
        if not make_plan(plan, work.held, solver):
            return
    elif plan.loss == FORCED:
        return
    subtract(weave.left, work.held, plan.laid)
    weave.left[JOKER] = work.barred[JOKER]
    pick_up_for_plan(work.pickup, work.table, plan, work.left, solver.rules.colors)
    _weave_plan(solver, work, variation)


@kernel
def _weave_plan(solver: Record, work: Record, variation: int) -> None:
    plan, crossword = work.plan, work.weave.crossword
    wipe(crossword, solver.rules)
    copy(crossword.meanings, plan.meanings)
    combine(crossword.loose, plan.laid, plan.meanings)
    _weave(solver, work, variation)


@kernel
def _rebuild_nearby(solver: Record, work: Record, variation: int) -> None:
    wipe(work.weave.crossword, solver.rules)
    _loosen_rack(work)
    pick_up_nearby(work.pickup, work.table, work.weave.crossword.loose, variation)
    _weave(solver, work, variation)


@kernel
def _add_tiles(solver: Record, work: Record, variation: int, may_move: bool) -> None:
    """Add to the best table so far or, where that is the only way to play, to the old one."""
    weave, rules = work.weave, solver.rules
    table = work.table if may_move else solver.old
    is_certain = pin_layout(weave.crossword, weave.board, table, rules, variation)
    _loosen_rack(work)
    if not may_move:
        copy(weave.crossword.loose, solver.rack)
        weave.threshold = 0
        if is_certain:
            work.bound = max(work.bound, weaving.start_weaving(weave, solver))
    weaving.drop_misfits(weave)
    work.pickup.kept.count = 0
    _weave(solver, work, variation)


@kernel
def _try_every_addition(solver: Record, work: Record) -> None:
    """Grow the old clusters in every way, and plan new ones from the tiles that each way leaves."""
    growth, plan, rules = work.growth, work.plan, solver.rules
    if not pin_layout(growth.crossword, growth.board, solver.old, rules, 0):
        return
    copy(growth.crossword.loose, solver.rack)
    cluster_growth.start_growing(growth)
    bound = FORCED
    while True:
        plan.loss, plan.enough, plan.variation = min(work.loss, FORCED), 0, 0
        if make_plan(plan, growth.crossword.loose, solver):
            write_board(work.pickup.kept, growth.board, growth.crossword)
            subtract(work.weave.left, growth.crossword.loose, plan.laid)
            work.weave.left[JOKER] = 0
            _weave_plan(solver, work, 0)
            growth.steps += _WEAVING_STEPS * (work.loss > plan.loss)
        bound = min(bound, plan.loss if plan.is_best else 0)
        growth.steps += plan.steps
        if work.loss <= work.bound or not cluster_growth.next_growth(growth, _GROWING_STEPS):
            break
    if growth.is_complete and work.loss > work.bound:
        work.bound = max(work.bound, bound)
    cluster_growth.stop_growing(growth)


@kernel
def _loosen_rack(work: Record) -> None:
    """Offer the tiles not yet played to the crossword."""
    copy(work.weave.left, work.barred)
    subtract(work.weave.crossword.loose, work.left, work.barred)


@kernel
def _weave(solver: Record, work: Record, variation: int) -> None:
    """Search the crossword, and if it gains, put it beside the clusters kept."""
    weave, kept = work.weave, work.pickup.kept
    weave.threshold = 0
    if not solver.opened:
        count_layout(work.spare, kept)
        weave.threshold = work.threshold - value(work.spare, 1)
    weave.loss, weave.enough, weave.variation = work.loss, work.bound, variation
    weaving.start_weaving(weave, solver)
    if weaving.search(weave, solver, _STEPS + 2 * size(weave.crossword.loose)):
        work.loss = weave.loss
        copy(work.left, weave.best_left)
        copy_layout(work.table, kept)
        append_sets(work.table, weave.layout)


@kernel
def _try_separate_sets(solver: Record, work: Record) -> None:
    """Take the best play without any crossing, if that is better."""
    wants_sets, solver.wants_sets = solver.wants_sets, True
    played = ask(work.plain, solver)
    solver.wants_sets = wants_sets
    subtract(work.spare, solver.rack, solver.played)
    loss = price_of_bag(solver, work.spare)
    if played > 0 and loss < work.loss:
        work.loss = loss
        copy(work.left, work.spare)
        spread_sets(work.table, solver.layout, solver.rules, not solver.opened)


@kernel
def _extend(solver: Record, work: Record) -> None:
    weave = work.weave
    pin_layout(weave.crossword, weave.board, solver.old, solver.rules, 0)
    copy(weave.crossword.loose, solver.rack)
    weaving.extend_lines(weave)
    loss = price_of_bag(solver, weave.crossword.loose)
    if loss < work.loss and write_layout(weave.layout, weave.board, weave.crossword):
        work.loss = loss
        copy(work.left, weave.crossword.loose)
        copy_layout(work.table, weave.layout)
