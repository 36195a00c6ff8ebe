"""An item of `view.history`, which compiled bots and plain ones share."""

from typing import Any, NamedTuple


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
