"""A player whose habits lie between shedding everything and hoarding everything.

It finds its largest play, goes out with it if it can, and otherwise takes back what its habits say
to keep. It lets go of everything once the game is about to end.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.layouts import copy_layout
from rummisim._core.rules import MAX_COLORS, RIVER
from rummisim._core.rummikub.bots.simple import delays_opening
from rummisim._core.rummikub.view import View, is_last_turn, play_solved, pose, smallest_opened_rack
from rummisim._core.solvers.question import MOST_TILES, solve
from rummisim._core.tiles import CODES, ROW, Bag, clear, copy, drop_jokers, jokers_in, size

_HABITS = "joker", "keep_fourth", "hold", "hoard", "alarm", "pool", "wait"
SAVER = np.dtype([(name, np.int64) for name in _HABITS])
Saver = Record
# A joker is played at once; only to avoid a draw; only to open; or only to go out.
PLAY, RESERVE, KEEP, KEEP_FROM_START = range(4)


@entry_point
def saver(view: View, habits: Saver) -> None:
    held = size(view.rack)
    opened = pose(view, MOST_TILES).opened
    played = play_solved(view)
    if played == 0:
        return
    keeps_jokers = habits.joker != PLAY and jokers_in(view.play) > 0
    holds_all = (opened and held < habits.hoard) or delays_opening(view, habits.wait)
    keeps_some = keeps_jokers or holds_all or habits.keep_fourth != 0 or habits.hold != 0
    if not keeps_some or played == held or _lets_go(view, habits):
        # Spare the game asking for the table, unless the river's bot may yet add a Key.
        if view.solver.limits.active and opened and view.rules.draw != RIVER:
            copy_layout(view.new_layout, view.solver.layout)
            view.has_layout = True
        return
    if holds_all:
        clear(view.play)
        return
    if keeps_jokers:
        _keep_jokers(view, habits.joker >= (KEEP if opened else KEEP_FROM_START))
    if habits.keep_fourth or habits.hold:
        _keep_spare_tiles(view, habits.keep_fourth != 0, habits.hold)


@kernel
def _lets_go(view: View, habits: Saver) -> bool:
    if is_last_turn(view) or view.public.pool_size <= habits.pool:
        return True
    return bool(smallest_opened_rack(view) <= habits.alarm)


@kernel
def _keep_jokers(view: View, would_draw: bool) -> None:
    solver = pose(view, MOST_TILES)
    drop_jokers(solver.rack)
    if size(solver.rack) > 0 and solve(solver) > 0:
        copy(view.play, solver.played)
    elif would_draw:
        clear(view.play)


@kernel
def _keep_spare_tiles(view: View, keeps_fourth: bool, hold: int) -> None:
    """Take back, lowest first, tiles that the rest of the play can do without.

    Each saves a draw on a later turn, so the play never shrinks to nothing.
    """
    for tile in range(ROW, CODES):
        if view.play[tile] > 0 and size(view.play) > 1:
            is_fourth = keeps_fourth and _is_fourth(view.play, tile)
            if (is_fourth or hold > 0) and _plays_without(view, tile):
                hold -= not is_fourth


@kernel
def _is_fourth(play: Bag, tile: int) -> bool:
    """Say whether three other tiles of a play make a set that this one would lengthen."""
    in_group = in_run = 0
    for color in range(MAX_COLORS):
        in_group += play[tile - tile % ROW + color] > 0
    for other in range(tile, min(tile + 4 * ROW, CODES), ROW):
        in_run += play[other] > 0
    return max(in_group, in_run) >= 4


@kernel
def _plays_without(view: View, tile: int) -> bool:
    solver = pose(view, MOST_TILES)
    copy(solver.rack, view.play)
    solver.rack[tile] -= 1
    if solve(solver) < size(solver.rack):
        return False
    view.play[tile] -= 1
    return True
