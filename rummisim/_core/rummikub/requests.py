"""Answering what a user's bot asks about a packed view, and stepping a packed game.

The work is done at a *desk*, which is made ready for some rules and one player. A kernel that
returns a length has packed its answer in the desk's `buffer`. Python passes each record as a row
of one, for the reason that `record_of` gives.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.compiler.structs import copy_record, record_of, struct
from rummisim._core.layouts import copy_layout
from rummisim._core.randomness import uniform
from rummisim._core.rummikub import packed as packing
from rummisim._core.rummikub.game import GAME, deal, show
from rummisim._core.rummikub.history import copy_as_seen
from rummisim._core.rummikub.packed import PACK, UNPACK, Packed
from rummisim._core.rummikub.turns import LEGAL, oblige, step
from rummisim._core.rummikub.view import NO_KEY, VIEW, View, choose, play_solved, pose
from rummisim._core.solvers.question import MOST_TILES, clear_table, sees_layout, solve_unlimited
from rummisim._core.solvers.tidy_layout import lay_out
from rummisim._core.tiles import CODES, Bag, copy, drop_jokers, size

DESK = struct(
    length=np.int64,  # of the answer to `consult`
    stream=(np.uint8, 8),
    buffer=(np.uint8, packing.ROOM),
    game=GAME,
    seen=VIEW,
)
Desk = Record


# Views


@entry_point
def pack_view(view_row: Record, buffer: Packed) -> int:
    return packing.copy_view(record_of(view_row), buffer, PACK)


@entry_point
def unpack_view(desk_row: Record, packed: Packed) -> None:
    desk = record_of(desk_row)
    packing.copy_view(desk.seen, packed, UNPACK)
    _show_again(desk)


@kernel
def _show_again(desk: Desk) -> None:
    """Pass the view through the desk's game, so that its turn begins as any other does."""
    view, state = desk.seen, desk.game.state
    seat = view.public.seat
    copy_record(state.public, view.public)
    copy(state.racks[seat], view.rack)
    copy_as_seen(state.history, view.history, seat)
    copy_layout(desk.game.layout, view.layout)
    state.randoms[seat] = view.random.state
    show(desk.game, view)


@entry_point
def next_number(desk_row: Record, stream: Packed) -> float:
    desk = record_of(desk_row)
    packing.copy_stream(desk.seen, stream, UNPACK)
    number = uniform(desk.seen.random)
    packing.copy_stream(desk.seen, stream, PACK)
    return number


@entry_point
def solve_view(
    desk_row: Record, packed: Packed, offered: Packed, objective: int, hold_jokers: bool, take: int
) -> int:
    """Pack the best play of the tiles `offered`, after taking so many tiles from the river."""
    desk = record_of(desk_row)
    unpack_view(desk, packed)
    view = desk.seen
    solver = pose(view, objective)
    packing.copy_part(solver.rack, CODES, offered, 0, UNPACK)
    if hold_jokers:
        drop_jokers(solver.rack)
    key = view.public.river_size - take
    if take:
        solver.rack[view.public.river[key]] += 1
        solver.forced[view.public.river[key]] = 1
    played = play_solved(view)
    view.key = key if take and played else NO_KEY
    exact = not solver.inexact
    _lay_out_while_recalled(view)
    return packing.pack_move(view, desk.buffer, exact)


@entry_point
def ask_player(desk_row: Record, packed: Packed, stream: Packed) -> int:
    """Pack the move of the desk's player, which draws its random numbers from `stream`."""
    desk = record_of(desk_row)
    view = desk.seen
    packing.copy_view(view, packed, UNPACK)
    packing.copy_stream(view, stream, UNPACK)
    _show_again(desk)
    choose(view)
    oblige(desk.game, view)
    if desk.game.tracks_layout:
        lay_out_move(view)
    packing.copy_stream(view, stream, PACK)
    return packing.pack_move(view, desk.buffer, True)


@entry_point
def consult(view: View, desk: Desk) -> None:
    """Ask the desk's player about a view that is in use, as a compiled bot does."""
    packing.copy_view(view, desk.buffer, PACK)
    packing.copy_stream(view, desk.stream, PACK)
    desk.length = ask_player(desk, desk.buffer, desk.stream)
    packing.copy_stream(view, desk.stream, UNPACK)


@kernel
def _lay_out_while_recalled(view: View) -> None:
    """Some solvers can show the table of a play only during the turn in which they found it."""
    if view.rules.twist or sees_layout(view.solver) or view.report[0].fell_back:
        lay_out_move(view)


@kernel
def lay_out_move(view: View) -> None:
    if size(view.play) > 0 and not view.has_layout:
        opened = view.public.opened[view.public.seat] != 0
        report = view.report[0]
        fell_back, is_wary = report.fell_back, report.is_wary
        lay_out(view.new_layout, view.layout, view.play, opened, view.solver)
        # A run might skip this step, so it must not count.
        report.fell_back, report.is_wary = fell_back, is_wary
        view.has_layout = True


@entry_point
def pack_play(desk_row: Record, play: Bag, key: int) -> int:
    """Pack a play that the desk's solver has found in this turn."""
    desk = record_of(desk_row)
    view = desk.seen
    copy(view.play, play)
    view.key, view.has_layout = key, False
    _lay_out_while_recalled(view)
    return packing.pack_move(view, desk.buffer, True)


@entry_point
def unpack_new_table(desk_row: Record, packed: Packed, move: Packed) -> None:
    desk = record_of(desk_row)
    unpack_view(desk, packed)
    packing.unpack_move(desk.seen, move)
    lay_out_move(desk.seen)


@entry_point
def splits(view_row: Record, tiles: Bag) -> bool:
    view = record_of(view_row)
    solver = pose(view, MOST_TILES)
    clear_table(solver)
    copy(solver.rack, tiles)
    copy(solver.forced, tiles)
    solver.opened = True
    return solve_unlimited(solver) == size(tiles)


@entry_point
def set_move(view_row: Record, move: Packed, stream: Packed) -> None:
    """Write down a move that was found for this very view, and so needs no judging."""
    view = record_of(view_row)
    packing.unpack_move(view, move)
    packing.copy_stream(view, stream, UNPACK)
    view.is_judged = False


# Games


@entry_point
def pack_game(game_row: Record, buffer: Packed) -> int:
    return packing.copy_game(record_of(game_row), buffer, PACK)


@entry_point
def deal_game(game_row: Record, seed: int, index: int) -> None:
    deal(record_of(game_row), seed, index)


@entry_point
def show_game(desk_row: Record, packed: Packed) -> int:
    """Unpack a game, and pack the view of the seat to move."""
    desk = record_of(desk_row)
    packing.copy_game(desk.game, packed, UNPACK)
    show(desk.game, desk.seen)
    return packing.copy_view(desk.seen, desk.buffer, PACK)


@entry_point
def step_game(desk_row: Record) -> tuple[int, int]:
    """Return the outcome of `step`, and if the move was made, the length of the packed game."""
    desk = record_of(desk_row)
    fault = step(desk.game, desk.seen)
    return fault, packing.copy_game(desk.game, desk.buffer, PACK) if fault == LEGAL else 0
