"""The three kinds of game, and what a run needs from each. Each is imported on first use."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Protocol, cast

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from rummisim._games.settings import Settings
    from rummisim.rules import Rules

Rows = NDArray[np.void]

_MODULES = {"rummikub": "rummisim._games.rummikub.family", "dice": "rummisim._games.dice"}
_DISCARD_GAMES = "rummisim._games.discards"


class GameEngine(Protocol):
    """Plays the games of one run. Not to be shared between threads, except to `stop` it."""

    turns: list[Rows]  # those recorded since the caller last cleared the list

    def __init__(self, settings: Settings, *, record_turns: bool = False) -> None: ...

    def play(self, first: int, count: int) -> tuple[Rows, Rows]:
        """Return the rows of `count` games from index `first`: by game, and by game and seat."""

    def stop(self) -> None: ...


class Family(Protocol):
    """A module that plays one kind of game.

    A game's row has at least `turns`, `blocked`, `winner` (negative for nobody) and `fingerprint`.
    A player's has `score`, and may have `opening_turn` (0 for never). A turn's has `game`, `turn`
    and `seat`.
    """

    Engine: type[GameEngine]
    GAME_ROW: np.dtype[np.void]
    PLAYER_ROW: np.dtype[np.void]
    TURN_ROW: np.dtype[np.void]
    # Fields of the rows that only some runs fill in, each with the test of whether a run does.
    OPTIONAL_COLUMNS: Mapping[str, Callable[[Settings], bool]]

    def checked(self, settings: Settings) -> Settings:
        """Return the settings with their deal in plain form, or raise what the game cannot take."""

    def play_again(self, settings: Settings, index: int) -> tuple[Any, int]:
        """Return a game's replay and its fingerprint."""


def family_of(rules: Rules) -> Family:
    return cast(Family, importlib.import_module(_MODULES.get(rules.game, _DISCARD_GAMES)))
