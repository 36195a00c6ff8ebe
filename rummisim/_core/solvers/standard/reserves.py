"""Jokers that are spoken for before the sweep starts.

A tile that must be played but fits no three real tiles needs a joker: in its group, or within two
numbers in its run. Holding that joker back keeps the sweep from trying it everywhere else first,
which would be most of its work.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, kernel, lowest_bit
from rummisim._core.rules import MAX_COLORS, NO_WRAP
from rummisim._core.tiles import BAG, CODES, ROW, clear, numbers_with

MAX_RESERVES = 3
_REACH = 4  # a joker two numbers before the tile is charged up to two numbers before that

RESERVE_FIELDS = [
    ("reserves", np.int64),
    ("reserve_at", *BAG),  # as a bit, the reserve that a run's joker charged here may take
    ("reserves_due", np.int64, (16,)),  # as bits, those whose tile has this number
    ("singles", np.int64, (MAX_COLORS,)),
    ("doubles", np.int64, (MAX_COLORS,)),
    ("needy", np.int64, (MAX_COLORS,)),
]


@kernel
def reserve_jokers(sweep: Record, rules: Record) -> None:
    """Reserve jokers for needy tiles that are too far apart to share one."""
    sweep.reserves = 0
    clear(sweep.reserve_at)
    for number in range(16):
        sweep.reserves_due[number] = 0
    if sweep.jokers == 0 or rules.wrap != NO_WRAP:
        return
    _find_needy(sweep, rules)
    taken = 0  # numbers at which a group could share a reserved joker
    for color in range(rules.colors):
        needy = sweep.needy[color] & ~taken
        while needy and sweep.reserves < MAX_RESERVES:
            number = lowest_bit(needy)
            reserve = 1 << sweep.reserves
            for earlier in range(max(1, number - _REACH), number):
                sweep.reserve_at[ROW * earlier + color & CODES - 1] = reserve
            sweep.reserves_due[number] = reserve
            sweep.reserves += 1
            taken |= 1 << number
            needy &= -2 << number + _REACH


@kernel
def _find_needy(sweep: Record, rules: Record) -> None:
    """Mark the tiles of which one or two copies must be played, and fewer can without a joker."""
    colors1 = colors2 = colors3 = colors4 = colors5 = doubles1 = doubles2 = doubles3 = 0
    for color in range(rules.colors):
        single, double = numbers_with(sweep.held, color, 1), numbers_with(sweep.held, color, 2)
        sweep.singles[color], sweep.doubles[color] = single, double
        colors5, colors4 = colors5 | colors4 & single, colors4 | colors3 & single
        colors3, colors2 = colors3 | colors2 & single, colors2 | colors1 & single
        doubles3, doubles2 = doubles3 | doubles2 & double, doubles2 | doubles1 & double
        colors1, doubles1 = colors1 | single, doubles1 | double
    two_groups = doubles3 | doubles2 & colors4 | colors5
    for color in range(rules.colors):
        one_run, two_runs = runs_through(sweep.singles[color], sweep.doubles[color], 1)
        once, twice = numbers_with(sweep.must, color, 1), numbers_with(sweep.must, color, 2)
        two_sets = two_runs | two_groups | one_run & colors3
        sweep.needy[color] = once & ~(one_run | colors3) | twice & ~two_sets


@kernel
def runs_through(once: int, twice: int, step: int) -> tuple[int, int]:
    """Return the tiles whose neighbours allow one jokerless run through them, and two.

    The arguments are tiles as bits, those held once or more and twice or more, `step` bits apart.
    """
    below, above = once << step, once >> step
    far_below, far_above = below << step, above >> step
    ends, centres, starts = far_below & below, below & above, above & far_above
    two_below = twice << step & (twice << 2 * step | far_below & above)
    two_above = twice >> step & (twice >> 2 * step | far_above & below)
    two_around = twice << step & twice >> step
    return ends | centres | starts, ends & starts | two_below | two_above | two_around
