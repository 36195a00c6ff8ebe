"""Pictures of racks, tables, moves and replays."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from rummisim._base.checks import whole_number
from rummisim.positions.changes import Change
from rummisim.positions.notation import TableLike, parse_table, parse_tiles
from rummisim.positions.pictures import sections
from rummisim.positions.pictures.turns import follow
from rummisim.positions.turns import Turn
from rummisim.rules import RulesLike, as_rules
from rummisim.tiles import Table, Tile, Tiles
from rummisim.tiles.drawing import html
from rummisim.tiles.drawing.drawn import Drawn
from rummisim.tiles.drawing.scene import Scene

_TAKEN = "Taken from the river: the Key, then the Plunder"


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
    sets = table if isinstance(table, Table) else parse_table(table, rules)
    if rack is None:
        return sets._scene()
    return Scene((sections.sets("Table", sets), sections.row("Rack", tiles)))


def _turn_scene(replay: Any, number: int | None) -> Scene:
    if not hasattr(replay, "table"):
        raise ValueError("only the Replay of a table game is drawn by turn; draw a turn's rack")
    number = whole_number("turn", number, 1, len(replay.turns))
    shown = next(islice(follow(replay.turns, replay.table), number - 1, None))
    return Scene((*shown.table(), *shown.river(), shown.rack()), str(shown.turn), shown.steps())


def move_scene(
    played: Tiles,
    table: Table,
    rack: Tiles,
    *,
    taken: Sequence[Tile] = (),
    change: Change | None = None,
) -> Scene:
    """Return the tiles `taken`, the `table` with its `change` marked, and the `rack` left."""
    parts = [sections.row(_TAKEN, Tiles(taken, cards=rack.cards))] if taken else []
    parts += sections.play(table, played, change)
    label = "Rack (+ the Plunder)" if taken[1:] else "Rack"
    return Scene((*parts, sections.row(label, rack, taken[1:])))


def replay_html(
    title: str, racks: Sequence[Tiles], turns: Iterable[Turn], *, table: Table | None = None
) -> str:
    """Draw under a `title` the `racks` and `table` as dealt, and `turns` as lines that unfold."""
    deal = [sections.row(f"Seat {seat}", rack) for seat, rack in enumerate(racks)]
    if table:
        deal.append(sections.sets("Table", table))
    parts = [html.fold_html("The deal", html.scene_html(Scene(tuple(deal))), is_open=True)]
    followed = list(follow(turns, table or Table()))
    for shown in followed:
        is_last = shown is followed[-1]
        sets = shown.table() if shown.turn.played or is_last else []
        body = html.scene_html(Scene((*sets, *shown.river(), shown.rack()), lines=shown.steps()))
        line = f"{shown.turn} · pool {shown.turn.pool}"
        summary = f"<b>{line}</b>" if shown.turn.played or shown.turn.failed else line
        parts.append(html.fold_html(summary, body, is_open=is_last))
    return html.page(html.title_html(title) + "".join(parts))
