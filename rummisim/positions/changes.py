"""What a play did to the table: which sets it left alone, and where each other tile came from.

Equal tiles cannot be told apart, so there are often several accounts of one play. This one keeps
whole sets where it can, and then the largest pieces of sets.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rummisim.rules.grids import Cluster, Grid, cells_of, cluster_text, lines_of
from rummisim.tiles import Table, Tile, Tiles


@dataclass(frozen=True)
class Part:
    """A set, or on a grid a cluster, as the play leaves it."""

    rows: Cluster
    sources: tuple[int | None, ...]  # for each tile, the old part that had it; None for the rack
    parent: int | None  # the old part that this one carries on

    @property
    def tiles(self) -> list[Tile]:
        return _tiles(self.rows)

    def tiles_from(self, source: int | None) -> list[Tile]:
        return [t for t, each in zip(self.tiles, self.sources, strict=True) if each == source]


@dataclass(frozen=True)
class Change:
    """The `old` parts, and the `new` ones in an order that keeps each in its parent's place."""

    old: tuple[Cluster, ...]
    new: tuple[Part, ...]
    cards: bool

    @property
    def taken_apart(self) -> list[int]:
        """The old parts that lose a tile to another."""
        moved = {each for part in self.new for each in part.sources if each != part.parent}
        return sorted(each for each in moved if each is not None)

    def steps(self) -> list[str]:
        """Return a sentence for each set that is made or added to, and one for what is left."""
        steps, left = [], []
        for part in self.new:
            if any(source != part.parent or source is None for source in part.sources):
                steps.append(self._step(part))
            elif part.parent in self.taken_apart:
                left.append(self._text(part.rows))
        return [*steps, f"That leaves {_listed(left)} on the table."] if left else steps

    def _step(self, part: Part) -> str:
        made, sources = self._text(part.rows), dict.fromkeys(part.sources)
        if list(sources) == [None]:
            return f"Lay {made} from the rack."
        extends = part.parent is not None and part.parent not in self.taken_apart
        pieces = [
            f"{Tiles(part.tiles_from(source), cards=self.cards)} from "
            + ("the rack" if source is None else self._old_name(source))
            for source in sources
            if not (extends and source == part.parent)
        ]
        if extends and part.parent is not None:
            shape = f", making {made}" * made.startswith("{")  # where sets cross
            return f"Add {_listed(pieces)} to {self._old_name(part.parent)}{shape}."
        return f"Make {made}, taking {_listed(pieces)}."

    def _old_name(self, index: int) -> str:
        """Put a set in brackets, to tell it from the tiles that are taken from it."""
        text = self._text(self.old[index])
        return text if text.startswith("{") else f"({text})"

    def _text(self, rows: Cluster) -> str:
        return cluster_text(rows, cards=self.cards)


def parts_of(table: Table) -> tuple[Cluster, ...]:
    return table.clusters if isinstance(table, Grid) else tuple((tiles,) for tiles in table)


def trace(before: Sequence[Cluster], after: Table) -> Change:
    """Return how the parts `before` became the table `after`, which holds all their tiles."""
    new = parts_of(after)
    unplaced = [Counter(_tiles(rows)) for rows in before]
    unfilled = [Counter(_tiles(rows)) for rows in new]
    shares: list[dict[int, Counter[Tile]]] = [{} for _ in new]
    parents: dict[int, int] = {}

    def closeness(pair: tuple[int, int]) -> tuple[bool, bool, bool, int]:
        old, made = unplaced[pair[0]], unfilled[pair[1]]
        return before[pair[0]] == new[pair[1]], old == made, old <= made, (old & made).total()

    def hand_over(old: int, made: int) -> None:
        shares[made][old] = shared = unplaced[old] & unfilled[made]
        unplaced[old] -= shared
        unfilled[made] -= shared

    pairs = [
        (old, made)
        for old, tiles in enumerate(unplaced)
        for made, others in enumerate(unfilled)
        if not tiles.keys().isdisjoint(others)
    ]
    for old, made in sorted(pairs, key=closeness, reverse=True):
        is_free = made not in parents and old not in parents.values()
        if is_free and (unplaced[old] & unfilled[made]).total() > 1:
            parents[made] = old
            hand_over(old, made)
    while pairs := [(old, made) for old, made in pairs if unplaced[old] & unfilled[made]]:
        hand_over(*max(pairs, key=lambda pair: closeness(pair)[-1]))
    parts = [
        Part(rows, _sources(rows, shares[made], before), parents.get(made))
        for made, rows in enumerate(new)
    ]
    return Change(tuple(before), _in_place(parts, len(before)), after.cards)


def _sources(
    rows: Cluster, shares: dict[int, Counter[Tile]], before: Sequence[Cluster]
) -> tuple[int | None, ...]:
    """Hand out a part's old tiles. Of two equal ones, that in a line which was there is the old."""
    cells = cells_of(rows)
    old_lines = {line.tiles for old in shares for line in lines_of(before[old])}
    settled = {cell for line in lines_of(rows) if line.tiles in old_lines for cell in line.cells}
    sources = {}
    for cell in sorted(cells, key=lambda cell: cell not in settled):
        source = next((old for old, tiles in shares.items() if tiles[cells[cell]]), None)
        if source is not None:
            shares[source][cells[cell]] -= 1
        sources[cell] = source
    return tuple(sources[cell] for cell in cells)


def _in_place(parts: list[Part], old_count: int) -> tuple[Part, ...]:
    """Put each part where its parent lay. New ones fill the gaps, and then go to the end."""
    heirs = {part.parent: part for part in parts}
    fresh = iter([part for part in parts if part.parent is None])
    places = [heirs.get(old) or next(fresh, None) for old in range(old_count)]
    return (*filter(None, places), *fresh)


def _tiles(rows: Cluster) -> list[Tile]:
    return [tile for row in rows for tile in row if tile]


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
