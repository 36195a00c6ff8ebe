"""Every way to share out a rack among its pieces, as paths through a graph.

The *items* are the rack's numbered tiles and the table's anchors, one bit each, in the order of
their numbers. Two copies of a tile have neighbouring bits, and a piece names the second. A long run
splits into short ones, so new runs have 3 to 5 places, and extensions need only 1 or 2.

A node is the set of items still to be placed, and an edge is a piece that takes the first of them.
A piece spans few numbers, so many paths meet: a rack has some hundred nodes. Edges are stored so
that all those into a node come before any out of it.
"""

from rummisim._core.compiler.bits import bits_of, subsets_of
from rummisim._core.compiler.jit import Record, inlined, kernel, lowest_bit, popcount, unsigned
from rummisim._core.discards import boards, searches
from rummisim._core.discards.boards import COLORS, GROUP, NUMBERED, PAIR, RUN, VALUES
from rummisim._core.discards.searches import LEFT_OUT, NEW, NONE, RUNS, SLOT_BITS, SWAP
from rummisim._core.rules import MIN_SET

START = 0
_LAST = 63  # where the node with no items is filed
_HASH = 0x2545F4914F6CDD1D

_LONGEST_RUN = 2 * MIN_SET - 1
_REACH = MIN_SET - 1


@kernel
def build_graph(search: Record, holes: int, skips: int, lone_groups: bool) -> None:
    """Keep every path that has at most `holes` holes and leaves out at most `skips` tiles.

    `goal` is the node with nothing left, or NONE if no path reaches it.
    """
    _list_pieces(search, holes, lone_groups)
    items = popcount(search.items)
    search.first_node[:items] = search.first_node[_LAST] = NONE
    search.node_count = search.edge_count = 0
    _reach(search, search.items, 0, 0)
    for item in range(items):
        node = search.first_node[item]
        first_piece = search.first_piece[item + (search.firsts >> item & 1)]
        while node != NONE:
            _expand(search, node, first_piece, holes + search.swaps, skips)
            node = search.nodes[unsigned(node)].next
    search.goal = search.first_node[_LAST]


@inlined
def _expand(search: Record, source: int, index: int, most_holes: int, most_skips: int) -> None:
    node = search.nodes[unsigned(source)]
    items, holes_before, skips_before = node.items, node.holes, node.skips
    doubles = items & search.firsts
    while index != NONE:
        piece = search.pieces[unsigned(index)]
        holes, skips = holes_before + piece.holes, skips_before + piece.skips
        if (items & piece.checks == piece.needs) & (holes <= most_holes) & (skips <= most_skips):
            if search.edge_count == searches.MAX_EDGES or search.node_count == searches.MAX_NODES:
                raise ValueError("the rack has too many readings to be analysed")
            firsts = (piece.needs >> 1) & doubles & ~piece.needs  # of two copies, the first goes
            edge = search.edges[unsigned(search.edge_count)]
            edge.source, edge.piece = source, index
            edge.target = _reach(search, items ^ piece.needs ^ firsts ^ firsts << 1, holes, skips)
            search.edge_count += 1
        index = piece.next


@inlined
def _reach(search: Record, items: int, holes: int, skips: int) -> int:
    """Find or add a node. The hash table is never cleared, since a stale entry fails to match."""
    slot = (items * _HASH >> 64 - SLOT_BITS) & (1 << SLOT_BITS) - 1
    head: int = search.slots[unsigned(slot)]
    if head >= search.node_count or search.nodes[unsigned(head)].slot != slot:
        head = NONE
    index = head
    while index != NONE:
        node = search.nodes[unsigned(index)]
        if node.items == items:
            node.holes, node.skips = min(node.holes, holes), min(node.skips, skips)
            return index
        index = node.same_slot
    index = search.node_count
    search.node_count += 1
    node = search.nodes[unsigned(index)]
    node.items, node.holes, node.skips, node.live = items, holes, skips, 0
    node.slot, node.same_slot, search.slots[unsigned(slot)] = slot, head, index
    first = unsigned(lowest_bit(items) if items else _LAST)
    node.next, search.first_node[first] = search.first_node[first], index
    return int(index)


@kernel
def _list_pieces(search: Record, holes: int, lone_groups: bool) -> None:
    """List those with at most `holes` holes, or more if jokers can be freed from the table.

    A lone tile's group is left out unless `lone_groups`, since its run takes as many places.
    """
    held = boards.places_for(search.rack[0]) & search.allowed
    _find_anchors(search, held)
    _number_items(search)
    holes += search.swaps
    search.piece_count = 0
    for anchor in search.anchors[: search.anchor_count]:
        _add_lay_offs(search, anchor, held, holes)
    for place in bits_of(held | search.rack[0] & NUMBERED):
        if search.rights & RUNS and held >> place & 1:
            _add_runs(search, place, held, holes)
        if NUMBERED >> place & 1:
            if search.rights & searches.GROUPS:
                _add_groups(search, place, held, holes, lone_groups)
            if search.rights & searches.PAIRS:
                _add_pairs(search, place, holes)
            _add(search, LEFT_OUT, 1 << place, 0, 0, 0, 0, 0).skips = 1


