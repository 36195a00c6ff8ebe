"""Rolls and dice games as HTML, put together from the parts that draw tiles."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

from rummisim.pictures import _fold, _labelled, _picture, _row, _sets, _title
from rummisim.tiles import Table, Tile, Tiles

if TYPE_CHECKING:
    from rummisim._games.dice.rolls import Roll


def picture(title: str, *parts: str) -> str:
    return _picture(_title(title) + "".join(parts))


def fold_html(summary: str, body: str, *, is_open: bool) -> str:
    return _fold(escape(summary), body, is_open=is_open)


def row_html(label: str, dice: Tiles, new: Iterable[Tile] = ()) -> str:
    return _labelled(escape(label), _row(dice, Counter(new)))


def sets_html(roll: Roll) -> str:
    return _labelled("Sets", _sets(Table([*roll.runs, *roll.groups]), ()))


def reading_html(roll: Roll) -> str:
    return row_html("Dice", roll.dice) + sets_html(roll)
