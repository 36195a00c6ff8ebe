"""The quick search, for up to four colours and two copies: depth first, where jokers are needed.

A tile is *needy* if it fits no three real tiles. The search takes the needy tile with the fewest
prospects, and either leaves it out or puts it in a set with jokers. Each joker can serve only a few
needy tiles, which bounds the loss. Once the jokers are spent, jokerless.py does the rest.

A plain joker stands only for a tile that is used up, since the two could otherwise swap. Jokers
other than mirrors may be left over, for quick_bridge.py to place.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, inlined, kernel, lowest_bit, popcount, unsigned
from rummisim._core.solvers.twist.boards import (
    COLORS,
    COPIES,
    EACH_COLOR,
    LANE,
    NUMBER,
    all_colors,
    lowest_tile,
    needy_tiles,
    other_colors,
    weigh,
    with_one_way,
)
from rummisim._core.solvers.twist.jokerless import (
    IMPOSSIBLE,
    JOKERLESS_FIELDS,
    MEMO,
    digest,
    least_loss,
    slot_of,
    without_set,
    without_spares,
)
from rummisim._core.solvers.twist.options import FOR_MIRROR, JOKER_BITS
from rummisim._core.tiles import COLOR_CHANGE, DOUBLE, JOKER, MIRROR

_MAX_NODES = 1 << 16
_MAX_CHILDREN = 1 << 12
_MAX_DEPTH = 2 * COLORS * LANE * COPIES
_TYPICAL_NUMBER = 7
_BATCH = 64

NODE = np.dtype(
    [
        # The tiles undecided, as in jokerless.py.
        ("once", np.int64),
        ("twice", np.int64),
        ("spare", np.int64),
        ("jokers", np.int64),
        ("loss", np.int64),
        # The step that led here: a set's real tiles and its jokers, or nothing.
        ("laid_once", np.int64),
        ("laid_twice", np.int64),
        ("laid_jokers", np.int64),
        ("parent", np.int64),
        ("floor", np.int64),  # of the final loss
        ("rank", np.int64),  # lower for the more promising
        ("choice", np.int64),  # the tiles to branch on; none for the mirror
    ]
)
QUICK = np.dtype(
    [
        *JOKERLESS_FIELDS,
        # The question, beside the first node.
        ("both_spare", np.int64),
        ("spare_mirrors", np.int64),
        ("enough", np.int64),  # a loss at which to stop
        # The loss to beat, and then the answer: its nodes, from the last to the first.
        ("loss", np.int64),
        ("length", np.int64),
        ("path", NODE, (_MAX_DEPTH,)),
        ("seen", *MEMO),
        ("nodes", NODE, (_MAX_NODES,)),
    ],
    align=True,
)


@inlined
def one(kind: int) -> int:
    return 1 << JOKER_BITS * kind


@inlined
def count_of(jokers: int, kind: int) -> int:
    return jokers >> JOKER_BITS * kind & (1 << JOKER_BITS) - 1


@kernel
def search(work: Record) -> bool:
    """Search from the first node, and say whether a lower loss is found."""
    work.salt += 1
    work.length, root = 0, work.nodes[0]
    root.loss = root.laid_once = root.laid_twice = root.laid_jokers = 0
    if _is_open(work, 0):
        _explore(work, work.length, work.length + 1)
    return bool(work.length > 0)


@kernel
def _explore(work: Record, index: int, first: int) -> None:
    """Search below a node, whose children can be stored from `first` on."""
    node = work.nodes[unsigned(index)]
    key = digest(node.once, node.twice, node.spare & node.once, node.jokers)
    seen = work.seen[slot_of(key)]
    if seen.key == key + work.salt and seen.loss <= node.loss:
        return
    seen.key, seen.loss = key + work.salt, node.loss
    work.steps = work.steps - 1 if first + _MAX_CHILDREN < _MAX_NODES else -1
    if work.steps < 0:
        return
    end = _expand(work, index, first)
    while work.steps >= 0 and work.loss > work.enough:
        best, best_rank = first, IMPOSSIBLE
        for other in range(first, end):
            child = work.nodes[unsigned(other)]
            if (child.rank < best_rank) & (child.floor < work.loss):
                best, best_rank = other, child.rank
        if best_rank == IMPOSSIBLE:
            return
        work.nodes[unsigned(best)].rank = IMPOSSIBLE
        _explore(work, best, end)


@kernel
def _expand(work: Record, index: int, end: int) -> int:
    """Store a node's open children from `end` on, and return where they end."""
    node, options = work.nodes[unsigned(index)], work.options
    once, twice, plain = node.once, node.twice, count_of(node.jokers, JOKER)
    place = lowest_tile(node.choice) if node.choice else FOR_MIRROR
    families = options.affordable[unsigned(node.jokers)]
    while families:
        family = lowest_bit(families)
        families &= families - 1
        stop = options.starts[place, family + 1] + 0
        for start in range(options.starts[place, family], stop, _BATCH):
            fitting = _fitting(options, start, min(_BATCH, stop - start), once, twice, plain)
            while fitting:
                option = unsigned(start + lowest_bit(fitting))
                fitting &= fitting - 1
                _lay(work.nodes[unsigned(end)], node, options, option, options.jokers[family])
                work.nodes[unsigned(end)].parent = index
                end += _is_open(work, end)
    if _leave_out(work, work.nodes[unsigned(end)], node, place):
        work.nodes[unsigned(end)].parent = index
        end += _is_open(work, end)
    return end


