"""Taking sets out of a position until what remains has only free jokers.

A *locked* set goes with the tiles that extend it. A run need only grow by two tiles at each end,
since three could be a set of their own, and by a joker only to reach a tile beyond it.

Under `joker_rule="new_set"`, a freed joker must finish in a set that holds a rack tile, its
*anchor*. Such sets go until no freed joker is left. One played from the rack anchors its own set.
"""

import numpy as np

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, kernel, lowest_bit, popcount
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import MAX_SETS, add_set, add_to_set, append_set, count_set
from rummisim._core.rules import LOCKED, MAX_JOKERS, MIN_SET
from rummisim._core.solvers.restricted.candidate_sets import LINES, tile_at, widen
from rummisim._core.solvers.restricted.joker_fates import FREED
from rummisim._core.solvers.restricted.joker_meanings import declare
from rummisim._core.tiles import BAG, JOKER, ROW, Bag, clear, copy

_LOCK = struct(
    set=np.int64,
    line=np.int64,
    core=np.int64,
    reach=np.int64,  # where it may grow
    likeliest=np.int64,  # the extension to try first
    cursor=np.int64,  # how the present extension differs from that; the last is `reach`
    jokers=np.int64,  # the part of the extension that is jokers
)
LOCKS = struct(
    count=np.int64,
    groups=np.int64,  # how many of the locks are groups, which come first
    holds_wild=np.bool_,  # a locked set has a freed joker too
    is_locked=(np.int8, MAX_SETS),
    locks=(_LOCK, MAX_JOKERS),
    # What remains of the position.
    table=BAG,
    rack=BAG,
    forced=BAG,
    absorbed=BAG,  # rack tiles in the sets taken out
)

_MOST_SETS = 1 << 14
_THREE_IN_A_ROW = 0b111

_ANCHORED = struct(
    line=np.int16,  # as in candidate_sets.py
    members=np.int16,  # the tiles other than wild jokers, as bits
    wilds=np.int16,
    anchor=np.int16,  # the code of a member, or JOKER
)
ANCHORS = struct(
    count=np.int64,
    incomplete=np.bool_,
    chosen=(np.int64, MAX_JOKERS),  # in ascending order
    sets=(_ANCHORED, _MOST_SETS),
)


@kernel
def list_locks(locks: Record, fates: Record, solver: Record) -> None:
    locks.count, locks.holds_wild = 0, False
    locks.is_locked[: solver.old.count] = False
    for in_runs in range(2 if solver.rules.joker_rule == LOCKED else 0):
        locks.groups = locks.count
        for joker in fates.jokers[: fates.count]:
            is_new = joker.fates[joker.chosen] < FREED and not locks.is_locked[joker.set]
            if is_new and joker.in_run == in_runs:
                locks.is_locked[joker.set] = True
                _describe(locks.locks[locks.count], joker, solver)
                locks.count += 1
    for joker in fates.jokers[: fates.count]:
        locks.holds_wild |= joker.fates[joker.chosen] >= FREED and locks.is_locked[joker.set] != 0


@kernel
def _describe(lock: Record, joker: Record, solver: Record) -> None:
    old, rules = solver.old, solver.rules
    lock.set, lock.core, lock.likeliest = joker.set, 0, 0
    if joker.in_run:
        for place in range(old.sizes[lock.set]):
            lock.core |= 1 << (old.sets[lock.set, place] or old.means[lock.set, place]) // ROW
        lock.line = lowest_bit(joker.matches)
        lock.reach = widen(widen(lock.core, rules), rules) & ~lock.core
    else:
        lock.line = ROW + joker.first_tile // ROW
        lock.reach = joker.matches if old.sizes[lock.set] < rules.colors else 0
    for place in bits_of(lock.reach):
        if solver.rack[tile_at(lock.line, place)]:
            lock.likeliest |= 1 << place


@kernel
def take_out(solver: Record, work: Record, decided: int) -> bool:
    """Take out the first locked sets. Return False if an extension is impossible or needless."""
    locks, fates, covers = work.locks, work.fates, work.search.listing.covers
    copy(locks.table, fates.table)
    copy(locks.rack, solver.rack)
    copy(locks.forced, fates.forced)
    clear(locks.absorbed)
    if decided == 0:
        return True
    for lock in locks.locks[: locks.count]:
        _count_in(locks.table, lock, solver.old, -1)
    for lock in locks.locks[:decided]:
        if not _extend(locks, lock, solver, covers):
            return False
    for lock in locks.locks[decided : locks.count]:
        _count_in(locks.table, lock, solver.old, 1)
    return True


@kernel
def _count_in(bag: Bag, lock: Record, old: Record, times: int) -> None:
    if lock.line >= ROW:
        count_set(bag, old, lock.set, times)
    for number in bits_of(lock.core):
        bag[tile_at(lock.line, number)] += times


@kernel
def _extend(locks: Record, lock: Record, solver: Record, covers: Bag) -> bool:
    places, is_run = lock.cursor ^ lock.likeliest, lock.line < ROW
    whole, lock.jokers = lock.core | places, 0
    if is_run and covers[whole] != whole:
        return False
    if not is_run and solver.old.sizes[lock.set] + popcount(places) > solver.rules.colors:
        return False
    for place in bits_of(places):
        bit = 1 << place
        if not _absorb(locks, tile_at(lock.line, place)):
            if not is_run or covers[whole - bit] == whole - bit or not _absorb(locks, JOKER):
                return False
            lock.jokers |= bit
    return True


