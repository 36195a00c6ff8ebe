"""Playing a position to its end many times, with built-in strategies in every seat."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from threading import get_ident
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rummisim._base.checks import whole_number
from rummisim._base.resources import usable_cores
from rummisim._core.rummikub import requests
from rummisim._core.rummikub.playouts import MOVE, OUTCOME, PLAYOUTS, play_out
from rummisim._core.rummikub.view import NO_KEY, VIEW
from rummisim.games.rummikub.desks import Desk
from rummisim.games.rummikub.handicaps import with_opening
from rummisim.games.rummikub.ladder import prepare_game
from rummisim.games.strategies import Player, Strategy, as_player, prepare_strategy
from rummisim.games.view import View
from rummisim.positions.bridge import conversion
from rummisim.positions.bridge.conversion import new_records
from rummisim.positions.solver import Move
from rummisim.rules import Rules
from rummisim.tiles import Tile

# Two options that are no Move: the choice of the seat's own strategy, and a play out of time.
Trial = Move | Literal["own", "fails"]
Outcomes = NDArray[np.void]

_GAMES_A_CALL = 32  # so that Ctrl-C is heard, and threads end together
_MOST_THREADS = 16  # a position has too little work for more


class Seat(NamedTuple):
    """Who plays a seat's turns, and by which rules: a handicap can change its opening."""

    strategy: Strategy
    rules: Rules


Lineup = tuple[Seat, ...]


class _Worker:
    """One thread's game, and a view for each different player."""

    def __init__(self, lineup: Lineup, rules: Rules) -> None:
        self.row, different = new_records(PLAYOUTS), list(dict.fromkeys(lineup))
        self.work, self.views = self.row[0], new_records(VIEW, len(different))
        game = self.work["game"]
        prepare_game(game, rules)
        for view, seated in zip(self.views, different, strict=True):
            game["tracks_layout"] |= prepare_strategy(view, *seated)
        for index, seated in enumerate(lineup):
            self.work["rivals"]["seats"][index]["view_index"] = different.index(seated)
            game["dealer"]["openings"][index] = max(1, seated.rules.opening_points)


class Playouts:
    """Plays out one view at a time. Not to be shared between threads, though it starts its own.

    After `begin`, the hidden tiles are a fair shuffle. Clues written in `seats` can narrow that.
    """

    def __init__(self, lineup: Lineup) -> None:
        self._lineup, self._threads = lineup, 1
        self._rules = max((seat.rules for seat in lineup), key=lambda own: own.opening_points)
        self._desk, self._workers = Desk(self._rules, None), [_Worker(lineup, self._rules)]
        self.start, self.work = self._desk.seen, self._workers[0].work
        self.seats = self.work["rivals"]["seats"][: len(lineup)]

    def begin(self, view: View, threads: int, hidden: Sequence[Tile] = ()) -> None:
        """Set the position. Given the `hidden` racks and then the pool, shuffle only the pool."""
        requests.unpack_view(self._desk.record, view._packed)
        self._threads, rivals = threads, self.work["rivals"]
        self.seats["known_count"] = self.seats["clue_count"] = 0
        rivals["hidden_count"] = len(hidden)
        rivals["hidden"][: len(hidden)] = [conversion.code(tile) for tile in hidden]
        self.start["unseen"] = 0 if hidden else conversion.pack_bag(view.unseen)

    def play(self, trials: Sequence[Trial], seed: int, deals: range) -> Outcomes:
        """Return the seat's `win` and `score`, and the `winner`, by deal and trial."""
        moves, outcomes = self._packed(trials), np.zeros((len(deals), len(trials)), OUTCOME)
        size = max(1, _GAMES_A_CALL // max(1, len(trials)))
        parts = range(0, len(deals), size)
        waiting = iter(parts)

        def work(worker: _Worker) -> None:
            try:
                for first in waiting:
                    found, start = outcomes[first : first + size], self._desk.seen_row
                    play_out(worker.row, start, worker.views, moves, seed, deals[first], found)
            finally:
                for _ in waiting:  # after an error or Ctrl-C, leave the others nothing to do
                    pass

        with ThreadPoolExecutor(self._threads) as pool:
            helping = [pool.submit(work, each) for each in self._helpers(len(parts))]
            work(self._workers[0])
            for future in helping:
                future.result()
        return outcomes

    def _helpers(self, parts: int) -> Iterator[_Worker]:
        for index in range(1, min(self._threads, parts)):
            if index == len(self._workers):
                self._workers.append(_Worker(self._lineup, self._rules))
            self._workers[index].work["rivals"] = self.work["rivals"]
            yield self._workers[index]

    def _packed(self, trials: Sequence[Trial]) -> NDArray[np.void]:
        moves, river = np.zeros(len(trials), MOVE), self.start["public"]["river_size"]
        for record, trial in zip(moves, trials, strict=True):
            if isinstance(trial, str):
                record["is_own" if trial == "own" else "fails"] = True
            elif trial:
                record["play"] = conversion.pack_bag(trial.tiles)
                record["key"] = river - len(trial.taken) if trial.taken else NO_KEY
                conversion.pack_layout(record["layout"], trial.table)
        return moves


def playouts_by(lineup: Lineup) -> Playouts:
    return _playouts(lineup, get_ident())


def seated(given: Any, rules: Rules) -> Seat:
    """Return the seat of a strategy or a Player, or raise ValueError if it cannot play out."""
    strategy = as_player(given.strategy if isinstance(given, Player) else given)
    if not isinstance(strategy, Strategy):
        raise ValueError(f"games are played out by built-in strategies, and {strategy} is a bot")
    if not can_play_out(strategy):
        raise ValueError("search plays games out at every turn, and is too slow here; use expert")
    points = given.opening_points if isinstance(given, Player) else None
    return Seat(strategy, rules if points is None else with_opening(rules, points))


def can_play_out(player: object) -> bool:
    return isinstance(player, Strategy) and player.name != "search"


def checked_threads(threads: int | None) -> int:
    wanted = usable_cores() if threads is None else whole_number("threads", threads, 1, 4096)
    return min(wanted, _MOST_THREADS)


@lru_cache(maxsize=8)
def _playouts(lineup: Lineup, thread: int) -> Playouts:
    return Playouts(lineup)
