"""Dealing single racks, and testing them for an opening, with no game around them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rummisim._core.compiler.jit import entry_point, kernel
from rummisim._core.deck import Dealer, shuffle
from rummisim._core.randomness import SHUFFLE_STREAM, Random, below, stream
from rummisim._core.rules import MIN_SET, NO_WRAP, SINGLE_RUN, Rules
from rummisim._core.solvers.question import ANY_PLAY, Solver, solve
from rummisim._core.solvers.standard.backtrack import fillable_triples
from rummisim._core.tiles import JOKER, ROW

Counts = NDArray[np.signedinteger[Any]]

_NO, _YES, _UNSURE = range(3)


@entry_point
def draw_racks(
    counts: Counts,
    deck: NDArray[np.intp],
    places: NDArray[np.intp],
    random: Random,
    seed: int,
    first: int,
    indicators: int,
) -> None:
    """Draw `len(places)` tiles for each row of `counts`. The deck lists its tiles' columns.

    If the deck starts with some `indicators`, the first draw is one of them and is set aside.
    """
    for rack in range(len(counts)):
        random.state = stream(seed, first + rack, SHUFFLE_STREAM)
        for drawn in range(len(places)):
            aside = drawn == 0 and indicators > 0
            place = drawn + below(random, indicators if aside else len(deck) - drawn)
            places[drawn], deck[drawn], deck[place] = place, deck[place], deck[drawn]
            counts[rack, deck[drawn]] += not aside
        # Undo the swaps, so that a rack depends on its seed and index alone.
        for drawn in range(len(places) - 1, -1, -1):
            place = places[drawn]
            deck[drawn], deck[place] = deck[place], deck[drawn]


@entry_point
def deal_first_racks(counts: Counts, dealer: Dealer, rules: Rules, seed: int, first: int) -> None:
    """Deal whole games, redeals and all, and count seat 0's tiles in the same columns."""
    for rack in range(len(counts)):
        shuffle(dealer, rules, seed, first + rack)
        for place in range(rules.rack_size):
            number, color = divmod(dealer.deck[place], ROW)
            numbered = color * rules.values + number - 1
            counts[rack, numbered if number else rules.colors * rules.values + color] += 1


@entry_point
def find_openings(opens: NDArray[np.bool_], counts: Counts, jokers: Counts, solver: Solver) -> int:
    """Say whether each rack holds an opening, and return for how many a "no" is not certain.

    `jokers` has a column for each kind. The solver must be a new one.
    """
    rules, doubts = solver.rules, 0
    solver.opened, solver.objective = False, ANY_PLAY
    for rack in range(len(opens)):
        glance = _glance(counts[rack], jokers[rack, JOKER] * rules.opening_jokers, rules)
        if glance == _YES or (glance == _NO and not rules.twist):
            opens[rack] = glance == _YES
            continue
        for kind in range(jokers.shape[1]):
            solver.rack[kind] = jokers[rack, kind]
        for color in range(rules.colors):
            for number in range(rules.values):
                solver.rack[ROW * (number + 1) + color] = counts[rack, color, number]
        solver.turn += 1
        opens[rack] = solve(solver) > 0
        doubts += solver.inexact and not opens[rack]
    return doubts


@kernel
def _glance(rack: Counts, jokers: int, rules: Rules) -> int:
    """Settle the racks with no set at all, and those where three tiles are an opening."""
    runs = once = twice = thrice = 0  # numbers as bits; a run is filed under its first
    for color in range(rules.colors):
        held = 0
        for column in range(rules.values):
            held |= (rack[color, column] > 0) << column + 1
        runs |= fillable_triples(held, jokers)
        once, twice, thrice = once | held, twice | once & held, thrice | twice & held
    runs &= (1 << rules.values - 1) - 2
    # A run of three is worth as much as a group of its middle number.
    middles = runs << 1
    if rules.opening_sets != SINGLE_RUN:
        middles |= thrice if jokers == 0 else twice if jokers == 1 else once
    enough = (rules.opening_points + MIN_SET - 1) // MIN_SET
    if enough <= rules.values and middles >> enough:
        return _YES
    return _NO if middles == 0 and jokers < MIN_SET and rules.wrap == NO_WRAP else _UNSURE
