"""One game: its state, its deal, and what each player is shown of it."""

import numpy as np

from rummisim._core.compiler.arrays import copy_rows
from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.compiler.structs import copy_record, struct
from rummisim._core.deck import DEALER, shuffle
from rummisim._core.layouts import LAYOUT, copy_layout, count_layout
from rummisim._core.randomness import FIRST_SEAT_STREAM, lasting_key, peek, stream
from rummisim._core.rules import MAX_PLAYERS, MAX_TILES, RULES
from rummisim._core.rummikub.history import HISTORY, copy_as_seen
from rummisim._core.rummikub.view import NO_KEY, PUBLIC, UNDECIDED, View
from rummisim._core.solvers.question import LINK, SOLVER
from rummisim._core.tiles import BAG, CODES, clear, copy, jokers_in, size

NOBODY = NOTHING = NOT_BEGUN = -1

_BY_SEAT = (np.int64, (MAX_PLAYERS,))
# All that decides how a game goes on, but for how the table lies. It holds no address, so a copy
# of its bytes is a copy of the game, in any process.
STATE = struct(
    public=PUBLIC,
    racks=(np.int8, (MAX_PLAYERS, CODES)),
    deck=(np.int8, MAX_TILES),  # which ends with the pool, in drawing order
    deck_size=np.int64,
    randoms=(np.uint64, MAX_PLAYERS),
    over=np.bool_,
    blocked=np.bool_,
    winner=np.int64,
    drawn=np.int64,  # the last tile drawn on the latest turn, or NOTHING
    failed=np.bool_,  # the latest turn's play ran over the time limit
    played=BAG,  # the tiles laid on the latest turn
    fingerprint=np.uint32,  # a hash of every turn so far
    seconds=np.float64,  # so far; NaN once a player with no pace has moved
    fallbacks=np.int64,  # turns on which a position was too large to solve
    opening_turns=_BY_SEAT,
    dealt_jokers=_BY_SEAT,
    drawn_jokers=_BY_SEAT,
    fined_draws=_BY_SEAT,  # draws made while able to play, under `draw_penalty`
    rack_values=_BY_SEAT,
    scores=_BY_SEAT,
    history=HISTORY,
)
# A state, and the working memory that moves it on.
GAME = struct(
    rules=RULES,
    state=STATE,
    tracks_layout=np.bool_,
    layout=LAYOUT,  # the table as it lies, which is kept up only if `tracks_layout`
    # The bots that the rules call on: for a play that is owed, and for a river draw.
    obliged_player=LINK,
    tile_keeper=LINK,
    dealer=DEALER,
    solver=SOLVER,
)
Game = Record


@kernel
def deal(game: Game, seed: int, index: int) -> None:
    state = game.state
    dealer, public = game.dealer, state.public
    shuffle(dealer, game.rules, seed, index)
    take_deck(game)
    place = state.history.count = 0
    for seat in range(game.rules.players):
        rack = state.racks[seat]
        clear(rack)
        for _ in range(dealer.sizes[seat]):
            rack[state.deck[place]] += 1
            place += 1
        public.rack_sizes[seat] = dealer.sizes[seat]
        public.opened[seat] = dealer.opened[seat] or game.rules.starts_opened != 0
        public.draws[seat] = public.waits[seat] = public.plays[seat] = 0
        state.opening_turns[seat] = state.drawn_jokers[seat] = 0
        public.places[seat] = state.fined_draws[seat] = 0
        state.dealt_jokers[seat] = jokers_in(rack)
        state.randoms[seat] = stream(seed, index, FIRST_SEAT_STREAM + seat)
    copy_layout(game.layout, dealer.layout)
    count_layout(public.table, game.layout)
    public.pool_size = dealer.tiles - place - size(public.table)
    public.seat = public.turns = public.rounds = public.passes = 0
    public.river_size = state.fingerprint = state.fallbacks = public.is_large = 0
    public.turns_left, state.seconds = NOT_BEGUN, 0
    state.over, state.blocked, state.winner = False, False, NOBODY
    begin_last_round_if_due(game)


@kernel
def take_deck(game: Game) -> None:
    game.state.deck_size = game.dealer.tiles
    copy_rows(game.state.deck, game.dealer.deck, MAX_TILES)


@kernel
def show(game: Game, view: View) -> None:
    """Fill in the view of the player to move."""
    state = game.state
    seat = state.public.seat
    copy_record(view.public, state.public)
    copy(view.rack, state.racks[seat])
    view.random.state = state.randoms[seat]
    if view.reads_history:
        copy_as_seen(view.history, state.history, seat)
    if game.tracks_layout:
        copy_layout(view.layout, game.layout)
    clear(view.play)
    view.has_layout = view.fails = view.report[0].fell_back = False
    view.report[0].is_wary = state.public.is_large != 0
    view.key, view.keeps = NO_KEY, UNDECIDED
    view.solver.turn += 1
    view.solver.limits.roll = peek(view.random, state.public.turns)
    set_oversights(view, lasting_key(view.random))


@kernel
def set_oversights(view: View, key: int) -> None:
    """Settle what a `blind` player overlooks: nothing until it has opened, or with one tile."""
    limits, public = view.solver.limits, view.public
    limits.may_overlook = public.opened[public.seat] != 0 and public.rack_sizes[public.seat] > 1
    limits.oversight_key, limits.round = key, public.rounds


@kernel
def begin_last_round_if_due(game: Game) -> None:
    rules, public = game.rules, game.state.public
    is_due = (rules.last_round and public.pool_size == 0) or public.rounds + 1 == rules.max_rounds
    if is_due and public.turns_left == NOT_BEGUN:
        public.turns_left = seats_in_play(game)


@kernel
def seats_in_play(game: Game) -> int:
    playing = 0
    for seat in range(game.rules.players):
        playing += game.state.public.places[seat] == 0
    return playing
