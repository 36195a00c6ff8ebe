"""What has happened in a game: one event for each tile that has moved. A pass has none."""

from typing import Any, NamedTuple

import numpy as np

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, kernel, unsigned
from rummisim._core.compiler.structs import struct
from rummisim._core.rules import MAX_TILES
from rummisim._core.tiles import CODES, Bag, tiles_held

# A tile goes from the pool to a rack (as a PENALTY, after a failed play) or to the river
# (DISCARDED), from the river to a rack (TAKEN), and from a rack to the table (PLAYED).
DRAWN, PENALTY, DISCARDED, TAKEN, PLAYED = range(5)
HIDDEN = -1  # in place of a tile that another seat drew
MAX_EVENTS = 2 * MAX_TILES + MAX_TILES // 2  # at most half of the tiles pass through the river

EVENT = struct(turn=np.int16, seat=np.int8, kind=np.int8, tile=np.int8)
HISTORY = struct(count=np.int64, events=(EVENT, MAX_EVENTS))
History = Record


class SeenTurn(NamedTuple):
    """An earlier turn, as one seat saw it. A pass has no `played` tiles and no `draws`.

    Attributes
    ----------
    number
        Counts every player's turns, from 1.
    seat
        Who moved.
    played
        The tiles put on the table, sorted.
    draws
        How many tiles the mover drew from the pool and kept.
    drawn
        Those tiles, in order, if the mover is the seat that is looking. Otherwise no tiles.
    taken, discarded
        The tiles taken from the river, and those put there.
    failed
        Whether the tiles were drawn as the penalty for a play that ran out of time.
    """

    number: int
    seat: int
    played: Any
    draws: int
    drawn: Any
    taken: Any
    discarded: Any
    failed: bool


@kernel
def note(state: Record, kind: int, tile: int) -> None:
    """Add an event to the turn that is being made."""
    history = state.history
    if history.count < MAX_EVENTS:
        event = history.events[unsigned(history.count)]
        event.turn, event.seat = state.public.turns, state.public.seat
        event.kind, event.tile = kind, tile
        history.count += 1


@kernel
def note_play(state: Record, play: Bag) -> None:
    low, high = tiles_held(play)
    for first, codes in ((0, low), (CODES // 2, high)):
        for code in bits_of(codes):
            for _ in range(play[first + code]):
                note(state, PLAYED, first + code)


@kernel
def copy_as_seen(target: History, source: History, seat: int) -> None:
    """Copy a history, hiding the tiles that the other seats drew."""
    target.count = source.count
    for index in range(source.count):
        seen, event = target.events[index], source.events[index]
        seen.turn, seen.seat, seen.kind = event.turn, event.seat, event.kind
        seen.tile = HIDDEN if event.kind <= PENALTY and event.seat != seat else event.tile
