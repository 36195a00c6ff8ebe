"""Every set that some tiles can make, filed under its lowest real tile."""

import numpy as np

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, kernel, lowest_bit, popcount
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import Layout, add_set, add_to_set
from rummisim._core.rules import ACE_HIGH, MIN_SET, NO_WRAP, Rules
from rummisim._core.solvers.standard.limits import MAX_LISTED_SETS, PositionTooLarge
from rummisim._core.tiles import CODES, JOKER, ROW, Bag, numbers_held

END = -1
ONLY_JOKERS = CODES - 1  # where sets without a real tile are filed
UNSPLITTABLE = 2 * MIN_SET - 1  # any longer set splits into sets of up to this size

# A set's real tiles are `base + step * bit` for each bit of `members`.
_SET = struct(
    base=np.int8,
    step=np.int8,
    jokers=np.int8,
    members=np.int16,
    worth=np.int16,
    next=np.int32,
)
SET_LIST = struct(count=np.int64, first=(np.int32, CODES), sets=(_SET, MAX_LISTED_SETS))
_Set = Record
SetList = Record


@kernel
def fillable_triples(held: int, jokers: int) -> int:
    """Return the numbers, as bits, that start three in a row once jokers fill the gaps."""
    first, second, third = held, held >> 1, held >> 2
    if jokers == 0:
        return first & second & third
    if jokers == 1:
        return first & second | first & third | second & third
    return first | second | third if jokers == 2 else -1


@kernel
def list_sets(listing: SetList, bag: Bag, rules: Rules, longest: int, with_groups: bool) -> None:
    """List the sets of up to `longest` tiles, each with its worth toward an opening."""
    listing.count = 0
    for tile in range(CODES):
        listing.first[tile] = END
    jokers = bag[JOKER]
    once = twice = thrice = 0
    for color in range(rules.colors):
        held = numbers_held(bag, color, rules)
        once, twice, thrice = once | held, twice | once & held, thrice | twice & held
        for start in bits_of(fillable_triples(held, jokers) & (2 << rules.values) - 2):
            _list_runs(listing, rules, color, held, start, jokers, longest)
    if with_groups:
        numbers = thrice if jokers == 0 else twice if jokers == 1 else once
        for number in bits_of(numbers & (2 << rules.values) - 2):
            _list_groups(listing, bag, rules, number, longest)
    for size in range(MIN_SET, min(jokers, longest) + 1):
        if with_groups and size <= rules.colors:
            _file(listing, 0, 1, 0, size, size * rules.values)
        elif size <= rules.values:
            _file(listing, 0, ROW, 0, size, size * rules.values - size * (size - 1) // 2)


@kernel
def _list_runs(
    listing: SetList, rules: Rules, color: int, held: int, start: int, jokers: int, longest: int
) -> None:
    values = rules.values
    last = values if rules.wrap == NO_WRAP else values + 1 if rules.wrap == ACE_HIGH else 2 * values
    worth = start + start % values + 1
    for size in range(MIN_SET, min(longest, values, last - start + 1) + 1):
        end = start + size - 1
        worth += end if end <= values else end - values
        present = held & (1 << size) - 1 << start
        present = present & (2 << values) - 1 | present >> values & ~1
        if popcount(present) + jokers < size:
            return
        # Before the last number, a run that a joker leads is worth more with the joker trailing.
        needed = 1 << start if end < values else 0
        members = present
        while members:
            if members & needed == needed and size - popcount(members) <= jokers:
                _file(listing, color, ROW, members, size - popcount(members), worth)
            members = members - 1 & present if jokers else 0


@kernel
def _list_groups(listing: SetList, bag: Bag, rules: Rules, number: int, longest: int) -> None:
    present = 0
    for color in range(rules.colors):
        present |= (bag[ROW * number + color] > 0) << color
    members = present
    while members:
        real = popcount(members)
        for size in range(max(MIN_SET, real), min(longest, rules.colors, real + bag[JOKER]) + 1):
            _file(listing, ROW * number, 1, members, size - real, size * number)
        members = members - 1 & present


@kernel
def _file(listing: SetList, base: int, step: int, members: int, jokers: int, worth: int) -> None:
    if listing.count == MAX_LISTED_SETS:
        raise PositionTooLarge
    lowest = base + step * lowest_bit(members) if members else ONLY_JOKERS
    entry = listing.sets[listing.count]
    entry.base, entry.step, entry.members = base, step, members
    entry.jokers, entry.worth, entry.next = jokers, worth, listing.first[lowest]
    listing.first[lowest] = listing.count
    listing.count += 1


@kernel
def lay_listed_set(layout: Layout, entry: _Set) -> None:
    index = add_set(layout)
    for member in bits_of(entry.members):
        add_to_set(layout, index, entry.base + entry.step * member)
    for _ in range(entry.jokers):
        add_to_set(layout, index, JOKER)
