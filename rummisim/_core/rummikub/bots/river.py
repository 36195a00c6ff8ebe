"""The river game's two decisions, for any built-in player: whether to take, and what to keep.

The player itself is asked what it would play with each Key on its rack, so it keeps its habits.
Its answers are weighed by the *burden* that they leave: tiles that could go next turn count
little, and tiles that are stuck count fully.
"""

from rummisim._core.compiler.jit import Record, call_with, entry_point, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import LAYOUT, copy_layout
from rummisim._core.rummikub.bots.expert import outs
from rummisim._core.rummikub.view import NO_KEY, View, count_unseen, play_solved, pose
from rummisim._core.solvers.question import ANY_PLAY, LINK, MOST_TILES, solve
from rummisim._core.tiles import BAG, ROW, add, clear, copy, size

_REACH = 6  # Keys considered, from the right
# Burdens, in tenths of a stuck tile.
_HELD, _STUCK, _DRAWN = 2, 8, 7
_UNKNOWN = -1

WEIGHER = struct(player=LINK, own_rack=BAG, best_play=BAG, best_layout=LAYOUT)
Weigher = Record
TILE_KEEPER = struct(known=BAG)
TileKeeper = Record


@entry_point
def weigh_river(view: View, memory: Weigher) -> None:
    public = view.public
    copy(memory.own_rack, view.rack)
    call_with(memory.player.address, view, memory.player.memory)
    played, end = size(view.play), public.river_size
    if played == size(memory.own_rack):
        return
    has_layout = _set_aside(view, memory)
    best_key, least = NO_KEY, _UNKNOWN
    for key in range(end - 1, max(0, end - _REACH) - 1, -1):
        if not _plays_key(view, memory, key):
            continue
        if least == _UNKNOWN:
            draws = played == 0 and public.pool_size > 0
            least = _burden(view, memory, end, played) + _DRAWN * draws
        burden = _burden(view, memory, key, size(view.play))
        if burden < least:
            best_key, least, has_layout = key, burden, _set_aside(view, memory)
    copy(view.rack, memory.own_rack)
    copy(view.play, memory.best_play)
    view.key, view.has_layout = best_key, has_layout
    if has_layout:
        copy_layout(view.new_layout, memory.best_layout)


@kernel
def _set_aside(view: View, memory: Weigher) -> bool:
    copy(memory.best_play, view.play)
    if view.has_layout:
        copy_layout(memory.best_layout, view.new_layout)
    return bool(view.has_layout)


@kernel
def _plays_key(view: View, memory: Weigher, key: int) -> bool:
    """Make the player's play with this Key the move, if it has one."""
    public, tile = view.public, view.public.river[key]
    copy(view.rack, memory.own_rack)
    view.rack[tile] += 1
    solver = pose(view, ANY_PLAY)
    solver.forced[tile] = 1
    if solve(solver) == 0:
        return False
    clear(view.play)
    view.has_layout = False
    end, public.river_size = public.river_size, key  # or the Key would be seen twice
    call_with(memory.player.address, view, memory.player.memory)
    public.river_size = end
    if view.play[tile] == 0 and size(view.play) > 0 and not view.has_layout:
        view.play[tile] = 1  # it is willing to play, so try its play with the Key as well
        copy(pose(view, MOST_TILES).rack, view.play)
        copy(solver.forced, view.play)
        play_solved(view)
    return bool(view.play[tile] > 0)


@kernel
def _burden(view: View, memory: Weigher, key: int, played: int) -> int:
    """Weigh the rack that is left after taking the river from `key` and playing so many tiles."""
    solver = pose(view, MOST_TILES)
    copy(solver.rack, memory.own_rack)
    for place in range(key, view.public.river_size):
        solver.rack[view.public.river[place]] += 1
    held = size(solver.rack)
    solver.opened |= played > 0
    stuck = held - max(played, solve(solver)) if held > played else 0
    return _HELD * (held - played) + _STUCK * stuck


@entry_point
def keep_better_tile(view: View, memory: TileKeeper) -> None:
    count_unseen(view)
    copy(memory.known, view.rack)
    if view.public.opened[view.public.seat]:
        add(memory.known, view.public.table, 1)
    view.keeps = _promise(view, memory, view.offered[1]) > _promise(view, memory, view.offered[0])


@kernel
def _promise(view: View, memory: TileKeeper, tile: int) -> tuple[int, int, int]:
    """Rank a tile: jokers, then tiles that can be played, then by outs, then by number."""
    if tile < ROW:
        return 2, 0, 0
    solver = pose(view, ANY_PLAY)
    solver.rack[tile] += 1
    solver.forced[tile] = 1
    # High numbers help to open, and cost more afterwards.
    number = -(tile // ROW) if solver.opened else tile // ROW
    return int(solve(solver) > 0), outs(view, tile, memory.known), number
