"""Solving one position."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from threading import get_ident

from rummisim._bridge import conversion
from rummisim._bridge.records import new_records
from rummisim._bridge.solvers import prepare_solver
from rummisim._checks import flag, one_of
from rummisim._core.compiler.jit import Record
from rummisim._core.rummikub.view import VIEW, answer
from rummisim._core.solvers.question import MOST_POINTS, MOST_TILES
from rummisim.notation import TableLike, TilesLike, check_supply, parse_table, parse_tiles
from rummisim.pictures import move_html
from rummisim.rules import Rules, RulesLike, as_rules
from rummisim.tiles import Table, Tile, Tiles

OBJECTIVES = {"tiles": MOST_TILES, "points": MOST_POINTS}


@dataclass(frozen=True)
class Move:
    """A play, or no play if `tiles` is empty.

    `tiles` are the rack tiles played, `table` and `rack` are as the move leaves them, and `points`
    is the rack value shed, a joker counting `joker_penalty`. Where `exact` is false, the move is
    legal but a better one may exist; docs/limits.md says under which rules that can happen.

    In the river game, `taken` is the Key and then the Plunder. The Key is among the `tiles`.
    """

    tiles: Tiles
    table: Table
    points: int
    rack: Tiles = field(kw_only=True)
    exact: bool = field(default=True, kw_only=True)
    taken: Tiles = field(default=Tiles(), kw_only=True)

    def __bool__(self) -> bool:
        return bool(self.tiles)

    def __str__(self) -> str:
        if not self.tiles:
            return "No play" if self.exact else "No play found; one may exist"
        count = f"{len(self.tiles)} tile{'s' * (len(self.tiles) != 1)}"
        points = f"{self.points} point{'s' * (self.points != 1)}"
        verb = f"Take {self.taken} and play" if self.taken else "Play"
        doubt = "" if self.exact else "; may not be the best"
        return f"{verb} {self.tiles} ({count}, {points}{doubt})"

    def _repr_html_(self) -> str:
        return move_html(self.tiles, self.table, self.rack, title=str(self), taken=self.taken)


def solve(
    rack: TilesLike,
    *,
    table: TableLike = (),
    opened: bool = True,
    objective: str = "tiles",
    rules: RulesLike = "standard",
    river: TilesLike = (),
) -> Move:
    """Return the best legal play, with every rearrangement of the table considered.

    `objective="tiles"` means most tiles, then most points, and `"points"` the reverse. Sets stay
    as they are where the play does not need them.

    With a `river`, from left to right, a take is chosen if it leaves a better rack by the same
    objective, or where there is no other play, a rack that is no worse.

    >>> move = solve("R6 B7 K1", table="R3-5, K7 O7 R7")
    >>> print(move, "->", move.table)
    Play R6 B7 (2 tiles, 13 points) -> R3 R4 R5 R6, R7 B7 K7 O7
    """
    rules = as_rules(rules)
    if rules.game != "rummikub":
        instead = {"okey": "rs.okey_hand", "dice": "rs.dice.solve"}.get(rules.game, "rs.simulate")
        raise ValueError(
            f"{rules.game} has no table to rearrange, so nothing to solve; use {instead}"
        )
    held, sets, upstream = (
        parse_tiles(rack, rules),
        parse_table(table, rules),
        parse_tiles(river, rules),
    )
    if upstream and rules.draw != "river":
        raise ValueError("these rules have no river; use the preset 'river', or draw='river'")
    check_supply([*held, *sets.tiles, *upstream], rules)
    opened, objective = flag("opened", opened), one_of("objective", objective, OBJECTIVES)
    best = best_move(rules, held, sets, opened=opened, objective=objective)

    def burden(move: Move) -> tuple[int, ...]:
        measures = len(move.rack), _points(move.rack, rules)
        return (*(measures if objective == "tiles" else measures[::-1]), not move)

    for key in reversed(range(len(upstream))):
        move = best_move(
            rules, held, sets, opened=opened, objective=objective, taken=upstream[key:]
        )
        exact = best.exact and move.exact
        best = replace(min(best, move, key=burden), exact=exact)
    return best


def best_move(
    rules: Rules,
    rack: Tiles,
    table: Table,
    *,
    opened: bool,
    objective: str,
    hold: Sequence[Tile] = (),
    taken: Sequence[Tile] = (),
) -> Move:
    """Solve a checked position, keeping `hold`, a part of the rack, out of the play.

    The first of any tiles `taken` from the river has to be played.
    """
    view = _spare_view(rules, get_ident())
    view["public"]["opened"][0] = opened or rules.starts_opened
    view["public"]["table"] = conversion.pack_bag(table.tiles)
    conversion.pack_layout(view["layout"], table)
    view["play"] = conversion.pack_bag(taken[:1])
    view["rack"] = conversion.pack_bag(rack) - conversion.pack_bag(hold) + view["play"]
    exact = answer(view, OBJECTIVES[one_of("objective", objective, OBJECTIVES)])
    tiles = conversion.unpack_bag(view["play"], rules)
    if tiles:
        table = conversion.unpack_layout(view["new_layout"], rules, before=table)
    return move_of(tiles, table, rack, rules, taken=taken if tiles else (), exact=exact)


def move_of(
    tiles: Tiles,
    table: Table,
    rack: Tiles,
    rules: Rules,
    *,
    taken: Sequence[Tile],
    exact: bool = True,
) -> Move:
    """Return the move that plays `tiles` from `rack` and leaves `table`."""
    kept = Tiles(sorted((Counter([*rack, *taken]) - Counter(tiles)).elements()), cards=rules.cards)
    taken = Tiles(taken, cards=rules.cards)
    return Move(tiles, table, _points(tiles, rules), rack=kept, exact=exact, taken=taken)


def _points(tiles: Tiles, rules: Rules) -> int:
    return sum(tile.number or rules.joker_penalty for tile in tiles)


@lru_cache(maxsize=8)
def _spare_view(rules: Rules, thread: int) -> Record:
    """Keep a solver for each thread's recent rules: a new one has its tables to build."""
    view = new_records(VIEW)[0]
    prepare_solver(view, rules)
    return view
