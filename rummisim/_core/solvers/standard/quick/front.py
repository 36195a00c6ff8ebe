"""The quick sweep's states at one number, and striking out those that another beats.

A state's loss ends in a bit for each tile left out, and of two states that differ in those alone
neither beats the other. Of equal states, the first is kept.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, inlined, popcount, unsigned
from rummisim._core.compiler.vectors import (
    WIDTH,
    Vector,
    lane_numbers,
    least,
    load,
    store,
    store_chosen,
    true_lanes,
)

MOST_OPTIONAL = 18
WHICH_TILES = (1 << MOST_OPTIONAL) - 1
MAX_STATES = 1 << 12  # tried at one number

_BURST = 4  # states compared in a row, without a branch
_SIGN = -(1 << 31)
_BY_STATE = (np.int32, (MAX_STATES + 3 * WIDTH,))
FRONT = np.dtype(
    [
        ("states", *_BY_STATE),
        ("losses", *_BY_STATE),
        ("jokers", *_BY_STATE),
        ("unwanted", *_BY_STATE),  # the traits that the next choice must lack
        ("steps", *_BY_STATE),  # how each was reached
    ]
)
BLOCK = np.dtype([(name, np.int32, (WIDTH,)) for name in ("states", "losses", "ranks")])


@inlined
def _defenses(state: int, loss: int, states: Vector, losses: Vector) -> Vector:
    """Return 0 in the lanes that one state beats or equals."""
    return state & ~states | (losses ^ loss) & ~(losses > (loss | WHICH_TILES))


@inlined
def beaten_by_front(front: Record, count: int, states: Vector, losses: Vector) -> int:
    """Return as bits the lanes that any of the front's states beats or equals."""
    weakest, index = states | -1, 0
    while index < count:
        state, loss = front.states[unsigned(index)], front.losses[unsigned(index)]
        weakest, index = least(weakest, _defenses(state, loss, states, losses)), index + 1
    return true_lanes(weakest == 0)


@inlined
def beaten_within(block: Record, count: int, states: Vector, losses: Vector, absent: Vector) -> int:
    """Let the first `count` lanes strike each other out, and return as bits those that fall."""
    # A state that beats another at equal loss is the lower number. The lane settles a draw.
    ranks = (states * WIDTH | lane_numbers(states)) ^ _SIGN
    store(block.states, 0, states | absent)
    store(block.losses, 0, losses)
    store(block.ranks, 0, ranks)
    weakest, first = states | -1, 0
    while first < count:
        for lane in range(_BURST):
            at = unsigned(first + lane)
            loss = block.losses[at]
            holds_out = (losses ^ loss | ~(ranks > block.ranks[at])) & ~(
                losses > (loss | WHICH_TILES)
            )
            weakest = least(weakest, block.states[at] & ~states | holds_out)
        first += _BURST
    return true_lanes(weakest == 0)


@inlined
def drop_beaten_by_later(front: Record, count: int, first_rival: int) -> int:
    """Strike out the states that one from `first_rival` on beats, and return how many are left."""
    kept = 0
    for start in range(0, count, WIDTH):
        states, losses = load(front.states, start), load(front.losses, start)
        weakest, places = states | -1, lane_numbers(states) + start
        index = max(first_rival, start + 1)
        while index < count:
            state, loss = front.states[unsigned(index)], front.losses[unsigned(index)]
            defenses = _defenses(state, loss, states, losses) | (places == index)
            weakest, index = least(weakest, defenses), index + 1
        unbeaten = true_lanes(~(weakest == 0) & (count > places))
        store_chosen(front.states, kept, states, unbeaten)
        store_chosen(front.losses, kept, losses, unbeaten)
        store_chosen(front.jokers, kept, load(front.jokers, start), unbeaten)
        store_chosen(front.unwanted, kept, load(front.unwanted, start), unbeaten)
        store_chosen(front.steps, kept, load(front.steps, start), unbeaten)
        kept += popcount(unbeaten)
    return kept
