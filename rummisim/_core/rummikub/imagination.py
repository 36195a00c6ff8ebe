"""Imagining a game from a view alone, on a deal that fits how the rivals have played.

A rival who has just drawn holds tiles that it could not, or would not, lay. A fair shuffle ignores
that, and so credits rivals with far too many plays. A *clue* is a position in which a rival was
seen to lay nothing more, and how many of its present tiles it held then. Its rack is dealt oldest
tile first, and a tile is put back if the rival's own strategy would have played it in some clue.
Most such tiles can be laid alone, which is asked once and remembered from deal to deal.
"""

import math

import numpy as np

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.compiler.structs import copy_record, struct
from rummisim._core.deck import Dealer, insert, swap
from rummisim._core.layouts import LAYOUT, copy_layout
from rummisim._core.randomness import RANDOM, Random, below, scramble, uniform
from rummisim._core.rules import MAX_PLAYERS, MAX_TILES
from rummisim._core.rummikub.game import NOBODY, Game, set_oversights, take_deck
from rummisim._core.rummikub.history import copy_as_seen
from rummisim._core.rummikub.view import NO_KEY, PUBLIC, View, choose
from rummisim._core.solvers.limited.oversights import depth_for, drop_overlooked
from rummisim._core.tiles import CODES, ROW, clear, copy, size

Views = np.ndarray
MAX_CLUES = 5  # for each rival
_TRIES = 48  # for one tile
_UNLUCKIEST = 1 - 2**-20  # the roll on which a player with limits overlooks the most
_DEPTHS = 8
_NOT_ASKED, _KEPT, _LAID = range(3)

CLUE = struct(
    public=PUBLIC,
    layout=LAYOUT,
    tiles=np.int64,
    doubt=np.float64,  # the chance that the newest of those was drawn later after all
    plays_alone=(np.int8, (_DEPTHS, CODES)),  # to be set to 0 with the rest
)
SEAT = struct(
    view_index=np.int64,
    lays_what_it_can=np.bool_,  # it never draws while it sees a number tile to lay
    known_count=np.int64,
    known=(np.int8, MAX_TILES),  # tiles that it was seen to take
    clue_count=np.int64,
    clues=(CLUE, MAX_CLUES),
    # Working memory
    first=np.int64,  # where its hidden tiles begin in the deck
    hidden=np.int64,
    key=np.int64,
    tries=(np.int16, MAX_TILES),  # by the age of the tile
    rolls=(np.float64, MAX_CLUES),
    held=(np.int64, MAX_CLUES),
)
RIVALS = struct(
    seats=(SEAT, MAX_PLAYERS),
    # For one who sees every rack: the other racks by seat, and then the pool.
    hidden_count=np.int64,
    hidden=(np.int8, MAX_TILES),
    settled=(np.int8, MAX_TILES),
    random=RANDOM,
)
Seat = Record
Rivals = Record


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


@kernel
def shuffle_pool(dealer: Dealer, rivals: Rivals, pool: int) -> None:
    """Make a deck of the true racks, and the true pool in a new order."""
    dealer.tiles = rivals.hidden_count
    first = dealer.tiles - pool
    for place in range(dealer.tiles):
        dealer.deck[place] = rivals.hidden[place]
        if place > first:
            swap(dealer, place, first + below(rivals.random, place - first + 1))


@kernel
def fit_clues(dealer: Dealer, rivals: Rivals, view: View, views: Views) -> None:
    """Reorder a shuffle of the view's unseen tiles, in which the racks come first."""
    _place_known_tiles(dealer, rivals, view)
    key, most = scramble(np.int64(rivals.random.state)), 0  # type: ignore[arg-type]
    for index in range(view.rules.players):
        seat = rivals.seats[index]
        seat.key, held = scramble(key + index), seat.hidden
        for clue in range(seat.clue_count):
            doubted = uniform(rivals.random) < seat.clues[clue].doubt
            held = seat.held[clue] = min(seat.clues[clue].tiles - doubted, held)
            seat.rolls[clue], most = uniform(rivals.random), max(most, held)
    for age in range(most):  # by turns, so that no rival has the first pick of a small pool
        for index in range(view.rules.players):
            seat = rivals.seats[index]
            if seat.clue_count > 0 and age < seat.held[0]:
                seat.tries[age] = 0
                _choose_tile(dealer, rivals, seat, views[seat.view_index], age)
    for index in range(view.rules.players):
        seat = rivals.seats[index]
        _break_up_plays(dealer, rivals, seat, views[seat.view_index])


