"""Writing down each tile that reaches a rack, and when it leaves.

Of two equal tiles on a rack, the one that came first leaves first.
"""

import numpy as np
from numpy.typing import NDArray

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.compiler.structs import struct

NEVER = 0  # turns count from 1
TILE_ROW = struct(
    game=np.int64,
    seat=np.int8,
    tile=np.int8,
    face=np.int8,  # the tile itself, but for Okey's false joker the one that it counts as
    arrived=np.int16,
    played=np.int16,
    discarded=np.int16,
)


@kernel
def receive(batch: Record, rows: NDArray[np.void], seat: int, tile: int, turn: int) -> Record:
    row = rows[batch.tiles_written]
    batch.tiles_written += 1
    row.game, row.seat, row.tile, row.face = batch.index, seat, tile, tile
    row.arrived, row.played, row.discarded = turn, NEVER, NEVER
    return row


@kernel
def held(batch: Record, rows: NDArray[np.void], seat: int, face: int) -> Record:
    """Return the row of a tile on a rack. This game's rows begin at `first_tile`."""
    for place in range(batch.first_tile, batch.tiles_written):
        row = rows[place]
        if row.face == face and row.seat == seat and row.played == row.discarded == NEVER:
            return row
    raise RuntimeError("a tile left a rack that it never reached; please report this")
