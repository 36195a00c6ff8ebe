"""Saying in plain words what a move does."""

from collections.abc import Sequence

from rummisim.games.view import View
from rummisim.positions.solver import Move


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
