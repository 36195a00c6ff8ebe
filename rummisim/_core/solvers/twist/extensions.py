"""Adding tiles to sets that stay whole: as a novice does, and under a time limit."""

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.layouts import add_to_set, append_set, copy_layout, count_set
from rummisim._core.solvers.twist.candidate_sets import draft, file, put
from rummisim._core.solvers.twist.one_set import is_set
from rummisim._core.tiles import CODES, JOKER, MIRROR, ROW, Bag, clear, jokers_in

_MOST_ADDED = 4  # two at each end: three would be a run of their own
_MOST_EXTENDED = 600  # listed sets that are extended further
_NO_TILE = -1


@kernel
def extend_greedily(solver: Record, judge: Record) -> None:
    """Add tiles one at a time while any fits. A joker goes only when nothing else will."""
    copy_layout(solver.layout, solver.old)
    clear(solver.played)
    extended = True
    while extended:
        extended = False
        for tile in range(ROW, CODES):
            extended |= _extend_from_rack(solver, judge, tile)
        for kind in range(ROW):
            extended = extended or _extend_from_rack(solver, judge, kind)


@kernel
def _extend_from_rack(solver: Record, judge: Record, tile: int) -> bool:
    is_held = solver.played[tile] < solver.rack[tile]
    extended = is_held and extend_with(solver.layout, tile, judge, solver.rules)
    solver.played[tile] += extended
    return bool(extended)


@kernel
def extend_with(layout: Record, tile: int, judge: Record, rules: Record) -> bool:
    """Add a tile to the first set that takes it, if any does."""
    for index in range(layout.count):
        clear(judge.must)
        count_set(judge.must, layout, index, 1)
        judge.must[tile] += 1
        if is_set(judge, rules):
            add_to_set(layout, index, tile)
            return True
    return False


@kernel
def list_extensions(listing: Record, held: Bag, solver: Record, judge: Record) -> None:
    """List the old sets, which are listed so far, with a few more tiles: the shortest first."""
    index = 0
    while index < min(listing.count, _MOST_EXTENDED):
        entry = listing.sets[index]
        index += 1
        if entry.size - solver.old.sizes[entry.origin] >= _MOST_ADDED:
            continue
        clear(judge.must)
        for place in range(entry.size):
            judge.must[entry.tiles[place]] += 1
        for tile in range(CODES):
            if held[tile] > judge.must[tile]:
                _list_longer(listing, held, solver, judge, entry, tile, _NO_TILE)
                if judge.must[MIRROR]:
                    _list_longer(listing, held, solver, judge, entry, tile, tile)
                    _list_longer(listing, held, solver, judge, entry, tile, JOKER)


@kernel
def _list_longer(
    listing: Record, held: Bag, solver: Record, judge: Record, entry: Record, tile: int, other: int
) -> None:
    if other != _NO_TILE and judge.must[other] + (other == tile) >= held[other]:
        return
    for added in (tile, other):
        judge.must[added] += added != _NO_TILE
    if is_set(judge, solver.rules):
        longer = draft(listing, entry.origin + 0, 0)
        for place in range(entry.size):
            put(longer, entry.tiles[place] + 0)
        put(longer, tile)
        if other != _NO_TILE:
            put(longer, other)
        file(listing)
    for added in (tile, other):
        judge.must[added] -= added != _NO_TILE


@kernel
def join_runs(solver: Record, judge: Record, first: int) -> None:
    """Join the sets from `first` on where one carries on from another: long runs come in pieces."""
    layout, low = solver.layout, first
    while low < layout.count:
        high = first
        while high < layout.count and not _carries_on(solver, judge, low, high):
            high += 1
        if high == layout.count:
            low += 1
            continue
        for place in range(layout.sizes[high]):
            add_to_set(layout, low, layout.sets[high, place])
        count, layout.count = layout.count, high
        for index in range(high + 1, count):
            append_set(layout, layout, index)
        low = first


@kernel
def _carries_on(solver: Record, judge: Record, low: int, high: int) -> bool:
    layout, last = solver.layout, 0
    for place in range(layout.sizes[low]):
        last = max(last, layout.sets[low, place])
    if layout.sets[high, 0] != last + ROW:
        return False
    clear(judge.must)
    count_set(judge.must, layout, low, 1)
    count_set(judge.must, layout, high, 1)
    # Joining could tie a joker to a lower number, and so spoil an opening.
    return (solver.opened or jokers_in(judge.must) == 0) and is_set(judge, solver.rules)
