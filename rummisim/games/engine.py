"""What each family of games provides: an engine that drives its kernel, and positions."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numba.extending import is_jitted
from numpy.typing import NDArray

from rummisim._core.batches import DEALING, LOG_FULL, NEEDS_MOVE, PAUSED
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import Bot, Policy
from rummisim.positions.bridge.conversion import new_records

Rows = NDArray[np.void]
Recorded = tuple[str, ...]  # those of "turns", "tiles" and "moves" that a run keeps, in that order


class Log(NamedTuple):
    """The array in which a kernel writes the rows of a table that is recorded."""

    row: np.dtype[Any]
    size: int


class BaseEngine(ABC):
    """Plays the games of one run. Not to be shared between threads, except to `stop` it."""

    BATCH: ClassVar[np.dtype[Any]]
    ROWS: ClassVar[tuple[np.dtype[Any], np.dtype[Any]]]  # of a game and of a player
    LOGS: ClassVar[dict[str, Log]]  # in the order in which the kernel takes them

    def __init__(
        self, settings: Settings, *, recorded: Recorded = (), pauses: bool = False
    ) -> None:
        self.settings = settings
        self.recorded: dict[str, list[Rows]] = {name: [] for name in recorded}
        self.logs = {
            name: np.zeros(log.size * (name in recorded), log.row)
            for name, log in self.LOGS.items()
        }
        self.batch_row = new_records(self.BATCH)
        self.batch = batch = self.batch_row[0]
        batch["seed"], batch["rotates"], batch["pauses"] = settings.seed, settings.rotate, pauses
        self._prepare()

    @staticmethod
    def unknown_columns(settings: Settings) -> frozenset[str]:
        """Return the fields of its rows that a run with these settings does not fill in."""
        return frozenset()

    @abstractmethod
    def _prepare(self) -> None:
        """Ready the family's own part of the batch."""

    @abstractmethod
    def _resume(self, games: Rows, players: Rows) -> int:
        """Call the kernel, make any move that it needs from Python, and return its status."""

    def ask_bot(self, view: Any, turn: int, write: Callable[[object], None]) -> None:
        """Have the user's bot in a view's seat answer it, and `write` that for the kernel."""
        game = int(self.batch["index"])
        bot: Any = self.settings.seated(game)[view.seat].strategy
        try:
            write(bot.function(view))
        except Exception as error:
            raise bot_error(self.settings, game, turn, view.seat, error) from error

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

    def take_rows(self) -> dict[str, list[Rows]]:
        """Return, by table and in parts, the rows recorded since the last call."""
        taken, self.recorded = self.recorded, {name: [] for name in self.recorded}
        return taken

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
                for name, parts in self.recorded.items():
                    if written := batch[f"{name}_written"]:
                        parts.append(self.logs[name][:written].copy())
                        batch[f"{name}_written"] = 0
                if status != LOG_FULL:
                    return


class Family(NamedTuple):
    """How one kind of game is played.

    Among its engine's rows, a game's has at least `turns`, `blocked`, `winner` (negative for
    nobody) and `fingerprint`. A player's has `score`, and may have `opening_turn` (0 for never). A
    turn's has `game`, `turn` and `seat`.
    """

    engine: type[BaseEngine]
    # Returns the settings with their deal in plain form, or raises what the game cannot take.
    checked: Callable[[Settings], Settings]
    first_position: Callable[[Settings, int], Any]  # of the game with an index
    play_again: Callable[[Settings, int], tuple[Any, int]]  # its replay and its fingerprint
    replay_of: Callable[..., Any]  # some positions, and by name the fields that every replay has

    def replay(self, positions: Sequence[Any], seed: int, index: int, labels: Sequence[str]) -> Any:
        last = positions[-1]
        heading = {"game": index, "seed": seed, "rules": last.rules, "strategies": labels}
        result = {"winner": last.winner, "scores": last.scores, "_positions": positions}
        return self.replay_of(positions, **heading, **result)


def check_off_table(player: Policy, game: str, strategies: Collection[str], task: str) -> None:
    """Refuse a player that a game without Rummikub's table cannot seat."""
    if isinstance(player, Bot):
        if is_jitted(player.function):
            raise ValueError(
                f"bots for {game} run as plain Python; remove @numba.njit from {player}"
            )
    elif player.name not in strategies:
        raise ValueError(
            f"{player.name} is a way to play on Rummikub's table, and cannot {task}; "
            f"the strategies of {game} are {', '.join(strategies)}"
        )
    elif player.parameters:
        raise ValueError(f"{player.name} takes no parameters in {game}, got {player}")


class BotError(ValueError):
    """A player made an illegal move or raised an exception."""


def bot_error(settings: Settings, game: int, turn: int, seat: int, cause: object) -> BotError:
    """Return the error for a cause, which is an exception or its text. Turns count from 1."""
    kind = "" if isinstance(cause, ValueError | str) else f"{type(cause).__name__}: "
    player = settings.labels(int(game))[seat]
    return BotError(
        f"game {game}, seed {settings.seed}, turn {turn}, seat {seat} ({player}): {kind}{cause}"
    )


class PackedPosition:
    """A moment at which a player is to move, or the end. It never changes, and it pickles.

    It holds the bytes of a `STATE` record, and its `_arguments` make it again. Every family's has
    the properties that `Game` documents, a `view`, and the position `after` a bot's answer to that.
    """

    STATE: ClassVar[np.dtype[Any]]
    _arguments: tuple[Any, ...]

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        return _unpickled, (type(self), _layout_of(self.STATE), *self._arguments)


@cache
def _layout_of(state: np.dtype[Any]) -> int:
    """A position's bytes mean something only to the kernels that wrote them."""
    return zlib.crc32(str(state).encode())


def _unpickled(kind: Any, layout: int, *arguments: Any) -> Any:
    if layout != _layout_of(kind.STATE):
        raise ValueError(
            "this game was pickled by another version of rummisim; load it with that version"
        )
    return kind(*arguments)
