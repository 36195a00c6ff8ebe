"""Here is my Okey hand: does it win, how far is it from winning, and what should go?"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rummisim._core.discards.search import SETS, WHOLE_PAIRS
from rummisim._games.discards.advice import Adviser, Option
from rummisim._games.discards.conversion import Faces, okey_of, read_tiles
from rummisim._games.discards.pictures import picture, row, sets
from rummisim.notation import TilesLike, parse_tiles
from rummisim.rules import Rules, RulesLike, as_rules
from rummisim.tiles import FALSE_JOKER, JOKER, Table, Tile, Tiles

if TYPE_CHECKING:
    import pandas as pd

_SHOWN_OPTIONS = 5


@dataclass(frozen=True, kw_only=True, repr=False)
class OkeyHand:
    """What `okey_hand` found. The wild okey is written J, and a false joker F.

    - `distance`: the fewest tiles that must be exchanged to win, by `sets_distance` or
      `pairs_distance`. With 15 tiles, each is after its own best discard.
    - `discard`: the best one from 15 tiles. `options` compares them all.
    - `helpful`: the unseen tiles that would bring the hand closer. `outs` counts their copies.
    - `sets`: a nearest winning hand, of which the tiles `missing` are yet to be drawn.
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
        return self.distance == 0

    @property
    def options(self) -> pd.DataFrame:
        """A row for each discard, best first: the `distance`, `outs` and `helpful` left."""
        import pandas as pd  # Deferred: it takes longer to import than the advice takes to give.

        rows = [(str(tile), far, outs, str(helpful)) for tile, far, outs, helpful in self._options]
        return pd.DataFrame(rows, columns=["discard", "distance", "outs", "helpful"])

    def __repr__(self) -> str:
        lines = [self._verdict(), *(f"{label}: {tiles}" for label, tiles in self._rows())]
        lines.append(f"{self._sets_label()}: {self.sets}")
        return "\n".join([*lines, *self._alternatives()])

    def _repr_html_(self) -> str:
        rows = [row(label, tiles) for label, tiles in self._rows()]
        rows.append(sets(self._sets_label(), self.sets, self.missing))
        return picture(
            self._verdict(), *rows, *(f"<div>{line}</div>" for line in self._alternatives())
        )

    def _verdict(self) -> str:
        if self.wins:
            how = "seven pairs" if len(self.sets[0]) == 2 else "sets"
            return f"This hand wins with {how}" + " and an okey discard" * (self.discard == JOKER)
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
    seen: TilesLike = (),
    rules: RulesLike = "okey",
) -> OkeyHand:
    """Judge a hand of 14 tiles, or choose the discard from one of 15.

    Given the `indicator`, type tiles as they look, with F for a false joker. Without it, write J
    for an okey. `seen` lists tiles that cannot be drawn any more, such as the discards so far.

    >>> hand = okey_hand("R1-4 B7 K7 O7 K11 K12 F O2 O3 K13 B10 R9", indicator="K12")
    >>> hand.distance, hand.okey, hand.outs
    (1, K13, 15)
    """
    rules = as_rules(rules)
    if rules.game != "okey":
        raise ValueError(f"okey_hand judges hands of okey, not of {rules.game}")
    shown = _indicator(indicator, rules)
    faces = Faces(okey_of(shown) if shown else None)
    held, gone = (read_tiles(value, faces, rules) for value in (tiles, seen))
    if len(held) - rules.rack_size not in (0, 1):
        raise ValueError(f"a hand of Okey has 14 tiles, or 15 before its discard; got {len(held)}")
    if not shown and FALSE_JOKER in (*held, *gone):
        raise ValueError("what a false joker counts as depends on the indicator; please name it")
    known = [*held, *gone, *filter(None, [shown])]
    for tile, count in Counter(known).items():
        if count > rules.copies:
            raise ValueError(
                f"the hand, the indicator and the tiles seen have {count} of {tile} between them, "
                f"but there are only {rules.copies}"
            )

    adviser, rack = Adviser(faces, known, rules), faces.rack(held)
    options = adviser.options(rack) if len(held) > rules.rack_size else ()
    kept = adviser.without(rack, options[0].discard) if options else rack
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


def _indicator(value: TilesLike, rules: Rules) -> Tile | None:
    tiles = parse_tiles(value, rules)
    if len(tiles) > 1 or any(tile.is_joker for tile in tiles):
        raise ValueError(f"the indicator is one numbered tile, got {tiles}")
    return tiles[0] if tiles else None
