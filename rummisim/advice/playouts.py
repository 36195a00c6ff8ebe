"""Readying the playout kernel for some players and a view."""

from collections.abc import Iterable, Mapping, Sequence, Set
from functools import lru_cache
from threading import get_ident
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rummisim._core.rummikub import requests
from rummisim._core.rummikub.playouts import MOVE, OUTCOME, PLAYOUTS, play_out
from rummisim._core.rummikub.view import NO_KEY, VIEW
from rummisim.advice.clues import pack_clues
from rummisim.games.players import Player
from rummisim.games.rummikub.desks import Desk
from rummisim.games.rummikub.handicaps import with_opening
from rummisim.games.rummikub.preparing import prepare_game
from rummisim.games.strategies import Strategy, as_player, prepare_strategy
from rummisim.games.view import View
from rummisim.positions.bridge import conversion
from rummisim.positions.bridge.memory import new_records
from rummisim.positions.solver import Move
from rummisim.rules import Rules

# Two options that are no Move: the choice of the seat's own strategy, and a play out of time.
Trial = Move | Literal["own", "fails"]
Outcomes = NDArray[np.void]

_DEALS_A_CALL = 16  # so that Ctrl-C is heard


class Seat(NamedTuple):
    """Who plays a seat's turns, and by which rules: a handicap can change its opening."""

    strategy: Strategy
    rules: Rules


Lineup = tuple[Seat, ...]


class Playouts:
    """Plays out one view at a time. Not to be shared between threads."""

    def __init__(self, lineup: Lineup) -> None:
        rules = max((seat.rules for seat in lineup), key=lambda own: own.opening_points)
        self._work, self._desk = new_records(PLAYOUTS)[0], Desk(rules, None)
        game, different = self._work["game"], list(dict.fromkeys(lineup))
        prepare_game(game, rules)
        self._views = new_records(VIEW, len(different))
        for view, seated in zip(self._views, different, strict=True):
            game["tracks_layout"] |= prepare_strategy(view, *seated)
        self._lineup = lineup
        self._seats = self._work["rivals"]["seats"][: rules.players]
        for seat, seated in zip(self._seats, lineup, strict=True):
            seat["view_index"] = different.index(seated)

    def begin(self, view: View) -> None:
        requests.unpack_view(self._desk.record, view._packed)
        for index, seat in enumerate(self._seats):
            seat["known_count"] = seat["clue_count"] = 0
            if index != view.seat:
                # A player that reasons about the whole game cannot be shown part of a rack.
                infers = self._lineup[index].strategy.name != "master"
                pack_clues(seat, index, view, self._desk.seen["public"], infers=infers)

    def play(self, trials: Sequence[Trial], seed: int, deals: range) -> Outcomes:
        """Return the seat's `win` and `score`, by deal and trial."""
        moves, outcomes = np.zeros(len(trials), MOVE), np.zeros((len(deals), len(trials)), OUTCOME)
        river = self._desk.seen["public"]["river_size"]
        for record, trial in zip(moves, trials, strict=True):
            if isinstance(trial, str):
                record["is_own" if trial == "own" else "fails"] = True
            elif trial:
                record["play"] = conversion.pack_bag(trial.tiles)
                record["key"] = river - len(trial.taken) if trial.taken else NO_KEY
                conversion.pack_layout(record["layout"], trial.table)
        for done in range(0, len(deals), _DEALS_A_CALL):
            part = outcomes[done : done + _DEALS_A_CALL]
            play_out(self._work, self._desk.seen, self._views, moves, seed, deals[done], part)
        return outcomes


def playouts_for(view: View, lineup: Lineup) -> Playouts:
    playouts = _playouts(lineup, get_ident())
    playouts.begin(view)
    return playouts


def lineup_of(player: Any, rivals: Any, seat: int, own_rules: Sequence[Rules]) -> Lineup:
    """Seat the players. `rivals` is one for all, or one each beginning with the next seat."""
    players = len(own_rules)
    others = [rivals] if isinstance(rivals, str) or not isinstance(rivals, Iterable) else [*rivals]
    if len(others) not in (1, players - 1) or isinstance(rivals, Set | Mapping):
        raise ValueError(
            f"got {len(others)} strategies for {players - 1} rivals; give one for all, or a list "
            "with one each, beginning with the next to move"
        )
    in_turn = [player, *others * (players - 1 if len(others) == 1 else 1)]
    return tuple(
        _seated(in_turn[(each - seat) % players], rules) for each, rules in enumerate(own_rules)
    )


def names_from(seat: int, lineup: Lineup) -> list[str]:
    return [str(each.strategy) for each in (*lineup[seat:], *lineup[:seat])]


def _seated(given: Any, rules: Rules) -> Seat:
    strategy = as_player(given.strategy if isinstance(given, Player) else given)
    if not isinstance(strategy, Strategy):
        raise ValueError(f"games are played out by built-in strategies, and {strategy} is a bot")
    if strategy.name == "search":
        raise ValueError("search plays games out at every turn, and is too slow here; use expert")
    points = given.opening_points if isinstance(given, Player) else None
    return Seat(strategy, rules if points is None else with_opening(rules, points))


@lru_cache(maxsize=8)
def _playouts(lineup: Lineup, thread: int) -> Playouts:
    return Playouts(lineup)
