"""Naming what a play did to the table, from its sets before and after.

Equal tiles cannot be told apart, so one play may have many *accounts*, each of which says to which
new set every old tile went. Sets that lie unchanged are left out. The account chosen takes the
fewest sets apart, then moves the fewest tiles, and then has the simplest techniques. Each old set
is named by what became of it, so neither the order of the sets nor that of their tiles matters.

On a grid the sets are the lines, and a tile at a crossing is in both of its lines.
"""

import numpy as np

from rummisim._core.compiler.arrays import copy_rows
from rummisim._core.compiler.jit import Record, entry_point, kernel, lowest_bit, popcount
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import LAYOUT, MAX_SET_SIZE, MAX_SETS, Layout
from rummisim._core.rules import MAX_TILES, MIN_SET
from rummisim._core.tiles import BAG, CODES, ROW, clear

NAMES = (
    "new_set",
    "extend",
    "borrow_end",
    "borrow_fourth",
    "shift_run",
    "split_run",
    "substitute",
    "free_joker",
    "regroup",
)
_BITS = [1 << place for place in range(len(NAMES))]
NEW_SET, EXTEND, BORROW_END, BORROW_FOURTH, SHIFT_RUN = _BITS[:5]
SPLIT_RUN, SUBSTITUTE, FREE_JOKER, REGROUP = _BITS[5:]
NO_SET = -1
MAX_PLACES = 2 * MAX_TILES  # on a grid, a tile can be in two sets

_RUN, _GROUP = 1, 2  # as bits, since one real tile among jokers may be either
_APART = 2 * MAX_PLACES  # the cost of a set taken apart, which outweighs all tiles moved
_NO_ACCOUNT = 1 << 60
_STEPS = 20_000  # after which the best account so far will do
_TILE_KEYS = np.random.SeedSequence(0).generate_state(CODES, np.uint64).view(np.int64) >> 8

_SET = struct(
    index=np.int64,  # in its layout
    size=np.int64,
    jokers=np.int64,
    kinds=np.int64,
    # An old set's.
    first=np.int64,  # the place of its first tile
    likeliest=np.int64,  # the new set that has the most of its tiles
    least_after=np.int64,  # a bound on the cost of the old sets after it
    cost_before=np.int64,
    names_before=np.int64,
    heir=np.int64,  # the new set that carries it on, or NO_SET
    names=np.int64,
    # A new set's.
    unplayed=np.int64,  # how many of its tiles are unlike any tile played
    filled=np.int64,
    room=BAG,  # its tiles that no old set has yet supplied
)
ACCOUNT = struct(
    sets_apart=np.int64,
    techniques=np.int64,
    # The sets that changed. A last new one holds the tiles of any crossings that were undone.
    old_count=np.int64,
    new_count=np.int64,
    old=(_SET, MAX_SETS),
    new=(_SET, MAX_SETS + 1),
    keys=(np.int64, MAX_SETS),
    played=BAG,
    # The old sets' tiles in a row, each with its set, the new set it goes to, and tries so far.
    places=np.int64,
    tiles=(np.int16, MAX_PLACES),
    owners=(np.int16, MAX_PLACES),
    targets=(np.int16, MAX_PLACES),
    tries=(np.int16, MAX_PLACES),
    best_cost=np.int64,
    best_targets=(np.int16, MAX_PLACES),
)
PLAY = struct(before=LAYOUT, after=LAYOUT, account=ACCOUNT)
_Set = Record
Account = Record
Play = Record


@kernel
def classify(old: Layout, new: Layout, account: Account) -> int:
    """Return as bits the techniques that turn one layout into another, and count `sets_apart`."""
    _list_changes(old, new, account)
    account.best_cost, account.techniques = _NO_ACCOUNT, 0
    if account.old_count == 0:
        _keep_if_best(account, 0, 0)
    else:
        _bound_costs(account)
        _search(account)
    account.sets_apart = account.best_cost // _APART
    return int(account.techniques)


@entry_point
def explain(play: Play) -> None:
    """Classify a play, and leave the chosen account's `targets`, `heir` and `names` in place."""
    account = play.account
    classify(play.before, play.after, account)
    copy_rows(account.targets, account.best_targets, account.places)
    for index in range(account.old_count):
        _name(account, account.old[index])


