"""What a player may see on its turn: the argument of a user's bot."""

from __future__ import annotations

import reprlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import cast

import numpy as np

from rummisim._bridge import conversion
from rummisim._checks import flag, whole_number
from rummisim._core.compiler.jit import Record
from rummisim._core.rummikub.user_bots.view import next_random
from rummisim._core.rummikub.view import ASK_PYTHON, NO_KEY
from rummisim._core.tiles import LAYOUT, Bag
from rummisim._games.rummikub.legality import arrangement, check_play, disturbed
from rummisim.notation import TableLike, TilesLike, box, parse_table, parse_tiles
from rummisim.pictures import move_html
from rummisim.rules import Rules
from rummisim.solver import Move, best_move, move_of, solve
from rummisim.tiles import Table, Tile, Tiles


@dataclass(frozen=True)
class Draw:
    keep: Callable[[Tile, Tile], Tile]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class View:
    """One turn as its player sees it. The engine makes these; docs/bots.md shows how to use one.

    A view is a copy: it holds nothing hidden, and stays as it is when the game moves on.

    - `rules`, `seat`, and `turn`, which counts every player's turns from 1.
    - `rack`, sorted, and `opened`.
    - `table` as sets, and `table_tiles`, sorted.
    - `unseen`: the tiles of the pool and the other racks together, sorted. `pool_size`.
    - By seat: `rack_sizes`, `seats_opened`, and `waits`, its own turns since it last played.
    - `river`, from left to right; empty unless the rules have one.
    """

    rules: Rules
    seat: int
    turn: int
    pool_size: int
    rack_sizes: tuple[int, ...]
    seats_opened: tuple[bool, ...]
    waits: tuple[int, ...]
    river: Tiles
    _rack_bag: Bag
    _table_bag: Bag
    _layout: Record
    _random: Record
    # The solver's own moves, whose tables need no second check.
    _solved: dict[int, Move] = field(default_factory=dict)

    @property
    def opened(self) -> bool:
        return self.seats_opened[self.seat]

    @cached_property
    def rack(self) -> Tiles:
        return conversion.unpack_bag(self._rack_bag, self.rules)

    @cached_property
    def table(self) -> Table:
        return conversion.unpack_layout(self._layout, self.rules)

    @cached_property
    def table_tiles(self) -> Tiles:
        return conversion.unpack_bag(self._table_bag, self.rules)

    @cached_property
    def unseen(self) -> Tiles:
        seen = self._rack_bag + self._table_bag + conversion.pack_bag(self.river)
        return conversion.unpack_bag(_box(self.rules) - seen, self.rules)

    def random(self) -> float:
        """Return a number from 0 up to 1, from a stream that the seed, game and seat decide."""
        return next_random(self._random)

    def solve(
        self,
        *,
        objective: str = "tiles",
        hold: TilesLike = (),
        hold_jokers: bool = False,
        take: int | None = None,
    ) -> Move:
        """Return the best play that keeps the tiles `hold`, and any jokers if `hold_jokers`.

        With `take`, the play takes so many tiles from the river's right end, and uses the first.
        """
        held = _on_rack(self, hold, "hold back")
        if flag("hold_jokers", hold_jokers):
            held = Tiles(
                [
                    *(tile for tile in held if not tile.is_joker),
                    *(tile for tile in self.rack if tile.is_joker),
                ]
            )
        move = best_move(
            self.rules,
            self.rack,
            self.table,
            opened=self.opened,
            objective=objective,
            hold=held,
            taken=self._taken(take),
        )
        self._solved[id(move)] = move
        return move

    def move_to(self, table: TableLike, *, take: int | None = None) -> Move:
        """Return the move that leaves the whole table like this, or raise ValueError.

        A move over the time limit is returned as well. Making it costs the failure penalty.
        """
        rules, sets, taken = self.rules, parse_table(table, self.rules), self._taken(take)
        before, after = Counter(self.table.tiles), Counter(sets.tiles)
        if lost := before - after:
            raise ValueError(f"the new table lacks {_sorted(lost.elements(), rules)} of the old")
        tiles = _on_rack(self, _sorted((after - before).elements(), rules), "play", taken[:1])
        if taken and taken[0] not in tiles:
            raise ValueError(f"taking {taken} means playing the Key, {taken[0]}, at once")
        if tiles:

            def holds_opening(part: Tiles) -> bool:
                return bool(solve(part, opened=False, rules=rules))

            check_play(
                tiles, self.table, sets, rules, opened=self.opened, holds_opening=holds_opening
            )
        elif arrangement(sets) != arrangement(self.table):
            raise ValueError("cannot rearrange the table without playing a tile")
        return move_of(tiles, sets, self.rack, rules, taken=taken)

    def draw(self, *, keep: Callable[[Tile, Tile], Tile]) -> Draw:
        """Return a draw in the river game, in which `keep` picks one of the two tiles offered."""
        if self.rules.draw != "river":
            raise ValueError("these rules have no river, so a draw has no choice; return None")
        if not callable(keep):
            raise ValueError(f"keep must be a function of two tiles, got {reprlib.repr(keep)}")
        return Draw(keep)

    def _taken(self, take: int | None) -> Tiles:
        if take is not None and not self.river:
            raise ValueError("cannot take from the river: it has no tiles")
        count = 0 if take is None else whole_number("take", take, 1, len(self.river))
        return Tiles(self.river[len(self.river) - count :], cards=self.rules.cards)

    def __repr__(self) -> str:
        return f"<View: {self._title()}; rack {self.rack}; table {self.table or 'empty'}>"

    def _repr_html_(self) -> str:
        return move_html(Tiles(), self.table, self.rack, title=self._title(), river=self.river)

    def _title(self) -> str:
        return f"Turn {self.turn}, seat {self.seat}, {'opened' if self.opened else 'not opened'}"


