"""The sets that the search may lay, each filed under its first tile, with the old sets it keeps.

Every set lies in a *line*: a run in its colour's row, a group in its number's column. Within a
line, tiles are bits. An old set is kept by a set that holds its *core*, which is its real tiles and
pinned jokers, and as many wild jokers as it had.

Few sets are needed. Three tiles at the end of a long set can be a set of their own, so a new set
has at most five, and a kept one grows by at most two at each end. Only a set that keeps an old one
with a wild joker can be of any length, since the joker may move far and must stay in it.
"""

import numpy as np

from rummisim._core.compiler.bits import bits_of, subsets_of
from rummisim._core.compiler.jit import Record, kernel, lowest_bit, popcount
from rummisim._core.compiler.structs import copy_record, struct
from rummisim._core.rules import LOCKED, MAX_JOKERS, MAX_TILES, MAX_VALUES, MIN_SET, NO_WRAP, RULES
from rummisim._core.solvers.restricted.joker_fates import FREED
from rummisim._core.tiles import CODES, JOKER, ROW

_END = -1
_JOKERS_ONLY = ROW  # the line of sets with no other tile: the column of the number 0
LINES = ROW + MAX_VALUES + 1
WORDS = 2  # words that it takes to hold a bit for each old set
_WORD = 63

