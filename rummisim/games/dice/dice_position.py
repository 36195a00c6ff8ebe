"""One moment of a dice game, as a value that never changes."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from rummisim._core.batches import DEALING, MOVING
from rummisim._core.dice.game import GAME, ROUNDS
from rummisim.games.dice.dice_engine import Engine
from rummisim.games.dice.dice_view import View, snapshot, write_move
from rummisim.games.pickles import PackedPosition
from rummisim.games.run_settings import Settings
from rummisim.rules import Rules
from rummisim.tiles import Table, Tiles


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
