"""Putting bags of tiles to the quick search, and turning its answers into sets."""

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.layouts import add_set, add_to_set
from rummisim._core.rules import MAX_VALUES
from rummisim._core.solvers.twist.boards import (
    COLORS,
    COPIES,
    NUMBER,
    lowest_tile,
    place_of,
    tile_at,
)
from rummisim._core.solvers.twist.extensions import extend_with
from rummisim._core.solvers.twist.jokerless import (
    IMPOSSIBLE,
    least_loss,
    without_set,
    without_spares,
)
from rummisim._core.solvers.twist.prospects import count_of, one
from rummisim._core.solvers.twist.shapes import KINDS
from rummisim._core.tiles import MIRROR, ROW, Bag


@kernel
def pose(work: Record, held: Bag, must: Bag, rules: Record) -> bool:
    """Ask for the most of `held` with all of `must`. Return False if boards cannot hold them."""
    once = twice = spare = both_spare = jokers = most = 0
    for number in range(1, MAX_VALUES + 1):
        for color in range(COLORS):
            tile = ROW * number + color
            copies, optional, place = held[tile], held[tile] - must[tile], place_of(tile)
            once, twice = once | (copies > 0) << place, twice | (copies > 1) << place
            spare |= (optional > 0) << place
            both_spare |= (optional > 1) << place
            most = max(most, copies)
    for kind in range(KINDS):
        jokers += held[kind] * one(kind)
    root = work.nodes[0]
    root.once, root.twice, root.spare, root.jokers = once, twice, spare, jokers
    work.both_spare, work.spare_mirrors = both_spare, held[MIRROR] - must[MIRROR]
    return bool(most <= COPIES and rules.colors <= COLORS)


@kernel
def lay_answer(layout: Record, work: Record, judge: Record, rules: Record) -> bool:
    """Fill a layout with the answer. Return False if a joker left over finds no place."""
    layout.count, last = 0, work.path[0]
    for index in range(work.length):
        node = work.path[index]
        if node.laid_once | node.laid_jokers:
            _lay(layout, node.laid_once, node.laid_twice, node.laid_jokers)
    steps, work.steps = work.steps, IMPOSSIBLE
    work.salt += steps < 0  # a search cut short may have stored losses that are too high
    _lay_jokerless(layout, work, last.once, last.twice, last.spare, work.loss - last.loss)
    work.steps = steps
    for kind in range(MIRROR - 1, -1, -1):  # the plain joker is the easiest to place
        for _ in range(count_of(last.jokers, kind)):
            if not extend_with(layout, kind, judge, rules):
                return False
    return True


@kernel
def _lay(layout: Record, once: int, twice: int, jokers: int) -> None:
    index = add_set(layout)
    for board in (once, twice):
        for place in bits_of(board):
            add_to_set(layout, index, tile_at(place))
    for kind in range(KINDS):
        for _ in range(count_of(jokers, kind)):
            add_to_set(layout, index, kind)


@kernel
def _lay_jokerless(
    layout: Record, work: Record, once: int, twice: int, spare: int, loss: int
) -> None:
    """Retrace the way to a known loss: take any step after which it can still be had."""
    options, both_spare = work.options, work.both_spare
    while once:
        place = lowest_tile(once)
        for option in range(options.starts[place, 0], options.starts[place, 1]):
            taken = options.once[option]
            rest, seconds = without_set(once, twice, taken)
            fits = taken & ~once == 0
            if fits and least_loss(work, rest, seconds, spare, both_spare, loss + 1) <= loss:
                _lay(layout, taken, 0, 0)
                once, twice = rest, seconds
                break
        else:
            once, twice, spare = without_spares(once, twice, spare, both_spare, 1 << place)
            loss -= work.weights[place & NUMBER]
