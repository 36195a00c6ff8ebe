"""Imagining deals that fit how the rivals have played.

A rival who has just drawn holds tiles that it could not, or would not, lay. A fair shuffle ignores
that, and so credits rivals with far too many plays. A *clue* is a position in which a rival was
seen to lay nothing more, and how many of its present tiles it held then. Its rack is built tile by
tile, oldest first, and a tile is put back if the rival's own strategy would play in some clue.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.deck import swap
from rummisim._core.randomness import RANDOM, below, scramble, uniform
from rummisim._core.rules import MAX_PLAYERS, MAX_TILES
from rummisim._core.rummikub.game import copy_public, set_oversights
from rummisim._core.rummikub.view import NO_KEY, PUBLIC, choose
from rummisim._core.tiles import CODES, LAYOUT, clear, copy, copy_layout, size

Views = np.ndarray
MAX_CLUES = 5  # for each rival
_TRIES = 48  # for one tile
_UNLUCKIEST = 1 - 2**-20  # the roll on which a player with limits overlooks the most

CLUE = np.dtype(
    [
        ("public", PUBLIC),
        ("layout", LAYOUT),
        ("tiles", np.int64),
        ("doubt", np.float64),  # the chance that the newest of those was drawn later after all
    ],
    align=True,
)
SEAT = np.dtype(
    [
        ("view_index", np.int64),
        ("known_count", np.int64),
        ("known", np.int8, (MAX_TILES,)),  # tiles that it was seen to take
        ("clue_count", np.int64),
        ("clues", CLUE, (MAX_CLUES,)),
        # Working memory
        ("first", np.int64),  # where its hidden tiles begin in the deck
        ("hidden", np.int64),
        ("rack", np.int8, (CODES,)),
        ("held", np.int64, (MAX_CLUES,)),
    ],
    align=True,
)
RIVALS = np.dtype(
    [
        ("seats", SEAT, (MAX_PLAYERS,)),
        # For one who sees every rack: the other racks by seat, and then the pool.
        ("hidden_count", np.int64),
        ("hidden", np.int8, (MAX_TILES,)),
        ("settled", np.int8, (MAX_TILES,)),
        ("random", RANDOM),
    ],
    align=True,
)


@kernel
def shuffle_pool(dealer: Record, rivals: Record, pool: int) -> None:
    """Make a deck of the true racks, and the true pool in a new order."""
    dealer.tiles = rivals.hidden_count
    first = dealer.tiles - pool
    for place in range(dealer.tiles):
        dealer.deck[place] = rivals.hidden[place]
        if place > first:
            swap(dealer, place, first + below(rivals.random, place - first + 1))


@kernel
def fit_clues(dealer: Record, rivals: Record, view: Record, views: Views) -> None:
    """Reorder a shuffle of the view's unseen tiles, in which the racks come first."""
    _place_known_tiles(dealer, rivals, view)
    # Each clue keeps its random numbers, so that a play once overlooked stays overlooked.
    key, most = scramble(np.int64(rivals.random.state)), 0  # type: ignore[arg-type]
    for index in range(view.rules.players):
        seat = rivals.seats[index]
        clear(seat.rack)
        for clue in range(seat.clue_count):
            doubted = uniform(rivals.random) < seat.clues[clue].doubt
            seat.held[clue] = min(seat.clues[clue].tiles - doubted, seat.hidden)
            most = max(most, seat.held[clue])
    for age in range(most):  # by turns, so that no rival has the first pick of a small pool
        for index in range(view.rules.players):
            seat = rivals.seats[index]
            if seat.clue_count > 0 and age < seat.held[0]:
                _choose_tile(dealer, rivals, seat, views[seat.view_index], age, key + index)


@kernel
def _place_known_tiles(dealer: Record, rivals: Record, view: Record) -> None:
    for place in range(dealer.tiles):
        rivals.settled[place] = False
    place = 0
    for index in range(view.rules.players):
        seat = rivals.seats[index]
        tiles = 0 if index == view.public.seat else view.public.rack_sizes[index]
        for known in range(seat.known_count):
            source = _unsettled(dealer, rivals)
            while dealer.deck[source] != seat.known[known]:
                source = _unsettled(dealer, rivals)
            swap(dealer, place + known, source)
            rivals.settled[place + known] = True
        seat.first, seat.hidden = place + seat.known_count, tiles - seat.known_count
        place += tiles


@kernel
def _choose_tile(
    dealer: Record, rivals: Record, seat: Record, view: Record, age: int, key: int
) -> None:
    """Settle a rack's next tile. Late in a game, few tiles or none may fit the clues.

    Then one is sought that the rival could have overlooked, and failing that any will do. Such a
    tile is left out of later questions, or it would make every further tile seem not to fit.
    """
    place = seat.first + age
    for attempt in range(2 * _TRIES):
        swap(dealer, place, _unsettled(dealer, rivals))
        tile, overlooks = dealer.deck[place], attempt >= _TRIES
        seat.rack[tile] += 1
        fits = _lays_nothing(seat, view, age, key, overlooks)
        seat.rack[tile] -= overlooks or not fits
        if fits:
            break
    rivals.settled[place] = True


@kernel
def _lays_nothing(seat: Record, view: Record, age: int, key: int, overlooks: bool) -> bool:
    """Say whether the rack so far is kept whole in every clue that is no older than the tile."""
    for index in range(seat.clue_count):
        if age < seat.held[index]:
            copy_public(view.public, seat.clues[index].public)
            copy_layout(view.layout, seat.clues[index].layout)
            copy(view.rack, seat.rack)
            view.random.state = scramble(scramble(key) + index)
            view.solver.limits.roll = _UNLUCKIEST if overlooks else uniform(view.random)
            set_oversights(view, scramble(key))
            clear(view.play)
            view.has_layout, view.fails, view.key = False, False, NO_KEY
            view.solver.turn += 1
            choose(view)
            if size(view.play) > 0:
                return False
    return True


@kernel
def _unsettled(dealer: Record, rivals: Record) -> int:
    while True:
        place = below(rivals.random, dealer.tiles)
        if not rivals.settled[place]:
            return place
