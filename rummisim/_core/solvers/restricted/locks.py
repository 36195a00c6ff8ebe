"""Taking locked sets out of a position, each with the tiles that extend it.

What remains is a position with free jokers. A run need only grow by two tiles at each end, since
three could be a set of their own, and by a joker only to reach a tile beyond it.
"""

import numpy as np

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, kernel, lowest_bit, popcount
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import MAX_SETS, add_to_set, append_set, count_set
from rummisim._core.rules import LOCKED, MAX_JOKERS
from rummisim._core.solvers.restricted.fates import FREED
from rummisim._core.solvers.restricted.joker_meanings import declare
from rummisim._core.solvers.restricted.kept_sets import tile_at, widen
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


@kernel
def list_locks(locks: Record, fates: Record, solver: Record) -> None:
    locks.count, locks.holds_wild = 0, False
    for index in range(solver.old.count):
        locks.is_locked[index] = False
    for in_runs in range(2 if solver.rules.joker_rule == LOCKED else 0):
        locks.groups = locks.count
        for each in range(fates.count):
            joker = fates.jokers[each]
            is_new = joker.fates[joker.chosen] < FREED and not locks.is_locked[joker.set]
            if is_new and joker.in_run == in_runs:
                locks.is_locked[joker.set] = True
                _describe(locks.locks[locks.count], joker, solver)
                locks.count += 1
    for each in range(fates.count):
        joker = fates.jokers[each]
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
def take_out(locks: Record, fates: Record, solver: Record, decided: int, covers: Bag) -> bool:
    """Take out the first locked sets. Return False if an extension is impossible or needless."""
    copy(locks.table, fates.table)
    copy(locks.rack, solver.rack)
    copy(locks.forced, fates.forced)
    clear(locks.absorbed)
    if decided == 0:
        return True
    for each in range(locks.count):
        _count_in(locks.table, locks.locks[each], solver.old, -1)
    for each in range(decided):
        if not _extend(locks, locks.locks[each], solver, covers):
            return False
    for each in range(decided, locks.count):
        _count_in(locks.table, locks.locks[each], solver.old, 1)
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
        if not absorb(locks, tile_at(lock.line, place)):
            if not is_run or covers[whole - bit] == whole - bit or not absorb(locks, JOKER):
                return False
            lock.jokers |= bit
    return True


@kernel
def absorb(locks: Record, tile: int) -> bool:
    """Take a tile out of what remains: from the table if possible, and otherwise from the rack."""
    if locks.table[tile] == 0:
        return take_from_rack(locks, tile)
    locks.table[tile] -= 1
    return True


@kernel
def take_from_rack(locks: Record, tile: int) -> bool:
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
