"""Wraps any solver, and answers only with plays that a player with limits could find.

Such a player works in steps. It lays new sets from its rack, adds tiles to the table's sets, and
then takes a few sets apart (proposals.py) for as long as its depth for the turn lasts. The wrapped
solver makes each step on those few sets alone, so every rule of the game still holds. A player who
sees far first tries the best play of all, and keeps that if it is within its limits.
"""

import numpy as np

from rummisim._core import layouts, tiles
from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, entry_point, kernel, lowest_bit, popcount
from rummisim._core.compiler.structs import struct
from rummisim._core.compiler.vectors import WORDS
from rummisim._core.layouts import LAYOUT, Layout
from rummisim._core.rules import MIN_SET, NO_WRAP, RIVER, RULES, UNLIMITED
from rummisim._core.solvers import question
from rummisim._core.solvers.limited import boards, proposals
from rummisim._core.solvers.limited.boards import Window, nearby
from rummisim._core.solvers.limited.known_plays import knows, memory_at
from rummisim._core.solvers.limited.oversights import depth_for, drop_overlooked
from rummisim._core.solvers.limited.proposals import CANNOT_TELL, NO_HOPE, hope_in, next_proposal
from rummisim._core.solvers.pace import disturbance, fits_clock
from rummisim._core.solvers.question import ANY_PLAY, MOST_POINTS, MOST_TILES, Solver, solve
from rummisim._core.solvers.standard.quick import boards as quick
from rummisim._core.solvers.tidy_layout import lay_out
from rummisim._core.tiles import BAG, CODES, JOKER, ROW, Bag, add, clear, copy, jokers_in, size

SETS_AT_ONCE = 4  # the most that one step takes apart
_NO_SETS, _ALL_SETS = 0, -1

MEMORY = struct(
    rules=RULES,
    solver=question.SOLVER,  # the wrapped one, with a question of its own
    window_count=np.int64,
    windows=(boards.WINDOW, boards.MAX_WINDOWS),
    seen=BAG,  # the rack, less the tiles that it overlooks
    # The play so far is in the answer: `played` and `layout`.
    rack=BAG,
    room=np.int64,  # how many more tiles it may lay
    moved=np.int64,  # counted only under a clock
    depth=np.int64,  # sets that it may still take apart
    untouched=np.int64,  # the sets from this index on were made this turn, and stay whole
    sees_far=np.bool_,  # it first tries the best play of all
    # The latest question with a Key. The river game asks it again, with nothing forced.
    asked_rack=BAG,
    asked_table=BAG,
    # The step in hand: the tiles offered and laid, and the table after it.
    offered=BAG,
    step=BAG,
    table=LAYOUT,
    whole=quick.BOARDS,
    tasks=proposals.TASKS,
    search=proposals.SEARCH,
)
Memory = Record


@entry_point
def find_play(solver: Solver, work: Memory) -> None:
    may_repeat, solver.is_by_steps = solver.is_by_steps and work.solver.turn == solver.turn, False
    if solver.ignores_limits or not solver.limits.active or size(solver.rack) == 0:
        question.ask(work.solver.link, solver)
        return
    work.solver.turn = solver.turn
    solver.found = _find(solver, work, may_repeat)
    if not solver.found:
        clear(solver.played)
    solver.has_layout = solver.found and size(solver.played) > 0
    if solver.has_layout and not (solver.opened or solver.rules.table_on_opening_turn):
        _drop_old_sets(solver, work)


@kernel
def _find(solver: Solver, work: Memory, may_repeat: bool) -> bool:
    depth, forced = depth_for(solver.limits, solver.limits.roll), size(solver.forced)
    work.sees_far = depth > SETS_AT_ONCE
    copy(work.seen, solver.rack)
    if solver.limits.blind > 0 and solver.limits.may_overlook:
        drop_overlooked(work.seen, solver.limits)
    if forced > solver.limits.tiles or (forced > 0 and not _may_be_possible(solver, work)):
        return False
    if work.sees_far and _play_best_of_all(solver, work, depth):
        return True
    if solver.rules.max_disturbed != UNLIMITED:
        depth = min(depth, solver.rules.max_disturbed)
    is_plain = solver.opened and solver.objective != MOST_POINTS and not work.sees_far
    may_repeat = may_repeat and forced == 0 and tiles.are_equal(work.asked_rack, work.seen)
    is_repeat = may_repeat and is_plain and tiles.are_equal(work.asked_table, solver.table)
    if not (is_repeat or _play_in_steps(solver, work, work.seen, depth)):
        return 0 < forced < size(work.seen) and _play_in_steps(solver, work, solver.forced, depth)
    if is_plain and (is_repeat or (forced > 0 and solver.rules.draw == RIVER)):
        copy(work.asked_rack, work.seen)
        copy(work.asked_table, solver.table)
        solver.is_by_steps = True
    return True


