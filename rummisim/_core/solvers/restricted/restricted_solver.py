"""The solver for declared jokers and the time limit.

It goes through the fates of the jokers on the table (fates.py), and through the extensions of the
sets that those lock (locks.py). Each choice is a position with free jokers (ceilings.py), whose
answer stands if it can be laid out legally (merged_layout.py). Otherwise a search that follows
the old sets finds the best play that keeps enough of them (fate_search.py, search.py). Where a
freed joker needs a new set, it goes through those sets too (anchors.py).

Work is counted in steps, so a position that takes too many gets the same answer every time.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import LAYOUT, copy_layout
from rummisim._core.rules import LOCKED, NEW_SET, SINGLE_RUN
from rummisim._core.solvers.question import ANY_PLAY, merit, solve
from rummisim._core.solvers.restricted.anchors import (
    ANCHORS,
    lay_anchored,
    list_anchored_sets,
    take_out_anchored,
)
from rummisim._core.solvers.restricted.ceilings import CEILINGS, find_ceiling, lay_ceiling
from rummisim._core.solvers.restricted.fate_search import improve, is_timed, steps_left
from rummisim._core.solvers.restricted.fates import (
    FATES,
    apply_fates,
    combinations_from,
    first_choice,
    list_fates,
)
from rummisim._core.solvers.restricted.joker_meanings import declare_all, extend_sets
from rummisim._core.solvers.restricted.locks import LOCKS, list_locks, may_lack_room, take_out
from rummisim._core.solvers.restricted.merged_layout import MERGER, merge_tables
from rummisim._core.solvers.restricted.search import SEARCH
from rummisim._core.tiles import BAG, CODES, JOKER, add, clear, copy, size

STEPS = 50_000_000  # for one question
_TAKING_STEPS = 20  # to take anchored sets out of a position
_FEW_COMBINATIONS = 4  # combinations of fates that are quicker to try than to bound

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
    layout=LAYOUT,
    fates=FATES,
    locks=LOCKS,
    anchors=ANCHORS,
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
        copy_layout(solver.layout, solver.old)
        extend_sets(solver.layout, solver.played, solver.rack, solver.rules)
        solver.has_layout = True
    elif size(solver.rack) > 0:
        _play_on_table(solver, work)
    solver.found = True
    for tile in range(CODES):
        solver.found &= solver.played[tile] >= solver.forced[tile]
    if not solver.found:
        clear(solver.played)
        solver.has_layout = False
    elif solver.wants_sets and not solver.has_layout:
        copy_layout(solver.layout, solver.old)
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
        copy_layout(solver.layout, free.layout)
        clear(work.spare)
        as_runs = not solver.opened and solver.rules.opening_sets == SINGLE_RUN
        declare_all(solver.layout, 0, work.spare, solver.rules, as_runs)


@kernel
def _play_on_table(solver: Record, work: Record) -> None:
    work.best = work.unproven = work.search.listing.steps = work.ceilings.steps = 0
    enough = 1 if solver.objective == ANY_PLAY else merit(solver, solver.rack)
    takes_out = solver.rules.joker_rule == LOCKED and not is_timed(solver)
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
    list_fates(fates, solver, takes_out)
    while True:
        if decided == fates.count:
            _try_fates(solver, work, takes_out)
        elif combinations_from(fates, decided) <= _FEW_COMBINATIONS or (
            apply_fates(fates, solver, decided) and _may_improve(solver, work, 0, False)
        ):
            fates.jokers[decided].chosen = first_choice(fates, decided)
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
    if not apply_fates(work.fates, solver, work.fates.count):
        return
    list_locks(locks, work.fates, solver)
    if solver.rules.joker_rule == NEW_SET and work.fates.table[JOKER] > 0:
        _try_anchors(solver, work)
    elif takes_out and locks.holds_wild:
        work.postponed = max(work.postponed, _WILDS_IN_LOCKS)
    elif takes_out and locks.count > 0:
        _try_extensions(solver, work)
    else:
        is_due = takes_out or locks.holds_wild or work.postponed == _ALL_FATES
        if is_due and _may_improve(solver, work, 0, True):
            improve(solver, work, work.ceilings.solvers[work.ceilings.copies].played)


@kernel
def _try_extensions(solver: Record, work: Record) -> None:
    """Take out locked sets one by one. Runs still in the position bound what can follow."""
    locks, decided = work.locks, 0
    ceiling = merit(solver, solver.rack)
    while True:
        if decided < locks.groups:
            is_open = take_out(locks, work.fates, solver, decided, work.search.listing.covers)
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
    anchors, rest, covers = work.anchors, work.locks, work.search.listing.covers
    if not _may_improve(solver, work, 0, False):
        return
    ceiling, chosen, depth = work.ceiling, anchors.chosen, 0
    if is_timed(solver):
        improve(solver, work, work.ceilings.solvers[work.ceilings.copies].played)
        ceiling = min(ceiling, work.unproven)
        if ceiling <= work.best:
            return
    list_anchored_sets(anchors, work.fates.table, solver, covers)
    work.unproven = max(work.unproven, ceiling * anchors.incomplete)
    chosen[0] = -1
    while depth >= 0 and work.best < ceiling and not _gives_up(solver, work):
        chosen[depth] += 1
        if chosen[depth] == anchors.count:
            depth -= 1
            continue
        work.ceilings.steps += _TAKING_STEPS
        take_out(rest, work.fates, solver, 0, covers)
        if not take_out_anchored(anchors, rest, depth + 1):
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
    if not take_out(locks, work.fates, solver, decided, work.search.listing.covers):
        return False
    if decided > 0 and may_lack_room(locks, solver.rules):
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
    lay_anchored(free.layout, work.anchors, anchored)
    if not merge_tables(work.merger, solver, free, work.fates, work.locks, locked):
        return False
    copy(solver.played, free.played)
    add(solver.played, work.locks.absorbed, 1)
    solver.has_layout, work.best = True, work.ceiling
    return True


@kernel
def _gives_up(solver: Record, work: Record) -> bool:
    solver.inexact |= steps_left(work) < 0
    return steps_left(work) < 0
