"""Each thread's working memory for answering views, and unpacking the moves and turns in it."""

import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import fields
from functools import lru_cache, partial
from typing import Any, Generic, Self, TypeVar

import numpy as np

from rummisim._base.cache_hook import note
from rummisim._core.rummikub import history, requests
from rummisim._core.rummikub.history import SeenTurn
from rummisim._core.rummikub.packed import FAILS, INEXACT, TAKES, VIEW_HEAD
from rummisim._core.rummikub.user_moves import MOVES, list_moves
from rummisim._core.tiles import CODES, ROW, Bag
from rummisim.games.rummikub.ladder import prepare_game, prepare_user
from rummisim.games.strategies import Strategy, as_player, prepare_strategy
from rummisim.positions.bridge import conversion
from rummisim.positions.bridge.conversion import new_records, unpack_codes
from rummisim.positions.solver import Move, _Start
from rummisim.rules import Rules
from rummisim.tiles import Table, Tiles

_Value = TypeVar("_Value")
_NO_PLAY = bytes(CODES)


class Desk:
    """A spare game and view, ready for a built-in strategy or, with None, for a user's bot."""

    def __init__(self, rules: Rules, strategy: Strategy | None) -> None:
        self.strategy = strategy
        self.record = new_records(requests.DESK)  # an array of one record
        record, self.seen_row = self.record[0], self.record["seen"]
        self.game, self.seen, self.buffer = record["game"], record["seen"], record["buffer"]
        self._bytes = memoryview(self.buffer)
        self._moves = new_records(MOVES)[0]
        prepare_game(self.game, rules)
        self.game["tracks_layout"] = True
        if strategy is None:
            self.needs_layout = prepare_user(self.seen, rules)
        else:
            self.needs_layout = prepare_strategy(self.seen, strategy, rules)
        self.seen["reads_history"] = True

    def packed(self, length: int) -> bytes:
        return self._bytes[:length].tobytes()

    def candidates(self, view: bytes) -> list[bytes]:
        requests.unpack_view(self.record, view)
        list_moves(self.seen, self._moves)
        plays, keys = self._moves["plays"], self._moves["keys"][: self._moves["count"]].tolist()
        return [
            self.packed(requests.pack_play(self.record, play, key))
            for play, key in zip(plays, keys, strict=False)
        ]


class _Latest(threading.local):
    """The desks of the latest rules, which spare a quick bot the hashing of its rules."""

    rules: Rules | None = None
    desks: dict[Any, Desk]


_LATEST = _Latest()
_MOST_DESKS = 32


def desk_for(rules: Rules, strategy: str | Strategy | None = None) -> Desk:
    note("player", strategy)
    if _LATEST.rules is not rules or len(_LATEST.desks) > _MOST_DESKS:
        _LATEST.rules, _LATEST.desks = rules, {}
    try:
        return _LATEST.desks[strategy]
    except (KeyError, TypeError):
        pass
    desk = _desk(rules, None if strategy is None else built_in(strategy), threading.get_ident())
    _LATEST.desks[strategy] = desk
    return desk


def built_in(strategy: Any) -> Strategy:
    """Return the strategy that a view is asked about."""
    player = as_player(getattr(strategy, "strategy", strategy))
    if not isinstance(player, Strategy):
        raise ValueError(f"ask takes a built-in strategy; to hear {player}, call it with the view")
    return player


@lru_cache(maxsize=_MOST_DESKS)
def _desk(rules: Rules, strategy: Strategy | None, thread: int) -> Desk:
    return Desk(rules, strategy)


class lazy(Generic[_Value]):
    """`functools.cached_property` without the lock, which costs more than most values here."""

    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, owner: object, kind: type | None = None) -> _Value:
        if owner is None:
            return self  # type: ignore[return-value]
        value = owner.__dict__[self._compute.__name__] = self._compute(owner)
        return value


