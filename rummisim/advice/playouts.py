"""Seating the players of imagined games, and telling the playouts what a view shows of them.

That includes *clues*: the positions in which each rival was seen to lay nothing more.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from rummisim._core.compiler.jit import Record
from rummisim._core.rummikub.imagination import MAX_CLUES
from rummisim.games.rummikub.ladder import TRAINED
from rummisim.games.rummikub.playouts import Lineup, Playouts, playouts_by, seated
from rummisim.games.view import View
from rummisim.positions.bridge import conversion
from rummisim.positions.notation import parse_table
from rummisim.positions.solver import best_move
from rummisim.records.knowledge import in_order, known_tiles
from rummisim.rules import Rules
from rummisim.tiles import Table, Tile, Tiles, codes_of

DEFAULT_PLAYER = "family"
_MAY_HOLD_BACK = ("random", "hoarder", *TRAINED)

_DRAWING = 0.6  # the share of turns that end in a draw, for a rival with many tiles who has opened
_RECENT_TURNS = 9  # of all the players, over which the table is taken to have been as it is


def playouts_for(view: View, lineup: Lineup, threads: int = 1) -> Playouts:
    playouts = playouts_by(lineup)
    playouts.begin(view, threads)
    for index, seat in enumerate(playouts.seats):
        if index != view.seat:
            # A player that reasons about the whole game cannot be shown part of a rack.
            name, habits = lineup[index].strategy.name, dict(lineup[index].strategy.parameters)
            pack_clues(seat, index, view, playouts.start["public"], infers=name != "master")
            seat["lays_what_it_can"] = name not in _MAY_HOLD_BACK and not habits.get("hoard")
    return playouts


def lineup_of(player: Any, rivals: Any, seat: int, own_rules: Sequence[Rules]) -> Lineup:
    """Seat the players. `rivals` is one for all, or one each beginning with the next seat."""
    players = len(own_rules)
    player, rivals = (DEFAULT_PLAYER if each is None else each for each in (player, rivals))
    others = [rivals] if isinstance(rivals, str) or not isinstance(rivals, Iterable) else [*rivals]
    if len(others) not in (1, players - 1) or isinstance(rivals, Set | Mapping):
        raise ValueError(
            f"got {len(others)} strategies for {players - 1} rivals; give one for all, or a list "
            "with one each, beginning with the next to move"
        )
    in_turn = [player, *others * (players - 1 if len(others) == 1 else 1)]
    return tuple(
        seated(in_turn[(each - seat) % players], rules) for each, rules in enumerate(own_rules)
    )


def recorded_rivals(texts: Sequence[str]) -> list[str] | None:
    """Return the rivals that a record names, if any, with `expert` standing in for `search`."""
    return ["expert" if text.startswith("search") else text for text in texts] or None


def names_from(seat: int, lineup: Lineup) -> list[str]:
    return [str(each.strategy) for each in (*lineup[seat:], *lineup[:seat])]


class Clue(NamedTuple):
    """Facing `table`, a rival kept the oldest so many `tiles` of its present rack."""

    table: Table
    opened: bool
    tiles: int
    pool: int
    doubt: float = 0


def pack_clues(seat: Record, rival: int, view: View, public: Record, *, infers: bool) -> None:
    """Write down what a view says about one rival's rack. `public` is the view's own."""
    known = [conversion.code(tile) for tile in known_tiles(view.history, rival).elements()]
    seat["known_count"], seat["known"][: len(known)] = len(known), known
    hidden = view.rack_sizes[rival] - len(known)
    has_moved = any(turn.seat == rival for turn in view.history)
    found = (_seen if has_moved else _guessed)(view, rival, hidden) if infers else ()
    clues = list(islice((clue for clue in found if clue.tiles > 0), MAX_CLUES))
    seat["clue_count"] = len(clues)
    for record, clue in zip(seat["clues"], clues, strict=False):
        record["public"] = public
        then = record["public"]
        then["seat"], then["pool_size"], then["river_size"] = rival, clue.pool, 0
        then["opened"][rival], then["table"] = clue.opened, conversion.pack_bag(clue.table.tiles)
        conversion.pack_layout(record["layout"], clue.table)
        record["tiles"], record["doubt"], record["plays_alone"] = clue.tiles, clue.doubt, 0


def _seen(view: View, rival: int, tiles: int) -> Iterator[Clue]:
    """Go back through the rival's turns. The tiles it played are taken to be its newest."""
    rules, pool, since, played = view.rules, view.pool_size, Counter[Tile](), 0
    plays = sum(bool(turn.played) for turn in view.history if turn.seat == rival)
    opened = view.seats_opened[rival]
    for turn in reversed(view.history):
        pool += turn.draws + len(turn.discarded)
        if turn.seat == rival:
            tiles, played = tiles - max(turn.draws - played, 0), max(played - turn.draws, 0)
            played, plays = played + len(turn.played), plays - bool(turn.played)
            if turn.played and not plays and not rules.starts_opened:
                # An opening shows only that no further set was at hand.
                yield Clue(parse_table((), rules), True, tiles, pool)
                return
            table = _without(view.table, in_order(since.elements(), rules), rules)
            if table is not None and not turn.failed:
                yield Clue(table, opened, tiles, pool)
        since.update(turn.played)


def _guessed(view: View, rival: int, tiles: int) -> Iterator[Clue]:
    """Without its turns, suppose that the rival faced the table as it is on its last few."""
    table, pool = view.table, view.pool_size
    if not view.seats_opened[rival]:
        if tiles > view.rules.rack_size:
            yield Clue(table, False, tiles - 1, pool)
    elif table:
        drawing = _DRAWING * (1 - 1 / max(1, tiles)) if pool else 0  # a last tile was not drawn
        for looks in range(1, _RECENT_TURNS // view.rules.players + 1):
            newer, doubt = divmod(looks * drawing, 1)
            yield Clue(table, True, tiles - int(newer), pool, doubt)


@lru_cache(maxsize=64)
def _without(table: Table, tiles: Tiles, rules: Rules) -> Table | None:
    """Return a likely layout of the table before some tiles were laid, or None if none is found."""
    if not tiles:
        return table
    gone, kept, loose = Counter(tiles), [], Counter[Tile]()
    codes = set(codes_of(tiles))  # a quick test, since hashing tiles is slow
    for row in () if rules.grid else reversed(table):
        if not codes.isdisjoint(codes_of(row)) and gone & Counter(row):
            loose, gone = loose + (Counter(row) - gone), gone - Counter(row)
        else:
            kept.append(row)
    if not rules.grid and (sets := _as_sets(loose, rules)) is not None:
        return Table([*reversed(kept), *sets])
    return _as_sets(Counter(table.tiles) - Counter(tiles), rules)


def _as_sets(tiles: Counter[Tile], rules: Rules) -> Table | None:
    rack = in_order(tiles.elements(), rules)
    move = best_move(rules, rack, parse_table((), rules))
    return move.table if len(move.tiles) == len(rack) else None
