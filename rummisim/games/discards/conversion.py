"""Converting between tiles and the kernels' boards, and judging the melds that a bot hands in."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice
from typing import NamedTuple

from rummisim._base.checks import quoted
from rummisim._core.compiler.jit import Record, address_of
from rummisim._core.discards import boards
from rummisim._core.discards import views as core
from rummisim._core.discards.best_melds import plan
from rummisim._core.discards.boards import COLUMN, GROUP, HIGH_ACE, LINE, PAIR, RUN, VALUES, Rack
from rummisim._core.discards.distance import measure
from rummisim._core.discards.searches import SEARCH
from rummisim._core.discards.views import OPENING_PAIRS
from rummisim.positions.bridge.conversion import new_records
from rummisim.positions.notation import TilesLike, check_supply, parse_table, parse_tiles
from rummisim.rules import Rules
from rummisim.rules.relatives import read_hand
from rummisim.rules.sets import SMALLEST_SET
from rummisim.tiles import FALSE_JOKER, JOKER, Table, Tile, Tiles, painted
from rummisim.tiles.grammar import read_line, tidy

GAMES = {
    "okey": core.OKEY,
    "okey101": core.OKEY_101,
    "american": core.AMERICAN,
    "international": core.INTERNATIONAL,
}
STRATEGIES = {"random": core.RANDOM_PLAYER, "greedy": core.GREEDY, "expert": core.EXPERT}
_FACES = {
    LINE * color + number: Tile(color, (number - 1) % VALUES + 1)
    for color in range(boards.COLORS)
    for number in range(1, HIGH_ACE + 1)
} | {boards.JOKER: JOKER}


class Meld(NamedTuple):
    """The same as `boards.MELD`."""

    kind: int
    places: int
    wild: int


Melds = tuple[Meld, ...]


def bits(board: int) -> Iterator[int]:
    while board:
        yield (board & -board).bit_length() - 1
        board &= board - 1


def tiles_at(places: int) -> int:
    """Return the tiles that belong in some places, which differs only for a high ace."""
    return places & ~boards.HIGH_ACES | (places & boards.HIGH_ACES) >> VALUES


def okey_of(indicator: Tile) -> Tile:
    return replace(indicator, number=indicator.number % VALUES + 1)


class Faces(NamedTuple):
    """Names the tiles of one deal. The wild okey is shown as J, and the `okey`'s face as F."""

    okey: Tile | None = None
    palette: str | None = None

    def bit(self, tile: Tile) -> int:
        if tile == FALSE_JOKER and self.okey:
            return LINE * self.okey.color + self.okey.number
        return boards.JOKER if tile == self.okey else LINE * tile.color + tile.number

    def tile(self, bit: int) -> Tile:
        return FALSE_JOKER if _FACES[bit] == self.okey else self._face(bit)

    def _face(self, bit: int) -> Tile:
        return painted(_FACES[bit], self.palette)

    def rack(self, tiles: Iterable[Tile]) -> Rack:
        once = twice = 0
        for bit in map(self.bit, tiles):
            once, twice = once | 1 << bit, twice | once & 1 << bit
        return once, twice

    def tiles(self, rack: Iterable[int]) -> Tiles:
        """Return the tiles of some boards sorted, with a false joker in the place of its face."""
        held = sorted((bit for board in rack for bit in bits(int(board))), key=lambda b: b or 64)
        return Tiles(map(self.tile, held))

    def table(self, melds: Iterable[Meld]) -> Table:
        return Table(map(self.meld, melds))

    def meld(self, meld: Meld) -> Tiles:
        if meld.kind == PAIR:
            (place,) = bits(meld.places)
            return Tiles([self.tile(place), JOKER if meld.wild else self.tile(place)])
        places = list(bits(meld.places))
        if meld.kind == GROUP:
            places.sort(key=lambda place: meld.wild >> place & 1)
        return Tiles(
            Tile(0, 0, declared=_FACES[place].number if meld.kind == GROUP else self._face(place))
            if meld.wild >> place & 1
            else self.tile(place)
            for place in places
        )


