"""Trying several moves on the same imagined deals, and playing each game to its end."""

import numpy as np
from numpy.typing import NDArray

from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.compiler.structs import copy_record, record_of, struct
from rummisim._core.layouts import LAYOUT, copy_layout
from rummisim._core.randomness import FIRST_SEAT_STREAM, SHUFFLE_STREAM, stream
from rummisim._core.rules import MAX_PLAYERS, MAX_TILES
from rummisim._core.rummikub import imagination
from rummisim._core.rummikub.game import GAME, STATE, show
from rummisim._core.rummikub.imagination import RIVALS, Views
from rummisim._core.rummikub.scores import has_won
from rummisim._core.rummikub.turns import step
from rummisim._core.rummikub.view import choose
from rummisim._core.tiles import BAG, copy, size

MOVE = struct(
    is_own=np.bool_,  # the seat's strategy chooses, as it does on later turns
    play=BAG,
    key=np.int64,
    fails=np.bool_,
    layout=LAYOUT,
)
OUTCOME = struct(win=np.float64, score=np.float64, winner=np.int64)
PLAYOUTS = struct(
    game=GAME,
    rivals=RIVALS,
    dealt=STATE,
    origins=(np.int16, MAX_TILES),  # each pool tile's place in the pool as dealt
    draws=(np.int64, MAX_PLAYERS),
)
Move = Record
Playouts = Record


@entry_point
def play_out(
    work_row: Record,
    start_row: Record,
    views: Views,
    moves: NDArray[np.void],
    seed: int,
    first_deal: int,
    outcomes: NDArray[np.void],
) -> None:
    """Fill `outcomes`, by deal and move, with what the seat to move in the start's view gets.

    The view, with its `unseen` tiles, is only read, so threads can share it.
    """
    work, start = record_of(work_row), record_of(start_row)
    game, own = work.game, start.public.seat
    for deal in range(len(outcomes)):
        work.rivals.random.state = stream(seed, first_deal + deal, SHUFFLE_STREAM)
        if work.rivals.hidden_count > 0:
            imagination.shuffle_pool(game.dealer, work.rivals, start.public.pool_size)
        else:
            imagination.shuffle_unseen(game.dealer, start, work.rivals.random)
            imagination.fit_clues(game.dealer, work.rivals, start, views)
        imagination.imagine(game, start)
        for seat in range(game.rules.players):
            game.state.randoms[seat] = stream(seed, first_deal + deal, FIRST_SEAT_STREAM + seat)
        copy_record(work.dealt, game.state)
        for index in range(len(moves)):
            copy_record(game.state, work.dealt)
            copy_layout(game.layout, start.layout)
            _play_to_the_end(work, views, moves[index])
            outcomes[deal, index].win = has_won(game, own)
            outcomes[deal, index].score = game.state.scores[own]
            outcomes[deal, index].winner = game.state.winner


@kernel
def _play_to_the_end(work: Playouts, views: Views, move: Move) -> None:
    game, chooses = work.game, move.is_own
    pool = game.state.public.pool_size
    for place in range(pool):
        work.origins[game.state.deck_size - pool + place] = place
    work.draws[:] = 0
    while not game.state.over:
        view = views[work.rivals.seats[game.state.public.seat].view_index]
        show(game, view)
        if chooses:
            choose(view)
        elif move.fails:
            view.fails = True
        elif size(move.play) > 0:
            copy(view.play, move.play)
            copy_layout(view.new_layout, move.layout)
            view.has_layout, view.key = True, move.key
        if size(view.play) == 0:
            _bring_up_own_tile(work)
        step(game, view)
        chooses = True


@kernel
def _bring_up_own_tile(work: Playouts) -> None:
    """Share the pool out among the seats, so that one seat's draw does not change the others'.

    That leaves every order as likely as before, and makes moves far easier to tell apart.
    """
    state, seat = work.game.state, work.game.state.public.seat
    wanted = work.draws[seat] * work.game.rules.players + seat
    work.draws[seat] += 1
    top = state.deck_size - state.public.pool_size
    for place in range(top, state.deck_size):
        if work.origins[place] == wanted:
            state.deck[top], state.deck[place] = state.deck[place], state.deck[top]
            work.origins[top], work.origins[place] = wanted, work.origins[top]
            return