@kernel
def _pose_whole(solver: Solver, work: Memory) -> Record:
    inner = work.solver
    question.set_table(inner, solver.old)
    copy(inner.rack, work.seen)
    copy(inner.forced, solver.forced)
    inner.opened, inner.objective, inner.extends_only = solver.opened, solver.objective, False
    return inner


@kernel
def _may_be_possible(solver: Solver, work: Memory) -> bool:
    """Rule out forced tiles that nobody could play. The steps are quicker than an exact proof."""
    if not tiles.includes(work.seen, solver.forced):
        return False
    rules = solver.rules
    is_usual = rules.colors <= quick.COLORS and rules.wrap == NO_WRAP and not rules.twist
    if is_usual and solver.opened and not (work.sees_far or rules.keeps_layout):
        layouts.count_layout(work.step, solver.old)
        tiles.combine(work.offered, work.seen, work.step)
        whole = work.whole
        if quick.fill_boards(whole, work.offered, work.step) and quick.survey(whole, rules.values):
            return quick.board(solver.forced, 1) & ~quick.joinable(whole) == 0
    return solve(_pose_whole(solver, work)) > 0


@kernel
def _play_best_of_all(solver: Solver, work: Memory, depth: int) -> bool:
    """Answer as an unlimited player would, and say whether that is within the limits."""
    inner = _pose_whole(solver, work)
    if solve(inner) == 0:
        clear(solver.played)
        return bool(solver.opened)
    laid = _cut_down(work, solver.limits.tiles)
    if laid == 0:
        return False
    copy(solver.played, work.step)
    lay_out(solver.layout, solver.old, solver.played, solver.opened, inner)
    sets, moved = disturbance(solver, solver.old, solver.layout)
    is_within = sets <= depth and fits_clock(solver, laid, moved)
    return is_within and knows(solver.limits, solver.old, solver.layout)


@kernel
def _cut_down(work: Memory, room: int) -> int:
    """Withdraw low tiles from the inner answer until it fits. Leave it in `step`, and count it."""
    inner = work.solver
    copy(work.step, inner.played)
    laid, place = size(work.step), ROW
    while laid > room and place < CODES + ROW:
        tile, smaller = place % CODES, 0  # jokers come last
        if work.step[tile] > inner.forced[tile]:
            copy(inner.rack, work.step)
            inner.rack[tile] -= 1
            smaller = solve(inner)
        if smaller > 0:
            copy(work.step, inner.played)
            laid = smaller
        else:
            place += 1
    return laid if laid <= room else 0


@kernel
def _play_in_steps(solver: Solver, work: Memory, rack: Bag, depth: int) -> bool:
    """Build a play from these tiles in the answer, and say whether it answers the question."""
    inner = work.solver
    copy(work.rack, rack)
    for each in range(work.window_count):
        boards.see_rack(work.windows[each], rack)
    may_hold_a_set = _may_hold_a_set(work)
    if not (solver.opened or may_hold_a_set):
        return False
    clear(solver.played)
    clear(inner.forced)
    layouts.copy_layout(solver.layout, solver.old)
    work.room, work.moved, work.depth = solver.limits.tiles, 0, depth
    inner.opened, inner.extends_only = solver.opened, False
    inner.objective = MOST_TILES if solver.objective == ANY_PLAY else solver.objective
    laid_sets = may_hold_a_set and _step(solver, work, _NO_SETS, work.rack, False)
    if solver.opened or (laid_sets and solver.rules.table_on_opening_turn):
        inner.opened, work.untouched = True, solver.layout.count
        for each in range(0 if laid_sets else work.window_count):
            boards.see_sets(work.windows[each], solver.layout)
        _extend(solver, work, False)
        while work.depth > 0 and _rearrange(solver, work):
            _extend(solver, work, False)
        if jokers_in(work.rack) > 0:
            _extend(solver, work, True)
    elif not laid_sets:
        return False
    return tiles.includes(solver.played, solver.forced)


