"""A position as an integer program, and the program's solution as a table.

The variables say how often each listed set is laid, how many copies of each rack tile stay behind,
and how many plain jokers stand in for each tile. Each tile has a row, in which these add up to the
copies held. The cost is the weight of what stays behind.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, inlined, kernel, unsigned
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import add_set, add_to_set
from rummisim._core.rules import MAX_TILES
from rummisim._core.solvers.question import weight
from rummisim._core.solvers.twist.candidate_sets import NEW, SET_LIST
from rummisim._core.solvers.twist.simplex import DOWN_FIRST, DOWN_SECOND, NEVER, SEARCH, UP_LAST
from rummisim._core.tiles import BAG, CODES, JOKER, ROW, clear

_NUDGE = 2e-3  # so small that the nudges of a whole table add up to under a half
_OLD_NUDGE = _NUDGE / 64  # so that old sets stay as they are
_UNLIMITED = 30_000

MODEL = struct(
    # The question: to use all of `must` and the most of `held`, in the sets listed.
    held=BAG,
    must=BAG,
    least_worth=np.int64,
    least_kept=np.int64,  # the fewest old sets that must stay whole
    listing=SET_LIST,
    # Where things are in the program.
    listed=BAG,
    rows=(np.int64, CODES),
    stand_ins=(np.int64, CODES),
    first_set=np.int64,
    sure_loss=np.int64,  # the weight of the tiles that are in no set
    search=SEARCH,
    replaced=BAG,
)


@kernel
def build(model: Record, solver: Record) -> bool:
    """Write the program. Return False if a tile that must be used is in no set."""
    program = model.search.program
    if not _number_rows(model, solver):
        return False
    tally_row = _add_row(program, 0)
    worth_row = _add_row(program, model.least_worth) if model.least_worth else 0
    kept_row = _add_row(program, model.least_kept) if model.least_kept else 0
    for _ in range(solver.old.count if model.least_kept else 0):
        _add_row(program, 1)
    width = model.listing.count + 2 * program.rows + 2
    program.matrix[: program.rows, :width] = 0

    program.columns = 0
    _add_column(model, 0, 0.0, NEVER)
    # Branching first on how many tiles stay behind settles the first measure in one step.
    program.matrix[tally_row, _add_column(model, MAX_TILES, 0.0, DOWN_FIRST)] = -1
    for row in range(tally_row + 1, program.rows):
        is_at_most = model.least_kept > 0 and row > kept_row
        program.matrix[row, _add_column(model, _UNLIMITED, 0.0, NEVER)] = 1 if is_at_most else -1
    _add_tile_columns(model, solver, tally_row)
    _add_set_columns(model, worth_row, kept_row)
    return True


@kernel
def _number_rows(model: Record, solver: Record) -> bool:
    clear(model.listed)
    model.listed[JOKER] = model.held[JOKER] > 0
    for entry in model.listing.sets[: model.listing.count]:
        for tile in entry.tiles[: entry.size]:
            model.listed[tile] = 1
    model.search.program.rows = model.sure_loss = 0
    for tile in range(CODES):
        if model.listed[tile]:
            model.rows[tile] = _add_row(model.search.program, model.held[tile])
        elif model.must[tile]:
            return False
        else:
            model.sure_loss += model.held[tile] * tile_weight(solver, tile)
    return True


@kernel
def tile_weight(solver: Record, tile: int) -> int:
    return weight(solver, tile // ROW or solver.rules.joker_penalty)


@inlined
def _add_row(program: Record, total: int) -> int:
    program.totals[program.rows] = total
    program.rows += 1
    return int(program.rows - 1)


@inlined
def _add_column(model: Record, limit: int, cost: float, priority: int) -> int:
    program = model.search.program
    column = unsigned(program.columns)
    program.limits[column], program.costs[column] = limit, cost
    model.search.priorities[column] = priority
    program.columns += 1
    return int(program.columns - 1)


@inlined
def _nudge(seed: int) -> float:
    """Return an arbitrary factor from 1 to 2. Equal costs could keep the simplex going round."""
    return 1 + (seed >> 8 & 0xFFFFF) / (1 << 20)


@kernel
def _add_tile_columns(model: Record, solver: Record, tally_row: int) -> None:
    matrix = model.search.program.matrix
    for tile in range(CODES):
        model.stand_ins[tile] = 0
        if not model.listed[tile]:
            continue
        row, optional = model.rows[tile], model.held[tile] - model.must[tile]
        if optional:
            column = _add_column(model, optional, float(tile_weight(solver, tile)), DOWN_SECOND)
            matrix[row, column] = matrix[tally_row, column] = 1
        if tile >= ROW and model.held[JOKER]:
            cost = _NUDGE * _nudge(tile * tile * 0x9E3779B1)
            column = model.stand_ins[tile] = _add_column(model, _UNLIMITED, cost, NEVER)
            matrix[row, column], matrix[model.rows[JOKER], column] = -1, 1


@kernel
def _add_set_columns(model: Record, worth_row: int, kept_row: int) -> None:
    matrix = model.search.program.matrix
    model.first_set = model.search.program.columns
    for entry in model.listing.sets[: model.listing.count]:
        is_new = entry.origin == NEW
        cost = (_NUDGE if is_new else _OLD_NUDGE) * _nudge(entry.key)
        column = unsigned(_add_column(model, _UNLIMITED if is_new else 1, cost, UP_LAST))
        for place in range(entry.size):
            matrix[unsigned(model.rows[unsigned(entry.tiles[place] + 0)]), column] += 1
        if model.least_worth:
            matrix[worth_row, column] = min(entry.worth, model.least_worth)
        if model.least_kept and not is_new:
            matrix[kept_row, column] = matrix[kept_row + 1 + entry.origin, column] = 1


@kernel
def lay_solution(model: Record, solver: Record) -> int:
    """Fill the solver's layout, old sets first, and return how many of those there are."""
    solution, layout, old_sets = model.search.solution, solver.layout, 0
    for tile in range(CODES):
        model.replaced[tile] = solution[model.stand_ins[tile]]
    layout.count = 0
    for index, entry in enumerate(model.listing.sets[: model.listing.count]):
        for _ in range(solution[model.first_set + index]):
            kept = 0 if entry.origin == NEW else solver.old.sizes[entry.origin]
            laid = add_set(layout)
            old_sets += kept > 0
            for place in range(entry.size):
                tile = entry.tiles[place] + 0
                if place >= kept and model.replaced[tile]:
                    model.replaced[tile] -= 1
                    tile = JOKER
                add_to_set(layout, laid, tile)
    return old_sets
