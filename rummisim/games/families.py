"""The three kinds of game, and what a run needs from each. Each is imported on first use."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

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

    @property
    def mover(self) -> object: ...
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


@dataclass(frozen=True, kw_only=True)
class Family:
    """How one kind of game is played.

    Among its engine's rows, a game's has at least `turns`, `blocked`, `winner` (negative for
    nobody) and `fingerprint`. A player's has `score`, and may have `opening_turn` (0 for never). A
    turn's has `game`, `turn` and `seat`.
    """

    engine: type[BaseEngine]
    # Returns the settings with their deal in plain form, or raises what the game cannot take.
    checked: Callable[[Settings], Settings]
    first_position: Callable[[Settings, int], Position]  # of the game with an index
    play_again: Callable[[Settings, int], tuple[Any, int]]  # its replay and its fingerprint
    replay_of: Callable[..., Any]  # some positions, with their seed, index and players' labels


def family_of(rules: Rules) -> Family:
    return {"table": _table, "discards": _discards, "dice": _dice}[traits_of(rules).family]()


@cache
def _table() -> Family:
    from rummisim.games import replays
    from rummisim.games.rummikub import handicaps, table_engine, table_position

    return Family(
        engine=table_engine.Engine,
        checked=handicaps.checked,
        first_position=table_position.first_position,
        play_again=replays.play_again,
        replay_of=replays.replay_of,
    )


@cache
def _discards() -> Family:
    from rummisim.games.discards import discard_engine, discard_position, replays, settings

    return Family(
        engine=discard_engine.Engine,
        checked=settings.checked,
        first_position=discard_position.first_position,
        play_again=replays.play_again,
        replay_of=replays.replay_of,
    )


@cache
def _dice() -> Family:
    from rummisim.games.dice import dice_engine, dice_position, replays

    return Family(
        engine=dice_engine.Engine,
        checked=dice_engine.checked,
        first_position=dice_position.first_position,
        play_again=replays.play_again,
        replay_of=replays.replay_of,
    )
