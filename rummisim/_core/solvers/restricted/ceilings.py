"""Asking the solver for free jokers, whose answer no play under our rules can beat."""

import numpy as np

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.rules import ACE_HIGH, FULL_WRAP, MAX_COPIES, NO_WRAP
from rummisim._core.solvers.question import ANY_PLAY, MOST_TILES, SOLVER, merit, solve
from rummisim._core.solvers.standard.quick import boards
from rummisim._core.tiles import BAG, CODES, JOKER, ROW, combine, copy, size

CEILINGS = struct(
    # Pinned jokers can make more copies of a tile than the box has: a solver for each count.
    solvers=(SOLVER, MAX_COPIES + 1),
    copies=np.int64,  # which of those solvers had the latest question
    is_loose=np.bool_,  # there were too many for any, and the surplus was taken as wild
    steps=np.int64,
    # For a quick bound, which often makes it needless to ask that solver.
    held=BAG,
    must=BAG,
    hopes=BAG,
    boards=boards.BOARDS,
)


@kernel
def find_ceiling(ceilings: Record, solver: Record, rest: Record, to_beat: int) -> int:
    """Solve what remains of a position (see remainder.py), and return the whole play's merit.

    Where that cannot be more than `to_beat`, the answer may be 0 instead.
    """
    copies = np.int8(solver.rules.copies)
    for tile in range(ROW, CODES):
        copies = max(copies, np.int8(rest.table[tile] + rest.rack[tile]))
    ceilings.copies, ceilings.is_loose = min(copies, MAX_COPIES), copies > MAX_COPIES
    free = ceilings.solvers[ceilings.copies]
    copy(free.table, rest.table)
    copy(free.rack, rest.rack)
    copy(free.forced, rest.forced)
    for tile in range(ROW, CODES if ceilings.is_loose else 0):
        surplus = max(0, free.table[tile] + free.rack[tile] - MAX_COPIES)
        free.table[tile] -= surplus
        free.table[JOKER] += surplus
    free.opened, free.wants_sets, free.turn = True, False, solver.turn
    free.objective = MOST_TILES if solver.objective == ANY_PLAY else solver.objective
    tiles, wilds = size(free.table) + size(free.rack), free.table[JOKER] + free.rack[JOKER]
    ceilings.steps += (tiles * tiles * (1 if free.rules.wrap == NO_WRAP else 4) << wilds) >> 2
    absorbed = merit(solver, rest.absorbed)
    if not _list_hopes(ceilings, free) or merit(solver, ceilings.hopes) + absorbed <= to_beat:
        return 0
    solve(free)
    return merit(solver, free.played) + absorbed if free.found else 0


@kernel
def _list_hopes(ceilings: Record, free: Record) -> bool:
    """Leave in `hopes` the rack tiles that might be played. Return False if there is no answer."""
    held, must, rules = ceilings.held, ceilings.must, free.rules
    copy(ceilings.hopes, free.rack)
    if rules.colors > boards.COLORS or rules.wrap == FULL_WRAP:
        return True
    combine(held, free.table, free.rack)
    combine(must, free.table, free.forced)
    aces_are_high = rules.wrap == ACE_HIGH
    # Let every 1 be at both ends, or at neither.
    for color in range(boards.COLORS if aces_are_high else 0):
        held[ROW * (rules.values + 1) + color], must[ROW + color] = held[ROW + color], 0
    if not boards.fill_boards(ceilings.boards, held, must):
        return True
    if not boards.survey(ceilings.boards, rules.values + aces_are_high):
        return False
    stuck = boards.board(free.rack, 1) & ~boards.joinable(ceilings.boards)
    for place in bits_of(stuck & -1 << boards.STEP * (1 + aces_are_high)):
        ceilings.hopes[boards.tile_at(place)] = free.forced[boards.tile_at(place)]
    return True


@kernel
def lay_ceiling(ceilings: Record) -> Record:
    """Return the solver of the latest answer, with its sets, which most answers never need."""
    free = ceilings.solvers[ceilings.copies]
    copy(free.rack, free.played)
    copy(free.forced, free.played)
    free.wants_sets = True
    solve(free)
    return free
