"""What the expert looks at: its position as a row of numbers, each roughly between 0 and 1.

*Stuck* tiles are those that the best play would leave on the rack. *Outs* are unseen tiles that
would complete a set with a given tile.
"""

import numpy as np

from rummisim._core import tiles
from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, kernel, popcount, unsigned
from rummisim._core.compiler.structs import struct
from rummisim._core.rules import MAX_COLORS, Rules
from rummisim._core.rummikub.view import View, smallest_opened_rack
from rummisim._core.tiles import BAG, CODES, ROW, Bag, jokers_in, numbers_held, size, value

FEATURES = 40
_RACK = 14  # a typical rack, to scale by

SURVEY = struct(
    largest_play=BAG,
    known=BAG,  # the rack and the table
    features=(np.float64, FEATURES),
)
Survey = Record


@kernel
def outs(view: View, tile: int, known: Bag) -> int:
    """Count the unseen tiles that make three with `tile` and one of `known`."""
    number, first = tile >> 3, tile & -ROW
    mates = lacking = matching = 0
    for color in range(MAX_COLORS):  # the box's other colours have no tiles
        other = unsigned(first + color)
        is_other = first + color != tile
        is_known = is_other & (known[other] > 0)
        mates += is_known
        matching += view.unseen[other] * is_known
        lacking += view.unseen[other] * (is_other ^ is_known)
    found = lacking * (mates > 0) + matching * (mates > 1)
    for way in (-1, 1):
        beside, beyond = unsigned(tile + way * ROW), unsigned(tile + 2 * way * ROW & CODES - 1)
        has_beside, has_beyond = number + way >= 1, number + 2 * way >= 1
        has_behind = (number - way >= 1) & (known[unsigned(tile - way * ROW)] > 0)
        fills_gap = has_behind | has_beyond & (known[beyond] > 0)
        found += view.unseen[beside] * (has_beside & fills_gap)
        found += view.unseen[beyond] * (has_beyond & (known[beside] > 0))
    return found


@kernel
def shared_numbers(bag: Bag, rules: Rules) -> tuple[int, int]:
    """Return as bits the numbers that a bag holds in at least two colours, and in three."""
    once = twice = thrice = 0
    for color in range(rules.colors):
        held = numbers_held(bag, color, rules)
        once, twice, thrice = once | held, twice | once & held, thrice | twice & held
    return twice, thrice


@kernel
def completing(held: int, twice: int) -> int:
    """Return the numbers that make three with a colour's `held`, or with two other colours."""
    return held << 1 & (held << 2 | held >> 1) | held >> 1 & held >> 2 | twice & ~held


@kernel
def describe(view: View, survey: Survey, stuck: Bag, opening_needs_joker: bool) -> None:
    """Fill in `survey.features`."""
    row = _own(view, stuck, opening_needs_joker) + _pool(view) + _unseen(view, survey.known, stuck)
    for index, feature in enumerate(row + _rivals(view, stuck)):
        survey.features[index] = min(feature, 3.0)


@kernel
def _own(view: View, stuck: Bag, opening_needs_joker: bool) -> tuple[float, ...]:
    held, left = size(view.rack), size(stuck)
    return (
        1.0 * view.public.opened[view.public.seat],
        1.0 * opening_needs_joker,
        held / _RACK,
        (held - left) / _RACK,
        left / 5,
        1.0 * (left <= 1),
        1.0 * (left <= 2),
        jokers_in(view.rack) / 2,
        value(view.rack, view.rules.joker_penalty) / 100,
        value(stuck, view.rules.joker_penalty) / 30,
    )


@kernel
def _pool(view: View) -> tuple[float, ...]:
    pool, players = view.public.pool_size, view.rules.players
    phase = pool % players  # if everyone draws, the pool is empty this many seats after ours
    return (
        2 / players,
        pool / players / 12,
        1.0 * (pool == 0),
        1.0 * (pool <= players),
        1.0 * (pool <= 2 * players),
        phase / players,
        1.0 * (phase == 0),
        1.0 * (phase == 1),
        1.0 * (phase == players - 1),
        view.public.passes / (players - 1),
    )


@kernel
def _unseen(view: View, known: Bag, stuck: Bag) -> tuple[float, ...]:
    rules = view.rules
    tiles.combine(known, view.rack, view.public.table)
    unseen = size(view.unseen)
    all_outs, fewest_outs = 0, CODES
    low, high = tiles.tiles_held(stuck)
    for first, codes in ((0, low & -1 << ROW), (CODES // 2, high)):
        for code in bits_of(codes):
            found = outs(view, first + code, known)
            all_outs, fewest_outs = all_outs + found, min(fewest_outs, found)
    return (
        2 * size(view.public.table) / (unseen + size(known)),
        unseen / (unseen + size(known)),
        jokers_in(view.public.table) / 2,
        jokers_in(view.unseen) / 2,
        3 * all_outs / unseen,
        fewest_outs / (2 * rules.copies),
        2 * _count_useless(view, known) / unseen,
    )


@kernel
def _count_useless(view: View, known: Bag) -> int:
    """Count the unseen tiles that would make three with no two of `known`."""
    rules, useless = view.rules, 0
    twice, thrice = shared_numbers(known, rules)
    for color in range(rules.colors):
        fits = completing(numbers_held(known, color, rules), twice) | thrice
        for copies in range(1, rules.copies + 1):
            useless += popcount(tiles.numbers_with(view.unseen, color, copies) & ~fits)
    return useless


@kernel
def _rivals(view: View, stuck: Bag) -> tuple[float, ...]:
    """Their racks, and their habits: whether they play when they can shows in how they wait."""
    public, rivals = view.public, view.rules.players - 1
    held = opened = waits = plays = draws = shed = 0
    fewest = CODES
    for seat in range(view.rules.players):
        if seat != public.seat:
            held, fewest = held + public.rack_sizes[seat], min(fewest, public.rack_sizes[seat])
            opened += public.opened[seat]
            waits += public.waits[seat] * public.opened[seat]
            plays, draws = plays + public.plays[seat], draws + public.draws[seat]
            shed += max(0, view.rules.rack_size + public.draws[seat] - public.rack_sizes[seat])
    leader = min(smallest_opened_rack(view), 2 * _RACK)
    return (
        leader / _RACK,
        1.0 * (leader <= 1),
        1.0 * (leader <= 3),
        held / rivals / _RACK,
        public.rack_sizes[(public.seat + 1) % view.rules.players] / _RACK,
        opened / rivals,
        waits / max(1, opened) / 6,
        shed / max(1, plays) / 4,
        2 * plays / max(1, plays + draws),
        plays / rivals / 5,
        1.0 * (size(view.rack) < fewest),
        1.0 * (size(stuck) < fewest),
        public.waits[public.seat] / 8,
    )
