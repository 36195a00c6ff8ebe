"""One deal of a discard game: dealing, and the two halves of a turn."""

import numpy as np

from rummisim._core.compiler.jit import Record, kernel, popcount
from rummisim._core.compiler.structs import struct
from rummisim._core.deck import DEALER, shuffle
from rummisim._core.discards import boards, views
from rummisim._core.discards.boards import BOX, JOKER, NO_TILE, load, size, store, without
from rummisim._core.discards.scores import NOBODY, best_hand, lays_off
from rummisim._core.discards.searches import MOST_POINTS, SETS, WHOLE_PAIRS, distance, play
from rummisim._core.discards.views import DISCARD, OKEY, OKEY_101, SEATS, ask
from rummisim._core.randomness import FIRST_SEAT_STREAM, RANDOM, below, stream
from rummisim._core.rules import RULES

TILES = 106
MAX_TURNS = 512  # each tile of the stock, and the most discards that may be taken after it
_INDICATOR_STREAM = FIRST_SEAT_STREAM + SEATS

GAME_ROW = struct(
    turns=np.int32,
    blocked=np.bool_,
    winner=np.int8,
    pool_left=np.int16,
    fingerprint=np.uint32,
    **dict.fromkeys(("void", "pairs", "joker_discard", "one_turn", "trump"), np.bool_),
    hand=np.int8,
)
PLAYER_ROW = struct(
    **dict.fromkeys(("score", "rack_value"), np.int32),
    **dict.fromkeys(("dealt_jokers", "drawn_jokers"), np.int8),
    **dict.fromkeys(("tiles_left", "draws", "opening_turn", "taken", "opening_value"), np.int16),
    **dict.fromkeys(("opened_pairs", "twin"), np.bool_),
    **dict.fromkeys(("penalties", "dealt_distance", "dealt_pairs"), np.int8),
    dealt_points=np.int16,
)
GAME = struct(
    box=RULES,  # for the dealer
    dealer=DEALER,
    indicators=(np.int8, TILES),  # the dealer's code for each tile that can be one
    indicator_count=np.int64,
    next_tile=np.int64,  # the top of the stock, as a place in the deck
    racks=(np.int64, (SEATS, 2)),
    distances=(np.int64, SEATS),
    may_help=(np.int64, SEATS),
    randoms=(RANDOM, SEATS),
    discards=(np.int8, MAX_TURNS),  # each turn's, or NO_TILE once it is taken
    over=np.bool_,
    is_foot=np.bool_,  # the win was a Foot, in International
    hand_score=np.int64,
    penalized=np.bool_,  # the last turn's discard cost a penalty
    played=(np.int64, 2),  # on the last turn
    row=GAME_ROW,
    players=(PLAYER_ROW, SEATS),
    blank_row=GAME_ROW,
    blank_player=PLAYER_ROW,
    seen=views.VIEW,
)


@kernel
def deal(game: Record, seed: int, index: int) -> None:
    """Deal seat by seat from the top of the deck. The indicator or trump is the bottom tile."""
    view, dealer = game.seen, game.dealer
    if game.indicator_count:
        dealer.random.state = stream(seed, index, _INDICATOR_STREAM)
        dealer.fixed[TILES - 1] = game.indicators[below(dealer.random, game.indicator_count)]
    shuffle(dealer, game.box, seed, index)
    view.marker, view.offered = boards.from_code(dealer.deck[TILES - 1]), NO_TILE
    view.seat = view.turns = view.takes = view.pair_openers = view.table.count = 0
    store(view.hidden, boards.minus((BOX, BOX), 1 << view.marker))
    game.row, game.over, game.next_tile = game.blank_row, False, 0
    game.row.winner = NOBODY
    for seat in range(view.rules.players):
        game.randoms[seat].state = stream(seed, index, FIRST_SEAT_STREAM + seat)
        _deal_rack(game, seat)
    view.pool_size = TILES - 1 - game.next_tile
    _begin_turn(game)
    if view.rules.game <= OKEY_101:
        view.has_drawn, view.source = True, views.NO_DRAW


@kernel
def _deal_rack(game: Record, seat: int) -> None:
    view, rack = game.seen, (0, 0)
    for _ in range(game.dealer.sizes[seat]):
        rack = boards.plus(rack, 1 << boards.from_code(game.dealer.deck[game.next_tile]))
        game.next_tile += 1
    store(game.racks[seat], rack)
    store(view.known[seat], (0, 0))
    game.may_help[seat] = BOX
    view.rack_sizes[seat], view.opened[seat], view.opened_pairs[seat] = size(rack), False, False
    game.players[seat] = game.blank_player
    player = game.players[seat]
    player.dealt_jokers = boards.jokers_in(rack)
    player.dealt_pairs = popcount(rack[1] & boards.NUMBERED)
    game.distances[seat] = views.distance_of(view, seat, rack, game.box.rack_size)
    player.dealt_distance = game.distances[seat]
    if view.rules.game == OKEY:
        player.twin = rack[0] >> view.marker & 1 != 0
    else:
        play(ask(view, rack, view.table, SETS), MOST_POINTS)
        player.dealt_points = boards.worth(view.search.table, 0)


