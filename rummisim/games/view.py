"""What a player may see on its turn: the argument of a user's bot."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, cast

import numpy as np

from rummisim._base.checks import flag, one_of, quoted, whole_number
from rummisim._core.compiler.jit import Record
from rummisim._core.rummikub import requests
from rummisim._core.rummikub.game import NOT_BEGUN
from rummisim._core.rummikub.history import SeenTurn
from rummisim._core.rummikub.packed import VIEW_HEAD
from rummisim._core.rummikub.view import ASK_PYTHON, NO_KEY
from rummisim._core.solvers.question import BLIND_TURNS
from rummisim._core.tiles import CODES, Bag
from rummisim.games.rummikub.desks import FoundMove, desk_for, lazy, seen_turns
from rummisim.games.rummikub.legality import arrangement, check_play, disturbed
from rummisim.games.strategies import Strategy
from rummisim.positions import notation, pictures
from rummisim.positions.bridge import conversion
from rummisim.positions.notation import TableLike, TilesLike, check_supply, parse_table, parse_tiles
from rummisim.positions.solver import NO_LIMITS, OBJECTIVES, Move, move_of, solve
from rummisim.rules import Rules
from rummisim.tiles import Table, Tile, Tiles
from rummisim.tiles.drawing import html
from rummisim.tiles.drawing.scene import Scene

_STREAM = slice(CODES, CODES + VIEW_HEAD["random"].itemsize)


@dataclass(frozen=True)
class Draw:
    """A draw in the river game, as `View.draw` returns it. `keep` picks one of two tiles."""

    keep: Callable[[Tile, Tile], Tile]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class View:
    """One turn as its player sees it. A bot is given one, and `Game.view` returns one.

    A view is a copy: it holds nothing hidden, and stays as it is when the game moves on.

    Attributes
    ----------
    rules
        The rules in play.
    """

    rules: Rules
    _packed: bytes
    _stream: bytearray  # of random numbers

    @classmethod
    def _of(cls, rules: Rules, packed: bytes) -> View:
        view = object.__new__(cls)  # a frozen class's own way is several times slower
        view.__dict__.update(rules=rules, _packed=packed, _stream=bytearray(packed[_STREAM]))
        return view

    def __reduce__(self) -> tuple[Any, ...]:
        return View._of, (self.rules, self._packed), {"_stream": self._stream.copy()}

    @lazy
    def _public(self) -> Record:
        return np.frombuffer(self._packed, VIEW_HEAD, 1)[0]["public"]

    def _by_seat(self, name: str) -> tuple[int, ...]:
        return tuple(self._public[name].tolist()[: self.rules.players])

    @property
    def seat(self) -> int:
        """The player's seat, from 0."""
        return int(self._public["seat"])

    @property
    def turn(self) -> int:
        """The number of this turn, counting every player's from 1."""
        return int(self._public["turns"]) + 1

    @property
    def opened(self) -> bool:
        """Whether the player has opened."""
        return self.seats_opened[self.seat]

    @lazy
    def rack(self) -> Tiles:
        """The player's tiles, sorted."""
        return conversion.unpack_bag(np.frombuffer(self._packed, np.int8, CODES), self.rules)

    @lazy
    def table(self) -> Table:
        """The table as sets."""
        desk = desk_for(self.rules)
        requests.unpack_view(desk.record, self._packed)
        return conversion.unpack_layout(desk.seen["layout"], self.rules)

    @lazy
    def table_tiles(self) -> Tiles:
        """The table's tiles, sorted."""
        return conversion.unpack_bag(self._public["table"], self.rules)

    @lazy
    def river(self) -> Tiles:
        """The river from left to right. It is empty unless the rules have one."""
        codes = self._public["river"][: self._public["river_size"]]
        return conversion.unpack_codes(codes.tolist(), self.rules)

    @lazy
    def unseen(self) -> Tiles:
        """The tiles of the pool and the other racks together, sorted."""
        seen = np.frombuffer(self._packed, np.int8, CODES) + self._public["table"]
        if self._public["river_size"]:
            seen += conversion.pack_bag(self.river)
        return conversion.unpack_bag(_box(self.rules) - seen, self.rules)

    @property
    def pool_size(self) -> int:
        """How many tiles are left to draw."""
        return int(self._public["pool_size"])

    @lazy
    def rack_sizes(self) -> tuple[int, ...]:
        """How many tiles each seat holds."""
        return self._by_seat("rack_sizes")

    @lazy
    def seats_opened(self) -> tuple[bool, ...]:
        """Whether each seat has opened."""
        return tuple(map(bool, self._by_seat("opened")))

    @lazy
    def waits(self) -> tuple[int, ...]:
        """Each seat's own turns since it last played."""
        return self._by_seat("waits")

    @lazy
    def draws(self) -> tuple[int, ...]:
        """How many tiles each seat has drawn."""
        return self._by_seat("draws")

    @lazy
    def plays(self) -> tuple[int, ...]:
        """On how many turns each seat has played."""
        return self._by_seat("plays")

    @lazy
    def places(self) -> tuple[int, ...]:
        """Under `play_on`, each seat's place, from 1, once it has gone out. Otherwise 0."""
        return self._by_seat("places")

    @property
    def round(self) -> int:
        """The number of this round, from 1. Each begins with the seat that moved first."""
        return int(self._public["rounds"]) + 1

    @property
    def passes(self) -> int:
        """How many players have just passed in a row. A whole round of passes ends the game."""
        return int(self._public["passes"])

    @property
    def turns_left(self) -> int | None:
        """The turns that the game has left, this one included, or None if no count has begun."""
        left = int(self._public["turns_left"])
        return None if left == NOT_BEGUN else left

    @lazy
    def history(self) -> tuple[SeenTurn, ...]:
        """The turns so far, as this seat saw them.

        Each has its `number` and `seat`, the tiles `played`, and a count of `draws`. The tiles
        `drawn` are given for this seat's own turns only. `taken` and `discarded` concern the river,
        and `failed` says that the draws were the penalty for running out of time.
        """
        return seen_turns(self._packed, self.rules)

    def random(self) -> float:
        """Return a number from 0 up to 1, from a stream that the seed, game and seat decide."""
        return requests.next_number(desk_for(self.rules).record, self._stream)

    def ask(self, strategy: str | Strategy) -> Move:
        """Return the move that a built-in strategy would make. It is empty for a draw or a pass.

        Parameters
        ----------
        strategy
            A name such as "expert", or a `Strategy`. Any random numbers that it needs come from
            the stream of `random`, so asking twice may give two answers.
        """
        if strategy is None:
            raise ValueError("ask takes a built-in strategy, such as 'expert'; got None")
        desk = desk_for(self.rules, strategy)
        length = requests.ask_player(desk.record, self._packed, self._stream)
        return FoundMove.of(self, desk.packed(length), desk.strategy)

    def solve(
        self,
        *,
        objective: str = "tiles",
        hold: TilesLike = (),
        hold_jokers: bool = False,
        take: int | None = None,
        sets: int | None = None,
        miss: float = 0,
        tiles: int | None = None,
        blind: float = 0,
        blind_turns: float = BLIND_TURNS,
        without: str | Sequence[str] = "",
        rack: TilesLike | None = None,
        table: TableLike | None = None,
        opened: bool | None = None,
    ) -> Move:
        """Return the best legal play. The move is empty, and false, if there is none.

        Parameters
        ----------
        objective
            "tiles" for most tiles and then most points, or "points" for the reverse.
        hold
            Tiles of the rack to keep out of the play.
        hold_jokers
            Whether to keep every joker out of the play as well.
        take
            How many tiles to take from the river's right end. The play uses the first of them.
        sets, miss, tiles
            Limits, as a `Strategy` has them: the most table sets to take apart, the chance of
            stopping short at each further set, and the most tiles to lay. How soon the player
            stops short is drawn once for the turn, so asking again finds no more.
        blind, blind_turns
            The share of the time that a number tile is overlooked, and how many turns an
            oversight lasts on average. The same tiles are overlooked however often it asks.
        without
            A name from `rummisim.TECHNIQUES`, or several, that the move must not use.
        rack, table, opened
            Suppose these in place of the view's own, as in "what could I play after drawing R7?".
            The table may be sets, or a row of tiles such as `table_tiles`.
            The move is then an answer to that question, and need not be legal in the game.
        """
        view = self
        if rack is not None or table is not None or opened is not None:
            view = self._supposing(rack, table, opened)
        limited = None
        if (sets, miss, tiles, blind, blind_turns, without) != NO_LIMITS:
            oversights = {"miss": miss, "blind": blind, "blind_turns": blind_turns}
            limited = Strategy("greedy", sets=sets, tiles=tiles, without=without, **oversights)
        desk = desk_for(self.rules, limited)
        length = requests.solve_view(
            desk.record,
            view._packed,
            _rack_without(view, hold, "hold back"),
            OBJECTIVES[one_of("objective", objective, OBJECTIVES)],
            flag("hold_jokers", hold_jokers),
            0 if take is None else len(self._taken(take)),
        )
        return FoundMove.of(view, desk.packed(length))

    def _supposing(
        self, rack: TilesLike | None, table: TableLike | None, opened: bool | None
    ) -> View:
        rules = self.rules
        held = self.rack if rack is None else parse_tiles(rack, rules)
        sets = self.table if table is None else _as_sets(table, rules)
        check_supply([*held, *sets.tiles], rules)
        desk = desk_for(rules)
        requests.unpack_view(desk.record, self._packed)
        record, public = desk.seen, desk.seen["public"]
        record["rack"], public["table"] = conversion.pack_bag(held), conversion.pack_bag(sets.tiles)
        conversion.pack_layout(record["layout"], sets)
        if opened is not None:
            public["opened"][self.seat] = flag("opened", opened) or rules.starts_opened
        return snapshot(record, rules)

    def splits(self, tiles: TilesLike) -> bool:
        """Say whether some tiles split wholly into valid sets.

        Parameters
        ----------
        tiles
            Any tiles of the box, such as `[*view.table_tiles, *view.rack]`. No tiles at all split.
        """
        named = parse_tiles(tiles, self.rules)
        check_supply(named, self.rules)
        desk = desk_for(self.rules)
        requests.unpack_view(desk.record, self._packed)
        return requests.splits(desk.seen_row, conversion.pack_bag(named))

    def candidates(self) -> list[Move]:
        """Return different legal moves that are worth weighing. There is always at least one.

        The largest play comes first. The others keep back jokers or other tiles, or play little.
        A position with no more than 64 plays has them all listed, as far as the solver is exact.
        Takes from the river follow, and last comes the empty move, if a draw or pass is allowed.
        """
        desk = desk_for(self.rules)
        return [FoundMove.of(self, packed) for packed in desk.candidates(self._packed)]

    def move_to(self, table: TableLike, *, take: int | None = None) -> Move:
        """Return the move that leaves the whole table like this, or raise ValueError.

        A move over the time limit is returned as well. Making it costs the failure penalty.

        Parameters
        ----------
        table
            Every set of the table after the move.
        take
            How many tiles the move takes from the river's right end.
        """
        rules, sets, taken = self.rules, parse_table(table, self.rules), self._taken(take)
        before, after = Counter(self.table.tiles), Counter(sets.tiles)
        if lost := before - after:
            raise ValueError(f"the new table lacks {_sorted(lost.elements(), rules)} of the old")
        tiles = _on_rack(self, _sorted((after - before).elements(), rules), "play", taken[:1])
        if taken and taken[0] not in tiles:
            raise ValueError(f"taking {taken} means playing the Key, {taken[0]}, at once")
        if tiles:
            check_play(tiles, self.table, sets, rules, opened=self.opened)
        elif arrangement(sets) != arrangement(self.table):
            raise ValueError("cannot rearrange the table without playing a tile")
        return move_of(
            tiles, sets, self.rack, rules, taken=taken, before=self.table, opened=self.opened
        )

    def draw(self, *, keep: Callable[[Tile, Tile], Tile]) -> Draw:
        """Return a draw in the river game, where two tiles are offered and one is kept.

        Parameters
        ----------
        keep
            A function that is given both tiles, and returns the one to keep.
        """
        if self.rules.draw != "river":
            raise ValueError("these rules have no river, so a draw has no choice; return None")
        if not callable(keep):
            raise ValueError(f"keep must be a function of two tiles, got {quoted(keep)}")
        return Draw(keep)

    def _taken(self, take: int | None) -> Tiles:
        if take is not None and not self.river:
            raise ValueError("cannot take from the river: it has no tiles")
        count = 0 if take is None else whole_number("take", take, 1, len(self.river))
        return Tiles(self.river[len(self.river) - count :], cards=self.rules.cards)

    def _is_like(self, other: View | None) -> bool:
        return other is self or (
            other is not None and (other._packed, other.rules) == (self._packed, self.rules)
        )

    def __repr__(self) -> str:
        return f"<View: {self._title()}; rack {self.rack}; table {self.table or 'empty'}>"

    def _repr_html_(self) -> str:
        river = [pictures.river(self.river)] if self.river else []
        parts = pictures.sets("Table", self.table), *river, pictures.row("Rack", self.rack)
        return html.picture(Scene(parts, self._title()))

    def _title(self) -> str:
        return f"Turn {self.turn}, seat {self.seat}, {'opened' if self.opened else 'not opened'}"