@kernel
def _place_known_tiles(dealer: Dealer, rivals: Rivals, view: View) -> None:
    rivals.settled[: dealer.tiles] = False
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
def _choose_tile(dealer: Dealer, rivals: Rivals, seat: Seat, view: View, age: int) -> None:
    """Settle one tile of a rack. Late in a game, few tiles or none may fit the clues.

    After `_TRIES`, one is sought that the rival could have overlooked, and failing that any will
    do. Such a tile is left out of later questions, or it would make every other seem not to fit.
    """
    place = seat.first + age
    rivals.settled[place] = False
    while seat.tries[age] < 2 * _TRIES:
        swap(dealer, place, _unsettled(dealer, rivals))
        seat.tries[age] += 1
        if not _was_laid_alone(seat, view, dealer.deck[place], age):
            break
    rivals.settled[place] = True


@kernel
def _was_laid_alone(seat: Seat, view: View, tile: int, age: int) -> bool:
    """Say whether, in some clue, the rival would have laid a tile without the help of another."""
    if not seat.lays_what_it_can or tile < ROW:
        return False
    limits = view.solver.limits
    for index in range(seat.clue_count):
        clue = seat.clues[index]
        is_rolled = limits.miss > 0 and seat.tries[age] <= _TRIES
        depth = min(depth_for(limits, seat.rolls[index]), _DEPTHS - 1) if is_rolled else 0
        if age >= seat.held[index] or clue.plays_alone[depth, tile] == _KEPT:
            continue
        clear(view.rack)
        view.rack[tile] = 1
        if clue.plays_alone[depth, tile] == _NOT_ASKED:
            _pose(seat, view, index, (1 - limits.miss) ** depth * _UNLUCKIEST)
            limits.may_overlook = False
            choose(view)
            clue.plays_alone[depth, tile] = _LAID if size(view.play) > 0 else _KEPT
        if clue.plays_alone[depth, tile] == _LAID and _is_seen(seat, view, index, tile):
            return True
    return False


@kernel
def _is_seen(seat: Seat, view: View, index: int, tile: int) -> bool:
    if view.solver.limits.blind == 0:
        return True
    copy_record(view.public, seat.clues[index].public)
    set_oversights(view, seat.key)
    view.rack[tile] = 1
    if view.solver.limits.may_overlook:
        drop_overlooked(view.rack, view.solver.limits)
    return bool(view.rack[tile] > 0)


@kernel
def _break_up_plays(dealer: Dealer, rivals: Rivals, seat: Seat, view: View) -> None:
    """Replace the newest tile of any play that the rival would have made, until there is none."""
    index = 0
    while index < seat.clue_count:
        clear(view.rack)
        for age in range(seat.held[index]):
            view.rack[dealer.deck[seat.first + age]] += seat.tries[age] <= _TRIES
        _pose(seat, view, index, seat.rolls[index])
        if size(view.rack) > 0:
            choose(view)
        index += 1
        for age in range(seat.held[index - 1] - 1, -1, -1):
            if view.play[dealer.deck[seat.first + age]] > 0 and seat.tries[age] <= _TRIES:
                _choose_tile(dealer, rivals, seat, view, age)
                index = 0
                break


@kernel
def _pose(seat: Seat, view: View, index: int, roll: float) -> None:
    """Show the rival a clue. Its random numbers are fixed, so what it overlooked stays so."""
    copy_record(view.public, seat.clues[index].public)
    copy_layout(view.layout, seat.clues[index].layout)
    view.random.state = scramble(seat.key + index)
    view.solver.limits.roll = roll
    set_oversights(view, seat.key)
    clear(view.play)
    view.has_layout, view.fails, view.key = False, False, NO_KEY
    view.solver.turn += 1


@kernel
def _unsettled(dealer: Dealer, rivals: Rivals) -> int:
    while True:
        place = below(rivals.random, dealer.tiles)
        if not rivals.settled[place]:
            return place
