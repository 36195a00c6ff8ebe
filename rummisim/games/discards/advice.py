"""Weighing the discards of an Okey hand, and laying out the win that it is closest to."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from rummisim._core.discards.boards import BOX, COLUMN, JOKER, LINE, VALUES, Rack
from rummisim._core.discards.distance import measure
from rummisim._core.discards.searches import NO_LIMIT, SEARCH, SETS, WHOLE_PAIRS
from rummisim.games.discards.conversion import Faces, allowed_places, bits
from rummisim.positions.bridge.memory import new_records
from rummisim.rules import Rules
from rummisim.rules.sets import SMALLEST_SET, in_reading_order, set_value
from rummisim.tiles import Table, Tile, Tiles

_EITHER = SETS | WHOLE_PAIRS


class Option(NamedTuple):
    discard: Tile
    distance: int
    outs: int
    helpful: Tiles


class Adviser:
    """Answers for one deal, given the tiles that are `known` and so cannot be drawn."""

    def __init__(self, faces: Faces, known: Iterable[Tile], rules: Rules) -> None:
        self._faces, self._rules, self._search = faces, rules, new_records(SEARCH)[0]
        self._search["allowed"] = allowed_places(rules)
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

    def without(self, rack: Rack, tile: Tile) -> Rack:
        return _minus(rack, self._faces.bit(tile))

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
