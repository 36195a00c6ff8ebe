"""Racks, tables, moves and replays as HTML for notebooks, with no script and no images.

A tile is a <kbd> holding its name as text. Where a notebook is untrusted and loses its style
sheet, it therefore still shows as a small labelled key; SVG would be removed altogether.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from typing import Protocol

from rummisim._tiles.picture_style import STYLE
from rummisim.grids import Cell, Cluster, Grid, cells_of, lines_of
from rummisim.tiles import (
    COLOR_LETTERS,
    COLOR_NAMES,
    JOKER,
    JOKER_NAMES,
    RANKS,
    SUIT_NAMES,
    SUIT_SYMBOLS,
    Table,
    Tile,
    Tiles,
    meaning_name,
)

_CARD_INKS = (0, 2, 2, 0)
_RANK_NAMES = {1: "ace", 11: "jack", 12: "queen", 13: "king"}
_TAKEN = "Taken from the river: the Key, then the Plunder"
_NOT_EMOJI = "\ufe0e"


class _Turn(Protocol):
    """What a replay shows of a turn. The rack, table and pool are as the turn left them."""

    @property
    def number(self) -> int: ...
    @property
    def seat(self) -> int: ...
    @property
    def played(self) -> Tiles: ...
    @property
    def drawn(self) -> Tiles: ...
    @property
    def rack(self) -> Tiles: ...
    @property
    def table(self) -> Table: ...
    @property
    def pool(self) -> int: ...
    @property
    def failed(self) -> bool: ...
    @property
    def river(self) -> Tiles: ...
    @property
    def taken(self) -> Tiles: ...
    @property
    def discarded(self) -> Tiles: ...


def tiles_html(tiles: Tiles, *, highlight: Iterable[Tile] = ()) -> str:
    """Draw a row of tiles, marking one copy for each tile in `highlight`."""
    return _picture(_row(tiles, Counter(highlight)))


def table_html(
    table: Table, *, highlight: Iterable[Tile] = (), before: Iterable[Tiles] = ()
) -> str:
    """Draw a table, marking one copy for each tile in `highlight`, in a set not there `before`."""
    return _picture(_sets(table, highlight, before))


def river_html(river: Tiles, *, new: int = 0) -> str:
    """Draw the river, marking the `new` tiles at its right end."""
    return _picture(_river(river, new))


def move_html(
    played: Tiles,
    table: Table,
    rack: Tiles,
    *,
    title: str,
    taken: Sequence[Tile] = (),
    river: Sequence[Tile] = (),
) -> str:
    """Draw the tiles taken and played, and the table, river and rack that the move leaves."""
    parts = [_title(title)]
    if taken:
        parts.append(_labelled(_TAKEN, _row(Tiles(taken, cards=rack.cards), Counter())))
    if played:
        parts.append(_labelled("Played", _row(played, Counter())))
    parts.append(_table_after(table, played))
    if river:
        parts.append(_river(Tiles(river, cards=rack.cards), 0))
    label = "Rack (+ the Plunder)" if taken[1:] else "Rack"
    parts.append(_labelled(label, _row(rack, Counter(taken[1:]))))
    return _picture("".join(parts))


def replay_html(title: str, racks: Sequence[Tiles], turns: Iterable[_Turn]) -> str:
    """Draw a game as a list of one-line turns that unfold. The deal and the last turn are open."""
    deal = "".join(
        _labelled(f"Seat {seat}", _row(rack, Counter())) for seat, rack in enumerate(racks)
    )
    parts = [_title(title), _fold("The deal", deal, is_open=True)]
    turns = list(turns)
    before = Table()
    for index, turn in enumerate(turns, 1):
        body = _table_after(turn.table, turn.played, before)
        if turn.river or turn.taken:
            body += _river(turn.river, len(turn.discarded))
        gained = Counter([*turn.drawn, *turn.taken[1:]])
        note = " (+ just drawn)" if turn.drawn else " (+ the Plunder)" if gained else ""
        body += _labelled(f"Rack of seat {turn.seat}{note}", _row(turn.rack, gained))
        parts.append(_fold(_summary(turn), body, is_open=index == len(turns)))
        before = turn.table
    return _picture("".join(parts))


def _summary(turn: _Turn) -> str:
    actions = [
        "<b>runs out of time</b>" * turn.failed,
        f"takes {turn.taken}" * bool(turn.taken),
        f"<b>plays {turn.played}</b>" * bool(turn.played),
        f"draws {turn.drawn}" * bool(turn.drawn),
        f"puts {turn.discarded} in the river" * bool(turn.discarded),
        "passes" * (not turn.played and not turn.drawn),
    ]
    held = f"holds {len(turn.rack)}" if turn.rack else "goes out"
    action = " and ".join(filter(None, actions))
    return f"{turn.number}. Seat {turn.seat} {action} · {held} · pool {turn.pool}"


def _picture(body: str) -> str:
    # The last two classes keep MathJax from reading a title's dollar signs as mathematics.
    classes = "rummisim tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}"><style>{STYLE}</style>{body}</div>'


def _title(title: str) -> str:
    return f'<div class="title"><b>{escape(title)}</b></div>'


def _labelled(label: str, body: str) -> str:
    return f'<div class="label">{label}</div>{body}'


def _fold(summary: str, body: str, *, is_open: bool) -> str:
    return f"<details{' open' if is_open else ''}><summary>{summary}</summary>{body}</details>"


def _table_after(table: Table, played: Tiles, before: Iterable[Tiles] = ()) -> str:
    return _labelled("Table (+ just played)" if played else "Table", _sets(table, played, before))


def _sets(table: Table, highlight: Iterable[Tile], before: Iterable[Tiles] = ()) -> str:
    if not table:
        return "<div><i>no sets</i></div>"
    marks = Counter(highlight)
    old_sets = Counter(tuple(sorted(tiles)) for tiles in before)
    if isinstance(table, Grid):
        return _grid(table, marks, old_sets)

    def claim(tiles: Tiles) -> tuple[bool, float]:
        """Of two equal tiles, the one played is in a changed set, among the most played tiles."""
        key = tuple(sorted(tiles))
        old_sets[key] -= 1
        return old_sets[key] < 0, sum(tile in marks for tile in tiles) / max(len(tiles), 1)

    claims = [claim(tiles) for tiles in table]
    order = sorted(range(len(table)), key=claims.__getitem__, reverse=True)
    drawn = {index: _row(table[index], marks) for index in order}
    return f'<div class="row">{"".join(drawn[index] for index in sorted(drawn))}</div>'


def _grid(grid: Grid, marks: Counter[Tile], old_sets: Counter[tuple[Tile, ...]]) -> str:
    """Draw each cluster. Of two equal tiles, the one marked is that in no unchanged set."""
    settled: set[tuple[int, Cell]] = set()
    places: dict[tuple[int, Cell], Tile] = {}
    for index, cluster in enumerate(grid.clusters):
        places |= {(index, cell): tile for cell, tile in cells_of(cluster).items()}
        for line in lines_of(cluster):
            key = tuple(sorted(line.tiles))
            old_sets[key] -= 1
            settled |= {(index, cell) for cell in line.cells if old_sets[key] >= 0}
    order = sorted(places, key=settled.__contains__)
    marked = [place for place in order if _use_mark(places[place], marks)]
    drawn = (
        _cluster(cluster, {cell for owner, cell in marked if owner == index}, cards=grid.cards)
        for index, cluster in enumerate(grid.clusters)
    )
    return f'<div class="row">{"".join(drawn)}</div>'


def _cluster(cluster: Cluster, marked: set[Cell], *, cards: bool) -> str:
    """Use an HTML table, which stays a grid where the style sheet is lost."""
    faces = {
        cell: _face(tile, card=cards, marked=cell in marked)
        for cell, tile in cells_of(cluster).items()
    }
    rows = "".join(
        "<tr>" + "".join(f"<td>{faces.get((x, y), '')}</td>" for x in range(len(row))) + "</tr>"
        for y, row in enumerate(cluster)
    )
    label = "; ".join(
        f"{'down' if line.vertical else 'across'}: "
        + _aloud(line.tiles, [cell in marked for cell in line.cells], cards=cards)
        for line in lines_of(cluster)
    )
    return f'<div class="set" role="img" aria-label="{label}"><table>{rows}</table></div>'


def _river(river: Tiles, new: int) -> str:
    marked = [place >= len(river) - new for place in range(len(river))]
    return _labelled("River (+ just put there)" if new else "River", _marked_row(river, marked))


def _row(tiles: Tiles, marks: Counter[Tile]) -> str:
    """Draw `tiles`, using up `marks`."""
    return _marked_row(tiles, [_use_mark(tile, marks) for tile in tiles])


def _use_mark(tile: Tile, marks: Counter[Tile]) -> bool:
    marked = marks[tile] > 0
    marks[tile] -= marked
    return marked


def _marked_row(tiles: Tiles, marked: Sequence[bool]) -> str:
    if not tiles:
        return "<div><i>no tiles</i></div>"
    faces = " ".join(
        _face(tile, card=tiles.cards, marked=mark) for tile, mark in zip(tiles, marked, strict=True)
    )
    label = _aloud(tiles, marked, cards=tiles.cards)
    return f'<div class="set" role="img" aria-label="{label}">{faces}</div>'


def _aloud(tiles: Sequence[Tile], marked: Sequence[bool], *, cards: bool) -> str:
    pairs = zip(tiles, marked, strict=True)
    return ", ".join(spoken(tile, card=cards) + " (new)" * mark for tile, mark in pairs)


def _face(tile: Tile, *, card: bool, marked: bool) -> str:
    if tile.is_joker:
        classes, text = _joker_face(tile, card=card and tile == JOKER)
    elif card and tile.color < len(SUIT_NAMES):
        classes = f"card c{_CARD_INKS[tile.color]}"
        text = f"{RANKS[tile.number - 1]}<small>{SUIT_SYMBOLS[tile.color]}{_NOT_EMOJI}</small>"
    else:
        classes, text = f"c{tile.color}", f"<small>{COLOR_LETTERS[tile.color]}</small>{tile.number}"
    if marked:
        classes, text = f"{classes} new", f"{text}<sup>+</sup>"
    return f'<kbd class="{classes}">{text}</kbd>'


def _joker_face(joker: Tile, *, card: bool) -> tuple[str, str]:
    classes, text = ("card joker", "★") if card else (f"joker {joker.kind}", joker.kind)
    if joker.declared is None:
        return classes, text + "<small>Joker</small>" * card
    meaning = meaning_name(joker.declared, cards=card)
    return f"{classes} declared", f"{text}<small>={meaning}</small>"


def spoken(tile: Tile, *, card: bool) -> str:
    if isinstance(tile.declared, Tile):
        return f"{JOKER_NAMES[tile.kind]} as {spoken(tile.declared, card=card)}"
    if tile.is_joker:
        return JOKER_NAMES[tile.kind] + f" as {tile.declared}" * bool(tile.declared)
    if card and tile.color < len(SUIT_NAMES):
        return f"{_RANK_NAMES.get(tile.number, tile.number)} of {SUIT_NAMES[tile.color]}"
    return f"{COLOR_NAMES[tile.color]} {tile.number}"
