"""One moment of a table game, as a value that never changes."""

from typing import Any, Self

import numpy as np

from rummisim._base.checks import whole_number
from rummisim._core.compiler.jit import Record
from rummisim._core.rummikub import requests, turns
from rummisim._core.rummikub.game import GAME, NOT_BEGUN, STATE
from rummisim._core.rummikub.packed import GAME_HEAD, ROOM
from rummisim._core.rummikub.turns import CHOICE_NEEDED
from rummisim.games.engine import PackedPosition
from rummisim.games.rummikub.desks import FoundMove, desk_for, lazy
from rummisim.games.rummikub.handicaps import pack_seating, rules_by_seat, table_rules
from rummisim.games.run_settings import Settings
from rummisim.games.view import View, write_choice, write_move
from rummisim.positions.bridge import conversion
from rummisim.positions.bridge.conversion import new_records, pack_rules
from rummisim.positions.notation import TilesLike, check_supply, parse_river, parse_tiles
from rummisim.rules import Rules
from rummisim.tiles import Table, Tiles

_FAULTS = {
    turns.NOT_IN_RACK: "they are not all on the rack",
    turns.NOT_AN_OPENING: "they are not a legal opening",
    turns.NOT_SETS: "with the table they do not split into sets",
    turns.NO_WAY_FOUND: "the solver finds no way to lay them; show one with view.move_to(table)",
}
_FIELDS: Any = GAME_HEAD.fields
_OVER = _FIELDS["over"][1]


class Position(PackedPosition):
    """A packed game. `mover` names the built-in strategy, if any, whose move led to it.

    Where there are handicaps, each seat has its `own_rules`.
    """

    STATE = STATE

    def __init__(
        self,
        rules: Rules,
        packed: bytes,
        mover: object = None,
        redeals: int = 0,
        own_rules: tuple[Rules, ...] = (),
    ) -> None:
        self.rules, self._packed, self.mover = rules, packed, mover
        self.over, self.redeals = bool(packed[_OVER]), redeals
        self._own_rules, self._arguments = own_rules, (rules, packed, mover, redeals, own_rules)
        self._mover_rules = own_rules[self.seat] if own_rules else rules

    @classmethod
    def of(
        cls, game: Record, rules: Rules, own_rules: tuple[Rules, ...] = (), mover: object = None
    ) -> Self:
        buffer = np.empty(ROOM, np.uint8)
        packed = buffer[: requests.pack_game(game, buffer)].tobytes()
        return cls(rules, packed, mover, int(game["dealer"]["redeals"]), own_rules)

    @lazy
    def state(self) -> Record:
        return np.frombuffer(self._packed, GAME_HEAD, 1)[0]

    @property
    def seat(self) -> int:
        return int(self.state["public"]["seat"])

    @property
    def own_rules(self) -> tuple[Rules, ...]:
        return self._own_rules or (self.rules,) * self.rules.players

    @property
    def turns(self) -> int:
        return int(self.state["public"]["turns"])

    @property
    def winner(self) -> int | None:
        return int(self.state["winner"]) if self.over else None

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(self.state["scores"][: self.rules.players].tolist()) if self.over else ()

    @property
    def racks(self) -> tuple[Tiles, ...]:
        bags = self.state["racks"][: self.rules.players]
        return tuple(conversion.unpack_bag(bag, self.rules) for bag in bags)

    @property
    def table(self) -> Table:
        return self.view().table

    @property
    def pool(self) -> Tiles:
        return self.deck(self.state["public"]["pool_size"])

    def deck(self, count: int) -> Tiles:
        """Return the deck's last tiles, drawn or not."""
        end = self.state["deck_size"]
        return conversion.unpack_codes(self.state["deck"][end - count : end].tolist(), self.rules)

    def view(self) -> View:
        desk = desk_for(rules := self._mover_rules)
        return View._of(rules, desk.packed(requests.show_game(desk.record, self._packed)))

    def after(self, view: View, chosen: object) -> Self:
        """Return the position after what a bot returned for `view`, or raise ValueError."""
        strategy = None
        if isinstance(chosen, FoundMove) and view._is_like(chosen.view):
            # As in a run, the player's own limits and pace then apply to the rest of its turn.
            view, strategy = chosen.view, chosen.strategy
        desk = desk_for(self._mover_rules, strategy)
        requests.show_game(desk.record, self._packed)
        write_move(desk.seen_row, view, chosen)
        fault, length = requests.step_game(desk.record)
        if fault == CHOICE_NEEDED:
            return self._after_choice(view, chosen, desk.seen["offered"].copy())
        if fault != turns.LEGAL:
            raise ValueError(fault_text(fault, desk.seen, self.rules))
        return type(self)(self.rules, desk.packed(length), strategy, 0, self._own_rules)

    def _after_choice(self, view: View, draw: Any, offered: object) -> Self:
        """Let a bot keep one of two tiles. It may use the desk, so the step begins again."""
        choice = {"offered": offered}
        write_choice(choice, draw, self.rules)
        desk = desk_for(self._mover_rules)
        requests.show_game(desk.record, self._packed)
        write_move(desk.seen_row, view, None)
        desk.seen["keeps"] = choice["keeps"]
        packed = desk.packed(requests.step_game(desk.record)[1])
        return type(self)(self.rules, packed, None, 0, self._own_rules)


