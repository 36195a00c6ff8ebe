"""Seating the players of imagined games, and telling the playouts what a view shows of them."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

from rummisim.advice.clues import pack_clues
from rummisim.games.rummikub.ladder import TRAINED
from rummisim.games.rummikub.playouts import Lineup, Playouts, playouts_by, seated
from rummisim.games.view import View
from rummisim.rules import Rules

DEFAULT_PLAYER = "family"
_MAY_HOLD_BACK = ("random", "hoarder", *TRAINED)


def playouts_for(view: View, lineup: Lineup, threads: int = 1) -> Playouts:
    playouts = playouts_by(lineup)
    playouts.begin(view, threads)
    for index, seat in enumerate(playouts.seats):
        if index != view.seat:
            # A player that reasons about the whole game cannot be shown part of a rack.
            name, habits = lineup[index].strategy.name, dict(lineup[index].strategy.parameters)
            pack_clues(seat, index, view, playouts.start["public"], infers=name != "master")
            seat["lays_what_it_can"] = name not in _MAY_HOLD_BACK and not habits.get("hoard")
    return playouts


def lineup_of(player: Any, rivals: Any, seat: int, own_rules: Sequence[Rules]) -> Lineup:
    """Seat the players. `rivals` is one for all, or one each beginning with the next seat."""
    players = len(own_rules)
    player, rivals = (DEFAULT_PLAYER if each is None else each for each in (player, rivals))
    others = [rivals] if isinstance(rivals, str) or not isinstance(rivals, Iterable) else [*rivals]
    if len(others) not in (1, players - 1) or isinstance(rivals, Set | Mapping):
        raise ValueError(
            f"got {len(others)} strategies for {players - 1} rivals; give one for all, or a list "
            "with one each, beginning with the next to move"
        )
    in_turn = [player, *others * (players - 1 if len(others) == 1 else 1)]
    return tuple(
        seated(in_turn[(each - seat) % players], rules) for each, rules in enumerate(own_rules)
    )


def recorded_rivals(texts: Sequence[str]) -> list[str] | None:
    """Return the rivals that a record names, if any, with `expert` standing in for `search`."""
    return ["expert" if text.startswith("search") else text for text in texts] or None


def names_from(seat: int, lineup: Lineup) -> list[str]:
    return [str(each.strategy) for each in (*lineup[seat:], *lineup[:seat])]
