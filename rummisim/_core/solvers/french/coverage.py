"""Which tiles could be laid if any run could cross any group, whatever the geometry.

A tile may then serve in a run and in a group at once, so the two never compete for it. Each colour
has one greatest choice of runs and each number one greatest choice of groups, and the copies of a
tile that can be laid are its places in both together. No search is needed.

A colour's counts are one word, four bits a number. The top bit of each field stays free, so that
one subtraction compares them all. A *mark* is such a top bit.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, kernel, lowest_bit
from rummisim._core.compiler.structs import struct
from rummisim._core.rules import MAX_COLORS, MIN_SET
from rummisim._core.tiles import ROW, Bag

FIELD = 4
FULLEST = 7
_MARKS = 0x0888888888888888
_SEVENS = 0x0777777777777777

_BY_COLOR = (np.int64, (MAX_COLORS,))
COVERAGE = struct(held=_BY_COLOR, runs=_BY_COLOR, groups=np.int64)


@kernel
def excess(left: int, right: int) -> int:
    """Return `max(0, left - right)` for every number."""
    difference = (left | _MARKS) - right
    kept = difference & _MARKS
    return difference & (kept - (kept >> 3))


@kernel
def marks(counts: int) -> int:
    """Mark the numbers whose count is not 0."""
    return counts + _SEVENS & _MARKS


@kernel
def mark_of(number: int) -> int:
    return 8 << FIELD * number


@kernel
def first_marked(marked: int) -> int:
    return lowest_bit(marked) // FIELD


@kernel
def count_at(counts: int, number: int) -> int:
    return counts >> FIELD * number & FULLEST


@kernel
def cover(coverage: Record, bag: Bag, rules: Record) -> None:
    """Start from a bag's number tiles."""
    for color in range(rules.colors):
        held = 0
        for number in range(1, rules.values + 1):
            held |= bag[ROW * number + color] << FIELD * number
        coverage.held[color], coverage.runs[color] = held, _most_runs(held)
    coverage.groups = 0
    for number in range(1, rules.values + 1):
        coverage.groups |= _most_groups(coverage, number, rules.colors) << FIELD * number


@kernel
def change(coverage: Record, tile: int, copies: int, colors: int) -> None:
    number, color = tile // ROW, tile % ROW
    coverage.held[color] += copies << FIELD * number
    coverage.runs[color] = _most_runs(coverage.held[color])
    more = _most_groups(coverage, number, colors) - count_at(coverage.groups, number)
    coverage.groups += more << FIELD * number


@kernel
def uncovered(coverage: Record, color: int, counts: int) -> int:
    """Return how many of a colour's `counts` find no place."""
    return excess(excess(counts, coverage.runs[color]), coverage.groups)


@kernel
def covers_all(coverage: Record, colors: int) -> bool:
    stranded = 0
    for color in range(colors):
        stranded |= uncovered(coverage, color, coverage.held[color])
    return stranded == 0


@kernel
def _most_runs(held: int) -> int:
    """Return the most runs that can pass through each number.

    Counts make runs of three or more exactly when none exceeds the sum of two others that lie on
    either side of it, at most three apart. Lowering those that do ends at the greatest solution.
    """
    runs, before = held, -1
    while runs != before:
        before = runs
        runs -= excess(excess(runs, runs << FIELD), runs >> FIELD)
        runs -= excess(excess(runs, runs << FIELD), runs >> 2 * FIELD)
        runs -= excess(excess(runs, runs >> FIELD), runs << 2 * FIELD)
    return runs


@kernel
def _most_groups(coverage: Record, number: int, colors: int) -> int:
    """A colour gives each group at most one tile, so the two fullest colours may have spares."""
    total = most = second = 0
    for color in range(colors):
        count = count_at(coverage.held[color], number)
        total, most, second = total + count, max(most, count), max(second, min(most, count))
    return min(total // MIN_SET, (total - most) // 2, total - most - second)
