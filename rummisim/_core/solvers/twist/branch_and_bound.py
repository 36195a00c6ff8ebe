"""Branch and bound: the cheapest solution of a program in whole numbers.

Costs are whole numbers plus small nudges that break ties, which add up to less than a half.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.solvers.twist.simplex import (
    BASIS,
    MAX_COLUMNS,
    PROGRAM,
    TOLERANCE,
    copy_basis,
    optimize,
    resting_value,
    start,
)

# How soon to branch on a variable, and which way first. The others come out whole by themselves.
NEVER, UP_LAST, DOWN_SECOND, DOWN_FIRST = range(4)

_MAX_DEPTH = 96
_NO_ROW = -1

SEARCH = struct(
    program=PROGRAM,
    priorities=(np.int8, MAX_COLUMNS),
    cost=np.int64,  # the cost to beat, and then that of the solution
    solution=(np.int16, MAX_COLUMNS),
    complete=np.bool_,  # nothing cheaper exists
    bases=(BASIS, _MAX_DEPTH),
)


@kernel
def improve(search: Record, enough: int) -> bool:
    """Say whether a solution cheaper than `search.cost` is found. Stop at a cost of `enough`."""
    program, found, depth = search.program, False, 0
    search.complete = True
    start(search.bases[0], program)
    while depth >= 0 and search.cost > enough and program.work > 0:
        basis = search.bases[depth]
        if not optimize(basis, program, search.cost - 0.5):
            depth -= 1
            continue
        row = _fractional_row(search, basis)
        if row == _NO_ROW:
            found |= _accept(search, basis)
            depth -= 1
        elif depth + 1 == _MAX_DEPTH:
            search.complete = False
            depth -= 1
        else:
            _split(search, basis, search.bases[depth + 1], row)
            depth += 1
    search.complete &= (depth < 0 and program.work > 0) or search.cost == 0
    return found


@kernel
def _fractional_row(search: Record, basis: Record) -> int:
    best_row, best_rank = _NO_ROW, 0.0
    for row in range(search.program.rows):
        value, priority = basis.values[row], search.priorities[basis.columns[row]]
        part = value - int(value + TOLERANCE)
        if priority != NEVER and part > TOLERANCE and priority + part > best_rank:
            best_row, best_rank = row, priority + part
    return best_row


@kernel
def _split(search: Record, later: Record, sooner: Record, row: int) -> None:
    """Keep a variable below its fractional value in one basis, and above it in the other."""
    copy_basis(sooner, later, search.program)
    column, below = later.columns[row], int(later.values[row])
    if search.priorities[column] == UP_LAST:
        sooner.lower[column], later.upper[column] = below + 1, below
    else:
        sooner.upper[column], later.lower[column] = below, below + 1


@kernel
def _accept(search: Record, basis: Record) -> bool:
    """Round a solution and check it in whole numbers, so that no rounding error makes a move."""
    program, rounded = search.program, search.program.pivot_row
    for column in range(program.columns):
        rounded[column] = resting_value(basis, column)
    for row in range(program.rows):
        rounded[basis.columns[row]] = int(basis.values[row] + 0.5)
        program.terms[row] = program.totals[row]
    cost = 0
    for column in range(program.columns):
        if rounded[column]:
            cost += int(rounded[column]) * int(program.costs[column])
            for row in range(program.rows):
                program.terms[row] -= int(rounded[column]) * program.matrix[row, column]
    for row in range(program.rows):
        if program.terms[row]:
            search.complete = False
            return False
    search.cost = cost
    for column in range(program.columns):
        search.solution[column] = rounded[column]
    return True
