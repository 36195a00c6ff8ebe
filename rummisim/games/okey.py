"""Here is my hand of Okey or Okey 101: how does it stand, and what should go?"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, Literal, overload

from rummisim._base.checks import flag, one_of
from rummisim._core.discards.searches import SETS, WHOLE_PAIRS
from rummisim.games.discards.advice import Adviser, Option
from rummisim.games.discards.advice_101 import Okey101Hand, judge_hand
from rummisim.games.discards.conversion import Faces, okey_of, read_tiles
from rummisim.games.discards.moves import read_melds, read_rows
from rummisim.positions.notation import TableLike, TilesLike, parse_tiles
from rummisim.positions.pictures.html_parts import picture, row, sets
from rummisim.rules import Rules, RulesLike, as_rules
from rummisim.rules.traits import traits_of
from rummisim.tiles import FALSE_JOKER, JOKER, Table, Tile, Tiles

if TYPE_CHECKING:
    import pandas as pd

_SHOWN_OPTIONS = 5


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


@overload
def okey_hand(
    tiles: TilesLike,
    *,
    indicator: TilesLike = None,
    okey: TilesLike = None,
    seen: TilesLike = (),
    rules: Literal["okey"] = "okey",
) -> OkeyHand: ...


@overload
def okey_hand(
    tiles: TilesLike,
    *,
    indicator: TilesLike = None,
    okey: TilesLike = None,
    seen: TilesLike = (),
    table: TableLike = (),
    opened: bool | str = False,
    rules: RulesLike,
) -> OkeyHand | Okey101Hand: ...


def okey_hand(
    tiles: TilesLike,
    *,
    indicator: TilesLike = None,
    okey: TilesLike = None,
    seen: TilesLike = (),
    table: TableLike = (),
    opened: bool | str = False,
    rules: RulesLike = "okey",
) -> OkeyHand | Okey101Hand:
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
    melds = read_melds(rows, faces, rules)
    known = [*held, *gone, *faces.table(melds).tiles, *filter(None, [shown])]
    for tile, count in Counter(known).items():
        if count > rules.copies:
            raise ValueError(
                f"the hand, the indicator and the tiles seen have {count} of {tile} between them, "
                f"but there are only {rules.copies}"
            )
    if rules.game == "okey":
        return _judge_okey(held, known, shown, faces, rules)
    return judge_hand(held, melds, known, _opened_with(opened), shown, faces, rules)


def _judge_okey(
    held: Tiles, known: list[Tile], shown: Tile | None, faces: Faces, rules: Rules
) -> OkeyHand:
    if len(held) - rules.rack_size not in (0, 1):
        raise ValueError(f"a hand of Okey has 14 tiles, or 15 before its discard; got {len(held)}")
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


def _opened_with(opened: bool | str) -> str | None:
    if isinstance(opened, str):
        return one_of("opened", opened, ("sets", "pairs"))
    return "sets" if flag("opened", opened) else None
