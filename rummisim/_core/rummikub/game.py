"""One game: its state, its deal, and what each player is shown of it."""

import numpy as np

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.deck import DEALER, shuffle
from rummisim._core.randomness import FIRST_SEAT_STREAM, stream
from rummisim._core.rules import MAX_PLAYERS, RULES
from rummisim._core.rummikub.view import NO_KEY, PUBLIC, UNDECIDED
from rummisim._core.solvers.question import SOLVER
from rummisim._core.tiles import (
    BAG,
    CODES,
    LAYOUT,
    clear,
    copy,
    copy_layout,
    count_layout,
    jokers_in,
    size,
)

NOBODY = NOTHING = NOT_BEGUN = -1

_BY_SEAT = (np.int64, (MAX_PLAYERS,))
GAME = np.dtype(
    [
        ("rules", RULES),
        ("tracks_layout", np.bool_),
        # Addresses of bots that the rules call on: for a play that is owed, and for a river draw.
        ("obliged_player", np.int64),
        ("tile_keeper", np.int64),
        ("public", PUBLIC),
        ("racks", np.int8, (MAX_PLAYERS, CODES)),
        ("randoms", np.uint64, (MAX_PLAYERS,)),
        ("over", np.bool_),
        ("blocked", np.bool_),
        ("winner", np.int64),
        ("drawn", np.int64),  # last of all on the last turn, or NOTHING
        ("failed", np.bool_),  # the last turn
        ("played", *BAG),  # on the last turn
        ("fingerprint", np.uint32),  # of every turn so far
        ("opening_turns", *_BY_SEAT),
        ("dealt_jokers", *_BY_SEAT),
        ("drawn_jokers", *_BY_SEAT),
        ("rack_values", *_BY_SEAT),
        ("scores", *_BY_SEAT),
        ("layout", LAYOUT),
        ("dealer", DEALER),
        ("solver", SOLVER),
    ],
    align=True,
)


@kernel
def deal(game: Record, seed: int, index: int) -> None:
    dealer, public = game.dealer, game.public
    shuffle(dealer, game.rules, seed, index)
    place = 0
    for seat in range(game.rules.players):
        rack = game.racks[seat]
        clear(rack)
        for _ in range(dealer.sizes[seat]):
            rack[dealer.deck[place]] += 1
            place += 1
        public.rack_sizes[seat] = dealer.sizes[seat]
        public.opened[seat] = dealer.opened[seat] or game.rules.starts_opened != 0
        public.draws[seat] = public.waits[seat] = public.plays[seat] = 0
        game.opening_turns[seat] = game.drawn_jokers[seat] = 0
        game.dealt_jokers[seat] = jokers_in(rack)
        game.randoms[seat] = stream(seed, index, FIRST_SEAT_STREAM + seat)
    copy_layout(game.layout, dealer.layout)
    count_layout(public.table, game.layout)
    public.pool_size = dealer.tiles - place - size(public.table)
    public.seat = public.turns = public.passes = public.river_size = game.fingerprint = 0
    public.turns_left = NOT_BEGUN
    game.over, game.blocked, game.winner = False, False, NOBODY
    begin_last_round_if_due(game)


@kernel
def copy_public(target: Record, source: Record) -> None:
    target.seat, target.turns, target.pool_size = source.seat, source.turns, source.pool_size
    target.passes, target.turns_left = source.passes, source.turns_left
    for seat in range(MAX_PLAYERS):
        target.rack_sizes[seat], target.opened[seat] = source.rack_sizes[seat], source.opened[seat]
        target.draws[seat], target.waits[seat] = source.draws[seat], source.waits[seat]
        target.plays[seat] = source.plays[seat]
    copy(target.table, source.table)
    target.river_size = source.river_size
    for place in range(source.river_size):
        target.river[place] = source.river[place]


@kernel
def show(game: Record, view: Record) -> None:
    """Fill in the view of the player to move."""
    seat = game.public.seat
    copy_public(view.public, game.public)
    copy(view.rack, game.racks[seat])
    view.random.state = game.randoms[seat]
    if game.tracks_layout:
        copy_layout(view.layout, game.layout)
    clear(view.play)
    view.has_layout = view.fails = False
    view.key, view.keeps = NO_KEY, UNDECIDED
    view.solver.turn += 1


@kernel
def begin_last_round_if_due(game: Record) -> None:
    if game.rules.last_round and game.public.pool_size == 0:
        game.public.turns_left = game.rules.players
