"""Reading the table that a user's bot leaves, and judging whether it could get there."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice

from rummisim._base.checks import quoted
from rummisim._core.discards.boards import COLUMN, GROUP, JOKER, LINE, MAX_MELDS, PAIR, RUN
from rummisim._core.discards.views import OPENING_PAIRS
from rummisim.games.discards.conversion import Faces, Meld, bits, tiles_at
from rummisim.positions.notation import parse_table
from rummisim.rules import Rules
from rummisim.rules.sets import SMALLEST_SET
from rummisim.tiles import Tile, Tiles
from rummisim.tiles.grammar import read_line, tidy


def read_melds(table: object, faces: Faces, rules: Rules) -> tuple[Meld, ...]:
    return tuple(_read_meld(row, faces, rules) for row in read_rows(table, rules))


def read_rows(table: object, rules: Rules) -> list[Tiles]:
    rows = (
        [row for row in re.split(r"[,;\n]", table) if row.strip()]
        if isinstance(table, str)
        else table
    )
    if not isinstance(rows, Iterable):
        raise ValueError(f"a table is text or a list of sets, got {quoted(table)}")
    return [_read_tiles(row, rules) for row in islice(rows, MAX_MELDS)]


def _read_tiles(row: object, rules: Rules) -> Tiles:
    if isinstance(row, Iterable) and not isinstance(row, str):
        row = " ".join(map(str, islice(row, LINE)))
    if not isinstance(row, str):
        raise ValueError(f"each set of a table is text or a list of tiles, got {quoted(row)}")
    return Tiles(tile for piece in read_line(tidy(row), rules) for tile in piece)


def _read_meld(tiles: Tiles, faces: Faces, rules: Rules) -> Meld:
    held = sorted(map(faces.bit, tiles))
    if len(held) == 2 and rules.game == "okey101":
        if held[0] not in (JOKER, held[1]):
            raise ValueError(f"{tiles} is not a pair")
        return Meld(PAIR, 1 << held[1], (held[0] == JOKER) << held[1])
    plain = [
        Faces().tile(faces.bit(tile)) if tile.number or faces.bit(tile) else tile for tile in tiles
    ]
    (ordered,) = parse_table([plain], rules) or [Tiles()]
    if not ordered:
        raise ValueError("the table has an empty set")
    meant = [tile.declared or tile for tile in ordered]
    shown = [Faces().bit(tile) for tile in meant if isinstance(tile, Tile)]
    if len(shown) == len(meant) and shown[0] // LINE == shown[1] // LINE:
        wild = sum(tile.is_joker << place for place, tile in enumerate(ordered, shown[0]))
        return Meld(RUN, (1 << len(shown)) - 1 << shown[0], wild)
    real = sum(1 << Faces().bit(tile) for tile in ordered if tile.number)
    number = meant[0].number if isinstance(meant[0], Tile) else meant[0]
    missing = islice(bits(COLUMN << number & ~real), len(ordered) - real.bit_count())
    wild = sum(1 << place for place in missing)
    return Meld(GROUP, real | wild, wild)


def swapped(old: Meld, new: Meld) -> int:
    """Return the tiles that have taken the places of a meld's jokers."""
    if old.kind != GROUP:
        return tiles_at(old.wild & ~new.wild)
    added = new.places & ~new.wild & ~(old.places & ~old.wild)
    freed = max(0, old.wild.bit_count() - new.wild.bit_count())
    return sum(1 << tile for tile in islice(bits(added), freed))


def check_old_melds(before: Sequence[Meld], after: Sequence[Meld], faces: Faces) -> None:
    if len(after) < len(before):
        raise ValueError("the table must list every set already on it, in order, then the new ones")
    for old, new in zip(before, after, strict=False):
        real = old.places & ~old.wild
        kept = old.kind == new.kind and not real & ~(new.places & ~new.wild)
        if old.kind == PAIR:
            kept = old == new
        elif old.kind == RUN:
            kept &= not old.places & ~new.places
        else:
            kept &= new.places.bit_count() >= old.places.bit_count()
        if not kept:
            raise ValueError(
                f"{faces.meld(old)} cannot become {faces.meld(new)}: sets keep their order on the "
                "table and are only extended, and pairs never change"
            )


def check_opening(melds: Sequence[Meld], jokers: int, rules: Rules) -> None:
    """Raise unless new melds hold an opening that needs only the rack's `jokers`."""
    if not melds:
        raise ValueError("cannot lay off or swap before opening with a set from the rack")
    with_pairs = all(meld.kind == PAIR for meld in melds)
    best = max(
        sum(not late if with_pairs else _worth(meld, late) for meld, late in choice)
        for choice in _late_jokers(melds, jokers)
    )
    if with_pairs and best < OPENING_PAIRS:
        raise ValueError(f"an opening needs {OPENING_PAIRS} pairs from the rack, not {best}")
    if not with_pairs and best < max(rules.opening_points, 1):
        raise ValueError(
            f"the sets opened from the rack are worth {best}, not {max(rules.opening_points, 1)} "
            "or more"
        )


def _late_jokers(melds: Sequence[Meld], jokers: int) -> Iterator[list[tuple[Meld, int]]]:
    """Yield each choice of the places that are filled after the opening, by jokers it set free."""
    wild = [
        (index, place)
        for index, meld in enumerate(melds)
        for place in [*bits(meld.wild), *bits(meld.wild & 1 << JOKER)]
    ]
    for late in combinations(wild, max(0, len(wild) - jokers)):
        yield [
            (meld, sum(1 << place for where, place in late if where == index))
            for index, meld in enumerate(melds)
        ]


def _worth(meld: Meld, late: int) -> int:
    """Return the value of the best set that a meld held before its `late` places were filled."""
    parts = [meld.places & ~late]
    if meld.kind == RUN:
        for place in bits(late):
            parts[-1:] = parts[-1] & (1 << place) - 1, parts[-1] & -1 << place
    return max(
        sum(place % LINE for place in bits(tiles_at(part))) * (part.bit_count() >= SMALLEST_SET)
        for part in parts
    )
