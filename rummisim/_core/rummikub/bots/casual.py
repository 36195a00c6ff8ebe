"""Players who see the table as sets, and pick up only a few of them in a turn, or none.

On a grid, picking up a set means picking up its whole cluster.
"""

import numpy as np

from rummisim._core import layouts
from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, entry_point, kernel, lowest_bit, unsigned
from rummisim._core.compiler.structs import struct
from rummisim._core.compiler.vectors import WIDTH, Vector, load, true_lanes
from rummisim._core.layouts import MAX_SETS, Layout
from rummisim._core.rummikub.view import View, play_solved, pose
from rummisim._core.solvers.question import MOST_TILES, clear_table, set_table, solve
from rummisim._core.tiles import BAG, CODES, JOKER, ROW, Bag, add, clear, copy, size, tiles_held

_MOST_NEARBY = 8  # sets that it considers picking up

CASUAL = struct(
    sets=np.int64,  # the most that it picks up; a novice's is 0
    set_numbers=(np.int32, MAX_SETS + WIDTH),  # of each set, as bits
    set_colors=(np.int32, MAX_SETS + WIDTH),
    near=BAG,
    nearby=(np.int64, _MOST_NEARBY),
    nearby_tiles=(np.int8, (_MOST_NEARBY, CODES)),
)
Casual = Record


@entry_point
def casual(view: View, memory: Casual) -> None:
    """Lay new sets and extend old ones, then pick up the few that let the most other tiles in."""
    if view.solver.limits.active:  # its own steps could add up to more than its limits
        pose(view, MOST_TILES)
        play_solved(view)
        return
    if not _play_plainly(view, memory) or memory.sets == 0 or size(view.rack) == 0:
        return
    # The unlimited best play says whether to look at all, where, and when to stop.
    solver = pose(view, MOST_TILES)
    set_table(solver, view.new_layout)
    solver.opened = True
    possible = solve(solver)
    if possible == 0:
        return
    nearby = _find_nearby(view, memory, solver.played)
    best, best_played = 0, 0
    chosen = (1 << min(memory.sets, nearby)) - 1
    while 0 < chosen < 1 << nearby and best_played < possible:
        _pick_up(view, memory, chosen)
        played = solve(solver)
        if played > best_played:
            best, best_played = chosen, played
        chosen = _next_with_as_many_bits(chosen)
    if best:
        _pick_up(view, memory, best)
        _sift(view.new_layout, view, memory, best, False)
        _lay_solved(view)
        _extend_sets(view, memory)


@kernel
def _next_with_as_many_bits(bits: int) -> int:
    carried = bits + (bits & -bits)
    return carried | (bits ^ carried) >> lowest_bit(bits) + 2


@kernel
def _play_plainly(view: View, memory: Casual) -> bool:
    """Lay new sets and extend old ones, taking the tiles off `view.rack`.

    Return whether the table may be touched this turn.
    """
    view.has_layout = True
    layouts.copy_layout(view.new_layout, view.layout)
    solver = pose(view, MOST_TILES)
    opened = solver.opened
    clear_table(solver)
    played = _lay_solved(view)
    if not (opened or (played > 0 and view.rules.table_on_opening_turn)):
        return False
    _extend_sets(view, memory)
    return True


@kernel
def _lay_solved(view: View) -> int:
    solver = view.solver
    solver.wants_sets = True
    played = solve(solver)
    solver.wants_sets = False
    if played > 0:
        layouts.append_sets(view.new_layout, solver.layout)
        add(view.play, solver.played, 1)
        add(view.rack, solver.played, -1)
    return played


