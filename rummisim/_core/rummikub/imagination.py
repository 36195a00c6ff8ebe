"""Playing ahead in imagined games, which are built from a view and so hold nothing hidden."""

import math

from rummisim._core.compiler.jit import kernel
from rummisim._core.compiler.structs import copy_record
from rummisim._core.deck import Dealer, insert
from rummisim._core.layouts import copy_layout
from rummisim._core.randomness import Random
from rummisim._core.rummikub.game import NOBODY, Game, take_deck
from rummisim._core.rummikub.history import copy_as_seen
from rummisim._core.rummikub.view import View
from rummisim._core.tiles import CODES, clear, copy


@kernel
def shuffle_unseen(dealer: Dealer, view: View, random: Random) -> None:
    """Make the dealer's deck of the tiles that `count_unseen` has found."""
    dealer.tiles = 0
    for tile in range(CODES):
        for _ in range(view.unseen[tile]):
            insert(dealer, tile, random)


@kernel
def imagine(game: Game, view: View) -> None:
    """Set a game to the view's position. Its dealer's deck fills the other racks, then the pool.

    The seats' random streams are left as they are.
    """
    state = game.state
    copy_record(state.public, view.public)
    copy_as_seen(state.history, view.history, view.public.seat)
    copy_layout(game.layout, view.layout)
    take_deck(game)
    state.over, state.blocked, state.winner = False, False, NOBODY
    state.seconds = math.nan  # which spares timing the moves
    place = 0
    for seat in range(view.rules.players):
        state.fined_draws[seat] = 0  # those so far are not public, and no move changes them
        if seat == view.public.seat:
            copy(state.racks[seat], view.rack)
            continue
        clear(state.racks[seat])
        for _ in range(view.public.rack_sizes[seat]):
            state.racks[seat, state.deck[place]] += 1
            place += 1
