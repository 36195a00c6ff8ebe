"""Advice on a hand of Okey 101: whether it opens, what lays off, and what to discard."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from rummisim._core.compiler.jit import Record
from rummisim._core.discards.best_melds import plan
from rummisim._core.discards.boards import BOX, COLORS, GROUP, JOKER, PAIR, RUN, VALUES
from rummisim._core.discards.players import decide
from rummisim._core.discards.scores import PENALTY_101
from rummisim._core.discards.searches import MAX_RACK, MOST_POINTS, MOST_TILES, PAIRS, SETS
from rummisim._core.discards.views import EXPERT, OPENING_PAIRS
from rummisim.games.discards import conversion
from rummisim.games.discards.conversion import Faces, Meld, Melds, bits, tiles_at, unpack_melds
from rummisim.positions import pictures
from rummisim.rules import Rules
from rummisim.tiles import Table, Tile, Tiles
from rummisim.tiles.drawing import html
from rummisim.tiles.drawing.scene import Scene


@dataclass(frozen=True, kw_only=True, repr=False)
class Okey101Hand:
    """What `okey_hand` found under Okey 101. The wild okey is written J, and a false joker F.

    Attributes
    ----------
    tiles, indicator, okey, opened
        The question. `opened` is "sets", "pairs", or None for a player who has not opened.
    points, sets
        The most that sets from the hand alone are worth, and those sets.
    pairs
        The most identical pairs that the hand can lay.
    opens_with
        Those of "sets" and "pairs" with which a player who has not opened can do so.
    helpful, outs, unseen
        While the hand cannot open: the draws that would let it, after any discard; how many
        copies of them are unseen; and how many tiles are unseen in all.
    lay_offs, swaps
        The tiles that each extend a set on the table as it lies, and those that take an okey's
        place there. Only a player who has opened, in this turn or before, may lay them.
    played, table, discard, penalty
        For a hand that has drawn, the turn that `expert` would make: the tiles melded, the table
        that they leave, the discard, and what that discard costs. Otherwise `discard` is None.
    """

    tiles: Tiles
    indicator: Tile | None
    okey: Tile | None
    opened: str | None
    points: int
    sets: Table
    pairs: Table
    opens_with: tuple[str, ...]
    helpful: Tiles
    outs: int
    unseen: int
    lay_offs: Tiles
    swaps: Tiles
    played: Tiles
    table: Table
    discard: Tile | None
    penalty: int
    _needed: int

    @property
    def can_open(self) -> bool:
        """Whether a player who has not opened can do so with this hand."""
        return bool(self.opens_with)

    @property
    def wins(self) -> bool:
        """Whether the turn advised goes out."""
        return self.discard is not None and len(self.played) + 1 == len(self.tiles)

    def __repr__(self) -> str:
        return "\n".join([self._verdict(), *(f"{name}: {part}" for name, part in self._parts())])

    def _repr_html_(self) -> str:
        parts = tuple(
            pictures.sets(name, part) if isinstance(part, Table) else pictures.row(name, part)
            for name, part in self._parts()
        )
        return html.picture(Scene(parts, self._verdict()))

    def _verdict(self) -> str:
        if self.wins:
            return "This hand goes out"
        if self.opened:
            return f"Opened with {self.opened}; {len(self.tiles)} in hand"
        ways = {"sets": f"{self.points} in sets", "pairs": f"{len(self.pairs)} pairs"}
        if self.can_open:
            return "Opens with " + ", or with ".join(ways[way] for way in self.opens_with)
        return (
            f"Cannot open yet: {self.points} of {self._needed} points in sets, "
            f"and {len(self.pairs)} of {OPENING_PAIRS} pairs"
        )

    def _parts(self) -> Iterator[tuple[str, Tiles | Table]]:
        later = "" if self.opened else " once opened"
        cost = f" (costs {self.penalty})" * bool(self.penalty)
        parts: dict[str, Tiles | Table] = {
            "Hand" + (f" (the okey is {self.okey})" if self.okey else ""): self.tiles,
            "Best sets": Table() if self.opened else self.sets,
            "Pairs": Table() if self.opened else self.pairs,
            f"Lays off{later}": self.lay_offs,
            f"Frees an okey{later}": self.swaps,
            "Meld": self.played,
            "Table after": self.table if self.played else Table(),
            f"Discard{cost}": Tiles(filter(None, [self.discard])),
            f"Draws that open ({self.outs} of {self.unseen} unseen tiles)": self.helpful,
        }
        return ((name, part) for name, part in parts.items() if part)


def judge_hand(
    held: Tiles,
    melds: Melds,
    known: list[Tile],
    opened: str | None,
    indicator: Tile | None,
    faces: Faces,
    rules: Rules,
) -> Okey101Hand:
    """Answer for checked tiles. Those that are `known`, the hand among them, cannot be drawn."""
    if not 1 <= len(held) <= MAX_RACK:
        raise ValueError(f"a hand of Okey 101 has from 1 to {MAX_RACK} tiles, got {len(held)}")
    view = conversion.new_view(rules)
    unseen = Counter(map(faces.tile, [*bits(BOX)] * rules.copies)) - Counter(known)
    has_drawn = bool(opened) or len(held) == MAX_RACK
    best_sets, pairs = _best_melds(view, held, faces, keeps_one=has_drawn)
    opens_with = () if opened else _ways_to_open(best_sets, pairs, rules)

    after, discard, kept = melds, None, Counter(held)
    if has_drawn:
        after, discard = _expert_turn(view, held, melds, unseen, opened, faces)
    played = Counter(faces.table(after).tiles) - Counter(faces.table(melds).tiles)
    kept -= played + Counter(filter(None, [discard]))
    helpful = []
    for draw in () if opened or opens_with else unseen:
        hand = Tiles([*kept.elements(), draw])
        found = _best_melds(view, hand, faces, keeps_one=len(hand) == MAX_RACK)
        helpful += [draw] * bool(_ways_to_open(*found, rules))
    rack = faces.rack(held)
    costly = _extensions(after, rules) | 1 << JOKER
    return Okey101Hand(
        tiles=faces.tiles(rack),
        indicator=indicator,
        okey=faces.okey,
        opened=opened,
        points=_worth(best_sets),
        sets=faces.table(best_sets),
        pairs=faces.table(pairs),
        opens_with=opens_with,
        helpful=faces.tiles(faces.rack(helpful)),
        outs=sum(unseen[tile] for tile in helpful),
        unseen=rules.tiles - len(known),
        lay_offs=faces.tiles([rack[0] & _extensions(melds, rules)]),
        swaps=faces.tiles([rack[0] & _replacements(melds)]),
        played=faces.tiles(faces.rack(played.elements())),
        table=faces.table(after),
        discard=discard,
        penalty=PENALTY_101 if discard and kept and costly >> faces.bit(discard) & 1 else 0,
        _needed=max(rules.opening_points, 1),
    )


def _best_melds(view: Record, held: Tiles, faces: Faces, *, keeps_one: bool) -> tuple[Melds, Melds]:
    """Return the most valuable sets of a hand, and its most pairs."""
    search, found = view["search"], []
    search["allowed"], search["lays_all"] = view["rules"]["allowed"], not keeps_one
    for rights, aim in ((SETS, MOST_POINTS), (PAIRS, MOST_TILES)):
        search["rack"], search["rights"], search["aim"] = faces.rack(held), rights, aim
        search["table"]["count"] = 0
        plan(search)
        found.append(unpack_melds(search["table"]))
    return found[0], found[1]


def _ways_to_open(best_sets: Melds, pairs: Melds, rules: Rules) -> tuple[str, ...]:
    by_sets = _worth(best_sets) >= max(rules.opening_points, 1)
    return ("sets",) * by_sets + ("pairs",) * (len(pairs) >= OPENING_PAIRS)


def _expert_turn(
    view: Record, held: Tiles, melds: Melds, unseen: Counter[Tile], opened: str | None, faces: Faces
) -> tuple[Melds, Tile]:
    conversion.pack_melds(view["table"], melds)
    view["opened"][0], view["opened_pairs"][0] = bool(opened), opened == "pairs"
    view["pair_openers"] = opened == "pairs" or any(meld.kind == PAIR for meld in melds)
    view["rack"], view["hidden"] = faces.rack(held), faces.rack([*unseen.elements(), *held])
    view["strategy"], view["has_drawn"], view["search"]["lays_all"] = EXPERT, True, False
    decide(view)
    return unpack_melds(view["after"]), faces.tile(int(view["discard"]))


def _worth(melds: Melds) -> int:
    return sum(Faces().tile(place).number for meld in melds for place in bits(meld.places))


def _extensions(melds: Melds, rules: Rules) -> int:
    """Return the board of the numbered tiles that lengthen some set."""
    board = 0
    for meld in melds:
        if meld.kind == RUN and meld.places.bit_count() < VALUES:
            ends = (meld.places << 1 | meld.places >> 1) & ~meld.places
            board |= tiles_at(ends & conversion.allowed_places(rules))
        elif meld.kind == GROUP and meld.places.bit_count() < COLORS:
            board |= _missing_colors(meld)
    return board


def _replacements(melds: Melds) -> int:
    """Return the board of the tiles that can take the place of an okey in some set."""
    board = 0
    for meld in melds:
        if meld.wild and meld.kind != PAIR:
            board |= tiles_at(meld.wild) if meld.kind == RUN else _missing_colors(meld)
    return board


def _missing_colors(group: Meld) -> int:
    number = Faces().tile(next(bits(group.places))).number
    column = Faces().rack(Tile(color, number) for color in range(COLORS))[0]
    return column & (~group.places | group.wild)
