"""Converting between tiles and the kernels' boards, and setting their records to the rules."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from rummisim._core.compiler.jit import Record, address_of
from rummisim._core.discards import boards
from rummisim._core.discards import views as core
from rummisim._core.discards.best_melds import plan
from rummisim._core.discards.boards import GROUP, HIGH_ACE, LINE, PAIR, VALUES, Rack
from rummisim._core.discards.distance import measure
from rummisim._core.discards.searches import SEARCH
from rummisim.positions.bridge.memory import new_records
from rummisim.positions.notation import TilesLike, check_supply, parse_tiles
from rummisim.rules import Rules
from rummisim.rules.relatives import read_hand
from rummisim.tiles import FALSE_JOKER, JOKER, Table, Tile, Tiles, painted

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


def unpack_melds(table: Record) -> tuple[Meld, ...]:
    return tuple(Meld(*meld) for meld in table["melds"][: table["count"]].tolist())


def pack_melds(table: Record, melds: tuple[Meld, ...]) -> None:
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
