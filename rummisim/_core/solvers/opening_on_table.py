"""Wraps any solver for `table_on_opening_turn`: an ordinary play whose tiles include an opening."""

import numpy as np

from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import LAYOUT, copy_layout
from rummisim._core.solvers.question import ANY_PLAY, LINK, MOST_TILES, ask, merit, weight
from rummisim._core.solvers.standard import backtrack
from rummisim._core.solvers.standard.limits import PositionTooLarge
from rummisim._core.tiles import BAG, CODES, JOKER, Bag, clear, copy, drop_jokers, jokers_in

_MAX_OPENINGS = 200_000

MEMORY = struct(
    inner=LINK,
    # The question as it was asked.
    rack=BAG,
    forced=BAG,
    objective=np.int64,
    nothing=BAG,
    play=BAG,
    layout=LAYOUT,
    kept=BAG,
    best_kept=BAG,
    inexact=np.bool_,
    openings=backtrack.PICKER,
)


@entry_point
def find_play(solver: Record, work: Record) -> None:
    if solver.opened:
        ask(work.inner, solver)
        return
    copy(work.rack, solver.rack)
    copy(work.forced, solver.forced)
    work.objective, work.inexact = solver.objective, False
    wants_sets, solver.wants_sets = solver.wants_sets, False
    solver.found = _open_on_table(solver, work, wants_sets)
    copy(solver.rack, work.rack)
    copy(solver.forced, work.forced)
    solver.opened, solver.objective, solver.wants_sets = False, work.objective, wants_sets
    solver.inexact |= work.inexact
    if not solver.found:
        clear(solver.played)


@kernel
def _open_on_table(solver: Record, work: Record, wants_sets: bool) -> bool:
    if not _holds_opening(solver, work, work.rack) or not _play(solver, work, work.nothing):
        return False
    copy(work.play, solver.played)
    has_layout = solver.has_layout
    if has_layout:
        copy_layout(work.layout, solver.layout)
    clear(work.best_kept)
    if not _holds_opening(solver, work, work.play):
        # The best play breaks up every opening, so try keeping each one whole.
        if solver.rules.twist and jokers_in(work.rack) > work.rack[JOKER]:
            _keep_best_opening(solver, work)
        elif not _keep_each_opening(solver, work):
            return False
    elif not wants_sets:
        copy(solver.played, work.play)
        solver.has_layout = has_layout
        if has_layout:
            copy_layout(solver.layout, work.layout)
        return True
    solver.wants_sets = wants_sets
    return _play(solver, work, work.best_kept)


@kernel
def _holds_opening(solver: Record, work: Record, tiles: Bag) -> bool:
    copy(solver.rack, tiles)
    clear(solver.forced)
    solver.opened, solver.objective = False, ANY_PLAY
    return ask(work.inner, solver) > 0


@kernel
def _play(solver: Record, work: Record, kept: Bag) -> bool:
    """Find the best ordinary play that includes `kept`."""
    copy(solver.rack, work.rack)
    for tile in range(CODES):
        solver.forced[tile] = max(kept[tile], work.forced[tile])
    solver.opened = True
    solver.objective = MOST_TILES if work.objective == ANY_PLAY else work.objective
    played = ask(work.inner, solver)
    work.inexact |= solver.inexact
    return played > 0


@kernel
def _keep_best_opening(solver: Record, work: Record) -> None:
    """Settle for one opening, since those with Twist's jokers cannot be listed here."""
    copy(solver.rack, work.rack)
    solver.objective = MOST_TILES
    ask(work.inner, solver)
    copy(work.best_kept, solver.played)
    work.inexact = True


@kernel
def _keep_each_opening(solver: Record, work: Record) -> bool:
    """Leave in `best_kept` the opening that is part of the best play."""
    openings, held = work.openings, work.kept
    solver.objective = work.objective
    ceiling = merit(solver, work.play)
    for number in range(16):
        openings.weights[number] = weight(solver, number)
    copy(held, work.rack)
    if not solver.rules.opening_jokers:
        drop_jokers(held)
    backtrack.list_picks(openings, held, solver.rules, True)
    openings.every_minimal = True
    backtrack.start_picking(openings, held, work.nothing, solver.rules.values)
    best = tried = 0
    while best < ceiling and backtrack.next_pick(openings):
        backtrack.count_pick(work.kept, openings)
        if _play(solver, work, work.kept) and merit(solver, solver.played) > best:
            best = merit(solver, solver.played)
            copy(work.best_kept, work.kept)
        tried += 1
        if tried > _MAX_OPENINGS:
            raise PositionTooLarge
    return best > 0
