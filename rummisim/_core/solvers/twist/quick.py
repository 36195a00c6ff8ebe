"""The quick search, for up to four colours and two copies: depth first, where jokers are needed.

A tile is *needy* if it fits no three real tiles. The search takes the needy tile with the fewest
prospects, and either leaves it out or puts it in a set with jokers. Each joker can serve only a few
needy tiles, which bounds the loss. A plain joker stands only for a tile that is used up, since the
two could otherwise swap. Jokers other than mirrors may be left over, for `lay_answer` to place.

The jokers run out many times for one position, mostly with the same tiles left. So those are split
into islands that share no set, and each island's answer is remembered.
"""

import numpy as np

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, inlined, kernel, lowest_bit, popcount, unsigned
from rummisim._core.compiler.structs import struct
from rummisim._core.compiler.vectors import WORDS, load, popcounts, store_chosen, true_lanes
from rummisim._core.layouts import add_set, add_to_set
from rummisim._core.rules import MAX_VALUES
from rummisim._core.solvers.twist import boards
from rummisim._core.solvers.twist.boards import LANE, NUMBER, count_of, weigh, without_set
from rummisim._core.solvers.twist.extensions import extend_with
from rummisim._core.solvers.twist.shapes import FOR_MIRROR, KINDS, OPTIONS
from rummisim._core.tiles import JOKER, MIRROR, ROW, Bag

_IMPOSSIBLE = 1 << 50
_MEMO_BITS = 12
_MIXER = 0x1E3779B97F4A7C15

_MEMO = (struct(key=np.int64, loss=np.int64), 1 << _MEMO_BITS)

_MAX_NODES = 1 << 16
_MAX_CHILDREN = 1 << 12
_MAX_DEPTH = 2 * boards.COLORS * LANE * boards.COPIES
# A node's rank guesses its final loss. These are in quarters of a tile of a typical number.
_TYPICAL_NUMBER = 7
_QUARTERS, _PER_NEEDY, _PER_REQUIRED, _PER_JOKER = 4, 4, 1, -6
_BY_CHILD = (np.int64, _MAX_CHILDREN + WORDS)

NODE = struct(
    # The tiles undecided, as in `_least_loss`.
    once=np.int64,
    twice=np.int64,
    spare=np.int64,
    jokers=np.int64,
    loss=np.int64,
    # The step that led here: a set's real tiles and its jokers, or nothing.
    laid_once=np.int64,
    laid_twice=np.int64,
    laid_jokers=np.int64,
    parent=np.int64,
    floor=np.int64,  # of the final loss
    rank=np.int64,  # lower for the more promising
    choice=np.int64,  # the tiles to branch on; none for the mirror
)
QUICK = struct(
    options=OPTIONS,
    weights=(np.int64, 16),  # by number, the jokers' first
    steps=np.int64,  # still allowed
    salt=np.int64,  # changes with each search, so that older memo entries miss
    islands=_MEMO,  # twice the loss, plus 1 if that is exact and not a lower bound
    # The question, beside the first node.
    both_spare=np.int64,
    spare_mirrors=np.int64,
    enough=np.int64,  # a loss at which to stop
    # The loss to beat, and then the answer: its nodes, from the last to the first.
    loss=np.int64,
    length=np.int64,
    path=(NODE, _MAX_DEPTH),
    seen=_MEMO,
    fitting_once=_BY_CHILD,
    fitting_twice=_BY_CHILD,
    fitting_jokers=_BY_CHILD,
    nodes=(NODE, _MAX_NODES),
)


@kernel
def pose(work: Record, held: Bag, must: Bag, rules: Record) -> bool:
    """Ask for the most of `held` with all of `must`. Return False if boards cannot hold them."""
    once = twice = spare = both_spare = jokers = most = 0
    for number in range(1, MAX_VALUES + 1):
        for color in range(boards.COLORS):
            tile = ROW * number + color
            copies, optional, place = held[tile], held[tile] - must[tile], LANE * color + number
            once, twice = once | (copies > 0) << place, twice | (copies > 1) << place
            spare |= (optional > 0) << place
            both_spare |= (optional > 1) << place
            most = max(most, copies)
    for kind in range(KINDS):
        jokers += held[kind] * boards.one(kind)
    root = work.nodes[0]
    root.once, root.twice, root.spare, root.jokers = once, twice, spare, jokers
    work.both_spare, work.spare_mirrors = both_spare, held[MIRROR] - must[MIRROR]
    return bool(most <= boards.COPIES and rules.colors <= boards.COLORS)


