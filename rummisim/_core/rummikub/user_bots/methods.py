"""The methods of a compiled bot's view."""

from functools import wraps
from inspect import signature
from typing import Any

import numpy as np
from numba.core import types
from numba.core.errors import TypingError
from numba.extending import overload, overload_method, register_jitable

from rummisim._core.compiler.jit import Record, call_with
from rummisim._core.layouts import copy_layout
from rummisim._core.randomness import uniform
from rummisim._core.rules import MAX_TILES
from rummisim._core.rummikub import packed, requests
from rummisim._core.rummikub.game import set_oversights
from rummisim._core.rummikub.requests import Desk
from rummisim._core.rummikub.user_bots import memory
from rummisim._core.rummikub.user_bots.memory import desk_address, desk_at, memory_at
from rummisim._core.rummikub.user_bots.values import TILE, method, present, unwrap
from rummisim._core.rummikub.user_bots.view import MOVE, ViewType, as_move, played_by
from rummisim._core.rummikub.user_moves import list_moves
from rummisim._core.rummikub.view import NO_KEY, View, count_unseen, pose
from rummisim._core.solvers.question import BLIND_TURNS, MOST_POINTS, MOST_TILES, sees_layout, solve
from rummisim._core.tiles import CODES, Bag, add, copy, drop_jokers, size

_SUPPOSITIONS = "rack", "table", "opened"
_LIMITS = "sets", "miss", "tiles", "blind", "blind_turns", "without"


@overload_method(ViewType, "ask", strict=False)
def _ask(view: Any, strategy: Any) -> Any:
    def ask(view: Any, strategy: Any) -> Any:
        record = unwrap(view)
        address = desk_address(record, strategy)
        call_with(memory_at(record.player.memory).consult, record, address)
        desk = desk_at(address)
        return as_move((view, desk.buffer[: desk.length].copy(), record.rack[:], True))

    return ask if isinstance(strategy, types.UnicodeType) else None


def _candidates(view: Any) -> Any:
    record = unwrap(view)
    moves = memory_at(record.player.memory).moves
    listed = []
    list_moves(record, moves)
    for index, key in enumerate(moves.keys[: moves.count]):
        move = _packed(moves.plays[index], 0 if key == NO_KEY else record.public.river_size - key)
        listed.append(as_move((view, move, record.rack[:], True)))
    return listed


def _splits(view: Any, tiles: Any) -> bool:
    return requests.splits(unwrap(view), _bag_of(unwrap(view), tiles))


method(ViewType, "candidates", _candidates)
method(ViewType, "splits", _splits)
method(ViewType, "random", lambda view: uniform(unwrap(view).random))


def _solver(is_real: bool, is_limited: bool) -> Any:
    """Return `view.solve` for one kind of call. The compiler drops the branches ruled out."""
    keeps_table = is_limited and is_real  # which only the solver that found the play can lay out

    def solve_view(
        view: Any,
        objective: Any = "tiles",
        hold: Any = None,
        hold_jokers: Any = False,
        take: Any = None,
        sets: Any = None,
        miss: Any = None,
        tiles: Any = None,
        blind: Any = None,
        blind_turns: Any = None,
        without: Any = None,
        rack: Any = None,
        table: Any = None,
        opened: Any = None,
    ) -> Any:
        asked = unwrap(view)
        if is_limited:
            asked = _copy_at(asked, _limited_desk(without))
            _set_limits(asked, sets, miss, tiles, blind, blind_turns)
        elif not is_real:
            asked = _copy_at(asked, memory.OWN_DESK)
        if not is_real:
            _suppose(asked, rack, table, opened)
        move = _best_play(asked, objective, hold, hold_jokers, take)
        if keeps_table:
            desk = desk_at(desk_address(unwrap(view), _limited_desk(without)))
            move = _with_table(desk, move)
        return as_move((view, move, asked.rack.copy(), is_real))

    return solve_view


@overload_method(ViewType, "solve", strict=False)
@wraps(_solver(True, False))  # from which numba reads the parameters
def _solve(*args: Any, **keywords: Any) -> Any:
    kinds = signature(_solve).bind(*args, **keywords).arguments
    given = {name for name, kind in kinds.items() if not _is_absent(kind)}
    return _solver(given.isdisjoint(_SUPPOSITIONS), not given.isdisjoint(_LIMITS))


def _is_absent(kind: Any) -> bool:
    return kind in (None, types.none) or isinstance(kind, types.Omitted)


@register_jitable
def _best_play(view: View, objective: str, hold: Any, hold_jokers: bool, take: Any) -> Any:
    if objective != "tiles" and objective != "points":
        raise ValueError("unknown objective; the choices are tiles, points")
    solver = pose(view, MOST_TILES if objective == "tiles" else MOST_POINTS)
    if not take_out(solver.rack, hold):
        raise ValueError("cannot hold back tiles that are not all on the rack")
    if hold_jokers:
        drop_jokers(solver.rack)
    taken = 0
    if take is not None:
        if not 1 <= take <= view.public.river_size:
            raise ValueError("take must be from 1 to the number of tiles in the river")
        taken, key = take, view.public.river[view.public.river_size - take]
        solver.rack[key] += 1
        solver.forced[key] = 1
    played = solve(solver)
    move = _packed(solver.played, taken if played else 0)
    move[packed.INEXACT] = solver.inexact
    return move


