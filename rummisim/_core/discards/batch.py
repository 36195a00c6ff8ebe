"""Playing many deals and writing down how they went."""

import numpy as np
from numpy.typing import NDArray

from rummisim._core import batches
from rummisim._core.batches import held, receive
from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, call, entry_point, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.discards import deals
from rummisim._core.discards.boards import LINE, VALUES, Rack, jokers_in, load, size, without
from rummisim._core.discards.scores import rack_value, score
from rummisim._core.discards.views import DISCARD, IN_PYTHON, NO_DRAW, OKEY_101, SEATS, distance_of
from rummisim._core.tiles import FALSE_JOKER, ROW

Rows = NDArray[np.void]

MAX_ARRIVALS = deals.TILES + 3 * deals.MAX_TURNS  # a turn draws a tile and may free two jokers

BATCH = struct(
    *batches.CONTROLS,
    decide=np.int64,  # the address of the built-in players
    lineup=(np.int64, SEATS),
    game=deals.GAME,
)
TURN_ROW = struct(
    game=np.int64,
    turn=np.int16,
    seat=np.int8,
    took=np.bool_,
    played=np.int16,
    rack_size=np.int16,
    rack_value=np.int32,
    rack_jokers=np.int8,
    distance=np.int8,
    opened=np.bool_,
    pool_size=np.int16,
)


@entry_point
def play_games(batch_row: Rows, games: Rows, players: Rows, turns: Rows, tiles: Rows) -> int:
    """Play until `games` is full, writing to those of the two logs that have any rows."""
    batch = batch_row[0]
    game, view = batch.game, batch.game.seen
    while not batch.stop:
        if batch.phase == batches.DEALING:
            if batch.games_written == len(games):
                return batches.FINISHED
            if 0 < len(turns) < batch.turns_written + deals.MAX_TURNS:
                return batches.LOG_FULL
            if 0 < len(tiles) < batch.tiles_written + MAX_ARRIVALS:
                return batches.LOG_FULL
            deals.deal(game, batch.seed, batch.index)
            if len(tiles) > 0:
                batch.first_tile = batch.tiles_written
                for seat in range(view.rules.players):
                    _receive_all(batch, tiles, seat, load(game.racks[seat]), 0)
            batch.phase = batches.CHOOSING
        elif batch.phase == batches.CHOOSING:
            shift = batch.index if batch.rotates else 0
            view.strategy = batch.lineup[(view.seat + shift) % view.rules.players]
            batch.phase = batches.MOVING
            if view.strategy == IN_PYTHON:
                return batches.NEEDS_MOVE
            call(batch.decide, view)
        elif game.over:
            _write_game(games, players, batch.games_written, game)
            batch.games_written, batch.index = batch.games_written + 1, batch.index + batch.stride
            batch.phase = batches.DEALING
        elif batch.phase == batches.PASSING:
            deals.pass_turn(game)
            batch.phase = batches.CHOOSING
        elif not view.has_drawn:
            deals.draw(game)
            batch.phase = batches.PASSING if game.over else batches.CHOOSING
        else:
            deals.meld_and_discard(game)
            batch.phase = batches.PASSING
            if len(turns) > 0:
                _write_turn(turns[batch.turns_written], game, batch.index)
                batch.turns_written += 1
            if len(tiles) > 0:
                _write_turns_tiles(batch, tiles)
        if batch.pauses and batch.phase in (batches.CHOOSING, batches.PASSING):
            return batches.PAUSED
    return batches.STOPPED


@kernel
def _write_turn(row: Record, game: Record, index: int) -> None:
    view = game.seen
    rack = load(game.racks[view.seat])
    row.game, row.turn, row.seat = index, view.turns, view.seat
    row.took, row.played = view.source == DISCARD, size(load(game.played))
    row.rack_size, row.rack_jokers = size(rack), jokers_in(rack)
    row.rack_value = rack_value(view.rules, rack)
    row.distance = distance_of(view, view.seat, rack, size(rack))
    row.opened, row.pool_size = view.opened[view.seat], view.pool_size


@kernel
def _write_turns_tiles(batch: Record, rows: Rows) -> None:
    view = batch.game.seen
    seat, turn = view.seat, view.turns
    if view.source != NO_DRAW:
        _receive_all(batch, rows, seat, (1 << view.drawn, 0), turn)
    _receive_all(batch, rows, seat, without(load(view.rest), load(view.rack)), turn)  # jokers freed
    for board in load(batch.game.played):
        for bit in bits_of(board):
            held(batch, rows, seat, _to_code(bit)).played = turn
    held(batch, rows, seat, _to_code(view.discard)).discarded = turn


@kernel
def _receive_all(batch: Record, rows: Rows, seat: int, tiles: Rack, turn: int) -> None:
    view = batch.game.seen
    okey = view.marker // LINE * LINE + view.marker % LINE % VALUES + 1
    for board in tiles:
        for bit in bits_of(board):
            row = receive(batch, rows, seat, _to_code(bit), turn)
            if bit == okey and view.rules.game <= OKEY_101:
                row.tile = FALSE_JOKER


@kernel
def _to_code(bit: int) -> int:
    return ROW * (bit % LINE) + bit // LINE


@kernel
def _write_game(games: Rows, players: Rows, place: int, game: Record) -> None:
    score(game)
    game.row.turns, game.row.pool_left = game.seen.turns, game.seen.pool_size
    games[place] = game.row
    for seat in range(game.seen.rules.players):
        players[place, seat] = game.players[seat]
