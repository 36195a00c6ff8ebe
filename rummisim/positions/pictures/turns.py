"""A replay's turns as pictures, with each set staying in its place from one turn to the next."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rummisim.positions.changes import Change, parts_of
from rummisim.positions.pictures import sections
from rummisim.positions.turns import Turn
from rummisim.tiles import Table
from rummisim.tiles.drawing.scene import MOVED, Section


class Shown(NamedTuple):
    """A turn, and what it did to the table, if that is known."""

    turn: Turn
    change: Change | None

    def steps(self) -> tuple[str, ...]:
        return tuple(self.change.steps()) if self.change else ()

    def table(self) -> list[Section]:
        return sections.play(self.turn.table, self.turn.played, self.change)

    def table_alone(self) -> Section:
        """Return the table, for a picture that leaves out the sets taken apart."""
        turn, change = self
        if change is None:
            return sections.sets("Table", turn.table, turn.played)
        return sections.changed(
            "Table", turn.table, change, dict.fromkeys(change.taken_apart, MOVED)
        )

    def river(self) -> list[Section]:
        turn = self.turn
        return [sections.river(turn.river, len(turn.discarded))] if turn.river or turn.taken else []

    def rack(self, label: str = "") -> Section:
        turn = self.turn
        gained = [*turn.drawn, *turn.taken[1:]]
        note = " (+ just drawn)" if turn.drawn else " (+ the Plunder)" if gained else ""
        return sections.row((label or f"Rack of seat {turn.seat}") + note, turn.rack, gained)


def follow(turns: Iterable[Turn], table: Table) -> Iterator[Shown]:
    """Yield each turn of a game that starts with `table`."""
    parts = parts_of(table)
    for turn in turns:
        change = sections.change_of(parts, turn.table, turn.played)
        parts = tuple(part.rows for part in change.new) if change else parts_of(turn.table)
        yield Shown(turn, change)
