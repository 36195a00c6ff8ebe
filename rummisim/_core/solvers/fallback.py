"""Wraps any solver, so that a position too large for it does not end a game.

The answer is then the best play that a glance finds, or failing that, new sets from the rack alone.
Either is legal but may not be the best, so the wrapper reports each use to its owner.

Giving up on a table takes seconds, and tables only grow. So once one has been too large, the owner
says that it `is_wary`, and for the rest of the game the wrapper goes straight to the glance.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, entry_point, inlined, kernel, returns
from rummisim._core.compiler.structs import record_at, struct
from rummisim._core.layouts import LAYOUT, append_sets, copy_layout
from rummisim._core.rules import NO_WRAP
from rummisim._core.solvers.question import LINK, MOST_POINTS, Solver, clear_table
from rummisim._core.tiles import BAG, ROW, clear, copy, size

_GLANCE = 64  # states kept at each number

REPORT = struct(fell_back=np.bool_, is_wary=np.bool_)
MEMORY = struct(
    inner=LINK,
    recalling=LINK,  # the same solver, wrapped in recall.py
    report=np.intp,  # the address of its owner's REPORT, or 0
    restores=np.bool_,  # the inner solver may fail with the question changed
    # The question as it was asked.
    rack=BAG,
    forced=BAG,
    table=BAG,
    opened=np.bool_,
    objective=np.int64,
    wants_sets=np.bool_,
    old=LAYOUT,
    new_sets=LAYOUT,
)
Memory = Record
_report_at = record_at(REPORT)


@entry_point
def find_play(solver: Solver, work: Memory) -> None:
    report = _report_at(work.report)
    is_wary = work.report != 0 and report.is_wary and solver.opened and _can_glance(solver)
    if not is_wary and _solves_exactly(solver, work):
        return
    if work.report != 0:
        report.fell_back = True
        report.is_wary |= solver.opened
    _copy_question(work, solver)
    has_rack, is_all_forced = size(solver.rack) > 0, size(solver.forced) == size(solver.rack)
    if has_rack and solver.opened and _can_glance(solver) and _glance(solver, work):
        return
    # A glance may be unable to lay out a play that was found before `is_wary` was set.
    if is_wary and has_rack and is_all_forced and work.wants_sets and _solves_exactly(solver, work):
        return
    copy_layout(work.old, solver.old)
    solver.found = has_rack and _play_new_sets(solver, work)
    _copy_question(solver, work)
    copy_layout(solver.old, work.old)
    solver.inexact, solver.has_layout = True, solver.found and solver.wants_sets
    if not solver.found:
        clear(solver.played)
    elif solver.wants_sets and (solver.opened or solver.rules.table_on_opening_turn):
        copy_layout(work.new_sets, solver.layout)
        copy_layout(solver.layout, solver.old)
        append_sets(solver.layout, work.new_sets)


@inlined
def _solves_exactly(solver: Solver, work: Memory) -> bool:
    if work.restores:
        _copy_question(work, solver)
    if returns(work.inner.address, solver, work.inner.memory):
        return True
    if work.restores:
        _copy_question(solver, work)
    return False


@kernel
def _can_glance(solver: Solver) -> bool:
    rules = solver.rules
    return not (rules.keeps_layout or rules.twist or rules.wrap != NO_WRAP)


@kernel
def _glance(solver: Solver, work: Memory) -> bool:
    """Find a play with its table, which is recalled when the game comes to lay the play out."""
    usual, solver.glance, solver.wants_sets = solver.glance, _GLANCE, True
    solver.has_layout = False
    returned = returns(work.recalling.address, solver, work.recalling.memory)
    solver.glance, solver.wants_sets, solver.inexact = usual, work.wants_sets, True
    return returned and size(solver.played) > 0


@kernel
def _copy_question(target: Record, source: Record) -> None:
    copy(target.rack, source.rack)
    copy(target.forced, source.forced)
    copy(target.table, source.table)
    target.opened, target.objective = source.opened, source.objective
    target.wants_sets = source.wants_sets


@kernel
def _play_new_sets(solver: Solver, work: Memory) -> bool:
    """Solve for the rack alone, and while that is too large, for less and less of it."""
    for lowest in (0, ROW, 4 * ROW, 7 * ROW, 10 * ROW):  # the jokers go first, then low numbers
        _copy_question(solver, work)
        clear_table(solver)
        for tile in range(lowest):
            solver.rack[tile] = solver.forced[tile]
        if not solver.opened:
            solver.objective = MOST_POINTS
        if returns(work.inner.address, solver, work.inner.memory):
            return size(solver.played) > 0
    return False
