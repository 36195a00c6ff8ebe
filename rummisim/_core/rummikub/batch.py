"""Playing many games and writing down how they went."""

import numpy as np
from numpy.typing import NDArray

from rummisim._core import batches
from rummisim._core.batches import held, receive
from rummisim._core.compiler.jit import Record, call_with, entry_point, kernel
from rummisim._core.compiler.structs import copy_record, struct
from rummisim._core.deck import DEALER
from rummisim._core.rules import MAX_PLAYERS, MAX_TILES
from rummisim._core.rummikub.game import GAME, Game, deal, show
from rummisim._core.rummikub.history import DISCARDED, PLAYED
from rummisim._core.rummikub.turns import CHOICE_NEEDED, LEGAL, step
from rummisim._core.rummikub.view import choose
from rummisim._core.solvers.question import LINK
from rummisim._core.tiles import jokers_in, size, value

Rows = NDArray[np.void]

IN_PYTHON = 0  # the address of a bot that Python runs
MAX_TURNS = 2 * MAX_TILES * MAX_PLAYERS  # every round but the last draws or plays a tile
NO_PLAY = -1  # in place of the sets that the easiest play takes apart

MOVE_ROW = struct(
    game=np.int64,
    turn=np.int16,
    seat=np.int8,
    had_opened=np.bool_,
    played=np.int16,
    available=np.int16,
    sets_apart=np.int16,
    easiest=np.int16,
    table_tiles=np.int16,
    techniques=np.int16,  # as bits
)
BATCH = struct(
    *batches.CONTROLS,
    fault=np.int64,
    mover=np.int64,  # the place in the lineup of the player to move
    views=(np.int64, MAX_PLAYERS),  # which view each of the lineup uses
    # Where moves are recorded: what watches each of the lineup, and the row that it fills in.
    watchers=(LINK, MAX_PLAYERS),
    move=MOVE_ROW,
    has_handicaps=np.bool_,
    dealers=(DEALER, MAX_PLAYERS),  # with handicaps, one for each turn of the rotation
    game=GAME,
)
GAME_ROW = struct(
    turns=np.int32,
    blocked=np.bool_,
    winner=np.int8,
    pool_left=np.int16,
    fingerprint=np.uint32,
    minutes=np.float32,
    fallbacks=np.int16,
)
PLAYER_ROW = struct(
    score=np.int32,
    rack_value=np.int32,
    dealt_jokers=np.int8,
    drawn_jokers=np.int8,
    tiles_left=np.int16,
    draws=np.int16,
    opening_turn=np.int16,
    place=np.int8,
    fined_draws=np.int16,
)
TURN_ROW = struct(
    game=np.int64,
    turn=np.int16,
    seat=np.int8,
    drew=np.bool_,
    played=np.int16,
    rack_size=np.int16,
    rack_value=np.int32,
    rack_jokers=np.int8,
    opened=np.bool_,
    pool_size=np.int16,
)
MoveRow = Record
Batch = Record
GameRow = Record
TurnRow = Record


@entry_point
def play_games(
    batch_row: Rows, views: Rows, games: Rows, players: Rows, turns: Rows, tiles: Rows, moves: Rows
) -> int:
    """Play until `games` is full, writing to those of the three logs that have any rows."""
    batch = batch_row[0]
    game = batch.game
    while not batch.stop:
        if batch.phase == batches.DEALING:
            if batch.games_written == len(games):
                return batches.FINISHED
            if _lacks_room(batch, turns, tiles, moves):
                return batches.LOG_FULL
            if batch.has_handicaps:
                copy_record(game.dealer, batch.dealers[batch.index % game.rules.players])
            deal(game, batch.seed, batch.index)
            batch.phase = batches.CHOOSING
            if batch.pauses:
                return batches.PAUSED

        shift = batch.index if batch.rotates else 0
        batch.mover = (game.state.public.seat + shift) % game.rules.players
        view = views[batch.views[batch.mover]]
        if batch.phase == batches.CHOOSING:
            if len(moves) > 0:
                _watch(batch)
            show(game, view)
            batch.phase = batches.MOVING
            if view.player.address == IN_PYTHON:
                return batches.NEEDS_MOVE
            choose(view)
        seat = game.state.public.seat
        batch.fault = step(game, view)
        if batch.fault != LEGAL:
            return batches.NEEDS_MOVE if batch.fault == CHOICE_NEEDED else batches.ILLEGAL_MOVE
        if len(moves) > 0:
            _watch(batch)
            copy_record(moves[batch.moves_written], batch.move)
            batch.moves_written += 1
        batch.phase = batches.CHOOSING
        if len(turns) > 0:
            _write_turn(turns[batch.turns_written], game, batch.index, seat)
            batch.turns_written += 1
        if game.state.over:
            if len(tiles) > 0:
                _write_tiles(batch, tiles)
            _write_game(games[batch.games_written], players[batch.games_written], game)
            batch.games_written += 1
            batch.index += batch.stride
            batch.phase = batches.DEALING
        if batch.pauses:
            return batches.PAUSED
    return batches.STOPPED


@kernel
def _lacks_room(batch: Batch, turns: Rows, tiles: Rows, moves: Rows) -> bool:
    return bool(
        0 < len(turns) < batch.turns_written + MAX_TURNS
        or 0 < len(tiles) < batch.tiles_written + MAX_TILES
        or 0 < len(moves) < batch.moves_written + MAX_TURNS
    )


@kernel
def _watch(batch: Batch) -> None:
    watcher, batch.move.game = batch.watchers[batch.mover], batch.index
    call_with(watcher.address, batch, watcher.memory)


@kernel
def _write_tiles(batch: Batch, rows: Rows) -> None:
    game, place = batch.game, 0
    batch.first_tile = batch.tiles_written
    for seat in range(game.rules.players):
        for _ in range(game.dealer.sizes[seat]):
            receive(batch, rows, seat, game.state.deck[place], 0)
            place += 1
    for index in range(game.state.history.count):
        event = game.state.history.events[index]
        if event.kind == PLAYED:
            held(batch, rows, event.seat, event.tile).played = event.turn
        elif event.kind != DISCARDED:  # which goes from the pool to the river
            receive(batch, rows, event.seat, event.tile, event.turn)


@kernel
def _write_turn(row: TurnRow, game: Game, index: int, seat: int) -> None:
    state = game.state
    public = state.public
    row.game, row.turn, row.seat = index, public.turns, seat
    row.drew, row.played = state.drawn >= 0, size(state.played)
    row.rack_size, row.rack_jokers = public.rack_sizes[seat], jokers_in(state.racks[seat])
    row.rack_value = value(state.racks[seat], game.rules.joker_penalty)
    row.opened, row.pool_size = public.opened[seat], public.pool_size


@kernel
def _write_game(row: GameRow, players: Rows, game: Game) -> None:
    state = game.state
    row.turns, row.blocked, row.winner = state.public.turns, state.blocked, state.winner
    row.pool_left, row.fingerprint = state.public.pool_size, state.fingerprint
    row.minutes, row.fallbacks = state.seconds / 60, state.fallbacks
    for seat in range(game.rules.players):
        player = players[seat]
        player.score, player.rack_value = state.scores[seat], state.rack_values[seat]
        player.dealt_jokers = state.dealt_jokers[seat]
        player.drawn_jokers = state.drawn_jokers[seat]
        player.tiles_left, player.draws = state.public.rack_sizes[seat], state.public.draws[seat]
        player.opening_turn = state.opening_turns[seat]
        player.place, player.fined_draws = state.public.places[seat], state.fined_draws[seat]