def snapshot(record: Record, rules: Rules) -> View:
    """Copy what the kernels' view `record` shows of a game under `rules`."""
    desk = desk_for(rules)
    return View._of(rules, desk.packed(requests.pack_view(record, desk.buffer)))


def write_move(record: Record, view: View, chosen: object) -> None:
    """Check the move `chosen` for `view`, and write it in `record`, where the engine looks."""
    if type(chosen) is FoundMove and view._is_like(chosen.view):
        requests.set_move(record, chosen.packed, view._stream)
        return
    record = record[0] if isinstance(record, np.ndarray) else record
    record["random"]["state"] = int.from_bytes(view._stream, sys.byteorder)
    record["is_judged"] = True
    if isinstance(chosen, Move):
        move = _checked(view, chosen) if chosen else chosen
        limit = view.rules.max_disturbed
        if move and limit is not None and disturbed(view.table, move.table) > limit:
            record["fails"] = True
        elif move:
            record["play"], record["has_layout"] = conversion.pack_bag(move.tiles), True
            # Its table shows what a solver might never find, so only a clock is left to judge.
            record["is_judged"] = view.rules.turn_seconds is not None
            conversion.pack_layout(record["new_layout"], move.table)
            record["key"] = len(view.river) - len(move.taken) if move.taken else NO_KEY
    elif isinstance(chosen, Draw):
        record["keeps"] = ASK_PYTHON
    elif isinstance(chosen, Table):
        raise ValueError("a bot cannot return a table; return view.move_to(table)")
    elif isinstance(chosen, Tile | Iterable):
        kept = np.frombuffer(_rack_without(view, cast(TilesLike, chosen), "play"), np.int8)
        record["play"] = record["rack"] - kept
    elif chosen is not None:
        raise ValueError(f"a bot must return a Move, tiles or None, got {quoted(chosen)}")