@kernel
def _absorb(locks: Record, tile: int) -> bool:
    """Take a tile out of what remains: from the table if possible, and otherwise from the rack."""
    if locks.table[tile] == 0:
        return _take_from_rack(locks, tile)
    locks.table[tile] -= 1
    return True


@kernel
def _take_from_rack(locks: Record, tile: int) -> bool:
    if locks.rack[tile] == 0:
        return False
    locks.rack[tile] -= 1
    locks.forced[tile] -= locks.forced[tile] > 0
    locks.absorbed[tile] += 1
    return True


@kernel
def may_lack_room(locks: Record, rules: Record) -> bool:
    """Say whether a spare joker might fit only a locked set, which the extensions overlook.

    Any run of a full-sized game has room, so all other sets would have to be full groups.
    """
    wilds = locks.table[JOKER] + locks.rack[JOKER]
    if wilds == 0 or rules.values < 5:
        return bool(wilds > 0)
    for first in range(ROW, ROW * (rules.values + 1), ROW):
        groups = 0
        for tile in range(first, first + rules.colors):
            groups = max(groups, locks.table[tile])
        for tile in range(first, first + rules.colors):
            wilds -= max(0, groups - locks.table[tile] - locks.rack[tile])
    return bool(wilds > 0)


@kernel
def lay_extended(layout: Record, lock: Record, old: Record, rules: Record) -> None:
    index, places = layout.count, lock.cursor ^ lock.likeliest
    append_set(layout, old, lock.set)
    for place in bits_of(places):
        tile, is_joker = tile_at(lock.line, place), lock.jokers >> place & 1
        add_to_set(layout, index, JOKER if is_joker else tile)
        layout.means[index, layout.sizes[index] - 1] = tile * is_joker
    if layout.sizes[index] > old.sizes[lock.set]:
        declare(layout, index, rules, False)


@kernel
def list_anchored_sets(solver: Record, work: Record) -> None:
    """List the sets that hold a wild joker and an anchor, those with the fewest jokers first."""
    anchors, rules = work.anchors, solver.rules
    anchors.count, anchors.incomplete = 0, False
    for wilds in range(1, work.fates.table[JOKER] + solver.rack[JOKER] + 1):
        for line in range(LINES):
            if line < rules.colors or ROW < line <= ROW + rules.values:
                _list_anchored(solver, work, line, wilds)


@kernel
def _list_anchored(solver: Record, work: Record, line: int, wilds: int) -> None:
    anchors, table, covers = work.anchors, work.fates.table, work.search.listing.covers
    is_run, rules = line < ROW, solver.rules
    longest = rules.values if is_run else rules.colors
    on_table = in_rack = 0
    for bit in range(is_run, is_run + longest):
        on_table |= (table[tile_at(line, bit)] > 0) << bit
        in_rack |= (solver.rack[tile_at(line, bit)] > 0) << bit
    held, members = on_table | in_rack, 0
    while True:
        size = popcount(members) + wilds
        if MIN_SET <= size <= longest and not (is_run and popcount(covers[members]) > size):
            # A tile that has to come from the rack anyway is the best of anchors.
            needed = members & ~on_table
            if not needed and wilds > 1 and solver.rack[JOKER] > 0:
                _file_anchored(anchors, line, members, wilds, JOKER)
            for bit in bits_of(needed & -needed if needed else members & in_rack):
                if not (is_run and _splits(members, 1 << bit, size, covers)):
                    _file_anchored(anchors, line, members, wilds, tile_at(line, bit))
        members = members - held & held
        if members == 0:
            return


@kernel
def _splits(members: int, anchor: int, size: int, covers: Bag) -> bool:
    """Say whether three tiles could leave a run as a set of their own, which makes it needless."""
    others = members & ~anchor
    for start in bits_of(others & others >> 1 & others >> 2 if size >= 2 * MIN_SET else 0):
        if popcount(covers[members - (_THREE_IN_A_ROW << start)]) <= size - MIN_SET:
            return True
    return False


@kernel
def _file_anchored(anchors: Record, line: int, members: int, wilds: int, anchor: int) -> None:
    if anchors.count == _MOST_SETS:
        anchors.incomplete = True
        return
    entry = anchors.sets[anchors.count]
    entry.line, entry.members, entry.wilds, entry.anchor = line, members, wilds, anchor
    anchors.count += 1


@kernel
def take_out_anchored(anchors: Record, rest: Record, decided: int) -> bool:
    """Take the first chosen sets out of `rest`, if it has the tiles."""
    for chosen in anchors.chosen[:decided]:
        entry = anchors.sets[chosen]
        if not _take_from_rack(rest, entry.anchor):
            return False
        for _ in range(entry.wilds - (entry.anchor == JOKER)):
            if not _absorb(rest, JOKER):
                return False
        for bit in bits_of(entry.members):
            tile = tile_at(entry.line, bit)
            if tile != entry.anchor and not _absorb(rest, tile):
                return False
    return True


@kernel
def lay_anchored(layout: Record, anchors: Record, decided: int) -> None:
    """Append the chosen sets. An anchor means itself, so that no pinned joker takes its place."""
    for each in range(decided):
        entry, index = anchors.sets[anchors.chosen[each]], add_set(layout)
        for bit in bits_of(entry.members):
            tile = tile_at(entry.line, bit)
            add_to_set(layout, index, tile)
            layout.means[index, layout.sizes[index] - 1] = tile * (tile == entry.anchor)
        for _ in range(entry.wilds):
            add_to_set(layout, index, JOKER)
