"""The least weight left over when tiles on boards make sets without any joker.

The quick search ends here many times for one position, mostly with the same tiles. So the tiles
are split into islands that share no set, and each island's answer is remembered.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, inlined, kernel, unsigned
from rummisim._core.compiler.structs import struct
from rummisim._core.solvers.twist.boards import (
    NUMBER,
    linked,
    lowest_tile,
    needy_tiles,
    weigh,
    with_one_way,
)
from rummisim._core.solvers.twist.options import OPTIONS

IMPOSSIBLE = 1 << 50
_MEMO_BITS = 12
_MIXER = 0x1E3779B97F4A7C15

MEMO = (struct(key=np.int64, loss=np.int64), 1 << _MEMO_BITS)
JOKERLESS_FIELDS = [
    ("options", OPTIONS),
    ("weights", np.int64, (16,)),  # by number, the jokers' first
    ("steps", np.int64),  # still allowed
    ("salt", np.int64),  # changes with each search, so that older memo entries miss
    ("islands", *MEMO),  # twice the loss, plus 1 if that is exact and not a lower bound
]


@inlined
def digest(once: int, twice: int, spare: int, extra: int) -> int:
    key = once * _MIXER
    key = ((key ^ key >> 29) + twice) * _MIXER
    key = ((key ^ key >> 29) + spare) * _MIXER
    return ((key ^ key >> 29) + extra) * _MIXER


@inlined
def slot_of(key: int) -> int:
    return unsigned(key >> 64 - _MEMO_BITS & (1 << _MEMO_BITS) - 1)


@inlined
def without_set(once: int, twice: int, taken: int) -> tuple[int, int]:
    return once & ~taken | twice & taken, twice & ~taken


@inlined
def without_spares(
    once: int, twice: int, spare: int, both_spare: int, left_out: int
) -> tuple[int, int, int]:
    """Leave out one copy of some tiles, and return `once`, `twice` and `spare`."""
    once, twice = without_set(once, twice, left_out)
    return once, twice, spare & ~left_out | both_spare & left_out


@kernel
def least_loss(work: Record, once: int, twice: int, spare: int, both_spare: int, limit: int) -> int:
    """Return the least loss if that is below the limit, and otherwise IMPOSSIBLE.

    `spare` marks the tiles of which one copy may be left over, and `both_spare` two.
    """
    loss = 0
    while True:
        unfit, crowded = needy_tiles(once, twice)
        needy, both = unfit | crowded, unfit & twice
        if needy == 0:
            break
        if needy & ~spare | both & ~both_spare:
            return IMPOSSIBLE
        loss += weigh(needy, work.weights) + weigh(both, work.weights)
        once, twice, spare = without_spares(once & ~unfit, twice & ~unfit, spare, both_spare, needy)
    urgent = with_one_way(once) & (~spare | twice & ~both_spare)
    while once and loss < limit:
        choice = urgent & once or once
        island = linked(once, choice & -choice)
        once &= ~island
        doubled, best = twice & island, limit - loss
        key = digest(island, doubled, spare & island, both_spare & doubled)
        known = work.islands[slot_of(key)]
        if known.key == key + work.salt and (known.loss & 1 or known.loss >> 1 >= best):
            loss += known.loss >> 1
            continue
        work.steps -= 1
        if work.steps < 0:
            return IMPOSSIBLE
        place = lowest_tile(choice & island)
        for option in range(work.options.starts[place, 0], work.options.starts[place, 1]):
            taken = work.options.once[unsigned(option)]
            if taken & ~island == 0 and best > 0:
                rest, seconds = without_set(island, doubled, taken)
                best = min(best, least_loss(work, rest, seconds, spare, both_spare, best))
        weight = work.weights[place & NUMBER]
        if spare >> place & 1 and weight < best:
            rest, seconds, spares = without_spares(island, doubled, spare, both_spare, 1 << place)
            rest_loss = least_loss(work, rest, seconds, spares, both_spare, best - weight)
            best = min(best, weight + rest_loss)
        known.key, known.loss = key + work.salt, 2 * best + (best < limit - loss)
        loss += best
    return loss if loss < limit else IMPOSSIBLE