def read_tiles(value: TilesLike, faces: Faces, rules: Rules) -> Tiles:
    """Return tiles as a deal names them, so that the okey's face is J."""
    tiles = Tiles(JOKER if tile == faces.okey else tile for tile in parse_tiles(value, rules))
    check_supply(tiles, rules)
    return tiles


def unpack_melds(table: Record) -> Melds:
    return tuple(Meld(*meld) for meld in table["melds"][: table["count"]].tolist())


def pack_melds(table: Record, melds: Melds) -> None:
    table["count"] = len(melds)
    table["melds"][: len(melds)] = [tuple(meld) for meld in melds]


def allowed_places(rules: Rules) -> int:
    return boards.NUMBERED | (boards.HIGH_ACES if rules.wrap == "ace_high" else 0)


def new_view(rules: Rules) -> Record:
    view = new_records(core.VIEW)[0]
    prepare_view(view, rules)
    return view


def prepare_view(view: Record, rules: Rules) -> None:
    """Set a view to the rules, and compile the searches that they need."""
    packed, search = view["rules"], view["search"]
    packed["game"], packed["allowed"] = GAMES[rules.game], allowed_places(rules)
    for name in ("players", "opening_points", "joker_penalty", "strict_wins"):
        packed[name] = getattr(rules, name)
    hands = rules.hands if rules.game == "international" else ()
    packed["hand_count"] = len(hands)
    for index, hand in enumerate(map(read_hand, hands)):
        low, high = hand.numbers
        numbers = (1 << high + 1) - (1 << low) | (high == HIGH_ACE) << 1
        allowed = boards.COLUMN * numbers
        packed["hands"][index] = hand.runs, hand.groups, hand.colors, allowed, hand.scores
    search["measure"] = address_of(measure, SEARCH)
    if rules.game != "okey":
        search["plan"] = address_of(plan, SEARCH)


def read_melds(table: object, faces: Faces, rules: Rules) -> Melds:
    return tuple(_read_meld(row, faces, rules) for row in read_rows(table, rules))


def read_rows(table: object, rules: Rules) -> list[Tiles]:
    if isinstance(table, str):
        table = [row for row in re.split(r"[,;\n]", table) if row.strip()]
    if not isinstance(table, Iterable):
        raise ValueError(f"a table is text or a list of sets, got {quoted(table)}")
    return [_read_tiles(row, rules) for row in islice(table, boards.MAX_MELDS)]


def _read_tiles(row: object, rules: Rules) -> Tiles:
    if isinstance(row, Iterable) and not isinstance(row, str):
        row = " ".join(map(str, islice(row, LINE)))
    if not isinstance(row, str):
        raise ValueError(f"each set of a table is text or a list of tiles, got {quoted(row)}")
    return Tiles(tile for piece in read_line(tidy(row), rules) for tile in piece)


def _read_meld(tiles: Tiles, faces: Faces, rules: Rules) -> Meld:
    held = sorted(map(faces.bit, tiles))
    if len(held) == 2 and rules.game == "okey101":
        if held[0] not in (boards.JOKER, held[1]):
            raise ValueError(f"{tiles} is not a pair")
        return Meld(PAIR, 1 << held[1], (held[0] == boards.JOKER) << held[1])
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
    if not with_pairs and best < (needed := max(rules.opening_points, 1)):
        raise ValueError(f"the sets opened from the rack are worth {best}, not {needed} or more")


def _late_jokers(melds: Sequence[Meld], jokers: int) -> Iterator[list[tuple[Meld, int]]]:
    """Yield each choice of the places that are filled after the opening, by jokers it set free."""
    wild = [
        (index, place)
        for index, meld in enumerate(melds)
        for place in [*bits(meld.wild), *bits(meld.wild & 1 << boards.JOKER)]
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
