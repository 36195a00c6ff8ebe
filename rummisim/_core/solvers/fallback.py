"""Wraps any solver, so that a position too large for it does not end a game.

The answer is then a play of new sets from the rack, which leaves the table as it is. It is legal
under all rules, but seldom the best, so the wrapper reports each use to its owner.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import types
from numba.extending import intrinsic

from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.compiler.rows import record_at
from rummisim._core.solvers.question import LINK, MOST_POINTS, clear_table
from rummisim._core.tiles import (
    BAG,
    LAYOUT,
    ROW,
    append_sets,
    clear,
    copy,
    copy_layout,
    size,
)

MEMORY = np.dtype(
    [
        ("inner", LINK),
        ("flag", np.intp),  # the address of a byte to set at each fallback, or 0
        ("restores", np.bool_),  # the inner solver may fail with the question changed
        # The question as it was asked.
        ("rack", *BAG),
        ("forced", *BAG),
        ("table", *BAG),
        ("opened", np.bool_),
        ("objective", np.int64),
        ("wants_sets", np.bool_),
        ("old", LAYOUT),
        ("new_sets", LAYOUT),
    ],
    align=True,
)
_flag_at = record_at(np.dtype([("is_set", np.bool_)]))


def _succeeds(context: Any, address: Any, solver: Any, memory: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention, kinds = context.call_conv, signature.args[1:]
        pointer = convention.get_function_type(types.none, kinds).as_pointer()
        function = builder.inttoptr(args[0], pointer)
        status, _ = convention.call_function(builder, function, types.none, kinds, args[1:])
        return builder.not_(status.is_error)

    return types.boolean(types.int64, solver, types.intp), emit


# Like `call_with`, but says whether the call returned, where that would pass on its exception.
_returns: Callable[[int, Record, int], bool] = intrinsic(_succeeds)


@entry_point
def find_play(solver: Record, work: Record) -> None:
    if work.restores:
        _copy_question(work, solver)
    if _returns(work.inner.address, solver, work.inner.memory):
        return
    if work.restores:
        _copy_question(solver, work)
    if work.flag:
        _flag_at(work.flag).is_set = True
    _copy_question(work, solver)
    copy_layout(work.old, solver.old)
    solver.found = size(solver.rack) > 0 and _play_new_sets(solver, work)
    _copy_question(solver, work)
    copy_layout(solver.old, work.old)
    solver.inexact, solver.has_layout = True, solver.found and solver.wants_sets
    if not solver.found:
        clear(solver.played)
    elif solver.wants_sets and (solver.opened or solver.rules.table_on_opening_turn):
        copy_layout(work.new_sets, solver.layout)
        copy_layout(solver.layout, solver.old)
        append_sets(solver.layout, work.new_sets)


@kernel
def _copy_question(target: Record, source: Record) -> None:
    copy(target.rack, source.rack)
    copy(target.forced, source.forced)
    copy(target.table, source.table)
    target.opened, target.objective = source.opened, source.objective
    target.wants_sets = source.wants_sets


@kernel
def _play_new_sets(solver: Record, work: Record) -> bool:
    """Solve for the rack alone, and while that is too large, for less and less of it."""
    for lowest in (0, ROW, 4 * ROW, 7 * ROW, 10 * ROW):  # the jokers go first, then low numbers
        _copy_question(solver, work)
        clear_table(solver)
        for tile in range(lowest):
            solver.rack[tile] = solver.forced[tile]
        if not solver.opened:
            solver.objective = MOST_POINTS
        if _returns(work.inner.address, solver, work.inner.memory):
            return size(solver.played) > 0
    return False
