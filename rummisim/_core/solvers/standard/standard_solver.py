"""The solver for free jokers and no time limit: where only the table's tiles matter."""

import numpy as np

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, call_with, entry_point, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.rules import ACE_HIGH, ANY_SETS, FULL_WRAP, MAX_COLORS, NO_WRAP
from rummisim._core.solvers.question import ANY_PLAY, LINK, MOST_POINTS, merit, weight
from rummisim._core.solvers.standard.all_sets import fillable_triples
from rummisim._core.solvers.standard.backtrack import (
    PICKER,
    count_pick,
    lay_pick,
    list_picks,
    next_pick,
    start_picking,
)
from rummisim._core.solvers.standard.counts_to_sets import (
    ROOMY,
    build_sets,
    count_used,
    surely_builds,
)
from rummisim._core.solvers.standard.quick.aces import ACES, sweep_high_aces
from rummisim._core.solvers.standard.quick.boards import (
    COLORS,
    board,
    count_boards,
    fill_boards,
    survey,
)
from rummisim._core.solvers.standard.quick.memo import UNKNOWN, look_up
from rummisim._core.solvers.standard.quick.sweep import (
    IMPOSSIBLE,
    QUICK,
    SOLVED,
    UNSURE,
    quick_sweep,
    trace,
)
from rummisim._core.solvers.standard.seams import SEAMS, least_wrapped_loss
from rummisim._core.solvers.standard.sweep import NO_SOLUTION, SWEEP, least_loss
from rummisim._core.tiles import (
    BAG,
    CODES,
    JOKER,
    ROW,
    Bag,
    add,
    clear,
    copy,
    numbers_held,
    size,
    value,
)

_UNBOUNDED = 1 << 60
_FEW_SETS = 14  # up to here, picking finds an opening sooner than the sweep
_NARROW, _JOKERS_TO_SPARE = 8, 2  # the states that `_uses_all` keeps, and when it tries

# One bare problem: to use most of `held` and all of `must`.
MEMORY = struct(
    quick=QUICK,
    sweep=SWEEP,
    quick_link=LINK,  # to `sweep_quickly` with this memory, or 0 to do without it
    verdict=np.int64,
    doubts_table=np.bool_,  # the table is not known to split into sets
    aces=ACES,
    held=BAG,
    must=BAG,
    used=BAG,
    loose=BAG,
    places=BAG,
    rows=(np.int64, MAX_COLORS),
    seams=SEAMS,
    picking=PICKER,
)


@entry_point
def find_play(solver: Record, work: Record) -> None:
    for number in range(16):
        points = solver.rules.joker_penalty if number == JOKER else number
        work.sweep.weights[number] = work.picking.weights[number] = weight(solver, points)
    work.sweep.steps, work.sweep.glance = 0, solver.glance
    if solver.opened:
        solver.found = _play_on_table(solver, work)
    else:
        solver.found = _open(solver, work)
        copy(solver.played, work.used)
    if not solver.found:
        clear(solver.played)
    solver.has_layout = solver.found and solver.wants_sets


@kernel
def _play_on_table(solver: Record, work: Record) -> bool:
    for tile in range(CODES):
        work.held[tile] = solver.table[tile] + solver.rack[tile]
        work.must[tile] = solver.table[tile] + solver.forced[tile]
    verdict = _sweep_quickly(solver, work)
    if verdict == IMPOSSIBLE or (verdict == UNSURE and not _search_table(solver, work)):
        return False
    copy(solver.played, work.used)
    add(solver.played, solver.table, -1)
    return True


@kernel
def _sweep_quickly(solver: Record, work: Record) -> int:
    """Try the quick sweep, where it applies, and leave the best tiles in `used`."""
    rules, link = solver.rules, work.quick_link
    is_usual = rules.colors <= COLORS and rules.values >= ROOMY and rules.wrap != FULL_WRAP
    if not (is_usual and link.address) or solver.glance:
        return UNSURE
    if solver.wants_sets and not work.quick.takes_any:
        return UNSURE
    call_with(link.address, solver, link.memory)
    if work.verdict != SOLVED or not solver.wants_sets:
        return int(work.verdict)
    copy(work.sweep.held, work.used)
    work.sweep.jokers = work.used[JOKER]
    return SOLVED if _has_room(solver, work) else UNSURE


@entry_point
def sweep_quickly(solver: Record, work: Record) -> None:
    """An entry point of its own, so that it can be compiled beside the rest, or later."""
    rules, quick = solver.rules, work.quick
    quick.keeps_trail, quick.hurries = solver.wants_sets, not solver.wants_sets
    work.verdict = _sweep_bare_problem(solver, work)
    if work.verdict == UNSURE and quick.hurries and (quick.takes_any or rules.wrap == ACE_HIGH):
        quick.hurries = False  # these ties are the quick sweep's to break, in its usual order
        work.verdict = _sweep_bare_problem(solver, work)
    if work.verdict == SOLVED and solver.wants_sets and rules.wrap == NO_WRAP:
        trace(quick, work.sweep, rules.values)


@kernel
def _sweep_bare_problem(solver: Record, work: Record) -> int:
    if solver.rules.wrap == ACE_HIGH:
        return sweep_high_aces(work, solver)
    values, points_first = solver.rules.values, solver.objective == MOST_POINTS
    is_table = solver.opened and size(solver.forced) == 0 < size(solver.rack)
    must_splits = is_table and not (work.doubts_table or solver.wants_sets)
    return quick_sweep(
        work.quick, work.used, work.held, work.must, values, points_first, must_splits
    )


