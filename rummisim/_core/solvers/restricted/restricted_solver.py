"""The solver for declared jokers and the time limit.

It goes through the fates of the jokers on the table (joker_fates.py), and through the extensions of
the sets that those lock, or the new sets that freed jokers need (remainder.py). Each choice is a
position with free jokers (ceilings.py), whose answer stands if it can be laid out legally
(merged_layout.py). Otherwise a search that follows the old sets finds the best play that keeps
enough of them (search.py).

Work is counted in steps, so a position that takes too many gets the same answer every time.
"""

import numpy as np

from rummisim._core import layouts, tiles
from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, call, entry_point, kernel, popcount
from rummisim._core.compiler.structs import struct
from rummisim._core.rules import LOCKED, NEW_SET, SINGLE_RUN, UNLIMITED
from rummisim._core.solvers.question import ANY_PLAY, merit, solve, weight
from rummisim._core.solvers.restricted import joker_fates, joker_meanings, remainder
from rummisim._core.solvers.restricted.candidate_sets import NO_SET, list_ways, tile_at
from rummisim._core.solvers.restricted.ceilings import CEILINGS, find_ceiling, lay_ceiling
from rummisim._core.solvers.restricted.merged_layout import MERGER, merge_tables
from rummisim._core.solvers.restricted.search import SEARCH
from rummisim._core.tiles import BAG, JOKER, Bag, add, clear, combine, copy, size, subtract

STEPS = 50_000_000  # for one question
_FEW_STEPS = 20_000
_TAKING_STEPS = 20  # to take anchored sets out of a position
_FEW_COMBINATIONS = 4  # combinations of fates that are quicker to try than to bound
_ANY_NUMBER = layouts.MAX_SETS  # of sets disturbed, which takes one search and not one for each

# Which fates, if they lock a set, are left to the search.
_NO_FATES, _WILDS_IN_LOCKS, _ALL_FATES = range(3)

MEMORY = struct(
    run_search=np.int64,  # the address of `search.run`
    steps=np.int64,
    best=np.int64,  # the merit of the play in the solver's answer
    ceiling=np.int64,  # the merit of the free solver's latest answer
    unproven=np.int64,  # the highest bound that no legal layout was found for
    postponed=np.int64,
    spare=BAG,
    layout=layouts.LAYOUT,
    fates=joker_fates.FATES,
    locks=remainder.LOCKS,
    anchors=remainder.ANCHORS,
    merger=MERGER,
    ceilings=CEILINGS,
    search=SEARCH,
)


@entry_point
def find_play(solver: Record, work: Record) -> None:
    clear(solver.played)
    if not solver.opened or size(solver.table) == 0:
        _play_new_sets(solver, work)
        return
    if solver.extends_only:
        layouts.copy_layout(solver.layout, solver.old)
        joker_meanings.extend_sets(solver.layout, solver.played, solver.rack, solver.rules)
        solver.has_layout = True
    elif size(solver.rack) > 0:
        _play_on_table(solver, work)
    solver.found = tiles.includes(solver.played, solver.forced)
    if not solver.found:
        clear(solver.played)
        solver.has_layout = False
    elif solver.wants_sets and not solver.has_layout:
        layouts.copy_layout(solver.layout, solver.old)
        solver.has_layout = True


@kernel
def _play_new_sets(solver: Record, work: Record) -> None:
    """Answer from the rack alone, where none of our rules has any bearing."""
    free = work.ceilings.solvers[solver.rules.copies]
    clear(free.table)
    copy(free.rack, solver.rack)
    copy(free.forced, solver.forced)
    free.opened, free.objective, free.turn = solver.opened, solver.objective, solver.turn
    free.rules.opening_points = solver.rules.opening_points  # scoring asks by each seat's own
    # Sets found on an empty table may later be put beside the old ones, which takes their layout.
    free.wants_sets = solver.wants_sets or solver.opened
    if solver.extends_only and solver.opened:
        clear(free.rack)
    solve(free)
    solver.found, solver.has_layout = free.found, free.has_layout
    copy(solver.played, free.played)
    if free.has_layout:
        layouts.copy_layout(solver.layout, free.layout)
        clear(work.spare)
        as_runs = not solver.opened and solver.rules.opening_sets == SINGLE_RUN
        joker_meanings.declare_all(solver.layout, 0, work.spare, solver.rules, as_runs)


@kernel
def _play_on_table(solver: Record, work: Record) -> None:
    work.best = work.unproven = work.search.listing.steps = work.ceilings.steps = 0
    enough = 1 if solver.objective == ANY_PLAY else merit(solver, solver.rack)
    takes_out = solver.rules.joker_rule == LOCKED and not _is_timed(solver)
    work.postponed = _NO_FATES if takes_out else _ALL_FATES
    while work.best < enough:
        _try_all_fates(solver, work, takes_out, enough)
        if not takes_out or work.postponed == _NO_FATES:
            break
        takes_out = False
    solver.inexact = (solver.inexact or work.unproven > work.best) and work.best < enough


