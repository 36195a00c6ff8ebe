"""The three kinds of game, and what a run needs from each. Each is imported on first use."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, Protocol, cast

import numpy as np

from rummisim.games.engine import BaseEngine
from rummisim.games.run_settings import Settings
from rummisim.rules import Rules
from rummisim.rules.traits import traits_of
from rummisim.tiles import Table, Tiles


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
    return cast(Family, _imported(traits_of(rules).family))


@cache
def _imported(family: str) -> object:
    if family == "table":
        from rummisim.games.rummikub import family as table

        return table
    if family == "discards":
        from rummisim.games.discards import family as discards

        return discards
    from rummisim.games.dice import family as dice

    return dice