@kernel
def _search_table(solver: Record, work: Record) -> bool:
    if not _drop_dead_tiles(solver, work):
        return False
    if not solver.wants_sets and size(solver.rack) > 0 and size(work.held) == size(solver.table):
        copy(work.used, solver.table)
        return True
    if size(work.held) == 0:
        clear(work.used)
        solver.layout.count = 0
        return True
    if not (_uses_all(solver, work) or _sweep(solver, work, work.must)):
        return False
    return _has_room(solver, work) or _pick(solver, work, False, merit(solver, work.used))


@kernel
def _uses_all(solver: Record, work: Record) -> bool:
    """Say whether a narrow sweep finds a place for every tile, which no other play could equal.

    That is likely where jokers are left even if all tiles must be played, and there a full sweep
    is at its slowest. The quick sweep has tried as much on the positions that boards can hold.
    """
    rules, boards, sweep = solver.rules, work.quick.boards, work.sweep
    if solver.wants_sets or solver.glance or rules.wrap != NO_WRAP or rules.colors > COLORS:
        return False
    if fill_boards(boards, work.held, work.held) or not survey(boards, rules.values):
        return False
    if boards.unpinned < _JOKERS_TO_SPARE:
        return False
    sweep.glance, sweep.tries_once = _NARROW, True
    is_found = _sweep(solver, work, work.held)
    sweep.glance, sweep.tries_once = 0, False
    return is_found


@kernel
def _drop_dead_tiles(solver: Record, work: Record) -> bool:
    """Forget the tiles that fit no set. Return False if one of them must be used."""
    rules, jokers = solver.rules, work.held[JOKER]
    if jokers >= 2:
        return True
    twice = thrice = once = 0
    for color in range(rules.colors):
        held = work.rows[color] = numbers_held(work.held, color, rules)
        once, twice, thrice = once | held, twice | once & held, thrice | twice & held
    for color in range(rules.colors):
        starts = fillable_triples(work.rows[color], jokers)
        alive = (twice if jokers else thrice) | starts | starts << 1 | starts << 2
        alive |= alive >> rules.values
        for number in bits_of(work.rows[color] & ~alive & (2 << rules.values) - 1):
            if work.must[ROW * number + color]:
                return False
            work.held[ROW * number + color] = 0
    return True


@kernel
def _sweep(solver: Record, work: Record, must: Bag) -> bool:
    """Sweep the tiles held, and leave the best tiles in `used`."""
    sweep, rules = work.sweep, solver.rules
    copy(sweep.held, work.held)
    copy(sweep.must, must)
    sweep.jokers = work.held[JOKER]
    if rules.wrap == NO_WRAP:
        loss = least_loss(sweep, rules, NO_SOLUTION)
    else:
        loss = least_wrapped_loss(work.seams, sweep, rules)
    if loss == NO_SOLUTION:
        return False
    count_used(work.used, sweep, rules)
    return True


@kernel
def _has_room(solver: Record, work: Record) -> bool:
    """Say whether the sweep's tiles, spare jokers included, really make sets."""
    if not solver.wants_sets and surely_builds(work.sweep, solver.rules):
        return True
    return build_sets(solver.layout, work.loose, work.places, work.sweep, solver.rules)


@kernel
def _pick(solver: Record, work: Record, opening: bool, enough: int) -> bool:
    """Solve the bare problem by picking sets, stopping at a score that is `enough`."""
    picking = work.picking
    if not opening:  # an opening's sets are listed already
        list_picks(picking, work.held, solver.rules, False)
    start_picking(picking, work.held, work.must, solver.rules.values)
    found = not opening and size(work.must) == 0
    clear(work.used)
    solver.layout.count = 0
    while picking.best < enough and next_pick(picking):
        found = True
        count_pick(work.used, picking)
        if solver.wants_sets:
            lay_pick(solver.layout, picking)
    return found


@kernel
def _open(solver: Record, work: Record) -> bool:
    """Find the best opening from the rack alone, and leave its tiles in `used`."""
    rules = solver.rules
    copy(work.held, solver.rack)
    copy(work.must, solver.forced)
    if not rules.opening_jokers:
        work.held[JOKER] = 0
    if work.must[JOKER] > work.held[JOKER] or not _drop_dead_tiles(solver, work):
        return False
    if value(work.held, rules.values) < max(1, rules.opening_points):
        return False
    boards = work.quick.boards
    if rules.colors > COLORS or not fill_boards(boards, work.held, work.must):
        return _choose_opening(solver, work)
    known = look_up(work.quick.memo, boards, -1 - solver.objective)
    if known.answer == UNKNOWN or (solver.wants_sets and known.answer != IMPOSSIBLE):
        is_found = _choose_opening(solver, work)
        known.answer = board(work.used, 1) | work.used[JOKER] if is_found else IMPOSSIBLE
        known.answer_twice = board(work.used, 2)
        return is_found
    if known.answer != IMPOSSIBLE:
        count_boards(work.used, known.answer, known.answer_twice)
    return bool(known.answer != IMPOSSIBLE)


@kernel
def _choose_opening(solver: Record, work: Record) -> bool:
    rules = solver.rules
    list_picks(work.picking, work.held, rules, True)
    enough = 1 if solver.objective == ANY_PLAY else _UNBOUNDED
    if work.picking.listing.count > _FEW_SETS and rules.opening_sets == ANY_SETS:
        # The best sets of all are the best opening if they are worth enough, whatever the jokers
        # stand for. If not, their score is still the most that picking can hope for.
        solved = _sweep_quickly(solver, work) == SOLVED
        if not solved and not _sweep(solver, work, work.must):
            return False
        is_enough = value(work.used, 1) >= max(1, rules.opening_points)
        if is_enough and (solved or _has_room(solver, work)):
            return True
        enough = min(enough, merit(solver, work.used))
    return _pick(solver, work, True, enough)
