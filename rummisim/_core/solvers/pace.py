"""What a play costs its player: sets taken apart, tiles moved and seconds."""

import numpy as np

from rummisim._core.compiler.jit import inlined, kernel, popcount, unsigned
from rummisim._core.layouts import HANDFUL, MAX_SET_SIZE, Layout, handful, jokers_among, tile_in
from rummisim._core.solvers.question import SetBits, Solver
from rummisim._core.tiles import CODES, ROW

_HALF = CODES // 2
_FIRST_JOKER = 14 * ROW  # the spare codes from here on count a set's jokers
# Each number tile's bit in the two words of a set.
_LOW, _HIGH = np.zeros((2, CODES), np.int64)
_LOW[ROW:_HALF] = 1 << np.arange(ROW, _HALF)
_HIGH[_HALF:_FIRST_JOKER] = 1 << np.arange(_FIRST_JOKER - _HALF)


@kernel
def turn_seconds(solver: Solver, laid: int, moved: int) -> float:
    """Return how long a turn takes. Under a clock, a player thinks for half of it at most."""
    limits, clock = solver.limits, solver.rules.turn_seconds
    thought = min(limits.think_seconds, clock / 2) if clock > 0 else limits.think_seconds
    return float(thought + laid * limits.lay_seconds + moved * limits.move_seconds)


@kernel
def fits_clock(solver: Solver, laid: int, moved: int) -> bool:
    clock = solver.rules.turn_seconds
    return bool(clock <= 0 or turn_seconds(solver, laid, moved) <= clock)


@kernel
def disturbance(solver: Solver, old: Layout, new: Layout) -> tuple[int, int]:
    """Return how many old sets a play takes apart, and how many of their tiles it moves.

    The largest part of an old set that stays together is not moved.
    """
    apart, spare = solver.set_bits[0], solver.set_bits[1]
    for index in range(new.count):
        spare.low[index], spare.high[index] = _bits(new, index)
    # Most sets come again unchanged and in order. `passed` has the spare tiles before the next.
    sets = tiles = following = passed_low = passed_high = 0
    spare.low[new.count] = spare.high[new.count] = 0
    for index in range(old.count):
        low, high = _bits(old, index)
        host = following
        is_next = (spare.low[unsigned(host)] == low) & (spare.high[unsigned(host)] == high)
        if not (is_next and low & ~passed_low | high & ~passed_high):
            host = _smallest_host(low, high, spare, new.count)
        if host < 0:
            apart.low[sets], apart.high[sets], sets = low, high, sets + (low | high != 0)
            continue
        spare.low[unsigned(host)] &= ~low
        spare.high[unsigned(host)] &= ~high
        if host == following:
            passed_low, passed_high = passed_low | spare.low[host], passed_high | spare.high[host]
            following += 1
    for index in range(sets):
        tiles += _match_part(apart.low[index], apart.high[index], spare, new.count)
    return sets, tiles


@inlined
def _bits(layout: Layout, index: int) -> tuple[int, int]:
    low = high = jokers = first = 0
    while first < layout.sizes[unsigned(index)]:
        tiles = handful(layout, index, first)
        for place in range(HANDFUL):
            low, high = low | _LOW[tile_in(tiles, place)], high | _HIGH[tile_in(tiles, place)]
        jokers, first = jokers + jokers_among(tiles), first + HANDFUL
    return low, high | (1 << jokers) - 1 << _FIRST_JOKER - _HALF


@inlined
def _smallest_host(low: int, high: int, spare: SetBits, count: int) -> int:
    """Return the smallest new set that has all of an old one to spare, or -1."""
    best, fewest = -1, MAX_SET_SIZE
    for host in range(count):
        if low & ~spare.low[host] | high & ~spare.high[host] == 0:
            more = popcount(spare.low[host] & ~low) + popcount(spare.high[host] & ~high)
            if more < fewest:
                best, fewest = host, more
    return best


@inlined
def _match_part(low: int, high: int, spare: SetBits, count: int) -> int:
    """Cross off the largest part of an old set that a new one has to spare, and count the rest."""
    best = most = 0
    for host in range(count):
        shared = popcount(low & spare.low[host]) + popcount(high & spare.high[host])
        if shared > most:
            best, most = host, shared
    spare.low[best] &= ~low
    spare.high[best] &= ~high
    return popcount(low) + popcount(high) - most