@kernel
def _list_changes(old: Layout, new: Layout, account: Account) -> None:
    account.old_count = account.new_count = account.places = 0
    clear(account.played)
    for index in range(new.count):
        account.keys[index] = _key(new, index)
    for index in range(old.count):
        if old.sizes[index] > 0 and not _cross_off(account, _key(old, index), new.count):
            _add_old_set(account, old, index)
    for index in range(new.count):
        if account.keys[index] != 0:
            _add_new_set(account, new, index)
    undone = account.new[account.new_count]
    undone.filled = 0
    for tile in range(CODES):
        undone.room[tile] = max(-account.played[tile], 0)
    for index in range(account.new_count):
        made = account.new[index]
        made.unplayed = 0
        for place in range(made.size):
            made.unplayed += account.played[new.sets[made.index, place]] <= 0


@kernel
def _key(layout: Layout, index: int) -> int:
    key = 0
    for place in range(layout.sizes[index]):
        key += _TILE_KEYS[layout.sets[index, place] & CODES - 1]
    return key


@kernel
def _cross_off(account: Account, key: int, count: int) -> bool:
    for index in range(count):
        if account.keys[index] == key:
            account.keys[index] = 0
            return True
    return False


@kernel
def _add_old_set(account: Account, layout: Layout, index: int) -> None:
    old = account.old[account.old_count]
    _describe(old, layout, index)
    old.first = account.places
    for place in range(old.size):
        tile = layout.sets[index, place]
        account.tiles[old.first + place] = tile
        account.owners[old.first + place] = account.old_count
        account.played[tile] -= 1
    account.places += old.size
    account.old_count += 1


@kernel
def _add_new_set(account: Account, layout: Layout, index: int) -> None:
    made = account.new[account.new_count]
    _describe(made, layout, index)
    clear(made.room)
    for place in range(made.size):
        made.room[layout.sets[index, place]] += 1
        account.played[layout.sets[index, place]] += 1
    account.new_count += 1


@kernel
def _describe(described: _Set, layout: Layout, index: int) -> None:
    numbers = colors = jokers = 0
    for place in range(layout.sizes[index]):
        tile = layout.sets[index, place]
        if tile < ROW:
            jokers += 1
        else:
            numbers, colors = numbers | 1 << tile // ROW, colors | 1 << tile % ROW
    described.index, described.size, described.jokers = index, layout.sizes[index], jokers
    described.kinds = _RUN if popcount(numbers) > 1 else _GROUP | _RUN * (popcount(colors) <= 1)
    described.filled = 0


@kernel
def _bound_costs(account: Account) -> None:
    least = 0
    for index in range(account.old_count - 1, -1, -1):
        old, most = account.old[index], 0
        old.least_after, old.likeliest = least, 0
        for target in range(account.new_count):
            shared = 0
            for place in range(old.first, old.first + old.size):
                shared += account.new[target].room[account.tiles[place]] > 0
            if shared > most:
                old.likeliest, most = target, shared
        least += _cost(old.size, most)


@kernel
def _cost(size: int, together: int) -> int:
    return 0 if together == size else _APART + size - together


@kernel
def _search(account: Account) -> None:
    """Try the accounts depth first, tile by tile, and weigh each old set as it is finished."""
    place = steps = account.tries[0] = account.old[0].cost_before = account.old[0].names_before = 0
    while place >= 0 and (steps < _STEPS or account.best_cost == _NO_ACCOUNT):
        steps += 1
        if not _send_on(account, place):
            place -= 1
            continue
        owner = account.owners[place]
        old = account.old[owner]
        if place == old.first + old.size - 1:
            cost = old.cost_before + _name(account, old)
            names = old.names_before | old.names
            if not _beats_best(account, cost + old.least_after, names):
                continue
            if owner == account.old_count - 1:
                _keep_if_best(account, cost, names)
                continue
            account.old[owner + 1].cost_before, account.old[owner + 1].names_before = cost, names
        place += 1
        account.tries[place] = 0