@kernel
def _may_hold_a_set(work: Memory) -> bool:
    jokers = jokers_in(work.rack)
    for each in range(work.window_count):
        window = work.windows[each]
        if window.rack & boards.joiners(window, window.rack, jokers):
            return True
    return jokers >= MIN_SET or jokers > work.rack[JOKER]


@kernel
def _room(solver: Solver, work: Memory) -> int:
    """Return how many more tiles the player may lay, and has the time for."""
    if solver.rules.turn_seconds <= 0:
        return int(work.room)
    laid, room = size(solver.played), min(work.room, size(work.rack))
    while room > 0 and not fits_clock(solver, laid + room, work.moved):
        room -= 1
    return int(room)


@kernel
def _step(solver: Solver, work: Memory, picked: int, rack: Bag, is_doubtful: bool) -> bool:
    """Play the most of some tiles that the picked sets allow, if that is within the limits."""
    inner, rearranges = work.solver, picked > 0
    _sift(solver.layout, picked, inner.old, work.table)
    layouts.count_layout(inner.table, inner.old)
    copy(inner.rack, rack)
    # A joker does not count, since it needs no set taken apart.
    if is_doubtful and solve(inner) <= jokers_in(inner.played):
        return False
    inner.wants_sets = True
    laid = _solve_step(solver, work, rack, picked != _NO_SETS)
    inner.wants_sets = False
    if laid == 0:
        return False
    cost = popcount(picked) if rearranges else 0
    if rearranges and solver.rules.grid:  # where whole clusters are picked up
        cost = max(cost, disturbance(solver, inner.old, inner.layout)[0])
    if cost > work.depth or not _has_time(solver, work, laid):
        return False
    layouts.copy_layout(solver.layout, work.table)
    add(solver.played, work.step, 1)
    add(work.rack, work.step, -1)
    work.room, work.depth = work.room - laid, work.depth - cost
    work.untouched -= inner.old.count if rearranges else 0
    for each in range(work.window_count):
        boards.see_rack(work.windows[each], work.rack)
        boards.see_sets(work.windows[each], solver.layout)
    return True


@kernel
def _solve_step(solver: Solver, work: Memory, rack: Bag, has_other_ways: bool) -> int:
    """Leave a step's tiles in `step`, add its sets to those in `table`, and count the tiles."""
    inner, kept, room = work.solver, work.table.count, _room(solver, work)
    if solve(inner) == 0 or _cut_down(work, room) == 0:
        return 0
    layouts.append_sets(work.table, inner.layout)
    if knows(solver.limits, solver.old, work.table):
        return size(work.step)
    if not has_other_ways:
        return 0
    others = memory_at(solver.limits.known_plays.memory)
    others.kept = work.table.count = kept
    others.room = room
    copy(inner.rack, rack)
    laid = question.ask(solver.limits.known_plays, inner)
    copy(work.step, inner.played)
    layouts.append_sets(work.table, inner.layout)
    return laid


@kernel
def _has_time(solver: Solver, work: Memory, laid: int) -> bool:
    if solver.rules.turn_seconds <= 0:
        return True
    moved = disturbance(solver, solver.old, work.table)[1]
    if not fits_clock(solver, size(solver.played) + laid, moved):
        return False
    work.moved = moved
    return True


@kernel
def _sift(layout: Layout, picked: int, taken: Layout, left: Layout) -> None:
    """Share a layout out between the picked sets, each with its whole cluster, and the others."""
    taken.count = left.count = done = 0
    if picked == _ALL_SETS:
        layouts.append_sets(taken, layout)
        return
    while picked:
        first = lowest_bit(picked)
        end = first + 1
        while first > 0 and layout.joined[first]:
            first -= 1
        while end < layout.count and layout.joined[end]:
            end += 1
        layouts.append_range(left, layout, done, first)
        layouts.append_range(taken, layout, first, end)
        done, picked = end, picked & -1 << end if end < proposals.SETS_IN_SIGHT else 0
    layouts.append_range(left, layout, done, layout.count)


