"""One thread's game machinery: the kernels' records, set up for a run."""

from collections.abc import Iterator

import numpy as np

from rummisim._bridge.records import new_records
from rummisim._core.compiler.jit import Record
from rummisim._core.rummikub import batch as core
from rummisim._core.rummikub.view import VIEW
from rummisim._games.bot_errors import BotError, bot_error
from rummisim._games.rummikub.adapters import prepare_player
from rummisim._games.rummikub.handicaps import own_rules, pack_seating, table_rules
from rummisim._games.rummikub.movers import Mover, prepare_game
from rummisim._games.rummikub.positions import fault_text
from rummisim._games.settings import Settings
from rummisim.deals import pack_deal
from rummisim.strategies import Bot, Player

_TURN_BUFFER = 16 * core.MAX_TURNS


class Engine:
    """Plays the games of one run. Not to be shared between threads, except to `stop` it."""

    def __init__(
        self, settings: Settings, *, record_turns: bool = False, pauses: bool = False
    ) -> None:
        self.settings = settings
        self.turns: list[core.Rows] = []
        self._turn_buffer = np.zeros(_TURN_BUFFER if record_turns else 0, core.TURN_ROW)
        self._batch = new_records(core.BATCH)[0]
        self._batch["seed"], self._batch["rotates"] = settings.seed, settings.rotate
        self._batch["pauses"] = pauses
        self.game = self._batch["game"]
        self.state = self.game["state"]
        prepare_game(self.game, table_rules(settings))
        self.game["tracks_layout"] |= pauses
        pack_deal(self.game["dealer"], settings.deal, settings.rules)
        self._batch["has_handicaps"] = any(settings.handicaps())
        for shift in range(settings.rules.players * any(settings.handicaps())):
            pack_seating(self._batch["dealers"][shift], settings, shift)

        # Seats with the same built-in player share a view. A user's bot gets one for each seat,
        # so that nothing of another rack is ever in memory that it can reach.
        self._views = new_records(VIEW, len(settings.lineup))
        self._movers: list[Mover] = []
        for index, player in enumerate(settings.lineup):
            self._seat(index, player)

    def _seat(self, index: int, player: Player) -> None:
        entry, players = self._batch["lineup"][index], self.settings.described
        alike = players.index(players[index]) if players else self.settings.lineup.index(player)
        first = entry["view_index"] = index if isinstance(player, Bot) else alike
        if first == index:
            rules = own_rules(self.settings, index)
            self._movers.append(prepare_player(self._views[index], player, rules))
        else:
            self._movers.append(self._movers[first])
        entry["address"] = self._movers[index].address
        self.game["tracks_layout"] |= self._movers[index].needs_layout

    def stop(self) -> None:
        self._batch["stop"] = True

    def play(self, first: int, count: int, stride: int = 1) -> tuple[core.Rows, core.Rows]:
        """Return the rows of `count` games from `first`, `stride` apart: by game, and by seat."""
        games = np.zeros(count, core.GAME_ROW)
        players = np.zeros((count, self.settings.rules.players), core.PLAYER_ROW)
        for _ in self.steps(first, games, players, stride):
            pass
        return games, players

    def steps(
        self, first: int, games: core.Rows, players: core.Rows, stride: int = 1
    ) -> Iterator[None]:
        """Fill in the rows. An engine that pauses yields after each deal and each turn."""
        batch = self._batch
        batch["index"], batch["games_written"], batch["phase"] = first, 0, core.DEALING
        batch["stride"] = stride
        while True:
            status = self._resume(games, players)
            if status == core.PAUSED:
                yield
            elif status == core.ILLEGAL_MOVE:
                view, rules = self._view_to_move(), self.settings.rules
                raise self._error(fault_text(batch["fault"], view, rules))
            elif status != core.NEEDS_MOVE:
                if batch["turns_written"]:
                    self.turns.append(self._turn_buffer[: batch["turns_written"]].copy())
                    batch["turns_written"] = 0
                if status != core.TURNS_FULL:
                    return

    def _resume(self, games: core.Rows, players: core.Rows) -> int:
        try:
            status = core.play_games(self._batch, self._views, games, players, self._turn_buffer)
            if status == core.NEEDS_MOVE:
                move = self._movers[self._player_to_move()].function
                assert move is not None
                move(self._view_to_move())
        except Exception as error:
            raise self._error(error) from error
        return status

    def _player_to_move(self) -> int:
        shift = self._batch["index"] if self.settings.rotate else 0
        return int((self.state["public"]["seat"] + shift) % self.settings.rules.players)

    def _view_to_move(self) -> Record:
        return self._views[self._batch["lineup"][self._player_to_move()]["view_index"]]

    def _error(self, cause: object) -> BotError:
        game, public = self._batch["index"], self.state["public"]
        return bot_error(self.settings, game, public["turns"] + 1, public["seat"], cause)
