"""Wraps a solver that may not find a play twice, and recalls the tables of this turn's plays.

Bots choose tiles, and the game then asks for a table on which exactly those are played.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.randomness import scramble
from rummisim._core.solvers.question import LINK, ask
from rummisim._core.tiles import CODES, LAYOUT, Bag, append_sets, copy, copy_layout, size

_SLOTS = 256

MEMORY = np.dtype(
    [
        ("inner", LINK),
        ("turn", np.int64),
        ("count", np.int64),
        ("keys", np.int64, (_SLOTS,)),
        ("layouts", LAYOUT, (_SLOTS,)),
    ],
    align=True,
)
_TILE_KEYS = np.array([pow(48271, code + 7, 2**53 - 111) for code in range(CODES)])


@entry_point
def find_play(solver: Record, work: Record) -> None:
    if work.turn != solver.turn:
        work.turn, work.count = solver.turn, 0
    table = _digest(solver.table) if solver.opened or solver.rules.table_on_opening_turn else 0
    if not solver.extends_only and size(solver.forced) == size(solver.rack) > 0:
        if _recall(solver, work, table):
            return
        if solver.opened and _recall(solver, work, 0):  # new sets, found on an empty table
            _put_beside_old_sets(solver, work)
            return
    if ask(work.inner, solver) > 0 and solver.has_layout:
        slot = min(work.count, _SLOTS - 2)  # when full, keep the first finds and the latest
        work.keys[slot] = _key(solver, table, solver.played)
        copy_layout(work.layouts[slot], solver.layout)
        work.count = slot + 1


@kernel
def _digest(bag: Bag) -> int:
    total = 0
    for tile in range(CODES):
        total += bag[tile] * _TILE_KEYS[tile]
    return total


@kernel
def _key(solver: Record, table: int, play: Bag) -> int:
    return scramble(4 * table + 2 * int(solver.ignores_limits) + int(solver.opened)) ^ _digest(play)


@kernel
def _recall(solver: Record, work: Record, table: int) -> bool:
    key = _key(solver, table, solver.rack)
    for slot in range(work.count):
        if work.keys[slot] == key:
            copy(solver.played, solver.rack)
            copy_layout(solver.layout, work.layouts[slot])
            solver.found = solver.has_layout = True
            return True
    return False


@kernel
def _put_beside_old_sets(solver: Record, work: Record) -> None:
    spare = work.layouts[_SLOTS - 1]
    copy_layout(spare, solver.layout)
    copy_layout(solver.layout, solver.old)
    append_sets(solver.layout, spare)
