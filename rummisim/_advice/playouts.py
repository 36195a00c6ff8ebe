"""Readying the playout kernel for some players and a view."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from threading import get_ident
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from rummisim._advice.clues import pack_clues
from rummisim._bridge import conversion
from rummisim._bridge.records import new_records
from rummisim._core.rummikub import requests
from rummisim._core.rummikub.playouts import MOVE, OUTCOME, PLAYOUTS, play_out
from rummisim._core.rummikub.view import NO_KEY, VIEW
from rummisim._games.rummikub.desks import Desk
from rummisim._games.rummikub.movers import prepare_game, prepare_strategy
from rummisim.rules import Rules
from rummisim.solver import Move
from rummisim.strategies import Strategy, as_player
from rummisim.views import View

# Beside a Move: what the seat's own strategy chooses, and a play that runs out of time.
Trial = Move | Literal["own", "fails"]
Outcomes = NDArray[np.void]

_DEALS_A_CALL = 16  # so that Ctrl-C is heard


class Playouts:
    """Plays out one view at a time. Not to be shared between threads."""

    def __init__(self, rules: Rules, lineup: tuple[Strategy, ...]) -> None:
        self._work, self._desk = new_records(PLAYOUTS)[0], Desk(rules, None)
        game, different = self._work["game"], list(dict.fromkeys(lineup))
        prepare_game(game, rules)
        self._views = new_records(VIEW, len(different))
        movers = [
            prepare_strategy(view, strategy, rules)
            for view, strategy in zip(self._views, different, strict=True)
        ]
        game["tracks_layout"] |= any(mover.needs_layout for mover in movers)
        self._seats = self._work["rivals"]["seats"][: rules.players]
        for seat, strategy in zip(self._seats, lineup, strict=True):
            seat["view_index"] = different.index(strategy)
            seat["address"] = movers[seat["view_index"]].address

    def begin(self, view: View) -> None:
        requests.unpack_view(self._desk.record, view._packed)
        for index, seat in enumerate(self._seats):
            seat["known_count"] = seat["clue_count"] = 0
            if index != view.seat:
                # A player that reasons about the whole game cannot be shown part of a rack.
                own = self._views[seat["view_index"]]
                infers = not own["reads_history"] and not own["thinker"]["address"]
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


def playouts_for(view: View, lineup: tuple[Strategy, ...]) -> Playouts:
    playouts = _playouts(view.rules, lineup, get_ident())
    playouts.begin(view)
    return playouts


def lineup_of(player: Any, rivals: Any, seat: int, rules: Rules) -> tuple[Strategy, ...]:
    """Return a strategy for each seat. `rivals` is one for all, or one each from the next seat."""
    listed = isinstance(rivals, Iterable) and not isinstance(rivals, str)
    others = [_built_in(rival) for rival in (rivals if listed else [rivals])]
    if len(others) not in (1, rules.players - 1):
        raise ValueError(
            f"got {len(others)} strategies for {rules.players - 1} rivals; give one for all, or "
            "one each, beginning with the next to move"
        )
    in_turn = [_built_in(player), *others * (rules.players - 1 if len(others) == 1 else 1)]
    return tuple(in_turn[(each - seat) % rules.players] for each in range(rules.players))


def _built_in(given: Any) -> Strategy:
    strategy = as_player(getattr(given, "strategy", given))
    if not isinstance(strategy, Strategy):
        raise ValueError(f"games are played out by built-in strategies, and {strategy} is a bot")
    return strategy


@lru_cache(maxsize=8)
def _playouts(rules: Rules, lineup: tuple[Strategy, ...], thread: int) -> Playouts:
    return Playouts(rules, lineup)