def snapshot(record: Record, rules: Rules) -> View:
    """Copy what a kernel's view shows."""
    public, seats = record["public"], slice(rules.players)
    layout = np.zeros(1, LAYOUT)  # a plain copy would have stray bytes as its padding
    layout[0] = record["layout"]
    return View(
        rules=rules,
        seat=int(public["seat"]),
        turn=int(public["turns"]) + 1,
        pool_size=int(public["pool_size"]),
        rack_sizes=tuple(public["rack_sizes"][seats].tolist()),
        seats_opened=tuple(map(bool, public["opened"][seats].tolist())),
        waits=tuple(public["waits"][seats].tolist()),
        _rack_bag=record["rack"].copy(),
        _table_bag=public["table"].copy(),
        river=conversion.unpack_codes(public["river"][: public["river_size"]].tolist(), rules),
        _layout=layout[0],
        _random=record["random"].copy(),
    )


def write_move(record: Record, view: View, chosen: object) -> None:
    """Check what a bot returned for `view`, and write it where the engine looks for the move."""
    record["random"]["state"] = view._random["state"]
    if isinstance(chosen, Move):
        move = chosen if id(chosen) in view._solved or not chosen else _checked(view, chosen)
        limit = view.rules.max_disturbed
        if move and limit is not None and disturbed(view.table, move.table) > limit:
            record["fails"] = True
        elif move:
            record["play"], record["has_layout"] = conversion.pack_bag(move.tiles), True
            conversion.pack_layout(record["new_layout"], move.table)
            record["key"] = len(view.river) - len(move.taken) if move.taken else NO_KEY
    elif isinstance(chosen, Draw):
        record["keeps"] = ASK_PYTHON
    elif isinstance(chosen, Table):
        raise ValueError("a bot cannot return a table; return view.move_to(table)")
    elif isinstance(chosen, Tile | Iterable):
        record["play"] = conversion.pack_bag(_on_rack(view, cast(TilesLike, chosen), "play"))
    elif chosen is not None:
        raise ValueError(f"a bot must return a Move, tiles or None, got {reprlib.repr(chosen)}")


def write_choice(record: Record, draw: Draw, rules: Rules) -> None:
    """Let a bot that chose to draw pick one of the two tiles now on offer."""
    offered = conversion.unpack_codes(record["offered"].tolist(), rules)
    if (kept := draw.keep(*offered)) not in offered:
        raise ValueError(f"keep must return one of {offered}, got {reprlib.repr(kept)}")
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
    return conversion.pack_bag(box(rules))