def write_choice(record: Record, draw: Draw, rules: Rules) -> None:
    """Let a bot's `draw` pick one of the two tiles on offer in `record`, under `rules`."""
    offered = conversion.unpack_codes(record["offered"].tolist(), rules)
    if (kept := draw.keep(*offered)) not in offered:
        raise ValueError(f"keep must return one of {offered}, got {quoted(kept)}")
    record["keeps"] = offered.index(kept)


def _checked(view: View, move: Move) -> Move:
    take = len(move.taken) or None
    tiles = _on_rack(view, move.tiles, "play", view._taken(take)[:1])
    checked = view.move_to(move.table, take=take)
    if Counter(tiles) != Counter(checked.tiles):
        raise ValueError(
            f"the move plays {tiles}, but its table gains {checked.tiles or 'nothing'}"
        )
    return checked


def _as_sets(table: Any, rules: Rules) -> Table:
    is_row = isinstance(table, list | tuple) and all(isinstance(tile, Tile) for tile in table)
    if not is_row:
        return parse_table(table, rules)
    laid = solve(table, rules=rules)
    if laid.rack:
        raise ValueError(f"the table's tiles do not split into sets: {_sorted(table, rules)}")
    return laid.table


def _rack_without(view: View, tiles: TilesLike, verb: str) -> bytearray:
    """Return the bag of the view's rack less some tiles, or raise ValueError if it lacks any."""
    rack = bytearray(view._packed[:CODES])
    if isinstance(tiles, list | tuple):  # most bots name Tile objects, which need no parsing
        for tile in tiles:
            if type(tile) is not Tile or not rack[code := conversion.code(tile)]:
                break
            rack[code] -= 1
        else:
            return rack
    named = conversion.pack_bag(_on_rack(view, tiles, verb))
    return bytearray(np.frombuffer(view._packed, np.int8, CODES) - named)


def _on_rack(view: View, tiles: TilesLike, verb: str, key: Sequence[Tile] = ()) -> Tiles:
    """Return the tiles named, or raise ValueError if the view's rack lacks any."""
    named = parse_tiles(tiles, view.rules)
    if named and (lacking := Counter(named) - Counter([*view.rack, *key])):
        missing = _sorted(lacking.elements(), view.rules)
        raise ValueError(f"cannot {verb} {named}: the rack {view.rack} lacks {missing}")
    return named


def _sorted(tiles: Iterable[Tile], rules: Rules) -> Tiles:
    return Tiles(sorted(tiles), cards=rules.cards)


@lru_cache(maxsize=8)
def _box(rules: Rules) -> Bag:
    return conversion.pack_bag(notation.box(rules))
