"""The three kinds of game, and what a run needs from each. Each is imported on first use."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Protocol, cast

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from rummisim.games.engine import BaseEngine
    from rummisim.games.run_settings import Settings
    from rummisim.games.traits import Traits
    from rummisim.rules import Rules
    from rummisim.tiles import Table, Tiles

Rows = NDArray[np.void]

_MODULES = {"rummikub": "rummisim.games.rummikub.family", "dice": "rummisim.games.dice.family"}
_DISCARD_GAMES = "rummisim.games.discards.family"


class Position(Protocol):
    """A moment at which a player is to move, or the end. It never changes, and it pickles.

    `Game` documents the properties. `mover` is the built-in strategy, if any, that last moved.
    """

    rules: Rules
    over: bool
    mover: object

    @property
    def seat(self) -> int: ...
    @property
    def turns(self) -> int: ...
    @property
    def winner(self) -> int | None: ...
    @property
    def scores(self) -> tuple[int, ...]: ...
    @property
    def racks(self) -> tuple[Tiles, ...]: ...
    @property
    def table(self) -> Table: ...
    @property
    def pool(self) -> Tiles: ...

    def view(self) -> Any: ...

    def after(self, view: Any, chosen: object) -> Position:
        """Return the position after what a bot returned for `view`, or raise ValueError."""


class Family(Protocol):
    """A module that plays one kind of game.

    A game's row has at least `turns`, `blocked`, `winner` (negative for nobody) and `fingerprint`.
    A player's has `score`, and may have `opening_turn` (0 for never). A turn's has `game`, `turn`
    and `seat`.
    """

    Engine: type[BaseEngine]
    GAME_ROW: np.dtype[np.void]
    PLAYER_ROW: np.dtype[np.void]
    # Fields of the rows that only some runs fill in, each with the test of whether a run does.
    OPTIONAL_COLUMNS: Mapping[str, Callable[[Settings], bool]]

    def traits(self, rules: Rules) -> Traits: ...

    def checked(self, settings: Settings) -> Settings:
        """Return the settings with their deal in plain form, or raise what the game cannot take."""

    def play_again(self, settings: Settings, index: int) -> tuple[Any, int]:
        """Return a game's replay and its fingerprint."""

    def first_position(self, settings: Settings, index: int) -> Position:
        """Return a game as it is dealt."""

    def replay_of(
        self, positions: tuple[Any, ...], seed: int, index: int, strategies: tuple[str, ...]
    ) -> Any:
        """Return the replay of a game that has been through these positions."""


def family_of(rules: Rules) -> Family:
    return cast(Family, importlib.import_module(_MODULES.get(rules.game, _DISCARD_GAMES)))


def traits_of(rules: Rules) -> Traits:
    return family_of(rules).traits(rules)
