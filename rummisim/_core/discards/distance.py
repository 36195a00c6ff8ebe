"""The exact distance to going out: the fewest tiles that must give way to others.

To keep `n` tiles, melds must have exactly `n` places. Jokers fill any place, so the distance is `n`
less the jokers, less the most numbered tiles that such melds can hold. For each node, a row of
`most` holds that count for every number of places; an edge shifts the row and adds its own tiles.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from rummisim._core.compiler.arrays import pointer_to, spread
from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, entry_point, kernel, lowest_bit, popcount, unsigned
from rummisim._core.discards import boards, searches
from rummisim._core.discards.boards import GROUP, PAIR, RUN, Rack, jokers_in, tiles_at
from rummisim._core.discards.graph import START, build_graph
from rummisim._core.discards.searches import NEW, PAIRS, RUNS, SETS, SIZES
from rummisim._core.rules import MIN_SET

_REACHED = 64  # added to each count. An impossible one starts at 0, and no rack lifts it this high.


def _type_raise(context: Any, rows: Any, target: Any, source: Any, gain: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        row = ir.VectorType(ir.IntType(8), SIZES)
        to, start = (pointer_to(context, builder, rows, args[0], at, row) for at in args[1:3])
        gains = spread(builder, builder.trunc(args[3], row.element), SIZES)
        old, new = builder.load(to, align=1), builder.add(builder.load(start, align=1), gains)
        builder.store(builder.select(builder.icmp_unsigned(">", new, old), new, old), to, align=1)
        return context.get_dummy_value()

    return types.none(rows, types.int64, types.int64, types.int64), emit


# rows[target + i] = max(rows[target + i], rows[source + i] + gain) for a whole row at once. numba
# would not make this one vector instruction, since it cannot tell that the rows are apart.
_raise_row: Callable[[Any, int, int, int], None] = intrinsic(_type_raise)


@entry_point
def measure(search: Record) -> None:
    """Find the distance of the best `keep` tiles of the rack. Beyond `limit`, give `limit + 1`.

    If `explains`, also find `spare`, the tiles of a rack of `keep + 1` that can go at no cost, and
    `helpful`, the draws that bring a rack of `keep` closer, or the other after some such discard.
    """
    rack = boards.load(search.rack)
    search.distance, search.spare, search.helpful = search.limit + 1, 0, 0
    if search.rights & searches.WHOLE_PAIRS:
        _measure_pairs(search, rack)
    if search.rights & (SETS | PAIRS | searches.LAY_OFF):
        _measure_melds(search, rack, min(search.limit, search.distance))


@kernel
def _offer(search: Record, rack: Rack, placed: int) -> bool:
    """Take note of a way that places so many numbered tiles. Say whether it needs explaining."""
    short = search.keep - jokers_in(rack) - placed
    if max(short, 0) > min(search.distance, search.limit):
        return False
    if max(short, 0) < search.distance:
        search.distance, search.spare = max(short, 0), 0
        search.helpful = 1 << boards.JOKER if short > 0 else 0
    if short < 0:  # a joker is left over, and can stand in for any tile
        search.spare = rack[0]
    return bool(search.explains != 0 and short >= 0)


@kernel
def _measure_pairs(search: Record, rack: Rack) -> None:
    pairs, singles = popcount(rack[1] & boards.NUMBERED), rack[0] & ~rack[1] & boards.NUMBERED
    open_pairs = search.keep // 2 - pairs
    if _offer(search, rack, 2 * pairs + min(popcount(singles), open_pairs)):
        search.spare |= singles
        search.helpful |= singles if search.distance else 0


@kernel
def _measure_melds(search: Record, rack: Rack, limit: int) -> None:
    build_graph(search, limit + jokers_in(rack), limit + boards.size(rack) - search.keep, False)
    placed = -1 if search.goal == searches.NONE else _most_placed(search)
    if placed < 0 and search.keep <= min(limit, search.distance):
        # One or two tiles, and no room on the table: nothing that is drawn can help.
        search.distance, search.spare = search.keep, rack[0]
    elif placed >= 0 and _offer(search, rack, placed):
        _explain(search)


@kernel
def _row(node: int) -> int:
    """Each row follows one of zeros, which a shift brings in."""
    return (2 * node + 1) * SIZES


@kernel
def _most_placed(search: Record) -> int:
    most = search.most
    for node in range(search.node_count):
        for places in range(SIZES):
            most[unsigned(_row(node) + places)] = 0
    for places in range(search.keep + 1):  # melds of nothing but holes
        as_sets = places >= MIN_SET and search.rights & RUNS != 0
        if places == 0 or as_sets or (places % 2 == 0 and search.rights & PAIRS != 0):
            most[_row(START) + places] = _REACHED
    for edge in search.edges[: search.edge_count]:
        piece = search.pieces[unsigned(edge.piece)]
        target, source, tiles = _row(edge.target), _row(edge.source), piece.count
        for places in range(piece.least, piece.most + 1):
            _raise_row(most, target, source - places, tiles)
    return int(most[_row(search.goal) + search.keep]) - _REACHED


@kernel
def _explain(search: Record) -> None:
    """Walk back along every best path. The `live` bits of a node are its place counts on one."""
    search.nodes[search.goal].live = 1 << search.keep
    wanted = 0
    for index in range(search.edge_count - 1, -1, -1):
        edge = search.edges[unsigned(index)]
        for total in bits_of(search.nodes[unsigned(edge.target)].live):
            piece = search.pieces[unsigned(edge.piece)]
            before = search.most[unsigned(_row(edge.target) + total)] - piece.count
            for places in range(piece.least, min(piece.most, total) + 1):
                if search.most[unsigned(_row(edge.source) + total - places)] == before:
                    search.nodes[unsigned(edge.source)].live |= 1 << total - places
                    search.spare |= piece.tiles if piece.skips else 0
                    wanted |= _holes(search, piece, places)
    if search.distance:
        search.helpful |= tiles_at(wanted & search.allowed) & boards.BOX


@kernel
def _holes(search: Record, piece: Record, places: int) -> int:
    """Return everywhere that a piece can have a hole when it adds so many places."""
    if places <= piece.count:
        return 0
    if piece.meld != NEW and not piece.tiles:  # it stands for all the ends that no tile reaches
        return boards.extensions(search.table, search.allowed)
    if piece.kind == PAIR:
        return int(piece.tiles)
    if piece.kind == GROUP:
        return int(piece.room & ~piece.tiles)
    old = 0 if piece.meld == NEW else search.table.melds[piece.meld].places
    span = boards.filled(old | piece.tiles)
    for _ in range(places - popcount(span & ~old)):
        span |= (span << 1 | span >> 1) & piece.room
    if piece.kind == RUN and piece.count == 1 and not old and search.rights & searches.GROUPS:
        column = boards.column_of(lowest_bit(tiles_at(piece.tiles)))
        span |= column & ~tiles_at(piece.tiles) if places <= popcount(column) else 0
    return int(span & ~old & ~piece.tiles)
