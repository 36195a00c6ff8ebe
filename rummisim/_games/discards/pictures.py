"""Hands, views and replays as HTML, put together from the parts that draw tiles."""

from collections import Counter
from collections.abc import Iterable
from html import escape

from rummisim.pictures import _fold, _labelled, _picture, _row, _sets, _title
from rummisim.tiles import Table, Tile, Tiles


def picture(title: str, *parts: str) -> str:
    return _picture(_title(title) + "".join(parts))


def fold(summary: str, body: str, *, is_open: bool) -> str:
    return _fold(escape(summary), body, is_open=is_open)


def row(label: str, tiles: Tiles, new: Iterable[Tile] = ()) -> str:
    return _labelled(escape(label), _row(tiles, Counter(new)))


def sets(label: str, table: Table, new: Iterable[Tile] = ()) -> str:
    return _labelled(escape(label), _sets(table, new))
