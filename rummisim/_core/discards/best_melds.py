"""The best melds that a rack can lay now, keeping a tile to discard unless `lays_all`.

`best[node, must_skip, balance]` is the most that the rest of a path can gain if it spends exactly
`balance - _FREED` more jokers than it frees, and leaves a tile out if it must.
"""

from rummisim._core.compiler.jit import Record, entry_point, kernel, popcount, unsigned
from rummisim._core.discards import boards, searches
from rummisim._core.discards.boards import GROUP, PAIR, RUN, load, minus, points, store
from rummisim._core.discards.graph import START, build_graph
from rummisim._core.discards.searches import JOKER_BALANCES, LEFT_OUT, NEW, SWAP

_FREED = 2
_IMPOSSIBLE = -(1 << 24)
_FIRST = 512  # the weight of what the aim puts first


@entry_point
def plan(search: Record) -> None:
    """Move the best play from the search's rack to its table."""
    jokers = boards.jokers_in(load(search.rack))
    build_graph(search, jokers, searches.NO_LIMIT, True)
    _weigh_paths(search)
    gain, balance, must_skip = _IMPOSSIBLE, _FREED, 0
    for spent in range(jokers + 1):
        skip = int(spent == jokers and not search.lays_all)
        if search.best[START, skip, _FREED + spent] > gain:
            balance, must_skip = _FREED + spent, skip
            gain = search.best[START, skip, balance]
    _follow(search, balance, must_skip)
    rack = search.rack[0] & ~1, search.rack[1] & ~1
    for _ in range(jokers - (balance - _FREED)):
        rack = boards.plus(rack, 1 << boards.JOKER)
    store(search.rack, rack)


@kernel
def _weigh_paths(search: Record) -> None:
    best = search.best
    best[: search.node_count] = _IMPOSSIBLE
    best[search.goal, 0, _FREED] = 0
    most_holes = boards.jokers_in(load(search.rack)) + search.swaps
    for index in range(search.edge_count - 1, -1, -1):
        edge = search.edges[unsigned(index)]
        piece = search.pieces[unsigned(edge.piece)]
        source, target = unsigned(edge.source), unsigned(edge.target)
        for places in range(piece.least, min(piece.most, piece.count + most_holes) + 1):
            gain, holes = _gain(search, piece, places), places - piece.count
            for balance in range(max(0, holes), JOKER_BALANCES + min(0, holes)):
                now, later = unsigned(balance), unsigned(balance - holes)
                free, bound = best[target, 0, later], best[target, unsigned(1 - piece.skips), later]
                best[source, 0, now] = max(best[source, 0, now], free + gain)
                best[source, 1, now] = max(best[source, 1, now], bound + gain)


@kernel
def _follow(search: Record, balance: int, must_skip: int) -> None:
    node = START
    for edge in search.edges[: search.edge_count]:
        if edge.source != node:
            continue
        piece = search.pieces[edge.piece]
        skip = must_skip & (1 - piece.skips)
        for places in range(piece.least, piece.most + 1):
            later = balance - places + piece.count
            if 0 <= later < JOKER_BALANCES and (
                search.best[edge.target, skip, later] + _gain(search, piece, places)
                == search.best[node, must_skip, balance]
            ):
                _lay(search, piece, places)
                node, balance, must_skip = edge.target, later, skip
                break


@kernel
def _gain(search: Record, piece: Record, places: int) -> int:
    if piece.kind == LEFT_OUT:
        return 0
    is_set = piece.meld == NEW and piece.kind != PAIR
    value = points(_covered(piece, 0, places) if is_set else piece.tiles)
    if is_set and value == 0:
        return _IMPOSSIBLE
    if search.aim == searches.FEWEST_MELDS:
        return int(places * _FIRST - is_set)
    if search.aim == searches.MOST_LAY_OFFS:
        return int(places * _FIRST + (piece.meld != NEW))
    return places * _FIRST + value if search.aim == searches.MOST_TILES else value * _FIRST + places


@kernel
def _covered(piece: Record, old: int, size: int) -> int:
    """Return the most valuable `size` places around a piece and `old`, or 0 if there is no room."""
    places: int = old | piece.tiles
    if piece.kind == RUN:
        places = boards.filled(places)
    for _ in range(size - popcount(places)):
        free = piece.room & ~places
        if piece.kind == RUN:
            above, below = free & places << 1, free & places >> 1
            free = above if points(above) > points(below) else below
        if not free:
            return 0
        places |= free & -free
    return places


@kernel
def _lay(search: Record, piece: Record, places: int) -> None:
    if piece.kind == LEFT_OUT:
        return
    table, rack = search.table, minus(load(search.rack), boards.tiles_at(piece.tiles))
    meld = table.melds[table.count if piece.meld == NEW else piece.meld]
    if piece.meld == NEW:
        meld.kind, meld.places, meld.wild = piece.kind, 0, 0
        table.count += 1
    real = meld.places & ~meld.wild | piece.tiles
    if piece.kind == PAIR:
        meld.places, rack = real, minus(rack, real if piece.count == 2 else 0)
        real = real if piece.count == 2 else 0
    elif piece.kind != SWAP:
        old = real if piece.kind == GROUP else meld.places
        meld.places = _covered(piece, old, popcount(meld.places) + places)
    meld.wild = meld.places & ~real
    store(search.rack, rack)
