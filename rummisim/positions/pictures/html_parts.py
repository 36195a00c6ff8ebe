"""Pieces of HTML, for results that set their own text among pictures of tiles."""

from collections.abc import Iterable
from html import escape

from rummisim.positions.pictures import sections
from rummisim.tiles import Table, Tile, Tiles
from rummisim.tiles.drawing import html


def picture(title: str, *parts: str) -> str:
    return html.page(html.title_html(title) + "".join(parts))


def fold(summary: str, body: str, *, is_open: bool) -> str:
    return html.fold_html(escape(summary), body, is_open=is_open)


def row(label: str, tiles: Tiles, new: Iterable[Tile] = ()) -> str:
    return html.section_html(sections.row(label, tiles, new))


def sets(label: str, table: Table, new: Iterable[Tile] = ()) -> str:
    return html.section_html(sections.sets(label, table, new))
