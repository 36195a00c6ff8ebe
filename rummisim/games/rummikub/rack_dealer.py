"""Dealing single racks as the rules would, for `simulate_deals`."""

import numpy as np

from rummisim._core.deck import DEALER
from rummisim._core.randomness import RANDOM
from rummisim._core.rules import RULES
from rummisim._core.rummikub.racks import Counts, deal_first_racks, draw_racks
from rummisim.odds.scope import is_okey
from rummisim.positions.bridge.memory import new_records, pack_rules
from rummisim.positions.deals import Deal, pack_deal
from rummisim.positions.notation import jokers_in_box
from rummisim.rules import Rules

_JOKER_STREAMS = 2**40  # beyond every rack's own index


class RackDealer:
    """Deals racks of `size` tiles, of which `jokers`, if it is not None, are jokers."""

    def __init__(self, rules: Rules, size: int, jokers: int | None, seed: int) -> None:
        self._rules, self._size, self._jokers, self._seed = rules, size, jokers, seed
        self._numbered = rules.colors * rules.values  # the jokers' columns come after these
        loose = list(jokers_in_box(rules).values())
        loose[0] -= rules.dealt_jokers * rules.players
        self._columns = self._numbered + len(loose)
        self._deck = np.repeat(np.arange(self._columns), [rules.copies] * self._numbered + loose)
        self._random = new_records(RANDOM)[0]

    def deal(self, first: int, count: int) -> tuple[Counts, Counts]:
        """Return the racks from index `first`: tiles by colour and number, and jokers by kind."""
        rules, drawn = self._rules, np.zeros((count, self._columns), np.int8)
        (self._deal_games if rules.redeal_pairs else self._deal_racks)(drawn, first)
        counts = drawn[:, : self._numbered].reshape(count, rules.colors, rules.values)
        return counts, drawn[:, self._numbered :]

    def _deal_racks(self, drawn: Counts, first: int) -> None:
        rules, given = self._rules, self._rules.dealt_jokers
        numbered = self._numbered * rules.copies
        # As they play, Okey's tiles are the usual box less the indicator.
        indicators = numbered * is_okey(rules)

        def draw(deck: Counts, tiles: int, first: int, indicators: int) -> None:
            places = np.zeros(tiles + bool(indicators), np.intp)
            draw_racks(drawn, deck, places, self._random, self._seed, first, indicators)

        drawn[:, self._numbered] = given
        if self._jokers is None:
            draw(self._deck, self._size - given, first, indicators)
        else:
            draw(self._deck[:numbered], self._size - self._jokers, first, indicators)
            draw(self._deck[numbered:], self._jokers - given, first + _JOKER_STREAMS, 0)

    def _deal_games(self, drawn: Counts, first: int) -> None:
        dealer, packed = new_records(DEALER)[0], new_records(RULES)[0]
        pack_rules(packed, self._rules)
        pack_deal(dealer, Deal(), self._rules)
        deal_first_racks(drawn, dealer, packed, self._seed, first)
