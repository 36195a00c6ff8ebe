"""Keeping a player to the techniques that it knows.

A move's techniques are not those of its steps put together, so after each step the whole move so
far is classified. Where a step's best play is refused, the same sets may allow another, or another
layout of the same tiles. Both are compiled only for a player `without` some technique.
"""

import numpy as np

from rummisim._core import tiles
from rummisim._core.compiler.jit import Record, call, entry_point, kernel
from rummisim._core.compiler.structs import record_at, struct
from rummisim._core.layouts import LAYOUT, MAX_SETS, Layout, append_sets, copy_layout
from rummisim._core.rules import FREE_JOKERS
from rummisim._core.solvers.question import Limits, Solver, merit, solve, weight
from rummisim._core.solvers.standard import backtrack
from rummisim._core.techniques import PLAY
from rummisim._core.tiles import BAG, CODES, JOKER, ROW, clear, copy, jokers_in, size

# Every layout is tried only for so many tiles and jokers, and only so many layouts.
_MOST_TILES, _MOST_JOKERS, _MOST_LAYOUTS = 48, 3, 2000

MEMORY = struct(
    explain=np.int64,  # the address of `techniques.explain`
    without=np.int64,
    play=PLAY,
    # For a step: how many sets of `play.after` it leaves alone, and the tiles that it may lay.
    kept=np.int64,
    room=np.int64,
    tiles=BAG,
    best_played=BAG,
    best_layout=LAYOUT,
    picking=backtrack.PICKER,
)
Memory = Record
memory_at = record_at(MEMORY)


@kernel
def knows(limits: Limits, before: Layout, after: Layout) -> bool:
    """Say whether a player knows every technique of the move from one table to another."""
    if limits.without == 0:
        return True
    work = memory_at(limits.known_plays.memory)
    work.without = limits.without
    copy_layout(work.play.before, before)
    copy_layout(work.play.after, after)
    return _is_known(work)


@kernel
def _is_known(work: Memory) -> bool:
    call(work.explain, work.play)
    return bool(work.play.account.techniques & work.without == 0)


@entry_point
def find_play(solver: Solver, work: Memory) -> None:
    """Replace a step's answer, which `knows` has just refused, with a known play or with none."""
    rules, jokers = solver.rules, jokers_in(solver.table) + jokers_in(solver.rack)
    any_sets_do = not (rules.twist or rules.grid) and (
        rules.joker_rule == FREE_JOKERS or not jokers
    )
    is_small = jokers <= _MOST_JOKERS and size(solver.table) + size(solver.rack) <= _MOST_TILES
    clear(work.best_played)
    if any_sets_do and is_small and not solver.extends_only:
        _try_every_layout(solver, work)
    else:
        _try_without_each_tile(solver, work)
    copy(solver.played, work.best_played)
    copy_layout(solver.layout, work.best_layout)


@kernel
def _try_every_layout(solver: Solver, work: Memory) -> None:
    picking, rules = work.picking, solver.rules
    for number in range(CODES // ROW):
        picking.weights[number] = weight(solver, rules.joker_penalty if number == JOKER else number)
    tiles.combine(work.tiles, solver.table, solver.rack)
    backtrack.list_sets(picking.listing, work.tiles, rules, max(rules.values, rules.colors), True)
    picking.most_sets = MAX_SETS
    backtrack.start_picking(picking, work.tiles, solver.table, rules.values)
    best = merit(solver, solver.table)
    ceiling = best + merit(solver, solver.played)
    for _ in range(_MOST_LAYOUTS):
        # A refused layout must not bound the search, nor make another of its tiles seem old.
        picking.best, picking.steps = best, 0
        if best >= ceiling or not backtrack.next_pick(picking):
            return
        backtrack.count_pick(solver.played, picking)
        tiles.add(solver.played, solver.table, -1)
        backtrack.lay_pick(solver.layout, picking)
        if _keep_if_known(solver, work):
            best = picking.best


@kernel
def _try_without_each_tile(solver: Solver, work: Memory) -> None:
    copy(work.tiles, solver.played)
    for tile in range(CODES):
        if work.tiles[tile] > 0:
            copy(solver.rack, work.tiles)
            solver.rack[tile] -= 1
            if size(solver.rack) > 0 and solve(solver) > size(work.best_played):
                _keep_if_known(solver, work)


@kernel
def _keep_if_known(solver: Solver, work: Memory) -> bool:
    laid = size(solver.played)
    if laid > work.room or (laid == jokers_in(solver.played) and not solver.extends_only):
        return False
    work.play.after.count = work.kept
    append_sets(work.play.after, solver.layout)
    if not _is_known(work):
        return False
    copy(work.best_played, solver.played)
    copy_layout(work.best_layout, solver.layout)
    return True
