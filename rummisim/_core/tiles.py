"""Tiles as kernels hold them.

A tile is the code `ROW * number + colour`, and jokers have the number 0. A bag (a rack, a table, a
play) is an array of counts indexed by code.
"""

import numpy as np
from numpy.typing import NDArray

from rummisim._core.compiler.arrays import copy_rows, counts_over, weighted_sum
from rummisim._core.compiler.jit import kernel
from rummisim._core.rules import MAX_VALUES, NO_WRAP, Rules

Bag = NDArray[np.int8]

JOKER, DOUBLE, COLOR_CHANGE, MIRROR, FALSE_JOKER = range(5)
ROW = 8
ANY_COLOR = ROW - 1
CODES = 16 * ROW  # the spare numbers 14 and 15 let a kernel look past the last
BAG = (np.int8, (CODES,))

_sum_of_counts = weighted_sum([1] * CODES)
_sum_of_numbers = weighted_sum([code // ROW for code in range(CODES)])
_low_counts_over = counts_over(list(range(CODES // 2)), CODES)
_high_counts_over = counts_over(list(range(CODES // 2, CODES)), CODES)
_EACH_ROW = 0x0101010101010101
_ROWS_TO_TOP = np.uint64(0x0102040810204080)  # gathers a bit of each byte in the top one
_NUMBERS = (2 << MAX_VALUES) - 2


@kernel
def clear(bag: Bag) -> None:
    for tile in range(CODES):
        bag[tile] = 0


@kernel
def copy(target: Bag, source: Bag) -> None:
    copy_rows(target, source, CODES)


@kernel
def add(target: Bag, source: Bag, times: int) -> None:
    for tile in range(CODES):
        target[tile] += times * source[tile]


@kernel
def combine(target: Bag, bag: Bag, other: Bag) -> None:
    for tile in range(CODES):
        target[tile] = bag[tile] + other[tile]


@kernel
def subtract(target: Bag, whole: Bag, part: Bag) -> None:
    for tile in range(CODES):
        target[tile] = whole[tile] - part[tile]


@kernel
def includes(whole: Bag, part: Bag) -> bool:
    lacking = False
    for tile in range(CODES):
        lacking |= part[tile] > whole[tile]
    return not lacking


@kernel
def are_equal(bag: Bag, other: Bag) -> bool:
    differences = np.int8(0)
    for tile in range(CODES):
        differences = np.int8(differences | bag[tile] ^ other[tile])
    return bool(differences == 0)


@kernel
def size(bag: Bag) -> int:
    return _sum_of_counts(bag)


@kernel
def joker_kind(rules: Rules, index: int) -> int:
    """Return the code of one of the box's jokers."""
    return index % (MIRROR + 1) if rules.twist else JOKER


@kernel
def jokers_in(bag: Bag) -> int:
    """Count the jokers of every kind."""
    total = 0
    for kind in range(ROW):
        total += bag[kind]
    return total


@kernel
def drop_jokers(bag: Bag) -> None:
    for kind in range(ROW):
        bag[kind] = 0


@kernel
def value(bag: Bag, joker_value: int) -> int:
    return int(jokers_in(bag) * joker_value + _sum_of_numbers(bag))


@kernel
def tiles_held(bag: Bag) -> tuple[int, int]:
    """Return as bits the first 64 codes that a bag holds, and the others."""
    return _low_counts_over(bag, 0), _high_counts_over(bag, 0)


@kernel
def numbers_with(bag: Bag, color: int, copies: int) -> int:
    """Return as bits the numbers of which a bag has at least so many copies in a colour."""
    low, high = _low_counts_over(bag, copies - 1), _high_counts_over(bag, copies - 1)
    return (_first_of_rows(low >> color) | _first_of_rows(high >> color) << 8) & _NUMBERS


@kernel
def _first_of_rows(bits: int) -> int:
    # Unsigned, since numba lets LLVM assume that a signed product never overflows.
    return int(np.uint64(bits & _EACH_ROW) * _ROWS_TO_TOP >> np.uint64(56)) & 0xFF


@kernel
def numbers_held(bag: Bag, color: int, rules: Rules) -> int:
    """Return a colour's numbers as bits. Where runs wrap, they repeat above the highest."""
    held = numbers_with(bag, color, 1)
    if rules.wrap != NO_WRAP:
        held |= held << rules.values
    return held
