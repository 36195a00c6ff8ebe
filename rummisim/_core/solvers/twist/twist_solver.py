"""The solver for Twist.

With four kinds of joker the ordinary sweep would need up to 81 fronts at each number. Instead a
depth-first search (quick.py) settles the usual position. For the others, the possible sets are
listed (candidate_sets.py) and chosen by an integer program (model.py), whose bound from fractions
of sets is nearly always tight. Budgets of work, not of time, keep games repeatable.
"""

import numpy as np

from rummisim._core import tiles
from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import LAYOUT, add_set, add_to_set, copy_layout, count_layout
from rummisim._core.rules import ANY_SETS, SINGLE_RUN, UNLIMITED
from rummisim._core.solvers.question import ANY_PLAY, merit
from rummisim._core.solvers.twist.candidate_sets import clear_listing, list_new_sets, list_old_sets
from rummisim._core.solvers.twist.extensions import extend_greedily, join_runs, list_extensions
from rummisim._core.solvers.twist.model import MODEL, build, lay_solution, tile_weight
from rummisim._core.solvers.twist.one_set import ONE_SET, find_set
from rummisim._core.solvers.twist.quick import QUICK, lay_answer, pose, search
from rummisim._core.solvers.twist.simplex import improve
from rummisim._core.tiles import BAG, CODES, ROW, Bag, add, clear, copy, includes, size

BUDGET = 3_000_000_000
_TIMED = 30  # under a time limit a proof is seldom in reach, so the budget is this much smaller
QUICK_STEPS = 200_000
_GLANCE_BUDGET, _GLANCE_STEPS = 1_000_000, 3_000  # for each state of a glance

MEMORY = struct(
    budget=np.int64,
    quick_steps=np.int64,
    loss=np.int64,  # the weight that the best play so far leaves on the rack
    counted=BAG,
    layout=LAYOUT,
    one_set=ONE_SET,
    quick=QUICK,
    model=MODEL,
)


@entry_point
def find_play(solver: Record, work: Record) -> None:
    model = work.model
    clear(solver.played)
    solver.found = False
    copy(model.held, solver.rack)
    copy(model.must, solver.forced)
    if not solver.opened and not solver.rules.opening_jokers:
        tiles.drop_jokers(model.held)
    if not includes(model.held, model.must):
        return
    if solver.opened and solver.extends_only:
        extend_greedily(solver, work.one_set)
        solver.found = includes(solver.played, solver.forced)
    elif not solver.opened and solver.rules.opening_sets != ANY_SETS:
        solver.layout.count = 0
        solver.found = _lay_one_set(solver, work.one_set, model.held)
    else:
        _choose_sets(solver, work)
    if not solver.found:
        clear(solver.played)
    solver.has_layout = solver.found and (size(solver.played) > 0 or size(solver.rack) == 0)


@kernel
def _lay_one_set(solver: Record, one_set: Record, held: Bag) -> bool:
    """Play the best single set, adding it to the layout, if there is one."""
    copy(one_set.held, held)
    copy(one_set.must, solver.forced)
    for number in range(16):
        one_set.weights[number] = tile_weight(solver, ROW * number)
    one_set.least_worth = 0 if solver.opened else solver.rules.opening_points
    with_groups = solver.opened or solver.rules.opening_sets != SINGLE_RUN
    if not find_set(one_set, solver.rules, with_groups):
        return False
    copy(solver.played, one_set.tiles)
    index = add_set(solver.layout)
    for tile in range(CODES):
        for _ in range(solver.played[tile]):
            add_to_set(solver.layout, index, tile)
    return True


@kernel
def _choose_sets(solver: Record, work: Record) -> None:
    model, rules = work.model, solver.rules
    model.least_worth = 0 if solver.opened else max(1, rules.opening_points)
    work.loss = merit(solver, model.held)
    if solver.opened:
        add(model.held, solver.table, 1)
        add(model.must, solver.table, 1)
    # The table is known to be sets, so there is the play of no tiles, unless that is the question.
    solver.found = solver.opened and size(solver.rack) > 0 and size(solver.forced) == 0
    work.loss += size(solver.rack) == 0
    if solver.opened and UNLIMITED != rules.max_disturbed < solver.old.count:
        _keep_to_limit(solver, work)
    elif not _settle_quickly(solver, work):
        _start_program(solver, work, 0, work.budget)
        _search(solver, work, 0)


