"""The sections that pictures of tables and plays are made of."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from string import ascii_lowercase

from rummisim.positions.changes import Change, parts_of, trace
from rummisim.rules.grids import Cluster, Grid, cells_of, cluster_block
from rummisim.tiles import Table, Tile, Tiles, row_block
from rummisim.tiles.drawing.scene import FROM_RACK, MOVED, Block, Section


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


def change_of(before: Sequence[Cluster], table: Table, played: Sequence[Tile]) -> Change | None:
    """Return what a play did, or None if the parts `before` are not what it started from."""
    old = Counter(tile for rows in before for tile in cells_of(rows).values())
    return trace(before, table) if old + Counter(played) == Counter(table.tiles) else None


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