@kernel
def _rearrange(solver: Solver, work: Memory) -> bool:
    """Make the first proposal that lets a tile in."""
    if _room(solver, work) == 0:
        return False
    search, jokers = work.search, jokers_in(work.rack)
    can_tell = work.window_count == 1 and not (solver.rules.twist or solver.rules.grid)
    for each in range(work.window_count):
        window = work.windows[each]
        proposals.start(search, window, work.untouched, jokers, min(work.depth, SETS_AT_ONCE))
        picked = next_proposal(search, window)
        while picked:
            hope = hope_in(work.tasks, window, picked, jokers) if can_tell else CANNOT_TELL
            # Where a play is likely, it is quicker to ask for its sets at once.
            is_doubtful = hope == CANNOT_TELL or jokers > 0 or work.sees_far
            if hope != NO_HOPE and _step(solver, work, picked, work.rack, is_doubtful):
                return True
            picked = next_proposal(search, window)
    return False


@kernel
def _extend(solver: Solver, work: Memory, with_jokers: bool) -> None:
    """Add tiles to the sets as they lie. A joker goes only when nothing else will."""
    if solver.rules.keeps_layout or solver.rules.twist:
        _let_solver_extend(solver, work, with_jokers)
        return
    while True:
        for each in range(work.window_count):
            _add_real_tiles(solver, work, work.windows[each])
        if not (with_jokers and work.rack[JOKER] > 0 and _add_joker(solver, work)):
            return


@kernel
def _let_solver_extend(solver: Solver, work: Memory, with_jokers: bool) -> None:
    """Only a variant's own solver knows what its sets can take."""
    copy(work.offered, work.rack)
    if not with_jokers:
        tiles.drop_jokers(work.offered)
        if not (solver.rules.twist or solver.rules.grid) and work.window_count == 1:
            _offer_tiles_in_reach(solver, work, work.windows[0])
    if size(work.offered) > 0:
        work.solver.extends_only = True
        _step(solver, work, _ALL_SETS, work.offered, False)
        work.solver.extends_only = False


@kernel
def _offer_tiles_in_reach(solver: Solver, work: Memory, window: Window) -> None:
    """Offer only the tiles that some set might take, one after another."""
    reach = 0
    for first in range(0, solver.layout.count, WORDS):
        for place in bits_of(boards.sets_nearby(window, first, solver.layout.count)):
            grown, jokers = window.sets[first + place], window.jokers[first + place]
            near = nearby(window, grown, jokers)
            while near:
                grown, reach = grown | near, reach | near
                near = nearby(window, grown, jokers)
    clear(work.offered)
    for bit in bits_of(reach):
        work.offered[window.tiles[bit]] = work.rack[window.tiles[bit]]


@kernel
def _add_real_tiles(solver: Solver, work: Memory, window: Window) -> None:
    for first in range(0, solver.layout.count, WORDS):
        for place in bits_of(boards.sets_nearby(window, first, solver.layout.count)):
            index = first + place
            near = nearby(window, window.sets[index], window.jokers[index])
            while near:
                bit, near = lowest_bit(near), near & near - 1
                if _add_tile(solver, work, index, window.tiles[bit]):
                    near = nearby(window, window.sets[index], window.jokers[index])


@kernel
def _add_joker(solver: Solver, work: Memory) -> bool:
    for index in range(solver.layout.count):
        if _add_tile(solver, work, index, JOKER):
            return True
    return False


@kernel
def _add_tile(solver: Solver, work: Memory, index: int, tile: int) -> bool:
    if work.rack[tile] == 0 or not layouts.takes(solver.layout, index, tile, solver.rules):
        return False
    if _room(solver, work) == 0:
        return False
    layouts.add_to_set(solver.layout, index, tile)
    if not knows(solver.limits, solver.old, solver.layout):
        solver.layout.sizes[index] -= 1
        return False
    solver.played[tile] += 1
    work.rack[tile] -= 1
    work.room -= 1
    for each in range(work.window_count):
        window = work.windows[each]
        window.sets[index] |= window.boards[tile]
        window.jokers[index] += tile == JOKER
        window.rack &= ~window.boards[tile] | -(work.rack[tile] > 0)
    return True


@kernel
def _drop_old_sets(solver: Solver, work: Memory) -> None:
    """Leave only the new sets, which is how an opening from the rack alone is answered."""
    layouts.copy_layout(work.table, solver.layout)
    solver.layout.count = 0
    layouts.append_range(solver.layout, work.table, solver.old.count, work.table.count)