@kernel
def _try_all_fates(solver: Record, work: Record, takes_out: bool, enough: int) -> None:
    """Choose fates joker by joker. Jokers yet to choose are wild, which bounds what can follow."""
    fates, decided = work.fates, 0
    joker_fates.list_fates(fates, solver, takes_out)
    while True:
        if decided == fates.count:
            _try_fates(solver, work, takes_out)
        elif joker_fates.combinations_from(fates, decided) <= _FEW_COMBINATIONS or (
            joker_fates.apply_fates(fates, solver, decided) and _may_improve(solver, work, 0, False)
        ):
            fates.jokers[decided].chosen = joker_fates.first_choice(fates, decided)
            decided += 1
            continue
        while decided and fates.jokers[decided - 1].chosen + 1 == fates.jokers[decided - 1].count:
            decided -= 1
        if decided == 0 or work.best >= enough or _gives_up(solver, work):
            return
        fates.jokers[decided - 1].chosen += 1


@kernel
def _try_fates(solver: Record, work: Record, takes_out: bool) -> None:
    locks = work.locks
    if not joker_fates.apply_fates(work.fates, solver, work.fates.count):
        return
    remainder.list_locks(locks, work.fates, solver)
    if solver.rules.joker_rule == NEW_SET and work.fates.table[JOKER] > 0:
        _try_anchors(solver, work)
    elif takes_out and locks.holds_wild:
        work.postponed = max(work.postponed, _WILDS_IN_LOCKS)
    elif takes_out and locks.count > 0:
        _try_extensions(solver, work)
    else:
        is_due = takes_out or locks.holds_wild or work.postponed == _ALL_FATES
        if is_due and _may_improve(solver, work, 0, True):
            _improve(solver, work, work.ceilings.solvers[work.ceilings.copies].played)


@kernel
def _try_extensions(solver: Record, work: Record) -> None:
    """Take out locked sets one by one. Runs still in the position bound what can follow."""
    locks, decided = work.locks, 0
    ceiling = merit(solver, solver.rack)
    while True:
        if decided < locks.groups:
            is_open = remainder.take_out(solver, work, decided)
        else:
            is_open = _may_improve(solver, work, decided, True)
            if decided == 0:
                ceiling = work.ceiling
        if is_open and decided < locks.count:
            locks.locks[decided].cursor = 0
            decided += 1
            continue
        while decided and locks.locks[decided - 1].cursor == locks.locks[decided - 1].reach:
            decided -= 1
        if decided == 0 or work.best >= ceiling or _gives_up(solver, work):
            return
        lock = locks.locks[decided - 1]
        lock.cursor = lock.cursor - lock.reach & lock.reach


@kernel
def _try_anchors(solver: Record, work: Record) -> None:
    """Take out anchored sets one by one. Freed jokers still in the position bound what follows."""
    anchors, rest = work.anchors, work.locks
    if not _may_improve(solver, work, 0, False):
        return
    ceiling, chosen, depth = work.ceiling, anchors.chosen, 0
    if _is_timed(solver):
        _improve(solver, work, work.ceilings.solvers[work.ceilings.copies].played)
        ceiling = min(ceiling, work.unproven)
        if ceiling <= work.best:
            return
    remainder.list_anchored_sets(solver, work)
    work.unproven = max(work.unproven, ceiling * anchors.incomplete)
    chosen[0] = -1
    while depth >= 0 and work.best < ceiling and not _gives_up(solver, work):
        chosen[depth] += 1
        if chosen[depth] == anchors.count:
            depth -= 1
            continue
        work.ceilings.steps += _TAKING_STEPS
        remainder.take_out(solver, work, 0)
        if not remainder.take_out_anchored(anchors, rest, depth + 1):
            continue
        work.ceiling = find_ceiling(work.ceilings, solver, rest, work.best)
        if work.ceiling > work.best and rest.table[JOKER] > 0:
            depth += 1
            chosen[depth] = chosen[depth - 1] - 1
        elif work.ceiling > work.best and not _takes_answer(solver, work, 0, depth + 1):
            work.unproven = max(work.unproven, min(work.ceiling, ceiling))


@kernel
def _may_improve(solver: Record, work: Record, decided: int, takes_answer: bool) -> bool:
    """Ask the free solver, and say whether a play better than the answer may still be found."""
    locks, ceilings = work.locks, work.ceilings
    if not remainder.take_out(solver, work, decided):
        return False
    if decided > 0 and remainder.may_lack_room(locks, solver.rules):
        work.postponed = _ALL_FATES
    work.ceiling = find_ceiling(ceilings, solver, locks, work.best)
    if takes_answer and work.ceiling > work.best:
        _takes_answer(solver, work, decided, 0)
    return bool(work.ceiling > work.best)


@kernel
def _takes_answer(solver: Record, work: Record, locked: int, anchored: int) -> bool:
    """Adopt the free solver's play, with so many sets taken out, if it can be laid out legally."""
    if work.ceilings.is_loose:
        return False
    free = lay_ceiling(work.ceilings)
    if not free.found:  # with nothing to play, it had assumed that the table splits into sets
        work.ceiling = 0
        return False
    remainder.lay_anchored(free.layout, work.anchors, anchored)
    if not merge_tables(solver, work, free, locked):
        return False
    combine(solver.played, free.played, work.locks.absorbed)
    solver.has_layout, work.best = True, work.ceiling
    return True