@inlined
def _fitting(options: Record, start: int, count: int, once: int, twice: int, plain: int) -> int:
    """Return, as bits, the options that lack no more tiles than there are plain jokers."""
    fitting = 0
    for offset in range(count):
        at = unsigned(start + offset)
        lacking = popcount(options.once[at] & ~once) + popcount(options.twice[at] & ~twice)
        fitting |= ((lacking <= plain) & (options.needed[at] & ~once == 0)) << offset
    return fitting


@inlined
def _lay(child: Record, node: Record, options: Record, option: int, special: int) -> None:
    once, twice = options.once[option], options.twice[option]
    plain = popcount(once & ~node.once) + popcount(twice & ~node.twice)
    child.laid_once, child.laid_twice = once & node.once, twice & node.twice
    child.laid_jokers = special + plain * one(JOKER)
    rest, child.twice = without_set(node.once, node.twice, once)
    child.once, child.jokers = rest & ~twice, node.jokers - child.laid_jokers
    child.spare, child.loss = node.spare, node.loss


@inlined
def _leave_out(work: Record, child: Record, node: Record, place: int) -> bool:
    child.laid_once = child.laid_twice = child.laid_jokers = 0
    child.once, child.twice, child.spare = without_spares(
        node.once, node.twice, node.spare, work.both_spare, 1 << place
    )
    mirrors = count_of(node.jokers, MIRROR) if place == FOR_MIRROR else 0
    child.jokers = node.jokers - mirrors * one(MIRROR)
    child.loss = node.loss + max(1, mirrors) * work.weights[place & NUMBER]
    return bool(mirrors <= work.spare_mirrors if mirrors else node.spare >> place & 1)


@kernel
def _is_open(work: Record, index: int) -> bool:
    """Judge a new node: settle it if that is easy, or else ready it for branching."""
    node = work.nodes[unsigned(index)]
    unfit = crowded = 0
    while node.jokers:
        unfit, crowded = needy_tiles(node.once, node.twice)
        dead = unfit & ~_within_reach(node)
        if dead == 0:
            break
        if dead & (~node.spare | node.twice & ~work.both_spare):
            return False
        node.loss += weigh(dead, work.weights) + weigh(dead & node.twice, work.weights)
        node.once, node.twice = node.once & ~dead, node.twice & ~dead
    if node.jokers == 0 or (node.once == 0 and node.jokers < one(MIRROR)):
        limit = work.loss - node.loss
        loss = least_loss(work, node.once, node.twice, node.spare, work.both_spare, limit)
        if loss < limit:
            _record(work, index, loss)
        return False
    needy, both = unfit | crowded, unfit & node.twice
    count, room = popcount(needy) + popcount(both), _room(node, needy, both)
    required = popcount(needy & ~node.spare) + popcount(both & ~work.both_spare)
    if required > room:
        return False
    node.floor = node.loss + _lightest(
        work, needy & node.spare, both & work.both_spare, count - room
    )
    if node.floor >= work.loss:
        return False
    jokers = popcount(node.jokers) + popcount(node.jokers & 0xAA)
    node.rank = 4 * node.loss + (4 * count + required - 6 * jokers) * work.weights[_TYPICAL_NUMBER]
    node.choice = _choice(work, node, unfit, needy)
    return True


