"""Playing games between built-in strategies and kernels that are not on the ladder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import rummisim as rs
from rummisim._core.compiler.jit import Record, address_of, entry_point
from rummisim._core.rules import MAX_PLAYERS
from rummisim._core.rummikub.game import GAME, deal, show
from rummisim._core.rummikub.turns import step
from rummisim._core.rummikub.view import VIEW, choose
from rummisim._core.tiles import CODES, copy
from rummisim.games.rummikub.ladder import prepare_game, prepare_plain
from rummisim.games.strategies import as_player, limits_of, prepare_strategy
from rummisim.positions.bridge.conversion import new_records
from rummisim.positions.deals import pack_deal

Integers = NDArray[np.int64]

# What a learner may note down, but never decide by.
WITNESS = np.dtype([("game", np.int64), ("racks", np.int8, (MAX_PLAYERS, CODES))], align=True)


@dataclass(frozen=True, eq=False)
class Guest:
    """A kernel of a view and of its own memory, which is an array of one record."""

    kernel: Callable[[Record, Record], None]
    memory: NDArray[np.void]


@dataclass(frozen=True)
class Outcomes:
    """By game and seat: the place in the lineup, whether it won, and its score."""

    places: Integers
    won: NDArray[np.bool_]
    scores: Integers


class Arena:
    """A table whose seats rotate from game to game, as those of `rs.simulate` do."""

    def __init__(self, rules: rs.Rules, lineup: Sequence[str | Guest]) -> None:
        self.rules, self.lineup = rules, lineup
        self._game = new_records(GAME)[0]
        prepare_game(self._game, rules)
        pack_deal(self._game["dealer"], rs.Deal(), rules)
        self.views = new_records(VIEW, len(lineup))
        for view, player in zip(self.views, lineup, strict=True):
            self._game["tracks_layout"] |= self._seat(view, player)

    def _seat(self, view: Record, player: str | Guest) -> bool:
        if isinstance(player, str):
            strategy: Any = as_player(player)
            return prepare_strategy(view, strategy, self.rules)
        view["player"]["address"] = address_of(player.kernel, VIEW, player.memory.dtype)
        view["player"]["memory"] = player.memory.ctypes.data
        limits = limits_of(rs.Strategy("master"))  # so that a clock binds it too
        return prepare_plain(view, player.memory, limits, self.rules)

    def play(self, games: range, seed: int, witness: Record = None) -> Outcomes:
        """Play games with consecutive numbers, showing the true racks to any `witness`."""
        players = self.rules.players
        winners, scores = np.zeros(len(games), np.int64), np.zeros((len(games), players), np.int64)
        witness = new_records(WITNESS)[0] if witness is None else witness
        _play(self._game, self.views, witness, seed, games.start, winners, scores)
        seats, teams = np.arange(players), self.rules.sides
        won = (seats - winners[:, None]) % teams == 0
        return Outcomes((np.array(games)[:, None] + seats) % players, won, scores)


@entry_point
def _play(
    game: Record,
    views: NDArray[np.void],
    witness: Record,
    seed: int,
    first: int,
    winners: Integers,
    scores: Integers,
) -> None:
    state, players = game.state, game.rules.players
    for number in range(len(winners)):
        deal(game, seed, first + number)
        witness.game = number
        while not state.over:
            place = (state.public.seat + first + number) % players
            for seat in range(players):
                copy(witness.racks[seat], state.racks[seat])
            show(game, views[place])
            choose(views[place])
            step(game, views[place])
        winners[number] = state.winner
        for seat in range(players):
            scores[number, seat] = state.scores[seat]