_WAY = struct(
    set=np.int64,
    core=np.int64,
    pinned=np.int64,  # the part of the core that is jokers
    wilds=np.int64,
    next=np.int64,  # the next way in the same line
)
_KEPT_SETS = struct(
    watched=(np.int64, WORDS),
    locked=(np.int64, WORDS),
    lost=np.int64,  # old sets that nothing can keep
    holders=(np.int64, (CODES, WORDS)),  # the watched sets that need each tile
    first=(np.int64, LINES),
    count=np.int64,
    ways=(_WAY, MAX_TILES // MIN_SET + MAX_JOKERS * LINES),
)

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
    rules=RULES,
    keeping=_KEPT_SETS,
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
def tile_at(line: int, bit: int) -> int:
    return ROW * bit + line if line < ROW else ROW * (line - ROW) + bit


@kernel
def widen(numbers: int, rules: Record) -> int:
    """Add their neighbours to some numbers."""
    wider = numbers | numbers << 1 | numbers >> 1
    if rules.wrap != NO_WRAP:
        wider |= (numbers >> 1 & 1) << rules.values | (numbers >> rules.values & 1) << 1
    return int(wider & (2 << rules.values) - 2)


@kernel
def _include(sets: Record, index: int) -> None:
    sets[index // _WORD] |= 1 << index % _WORD


@kernel
def list_ways(keeping: Record, fates: Record, solver: Record, only_locked: bool) -> bool:
    """List the ways to keep old sets. Return False if a locked one has none."""
    keeping.count = keeping.lost = 0
    keeping.first[:] = _END
    keeping.watched[:] = keeping.locked[:] = keeping.holders[:] = 0
    first = 0
    for index in range(solver.old.count):
        last, is_locked = first, False
        while last < fates.count and fates.jokers[last].set == index:
            joker = fates.jokers[last]
            is_locked |= solver.rules.joker_rule == LOCKED and joker.fates[joker.chosen] < FREED
            last += 1
        if is_locked:
            _include(keeping.locked, index)
        matters = is_locked or not only_locked
        if matters and not _watch(keeping, solver.old, index, fates.jokers[first:last]):
            if is_locked:
                return False
            keeping.lost += 1
        first = last
    return True


@kernel
def _watch(keeping: Record, old: Record, index: int, jokers: Record) -> bool:
    """List the ways to keep one set, given its declared jokers."""
    numbers = colors = tiles = pinned_numbers = pinned_colors = wilds = met = 0
    for tile in old.sets[index, : old.sizes[index]]:
        if tile == JOKER and met < len(jokers):
            joker = jokers[met]
            fate, met = joker.fates[joker.chosen], met + 1
            if fate < FREED:
                pinned_numbers |= 1 << joker.first_tile // ROW
                pinned_colors |= fate
                tile = joker.first_tile + lowest_bit(fate)
        if tile == JOKER:
            wilds += 1
        else:
            numbers, colors, tiles = numbers | 1 << tile // ROW, colors | 1 << tile % ROW, tiles + 1
    if max(popcount(numbers), popcount(colors)) < tiles:
        return False  # two jokers of a group are pinned to one colour

    _include(keeping.watched, index)
    if wilds:
        _include(keeping.holders[JOKER], index)
    if tiles == 0:
        for line in range(LINES):
            _add_way(keeping, index, line, 0, 0, wilds)
    if popcount(colors) == 1:
        _add_way(keeping, index, lowest_bit(colors), numbers, pinned_numbers, wilds)
    if popcount(numbers) == 1:
        _add_way(keeping, index, ROW + lowest_bit(numbers), colors, pinned_colors, wilds)
    return True


@kernel
def _add_way(keeping: Record, index: int, line: int, core: int, pinned: int, wilds: int) -> None:
    way = keeping.ways[keeping.count]
    way.set, way.core, way.pinned, way.wilds = index, core, pinned, wilds
    way.next, keeping.first[line] = keeping.first[line], keeping.count
    keeping.count += 1
    for bit in bits_of(core):
        _include(keeping.holders[tile_at(line, bit)], index)


@kernel
def list_sets(listing: Record, tile: int) -> None:
    """List the sets whose first tile this is, those that keep old sets first."""
    listing.starts[tile] = listing.count
    number, color = tile // ROW, tile % ROW
    for keeps in range(1, -1, -1):
        for is_run in range(tile != JOKER, -1, -1):
            line, bit = (color, 1 << number) if is_run else (ROW + number, 1 << color)
            bit *= tile != JOKER
            later = listing.lines[line] & -2 * bit
            way = listing.keeping.first[line] if keeps else _END
            while way != _END or not keeps:
                _list_in_line(listing, line, bit, later, way)
                if way == _END:
                    break
                way = listing.keeping.ways[way].next
    listing.ends[tile] = listing.count


@kernel
def _list_in_line(listing: Record, line: int, bit: int, later: int, way: int) -> None:
    """List the sets of the tile `bit` and some `later` ones that keep a set in one way, or none."""
    core, reach, is_long = 0, -1, False
    if way != _END:
        core = listing.keeping.ways[way].core
        is_long = listing.thorough and listing.keeping.ways[way].wilds > 0
    if line < ROW and not is_long:
        reach = core or bit
        for _ in range(MIN_SET - 1 if core else _LONGEST_NEW - 1):
            reach = widen(reach, listing.rules)
    if core & ~(bit | later) or bit & ~reach:
        return
    for extra in subsets_of(later & reach & ~core):
        members = bit | core | extra
        size = popcount(listing.covers[members]) if line < ROW else max(MIN_SET, popcount(members))
        if size - popcount(members) <= listing.jokers and (way != _END or size <= _LONGEST_NEW):
            companions = _find_companions(listing, line, members, way) if is_long else 0
            for chosen in range((1 << companions) - 1, -1, -1):
                wilds = _draft(listing, line, members, way, chosen)
                if wilds >= 0:
                    _file(listing, size, wilds)
        listing.steps += 1


@kernel
def _find_companions(listing: Record, line: int, members: int, way: int) -> int:
    """Collect the other old sets that these tiles could keep as well, and count them."""
    ways = listing.keeping.ways
    count, other = 0, listing.keeping.first[line]
    while other != _END:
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
    draft.core = draft.pinned = draft.keeps[:] = wilds = 0
    for at in bits_of(2 * companions + (way != _END)):  # the way itself, then its companions
        kept = listing.keeping.ways[listing.companions[at - 1] if at else way]
        if draft.core & kept.core:
            return -1
        _include(draft.keeps, kept.set)
        draft.core |= kept.core
        draft.pinned |= kept.pinned
        draft.alone = NO_SET if companions else kept.set
        wilds += kept.wilds
    return wilds


@kernel
def _file(listing: Record, size: int, wilds: int) -> None:
    """File the draft with enough jokers to reach `size` tiles, and no fewer than `wilds`."""
    draft, rules = listing.draft, listing.rules
    line, members = draft.line, draft.members
    longest = rules.values if line < ROW else rules.colors
    if line == _JOKERS_ONLY:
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