@register_jitable
def _packed(play: Bag, taken: int) -> Any:
    move = np.zeros(packed.TABLE, np.uint8)
    copy(move[:CODES].view(np.int8), play)
    move[packed.TAKES] = taken
    return move


@register_jitable
def _copy_at(view: View, name: str) -> Record:
    """Return a copy of the view at a desk, whose solver's finds stay apart from the bot's own."""
    desk = desk_at(desk_address(view, name))
    packed.copy_view(view, desk.buffer, packed.PACK)
    requests.unpack_view(desk, desk.buffer)
    desk.seen.solver.limits.roll = view.solver.limits.roll
    return desk.seen


@register_jitable
def _limited_desk(without: Any) -> str:
    """Name a desk whose limits can be set. Python reads the techniques, as part of a strategy."""
    if without is None:
        return memory.LIMITED_DESK
    return "greedy(sets=0, without=" + without + ")"  # type: ignore[no-any-return]


@register_jitable
def _set_limits(view: View, sets: Any, miss: Any, tiles: Any, blind: Any, blind_turns: Any) -> None:
    limits = view.solver.limits
    limits.sets = MAX_TILES if sets is None else sets
    limits.miss = 0 if miss is None else miss
    limits.tiles = MAX_TILES if tiles is None else tiles
    limits.blind = 0 if blind is None else blind
    limits.blind_turns = BLIND_TURNS if blind_turns is None else blind_turns
    if not (0 <= limits.blind <= 1 and limits.blind_turns >= 1):
        raise ValueError("blind must be from 0 to 1, and blind_turns at least 1")
    if limits.sets < 0 or limits.tiles < 1 or not 0 <= limits.miss <= 1:
        raise ValueError("sets must be at least 0, tiles at least 1, and miss from 0 to 1")
    is_binding = limits.sets < MAX_TILES or limits.tiles < MAX_TILES or limits.miss > 0
    is_binding |= limits.blind > 0 or limits.without != 0
    limits.active = is_binding or view.rules.turn_seconds > 0


@register_jitable
def _with_table(desk: Desk, move: Any) -> Any:
    packed.unpack_move(desk.seen, move)
    requests.lay_out_move(desk.seen)
    return desk.buffer[: packed.pack_move(desk.seen, desk.buffer, move[packed.INEXACT] == 0)].copy()


@register_jitable
def _suppose(view: View, rack: Any, table: Any, opened: Any) -> None:
    solver, box = view.solver, _box(view)
    if rack is not None:
        copy(view.rack, _bag_of(view, rack))
    if table is not None:
        copy(view.public.table, _bag_of(view, table))
        solver.wants_sets, view.layout.count = sees_layout(solver), 0
        splits = requests.splits(view, view.public.table)
        if splits and solver.wants_sets and size(view.public.table) > 0:
            copy_layout(view.layout, solver.layout)
        solver.wants_sets = False
        if not splits:
            raise ValueError("the table's tiles do not split into sets")
    if opened is not None:
        view.public.opened[view.public.seat] = opened or view.rules.starts_opened != 0
        set_oversights(view, solver.limits.oversight_key)
    add(box, view.rack, -1)
    add(box, view.public.table, -1)
    if box.min() < 0:
        raise ValueError("the rack and the table hold more of a tile than the box does")


@register_jitable
def _box(view: View) -> Bag:
    count_unseen(view)
    box = view.unseen.copy()
    add(box, view.rack, 1)
    add(box, view.public.table, 1)
    for tile in view.public.river[: view.public.river_size]:
        box[tile] += 1
    return box  # type: ignore[no-any-return]


@register_jitable
def _bag_of(view: View, tiles: Any) -> Bag:
    box = _box(view)
    left = box.copy()
    if not take_out(left, tiles):
        raise ValueError("there are more of these tiles than the box holds")
    add(box, left, -1)
    return box  # type: ignore[no-any-return]


def take_out(bag: Bag, tiles: Any) -> bool:
    """Take None, a tile, tiles, sets or a move's tiles from a bag. Say whether it had them all."""
    raise TypeError("for compiled code only")


@overload(take_out, strict=False)
def _take_by_type(bag: Any, tiles: Any) -> Any:
    def take_tile(bag: Any, tiles: Any) -> bool:
        code = unwrap(tiles)
        # A bot that reads past the end of its own list can come up with any code at all.
        if not 0 <= code < CODES or bag[code] == 0:
            return False
        bag[code] -= 1
        return True

    def take_move(bag: Any, tiles: Any) -> bool:
        add(bag, played_by(unwrap(tiles)), -1)
        return bool(bag.min() >= 0)

    def take_each(bag: Any, tiles: Any) -> bool:
        for each in tiles:
            if not take_out(bag, each):
                return False
        return True

    if _is_absent(tiles) or tiles == types.Tuple(()):
        return lambda bag, tiles: True
    if isinstance(tiles, types.Optional):
        return lambda bag, tiles: tiles is None or take_out(bag, present(tiles))
    if tiles == TILE:
        return take_tile
    if tiles == MOVE:
        return take_move
    if holds_tiles(tiles) or holds_tiles(getattr(tiles, "dtype", None)):
        return take_each
    raise TypingError(f"expected tiles such as those of view.rack, got {tiles}")


def holds_tiles(kind: Any) -> bool:
    return isinstance(kind, types.IterableType) and getattr(kind, "dtype", None) == TILE