@kernel
def _extend_sets(view: View, memory: Casual) -> None:
    """Add tiles one at a time while any fits. A joker goes only when nothing else will."""
    if _solver_reads_sets(view):
        _let_solver_extend(view)
        return
    for index in range(view.new_layout.count):
        _describe_set(view, memory, index)
    while True:
        extended, (low, high) = False, tiles_held(view.rack)
        for first, tiles in ((0, low & -1 << ROW), (CODES // 2, high)):
            for code in bits_of(tiles):
                extended |= _extend_with(view, memory, first + code)
        if not extended and not (view.rack[JOKER] > 0 and _extend_with(view, memory, JOKER)):
            return


@kernel
def _describe_set(view: View, memory: Casual, index: int) -> None:
    layout, numbers, colors, place = view.new_layout, 0, 0, 0
    while place < layout.sizes[unsigned(index)]:
        tile = layout.sets[unsigned(index), unsigned(place)]
        numbers |= (tile != JOKER) << (tile >> 3)
        colors |= (tile != JOKER) << (tile & ROW - 1)
        place += 1
    memory.set_numbers[unsigned(index)], memory.set_colors[unsigned(index)] = numbers, colors


@kernel
def _let_solver_extend(view: View) -> None:
    """Only a variant's own solver knows what its sets can take."""
    if size(view.rack) == 0:
        return
    solver = pose(view, MOST_TILES)
    set_table(solver, view.new_layout)
    solver.opened = solver.extends_only = True
    count, view.new_layout.count = view.new_layout.count, 0
    if _lay_solved(view) == 0:
        view.new_layout.count = count
    solver.extends_only = False


@kernel
def _extend_with(view: View, memory: Casual, tile: int) -> bool:
    """Add a tile to the first set that takes it, if any does."""
    layout = view.new_layout
    number, color = (tile != JOKER) << tile // ROW, (tile != JOKER) << tile % ROW
    for start in range(0, layout.count, WIDTH):
        numbers, colors = load(memory.set_numbers, start), load(memory.set_colors, start)
        groups = true_lanes(_is_single(numbers | number) & (colors & color == 0))
        runs = true_lanes(_is_single(colors | color) & (numbers & number == 0))
        for place in bits_of((groups | runs) & (1 << min(layout.count - start, WIDTH)) - 1):
            lane, index = 1 << place, start + place
            length, longer = layout.sizes[index] + 1, memory.set_numbers[index] | number
            is_group = groups & lane != 0 and length <= view.rules.colors
            if is_group or (runs & lane != 0 and layouts.fit_a_run(longer, length, view.rules)):
                layouts.add_to_set(layout, index, tile)
                memory.set_numbers[index] = longer
                memory.set_colors[index] |= color
                view.play[tile] += 1
                view.rack[tile] -= 1
                return True
    return False


@kernel
def _is_single(bits: Vector) -> Vector:
    """Mark the lanes with at most one bit."""
    return bits & bits - 1 == 0


@kernel
def _find_nearby(view: View, memory: Casual, wanted: Bag) -> int:
    """List in `memory.nearby` the sets with a joker, or a tile that could join a wanted one."""
    near = memory.near
    clear(near)
    for kind in range(ROW):
        near[kind] = 1
    low, high = tiles_held(wanted)
    for first, tiles in ((0, low & -1 << ROW), (CODES // 2, high)):
        for code in bits_of(tiles):
            tile = first + code
            for color in range(view.rules.colors):
                near[tile - tile % ROW + color] = 1
            for step in range(-2, 3):
                near[ROW * ((tile // ROW + step - 1) % view.rules.values + 1) + tile % ROW] = 1
    layout, count, first = view.new_layout, 0, 0
    for index in range(layout.count):
        first = first if layout.joined[index] else index
        touches = 0
        for place in range(layout.sizes[index]):
            touches |= near[layout.sets[index, place]]
        if touches and count < _MOST_NEARBY and (count == 0 or memory.nearby[count - 1] != first):
            memory.nearby[count] = first
            clear(memory.nearby_tiles[count])
            layouts.count_set(memory.nearby_tiles[count], layout, first, 1)
            count += 1
    return count


@kernel
def _pick_up(view: View, memory: Casual, chosen: int) -> None:
    """Pose the rack against the nearby sets whose bits are in `chosen`."""
    solver = view.solver
    copy(solver.rack, view.rack)
    if _solver_reads_sets(view):
        _sift(solver.old, view, memory, chosen, True)
        layouts.count_layout(solver.table, solver.old)
        return
    clear(solver.table)
    for index in bits_of(chosen):
        add(solver.table, memory.nearby_tiles[unsigned(index)], 1)


@kernel
def _solver_reads_sets(view: View) -> bool:
    return bool(view.rules.keeps_layout or view.rules.twist)


@kernel
def _sift(target: Layout, view: View, memory: Casual, chosen: int, wanted: bool) -> None:
    """Fill `target`, which may be the new layout itself, with the chosen sets or the others."""
    layout, is_chosen = view.new_layout, False
    count, target.count = layout.count, 0
    for index in range(count):
        if not layout.joined[index]:
            is_chosen = chosen != 0 and memory.nearby[lowest_bit(chosen)] == index
            chosen &= chosen - is_chosen
        if is_chosen == wanted:
            layouts.append_set(target, layout, index)