@kernel
def search(work: Record) -> bool:
    """Search from the first node, and say whether a lower loss is found."""
    work.salt += 1
    work.length, root = 0, work.nodes[0]
    root.loss = root.laid_once = root.laid_twice = root.laid_jokers = 0
    if _is_open(work, 0, 0):
        _explore(work, work.length, work.length + 1)
    return bool(work.length > 0)


@kernel
def _explore(work: Record, index: int, first: int) -> None:
    """Search below a node, whose children can be stored from `first` on."""
    node = work.nodes[unsigned(index)]
    key = _digest(node.once, node.twice, node.spare & node.once, node.jokers)
    seen = work.seen[_slot_of(key)]
    if seen.key == key + work.salt and seen.loss <= node.loss:
        return
    seen.key, seen.loss = key + work.salt, node.loss
    work.steps = work.steps - 1 if first + _MAX_CHILDREN < _MAX_NODES else -1
    if work.steps < 0:
        return
    end = _expand(work, index, first)
    while work.steps >= 0 and work.loss > work.enough:
        best, best_rank = first, _IMPOSSIBLE
        for other in range(first, end):
            child = work.nodes[unsigned(other)]
            if (child.rank < best_rank) & (child.floor < work.loss):
                best, best_rank = other, child.rank
        if best_rank == _IMPOSSIBLE:
            return
        work.nodes[unsigned(best)].rank = _IMPOSSIBLE
        _explore(work, best, end)


@kernel
def _expand(work: Record, index: int, end: int) -> int:
    """Store a node's open children from `end` on, and return where they end."""
    node = work.nodes[unsigned(index)]
    place = boards.lowest_tile(node.choice) if node.choice else FOR_MIRROR
    count, start = _list_fitting(work, node, place), 0
    while start < count:
        # Most children are hopeless, which is quicker to see for a vector of them at once.
        once, twice = load(work.fitting_once, start), load(work.fitting_twice, start)
        rest, seconds = without_set(node.once, node.twice, once)
        firsts, jokers = rest & ~twice, node.jokers - load(work.fitting_jokers, start)
        most_lost = (work.loss - node.loss - 1) // work.weights[1]
        spare, both_spare = node.spare, work.both_spare
        hopeless = boards.are_hopeless(firsts, seconds, jokers, spare, both_spare, most_lost)
        for lane in bits_of(~true_lanes(hopeless) & _first_lanes(count - start)):
            _take_option(work, work.nodes[unsigned(end)], node, unsigned(start + lane))
            end += _is_open(work, end, index)
        start += WORDS
    if _leave_out(work, work.nodes[unsigned(end)], node, place):
        end += _is_open(work, end, index)
    return end


@inlined
def _first_lanes(count: int) -> int:
    """Mark a vector's lanes that are in use when `count` items are left."""
    return (1 << min(count, WORDS)) - 1


@inlined
def _required(work: Record, node: Record) -> int:
    """Mark the tiles of which the node must still play a copy."""
    return int(~node.spare | node.twice & ~work.both_spare)


@inlined
def _list_fitting(work: Record, node: Record, place: int) -> int:
    """List a tile's options that lack no more tiles than there are plain jokers, and count them."""
    options, count = work.options, 0
    once, twice, plain = node.once, node.twice, count_of(node.jokers, JOKER)
    families, starts = options.affordable[unsigned(node.jokers)], options.starts[unsigned(place)]
    for family in bits_of(families):
        # Adding 0 widens them to 64 bits.
        start, stop = starts[unsigned(family)] + 0, starts[unsigned(family + 1)] + 0
        while start < stop:
            firsts, seconds = load(options.once, start), load(options.twice, start)
            lacking = popcounts(firsts & ~once) + popcounts(seconds & ~twice)
            fits = ~(lacking > plain) & (load(options.needed, start) & ~once == 0)
            chosen = true_lanes(fits) & _first_lanes(stop - start)
            jokers = options.jokers[unsigned(family)] + lacking * boards.one(JOKER)
            store_chosen(work.fitting_once, count, firsts, chosen)
            store_chosen(work.fitting_twice, count, seconds, chosen)
            store_chosen(work.fitting_jokers, count, jokers, chosen)
            count, start = count + popcount(chosen), start + WORDS
    return count


