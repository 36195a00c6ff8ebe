"""A turn of a game with a table, as a replay keeps it."""

from dataclasses import dataclass

from rummisim.tiles import Table, Tiles

_NO_TILES = Tiles()


@dataclass(frozen=True, kw_only=True)
class Turn:
    """One player's turn.

    Attributes
    ----------
    number
        The turn's place in the game, from 1.
    seat
        The player who moved, from 0.
    played
        The tiles that went to the table.
    drawn
        The tiles drawn and kept. A pass has neither these nor `played`.
    rack, table
        The mover's rack and the table, as the turn left them.
    pool
        How many tiles it left in the pool.
    failed
        Whether a play ran over the time limit and was undone. Its penalty is in `drawn`.
    river
        In the river game, the face-up tiles as the turn left them.
    taken
        The tiles taken from the river: the Key, which is among those played, then the Plunder.
    discarded
        The tile that a draw put in the river.
    """

    number: int
    seat: int
    played: Tiles
    drawn: Tiles
    rack: Tiles
    table: Table
    pool: int
    failed: bool = False
    river: Tiles = _NO_TILES
    taken: Tiles = _NO_TILES
    discarded: Tiles = _NO_TILES

    def __str__(self) -> str:
        return f"{self.number}. Seat {self.seat} {self._move()} and holds {len(self.rack)}"

    def _move(self, *, hide_draw: bool = False) -> str:
        count = "a tile" if len(self.drawn) == 1 else f"{len(self.drawn)} tiles"
        actions = [
            "runs out of time" * self.failed,
            f"takes {self.taken}" * bool(self.taken),
            f"plays {self.played}" * bool(self.played),
            f"draws {count if hide_draw else self.drawn}" * bool(self.drawn),
            f"puts {self.discarded} in the river" * bool(self.discarded),
            "passes" * (not self.played and not self.drawn),
        ]
        return ", ".join(filter(None, actions))
