"""Here is my hand of Okey or Okey 101: how does it stand, and what should go?"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, combinations
from typing import Any, NamedTuple

from rummisim._base.checks import flag, one_of
from rummisim._base.slow_types import DataFrame
from rummisim._core.discards.boards import BOX, COLUMN, JOKER, LINE, VALUES, Rack
from rummisim._core.discards.distance import measure
from rummisim._core.discards.searches import NO_LIMIT, SEARCH, SETS, WHOLE_PAIRS
from rummisim.games.discards import conversion
from rummisim.games.discards.advice_101 import judge_hand
from rummisim.games.discards.conversion import Faces, bits, okey_of, read_rows, read_tiles
from rummisim.positions import pictures
from rummisim.positions.bridge.conversion import new_records
from rummisim.positions.notation import TableLike, TilesLike, parse_tiles
from rummisim.rules import Rules, RulesLike, as_rules, traits_of
from rummisim.rules.sets import SMALLEST_SET, in_reading_order, set_value
from rummisim.tiles import FALSE_JOKER, Table, Tile, Tiles
from rummisim.tiles import JOKER as WILD
from rummisim.tiles.drawing import html
from rummisim.tiles.drawing.scene import Scene

_SHOWN_OPTIONS = 5
_EITHER = SETS | WHOLE_PAIRS


class Option(NamedTuple):
    discard: Tile
    distance: int
    outs: int
    helpful: Tiles


@dataclass(frozen=True, kw_only=True, repr=False)
class OkeyHand:
    """What `okey_hand` found. The wild okey is written J, and a false joker F.

    Attributes
    ----------
    tiles
        The hand.
    indicator, okey
        The tile turned up, and the tile that it makes wild. Both are None if neither was given.
    distance
        The fewest tiles that must be exchanged to win.
    sets_distance, pairs_distance
        The same for a win with sets, and with seven pairs. With 15 tiles, each is after its own
        best discard.
    discard
        The best one from 15 tiles. `options` compares them all.
    helpful
        The unseen tiles that would bring the hand closer.
    outs
        How many copies of those are unseen.
    unseen
        How many tiles are unseen in all.
    sets
        A nearest winning hand.
    missing
        The tiles of `sets` that are yet to be drawn.
    """

    tiles: Tiles
    indicator: Tile | None
    okey: Tile | None
    distance: int
    sets_distance: int
    pairs_distance: int
    discard: Tile | None
    helpful: Tiles
    outs: int
    unseen: int
    sets: Table
    missing: Tiles
    _options: tuple[Option, ...]

    @property
    def wins(self) -> bool:
        """Whether the hand wins as it is, or with its discard."""
        return self.distance == 0

    @property
    def options(self) -> DataFrame:
        """A row for each discard, best first: the `distance`, `outs` and `helpful` left."""
        import pandas as pd  # Deferred: it takes longer to import than the advice takes to give.

        rows = [(str(tile), far, outs, str(helpful)) for tile, far, outs, helpful in self._options]
        return pd.DataFrame(rows, columns=["discard", "distance", "outs", "helpful"])

    def __repr__(self) -> str:
        lines = [self._verdict(), *(f"{label}: {tiles}" for label, tiles in self._rows())]
        lines.append(f"{self._sets_label()}: {self.sets}")
        return "\n".join([*lines, *self._alternatives()])

    def _repr_html_(self) -> str:
        parts = [pictures.row(label, tiles) for label, tiles in self._rows()]
        parts.append(pictures.sets(self._sets_label(), self.sets, self.missing))
        alternatives = "".join(f"<div>{line}</div>" for line in self._alternatives())
        return html.page(html.scene_html(Scene(tuple(parts), self._verdict())) + alternatives)

    def _verdict(self) -> str:
        if self.wins:
            how = "seven pairs" if len(self.sets[0]) == 2 else "sets"
            return f"This hand wins with {how}" + " and an okey discard" * (self.discard == WILD)
        return (
            f"{self.distance} tile{'s' * (self.distance > 1)} from winning "
            f"({self.sets_distance} by sets, {self.pairs_distance} by pairs)"
        )

    def _rows(self) -> Iterator[tuple[str, Tiles]]:
        yield "Hand" + (f" (the okey is {self.okey})" if self.okey else ""), self.tiles
        if self.discard:
            yield "Discard", Tiles([self.discard])
        if not self.wins:
            yield f"Helpful draws ({self.outs} of {self.unseen} unseen tiles)", self.helpful

    def _sets_label(self) -> str:
        return f"With {self.missing}" if self.missing else "Lay out"

    def _alternatives(self) -> Iterator[str]:
        for option in () if self.wins else self._options[1:_SHOWN_OPTIONS]:
            yield f"Or discard {option.discard}: distance {option.distance}, {option.outs} helpful"


def okey_hand(
    tiles: TilesLike,
    *,
    indicator: TilesLike = None,
    okey: TilesLike = None,
    seen: TilesLike = (),
    table: TableLike = (),
    opened: bool | str = False,
    rules: RulesLike = "okey",
) -> Any:
    """Judge a hand of Okey or Okey 101, and choose its discard.

    Parameters
    ----------
    tiles
        The hand. In Okey it has 14 tiles, or 15 before its discard. In Okey 101 it has up to 22.
        Such a hand is taken to have drawn, and so to owe a discard, if it has 22 or has opened.
    indicator, okey
        The face-up tile, or the tile that it makes wild; either is enough. Given one, type tiles
        as they look, with F for a false joker. Without them, write J for an okey.
    seen
        Tiles that cannot be drawn any more, such as the discards so far.
    table
        In Okey 101, the sets and pairs that have been laid, as in "O10 O11 J=O12, R4 R4".
    opened
        In Okey 101, whether this player has opened: False, True or "sets", or "pairs".
    rules
        "okey", "okey101", or a `Rules` or a rules file for one of those games.

    Returns
    -------
    OkeyHand or Okey101Hand
        The one for the game named by `rules`.

    Examples
    --------
    >>> hand = okey_hand("R1-4 B7 K7 O7 K11 K12 F O2 O3 K13 B10 R9", indicator="K12")
    >>> hand.distance, hand.okey, hand.outs
    (1, K13, 15)
    >>> hand = okey_hand("R11-13 K10-12 K13 B13 O13", okey="B2", rules="okey101")
    >>> hand.can_open, hand.points
    (True, 108)
    """
    rules = as_rules(rules)
    if not traits_of(rules).has_indicator:
        raise ValueError(f"okey_hand judges hands of okey and okey101, not of {rules.game}")
    shown = _indicator(indicator, okey, rules)
    faces = Faces(okey_of(shown) if shown else None, rules.palette)
    held, gone = (read_tiles(value, faces, rules) for value in (tiles, seen))
    if rules.game == "okey" and (table or opened):
        raise ValueError("nothing is melded in okey; table and opened are for the rules okey101")
    rows = read_rows(table or (), rules)
    if not shown and FALSE_JOKER in chain(held, gone, *rows):
        raise ValueError(
            "what a false joker counts as depends on the indicator; please name it, or the okey"
        )
    melds = conversion.read_melds(rows, faces, rules)
    known = [*held, *gone, *faces.table(melds).tiles, *filter(None, [shown])]
    for tile, count in Counter(known).items():
        if count > rules.copies:
            raise ValueError(
                f"the hand, the indicator and the tiles seen have {count} of {tile} between them, "
                f"but there are only {rules.copies}"
            )
    if rules.game == "okey":
        return _judge_okey(held, known, shown, faces, rules)
    if isinstance(opened, str):
        how: str | None = one_of("opened", opened, ("sets", "pairs"))
    else:
        how = "sets" if flag("opened", opened) else None
    return judge_hand(held, melds, known, how, shown, faces, rules)


def _judge_okey(
    held: Tiles, known: list[Tile], shown: Tile | None, faces: Faces, rules: Rules
) -> OkeyHand:
    if len(held) - rules.rack_size not in (0, 1):
        raise ValueError(f"a hand of Okey has 14 tiles, or 15 before its discard; got {len(held)}")
    adviser, rack = Adviser(faces, known, rules), faces.rack(held)
    options = adviser.options(rack) if len(held) > rules.rack_size else ()
    kept = _minus(rack, faces.bit(options[0].discard)) if options else rack
    distance, helpful, outs = adviser.outlook(kept)
    layout, missing = adviser.nearest_win(kept)
    return OkeyHand(
        tiles=faces.tiles(rack),
        indicator=shown,
        okey=faces.okey,
        distance=distance,
        sets_distance=adviser.distance(rack, SETS),
        pairs_distance=adviser.distance(rack, WHOLE_PAIRS),
        discard=options[0].discard if options else None,
        helpful=helpful,
        outs=outs,
        unseen=rules.tiles - len(known),
        sets=layout,
        missing=missing,
        _options=options,
    )


def _indicator(indicator: TilesLike, okey: TilesLike, rules: Rules) -> Tile | None:
    shown, wild = _one_tile("indicator", indicator, rules), _one_tile("okey", okey, rules)
    if shown and wild and okey_of(shown) != wild:
        raise ValueError(f"the indicator {shown} makes {okey_of(shown)} the okey, not {wild}")
    return replace(wild, number=(wild.number - 2) % rules.values + 1) if wild else shown


def _one_tile(name: str, value: TilesLike, rules: Rules) -> Tile | None:
    tiles = parse_tiles(value, rules)
    if len(tiles) > 1 or any(tile.is_joker for tile in tiles):
        raise ValueError(f"the {name} is one numbered tile, got {tiles}")
    return tiles[0] if tiles else None


class Adviser:
    """Answers for one deal, given the tiles that are `known` and so cannot be drawn."""

    def __init__(self, faces: Faces, known: Iterable[Tile], rules: Rules) -> None:
        self._faces, self._rules, self._search = faces, rules, new_records(SEARCH)[0]
        self._search["allowed"] = conversion.allowed_places(rules)
        self._unseen = Counter([*bits(BOX)] * rules.copies) - Counter(map(faces.bit, known))

    def distance(self, rack: Rack, rights: int = _EITHER) -> int:
        search = self._search
        search["rack"], search["rights"] = rack, rights
        search["keep"], search["limit"], search["explains"] = self._rules.rack_size, NO_LIMIT, True
        measure(search)
        return int(search["distance"])

    def outlook(self, rack: Rack) -> tuple[int, Tiles, int]:
        """Return the distance of 14 tiles, the unseen tiles that lower it, and their copies."""
        distance = self.distance(rack)
        helpful = [tile for tile in bits(int(self._search["helpful"])) if self._unseen[tile]]
        board = sum(1 << tile for tile in helpful)
        return distance, self._faces.tiles([board]), sum(self._unseen[tile] for tile in helpful)

    def options(self, rack: Rack) -> tuple[Option, ...]:
        """Rank the discards by distance, then outs, then how few unseen tiles lie next to them."""
        ranked = []
        for tile in bits(rack[0]):
            kept = _minus(rack, tile)
            distance, helpful, outs = self.outlook(kept)
            doubles = distance == 0 and (tile == JOKER or self.distance(kept, WHOLE_PAIRS) == 0)
            neighbours = 0 if kept[0] >> tile & 1 else self._neighbours(tile)
            rank = distance, not doubles, -outs, tile == JOKER, neighbours, tile
            ranked.append((rank, Option(self._faces.tile(tile), distance, outs, helpful)))
        return tuple(option for _, option in sorted(ranked))

    def nearest_win(self, rack: Rack) -> tuple[Table, Tiles]:
        """Return a winning hand that keeps the most of 14 tiles, and the tiles that it adds."""
        missing: list[int] = []
        by_pairs = self.distance(rack, WHOLE_PAIRS) < max(self.distance(rack, SETS), 1)
        rights = WHOLE_PAIRS if by_pairs else SETS
        while self.distance(rack, rights):
            left = self._unseen - Counter(missing)
            draws = bits(int(self._search["helpful"]) & ~rack[1])
            draw = max(draws, key=lambda tile: (left[tile] > 0, tile != JOKER, left[tile]))
            rack = rack[0] | 1 << draw, rack[1] | rack[0] & 1 << draw
            self.distance(rack, rights)
            rack = _minus(rack, int(self._search["spare"]).bit_length() - 1)
            missing.append(draw)
        plain = Faces().tiles(rack)
        rows = _in_pairs(plain) if by_pairs else _in_sets(list(plain), self._rules)
        assert rows is not None
        table = Table([self._faces.tile(Faces().bit(tile)) for tile in row] for row in rows)
        return table, self._faces.tiles(1 << tile for tile in missing)

    def _neighbours(self, tile: int) -> int:
        number, line = tile % LINE, tile - tile % LINE
        last = VALUES + (self._rules.wrap == "ace_high")
        near = {*bits(COLUMN << number)} | {
            line + (other - 1) % VALUES + 1
            for centre in {number, last if number == 1 and last > VALUES else number}
            for other in range(max(centre - 2, 1), min(centre + 2, last) + 1)
        }
        return sum(self._unseen[each] for each in near - {tile})


def _minus(rack: Rack, tile: int) -> Rack:
    return rack[0] & ~(1 << tile) | rack[1] & 1 << tile, rack[1] & ~(1 << tile)


def _in_pairs(tiles: Tiles) -> list[Tiles]:
    counts = Counter(tile for tile in tiles if tile.number)
    jokers = [tile for tile in tiles if tile.is_joker]
    pairs = [Tiles([tile, tile if count == 2 else jokers.pop()]) for tile, count in counts.items()]
    return pairs + [Tiles(jokers)] * bool(jokers)


def _in_sets(tiles: list[Tile], rules: Rules) -> list[Tiles] | None:
    """Split sorted tiles into sets, longer ones first, by trying each for the first tile."""
    if not tiles:
        return []
    first, *others = tiles
    in_line = [tile for tile in dict.fromkeys(others) if tile.number and tile.color == first.color]
    in_column = [tile for tile in dict.fromkeys(others) if tile.number == first.number != 0]
    jokers = [tile for tile in others if tile.is_joker]
    for partners in (in_line + jokers, in_column + jokers):
        for count in range(len(partners), SMALLEST_SET - 2, -1):
            for chosen in combinations(partners, count):
                if set_value([first, *chosen], rules) is not None:
                    rest = _in_sets(list((Counter(others) - Counter(chosen)).elements()), rules)
                    if rest is not None:
                        return [in_reading_order([first, *chosen], rules), *rest]
    return None
