"""The quick sweep's states at one number, and striking out those that another beats.

A state's loss ends in a bit for each tile left out, and of two states that differ in those alone
neither beats the other. Of equal states, the first is kept. Where those bits run out, each pattern
of them that is still in the front is given a shorter *name*, which makes room for more.
"""

import numpy as np

from rummisim._core.compiler import vectors
from rummisim._core.compiler.jit import Record, inlined, kernel, popcount, unsigned
from rummisim._core.compiler.structs import struct
from rummisim._core.compiler.vectors import WIDTH, Vector, least, load, store, true_lanes
from rummisim._core.solvers.standard.quick.columns import NO_RUN, SPENT

MOST_OPTIONAL = 18
WHICH_TILES = (1 << MOST_OPTIONAL) - 1
NAME_BITS = 8
NAMES = 1 << NAME_BITS
MAX_STATES = 1 << 12  # tried at one number
TILE_FIRST, POINT_FIRST = 1 << 8, 1 << 5  # what a tile or a point weighs in a loss

# How much worse a state's prospects are for each of these, as tuned on real games.
_TILE_COST, _JOKER_COST, _NO_RUN_COST, _DEBT_COST = 8, 6, 2, 1

_BURST = 4  # states compared in a row, without a branch
_SIGN = -(1 << 31)
_BY_STATE = (np.int32, (MAX_STATES + 3 * WIDTH,))
FRONT = struct(
    states=_BY_STATE,
    losses=_BY_STATE,
    purses=_BY_STATE,
    unwanted=_BY_STATE,  # the traits that the next choice must lack
    steps=_BY_STATE,  # how each was reached
    costs=_BY_STATE,
    named=(np.int32, NAMES),  # the bits that each name stands for
)
BLOCK = np.dtype([(name, np.int32, (WIDTH,)) for name in ("states", "losses", "ranks")])
Front = Record
Block = Record


@inlined
def _defenses(state: int, loss: int, states: Vector, losses: Vector) -> Vector:
    """Return 0 in the lanes that one state beats or equals."""
    return state & ~states | (losses ^ loss) & ~_is_greater(losses, loss)


@inlined
def _is_greater(losses: Vector, loss: int) -> Vector:
    """Compare what losses weigh, whichever tiles they leave out."""
    return losses & ~WHICH_TILES > loss


@inlined
def beaten_by_front(front: Front, count: int, states: Vector, losses: Vector) -> int:
    """Return as bits the lanes that any of the front's states beats or equals."""
    weakest, index = states | -1, 0
    while index < count:
        state, loss = front.states[unsigned(index)], front.losses[unsigned(index)]
        weakest, index = least(weakest, _defenses(state, loss, states, losses)), index + 1
    return true_lanes(weakest == 0)


@inlined
def beaten_within(block: Block, count: int, states: Vector, losses: Vector, absent: Vector) -> int:
    """Let the first `count` lanes strike each other out, and return as bits those that fall."""
    # A state that beats another at equal loss is the lower number. The lane settles a draw.
    ranks = (states * WIDTH | vectors.lane_numbers(states)) ^ _SIGN
    store(block.states, 0, states | absent)
    store(block.losses, 0, losses)
    store(block.ranks, 0, ranks)
    weakest, first = states | -1, 0
    while first < count:
        for lane in range(_BURST):
            at = unsigned(first + lane)
            loss = block.losses[at]
            holds_out = (losses ^ loss | ~(ranks > block.ranks[at])) & ~_is_greater(losses, loss)
            weakest = least(weakest, block.states[at] & ~states | holds_out)
        first += _BURST
    return true_lanes(weakest == 0)


@inlined
def drop_beaten_by_later(front: Front, count: int, first_rival: int) -> int:
    """Strike out the states that one from `first_rival` on beats, and return how many are left."""
    kept = 0
    for start in range(0, count, WIDTH):
        states, losses = load(front.states, start), load(front.losses, start)
        weakest, places = states | -1, vectors.lane_numbers(states) + start
        index = max(first_rival, start + 1)
        while index < count:
            state, loss = front.states[unsigned(index)], front.losses[unsigned(index)]
            defenses = _defenses(state, loss, states, losses) | (places == index)
            weakest, index = least(weakest, defenses), index + 1
        kept = _keep(front, kept, start, true_lanes(~(weakest == 0) & (count > places)))
    return kept


@kernel
def keep_likeliest(front: Front, count: int, width: int) -> int:
    """Narrow a front to the `width` states that look the most promising, and return its size."""
    for start in range(0, count, WIDTH):
        states, losses = load(front.states, start), load(front.losses, start)
        costs = (losses >> MOST_OPTIONAL) * _TILE_COST + TILE_FIRST * (
            vectors.popcounts(states >> SPENT) * _JOKER_COST
            + vectors.popcounts(states & (1 << SPENT) - (1 << NO_RUN)) * _NO_RUN_COST
            + vectors.popcounts(states & (1 << NO_RUN) - 1) * _DEBT_COST
        )
        store(front.costs, start, costs * MAX_STATES + vectors.lane_numbers(costs) + start)
    kept = 0
    for start in range(0, count, WIDTH):
        costs = load(front.costs, start)
        cheaper = costs & 0
        for index in range(count):
            cheaper = cheaper - (costs > front.costs[unsigned(index)])
        chosen = true_lanes((width > cheaper) & (count - start > vectors.lane_numbers(costs)))
        kept = _keep(front, kept, start, chosen)
    return kept


@inlined
def _keep(front: Front, kept: int, start: int, chosen: int) -> int:
    """Move some of the states from `start` on up behind those `kept`, and count them in."""
    vectors.store_chosen(front.states, kept, load(front.states, start), chosen)
    vectors.store_chosen(front.losses, kept, load(front.losses, start), chosen)
    vectors.store_chosen(front.purses, kept, load(front.purses, start), chosen)
    vectors.store_chosen(front.unwanted, kept, load(front.unwanted, start), chosen)
    vectors.store_chosen(front.steps, kept, load(front.steps, start), chosen)
    return kept + popcount(chosen)


@kernel
def give_names(front: Front, count: int) -> bool:
    """Replace the bits of the tiles left out by names. Return False if there are too few."""
    names = 0
    for index in range(count):
        if names == NAMES:
            return False
        name, front.named[names] = 0, front.losses[index] & WHICH_TILES
        while front.named[name] != front.named[names]:
            name += 1
        front.losses[index] = front.losses[index] & ~WHICH_TILES | name
        names += name == names
    return True
