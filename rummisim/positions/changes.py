"""What a play did to the table: which sets it left alone, where each other tile came from, and how
to say so. The account is the classifier's, in _core/techniques.py.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from rummisim._base.words import listed
from rummisim.positions.bridge.accounts import Fate, account_of
from rummisim.rules.grids import Cluster, Grid, cells_of, cluster_text, lines_of
from rummisim.tiles import Table, Tile, Tiles

# What is done to one old set, in the order in which it is said.
_PHRASES = {
    "free_joker": "free the joker from {set}{with_gains}",
    "borrow_end": "borrow {lost} from the end of {set}",
    "borrow_fourth": "borrow {lost} as the fourth tile of {set}",
    "shift_run": "shift {set} along{with_gains} to release {lost}",
    "split_run": "split {set}{with_gains}",
    "substitute": "substitute {gains} for {lost} in {set}",
    "regroup": "regroup the tiles of {set}",
    "extend": "extend {set}{with_gains}",
}
_NO_TILES = Tiles()


@dataclass(frozen=True)
class Part:
    """A set, or on a grid a cluster, as the play leaves it."""

    rows: Cluster
    sources: tuple[int | None, ...]  # for each tile, the old part that had it; None for the rack
    parent: int | None  # the old part that this one carries on
    slid: tuple[int, ...] = ()  # the places of jokers that moved within the set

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
    techniques: tuple[str, ...]
    sets_apart: int
    fates: tuple[Fate, ...]  # of the old parts

    @property
    def taken_apart(self) -> list[int]:
        """The old parts whose tiles no longer lie together."""
        return [old for old, fate in enumerate(self.fates) if len(fate.shares) > 1]

    def steps(self) -> list[str]:
        """Return sentences: for what needs the rack alone, the sets taken apart, and the rest."""
        apart, first, last = self.taken_apart, list[str](), list[str]()
        for part in self.new:
            borrowed = set(part.sources) - {None, part.parent}
            if part.parent is None:
                (last if borrowed else first).append(self._made(part))
            elif part.parent not in apart and set(part.sources) != {part.parent}:
                (last if borrowed else first).append(self._handled(part.parent))
        regrouped = [old for old in apart if self.fates[old].techniques == ("regroup",)]
        waiting = {part.parent for part in self.new if set(part.sources) - {None, part.parent}}
        in_turn = sorted(apart, key=waiting.__contains__)  # a set gives before another takes
        handled = [self._handled(old) for old in in_turn if old not in regrouped]
        if regrouped:
            handled.insert(0, f"Regroup the tiles of {listed(map(self.old_name, regrouped))}.")
        return [*first, *handled, *last]

    def _made(self, part: Part) -> str:
        if set(part.sources) == {None}:
            return f"Lay {self._text(part.rows)} as a new set."
        return f"Make {self._text(part.rows)} with {self._gains(part)}."

    def _handled(self, old: int) -> str:
        """Say what is done to an old set that changes."""
        fate = self.fates[old]
        part = next((part for part in self.new if part.parent == old), None)
        gains = self._gains(part) if part else ""
        given = [share for new, share in fate.shares.items() if new != fate.heir]
        lost = [tile for share in given for tile in share.elements()]
        if "free_joker" in fate.techniques:
            lost = [tile for tile in lost if not tile.is_joker]
        phrases = [phrase for name, phrase in _PHRASES.items() if name in fate.techniques]
        phrases = phrases or ["rearrange {set}{with_gains}"]  # a cluster
        gaining = [phrase for phrase in phrases if "gains" in phrase][-1:]
        clauses = [
            phrase.format(
                set=self._text(self.old[old]) if phrase == phrases[0] else "it",
                lost=Tiles(sorted(lost), cards=self.cards),
                gains=gains or "the joker",
                with_gains=f" with {gains}" if gains and phrase in gaining else "",
            )
            for phrase in phrases
        ]
        said = ", and ".join(clauses).replace("the end of it", "its end")
        if part and (part.slid or given or len(part.rows) > 1):
            result = "moving the joker to make" if part.slid else "leaving" if given else "making"
            said += f", {result} {self._text(part.rows)}"
        return f"{said[0].upper()}{said[1:]}."

    def _gains(self, part: Part) -> str:
        """Name the tiles that a part did not have from its parent, those of the rack first."""
        sources = set(part.sources) - ({part.parent} - {None})
        names = []
        for old in sorted(sources, key=lambda each: -1 if each is None else each):
            tiles = Tiles(part.tiles_from(old), cards=self.cards)
            names.append(f"your {tiles}" if old is None else f"{tiles} from {self.old_name(old)}")
        return listed(names)

    def old_name(self, index: int) -> str:
        """Put a set in brackets, to tell it from the tiles that are taken from it."""
        text = self._text(self.old[index])
        return text if text.startswith("{") else f"({text})"

    def _text(self, rows: Cluster) -> str:
        return cluster_text(rows, cards=self.cards)


def parts_of(table: Table) -> tuple[Cluster, ...]:
    return table.clusters if isinstance(table, Grid) else tuple((tiles,) for tiles in table)


def change_of(before: Sequence[Cluster], after: Table, played: Sequence[Tile]) -> Change | None:
    """Return what a play did, or None if the parts `before` are not what it started from."""
    if Counter(chain(played, *map(_tiles, before))) != Counter(after.tiles):
        return None
    new = parts_of(after)
    if isinstance(after, Grid):
        account, fates = account_of(Grid(before), after), _fates_of_clusters(before, new)
    else:
        account = account_of([Tiles(_tiles(rows)) for rows in before], after)
        fates = account.fates
    parts = []
    for made, rows in enumerate(new):
        shares = {old: +fate.shares[made] for old, fate in enumerate(fates) if made in fate.shares}
        heirs = [old for old in shares if fates[old].heir == made]
        parent = max(heirs, key=lambda old: shares[old].total(), default=None)
        parts.append(_part(rows, shares, parent, before))
    in_place = _in_place(parts, len(before))
    return Change(
        tuple(before), in_place, after.cards, account.techniques, account.sets_apart, tuple(fates)
    )


def _fates_of_clusters(before: Sequence[Cluster], new: Sequence[Cluster]) -> list[Fate]:
    """Keep whole clusters where that can be done, and then their largest pieces."""
    unplaced = [Counter(_tiles(rows)) for rows in before]
    unfilled = [Counter(_tiles(rows)) for rows in new]
    shares: list[dict[int, Counter[Tile]]] = [{} for _ in before]
    heirs: dict[int, int] = {}

    def closeness(pair: tuple[int, int]) -> tuple[bool, bool, bool, int]:
        old, made = unplaced[pair[0]], unfilled[pair[1]]
        return before[pair[0]] == new[pair[1]], old == made, old <= made, (old & made).total()

    def hand_over(old: int, made: int) -> None:
        shares[old][made] = shared = unplaced[old] & unfilled[made]
        unplaced[old] -= shared
        unfilled[made] -= shared

    pairs = [
        (old, made)
        for old, tiles in enumerate(unplaced)
        for made, others in enumerate(unfilled)
        if not tiles.keys().isdisjoint(others)
    ]
    for old, made in sorted(pairs, key=closeness, reverse=True):
        is_free = old not in heirs and made not in heirs.values()
        if is_free and (unplaced[old] & unfilled[made]).total() > 1:
            heirs[old] = made
            hand_over(old, made)
    while pairs := [(old, made) for old, made in pairs if unplaced[old] & unfilled[made]]:
        hand_over(*max(pairs, key=lambda pair: closeness(pair)[-1]))
    return [
        Fate(("extend",) * (len(given) == 1), heirs.get(old), given)
        for old, given in enumerate(shares)
    ]


def _part(
    rows: Cluster, shares: dict[int, Counter[Tile]], parent: int | None, before: Sequence[Cluster]
) -> Part:
    """Hand out a part's old tiles. Of two equal ones, that which lies where it lay is the old."""
    cells = cells_of(rows)
    old_lines = {line.tiles for old in shares for line in lines_of(before[old])}
    settled = {cell for line in lines_of(rows) if line.tiles in old_lines for cell in line.cells}
    displaced = [] if parent is None else _displaced_jokers(before[parent], rows, shares[parent])
    sources = {}
    for cell in sorted(cells, key=lambda cell: (cell not in settled, cell[0] in displaced)):
        holders = [old for old, tiles in shares.items() if tiles[cells[cell]]]
        sources[cell] = source = parent if parent in holders else next(iter(holders), None)
        if source is not None:
            shares[source][cells[cell]] -= 1
    in_order = tuple(sources[cell] for cell in cells)
    return Part(rows, in_order, parent, tuple(p for p in displaced if in_order[p] == parent))


