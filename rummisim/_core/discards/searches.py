"""The record in which a rack is analysed: the question, the answer and the working memory.

A *piece* is some numbered rack tiles that can lie in one meld, new or old. Jokers or missing tiles
fill its *holes*. graph.py lists a rack's pieces and links every way of choosing among them,
and distance.py and best_melds.py each look for the best path through that graph.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, call, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.discards.boards import RACK, TABLE, Rack, load

# What the rack may do, as bits. WHOLE_PAIRS is Okey's hand of seven pairs.
RUNS, GROUPS, PAIRS, LAY_OFF, WHOLE_PAIRS = (1 << bit for bit in range(5))
SETS = RUNS | GROUPS
# The last two aim at the most tiles as well: in the fewest new melds, or adding to the most old.
MOST_TILES, MOST_POINTS, FEWEST_MELDS, MOST_LAY_OFFS = range(4)

MAX_RACK = 22
NO_LIMIT = MAX_RACK
NEW = -1  # for a piece's `meld`
LEFT_OUT, SWAP = 3, 4  # kinds of piece, beside those of a meld
NONE = -1

ITEMS = 62
MAX_ANCHORS = ITEMS - MAX_RACK
MAX_PIECES, MAX_NODES, MAX_EDGES = 1 << 14, 1 << 19, 1 << 22
SLOT_BITS = 12
SIZES = 32  # the width of a row of `most`, which is more than any rack
JOKER_BALANCES = 5  # from two jokers freed to two spent


def _numbers(*names: str) -> dict[str, type]:
    return dict.fromkeys(names, np.int64)


PIECE = struct(
    needs=np.int64,  # its items
    checks=np.int64,  # those, and any that must be gone: no hole stands where a tile is at hand
    tiles=np.int64,  # the places of its tiles
    room=np.int64,  # the places that it may cover
    kind=np.int64,
    meld=np.int64,  # the index of the table meld that it joins, or NEW
    count=np.int64,  # of its tiles
    least=np.int64,  # the places that it adds to the table, holes included
    most=np.int64,
    holes=np.int64,  # its holes, when it adds the fewest places
    skips=np.int64,  # 1 if it leaves a tile out
    next=np.int64,  # in the list of those with the same first item
)
# A part of the table that takes tiles: an end of a run, a joker in a run, or a group.
ANCHOR = struct(**_numbers("kind", "meld", "room", "item", "next"))
_NARROW = ("slot", "same_slot", "next", "holes", "skips", "live")
NODE = struct(items=np.int64, **dict.fromkeys(_NARROW, np.int32))
EDGE = struct(source=np.int32, target=np.int32, piece=np.int32)

SEARCH = struct(
    **_numbers("measure", "plan"),  # the addresses of the two searches
    # The question
    rack=RACK,
    table=TABLE,
    **_numbers("rights", "allowed"),  # `allowed` holds the places that melds may cover
    **_numbers("keep", "limit", "explains"),  # for `measure`
    **_numbers("aim", "lays_all"),  # for `plan`, which otherwise keeps a tile to discard
    # The answer. `plan` gives its own by changing `rack` and `table`.
    **_numbers("distance", "spare", "helpful"),
    # Working memory
    **_numbers("items", "firsts", "swaps", "piece_count", "node_count", "edge_count", "goal"),
    item_of=(np.int64, 64),
    first_anchor=(np.int64, 16),
    first_piece=(np.int32, 64),
    first_node=(np.int32, 64),
    anchor_count=np.int64,
    anchors=(ANCHOR, MAX_ANCHORS),
    slots=(np.int32, 1 << SLOT_BITS),
    pieces=(PIECE, MAX_PIECES),
    nodes=(NODE, MAX_NODES),
    edges=(EDGE, MAX_EDGES),
    most=(np.uint8, 2 * SIZES * MAX_NODES),
    best=(np.int32, (MAX_NODES, 2, JOKER_BALANCES)),
)


@kernel
def distance(search: Record, keep: int, limit: int, explains: bool) -> int:
    search.keep, search.limit, search.explains = keep, limit, explains
    call(search.measure, search)
    return int(search.distance)


@kernel
def play(search: Record, aim: int) -> Rack:
    """Lay the best melds on the search's table, and return what is left of its rack."""
    search.aim = aim
    call(search.plan, search)
    return load(search.rack)
