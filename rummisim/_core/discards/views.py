"""What the player to move may know, the questions it can ask, and where it writes its move."""

import numpy as np

from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.discards import searches
from rummisim._core.discards.boards import RACK, TABLE, Rack, copy_table, load, store, without
from rummisim._core.discards.searches import LAY_OFF, PAIRS, SETS, WHOLE_PAIRS
from rummisim._core.randomness import RANDOM

OKEY, OKEY_101, AMERICAN, INTERNATIONAL = range(4)
STOCK, DISCARD, TRUMP, NO_DRAW = range(4)
RANDOM_PLAYER, GREEDY, EXPERT, IN_PYTHON = range(4)

SEATS = 4
MAX_HANDS = 100
OPENING_PAIRS = 5
_BY_SEAT = (SEATS,)
_RANGE = (np.int64, (2,))

HAND = struct(
    runs=_RANGE,
    groups=_RANGE,
    colors=_RANGE,
    allowed=np.int64,
    scores=(np.int64, 3),  # with no joker, one and two
)
RULES = struct(
    game=np.int64,
    players=np.int64,
    opening_points=np.int64,
    joker_penalty=np.int64,
    strict_wins=np.int64,
    allowed=np.int64,  # the places that runs may cover
    hand_count=np.int64,
    hands=(HAND, MAX_HANDS),
)
VIEW = struct(
    rules=RULES,
    # What everyone sees
    seat=np.int64,
    turns=np.int64,
    pool_size=np.int64,
    marker=np.int64,  # the indicator or the trump
    offered=np.int64,  # the discard that may be taken, or NO_TILE
    takes=np.int64,  # how many discards have been taken in a row
    table=TABLE,
    opened=(np.int8, _BY_SEAT),
    opened_pairs=(np.int8, _BY_SEAT),
    pair_openers=np.int64,
    rack_sizes=(np.int64, _BY_SEAT),
    known=(np.int64, (SEATS, 2)),  # tiles taken face up and still held
    hidden=RACK,  # the tiles that have never been face up
    # The mover's own
    strategy=np.int64,
    has_drawn=np.bool_,
    rack=RACK,
    drawn=np.int64,
    distance=np.int64,  # in Okey, as the mover last knew it
    may_help=np.int64,  # in Okey, no other draw can lower it
    random=RANDOM,
    # Its move: first a source, then the rest
    source=np.int64,
    after=TABLE,
    rest=RACK,  # the rack after melding
    discard=np.int64,
    needed=(np.int64, 64),  # the expert's working memory
    search=searches.SEARCH,
)


@kernel
def unseen(view: Record) -> Rack:
    return without(load(view.hidden), without(load(view.rack), load(view.known[view.seat])))


@kernel
def may_take_trump(view: Record) -> bool:
    if view.rules.strict_wins and view.opened[view.seat]:
        return False  # it is for a Hand only
    return bool(view.rules.game >= AMERICAN and view.takes < 2 * view.rules.players)


@kernel
def rights_of(view: Record, opened_pairs: bool) -> int:
    """Return how a player may go out. One who has not opened counts as opening with sets."""
    if view.rules.game == OKEY:
        return SETS | WHOLE_PAIRS
    if opened_pairs:
        return PAIRS | LAY_OFF
    return SETS | LAY_OFF | (PAIRS if view.pair_openers else 0)


@kernel
def ask(view: Record, rack: Rack, table: Record, rights: int) -> Record:
    """Set up a question, and return the search that holds it."""
    search = view.search
    store(search.rack, rack)
    copy_table(search.table, table)
    search.rights, search.allowed = rights, view.rules.allowed
    return search


@kernel
def distance_of(view: Record, seat: int, rack: Rack, keep: int) -> int:
    rights = rights_of(view, view.opened_pairs[seat] != 0)
    return searches.distance(ask(view, rack, view.table, rights), keep, searches.NO_LIMIT, False)


@entry_point
def measure_rack(view: Record, keep: int) -> int:
    return distance_of(view, view.seat, load(view.rack), keep)
