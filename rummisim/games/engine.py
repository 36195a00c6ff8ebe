"""Driving a family's `play_games` kernel from Python."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from rummisim._core.batches import DEALING, NEEDS_MOVE, PAUSED, TURNS_FULL
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import Bot
from rummisim.positions.bridge.memory import new_records

Rows = NDArray[np.void]


class BaseEngine(ABC):
    """Plays the games of one run. Not to be shared between threads, except to `stop` it.

    `turns` holds the turns recorded since the caller last cleared the list.
    """

    BATCH: ClassVar[np.dtype[Any]]
    ROWS: ClassVar[tuple[np.dtype[Any], np.dtype[Any], np.dtype[Any]]]  # game, player and turn
    TURN_BUFFER: ClassVar[int]  # rows

    def __init__(
        self, settings: Settings, *, record_turns: bool = False, pauses: bool = False
    ) -> None:
        self.settings = settings
        self.turns: list[Rows] = []
        self.turn_buffer = np.zeros(self.TURN_BUFFER * record_turns, self.ROWS[2])
        self.batch_row = new_records(self.BATCH)
        self.batch = batch = self.batch_row[0]
        batch["seed"], batch["rotates"], batch["pauses"] = settings.seed, settings.rotate, pauses
        self._prepare()

    @abstractmethod
    def _prepare(self) -> None:
        """Ready the family's own part of the batch."""

    @abstractmethod
    def _resume(self, games: Rows, players: Rows) -> int:
        """Call the kernel, make any move that it needs from Python, and return its status."""

    def bot_at(self, seat: int) -> Callable[..., Any]:
        """Return the function of the user's bot in a seat of the game in play."""
        bot = self.settings.seated(int(self.batch["index"]))[seat].strategy
        assert isinstance(bot, Bot) and bot.function is not None
        return bot.function

    def stop(self) -> None:
        self.batch["stop"] = True

    def new_rows(self, count: int) -> tuple[Rows, Rows]:
        seats = self.settings.rules.players
        return np.zeros(count, self.ROWS[0]), np.zeros((count, seats), self.ROWS[1])

    def play(self, first: int, count: int, stride: int = 1) -> tuple[Rows, Rows]:
        """Return the rows of `count` games from `first`, `stride` apart: by game, and by seat."""
        games, players = self.new_rows(count)
        for _ in self.steps(first, games, players, stride):
            pass
        return games, players

    def steps(
        self, first: int, games: Rows, players: Rows, stride: int = 1, phase: int = DEALING
    ) -> Iterator[None]:
        """Fill in the rows. An engine that pauses yields after each deal and each move."""
        batch = self.batch
        batch["index"], batch["stride"] = first, stride
        batch["games_written"], batch["phase"] = 0, phase
        while True:
            status = self._resume(games, players)
            if status == PAUSED:
                yield
            elif status != NEEDS_MOVE:
                if batch["turns_written"]:
                    self.turns.append(self.turn_buffer[: batch["turns_written"]].copy())
                    batch["turns_written"] = 0
                if status != TURNS_FULL:
                    return
