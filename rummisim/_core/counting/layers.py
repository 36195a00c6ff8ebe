"""One layer of the decision diagram from the one before: equal fronts become one node."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rummisim._core.compiler.arrays import copy_rows
from rummisim._core.compiler.jit import entry_point, kernel, popcount
from rummisim._core.counting import fronts
from rummisim._core.counting.fronts import BITS, JOKERS, NEED, Cell, Step, Words, plan_at

Nodes = NDArray[np.int32]

NO, YES = 0, 1  # every layer starts with these two nodes, whose answer is settled
SETTLED = 2
_MIXER = 0x2545F4914F6CDD1D


class Layer(NamedTuple):
    """The nodes at one depth. Node n's front is `plans[starts[n]:starts[n + 1]]`."""

    plans: Words
    starts: NDArray[np.int32]
    fewest: NDArray[np.int32]  # the fewest tiles drawn on any path to each node
    size: Words  # one number: the nodes in use


@kernel
def _mix(bits: int, jokers: int, need: int) -> int:
    mixed = (bits + (need * 16 + jokers) * _MIXER) * _MIXER
    mixed = (mixed ^ (mixed >> 32)) * _MIXER
    return mixed ^ (mixed >> 29)


@kernel
def _sort_colors(front: Words, size: int, step: Step, signatures: Words, places: Words) -> None:
    """Rename the colours so that most fronts that differ only by colour become equal."""
    for color in range(step.colors):
        signature = 0
        for row in range(size):
            bits = front[row, BITS]
            context = front[row, NEED] * 64 + popcount(bits)
            signature += _mix((bits >> color) & step.lane, front[row, JOKERS], context)
        signatures[color] = signature
    for color in range(step.colors):
        # Colours already revealed in this column can only change places with one another.
        first, end = (0, step.color + 1) if color <= step.color else (step.color + 1, step.colors)
        places[color] = first
        for other in range(first, end):
            tied = signatures[other] == signatures[color]
            places[color] += other < color if tied else signatures[other] < signatures[color]
    for row in range(size):
        bits = 0
        for color in range(step.colors):
            bits |= ((front[row, BITS] >> color) & step.lane) << places[color]
        front[row, BITS] = bits


@kernel
def _is_front_of(node: int, layer: Layer, front: Words, size: int) -> bool:
    """Compare as sets, since the order of the plans is an accident."""
    first = layer.starts[node]
    if layer.starts[node + 1] - first != size:
        return False
    for row in range(size):
        for old in range(first, first + size):
            if plan_at(layer.plans, old) == plan_at(front, row):
                break
        else:
            return False
    return True


@kernel
def _node_for(front: Words, size: int, drawn: int, layer: Layer, table: Nodes) -> int:
    """Return the node with this front, adding it if it is new."""
    slot = 0
    for row in range(size):
        slot += _mix(front[row, BITS], front[row, JOKERS], front[row, NEED])
    slot &= len(table) - 1
    while table[slot] != NO:  # which marks a free slot
        node = table[slot]
        if _is_front_of(node, layer, front, size):
            layer.fewest[node] = min(layer.fewest[node], drawn)
            return int(node)
        slot = (slot + 1) & (len(table) - 1)
    new: int = layer.size[0]
    first = layer.starts[new]
    copy_rows(layer.plans[first:], front, size)
    layer.starts[new + 1], layer.fewest[new], table[slot] = first + size, drawn, new
    layer.size[0] += 1
    return new


@entry_point
def expand(
    source: Layer, first: int, target: Layer, edges: Nodes, step: Step, cell: Cell, pause_at: int
) -> int:
    """Set `edges[node, drawn]` from node `first` on; return the next node to do, or OVERFLOW.

    The length of `to_come` limits the draws. Returns once `step.work` passes `pause_at`, so that
    Python can see Ctrl-C.
    """
    front, to_come = cell.front, cell.to_come
    for node in range(first, source.size[0]):
        if step.work > pause_at:
            return node
        plans = source.plans[source.starts[node] : source.starts[node + 1]]
        for tiles in range(min(edges.shape[1], len(to_come) - source.fewest[node])):
            drawn = source.fewest[node] + tiles
            bound = to_come[len(to_come) - 1 - drawn]
            size = fronts.reveal(plans, step.held + tiles, bound, step, cell)
            if size == fronts.OVERFLOW or target.starts[target.size[0]] + size > len(target.plans):
                return fronts.OVERFLOW
            if size == fronts.OPENS:
                edges[node, tiles] = YES
            elif size > 0:
                if step.interchangeable:
                    _sort_colors(front, size, step, cell.signatures, cell.places)
                edges[node, tiles] = _node_for(front, size, drawn, target, cell.table)
                step.work += 50
    return int(source.size[0])
