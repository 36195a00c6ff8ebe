"""Choosing the few moves that are played out."""

from collections.abc import Hashable

from rummisim.advice.playouts import Seat
from rummisim.advice.typed_view import with_stream
from rummisim.games.rummikub.desks import desk_for
from rummisim.games.rummikub.found_moves import FoundMove
from rummisim.games.strategies import Strategy, limits_of
from rummisim.games.view import View
from rummisim.positions.solver import Move, move_of

MOST_MOVES = 12
_LARGEST = 3  # candidates that are always kept: the list begins with its largest plays


def moves_to_weigh(view: View, seat: Seat, *, limited: bool, seed: int) -> list[Move]:
    """Return different legal moves, within the player's limits if `limited`, its own first."""
    player, view = seat.strategy, with_stream(View._of(seat.rules, view._packed), seed)
    # A play that is pointed out is not overlooked.
    limits = limits_of(player) | {"miss": 0.0, "blind": 0.0}
    finder = Strategy("greedy", **limits) if limited else Strategy("greedy")
    plays: list[Move] = [
        FoundMove.of(view, packed)
        for packed in desk_for(view.rules, finder).candidates(view._packed)
    ]
    own_move = view.ask(player)
    certain = [own_move, *plays[:_LARGEST], *(play for play in plays if not play)]
    moves = {identity(move): move for move in certain}
    rest = [play for play in plays if play and identity(play) not in moves]
    room = min(MOST_MOVES - len(moves), len(rest))
    chosen = [*moves.values(), *(rest[index * len(rest) // room] for index in range(room))]
    return [_plain(move, view) for move in chosen]


def identity(move: Move) -> Hashable:
    return tuple(sorted(move.tiles)), len(move.taken)


def in_words(move: Move, view: View) -> str:
    if not move:
        return "draw" if view.pool_size else "pass"
    return f"take {move.taken}, play {move.tiles}" if move.taken else str(move.tiles)


def _plain(move: Move, view: View) -> Move:
    """Return a move that stands by itself, and that the engine checks like any user's."""
    return move_of(
        move.tiles,
        move.table,
        view.rack,
        view.rules,
        taken=move.taken,
        before=view.table,
        opened=view.opened,
    )
