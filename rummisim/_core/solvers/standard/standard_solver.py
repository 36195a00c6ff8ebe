"""The solver for free jokers and no time limit: where only the table's tiles matter."""

import numpy as np

from rummisim._core import tiles
from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, call_with, entry_point, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.rules import ACE_HIGH, ANY_SETS, FULL_WRAP, MAX_COLORS, NO_WRAP
from rummisim._core.solvers.question import ANY_PLAY, LINK, MOST_POINTS, merit, weight
from rummisim._core.solvers.standard import backtrack
from rummisim._core.solvers.standard.building import ROOMY, build_sets, count_used, surely_builds
from rummisim._core.solvers.standard.quick import boards
from rummisim._core.solvers.standard.quick import sweep as quick
from rummisim._core.solvers.standard.quick.boards import COLORS
from rummisim._core.solvers.standard.quick.sweep import IMPOSSIBLE, SOLVED, UNSURE
from rummisim._core.solvers.standard.seams import SEAMS, least_wrapped_loss
from rummisim._core.solvers.standard.sweep import NO_SOLUTION, SWEEP, least_loss
from rummisim._core.tiles import BAG, JOKER, ROW, Bag, clear, copy, size, value

_ACES = np.dtype([("held", *BAG), ("must", *BAG), ("used", *BAG)], align=True)

_UNBOUNDED = 1 << 60
_FEW_SETS = 14  # up to here, picking finds an opening sooner than the sweep
_NARROW, _JOKERS_TO_SPARE = 8, 2  # the states that `_uses_all` keeps, and when it tries