@kernel
def _gives_up(solver: Record, work: Record) -> bool:
    solver.inexact |= _steps_left(work) < 0
    return _steps_left(work) < 0


@kernel
def _is_timed(solver: Record) -> bool:
    return bool(UNLIMITED != solver.rules.max_disturbed < solver.old.count)


@kernel
def _steps_left(work: Record) -> int:
    return int(work.steps - work.search.listing.steps - work.ceilings.steps)


@kernel
def _improve(solver: Record, work: Record, hoped: Bag) -> None:
    """Try to play all the tiles `hoped`, which is the ceiling, or else look for the best play."""
    fates, listing, timed, before = work.fates, work.search.listing, _is_timed(solver), work.best
    if not list_ways(listing.keeping, fates, solver, not timed):
        return
    ceiling, listing.thorough = merit(solver, hoped), True
    most = solver.rules.max_disturbed if timed else _ANY_NUMBER
    _search(solver, work, hoped, hoped, ceiling, most, _steps_left(work) // 8)
    rack, forced, steps = solver.rack, fates.forced, _steps_left(work) // 2
    is_exact = work.best == ceiling or _search(solver, work, rack, forced, ceiling, most, steps)
    solver.inexact |= not is_exact
    if timed or (is_exact and work.best == before):
        return
    list_ways(listing.keeping, fates, solver, False)
    listing.thorough, most = False, solver.old.count
    if not is_exact:  # a play that disturbs few sets is easier to find
        _search(solver, work, rack, forced, ceiling, most, _steps_left(work) // 2)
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
    combine(search.held, work.fates.table, rack)
    subtract(search.optional, rack, forced)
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
    layouts.count_layout(work.spare, work.layout)
    add(work.spare, solver.table, -1)
    found = merit(solver, work.spare)
    needs_anchors = solver.rules.joker_rule == NEW_SET and work.fates.table[JOKER] > 0
    if needs_anchors and not _picks_are_anchored(work.layout, work.search, solver.old, work.spare):
        work.unproven = max(work.unproven, found)
        return True
    layouts.copy_layout(solver.layout, work.layout)
    layouts.count_layout(solver.played, solver.layout)
    add(solver.played, solver.table, -1)
    solver.has_layout, work.best = True, found
    return True


@kernel
def _lay_picks(layout: Record, search: Record, old: Record, pinned: Bag) -> bool:
    """Lay out the answer, using up `pinned`. Return False if a spare joker has no room."""
    layout.count, spare = 0, search.held[JOKER] + 0
    for pick in search.picks[: search.pick_count]:
        entry = search.listing.sets[pick]
        spare -= entry.jokers
        for bit in bits_of(entry.pinned):  # these stay in their kept sets
            pinned[tile_at(entry.line, bit)] -= 1
    for pick in search.picks[: search.pick_count]:
        entry = search.listing.sets[pick]
        size = popcount(entry.members) + entry.jokers
        if entry.alone != NO_SET and old.sizes[entry.alone] == size:
            layouts.append_set(layout, old, entry.alone)
        else:
            _lay_set(layout, entry, pinned, search.listing.rules)
    for _ in range(0 if search.listing.places_all else spare):
        if not joker_meanings.extend_with(layout, JOKER, search.listing.rules):
            return False
    return True


@kernel
def _lay_set(layout: Record, entry: Record, pinned: Bag, rules: Record) -> None:
    index = layouts.add_set(layout)
    for bit in bits_of(entry.members):
        tile = tile_at(entry.line, bit)
        has_moved = pinned[tile] > 0 and entry.core >> bit & 1 == 0
        pinned[tile] -= has_moved
        if has_moved or entry.pinned >> bit & 1:
            layouts.add_to_set(layout, index, JOKER)
            layout.means[index, layout.sizes[index] - 1] = tile
        else:
            layouts.add_to_set(layout, index, tile)
    for _ in range(entry.jokers):
        layouts.add_to_set(layout, index, JOKER)
    joker_meanings.declare(layout, index, rules, False)


@kernel
def _picks_are_anchored(layout: Record, search: Record, old: Record, played: Bag) -> bool:
    """Give an anchor to each set with a wild joker that the search laid, using up `played`.

    The first tile that will do is taken, so a legal table may be turned down.
    """
    for index in range(search.pick_count):
        entry, size = search.listing.sets[search.picks[index]], layout.sizes[index]
        is_as_it_was = entry.alone != NO_SET and old.sizes[entry.alone] == size
        if size > popcount(entry.members) and not is_as_it_was:
            anchor = JOKER
            for place in range(size):
                if anchor == JOKER and played[layout.sets[index, place]] > 0:
                    anchor = layout.sets[index, place]
            if played[anchor] == 0:
                return False
            played[anchor] -= 1
    return True