@inlined
def _take_option(work: Record, child: Record, node: Record, option: int) -> None:
    once, twice = work.fitting_once[option], work.fitting_twice[option]
    child.laid_once, child.laid_twice = once & node.once, twice & node.twice
    child.laid_jokers = work.fitting_jokers[option]
    rest, child.twice = without_set(node.once, node.twice, once)
    child.once, child.jokers = rest & ~twice, node.jokers - child.laid_jokers
    child.spare, child.loss = node.spare, node.loss


@inlined
def _leave_out(work: Record, child: Record, node: Record, place: int) -> bool:
    child.laid_once = child.laid_twice = child.laid_jokers = 0
    rest = boards.without_spares(node.once, node.twice, node.spare, work.both_spare, 1 << place)
    child.once, child.twice, child.spare = rest
    mirrors = count_of(node.jokers, MIRROR) if place == FOR_MIRROR else 0
    child.jokers = node.jokers - mirrors * boards.one(MIRROR)
    child.loss = node.loss + max(1, mirrors) * work.weights[place & NUMBER]
    return bool(mirrors <= work.spare_mirrors if mirrors else node.spare >> place & 1)


@kernel
def _is_open(work: Record, index: int, parent: int) -> bool:
    """Judge a new node: settle it if that is easy, or else ready it for branching."""
    node = work.nodes[unsigned(index)]
    node.parent, unfit, crowded = parent, 0, 0
    while node.jokers:
        unfit, crowded = boards.needy_tiles(node.once, node.twice)
        dead = unfit & ~boards.within_reach(node.once, node.twice, node.jokers)
        if dead == 0:
            break
        if dead & _required(work, node):
            return False
        node.loss += weigh(dead, work.weights) + weigh(dead & node.twice, work.weights)
        node.once, node.twice = node.once & ~dead, node.twice & ~dead
    if node.jokers == 0 or (node.once == 0 and count_of(node.jokers, MIRROR) == 0):
        limit = work.loss - node.loss
        loss = _least_loss(work, node.once, node.twice, node.spare, limit)
        if loss < limit:
            _record(work, index, loss)
        return False
    needy, both = unfit | crowded, unfit & node.twice
    count = popcount(needy) + popcount(both)
    room = boards.most_served(node.once, node.twice, node.jokers, needy, both)
    required = popcount(needy & ~node.spare) + popcount(both & ~work.both_spare)
    if required > room:
        return False
    unserved = _lightest(work, needy & node.spare, both & work.both_spare, count - room)
    node.floor = node.loss + unserved
    if node.floor >= work.loss:
        return False
    outlook = _PER_NEEDY * count + _PER_REQUIRED * required
    for kind in range(KINDS):
        outlook += _PER_JOKER * count_of(node.jokers, kind)
    node.rank = _QUARTERS * node.loss + outlook * work.weights[_TYPICAL_NUMBER]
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
def _lightest(work: Record, once: int, twice: int, count: int) -> int:
    """Return the weight of the `count` lightest tiles on two boards."""
    total = 0
    while count > 0 and once:
        number = lowest_bit(boards.all_colors(once))
        column = boards.of_number(number)
        tiles = popcount(once & column) + popcount(twice & column)
        total += min(count, tiles) * work.weights[number & NUMBER]
        count, once = count - tiles, once & ~column
    return int(total)


@inlined
def _choice(work: Record, node: Record, unfit: int, needy: int) -> int:
    """Mark the tiles that are likely to have the fewest options."""
    once, required = node.once, _required(work, node)
    if needy == 0:
        easiest = boards.with_one_way(once) & required or once
        return 0 if count_of(node.jokers, MIRROR) else int(easiest)
    # Each step narrows the choice, unless that would leave nothing: lonely tiles come first.
    choice = unfit & required or unfit or needy & ~node.spare or needy
    choice = choice & ~boards.apart(once, 1) or choice
    choice = choice & ~boards.other_colors(once) or choice
    return int(choice & ~boards.apart(once, 2) or choice)


