"""Wraps a solver that may not find a play twice, and recalls the tables of this turn's plays.

Bots choose tiles, and the game then asks for a table on which exactly those are played.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import LAYOUT, append_sets, copy_layout
from rummisim._core.solvers.question import LINK, ask
from rummisim._core.tiles import BAG, Bag, are_equal, copy, size

_SLOTS = 255

_KEY = struct(asker=np.int64, table=BAG, played=BAG)
MEMORY = struct(
    inner=LINK,
    turn=np.int64,
    count=np.int64,
    no_table=BAG,
    keys=(_KEY, _SLOTS),
    layouts=(LAYOUT, _SLOTS),
)


@entry_point
def find_play(solver: Record, work: Record) -> None:
    if work.turn != solver.turn:
        work.turn, work.count = solver.turn, 0
    table = solver.table if solver.opened or solver.rules.table_on_opening_turn else work.no_table
    if not solver.extends_only and size(solver.forced) == size(solver.rack) > 0:
        if _recall(solver, work, table, False):
            return
        if solver.opened and _recall(solver, work, work.no_table, True):
            return
    if ask(work.inner, solver) > 0 and solver.has_layout:
        slot = min(work.count, _SLOTS - 1)  # when full, keep the first finds and the latest
        key = work.keys[slot]
        key.asker = _asker(solver)
        copy(key.table, table)
        copy(key.played, solver.played)
        copy_layout(work.layouts[slot], solver.layout)
        work.count = slot + 1


@kernel
def _asker(solver: Record) -> int:
    return 2 * int(solver.ignores_limits) + int(solver.opened)


@kernel
def _recall(solver: Record, work: Record, table: Bag, keeps_old_sets: bool) -> bool:
    """Answer with a play of the whole rack, if one was found on this table."""
    for slot in range(work.count):
        key = work.keys[slot]
        is_alike = are_equal(key.played, solver.rack) and key.asker == _asker(solver)
        if is_alike and are_equal(key.table, table):
            solver.layout.count = 0
            if keeps_old_sets:  # the play is new sets, found on an empty table
                append_sets(solver.layout, solver.old)
            append_sets(solver.layout, work.layouts[slot])
            copy(solver.played, solver.rack)
            solver.found, solver.has_layout, solver.is_by_steps = True, True, False
            return True
    return False
