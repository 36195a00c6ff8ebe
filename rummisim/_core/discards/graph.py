"""Every way to share out a rack among its pieces, as paths through a graph.

A node is the set of items still to be placed, and an edge is a piece that takes the first of them.
A piece spans few numbers, so many paths meet: a rack has some hundred nodes. Edges are stored so
that all those into a node come before any out of it.
"""

from rummisim._core.compiler.jit import Record, inlined, kernel, lowest_bit, popcount, unsigned
from rummisim._core.discards.pieces import list_pieces
from rummisim._core.discards.search import MAX_EDGES, MAX_NODES, NONE, SLOT_BITS

START = 0
_LAST = 63  # where the node with no items is filed
_HASH = 0x2545F4914F6CDD1D


@kernel
def build_graph(search: Record, holes: int, skips: int, lone_groups: bool) -> None:
    """Keep every path that has at most `holes` holes and leaves out at most `skips` tiles.

    `goal` is the node with nothing left, or NONE if no path reaches it.
    """
    list_pieces(search, holes, lone_groups)
    items = popcount(search.items)
    for item in range(items):
        search.first_node[item] = NONE
    search.first_node[_LAST] = NONE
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
            if search.edge_count == MAX_EDGES or search.node_count == MAX_NODES:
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
