"""Games, views and moves as short strings of bytes, which Python can keep, compare and pickle.

A record is mostly room for the largest box, so only the parts in use are packed. Each format is
written down once, as a kernel that copies either way: to the bytes if `packs`, else from them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic

from rummisim._core.compiler.jit import kernel
from rummisim._core.layouts import Layout
from rummisim._core.randomness import RANDOM
from rummisim._core.rules import MAX_PLAYERS, MAX_TILES
from rummisim._core.rummikub.game import GAME, STATE, Game
from rummisim._core.rummikub.history import EVENT, History
from rummisim._core.rummikub.view import NO_KEY, PUBLIC, View
from rummisim._core.tiles import BAG, CODES

Packed = Any  # bytes, a bytearray or an array of bytes

PACK, UNPACK = True, False
ROOM = GAME.itemsize  # more than any of them needs

# How a packed game and a packed view begin, for Python to read in place.
_STATE_FIELDS: Any = STATE.fields
_HEAD_FIELDS: Any = {name: field for name, field in _STATE_FIELDS.items() if name != "history"}
GAME_HEAD = np.dtype(_HEAD_FIELDS)
VIEW_HEAD = np.dtype([("rack", *BAG), ("random", RANDOM), ("public", PUBLIC), ("events", np.int64)])
assert GAME_HEAD.itemsize <= _STATE_FIELDS["history"][1], "the history must end a state"

_WORD, _SHORT = 8, 2
_GAME_HEAD_BYTES, _PUBLIC_BYTES, _EVENT_BYTES = GAME_HEAD.itemsize, PUBLIC.itemsize, EVENT.itemsize


def _copy(context: Any, part: Any, count: Any, packed: Any, place: Any, packs: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def start_of(kind: Any, value: Any) -> Any:
            if not isinstance(kind, types.Record):
                value = context.make_array(kind)(context, builder, value).data
            return builder.bitcast(value, cgutils.voidptr_t)

        ours, theirs = start_of(part, args[0]), builder.gep(start_of(packed, args[2]), [args[3]])
        target = builder.select(args[4], theirs, ours)
        cgutils.raw_memmove(builder, target, builder.select(args[4], ours, theirs), args[1], 1)
        return builder.add(args[3], args[1])

    return types.int64(part, types.int64, packed, types.int64, types.boolean), emit


# Copies the first `count` bytes of a record or array to or from `packed[place:]`, and returns the
# place that follows. So does each kernel below.
copy_part: Callable[[Any, int, Packed, int, bool], int] = intrinsic(_copy)


@kernel
def copy_table(layout: Layout, packed: Packed, place: int, packs: bool) -> int:
    place = copy_part(layout, _WORD, packed, place, packs)  # the count of sets
    for column in (layout.sizes, layout.joined, layout.vertical):
        place = copy_part(column, layout.count, packed, place, packs)
    for wide_column in (layout.x, layout.y, layout.crossed):
        place = copy_part(wide_column, _SHORT * layout.count, packed, place, packs)
    for index in range(layout.count):
        place = copy_part(layout.sets[index], layout.sizes[index], packed, place, packs)
        place = copy_part(layout.means[index], layout.sizes[index], packed, place, packs)
    return place


@kernel
def _copy_history(history: History, packed: Packed, place: int, packs: bool) -> int:
    place = copy_part(history, _WORD, packed, place, packs)  # the count of events
    return copy_part(history.events, _EVENT_BYTES * history.count, packed, place, packs)


@kernel
def copy_game(game: Game, packed: Packed, packs: bool) -> int:
    place = copy_part(game.state, _GAME_HEAD_BYTES, packed, 0, packs)
    place = _copy_history(game.state.history, packed, place, packs)
    # A draw consults the deal about jokers that wait in the pool, and scoring about handicaps.
    place = copy_part(game.dealer.joker_draws, _WORD * MAX_PLAYERS, packed, place, packs)
    place = copy_part(game.dealer.fixed, MAX_TILES, packed, place, packs)
    place = copy_part(game.dealer.openings, _WORD * MAX_PLAYERS, packed, place, packs)
    return copy_table(game.layout, packed, place, packs)


@kernel
def copy_view(view: View, packed: Packed, packs: bool) -> int:
    place = copy_part(view.rack, CODES, packed, 0, packs)
    place = copy_part(view.random, _WORD, packed, place, packs)
    place = copy_part(view.public, _PUBLIC_BYTES, packed, place, packs)
    place = _copy_history(view.history, packed, place, packs)
    return copy_table(view.layout, packed, place, packs)


@kernel
def copy_stream(view: View, packed: Packed, packs: bool) -> None:
    copy_part(view.random, _WORD, packed, 0, packs)


# A packed move is the bag that it plays, five flags, how many tiles it takes from the river, and
# any table that it leaves.
FAILS, HAS_TABLE, INEXACT, FELL_BACK, IS_WARY, TAKES, TABLE = range(CODES, CODES + 7)


@kernel
def pack_move(view: View, packed: Packed, exact: bool) -> int:
    copy_part(view.play, CODES, packed, 0, PACK)
    packed[FAILS], packed[HAS_TABLE] = view.fails, view.has_layout
    packed[INEXACT] = not exact or view.report[0].fell_back
    packed[FELL_BACK], packed[IS_WARY] = view.report[0].fell_back, view.report[0].is_wary
    packed[TAKES] = 0 if view.key == NO_KEY else view.public.river_size - view.key
    return copy_table(view.new_layout, packed, TABLE, PACK) if view.has_layout else TABLE


@kernel
def unpack_move(view: View, packed: Packed) -> None:
    copy_part(view.play, CODES, packed, 0, UNPACK)
    view.fails, view.has_layout = packed[FAILS] != 0, packed[HAS_TABLE] != 0
    view.report[0].fell_back |= packed[FELL_BACK] != 0
    view.report[0].is_wary |= packed[IS_WARY] != 0
    view.key = view.public.river_size - np.int64(packed[TAKES]) if packed[TAKES] else NO_KEY
    if view.has_layout:
        copy_table(view.new_layout, packed, TABLE, UNPACK)
