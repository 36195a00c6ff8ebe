"""Running the search on one choice of fates, for a play that beats the solver's answer so far."""

from rummisim._core.compiler.jit import Record, call, kernel
from rummisim._core.rules import NEW_SET, UNLIMITED
from rummisim._core.solvers.question import merit, weight
from rummisim._core.solvers.restricted.anchors import picks_are_anchored
from rummisim._core.solvers.restricted.kept_sets import list_ways
from rummisim._core.solvers.restricted.new_table import lay_picks
from rummisim._core.tiles import CODES, JOKER, MAX_SETS, Bag, add, copy, copy_layout, count_layout

_FEW_STEPS = 20_000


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
    fewest, most = (0, solver.rules.max_disturbed) if timed else (MAX_SETS, MAX_SETS)
    _search(solver, work, hoped, hoped, ceiling, fewest, most, steps_left(work) // 8)
    is_exact = work.best == ceiling or _search(
        solver, work, solver.rack, fates.forced, ceiling, fewest, most, steps_left(work) // 2
    )
    solver.inexact |= not is_exact
    if timed or (is_exact and work.best == before):
        return
    list_ways(listing.keeping, fates, solver, False)
    listing.thorough, most = False, solver.old.count
    if not is_exact:  # a play that disturbs few sets is easier to find
        _search(solver, work, solver.rack, fates.forced, ceiling, 0, most, steps_left(work) // 2)
    if work.best > before:  # prefer a table that disturbs fewer sets
        best, work.best = work.best, work.best - 1
        _search(solver, work, solver.played, solver.played, best, 0, most, _FEW_STEPS)
        work.best = best


@kernel
def _search(
    solver: Record,
    work: Record,
    rack: Bag,
    forced: Bag,
    ceiling: int,
    fewest: int,
    most: int,
    steps: int,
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
    search.allowance = fewest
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
    if not lay_picks(work.layout, work.search, solver.old, work.spare):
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
