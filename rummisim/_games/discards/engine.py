"""One thread's machinery for a discard game."""

from collections.abc import Iterator

import numpy as np

from rummisim._bridge.records import new_records
from rummisim._core.compiler.jit import address_of
from rummisim._core.discards import batch as core
from rummisim._core.discards.game import GAME_ROW, MAX_TURNS, PLAYER_ROW
from rummisim._core.discards.players import decide
from rummisim._core.discards.view import IN_PYTHON, VIEW
from rummisim._games.bot_errors import bot_error
from rummisim._games.discards.conversion import prepare_view
from rummisim._games.discards.settings import STRATEGIES, prepare_dealer
from rummisim._games.discards.views import ask_bot
from rummisim._games.settings import Settings
from rummisim.strategies import Bot, check_playable

_TURN_BUFFER = 64 * MAX_TURNS


class Engine:
    """Plays the games of one run. Not to be shared between threads, except to `stop` it."""

    def __init__(
        self, settings: Settings, *, record_turns: bool = False, pauses: bool = False
    ) -> None:
        self._settings = settings
        self.turns: list[core.Rows] = []
        self.turn_buffer = np.zeros(_TURN_BUFFER if record_turns else 0, core.TURN_ROW)
        self._batch = batch = new_records(core.BATCH)[0]
        batch["seed"], batch["rotates"], batch["pauses"] = settings.seed, settings.rotate, pauses
        batch["decide"] = address_of(decide, VIEW)
        self.game = batch["game"]
        prepare_view(self.game["seen"], settings.rules)
        prepare_dealer(self.game, settings.deal, settings.rules)
        for index, player in enumerate(settings.lineup):
            check_playable(player)
            batch["lineup"][index] = (
                IN_PYTHON if isinstance(player, Bot) else STRATEGIES[player.name]
            )

    def stop(self) -> None:
        self._batch["stop"] = True

    def play(self, first: int, count: int, stride: int = 1) -> tuple[core.Rows, core.Rows]:
        """Return the rows of `count` games from `first`, `stride` apart: by game, and by seat."""
        games = np.zeros(count, GAME_ROW)
        players = np.zeros((count, self._settings.rules.players), PLAYER_ROW)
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
            status = core.play_games(batch, games, players, self.turn_buffer)
            if status == core.PAUSED:
                yield
            elif status == core.NEEDS_MOVE:
                self._ask()
            else:
                if batch["turns_written"]:
                    self.turns.append(self.turn_buffer[: batch["turns_written"]].copy())
                    batch["turns_written"] = 0
                if status != core.TURNS_FULL:
                    return

    def _ask(self) -> None:
        index, view = int(self._batch["index"]), self.game["seen"]
        bot = self._settings.seated(index)[view["seat"]]
        assert isinstance(bot, Bot) and bot.function is not None
        try:
            ask_bot(bot.function, self.game, self._settings.rules)
        except Exception as error:
            raise bot_error(
                self._settings, index, view["turns"] + 1, view["seat"], error
            ) from error