def _displaced_jokers(before: Cluster, after: Cluster, kept: Counter[Tile]) -> list[int]:
    """Return the places of a run's jokers where, beside its old tiles, there was none before."""
    old, new = _tiles(before), _tiles(after)
    anchor = next((tile for tile in kept if tile.number), None)
    is_run = len({tile.number for tile in new} - {0}) > 1
    if anchor is None or not is_run or max(len(before), len(after)) > 1:
        return []
    lay = dict(enumerate(old, start=new.index(anchor) - old.index(anchor)))
    return [place for place, tile in enumerate(new) if tile.is_joker and lay.get(place) != tile]


def _in_place(parts: list[Part], old_count: int) -> tuple[Part, ...]:
    """Put each part where its parent lay. New ones fill the gaps, and then go to the end."""
    heirs = {part.parent: part for part in parts}
    fresh = iter([part for part in parts if part.parent is None])
    places = [heirs.get(old) or next(fresh, None) for old in range(old_count)]
    return (*filter(None, places), *fresh)


def _tiles(rows: Cluster) -> list[Tile]:
    return [tile for row in rows for tile in row if tile]


@dataclass(frozen=True, kw_only=True)
class Turn:
    """One player's turn.

    Attributes
    ----------
    number
        The turn's place in the game, from 1.
    seat
        The player who moved, from 0.
    played
        The tiles that went to the table.
    drawn
        The tiles drawn and kept. A pass has neither these nor `played`.
    rack, table
        The mover's rack and the table, as the turn left them.
    pool
        How many tiles it left in the pool.
    failed
        Whether a play ran over the time limit and was undone. Its penalty is in `drawn`.
    river
        In the river game, the face-up tiles as the turn left them.
    taken
        The tiles taken from the river: the Key, which is among those played, then the Plunder.
    discarded
        The tile that a draw put in the river.
    """

    number: int
    seat: int
    played: Tiles
    drawn: Tiles
    rack: Tiles
    table: Table
    pool: int
    failed: bool = False
    river: Tiles = _NO_TILES
    taken: Tiles = _NO_TILES
    discarded: Tiles = _NO_TILES

    def __str__(self) -> str:
        return f"{self.number}. Seat {self.seat} {self._move()} and holds {len(self.rack)}"

    def _move(self, *, hide_draw: bool = False) -> str:
        count = "a tile" if len(self.drawn) == 1 else f"{len(self.drawn)} tiles"
        actions = [
            "runs out of time" * self.failed,
            f"takes {self.taken}" * bool(self.taken),
            f"plays {self.played}" * bool(self.played),
            f"draws {count if hide_draw else self.drawn}" * bool(self.drawn),
            f"puts {self.discarded} in the river" * bool(self.discarded),
            "passes" * (not self.played and not self.drawn),
        ]
        return ", ".join(filter(None, actions))