@kernel
def _begin_turn(game: Record) -> None:
    view = game.seen
    store(view.rack, load(game.racks[view.seat]))
    view.distance, view.random.state = game.distances[view.seat], game.randoms[view.seat].state
    view.has_drawn, view.drawn, view.may_help = False, NO_TILE, game.may_help[view.seat]


@kernel
def draw(game: Record) -> None:
    """Draw from the view's source. In Okey, turning to an empty stock ends the deal."""
    view = game.seen
    player = game.players[view.seat]
    if view.source != views.STOCK:
        view.drawn = view.offered if view.source == DISCARD else view.marker
        store(view.known[view.seat], boards.plus(load(view.known[view.seat]), 1 << view.drawn))
        game.row.trump = view.source == views.TRUMP
        if view.source == DISCARD:
            game.discards[view.turns - 1] = NO_TILE
            view.takes, player.taken = view.takes + 1, player.taken + 1
    elif view.pool_size:
        view.drawn, view.takes = boards.from_code(game.dealer.deck[game.next_tile]), 0
        game.next_tile, view.pool_size = game.next_tile + 1, view.pool_size - 1
        player.draws += 1
    else:
        game.over = game.row.blocked = True
        return
    player.drawn_jokers += view.drawn == JOKER
    store(view.rack, boards.plus(load(view.rack), 1 << view.drawn))
    view.rack_sizes[view.seat] += 1
    view.has_drawn = True


@kernel
def meld_and_discard(game: Record) -> None:
    """Carry out the view's move, which must be legal, and see whether the deal is over."""
    view, row = game.seen, game.row
    seat, old_melds = view.seat, view.table.count
    rack = boards.minus(load(view.rest), 1 << view.discard)
    store(game.played, without(load(view.rack), load(view.rest)))
    shown, known = without(load(view.rack), rack), load(view.known[seat])
    store(view.hidden, without(load(view.hidden), without(shown, known)))
    store(view.known[seat], without(known, shown))
    store(game.racks[seat], rack)
    game.distances[seat], game.randoms[seat].state = view.distance, view.random.state
    game.may_help[seat] = view.may_help
    game.discards[view.turns], view.rack_sizes[seat] = view.discard, size(rack)
    view.turns += 1
    opens = view.after.count > old_melds and not view.opened[seat]
    game.is_foot = False
    if opens and size(rack) == 0:
        row.hand, game.hand_score = best_hand(view.rules, view.table, view.after)
        game.is_foot = not view.rules.strict_wins or lays_off(view.table, view.after)
    boards.copy_table(view.table, view.after)
    if opens:
        _open(game, old_melds)
    row.fingerprint = row.fingerprint * 1_000_003 + (rack[0] + 3 * rack[1]) % 999_983 + view.discard

    row.void = view.pair_openers == SEATS
    goes_out = _wins_okey(game) if view.rules.game == OKEY else size(rack) == 0
    if view.rules.game == OKEY_101:
        playable = boards.extensions(view.table, view.rules.allowed) | 1 << JOKER
        game.penalized = not goes_out and playable >> view.discard & 1 != 0
        game.players[seat].penalties += game.penalized
    if goes_out and not row.void:
        row.winner, row.joker_discard, row.one_turn = seat, view.discard == JOKER, opens
        row.pairs |= game.players[seat].opened_pairs
        game.over = True
    elif row.void or (view.pool_size == 0 and view.rules.game != OKEY):
        game.over = row.blocked = True


@kernel
def pass_turn(game: Record) -> None:
    view = game.seen
    view.seat = (view.seat + 1) % view.rules.players
    view.offered = view.discard if view.takes < 2 * view.rules.players else NO_TILE
    _begin_turn(game)


@kernel
def _open(game: Record, old_melds: int) -> None:
    view = game.seen
    player = game.players[view.seat]
    player.opening_turn, player.opening_value = view.turns, boards.worth(view.table, old_melds)
    player.opened_pairs = player.opening_value == 0
    view.opened[view.seat], view.opened_pairs[view.seat] = True, player.opened_pairs
    view.pair_openers += player.opened_pairs


@kernel
def _wins_okey(game: Record) -> bool:
    """A mover who knows itself to be further off needs no test."""
    view = game.seen
    if view.distance:
        return False
    rack = load(game.racks[view.seat])
    game.row.pairs = distance(ask(view, rack, view.table, WHOLE_PAIRS), size(rack), 0, False) == 0
    return game.row.pairs or distance(ask(view, rack, view.table, SETS), size(rack), 0, False) == 0