# One bare problem: to use most of `held` and all of `must`.
MEMORY = struct(
    quick=quick.QUICK,
    sweep=SWEEP,
    quick_link=LINK,  # to `sweep_quickly` with this memory, or 0 to do without it
    verdict=np.int64,
    doubts_table=np.bool_,  # the table is not known to split into sets
    aces=_ACES,
    held=BAG,
    must=BAG,
    used=BAG,
    loose=BAG,
    places=BAG,
    rows=(np.int64, MAX_COLORS),
    seams=SEAMS,
    picking=backtrack.PICKER,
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
    tiles.combine(work.held, solver.table, solver.rack)
    tiles.combine(work.must, solver.table, solver.forced)
    verdict = _sweep_quickly(solver, work)
    if verdict == IMPOSSIBLE or (verdict == UNSURE and not _search_table(solver, work)):
        return False
    tiles.subtract(solver.played, work.used, solver.table)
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
    rules, memory = solver.rules, work.quick
    memory.keeps_trail, memory.hurries = solver.wants_sets, not solver.wants_sets
    work.verdict = _sweep_bare_problem(solver, work)
    if work.verdict == UNSURE and memory.hurries and (memory.takes_any or rules.wrap == ACE_HIGH):
        memory.hurries = False  # these ties are the quick sweep's to break, in its usual order
        work.verdict = _sweep_bare_problem(solver, work)
    if work.verdict == SOLVED and solver.wants_sets and rules.wrap == NO_WRAP:
        quick.trace(memory, work.sweep, rules.values)


@kernel
def _sweep_bare_problem(solver: Record, work: Record) -> int:
    if solver.rules.wrap == ACE_HIGH:
        return _sweep_high_aces(solver, work)
    values, points_first = solver.rules.values, solver.objective == MOST_POINTS
    is_table = solver.opened and size(solver.forced) == 0 < size(solver.rack)
    must_splits = is_table and not (work.doubts_table or solver.wants_sets)
    return quick.quick_sweep(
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
    rules, problem, sweep = solver.rules, work.quick.boards, work.sweep
    if solver.wants_sets or solver.glance or rules.wrap != NO_WRAP or rules.colors > COLORS:
        return False
    if boards.fill_boards(problem, work.held, work.held):
        return False
    if not boards.survey(problem, rules.values) or problem.unpinned < _JOKERS_TO_SPARE:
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
        held = work.rows[color] = tiles.numbers_held(work.held, color, rules)
        once, twice, thrice = once | held, twice | once & held, thrice | twice & held
    for color in range(rules.colors):
        starts = backtrack.fillable_triples(work.rows[color], jokers)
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
        backtrack.list_picks(picking, work.held, solver.rules, False)
    backtrack.start_picking(picking, work.held, work.must, solver.rules.values)
    found = not opening and size(work.must) == 0
    clear(work.used)
    solver.layout.count = 0
    while picking.best < enough and backtrack.next_pick(picking):
        found = True
        backtrack.count_pick(work.used, picking)
        if solver.wants_sets:
            backtrack.lay_pick(solver.layout, picking)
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
    problem = work.quick.boards
    if rules.colors > COLORS or not boards.fill_boards(problem, work.held, work.must):
        return _choose_opening(solver, work)
    known = boards.look_up(work.quick.memo, problem, -1 - solver.objective)
    if known.answer == boards.UNKNOWN or (solver.wants_sets and known.answer != IMPOSSIBLE):
        is_found = _choose_opening(solver, work)
        known.answer = boards.board(work.used, 1) | work.used[JOKER] if is_found else IMPOSSIBLE
        known.answer_twice = boards.board(work.used, 2)
        return is_found
    if known.answer != IMPOSSIBLE:
        boards.count_boards(work.used, known.answer, known.answer_twice)
    return bool(known.answer != IMPOSSIBLE)


@kernel
def _choose_opening(solver: Record, work: Record) -> bool:
    rules = solver.rules
    backtrack.list_picks(work.picking, work.held, rules, True)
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


@kernel
def _sweep_high_aces(solver: Record, work: Record) -> int:
    """Do what `quick_sweep` does where a run may end in a high 1.

    Such a 1 is a tile of one number more than the last. Every way of moving 1s up there is swept
    in turn. A group of them is as good there as anywhere. Of two ways that play different tiles
    equally well the first is taken, but not by a sweep that hurries.
    """
    aces, values = work.aces, solver.rules.values
    points_first, high = solver.objective == MOST_POINTS, ROW * (values + 1)
    copy(aces.held, work.held)
    copy(aces.must, work.must)
    best, most, is_tied = -1, merit(solver, work.held), False
    while True:
        verdict = quick.quick_sweep(
            work.quick, aces.used, aces.held, aces.must, values + 1, points_first, False
        )
        if verdict == UNSURE:
            return UNSURE
        if verdict == SOLVED:
            for color in range(COLORS):
                aces.used[ROW + color] += aces.used[high + color]
                aces.used[high + color] = 0
            found = merit(solver, aces.used)
            is_tied |= found == best and not tiles.are_equal(aces.used, work.used)
            if found > best:
                best, is_tied = found, False
                copy(work.used, aces.used)
                if solver.wants_sets:
                    quick.trace(work.quick, work.sweep, values + 1)
                    work.sweep.groups[1] += work.sweep.groups[values + 1]
        if best == most or not _move_next(aces, work.held, work.must, high):
            return IMPOSSIBLE if best < 0 else UNSURE if is_tied and work.quick.hurries else SOLVED


@kernel
def _move_next(aces: Record, held: Bag, must: Bag, high: int) -> bool:
    """Count on through the choices that the jokers allow, or return False after the last."""
    for color in range(COLORS):
        low, moved = ROW + color, aces.held[high + color] + 1
        aces.held[high + color] = moved
        if moved > held[low] or _gaps(aces.held, high) > held[JOKER]:
            moved = 0
        aces.held[high + color] = aces.must[high + color] = moved
        aces.held[low], aces.must[low] = held[low] - moved, max(0, must[low] - moved)
        if moved:
            return True
    return False


@kernel
def _gaps(held: Bag, high: int) -> int:
    """Count the jokers that the runs into the high 1s need at least."""
    gaps = 0
    for tile in range(high, high + COLORS):
        gaps += max(0, held[tile] - held[tile - ROW]) + max(0, held[tile] - held[tile - 2 * ROW])
    return gaps
