"""Lasting oversights: which kinds of tile a player fails to consider in a round.

In the first round, each kind is overlooked with the chance `blind`. In each later one that is
drawn again with some chance, and otherwise stays as it was. Nothing is remembered: the draws are
hashes of the seat's key, the tile and the round, so the latest one is found by looking back.
"""

from rummisim._core.compiler.jit import kernel, lowest_bit
from rummisim._core.randomness import chance_of
from rummisim._core.solvers.question import Limits
from rummisim._core.tiles import CODES, ROW, Bag, tiles_held


@kernel
def drop_overlooked(rack: Bag, limits: Limits) -> None:
    """Take the number tiles that the player overlooks off a rack."""
    # An oversight ends when it is drawn again and comes out otherwise: once in `blind_turns`.
    redraw = 1 / max(1.0, limits.blind_turns * (1 - limits.blind))
    low, high = tiles_held(rack)
    for first, tiles in ((0, low & -1 << ROW), (CODES // 2, high)):
        while tiles:
            tile, tiles = first + lowest_bit(tiles), tiles & tiles - 1
            rack[tile] *= not _is_overlooked(limits, tile, redraw)


@kernel
def _is_overlooked(limits: Limits, tile: int, redraw: float) -> bool:
    for each_round in range(limits.round, 0, -1):
        chance = chance_of(limits.oversight_key + CODES * each_round + tile)
        if chance < redraw:
            return bool(chance < redraw * limits.blind)
    return bool(chance_of(limits.oversight_key + tile) < limits.blind)
