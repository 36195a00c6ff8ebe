"""One moment of a discard game, as a value that never changes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from threading import get_ident
from typing import Any

import numpy as np

from rummisim._core.batches import DEALING, MOVING, PASSING
from rummisim._core.compiler.jit import Record
from rummisim._core.discards.deals import GAME, TILES
from rummisim._core.discards.scores import NOBODY
from rummisim.games.discards.conversion import unpack_melds
from rummisim.games.discards.discard_engine import Engine
from rummisim.games.discards.discard_view import View, face_up, snapshot, write_move
from rummisim.games.engine import PackedPosition
from rummisim.games.run_settings import Settings
from rummisim.positions.bridge import conversion
from rummisim.rules import Rules
from rummisim.tiles import FALSE_JOKER, Table, Tiles

# What the rules alone decide, and working memory.
_NOT_STATE = {"box", "indicators", "indicator_count", "rules", "needed", "search"}


def _state_of(record: np.dtype[Any]) -> list[Any]:
    parts: dict[str, Any] = {"seen": _state_of, "dealer": lambda dealer: [("deck", dealer["deck"])]}
    return [
        (name, parts[name](record[name]) if name in parts else record[name])
        for name in record.names or ()
        if name not in _NOT_STATE
    ]


_STATE = np.dtype(_state_of(GAME), align=True)


def _copy_state(target: Record, source: Record, state: np.dtype[Any] = _STATE) -> None:
    for name in state.names or ():
        if name in ("seen", "dealer"):
            _copy_state(target[name], source[name], state[name])
        else:
            target[name] = source[name]


def _packed(game: Record) -> bytes:
    state = np.zeros(1, _STATE)
    _copy_state(state[0], game)
    return state.tobytes()


class Position(PackedPosition):
    """`ended_turn` has the state and the mover's distance as a turn just ended, if one did."""

    STATE, mover = _STATE, None

    def __init__(self, rules: Rules, packed: bytes, ended_turn: tuple[bytes, int] | None) -> None:
        self._arguments = rules, packed, ended_turn
        self.rules, self.state = rules, np.frombuffer(packed, _STATE)[0]
        self.over, self.seat = bool(self.state["over"]), int(self.state["seen"]["seat"])
        self.turns = int(self.state["seen"]["turns"])
        self.faces = face_up(self.state["seen"], rules)[0]
        self.ended_turn = ended_turn and (np.frombuffer(ended_turn[0], _STATE)[0], ended_turn[1])

    @property
    def winner(self) -> int | None:
        winner = int(self.state["row"]["winner"])
        return winner if self.over and winner != NOBODY else None

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(self.state["players"]["score"][: self.rules.players * self.over].tolist())

    @property
    def racks(self) -> tuple[Tiles, ...]:
        racks, seen = self.state["racks"][: self.rules.players].copy(), self.state["seen"]
        if not self.over:
            racks[self.seat] = seen["rack"]  # with any tile that it has just drawn
        return tuple(map(self.faces.tiles, racks))

    @property
    def table(self) -> Table:
        return self.faces.table(unpack_melds(self.state["seen"]["table"]))

    @property
    def pool(self) -> Tiles:
        codes = self.state["dealer"]["deck"][self.state["next_tile"] : TILES - 1].tolist()
        stock = conversion.unpack_codes(codes, self.rules)
        return Tiles(FALSE_JOKER if tile == self.faces.okey else tile for tile in stock)

    def view(self) -> View:
        return snapshot(self.state, self.rules)

    def after(self, view: View, chosen: object) -> Position:
        engine = _engine(self.rules, get_ident())
        _copy_state(engine.game, self.state)
        write_move(engine.game["seen"], view, chosen)
        return next(follow(engine, 0, MOVING))


def follow(engine: Engine, index: int, phase: int = DEALING) -> Iterator[Position]:
    """Yield the positions of a game, from an engine that pauses and records turns."""
    rules, ended_turn, batch = engine.settings.rules, None, engine.batch
    batch["turns_written"] = 0
    for _ in engine.steps(index, *engine.new_rows(1), phase=phase):
        if batch["phase"] != PASSING:
            yield Position(rules, _packed(engine.game), ended_turn)
            ended_turn = None
        elif batch["turns_written"]:  # or the deal ended at an empty stock
            ended_turn = _packed(engine.game), int(engine.logs["turns"][0]["distance"])
            batch["turns_written"] = 0
    yield Position(rules, _packed(engine.game), ended_turn)


def first_position(settings: Settings, index: int) -> Position:
    return next(follow(Engine(settings, recorded=("turns",), pauses=True), index))


@lru_cache(maxsize=8)
def _engine(rules: Rules, thread: int) -> Engine:
    return Engine(Settings.plain(rules), recorded=("turns",), pauses=True)