@kernel
def _find_anchors(search: Record, held: int) -> None:
    search.anchor_count = search.swaps = 0
    search.first_anchor[:] = NONE
    if not search.rights & searches.LAY_OFF:
        return
    reach = _REACH if search.rights & RUNS else VALUES
    idle_room = 0
    for index, meld in enumerate(search.table.melds[: search.table.count]):
        first, length = lowest_bit(meld.places), popcount(meld.places)
        low = high = spare = 0
        if meld.kind == GROUP:
            low, spare = boards.column_of(first) & (~meld.places | meld.wild), COLORS - length
            search.swaps += min(popcount(meld.wild), popcount(low & held))
        elif meld.kind == RUN:
            for place in bits_of(meld.wild & held):
                _add_anchor(search, SWAP, index, 1 << place)
                search.swaps += 1
            line, spare = boards.line_of(first) & search.allowed, VALUES - length
            low = line & (1 << first) - (1 << max(0, first - reach))
            high = line & (1 << reach) - 1 << first + length
            if popcount(low | high) > spare:  # one 1 at most, so the ends depend on each other
                low, high = low | high, 0
        for room in (low, high):
            # Where no tile fits, only holes can go, and more than two would make a set.
            if room & held or (room and spare and idle_room < _REACH):
                _add_anchor(search, meld.kind, index, room)
                idle_room += 0 if room & held else min(spare, popcount(room))


@kernel
def _add_anchor(search: Record, kind: int, meld: int, room: int) -> None:
    if search.anchor_count == searches.MAX_ANCHORS:
        raise ValueError("the table has too many places for this rack to be analysed")
    anchor = search.anchors[search.anchor_count]
    anchor.kind, anchor.meld, anchor.room = kind, meld, room
    number = min(max(lowest_bit(room) % boards.LINE, 2), VALUES)
    anchor.next, search.first_anchor[number] = search.first_anchor[number], search.anchor_count
    search.anchor_count += 1


@kernel
def _number_items(search: Record) -> None:
    """Where a 1 can also end a run, it comes last: then the graph need only remember if it went."""
    once, twice = search.rack[0], search.rack[1]
    start = 1 if search.allowed & boards.HIGH_ACES else 0
    item = firsts = 0
    for step in range(start, start + VALUES):
        number = step % VALUES + 1
        index = search.first_anchor[number]
        while index != NONE:
            search.anchors[index].item = 1 << item
            index, item = search.anchors[index].next, item + 1
        for tile in bits_of(once & boards.COLUMN << number):
            double = twice >> tile & 1
            firsts |= double << item
            search.item_of[tile] = 1 << item + double
            if number == 1:
                search.item_of[tile + VALUES] = 1 << item + double
            item += 1 + double
    search.items, search.firsts = (1 << item) - 1, firsts
    search.first_piece[:item] = NONE


@kernel
def _add_runs(search: Record, first: int, held: int, holes: int) -> None:
    line = boards.line_of(first) & search.allowed
    for others in subsets_of(held & line & (1 << _LONGEST_RUN) - 2 << first):
        tiles = others | 1 << first
        span = boards.filled(tiles)
        least = max(MIN_SET, popcount(span))
        if least - popcount(tiles) <= holes:
            _add(search, RUN, tiles, span & held, line, least, _LONGEST_RUN, 0)


@kernel
def _add_groups(search: Record, first: int, held: int, holes: int, lone: bool) -> None:
    column = boards.column_of(first)
    for others in subsets_of(held & column & -2 << first):
        tiles = others | 1 << first
        least = max(MIN_SET, popcount(tiles))
        if least - popcount(tiles) <= holes and (others != 0 or lone):
            _add(search, GROUP, tiles, 0, column, least, COLORS, 0)


@kernel
def _add_pairs(search: Record, tile: int, holes: int) -> None:
    if holes:
        _add(search, PAIR, 1 << tile, 0, 1 << tile, 2, 2, 0)
    if search.rack[1] >> tile & 1:
        piece = _add(search, PAIR, 1 << tile, 0, 1 << tile, 2, 2, 0)
        piece.needs = piece.checks = piece.needs | piece.needs >> 1
        piece.count, piece.holes = 2, 0


@kernel
def _add_lay_offs(search: Record, anchor: Record, held: int, holes: int) -> None:
    """A tile that frees a joker adds no place, and so has minus one hole."""
    meld, room = search.table.melds[anchor.meld], anchor.room
    length = popcount(meld.places)
    for tiles in subsets_of(room & held):
        least = most = inside = 0
        if anchor.kind == GROUP:
            least, most = max(0, popcount(tiles) - popcount(meld.wild)), COLORS - length
        elif anchor.kind == RUN:
            inside = boards.filled(meld.places | tiles) & room
            least, most = popcount(inside), min(popcount(room), VALUES - length)
        if least <= most and least - popcount(tiles) <= holes:
            piece = _add(search, anchor.kind, tiles, inside & held, room, least, most, anchor.item)
            piece.meld = anchor.meld


@kernel
def _add(
    search: Record, kind: int, tiles: int, inside: int, room: int, least: int, most: int, item: int
) -> Record:
    """Add a new meld's piece. `inside` has the tiles that lie within it, and `item` its anchor."""
    if search.piece_count == searches.MAX_PIECES:
        raise ValueError("the rack has too many readings to be analysed")
    piece = search.pieces[unsigned(search.piece_count)]
    piece.needs = item | _items(search, tiles)
    piece.checks = piece.needs | _items(search, inside & ~tiles)
    piece.kind, piece.tiles, piece.room, piece.meld, piece.skips = kind, tiles, room, NEW, 0
    piece.count = 0 if kind == LEFT_OUT else popcount(tiles)
    piece.least, piece.most, piece.holes = least, most, max(0, least - piece.count)
    first = unsigned(lowest_bit(piece.needs))
    piece.next, search.first_piece[first] = search.first_piece[first], search.piece_count
    search.piece_count += 1
    return piece


@kernel
def _items(search: Record, places: int) -> int:
    items = 0
    for place in bits_of(places):
        items |= search.item_of[unsigned(place)]
    return items