@inlined
def _digest(once: int, twice: int, spare: int, extra: int) -> int:
    key = once * _MIXER
    key = ((key ^ key >> 29) + twice) * _MIXER
    key = ((key ^ key >> 29) + spare) * _MIXER
    return ((key ^ key >> 29) + extra) * _MIXER


@inlined
def _slot_of(key: int) -> int:
    return unsigned(key >> 64 - _MEMO_BITS & (1 << _MEMO_BITS) - 1)


@kernel
def _least_loss(work: Record, once: int, twice: int, spare: int, limit: int) -> int:
    """Return the least loss if that is below the limit, and otherwise _IMPOSSIBLE.

    `spare` marks the tiles of which one copy may be left over, and `both_spare` two.
    """
    loss, both_spare = 0, work.both_spare
    while True:
        unfit, crowded = boards.needy_tiles(once, twice)
        needy, both = unfit | crowded, unfit & twice
        if needy == 0:
            break
        if needy & ~spare | both & ~both_spare:
            return _IMPOSSIBLE
        loss += weigh(needy, work.weights) + weigh(both, work.weights)
        once, twice = once & ~unfit, twice & ~unfit
        once, twice, spare = boards.without_spares(once, twice, spare, both_spare, needy)
    urgent = boards.with_one_way(once) & (~spare | twice & ~both_spare)
    while once and loss < limit:
        choice = urgent & once or once
        island = boards.linked(once, choice & -choice)
        once &= ~island
        doubled, best = twice & island, limit - loss
        key = _digest(island, doubled, spare & island, both_spare & doubled)
        known = work.islands[_slot_of(key)]
        if known.key == key + work.salt and (known.loss & 1 or known.loss >> 1 >= best):
            loss += known.loss >> 1
            continue
        work.steps -= 1
        if work.steps < 0:
            return _IMPOSSIBLE
        place = boards.lowest_tile(choice & island)
        for option in range(work.options.starts[place, 0], work.options.starts[place, 1]):
            taken = work.options.once[unsigned(option)]
            if taken & ~island == 0 and best > 0:
                rest, seconds = without_set(island, doubled, taken)
                best = min(best, _least_loss(work, rest, seconds, spare, best))
        weight = work.weights[place & NUMBER]
        if spare >> place & 1 and weight < best:
            tile = 1 << place
            rest, seconds, spares = boards.without_spares(island, doubled, spare, both_spare, tile)
            rest_loss = _least_loss(work, rest, seconds, spares, best - weight)
            best = min(best, weight + rest_loss)
        known.key, known.loss = key + work.salt, 2 * best + (best < limit - loss)
        loss += best
    return loss if loss < limit else _IMPOSSIBLE


@kernel
def lay_answer(layout: Record, work: Record, judge: Record, rules: Record) -> bool:
    """Fill a layout with the answer. Return False if a joker left over finds no place."""
    layout.count, last = 0, work.path[0]
    for node in work.path[: work.length]:
        if node.laid_once | node.laid_jokers:
            _lay(layout, node.laid_once, node.laid_twice, node.laid_jokers)
    steps, work.steps = work.steps, _IMPOSSIBLE
    work.salt += steps < 0  # a search cut short may have stored losses that are too high
    _lay_jokerless(layout, work, last)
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
            add_to_set(layout, index, ROW * (place & NUMBER) + place // LANE)
    for kind in range(KINDS):
        for _ in range(count_of(jokers, kind)):
            add_to_set(layout, index, kind)


@kernel
def _lay_jokerless(layout: Record, work: Record, node: Record) -> None:
    """Retrace the way to a known loss: take any step after which it can still be had."""
    options, both_spare = work.options, work.both_spare
    once, twice, spare, loss = node.once, node.twice, node.spare, work.loss - node.loss
    while once:
        place = boards.lowest_tile(once)
        for option in range(options.starts[place, 0], options.starts[place, 1]):
            taken = options.once[option]
            rest, seconds = without_set(once, twice, taken)
            fits = taken & ~once == 0
            if fits and _least_loss(work, rest, seconds, spare, loss + 1) <= loss:
                _lay(layout, taken, 0, 0)
                once, twice = rest, seconds
                break
        else:
            once, twice, spare = boards.without_spares(once, twice, spare, both_spare, 1 << place)
            loss -= work.weights[place & NUMBER]
