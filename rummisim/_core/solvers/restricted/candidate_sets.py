"""The sets that the search may lay, each filed under its first tile, with the old sets it keeps.

Few are needed. Three tiles at the end of a long set can be a set of their own, so a new set has at
most five, and a kept one grows by at most two at each end. Only a set that keeps an old one with a
wild joker can be of any length, since the joker may move far and must stay in it.
"""

import numpy as np

from rummisim._core.compiler.bits import bits_of, subsets_of
from rummisim._core.compiler.jit import Record, kernel, popcount
from rummisim._core.compiler.structs import copy_record, struct
from rummisim._core.rules import MAX_VALUES, MIN_SET
from rummisim._core.solvers.restricted.kept_sets import (
    END,
    JOKERS_ONLY,
    KEPT_SETS,
    LINES,
    WORDS,
    include,
    widen,
)
from rummisim._core.tiles import CODES, JOKER, ROW

UNLISTED = NO_SET = -1
_LONGEST_NEW = 2 * MIN_SET - 1
_MOST_SETS = 1 << 17
_MOST_COMPANIONS = 10

_SET = struct(
    keeps=(np.int64, WORDS),
    members=np.int16,  # the tiles other than wild jokers
    core=np.int16,  # the members that belong to kept sets
    pinned=np.int16,
    gaps=np.int16,  # places where a tile would do as well as one of the jokers
    line=np.int8,
    jokers=np.int8,
    alone=np.int8,  # the old set that it keeps, if just one
)
SET_LIST = struct(
    # For any numbers as bits, those of a shortest run that holds them. Filled in by Python.
    covers=(np.int16, 2 << MAX_VALUES),
    # The question.
    keeping=KEPT_SETS,
    lines=(np.int64, LINES),  # the tiles held
    jokers=np.int64,
    thorough=np.bool_,  # a kept set's wild joker may move far
    places_all=np.bool_,  # sets take more jokers than they need
    # The answer, tile by tile as it is asked for.
    starts=(np.int32, CODES),
    ends=(np.int32, CODES),
    count=np.int64,
    steps=np.int64,
    incomplete=np.bool_,
    draft=_SET,
    companions=(np.int64, _MOST_COMPANIONS),
    sets=(_SET, _MOST_SETS),
)


@kernel
def list_sets(listing: Record, tile: int, rules: Record) -> None:
    """List the sets whose first tile this is, those that keep old sets first."""
    listing.starts[tile] = listing.count
    number, color = tile // ROW, tile % ROW
    for keeps in range(1, -1, -1):
        for is_run in range(tile != JOKER, -1, -1):
            line, bit = (color, 1 << number) if is_run else (ROW + number, 1 << color)
            bit *= tile != JOKER
            later = listing.lines[line] & -2 * bit
            way = listing.keeping.first[line] if keeps else END
            while way != END or not keeps:
                _list_in_line(listing, rules, line, bit, later, way)
                if way == END:
                    break
                way = listing.keeping.ways[way].next
    listing.ends[tile] = listing.count


@kernel
def _list_in_line(
    listing: Record, rules: Record, line: int, bit: int, later: int, way: int
) -> None:
    """List the sets of the tile `bit` and some `later` ones that keep a set in one way, or none."""
    core, reach, is_long = 0, -1, False
    if way != END:
        core = listing.keeping.ways[way].core
        is_long = listing.thorough and listing.keeping.ways[way].wilds > 0
    if line < ROW and not is_long:
        reach = core or bit
        for _ in range(MIN_SET - 1 if core else _LONGEST_NEW - 1):
            reach = widen(reach, rules)
    if core & ~(bit | later) or bit & ~reach:
        return
    for extra in subsets_of(later & reach & ~core):
        members = bit | core | extra
        size = popcount(listing.covers[members]) if line < ROW else max(MIN_SET, popcount(members))
        if size - popcount(members) <= listing.jokers and (way != END or size <= _LONGEST_NEW):
            companions = _find_companions(listing, line, members, way) if is_long else 0
            for chosen in range((1 << companions) - 1, -1, -1):
                wilds = _draft(listing, line, members, way, chosen)
                if wilds >= 0:
                    _file(listing, rules, size, wilds)
        listing.steps += 1


@kernel
def _find_companions(listing: Record, line: int, members: int, way: int) -> int:
    """Collect the other old sets that these tiles could keep as well, and count them."""
    ways = listing.keeping.ways
    count, other = 0, listing.keeping.first[line]
    while other != END:
        fits = ways[other].core & ~(members & ~ways[way].core) == 0
        if fits and (ways[other].wilds == 0 or other > way):
            if count == _MOST_COMPANIONS or listing.count == _MOST_SETS:
                listing.incomplete = True
                break
            listing.companions[count] = other
            count += 1
        other = ways[other].next
    listing.steps += 1 << count
    return count


@kernel
def _draft(listing: Record, line: int, members: int, way: int, companions: int) -> int:
    """Start a set. Return the wild jokers that its kept sets need, or -1 if those overlap."""
    draft = listing.draft
    draft.line, draft.members, draft.alone = line, members, NO_SET
    draft.core = draft.pinned = wilds = 0
    for word in range(WORDS):
        draft.keeps[word] = 0
    for at in bits_of(2 * companions + (way != END)):  # the way itself, then its companions
        kept = listing.keeping.ways[listing.companions[at - 1] if at else way]
        if draft.core & kept.core:
            return -1
        include(draft.keeps, kept.set)
        draft.core |= kept.core
        draft.pinned |= kept.pinned
        draft.alone = NO_SET if companions else kept.set
        wilds += kept.wilds
    return wilds


@kernel
def _file(listing: Record, rules: Record, size: int, wilds: int) -> None:
    """File the draft with enough jokers to reach `size` tiles, and no fewer than `wilds`."""
    draft = listing.draft
    line, members = draft.line, draft.members
    longest = rules.values if line < ROW else rules.colors
    if line == JOKERS_ONLY:
        longest = max(rules.values, rules.colors)
    fewest = max(size - popcount(members), wilds)
    most = min(listing.jokers, longest - popcount(members))
    gaps = 0
    if not listing.places_all:
        most = min(most, fewest)
        if fewest > wilds:
            gaps = (listing.covers[members] if line < ROW else (1 << rules.colors) - 1) & ~members
    for jokers in range(fewest, most + 1):
        if listing.count == _MOST_SETS:
            listing.incomplete = True
            return
        entry = listing.sets[listing.count]
        listing.count += 1
        copy_record(entry, draft)
        entry.jokers, entry.gaps = jokers, gaps
