"""Shuffling, and arranging a shuffled deck for an experiment.

The deck holds the racks seat by seat, then any starting table, then the pool in drawing order.
An arrangement swaps as few tiles as it can, at random. So it is a fair draw from the deals that
meet its conditions, and stays close to the ordinary deal of the same seed and game.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import LAYOUT
from rummisim._core.randomness import ARRANGE_STREAM, RANDOM, SHUFFLE_STREAM, Random, below, stream
from rummisim._core.rules import MAX_PLAYERS, MAX_TILES, Rules
from rummisim._core.tiles import BAG, ROW, clear, joker_kind

FREE = -1
MAX_REDEALS = 10
_ANY_JOKER = -2
_STREAMS_PER_DEAL = 16

DEALER = struct(
    sizes=(np.int64, MAX_PLAYERS),
    opened=(np.int8, MAX_PLAYERS),
    openings=(np.int64, MAX_PLAYERS),  # the points that each needs, or 0 for the rules'
    layout=LAYOUT,
    arranges=np.bool_,
    sources=(np.int16, MAX_TILES),  # where in the shuffle each place's tile comes from
    fixed=(np.int8, MAX_TILES),  # the tile that a place must hold, or FREE
    jokers=(np.int64, MAX_PLAYERS),  # how many a rack must hold, or FREE
    joker_draws=(np.int64, MAX_PLAYERS),  # the draw that must bring a joker, or 0
    deck=(np.int8, MAX_TILES),
    tiles=np.int64,
    redeals=np.int64,
    random=RANDOM,
    rack=BAG,
    shuffled=(np.int8, MAX_TILES),
    settled=(np.int8, MAX_TILES),
)
Dealer = Record


@kernel
def shuffle(dealer: Dealer, rules: Rules, seed: int, game: int) -> None:
    for redeals in range(MAX_REDEALS + 1):
        dealer.redeals = redeals
        _shuffle_once(dealer, rules, seed, game)
        if rules.redeal_pairs == 0 or _most_pairs(dealer, rules) < rules.redeal_pairs:
            return


@kernel
def _most_pairs(dealer: Dealer, rules: Rules) -> int:
    most = first = 0
    for seat in range(rules.players):
        clear(dealer.rack)
        pairs = 0
        for place in range(first, first + dealer.sizes[seat]):
            pairs += dealer.rack[dealer.deck[place]] & 1
            dealer.rack[dealer.deck[place]] += 1
        most, first = max(most, pairs), first + dealer.sizes[seat]
    return most


@kernel
def _shuffle_once(dealer: Dealer, rules: Rules, seed: int, game: int) -> None:
    """Insert tile after tile at a random place, so that a larger box shares most of the deal."""
    streams = _STREAMS_PER_DEAL * dealer.redeals
    dealer.random.state = stream(seed, game, streams + SHUFFLE_STREAM)
    dealer.tiles = 0
    for _ in range(rules.copies):
        for number in range(1, rules.values + 1):
            for color in range(rules.colors):
                insert(dealer, ROW * number + color, dealer.random)
    for each in range(rules.jokers):
        insert(dealer, joker_kind(rules, each), dealer.random)
    if dealer.arranges:
        dealer.random.state = stream(seed, game, streams + ARRANGE_STREAM)
        _arrange(dealer, rules)


@kernel
def insert(dealer: Dealer, tile: int, random: Random) -> None:
    place = below(random, dealer.tiles + 1)
    dealer.deck[dealer.tiles] = dealer.deck[place]
    dealer.deck[place] = tile
    dealer.tiles += 1


@kernel
def _arrange(dealer: Dealer, rules: Rules) -> None:
    for place in range(dealer.tiles):
        dealer.shuffled[place], dealer.settled[place] = dealer.deck[place], False
    for place in range(dealer.tiles):
        dealer.deck[place] = dealer.shuffled[dealer.sources[place]]
    for place in range(dealer.tiles):
        if dealer.fixed[place] != FREE:
            swap(dealer, place, _choose(dealer, 0, dealer.tiles, dealer.fixed[place], True))
            dealer.settled[place] = True
    first = 0
    for seat in range(rules.players):
        if dealer.jokers[seat] != FREE:
            _give_jokers(dealer, first, first + dealer.sizes[seat], dealer.jokers[seat])
        first += dealer.sizes[seat]


@kernel
def _give_jokers(dealer: Dealer, first: int, end: int, wanted: int) -> None:
    held = 0
    for place in range(first, end):
        held += dealer.deck[place] < ROW
    for _ in range(abs(wanted - held)):
        inside = _choose(dealer, first, end, _ANY_JOKER, held > wanted)
        outside = first
        while first <= outside < end:
            outside = _choose(dealer, 0, dealer.tiles, _ANY_JOKER, held < wanted)
        swap(dealer, inside, outside)
    for place in range(first, end):
        dealer.settled[place] = True


@kernel
def _choose(dealer: Dealer, first: int, end: int, tile: int, matching: bool) -> int:
    """Return a random unsettled place that holds `tile`, or that does not. One must exist."""
    while True:
        place = first + below(dealer.random, end - first)
        holds = dealer.deck[place] < ROW if tile == _ANY_JOKER else dealer.deck[place] == tile
        if not dealer.settled[place] and holds == matching:
            return place


@kernel
def swap(dealer: Dealer, one: int, other: int) -> None:
    dealer.deck[one], dealer.deck[other] = dealer.deck[other], dealer.deck[one]
