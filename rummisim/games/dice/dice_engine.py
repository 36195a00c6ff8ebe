"""One thread's dice games, what a run of them may ask for, and their positions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

import numpy as np

from rummisim._core.batches import DEALING, MOVING, NEEDS_MOVE
from rummisim._core.dice import game as core
from rummisim._core.dice.game import GAME, ROUNDS
from rummisim.games.dice import tables
from rummisim.games.dice.dice_view import STRATEGIES, View, snapshot, write_move
from rummisim.games.dice.rolls import packed
from rummisim.games.engine import BaseEngine, Log, PackedPosition, Rows, check_off_table
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import Strategy, check_playable
from rummisim.positions.deals import Deal
from rummisim.rules import Rules
from rummisim.tiles import Table, Tiles

_NO_TABLE = np.frombuffer(bytes(4), np.uint16).reshape(tables.REROLLS, 1)


def checked(settings: Settings) -> Settings:
    if settings.deal != Deal():
        raise ValueError(
            "the dice game deals nothing, so it takes no Deal; set dice_layout instead"
        )
    for player in settings.lineup:
        check_off_table(player, "the dice game", STRATEGIES, "choose a reroll")
    return settings


class Engine(BaseEngine):
    BATCH, ROWS = core.GAME, (core.GAME_ROW, core.PLAYER_ROW)
    LOGS: ClassVar = {"turns": Log(core.TURN_ROW, 1024 * core.MAX_TURNS)}

    def _prepare(self) -> None:
        game, rules = self.batch, self.settings.rules
        game["players"], game["layout"] = rules.players, packed(rules.dice_layout)
        for index, player in enumerate(self.settings.lineup):
            if isinstance(player, Strategy):
                game["lineup"][index] = STRATEGIES[player.name]
            check_playable(player)
        has_expert = core.EXPERT in game["lineup"]
        self._keeps = tables.expert_keeps(rules.dice_layout) if has_expert else _NO_TABLE

    def _resume(self, games: Rows, players: Rows) -> int:
        game = self.batch
        status = core.play_games(self.batch_row, self._keeps, games, players, self.logs["turns"])
        if status == NEEDS_MOVE:
            view = snapshot(game, self.settings.rules)
            self.ask_bot(view, game["turn"] + 1, partial(write_move, game, view))
        return status


class Position(PackedPosition):
    STATE, mover, table, pool = GAME, None, Table(), Tiles()

    def __init__(self, rules: Rules, packed: bytes) -> None:
        self._arguments = rules, packed
        self.rules, self.state = rules, np.frombuffer(packed, GAME)[0]
        self.turns = int(self.state["turn"])
        self.over, self.seat = self.turns == ROUNDS * rules.players, self.turns % rules.players
        self.racks = (Tiles(),) * rules.players
        self.scores = tuple(self.state["totals"][: rules.players * self.over].tolist())

    @property
    def winner(self) -> int | None:
        best = max(self.scores, default=0)
        return self.scores.index(best) if self.scores.count(best) == 1 else None

    def view(self) -> View:
        return snapshot(self.state, self.rules)

    def after(self, view: View, chosen: object) -> Position:
        engine = Engine(Settings.plain(self.rules), pauses=True)
        engine.batch_row[0] = self.state
        write_move(engine.batch, view, chosen)
        return next(follow(engine, int(self.state["index"]), MOVING))


def follow(engine: Engine, index: int, phase: int = DEALING) -> Iterator[Position]:
    """Yield the positions of a game, from an engine that pauses."""
    for _ in engine.steps(index, *engine.new_rows(1), phase=phase):
        yield Position(engine.settings.rules, engine.batch_row.tobytes())


def first_position(settings: Settings, index: int) -> Position:
    return next(follow(Engine(settings, pauses=True), index))
