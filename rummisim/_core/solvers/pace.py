"""What a play costs its player: sets taken apart, tiles moved and seconds."""

import numpy as np

from rummisim._core.compiler.jit import Record, inlined, kernel, lowest_bit, popcount, unsigned
from rummisim._core.compiler.vectors import WORDS, load, true_lanes
from rummisim._core.tiles import CODES, MAX_SET_SIZE, ROW, USUAL_SIZE, tile_in

_HALF = CODES // 2
_FIRST_JOKER = 14 * ROW  # the spare codes from here on count a set's jokers
# Each number tile's bit in the two words of a set.
_LOW, _HIGH = np.zeros((2, CODES), np.int64)
_LOW[ROW:_HALF] = 1 << np.arange(ROW, _HALF)
_HIGH[_HALF:_FIRST_JOKER] = 1 << np.arange(_FIRST_JOKER - _HALF)


@kernel
def turn_seconds(solver: Record, laid: int, moved: int) -> float:
    """Return how long a turn takes. Under a clock, a player thinks for half of it at most."""
    limits, clock = solver.limits, solver.rules.turn_seconds
    thought = min(limits.think_seconds, clock / 2) if clock > 0 else limits.think_seconds
    return float(thought + laid * limits.lay_seconds + moved * limits.move_seconds)


@kernel
def fits_clock(solver: Record, laid: int, moved: int) -> bool:
    clock = solver.rules.turn_seconds
    return bool(clock <= 0 or turn_seconds(solver, laid, moved) <= clock)


@kernel
def disturbance(solver: Record, old: Record, new: Record) -> tuple[int, int]:
    """Return how many old sets a play takes apart, and how many of their tiles it moves.

    The largest part of an old set that stays together is not moved.
    """
    olds, news, spare = solver.set_bits[0], solver.set_bits[1], solver.set_bits[2]
    for index in range(old.count):
        olds.low[index], olds.high[index] = _bits(old, index)
    for index in range(new.count):
        news.low[index], news.high[index] = spare.low[index], spare.high[index] = _bits(new, index)
    sets = tiles = 0
    for index in range(old.count):
        low, high = olds.low[index], olds.high[index]
        if not _match_whole(low, high, news, spare, new.count):
            olds.low[sets], olds.high[sets] = low, high
            sets += low | high != 0
    for index in range(sets):
        tiles += _match_part(olds.low[index], olds.high[index], spare, new.count)
    return sets, tiles


@inlined
def _bits(layout: Record, index: int) -> tuple[int, int]:
    low = high = jokers = first = 0
    while first < layout.sizes[unsigned(index)]:
        for place in range(USUAL_SIZE):
            tile = tile_in(layout, index, first + place)
            low, high, jokers = low | _LOW[tile], high | _HIGH[tile], jokers + (tile < ROW)
        first += USUAL_SIZE
    return low, high | (1 << jokers) - 1 << _FIRST_JOKER - _HALF


@inlined
def _match_whole(low: int, high: int, news: Record, spare: Record, count: int) -> bool:
    """Cross an old set off against the smallest new set that has it to spare, if any does."""
    best, fewest, first = -1, MAX_SET_SIZE, 0
    while first < count:
        hosts = 0
        for start in (0, WORDS):
            lacking = low & ~load(news.low, first + start) | high & ~load(news.high, first + start)
            hosts |= true_lanes(lacking == 0) << start
        hosts &= (1 << min(count - first, 2 * WORDS)) - 1
        while hosts:
            host, hosts = first + lowest_bit(hosts), hosts & hosts - 1
            its_low, its_high = spare.low[unsigned(host)], spare.high[unsigned(host)]
            more = popcount(its_low & ~low) + popcount(its_high & ~high)
            if low & ~its_low | high & ~its_high == 0 and more < fewest:
                best, fewest = host, more
        first += 2 * WORDS
    if best >= 0:
        spare.low[best] &= ~low
        spare.high[best] &= ~high
    return best >= 0


@inlined
def _match_part(low: int, high: int, spare: Record, count: int) -> int:
    """Cross off the largest part of an old set that a new one has to spare, and count the rest."""
    best = most = 0
    for host in range(count):
        shared = popcount(low & spare.low[host]) + popcount(high & spare.high[host])
        if shared > most:
            best, most = host, shared
    spare.low[best] &= ~low
    spare.high[best] &= ~high
    return popcount(low) + popcount(high) - most
