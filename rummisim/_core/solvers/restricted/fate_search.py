"""Running the search on one choice of fates, for a play that beats the solver's answer so far."""

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, call, kernel, popcount
from rummisim._core.layouts import (
    MAX_SETS,
    add_set,
    add_to_set,
    append_set,
    copy_layout,
    count_layout,
)
from rummisim._core.rules import NEW_SET, UNLIMITED
from rummisim._core.solvers.question import merit, weight
from rummisim._core.solvers.restricted.anchors import picks_are_anchored
from rummisim._core.solvers.restricted.candidate_sets import NO_SET
from rummisim._core.solvers.restricted.joker_meanings import declare, extend_with
from rummisim._core.solvers.restricted.kept_sets import list_ways, tile_at
from rummisim._core.tiles import CODES, JOKER, Bag, add, copy

_FEW_STEPS = 20_000
_ANY_NUMBER = MAX_SETS  # of sets disturbed, which takes one search and not one for each number


@kernel
def is_timed(solver: Record) -> bool:
    return bool(UNLIMITED != solver.rules.max_disturbed < solver.old.count)


@kernel
def steps_left(work: Record) -> int:
    return int(work.steps - work.search.listing.steps - work.ceilings.steps)


@kernel
def improve(solver: Record, work: Record, hoped: Bag) -> None:
    """Try to play all the tiles `hoped`, which is the ceiling, or else look for the best play."""
    fates, listing, timed, before = work.fates, work.search.listing, is_timed(solver), work.best
    if not list_ways(listing.keeping, fates, solver, not timed):
        return
    ceiling, listing.thorough = merit(solver, hoped), True
    most = solver.rules.max_disturbed if timed else _ANY_NUMBER
    _search(solver, work, hoped, hoped, ceiling, most, steps_left(work) // 8)
    is_exact = work.best == ceiling or _search(
        solver, work, solver.rack, fates.forced, ceiling, most, steps_left(work) // 2
    )
    solver.inexact |= not is_exact
    if timed or (is_exact and work.best == before):
        return
    list_ways(listing.keeping, fates, solver, False)
    listing.thorough, most = False, solver.old.count
    if not is_exact:  # a play that disturbs few sets is easier to find
        _search(solver, work, solver.rack, fates.forced, ceiling, most, steps_left(work) // 2)
    if work.best > before:  # prefer a table that disturbs fewer sets
        best, work.best = work.best, work.best - 1
        _search(solver, work, solver.played, solver.played, best, most, _FEW_STEPS)
        work.best = best


@kernel
def _search(
    solver: Record, work: Record, rack: Bag, forced: Bag, ceiling: int, most: int, steps: int
) -> bool:
    """Improve the answer, allowing more and more sets to be disturbed. Say if that was finished."""
    search, total = work.search, merit(solver, rack)
    for tile in range(CODES):
        search.held[tile] = work.fates.table[tile] + rack[tile]
        search.optional[tile] = rack[tile] - forced[tile]
    for number in range(1, solver.rules.values + 1):
        search.weights[number] = weight(solver, number)
    optional_jokers = search.optional[JOKER]
    search.weights[JOKER], search.optional[JOKER] = 0, search.held[JOKER]
    search.is_new, search.listing.places_all = True, False
    search.enough, search.last_step = total - ceiling, search.listing.steps + max(_FEW_STEPS, steps)
    search.allowance = most if most == _ANY_NUMBER else 0
    while search.allowance <= most and work.best < ceiling:
        search.best = total - work.best
        call(work.run_search, search)
        if total - search.best > work.best and not _accept(solver, work):
            search.weights[JOKER] = weight(solver, solver.rules.joker_penalty)
            search.optional[JOKER] = optional_jokers
            search.is_new = search.listing.places_all = True
        elif search.listing.steps > search.last_step:
            break
        else:
            search.allowance += 1
    return bool(work.best == ceiling or not (search.cut_short or search.allowance <= most))


@kernel
def _accept(solver: Record, work: Record) -> bool:
    """Lay out the search's picks, unless a spare joker has no room, and make them the answer.

    The search knows nothing of anchors, so a play that lacks them is only a bound.
    """
    copy(work.spare, work.fates.pinned)
    if not _lay_picks(work.layout, work.search, solver.old, work.spare):
        return False
    count_layout(work.spare, work.layout)
    add(work.spare, solver.table, -1)
    found = merit(solver, work.spare)
    needs_anchors = solver.rules.joker_rule == NEW_SET and work.fates.table[JOKER] > 0
    if needs_anchors and not picks_are_anchored(work.layout, work.search, solver.old, work.spare):
        work.unproven = max(work.unproven, found)
        return True
    copy_layout(solver.layout, work.layout)
    count_layout(solver.played, solver.layout)
    add(solver.played, solver.table, -1)
    solver.has_layout, work.best = True, found
    return True


@kernel
def _lay_picks(layout: Record, search: Record, old: Record, pinned: Bag) -> bool:
    """Lay out the answer, using up `pinned`. Return False if a spare joker has no room."""
    layout.count, spare = 0, search.held[JOKER] + 0
    for pick in range(search.pick_count):
        entry = search.listing.sets[search.picks[pick]]
        spare -= entry.jokers
        for bit in bits_of(entry.pinned):  # these stay in their kept sets
            pinned[tile_at(entry.line, bit)] -= 1
    for pick in range(search.pick_count):
        entry = search.listing.sets[search.picks[pick]]
        size = popcount(entry.members) + entry.jokers
        if entry.alone != NO_SET and old.sizes[entry.alone] == size:
            append_set(layout, old, entry.alone)
        else:
            _lay_set(layout, entry, pinned, search.rules)
    for _ in range(0 if search.listing.places_all else spare):
        if not extend_with(layout, JOKER, search.rules):
            return False
    return True


@kernel
def _lay_set(layout: Record, entry: Record, pinned: Bag, rules: Record) -> None:
    index = add_set(layout)
    for bit in bits_of(entry.members):
        tile = tile_at(entry.line, bit)
        has_moved = pinned[tile] > 0 and entry.core >> bit & 1 == 0
        pinned[tile] -= has_moved
        if has_moved or entry.pinned >> bit & 1:
            add_to_set(layout, index, JOKER)
            layout.means[index, layout.sizes[index] - 1] = tile
        else:
            add_to_set(layout, index, tile)
    for _ in range(entry.jokers):
        add_to_set(layout, index, JOKER)
    declare(layout, index, rules, False)
