"""A box's tiles by their usual names, so that the usual input is read without the grammar."""

from collections import Counter
from functools import lru_cache
from itertools import chain, combinations
from operator import eq

from rummisim.rules import Rules, per_rules, traits_of
from rummisim.tiles import JOKERS, Tile, Tiles, code_of, painted, tile_name

_MOST_SETS = 20_000  # remembered for one box, which takes a few megabytes


def jokers_in_box(rules: Rules) -> Counter[Tile]:
    kinds = "F" if traits_of(rules).has_indicator else "JDCM" if rules.twist else "J"
    return Counter({JOKERS[kind]: rules.jokers // len(kinds) for kind in kinds})


class Lexicon:
    """What is known of one box. Whatever it does not know is left to the grammar to judge."""

    def __init__(self, rules: Rules) -> None:
        suits = [
            [painted(Tile(color, n + 1), rules.palette) for n in range(rules.values)]
            for color in range(rules.colors)
        ]
        supply = dict.fromkeys(chain(*suits), rules.copies) | jokers_in_box(rules)
        self.supply, self.tiles = Counter(supply), {code_of(tile): tile for tile in supply}
        self._supply = {code_of(tile): copies for tile, copies in supply.items()}
        self._copies = rules.copies
        self._plentiful = bytes(code for code, n in self._supply.items() if n >= rules.copies)
        self.words = {tile_name(tile, cards=rules.cards): [tile] for tile in supply}
        for suit in suits if not rules.cards else ():
            for low, high in combinations(suit, 2):
                self.words[f"{low}-{high.number}"] = suit[low.number - 1 : high.number]
        self.words |= {word.lower(): tiles for word, tiles in self.words.items()}
        self.sets: dict[object, Tiles] = {}
        self._read_piece = lru_cache(_MOST_SETS // 4)(self._piece)

    def read(self, text: str) -> list[Tiles] | None:
        """Return the tiles between the commas of text such as "R3-5, K7 O7 J"."""
        if not text.isprintable():  # A new line parts sets, and so may other characters.
            return None
        try:
            return [*map(self._read_piece, text.split(","))]
        except KeyError:
            return None

    def _piece(self, text: str) -> Tiles:
        return Tiles([tile for word in text.split() for tile in self.words[word]])

    def supplies(self, codes: bytes) -> bool:
        """Return whether the box holds all these tiles at once."""
        if not codes.translate(None, self._plentiful):  # so no tile has fewer than the usual copies
            in_order = sorted(codes)
            if not any(map(eq, in_order, in_order[self._copies :])):
                return True
        return all(count <= self._supply.get(code, 0) for code, count in Counter(codes).items())

    def remember(self, key: object, tiles: Tiles) -> Tiles:
        """Keep a set that has been checked and put in order."""
        if len(self.sets) >= _MOST_SETS:
            self.sets.clear()
        self.sets[key] = tiles
        return tiles


lexicon_of = per_rules(Lexicon)
