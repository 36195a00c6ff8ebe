"""Laying out a play as a person would: old sets stay as they are wherever they can."""

from rummisim._core.compiler.jit import kernel
from rummisim._core.layouts import Layout, append_set, append_sets, count_set
from rummisim._core.solvers.question import MOST_TILES, Solver, sees_layout, set_table, solve
from rummisim._core.tiles import Bag, clear, copy


@kernel
def lay_out(new: Layout, old: Layout, play: Bag, opened: bool, solver: Solver) -> None:
    """Fill `new` with the table after a legal play on `old`."""
    solver.objective, solver.wants_sets = MOST_TILES, False
    touches_table = opened or solver.rules.table_on_opening_turn
    if touches_table and not sees_layout(solver):
        new.count, solver.opened = 0, True
        clear(solver.rack)
        clear(solver.forced)
        copy(solver.table, play)
        solver.glance = solver.rules.twist  # where a proof that a set cannot stay can take long
        _keep_old_sets(new, old, solver)
        solver.glance = 0
        if _add_solved_sets(new, solver):
            return
    # Ask for the very play, which even a solver that ran out of steps above will recall.
    new.count, solver.opened = 0, opened
    copy(solver.rack, play)
    copy(solver.forced, play)
    set_table(solver, old)
    if not touches_table:
        append_sets(new, old)
    if not _add_solved_sets(new, solver):
        raise RuntimeError("the solver cannot lay out a play that it found; please report this")


@kernel
def _add_solved_sets(new: Layout, solver: Solver) -> bool:
    solver.wants_sets = True
    solve(solver)
    solver.wants_sets = False
    if solver.found:
        append_sets(new, solver.layout)
    return bool(solver.found)


@kernel
def _keep_old_sets(new: Layout, old: Layout, solver: Solver) -> None:
    """Move to `new` each old set that the other tiles can do without."""
    for index in range(old.count):
        count_set(solver.table, old, index, 1)
    for index in range(old.count):
        count_set(solver.table, old, index, -1)
        solve(solver)
        if solver.found:
            append_set(new, old, index)
        else:
            count_set(solver.table, old, index, 1)