@kernel
def _keep_to_limit(solver: Record, work: Record) -> None:
    """Look for the best play under a time limit, between a novice's and the best without one.

    Not every way to leave a set whole is listed, so only the play without a limit proves anything.
    """
    model, rules = work.model, solver.rules
    found, loss = solver.found, work.loss
    floor = work.quick.loss if _settle_quickly(solver, work) else 0
    solver.found, work.loss = found, loss
    _play_plainly(solver, work)
    if work.loss > floor:
        _start_program(solver, work, solver.old.count - rules.max_disturbed, work.budget // _TIMED)
        list_old_sets(model.listing, solver.old)
        list_extensions(model.listing, model.held, solver, work.one_set)
        _search(solver, work, floor)
    solver.inexact = work.loss > floor


@kernel
def _play_plainly(solver: Record, work: Record) -> None:
    """Start from old sets extended, or else from one new set, so that neither is overlooked."""
    extend_greedily(solver, work.one_set)
    if size(solver.played) == 0:
        _lay_one_set(solver, work.one_set, solver.rack)
    if size(solver.played) > 0 and includes(solver.played, solver.forced):
        solver.found, work.loss = True, merit(solver, solver.rack) - merit(solver, solver.played)
    else:
        clear(solver.played)


@kernel
def _settle_quickly(solver: Record, work: Record) -> bool:
    """Take the quick search's answer if it has one, and say whether that settles the question."""
    quick, model = work.quick, work.model
    if not pose(quick, model.held, model.must, solver.rules):
        return False
    for number in range(16):
        quick.weights[number] = tile_weight(solver, ROW * number)
    quick.steps = min(work.quick_steps, solver.glance * _GLANCE_STEPS or work.quick_steps)
    quick.loss = work.loss
    quick.enough = work.loss - 1 if solver.objective == ANY_PLAY and solver.opened else 0
    if search(quick):
        if not lay_answer(work.layout, quick, work.one_set, solver.rules):
            return False
        count_layout(work.counted, work.layout)
        if tiles.value(work.counted, 0) < model.least_worth:
            return False
        copy_layout(solver.layout, work.layout)
        _take_layout(solver, work, 0)
        work.loss = quick.loss
    return bool(quick.steps >= 0)


@kernel
def _start_program(solver: Record, work: Record, least_kept: int, budget: int) -> None:
    work.model.search.program.work = min(budget, solver.glance * _GLANCE_BUDGET or budget)
    work.model.least_kept = least_kept
    clear_listing(work.model.listing)


@kernel
def _search(solver: Record, work: Record, floor: int) -> None:
    """List the new sets too, and take any play of those listed that beats the best so far."""
    model, tree, complete = work.model, work.model.search, True
    list_new_sets(model.listing, model.held, solver.rules)
    if build(model, solver):
        tree.cost = work.loss - model.sure_loss
        settles = solver.objective == ANY_PLAY
        most = merit(solver, solver.rack) - model.sure_loss
        enough = min(most, tree.cost) - 1 if settles else floor - model.sure_loss
        improved = improve(tree, max(0, enough))
        complete = tree.complete or (settles and improved)
        if improved:
            work.loss = tree.cost + model.sure_loss
            _take_layout(solver, work, lay_solution(model, solver))
    solver.inexact = work.loss > 0 and (model.listing.overflowed or not complete)


@kernel
def _take_layout(solver: Record, work: Record, old_sets: int) -> None:
    if solver.wants_sets or solver.rules.keeps_layout or not solver.opened:
        join_runs(solver, work.one_set, old_sets)
    solver.found = True
    count_layout(solver.played, solver.layout)
    add(solver.played, solver.table, -1 if solver.opened else 0)