@kernel
def _send_on(account: Account, place: int) -> bool:
    """Move a tile to the next new set with room for it, or take it back if there is none."""
    tile, choices = account.tiles[place], account.new_count + 1
    if account.tries[place] > 0:
        made = account.new[account.targets[place]]
        made.room[tile] += 1
        made.filled -= 1
    for attempt in range(account.tries[place], choices):
        target = account.old[account.owners[place]].likeliest + attempt
        target -= choices * (target >= choices)
        made = account.new[target]
        if made.room[tile] > 0:
            made.room[tile] -= 1
            made.filled += 1
            account.targets[place], account.tries[place] = target, attempt + 1
            return True
    return False


@kernel
def _beats_best(account: Account, cost: int, names: int) -> bool:
    best = account.best_cost
    return bool(cost < best or (cost == best and names < account.techniques))


@kernel
def _keep_if_best(account: Account, cost: int, names: int) -> None:
    for index in range(account.new_count):
        names |= NEW_SET * (account.new[index].filled == 0)
    if _beats_best(account, cost, names):
        account.best_cost, account.techniques = cost, names
        copy_rows(account.best_targets, account.targets, account.places)


@kernel
def _name(account: Account, old: _Set) -> int:
    """Find an old set's heir and techniques in the account at hand, and return its cost."""
    together = kept = jokers_kept = pieces = lone_pieces = best = 0
    old.heir = NO_SET
    for target in range(account.new_count):
        share, jokers = _share(account, old, target)
        together = max(together, share)
        if share > 0 and _carries_on(old, account.new[target], share, jokers):
            jokers_kept += jokers
            pieces, lone_pieces = pieces + (share > 1), lone_pieces + (share == 1)
            closeness = (share + 1) * MAX_SET_SIZE - account.new[target].size
            if closeness > best:
                old.heir, kept, best = target, share, closeness
    freed = old.jokers - jokers_kept
    old.names = FREE_JOKER * (freed > 0)
    if old.heir == NO_SET:
        old.names |= REGROUP * (old.size > old.jokers)
    elif old.kinds == _RUN and (pieces or lone_pieces) > 1:
        old.names |= SPLIT_RUN
    else:
        old.names |= _name_remainder(account, old, kept + freed)
    return _cost(old.size, together)


@kernel
def _share(account: Account, old: _Set, target: int) -> tuple[int, int]:
    """Return how many of an old set's tiles go to a new one, and how many of those are jokers."""
    share = jokers = 0
    for place in range(old.first, old.first + old.size):
        if account.targets[place] == target:
            share, jokers = share + 1, jokers + (account.tiles[place] < ROW)
    return share, jokers


@kernel
def _carries_on(old: _Set, made: _Set, share: int, jokers: int) -> bool:
    """Say whether the tiles that a new set has from an old one are still a piece of the old."""
    if share == jokers:
        return bool(share == old.size)
    if share - jokers == old.size - old.jokers:
        return True
    return bool(old.kinds & made.kinds and (share > 1 or made.unplayed <= 1))


@kernel
def _name_remainder(account: Account, old: _Set, stays: int) -> int:
    """Name a set of which so many tiles stay in its heir, a freed joker counting as replaced."""
    is_run = old.kinds == _RUN
    grows = EXTEND if account.new[old.heir].size > stays else 0
    if stays == old.size:
        return grows
    if is_run and _has_hole(account, old):
        return SUBSTITUTE
    if stays >= MIN_SET:
        return (BORROW_END if is_run else BORROW_FOURTH) | grows
    return SHIFT_RUN if is_run else SUBSTITUTE


@kernel
def _has_hole(account: Account, old: _Set) -> bool:
    """Say whether a run lost a tile between two that stay, in a gap that jokers now fill."""
    kept = lost = 0
    for place in range(old.first, old.first + old.size):
        number = (account.tiles[place] >= ROW) << account.tiles[place] // ROW
        if account.targets[place] == old.heir:
            kept |= number
        else:
            lost |= number
    while kept & kept - 1:
        low, kept = lowest_bit(kept), kept & kept - 1
        high = lowest_bit(kept)
        if high - low - 1 <= account.new[old.heir].jokers and lost & (1 << high) - (2 << low):
            return True
    return False
