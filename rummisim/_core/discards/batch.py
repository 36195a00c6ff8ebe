"""Playing many deals and writing down how they went."""

import numpy as np
from numpy.typing import NDArray

from rummisim._core.batches import (
    CHOOSING,
    CONTROLS,
    DEALING,
    FINISHED,
    MOVING,
    NEEDS_MOVE,
    PASSING,
    PAUSED,
    STOPPED,
    TURNS_FULL,
)
from rummisim._core.compiler.jit import Record, call, entry_point, kernel
from rummisim._core.discards.boards import jokers_in, load, size
from rummisim._core.discards.game import (
    GAME,
    MAX_TURNS,
    deal,
    draw,
    meld_and_discard,
    pass_turn,
)
from rummisim._core.discards.scores import rack_value, score
from rummisim._core.discards.view import DISCARD, IN_PYTHON, SEATS, distance_of

Rows = NDArray[np.void]

BATCH = np.dtype(
    [
        *CONTROLS,
        ("decide", np.int64),  # the address of the built-in players
        ("lineup", np.int64, (SEATS,)),
        ("game", GAME),
    ],
    align=True,
)
TURN_ROW = np.dtype(
    [
        ("game", np.int64),
        ("turn", np.int16),
        ("seat", np.int8),
        ("took", np.bool_),
        ("played", np.int16),
        ("rack_size", np.int16),
        ("rack_value", np.int32),
        ("rack_jokers", np.int8),
        ("distance", np.int8),
        ("opened", np.bool_),
        ("pool_size", np.int16),
    ],
    align=True,
)


@entry_point
def play_games(batch_row: Rows, games: Rows, players: Rows, turns: Rows) -> int:
    """Play until `games` is full. Turns are written only if `turns` has any rows."""
    batch = batch_row[0]
    game, view = batch.game, batch.game.seen
    while not batch.stop:
        if batch.phase == DEALING:
            if batch.games_written == len(games):
                return FINISHED
            if len(turns) > 0 and batch.turns_written + MAX_TURNS > len(turns):
                return TURNS_FULL
            deal(game, batch.seed, batch.index)
            batch.phase = CHOOSING
        elif batch.phase == CHOOSING:
            shift = batch.index if batch.rotates else 0
            view.strategy = batch.lineup[(view.seat + shift) % view.rules.players]
            batch.phase = MOVING
            if view.strategy == IN_PYTHON:
                return NEEDS_MOVE
            call(batch.decide, view)
        elif game.over:
            _write_game(games, players, batch.games_written, game)
            batch.games_written, batch.index = batch.games_written + 1, batch.index + batch.stride
            batch.phase = DEALING
        elif batch.phase == PASSING:
            pass_turn(game)
            batch.phase = CHOOSING
        elif not view.has_drawn:
            draw(game)
            batch.phase = PASSING if game.over else CHOOSING
        else:
            meld_and_discard(game)
            batch.phase = PASSING
            if len(turns) > 0:
                _write_turn(turns[batch.turns_written], game, batch.index)
                batch.turns_written += 1
        if batch.pauses and batch.phase in (CHOOSING, PASSING):
            return PAUSED
    return STOPPED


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
def _write_game(games: Rows, players: Rows, place: int, game: Record) -> None:
    score(game)
    game.row.turns, game.row.pool_left = game.seen.turns, game.seen.pool_size
    games[place] = game.row
    for seat in range(game.seen.rules.players):
        players[place, seat] = game.players[seat]
