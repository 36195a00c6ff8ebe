"""Choosing the moves that are played out, and saying in plain words what they do."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

from rummisim.games.rummikub.desks import FoundMove, desk_for
from rummisim.games.rummikub.playouts import Seat
from rummisim.games.strategies import Strategy, limits_of
from rummisim.games.view import View
from rummisim.positions.bridge.solvers import DEFAULT_PACE
from rummisim.positions.solver import Move, move_of
from rummisim.tiles import Tiles

MOST_MOVES = 12  # once opened; before that, every candidate is weighed
_DEEPEST = 5  # searches for an easier way to lay the same tiles
_LARGEST = 3  # candidates that are always kept: the list begins with its largest plays


def moves_to_weigh(view: View, seat: Seat, *, limited: bool, seed: int) -> list[Move]:
    """Return different moves that a Game accepts, the player's own first.

    If `limited`, they are within the player's limits, unless the rules oblige a play beyond them.
    """
    view = View._of(seat.rules, view._packed)  # a copy, whose random numbers come from the seed
    view._stream[:] = seed.to_bytes(len(view._stream), "little")
    player, legal = _no_quicker_than_a_user(seat.strategy), view.candidates()
    plays, draws = [move for move in legal if move], [move for move in legal if not move]
    if limited:
        # A play that is pointed out is not overlooked.
        finder = Strategy("greedy", **limits_of(player) | {"miss": 0.0, "blind": 0.0})
        found = desk_for(view.rules, finder).candidates(view._packed)
        within: list[Move] = [move for each in found if (move := FoundMove.of(view, each))]
        plays = within if within or draws else plays
    own = [move for move in [view.ask(player)] if move or draws]
    moves = {identity(move): move for move in (*own, *plays[:_LARGEST], *draws)}
    most = MOST_MOVES if view.opened else len(moves) + len(plays)
    for group in (_not_part_of_another(plays), plays):
        rest = [play for play in group if identity(play) not in moves]
        room = min(most - len(moves), len(rest))
        spread = (rest[index * len(rest) // room] for index in range(room))
        moves |= {identity(move): move for move in spread}
    return [easiest(move, view) for move in moves.values()]


def identity(move: Move) -> Hashable:
    return tuple(sorted(move.tiles)), len(move.taken)


def in_words(move: Move, view: View) -> str:
    if not move:
        return "draw" if view.pool_size else "pass"
    return f"take {move.taken}, play {move.tiles}" if move.taken else str(move.tiles)


def plain(move: Move, view: View, rack: Tiles | None = None) -> Move:
    """Return a move that stands by itself, and that the engine checks like any user's."""
    start: dict[str, Any] = {"before": view.table, "opened": view.opened}
    return move_of(move.tiles, move.table, rack or view.rack, view.rules, taken=move.taken, **start)


def easiest(move: Move, view: View) -> Move:
    """Return the same tiles laid with as few sets taken apart as a search by steps can find."""
    given = plain(move, view)
    for sets in range(_DEEPEST if move and not move.taken else 0):
        found = view.solve(hold=given.rack, sets=sets)
        if found.tiles == given.tiles:
            ways = [plain(found, view), given]
            return ways[0] if sets <= 1 else min(ways, key=lambda way: way.sets_apart)
    return given


def _no_quicker_than_a_user(player: Strategy) -> Strategy:
    """Under a clock, a Game times a user's move at the default pace, whoever suggested it."""
    limits = limits_of(player)
    pace = {name: max(usual, float(limits[name] or 0)) for name, usual in DEFAULT_PACE.items()}
    return Strategy(player.name, **dict(player.parameters) | pace)


def _not_part_of_another(plays: list[Move]) -> list[Move]:
    """Return the plays that use the rack in a way of their own, such as a joker in another set."""
    bags = [Counter(play.tiles) for play in plays]
    kept: list[int] = []
    for index in sorted(range(len(plays)), key=lambda index: -len(plays[index].tiles)):
        if not any(bags[index] <= bags[other] for other in kept):
            kept.append(index)
    return [plays[index] for index in kept]


def how(move: Move) -> str:
    """Name a play's techniques, and say how hard it is."""
    apart = move.sets_apart
    effort = f"{apart or 'no'} set{'s' * (apart > 1)} taken apart"
    return f"{', '.join(move.techniques).replace('_', ' ')}; {effort}".removeprefix("; ")


def plain_reason(best: Move, weighed: Sequence[Move], view: View) -> str:
    """Say what sets the best move apart from the others, or nothing if that is not plain."""
    plays = [move for move in weighed if move]
    if not plays and view.solve():
        return "Every play is beyond your limits."
    if not plays:
        return "There is no play to make." if view.opened else "There is no opening to make."
    if not best.rack:
        return "It goes out."
    keeps = _jokers(best) < max(map(_jokers, plays))
    if not best:
        if all(map(_jokers, plays)):
            return "It keeps a joker, which every play would use up."
        return "It holds back tiles that could be laid."
    if keeps:
        return "It keeps a joker." if view.opened else "It opens, and keeps a joker."
    if not view.opened:
        return "It opens."
    if len(weighed) == 1:
        return "The rules oblige a play."
    spare = max(len(move.tiles) for move in plays) - len(best.tiles)
    return "It holds back tiles that could be laid." if spare else "It lays the most tiles."


def _jokers(move: Move) -> int:
    return sum(not tile.number for tile in move.tiles)
