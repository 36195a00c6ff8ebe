"""A small program in whole numbers: the least `costs @ x` with `matrix @ x == totals`.

Every variable has bounds, and no cost is negative. Costs are whole numbers plus small nudges that
break ties, which add up to less than a half.

Branch and bound solves each node by the dual simplex method. That keeps a lower bound on the cost
that only rises, so it can stop at a cutoff, and it resumes cheaply once a bound is tightened. It
uses only the four exactly rounded operations in a fixed order, so all machines take the same path.
"""

import numpy as np

from rummisim._core.compiler.arrays import copy_rows
from rummisim._core.compiler.jit import Record, inlined, kernel, unsigned
from rummisim._core.compiler.structs import struct

_INDEX_BITS = 16
MAX_COLUMNS = (1 << 15) + 520  # no power of two, or the rows would compete for one cache line
MAX_ROWS = 200
NO_COLUMN = 0  # empty and fixed at zero; it fills the basis at the start
TOLERANCE = 1e-6
_NOISE = 1e-9
_NO_RATIO = (1 << 63) - 1
_AT_LOWER, _STILL, _AT_UPPER = 1, 0, -1
_ROWS_AT_ONCE = 4

BASIS = struct(
    cost=np.float64,
    # By row.
    columns=(np.int64, MAX_ROWS),
    values=(np.float64, MAX_ROWS),
    norms=(np.float64, MAX_ROWS),  # squared, of the inverse's rows
    inverse=(np.float64, (MAX_ROWS, MAX_ROWS)),
    # By column.
    reduced=(np.float64, MAX_COLUMNS),
    lower=(np.int16, MAX_COLUMNS),
    upper=(np.int16, MAX_COLUMNS),
    sides=(np.int8, MAX_COLUMNS),  # the way that it can move: _STILL if basic or fixed
)
PROGRAM = struct(
    rows=np.int64,
    columns=np.int64,
    matrix=(np.int16, (MAX_ROWS, MAX_COLUMNS)),
    totals=(np.int64, MAX_ROWS),
    costs=(np.float64, MAX_COLUMNS),
    limits=(np.int16, MAX_COLUMNS),  # upper bounds; the lower ones start at zero
    work=np.int64,  # still allowed, in matrix entries visited
    pivot_row=(np.float64, MAX_COLUMNS),
    pivot_column=(np.float64, MAX_ROWS),
    terms=(np.int64, MAX_ROWS + _ROWS_AT_ONCE),
    factors=(np.float64, MAX_ROWS + _ROWS_AT_ONCE),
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
    _start(search.bases[0], program)
    while depth >= 0 and search.cost > enough and program.work > 0:
        basis = search.bases[depth]
        if not _optimize(basis, program, search.cost - 0.5):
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
    _copy_basis(sooner, later, search.program)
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
        rounded[column] = _resting_value(basis, column)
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


@kernel
def _start(basis: Record, program: Record) -> None:
    basis.cost = 0
    for row in range(program.rows):
        basis.columns[row], basis.values[row], basis.norms[row] = NO_COLUMN, program.totals[row], 1
        basis.inverse[row, : _padded(program.rows)] = 0
        basis.inverse[row, row] = 1
    for column in range(program.columns):
        basis.reduced[column] = program.costs[column]
        basis.lower[column], basis.upper[column] = 0, program.limits[column]
        basis.sides[column] = program.limits[column] > 0


@kernel
def _copy_basis(target: Record, source: Record, program: Record) -> None:
    target.cost = source.cost
    for row in range(program.rows):
        target.columns[row], target.values[row] = source.columns[row], source.values[row]
        target.norms[row] = source.norms[row]
        copy_rows(target.inverse[row], source.inverse[row], _padded(program.rows))
    copy_rows(target.reduced, source.reduced, program.columns)
    copy_rows(target.sides, source.sides, program.columns)
    copy_rows(target.lower, source.lower, program.columns)
    copy_rows(target.upper, source.upper, program.columns)


@kernel
def _resting_value(basis: Record, column: int) -> int:
    """Return the value of a variable outside the basis."""
    return int(basis.upper[column] if basis.sides[column] == _AT_UPPER else basis.lower[column])


@kernel
def _optimize(basis: Record, program: Record, cutoff: float) -> bool:
    """Reach the optimum. Return False if none is below the cutoff, or the work runs out."""
    while basis.cost < cutoff and program.work > 0:
        row, excess = _leaving_row(basis, program)
        if excess == 0:
            return True
        _fill_pivot_row(basis, program, row, 1.0 if excess > 0 else -1.0)
        entering = _entering_column(basis, program)
        if entering == NO_COLUMN:
            return False
        _pivot(basis, program, row, entering, excess)
    return False


@inlined
def _padded(rows: int) -> int:
    return rows + _ROWS_AT_ONCE - 1 & -_ROWS_AT_ONCE


@inlined
def _leaving_row(basis: Record, program: Record) -> tuple[int, float]:
    """Return the row that is out of bounds along the steepest edge, and by how much."""
    best_row, best_excess, best_slope = 0, 0.0, 0.0
    for row in range(program.rows):
        column, value = unsigned(basis.columns[row]), basis.values[row]
        excess = value - min(max(value, basis.lower[column]), basis.upper[column])
        slope = excess * excess / basis.norms[row]
        if (slope > best_slope) & (abs(excess) > TOLERANCE):
            best_row, best_excess, best_slope = row, excess, slope
    return best_row, best_excess


@inlined
def _fill_pivot_row(basis: Record, program: Record, row: int, sign: float) -> None:
    """Multiply a row of the inverse, which is mostly zeros, by the matrix."""
    terms, factors, count = program.terms, program.factors, 0
    for other in range(program.rows):
        terms[unsigned(count)], factors[unsigned(count)] = other, sign * basis.inverse[row, other]
        count += abs(basis.inverse[row, other]) > _NOISE
    for spare in range(count, count + _ROWS_AT_ONCE):
        terms[spare] = factors[spare] = 0
    columns, result = program.columns, program.pivot_row
    result[:columns] = 0
    for term in range(0, count, _ROWS_AT_ONCE):
        a, b = program.matrix[terms[term]], program.matrix[terms[term + 1]]
        c, d = program.matrix[terms[term + 2]], program.matrix[terms[term + 3]]
        p, q, r, s = factors[term], factors[term + 1], factors[term + 2], factors[term + 3]
        for column in range(columns):
            result[column] += (p * a[column] + q * b[column]) + (r * c[column] + s * d[column])
    program.work -= (count + 4 * _ROWS_AT_ONCE) * (columns + 8 * program.rows)


@inlined
def _entering_column(basis: Record, program: Record) -> int:
    """Return the column whose reduced cost reaches zero first.

    Ratios are compared as integers, their last bits replaced by the column, so the loop vectorises.
    """
    best = _NO_RATIO
    for column in range(program.columns):
        rate = program.pivot_row[column]
        bits = int(np.float64(abs(basis.reduced[column] / rate)).view(np.int64))
        ratio = bits & -1 << _INDEX_BITS | column
        best = min(best, ratio if rate * basis.sides[column] > TOLERANCE else _NO_RATIO)
    return NO_COLUMN if best == _NO_RATIO else best & (1 << _INDEX_BITS) - 1


@inlined
def _pivot(basis: Record, program: Record, row: int, entering: int, excess: float) -> None:
    step, leaving = basis.reduced[entering] / program.pivot_row[entering], basis.columns[row]
    basis.cost += step * abs(excess)
    for column in range(program.columns):
        basis.reduced[column] -= step * program.pivot_row[column]

    _fill_pivot_column(basis, program, entering)
    pivot_column = program.pivot_column
    move = excess / pivot_column[row]
    for other in range(program.rows):
        basis.values[other] -= move * pivot_column[other]
    basis.values[row] = _resting_value(basis, entering) + move
    basis.columns[row], basis.sides[entering] = entering, _STILL
    if basis.lower[leaving] < basis.upper[leaving]:
        basis.sides[leaving] = _AT_UPPER if excess > 0 else _AT_LOWER
    _update_inverse(basis, program, row)


@inlined
def _fill_pivot_column(basis: Record, program: Record, entering: int) -> None:
    result = program.pivot_column
    result[: program.rows] = 0
    for other in range(program.rows):
        entry = program.matrix[other, unsigned(entering)]
        if entry:
            for row in range(program.rows):
                result[row] += entry * basis.inverse[row, other]


@inlined
def _update_inverse(basis: Record, program: Record, row: int) -> None:
    width, source = _padded(program.rows), basis.inverse[row]
    scale = 1 / program.pivot_column[row]
    for place in range(width):
        source[place] *= scale
    basis.norms[row] *= scale * scale
    for other in range(program.rows):
        factor, target = program.pivot_column[other], basis.inverse[other]
        if other != row and abs(factor) > _NOISE:
            for place in range(width):
                target[place] -= factor * source[place]
            basis.norms[other] = _squared_norm(target, width)


@inlined
def _squared_norm(vector: Record, width: int) -> float:
    a = b = c = d = 0.0
    for place in range(0, width, _ROWS_AT_ONCE):
        at = unsigned(place)
        w, x = vector[at], vector[unsigned(place + 1)]
        y, z = vector[unsigned(place + 2)], vector[unsigned(place + 3)]
        a, b, c, d = a + w * w, b + x * x, c + y * y, d + z * z
    return (a + b) + (c + d)
