"""Oversights: how far a player looks in a turn, and which kinds of tile it fails to consider.

In the first round, each kind is overlooked with the chance `blind`. In each later one that is
drawn again with some chance, and otherwise stays as it was. Nothing is remembered: the draws are
hashes of the seat's key, the tile and the round, so the latest one is found by looking back.
"""

import numpy as np

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import inlined, kernel, lowest_bit
from rummisim._core.compiler.vectors import WORDS, Vector, load, true_lanes
from rummisim._core.layouts import NO_TILE, tile_in
from rummisim._core.randomness import happen
from rummisim._core.solvers.question import Limits
from rummisim._core.tiles import CODES, ROW, Bag, tiles_held

_BYTES = 8 * np.arange(WORDS, dtype=np.int64)


@kernel
def depth_for(limits: Limits, roll: float) -> int:
    """Return how many sets a player would take apart in a turn, however often it asks."""
    depth, chance = limits.sets * (limits.miss == 0), 1 - limits.miss
    while depth < limits.sets and roll < chance:
        depth, chance = depth + 1, chance * (1 - limits.miss)
    return int(depth)


@kernel
def drop_overlooked(rack: Bag, limits: Limits) -> None:
    """Take the number tiles that the player overlooks off a rack."""
    low, high = tiles_held(rack)
    low &= -1 << ROW
    while low | high:
        tiles = 0  # the next few, as bytes
        for place in range(WORDS):
            tiles |= min(lowest_bit(low) + (low == 0) * lowest_bit(high), NO_TILE) << 8 * place
            low, high = low & low - 1, high & high - (low == 0)
        for place in bits_of(_overlooked(limits, tiles >> load(_BYTES, 0) & NO_TILE)):
            rack[tile_in(tiles, place)] = 0


@inlined
def _overlooked(limits: Limits, tiles: Vector) -> int:
    """Return as bits the lanes whose tiles are overlooked."""
    # An oversight ends when it is drawn again and comes out otherwise: once in `blind_turns`.
    redraw = 1 / max(1.0, limits.blind_turns * (1 - limits.blind))
    keys, overlooked, undecided = limits.oversight_key + tiles, 0, true_lanes(tiles < NO_TILE)
    for each_round in range(limits.round, 0, -1):
        overlooked |= undecided & happen(keys + CODES * each_round, redraw * limits.blind)
        undecided &= ~happen(keys + CODES * each_round, redraw)
        if undecided == 0:
            break
    return overlooked | undecided & happen(keys, limits.blind)
