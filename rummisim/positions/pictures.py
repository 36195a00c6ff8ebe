"""Pictures of racks, tables, moves and replays."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from string import ascii_lowercase
from typing import Any, NamedTuple

from rummisim._base.checks import whole_number
from rummisim.positions.changes import Change, Turn, change_of, parts_of
from rummisim.positions.notation import TableLike, parse_table, parse_tiles
from rummisim.rules import RulesLike, as_rules
from rummisim.rules.grids import Cluster, Grid, cells_of, cluster_block
from rummisim.tiles import Table, Tile, Tiles, row_block
from rummisim.tiles.drawing import html
from rummisim.tiles.drawing.drawn import Drawn
from rummisim.tiles.drawing.scene import FROM_RACK, MOVED, Block, Scene, Section


@dataclass(frozen=True, repr=False)
class Picture(Drawn):
    """What `picture` returns. It draws itself in a notebook, and has `plot` and `save`."""

    _shown: Scene

    def _scene(self) -> Scene:
        return self._shown

    def __repr__(self) -> str:
        return f"<Picture: {self._shown.title}>" if self._shown.title else "<Picture>"


def picture(
    subject: Any = None,
    *,
    table: TableLike = None,
    turn: int | None = None,
    title: str | None = None,
    rules: RulesLike = "standard",
) -> Picture:
    """Return a picture that shows in a notebook, sits in a plot, or is saved as SVG or PNG.

    Parameters
    ----------
    subject
        A rack, typed as for `solve`; or a `Table`, a `Move`, or the `Replay` of a table game.
    table
        Sets to draw above a rack, or alone.
    turn
        Which turn of a replay to draw, from 1.
    title
        A line above the picture. A move and a turn have one of their own; "" leaves it out.
    rules
        The rules that typed tiles are read by: a `Rules`, a preset's name or a TOML file.

    Examples
    --------
    >>> picture("R6 B7 J", table="R3-5, K7 O7 R7", title="What would you play?")
    <Picture: What would you play?>
    """
    is_replay = hasattr(subject, "turns")
    if turn is not None and not is_replay:
        raise ValueError("turn= picks a turn of a Replay, and this is none")
    if is_replay or (isinstance(subject, Drawn) and not isinstance(subject, Tiles)):
        if table is not None:
            raise ValueError(f"table= goes with a rack, not with a {type(subject).__name__}")
        scene = _turn_scene(subject, turn) if is_replay else subject._scene()
    else:
        scene = _position_scene(subject, table, rules)
    return Picture(scene if title is None else scene._replace(title=str(title)))


def _position_scene(rack: Any, table: TableLike, rules: RulesLike) -> Scene:
    rules = as_rules(rules)
    tiles = rack if isinstance(rack, Tiles) else parse_tiles(rack, rules)
    if table is None:
        return tiles._scene()
    laid = table if isinstance(table, Table) else parse_table(table, rules)
    if rack is None:
        return laid._scene()
    return Scene((sets("Table", laid), row("Rack", tiles)))


def _turn_scene(replay: Any, number: int | None) -> Scene:
    if not hasattr(replay, "table"):
        raise ValueError("only the Replay of a table game is drawn by turn; draw a turn's rack")
    number = whole_number("turn", number, 1, len(replay.turns))
    shown = next(islice(follow(replay.turns, replay.table), number - 1, None))
    return Scene((*shown.table(), *shown.river(), shown.rack()), str(shown.turn), shown.steps())


def replay_html(
    title: str, racks: Sequence[Tiles], turns: Iterable[Turn], *, table: Table | None = None
) -> str:
    """Draw under a `title` the `racks` and `table` as dealt, and `turns` as lines that unfold."""
    deal = [row(f"Seat {seat}", rack) for seat, rack in enumerate(racks)]
    if table:
        deal.append(sets("Table", table))
    parts = [html.fold_scene("The deal", Scene(tuple(deal)), is_open=True)]
    followed = list(follow(turns, table or Table()))
    for shown in followed:
        is_last = shown is followed[-1]
        laid = shown.table() if shown.turn.played or is_last else []
        body = html.scene_html(Scene((*laid, *shown.river(), shown.rack()), lines=shown.steps()))
        line = f"{shown.turn} · pool {shown.turn.pool}"
        summary = f"<b>{line}</b>" if shown.turn.played or shown.turn.failed else line
        parts.append(html.fold_html(summary, body, is_open=is_last))
    return html.page(html.title_html(title) + "".join(parts))


def row(label: str, tiles: Tiles, new: Iterable[Tile] = ()) -> Section:
    """Return a row of tiles, with one copy marked for each tile in `new`."""
    return _marked_row(label, tiles, _marks(tiles, Counter(new)))


def river(tiles: Tiles, new: int = 0) -> Section:
    """Return the river, with the `new` tiles at its right end marked."""
    marks = [FROM_RACK * (place >= len(tiles) - new) for place in range(len(tiles))]
    return _marked_row("River (+ just put there)" if new else "River", tiles, marks)


def play(table: Table, played: Sequence[Tile], change: Change | None) -> list[Section]:
    """Return any sets that a play took apart, and then the table that it left."""
    if change is None:
        return [sets("Table (+ just played)" if played else "Table", table, played)]
    tags = {old: _tag(index) for index, old in enumerate(change.taken_apart)}
    moved = "; a letter names the set that a tile came from" * bool(tags)
    moved += f"; {MOVED} moved within its set" * any(part.slid for part in change.new)
    note = f" (+ just played{moved})" * bool(played)
    after = changed(f"Table{note}", table, change, tags)
    old = [_block(table, change.old[index], ())._replace(tag=tag) for index, tag in tags.items()]
    return [Section("Sets taken apart", tuple(old), underlined=True), after] if old else [after]


def changed(label: str, table: Table, change: Change, tags: dict[int, str]) -> Section:
    """Return a table with the tiles played marked, and those that moved tagged by their old set."""
    blocks = []
    for part in change.new:
        marks = [
            FROM_RACK if source is None else tags.get(source, "") * (source != part.parent)
            for source in part.sources
        ]
        for place in part.slid:
            marks[place] = MOVED
        blocks.append(_block(table, part.rows, marks))
    return Section(label, tuple(blocks), underlined=True)


def sets(label: str, table: Table, new: Iterable[Tile] = ()) -> Section:
    """Return a table whose past is unknown. Of two equal tiles, that among more `new` is marked."""
    parts, unused = parts_of(table), Counter(new)
    tiles = [list(cells_of(rows).values()) for rows in parts]
    shares = [sum(tile in unused for tile in each) / max(len(each), 1) for each in tiles]
    order = sorted(range(len(parts)), key=shares.__getitem__, reverse=True)
    marks = {index: _marks(tiles[index], unused) for index in order}
    blocks = [_block(table, rows, marks[index]) for index, rows in enumerate(parts) if tiles[index]]
    return Section(label, tuple(blocks), underlined=True)


def _marked_row(label: str, tiles: Tiles, marks: Sequence[str]) -> Section:
    return Section(label, (row_block(tiles, marks, cards=tiles.cards),) if tiles else ())


def _block(table: Table, rows: Cluster, marks: Sequence[str]) -> Block:
    if isinstance(table, Grid):
        return cluster_block(rows, marks, cards=table.cards)
    return row_block(list(cells_of(rows).values()), marks, cards=table.cards)


def _marks(tiles: Iterable[Tile], unused: Counter[Tile]) -> list[str]:
    """Mark the tiles that are in `unused`, and take them out of it."""
    marks = []
    for tile in tiles:
        marks.append(FROM_RACK * (unused[tile] > 0))
        unused[tile] -= bool(marks[-1])
    return marks


def _tag(index: int) -> str:
    rounds, letter = divmod(index, len(ascii_lowercase))
    return ascii_lowercase[letter] * (rounds + 1)


class Shown(NamedTuple):
    """A turn, and what it did to the table, if that is known."""

    turn: Turn
    change: Change | None

    def steps(self) -> tuple[str, ...]:
        return tuple(self.change.steps()) if self.change else ()

    def table(self) -> list[Section]:
        return play(self.turn.table, self.turn.played, self.change)

    def table_alone(self) -> Section:
        """Return the table, for a picture that leaves out the sets taken apart."""
        turn, change = self
        if change is None:
            return sets("Table", turn.table, turn.played)
        return changed("Table", turn.table, change, dict.fromkeys(change.taken_apart, MOVED))

    def river(self) -> list[Section]:
        turn = self.turn
        return [river(turn.river, len(turn.discarded))] if turn.river or turn.taken else []

    def rack(self, label: str = "") -> Section:
        turn = self.turn
        gained = [*turn.drawn, *turn.taken[1:]]
        note = " (+ just drawn)" if turn.drawn else " (+ the Plunder)" if gained else ""
        return row((label or f"Rack of seat {turn.seat}") + note, turn.rack, gained)


def follow(turns: Iterable[Turn], table: Table) -> Iterator[Shown]:
    """Yield each turn of a game that starts with `table`."""
    parts = parts_of(table)
    for turn in turns:
        change = change_of(parts, turn.table, turn.played)
        parts = tuple(part.rows for part in change.new) if change else parts_of(turn.table)
        yield Shown(turn, change)
