"""What a play costs its player: sets taken apart, tiles moved and seconds."""

from rummisim._core.compiler import vectors
from rummisim._core.compiler.jit import inlined, kernel, popcount, unsigned
from rummisim._core.compiler.vectors import WORDS, load, popcounts, store
from rummisim._core.layouts import HANDFUL, NO_TILE, Layout, handfuls
from rummisim._core.solvers.question import SetBits, Solver
from rummisim._core.tiles import CODES, ROW

_HALF = CODES // 2
_FIRST_JOKER = 14 * ROW - _HALF  # the bits of the spare codes from here on count a set's jokers
_HOST_BITS, _NO_HOST = 16, -1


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
    olds, spare = solver.set_bits[0], solver.set_bits[1]
    _read(olds, old)
    _read(spare, new)
    # Most sets come again unchanged and in order. `passed` has the spare tiles before the next.
    sets = tiles = following = passed_low = passed_high = 0
    for index in range(old.count):
        low, high, host = olds.low[unsigned(index)], olds.high[unsigned(index)], following
        is_next = (spare.low[unsigned(host)] == low) & (spare.high[unsigned(host)] == high)
        if not (is_next and low & ~passed_low | high & ~passed_high):
            host = _best_host(low, high, spare, new.count, True)
        if host == _NO_HOST:  # the sets taken apart gather at the front
            olds.low[sets], olds.high[sets], sets = low, high, sets + (low | high != 0)
            continue
        spare.low[unsigned(host)] &= ~low
        spare.high[unsigned(host)] &= ~high
        if host == following < new.count:
            passed_low, passed_high = passed_low | spare.low[host], passed_high | spare.high[host]
            following += 1
    for index in range(sets):
        low, high = olds.low[index], olds.high[index]
        host = unsigned(_best_host(low, high, spare, new.count, False))
        tiles += popcount(low & ~spare.low[host]) + popcount(high & ~spare.high[host])
        spare.low[host] &= ~low
        spare.high[host] &= ~high
    return sets, tiles


@inlined
def _read(bits: SetBits, layout: Layout) -> None:
    """Write down a layout's sets, and at least one empty set after them."""
    for index in range(0, layout.count + 1, WORDS):
        low = high = jokers = load(bits.low, index) & 0
        first, has_more = 0, True
        while has_more:
            tiles, has_more = handfuls(layout, index, first)
            for place in range(HANDFUL):
                tile = tiles >> 8 * place & NO_TILE
                bit, is_low = 1 << (tile & _HALF - 1), tile < _HALF
                low, high, jokers = low | bit & is_low, high | bit & ~is_low, jokers - (tile < ROW)
            first += HANDFUL
        store(bits.low, index, low & -1 << ROW)
        store(bits.high, index, high & (1 << _FIRST_JOKER) - 1 | (1 << jokers) - 1 << _FIRST_JOKER)


@inlined
def _best_host(low: int, high: int, spare: SetBits, count: int, takes_all: bool) -> int:
    """Return the new set with the most of an old one to spare, or the smallest that has it all."""
    best = load(spare.low, 0) | _NO_HOST
    for first in range(0, count + 1, WORDS):
        lows, highs = load(spare.low, first), load(spare.high, first)
        rank = popcounts(low & ~lows) + popcounts(high & ~highs)
        if takes_all:
            rank = popcounts(lows) + popcounts(highs) | (rank > 0)
        best = vectors.least(best, rank << _HOST_BITS | vectors.lane_numbers(lows) + first)
    chosen = vectors.least_lane(best)
    return _NO_HOST if chosen < 0 else chosen & (1 << _HOST_BITS) - 1