class FoundMove(Move):
    """A Move in every way, which the position that it was found for takes without a check."""

    # A copy made by `dataclasses.replace` has no view, and is checked like any Move.
    view: Any = None
    packed = b""
    strategy: Strategy | None = None  # whose move it is

    @classmethod
    def of(cls, view: Any, packed: bytes, strategy: Strategy | None = None) -> Self:
        move = object.__new__(cls)
        move.__dict__.update(view=view, packed=packed, strategy=strategy)
        return move

    @lazy
    def _play(self) -> Bag:
        return np.frombuffer(self.packed, np.int8, CODES)

    @lazy
    def tiles(self) -> Tiles:
        return conversion.unpack_bag(self._play, self.view.rules)

    @lazy
    def table(self) -> Table:
        if not self:
            return self.view.table  # type: ignore[no-any-return]
        desk = desk_for(self.view.rules)
        requests.unpack_new_table(desk.record, self.view._packed, self.packed)
        return conversion.unpack_layout(desk.seen["new_layout"], self.view.rules)

    @lazy
    def points(self) -> int:
        return sum(tile.number or self.view.rules.joker_penalty for tile in self.tiles)

    @lazy
    def rack(self) -> Tiles:
        kept = np.frombuffer(self.view._packed, np.int8, CODES) - self._play
        if self.packed[TAKES]:
            kept += conversion.pack_bag(self.taken)
        return conversion.unpack_bag(kept, self.view.rules)

    @lazy
    def exact(self) -> bool:
        return not self.packed[INEXACT]

    @lazy
    def taken(self) -> Tiles:
        return self.view._taken(self.packed[TAKES] or None)  # type: ignore[no-any-return]

    @lazy
    def _start(self) -> _Start:
        return _Start(self.view.rules, self.view.table, self.view.opened)

    def __bool__(self) -> bool:
        return not self.packed.startswith(_NO_PLAY) if self.packed else bool(self.tiles)

    def _values(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(Move)}

    def __eq__(self, other: object) -> bool:
        return Move(**self._values()) == other

    def __hash__(self) -> int:
        return hash(Move(**self._values()))

    def __repr__(self) -> str:
        return repr(Move(**self._values()))

    def __reduce__(self) -> tuple[Any, ...]:
        if self.packed and self.packed[FAILS]:  # which a plain Move cannot say
            return FoundMove.of, (self.view, self.packed, self.strategy)
        return partial(Move, **self._values()), ()


def seen_turns(packed: bytes, rules: Rules) -> tuple[SeenTurn, ...]:
    head = np.frombuffer(packed, VIEW_HEAD, 1)[0]
    events = np.frombuffer(packed, history.EVENT, head["events"], VIEW_HEAD.itemsize)
    moved = defaultdict(list)
    last_turns = {}
    for turn, seat, kind, tile in events.tolist():
        moved[turn, kind].append(tile)
        last_turns[seat] = turn
    own, turns = int(head["public"]["seat"]), int(head["public"]["turns"])
    left_at = {seat: turn for seat, turn in last_turns.items() if head["public"]["places"][seat]}
    seats = _movers(own, turns, rules.players, left_at)
    nothing = unpack_codes((), rules)

    def tiles(codes: list[int] | None) -> Tiles:
        return unpack_codes(codes, rules) if codes else nothing

    def tell(number: int) -> SeenTurn:
        seat, played = seats[number], moved.get((number, history.PLAYED), ())
        penalty = moved.get((number, history.PENALTY))
        drawn = penalty or moved.get((number, history.DRAWN), [])
        return SeenTurn(
            number=number,
            seat=seat,
            played=tiles(sorted(played, key=lambda code: (code < ROW, code % ROW, code))),
            draws=len(drawn),
            drawn=tiles(drawn) if seat == own else nothing,
            taken=tiles(moved.get((number, history.TAKEN))),
            discarded=tiles(moved.get((number, history.DISCARDED))),
            failed=bool(penalty),
        )

    return tuple(map(tell, range(1, turns + 1)))


def _movers(seat: int, turns: int, players: int, left_at: dict[int, int]) -> dict[int, int]:
    """Return each turn's seat, going back from the `seat` to move and past those that were out."""
    seats = {}
    for number in range(turns, 0, -1):
        seat = (seat - 1) % players
        while left_at.get(seat, number) < number:
            seat = (seat - 1) % players
        seats[number] = seat
    return seats