def fault_text(fault: int, view: Record, rules: Rules) -> str:
    """Say why `step` refused the move in a view."""
    tiles = conversion.unpack_bag(view["play"].clip(0), rules)
    rack = conversion.unpack_bag(view["rack"], rules)
    if fault == turns.PLAY_OWED:
        is_full = rules.rack_limit and len(rack) >= rules.rack_limit
        rule = f"rack_limit={rules.rack_limit}" if is_full else f"must_play={rules.must_play!r}"
        return f"{rule} obliges a play, such as {tiles} from {rack}"
    return f"cannot play {tiles} from {rack}: {_FAULTS[fault]}"


def first_position(settings: Settings, index: int) -> Position:
    return Position.of(_dealt(settings, index), settings.rules, rules_by_seat(settings, index))


def _dealt(settings: Settings, index: int) -> Record:
    game = new_records(GAME)[0]
    pack_rules(game["rules"], table_rules(settings))
    pack_seating(game["dealer"], settings, index)
    requests.deal_game(game, settings.seed, index)
    return game


def set_position(
    settings: Settings, *, seat: int, pool: TilesLike | None, river: TilesLike
) -> Position:
    """Return the position with the racks and table of the settings' deal, and these parts too."""
    rules, game = settings.rules, _dealt(settings, 0)
    dealt, state, public = Position.of(game, rules), game["state"], game["state"]["public"]
    upstream = parse_river(river, rules)
    stock = [] if pool is None else list(parse_tiles(pool, rules))
    held = [tile for rack in dealt.racks for tile in rack]
    check_supply([*held, *dealt.table.tiles, *upstream, *stock], rules)
    if pool is None:
        stock = list(dealt.pool)
        for tile in upstream:
            stock.remove(tile)
    if 2 * len(upstream) + len(stock) > rules.tiles:
        raise ValueError(
            f"a river of {len(upstream)} tiles takes as many draws of two, which cannot leave "
            f"{len(stock)} tiles in the pool"
        )
    public["seat"] = public["first_seat"] = whole_number("seat", seat, 0, rules.players - 1)
    state["deck"][: len(stock)] = [conversion.code(tile) for tile in stock]
    state["deck_size"] = public["pool_size"] = len(stock)
    public["river"][: len(upstream)] = [conversion.code(tile) for tile in upstream]
    public["river_size"] = len(upstream)
    is_last = (rules.last_round and not stock) or rules.max_rounds == 1
    public["turns_left"] = rules.players if is_last else NOT_BEGUN
    return Position.of(game, rules)
