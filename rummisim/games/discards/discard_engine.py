"""One thread's discard games, what a run of them may ask for, and their positions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from threading import get_ident
from typing import Any, ClassVar

import numpy as np

from rummisim._core.batches import DEALING, MOVING, NEEDS_MOVE, PASSING, TILE_ROW
from rummisim._core.compiler.jit import Record, address_of
from rummisim._core.discards import batch as core
from rummisim._core.discards.deals import GAME, GAME_ROW, MAX_TURNS, PLAYER_ROW, TILES
from rummisim._core.discards.players import decide
from rummisim._core.discards.scores import NOBODY
from rummisim._core.discards.views import IN_PYTHON, VIEW
from rummisim.games.discards.conversion import STRATEGIES, okey_of, prepare_view, unpack_melds
from rummisim.games.discards.discard_view import View, face_up, snapshot, write_move
from rummisim.games.engine import BaseEngine, Log, PackedPosition, Rows, check_off_table
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import Bot, check_playable
from rummisim.positions.bridge import conversion
from rummisim.positions.bridge.conversion import pack_rules
from rummisim.positions.deals import Deal, checked_deal, pack_deal
from rummisim.positions.notation import box, parse_tiles
from rummisim.rules import Rules, traits_of
from rummisim.tiles import FALSE_JOKER, Table, Tile, Tiles

_REFUSED = {
    "sizes": "a winning hand has a fixed size",
    "joker_on_draw": "players may never turn to the stock that often",
    "table": "every deal starts with an empty table",
    "opened": "every deal starts with nobody opened",
}
# What the rules alone decide, and working memory.
_NOT_STATE = {"box", "indicators", "indicator_count", "rules", "needed", "search"}


class Engine(BaseEngine):
    BATCH, ROWS = core.BATCH, (GAME_ROW, PLAYER_ROW)
    LOGS: ClassVar = {
        "turns": Log(core.TURN_ROW, 64 * MAX_TURNS),
        "tiles": Log(TILE_ROW, 32 * core.MAX_ARRIVALS),
    }

    def _prepare(self) -> None:
        settings, self.game = self.settings, self.batch["game"]
        self.batch["decide"] = address_of(decide, VIEW)
        prepare_view(self.game["seen"], settings.rules)
        _prepare_dealer(self.game, settings.deal, settings.rules)
        for index, player in enumerate(settings.lineup):
            check_playable(player)
            is_bot = isinstance(player, Bot)
            self.batch["lineup"][index] = IN_PYTHON if is_bot else STRATEGIES[player.name]

    def _resume(self, games: Rows, players: Rows) -> int:
        status = core.play_games(self.batch_row, games, players, *self.logs.values())
        if status == NEEDS_MOVE:
            view = snapshot(self.game, self.settings.rules)
            self.ask_bot(view, view.turn, partial(write_move, self.game["seen"], view))
        return status


def checked(settings: Settings) -> Settings:
    for player in settings.lineup:
        check_off_table(player, settings.rules.game, STRATEGIES, "choose a discard")
    return replace(settings, deal=_checked_deal(settings.deal, settings.rules))


def _prepare_dealer(game: Record, deal: Deal, rules: Rules) -> None:
    pack_rules(game["box"], _as_rummikub(rules))
    pack_deal(game["dealer"], _with_sizes(deal, rules), _as_rummikub(rules))
    if traits_of(rules).has_indicator:
        codes = [conversion.code(tile) for tile in _indicators(deal, rules)]
        game["indicators"][: len(codes)], game["indicator_count"] = codes, len(codes)


def _as_rummikub(rules: Rules) -> Rules:
    """Return the rules that deal the same tiles, with the okeys as their jokers."""
    return Rules(players=rules.players, rack_size=rules.rack_size)


def _with_sizes(deal: Deal, rules: Rules) -> Deal:
    extra = [traits_of(rules).has_indicator and seat == 0 for seat in range(rules.players)]
    return replace(deal, sizes={seat: rules.rack_size + more for seat, more in enumerate(extra)})


def _checked_deal(deal: Deal, rules: Rules) -> Deal:
    for name, reason in _REFUSED.items():
        if getattr(deal, name):
            raise ValueError(
                f"a Deal for {rules.game} cannot set {name}, since {reason}; "
                "it takes racks and jokers"
            )
    if isinstance(deal.racks, Mapping):
        racks = {seat: parse_tiles(tiles, rules) for seat, tiles in deal.racks.items()}
        if any(FALSE_JOKER in tiles for tiles in racks.values()):
            raise ValueError(
                "a Deal cannot name a false joker, whose face changes with the indicator; "
                "name the tile that it should count as, and J for an okey"
            )
        deal = replace(deal, racks=racks)
    deal = replace(checked_deal(_with_sizes(deal, rules), _as_rummikub(rules)), sizes={})
    if traits_of(rules).has_indicator and not _indicators(deal, rules):
        raise ValueError("these racks leave no indicator whose okey is not among their tiles")
    return deal


def _indicators(deal: Deal, rules: Rules) -> list[Tile]:
    """Return each tile that can be set aside without making an okey of one that the deal names."""
    named = Counter(parse_tiles(list(map(str, deal.racks.values())), rules))
    left = (Counter(box(rules)) - named).elements()
    return [tile for tile in left if tile.number and okey_of(tile) not in named]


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
