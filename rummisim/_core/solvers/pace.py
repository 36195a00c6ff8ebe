"""What a play costs its player: sets taken apart, tiles moved and seconds."""

from rummisim._core.compiler.jit import Record, inlined, kernel, popcount
from rummisim._core.tiles import CODES, MAX_SET_SIZE, ROW

_OLD, _NEW = range(2)
_HALF = CODES // 2
_FIRST_JOKER = 14 * ROW  # the spare codes from here on count a set's jokers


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
    bits = solver.set_bits
    _note_sets(bits[_OLD], old)
    _note_sets(bits[_NEW], new)
    sets = tiles = 0
    for index in range(old.count):
        _match_whole(bits, index, new.count)
    for index in range(old.count):
        if bits[_OLD, index, 0] | bits[_OLD, index, 1]:
            sets += 1
            tiles += _match_part(bits, index, new.count)
    return sets, tiles


@inlined
def _note_sets(bits: Record, layout: Record) -> None:
    for index in range(layout.count):
        low = high = jokers = 0
        for place in range(layout.sizes[index]):
            tile = layout.sets[index, place] + 0
            if tile < ROW:
                tile, jokers = _FIRST_JOKER + jokers, jokers + 1
            low |= (tile < _HALF) << (tile & _HALF - 1)
            high |= (tile >= _HALF) << (tile & _HALF - 1)
        bits[index, 0], bits[index, 1] = low, high


@inlined
def _match_whole(bits: Record, index: int, count: int) -> None:
    """Cross an old set off against the smallest new set that holds it, if any does."""
    low, high = bits[_OLD, index, 0], bits[_OLD, index, 1]
    best, fewest = -1, MAX_SET_SIZE
    for other in range(count):
        if low & ~bits[_NEW, other, 0] | high & ~bits[_NEW, other, 1] == 0:
            more = popcount(bits[_NEW, other, 0] & ~low) + popcount(bits[_NEW, other, 1] & ~high)
            if more < fewest:
                best, fewest = other, more
            if more == 0:
                break
    if best >= 0:
        bits[_NEW, best, 0] &= ~low
        bits[_NEW, best, 1] &= ~high
        bits[_OLD, index, 0] = bits[_OLD, index, 1] = 0


@inlined
def _match_part(bits: Record, index: int, count: int) -> int:
    """Cross off the largest part of an old set that a new one holds, and count the rest."""
    low, high = bits[_OLD, index, 0], bits[_OLD, index, 1]
    best = most = 0
    for other in range(count):
        shared = popcount(low & bits[_NEW, other, 0]) + popcount(high & bits[_NEW, other, 1])
        if shared > most:
            best, most = other, shared
    bits[_NEW, best, 0] &= ~low
    bits[_NEW, best, 1] &= ~high
    return popcount(low) + popcount(high) - most