@kernel
def _record(work: Record, index: int, jokerless_loss: int) -> None:
    work.loss, work.length = work.nodes[index].loss + jokerless_loss, 0
    while True:
        work.path[work.length] = work.nodes[index]
        work.length += 1
        if index == 0:
            return
        index = work.nodes[index].parent


@inlined
def _within_reach(node: Record) -> int:
    """Mark the tiles that the jokers left could put in a set."""
    once, others = node.once, other_colors(node.once)
    beside = once << 1 | once >> 1
    reach = -1
    reach = beside | others | once << 2 | once >> 2 if node.jokers == one(JOKER) else reach
    reach = beside | others | once << 3 | once >> 3 if node.jokers == one(DOUBLE) else reach
    reach = beside | others << 2 | others >> 2 if node.jokers == one(COLOR_CHANGE) else reach
    return int(node.twice if node.jokers == one(MIRROR) else reach)


@inlined
def _room(node: Record, needy: int, both: int) -> int:
    """Return the most needy tiles that the jokers could serve. `both` has two needy copies.

    Three real tiles in a row are not needy, so a joker serves at most two on each side.
    """
    once, jokers = node.once, node.jokers
    below, two_below = needy << 1 | once << 1 & needy << 2, needy << 1 & needy << 2
    above, two_above = needy >> 1 | once >> 1 & needy >> 2, needy >> 1 & needy >> 2
    in_group = needy & other_colors(needy)
    plain = _served(in_group, below, two_below, above, two_above)
    double = _served(in_group, below, two_below, above >> 1, two_above >> 1)
    change = _served(0, below, two_below, other_colors(above), other_colors(two_above))
    # A mirror's own are those on sides without a joker, which have one or two tiles.
    faced = needy if count_of(jokers, JOKER) + count_of(jokers, DOUBLE) else needy & node.twice
    near = _adjacent(faced)
    mirror = int(faced != 0) + (faced & near | both != 0) + (both & near != 0)
    mirror += both & _adjacent(both) != 0
    room = plain * count_of(jokers, JOKER) + double * count_of(jokers, DOUBLE)
    return room + change * count_of(jokers, COLOR_CHANGE) + mirror * count_of(jokers, MIRROR)


@inlined
def _served(in_group: int, below: int, two_below: int, above: int, two_above: int) -> int:
    two = in_group | two_below | two_above | below & above
    three = two_below & above | below & two_above
    return 1 + (two != 0) + (three != 0) + (two_below & two_above != 0)


@inlined
def _adjacent(board: int) -> int:
    return board << 1 | board >> 1 | other_colors(board)


@inlined
def _lightest(work: Record, once: int, twice: int, count: int) -> int:
    """Return the weight of the `count` lightest tiles on two boards."""
    total = 0
    while count > 0 and once:
        number = lowest_bit(all_colors(once))
        tiles = popcount(once & EACH_COLOR << number) + popcount(twice & EACH_COLOR << number)
        total += min(count, tiles) * work.weights[number & NUMBER]
        count, once = count - tiles, once & ~(EACH_COLOR << number)
    return int(total)


@inlined
def _choice(work: Record, node: Record, unfit: int, needy: int) -> int:
    """Mark the tiles that are likely to have the fewest options."""
    once, required = node.once, ~node.spare | node.twice & ~work.both_spare
    if needy == 0:
        return 0 if node.jokers >= one(MIRROR) else int(with_one_way(once) & required or once)
    choice = unfit & required or unfit or needy & ~node.spare or needy
    choice = choice & ~(once << 1 | once >> 1) or choice
    choice = choice & ~other_colors(once) or choice
    return int(choice & ~(once << 2 | once >> 2) or choice)
