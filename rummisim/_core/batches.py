"""What the families' `play_games` kernels share.

Each returns whenever Python is needed, and goes on from the same point when called again. Each can
write down every tile that reaches a rack, and when it leaves. Of two equal tiles on a rack, the one
that came first leaves first.
"""

import numpy as np
from numpy.typing import NDArray

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.compiler.structs import struct

# Why a kernel returned to Python.
FINISHED, STOPPED, LOG_FULL, PAUSED, NEEDS_MOVE, ILLEGAL_MOVE = range(6)
# The phase of the game at which it goes on.
DEALING, CHOOSING, MOVING, PASSING = range(4)

# The fields with which every batch record begins.
CONTROLS = [
    ("seed", np.int64),
    ("index", np.int64),  # of the game in play
    ("stride", np.int64),  # from one game's index to the next
    ("rotates", np.bool_),
    ("pauses", np.bool_),  # after the deal and after every move
    ("stop", np.bool_),  # set by another thread
    ("phase", np.int64),
    ("games_written", np.int64),
    # A log is an array for the rows of a table that is recorded. It has none if the table is not.
    ("turns_written", np.int64),
    ("tiles_written", np.int64),
    ("moves_written", np.int64),
    ("first_tile", np.int64),  # where the tiles of the game in play begin
]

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
