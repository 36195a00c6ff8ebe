"""How one more kind of tile changes what a rack can do.

The sweep reveals a rack one *cell* (a colour and a number) at a time, a column of colours after
another. A *plan* is one way of having laid sets from the cells seen so far. It records only what
the unseen cells can still make use of:

- `bits`, for each colour: the unused tiles of its last two cells (`newer` and `older`), the runs
  that reach its last cell and so can be extended (`runs`), and, when runs wrap, the tiles saved
  from the first columns. Each is a *field* of `levels` rows of `colors` bits, and a count of k
  sets a colour's bit in the first k rows. So one AND takes a minimum in all colours at once, and
  one popcount says how many tiles a plan lacks compared with another.
- the jokers left, and the points still needed.

A run is laid only once its third cell is revealed, so no plan gambles on unseen tiles, and a real
tile is always spent before a joker. A *front* is the plans that no other plan beats. Racks with
equal fronts have the same future, which is what lets them be counted together.

In a `whole` sweep the question is instead whether every tile and joker can be used.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rummisim._core.compiler.jit import kernel, popcount
from rummisim._core.compiler.structs import struct

Words = NDArray[np.int64]
Plan = tuple[int, int, int]
Step = Any  # a record of STEP

BITS, JOKERS, NEED = range(3)  # the columns of an array of plans
NEXT_GROUP = 3  # in a stack of plans: the first kind of group not yet tried
OPENS, OVERFLOW = -1, -2  # returned instead of a front's size
MAX_PLANS = 1024
MAX_WORTHS = 8
NOWHERE = -1

STEP = struct(
    whole=np.int64,
    colors=np.int64,
    color=np.int64,  # the one being revealed
    lane=np.int64,  # the bits of colour 0 in all fields
    field=np.int64,  # the bits of `newer`, the lowest field
    older=np.int64,  # where `older` starts
    runs=np.int64,  # where `runs`, the highest field, starts
    save_to=np.int64,  # where the older tiles go if they are kept for a wrapping run
    saved_before=np.int64,  # the saved cell that such a run crosses first
    load_from=np.int64,  # where this cell's tiles are, if they were saved
    chained=np.int64,  # the bits of `older` and `newer` whose only use is in a run of both
    held=np.int64,  # tiles of this cell that the rack holds for certain
    ends_run=np.int64,  # can a run's third tile lie here?
    points=np.int64,  # of one tile here
    run_points=np.int64,  # of the run of three that ends here
    run_loss=np.int64,  # the most points that the lack of one extendable run can cost
    joker_points=np.int64,  # the most that one joker is worth later
    compare_runs=np.int64,  # in a whole sweep: is every unused tile bound for a plain run?
    interchangeable=np.int64,  # may colours be swapped?
    work=np.int64,  # a running count, which the caller limits
    worth_bits=(np.int64, MAX_WORTHS),
    worth=(np.int64, MAX_WORTHS),
)


class Cell(NamedTuple):
    """The tables and the working memory for revealing one cell."""

    groups: Words  # the colour masks of the groups to try, none until a column is complete
    useful: Words  # by points needed, the bits that can matter
    to_come: Words  # by tiles still to be drawn, a bound on the points in later cells
    front: Words
    stack: Words
    signatures: Words  # one per colour
    places: Words  # one per colour
    table: NDArray[np.int32]  # of nodes: open addressing, a power of two long


@kernel
def _count(bits: int, start: int, step: Step) -> int:
    return popcount((bits >> (start + step.color)) & step.lane & step.field)


@kernel
def _rows(count: int, step: Step) -> int:
    """Return `count` as the revealed colour's share of the lowest field."""
    return int((((1 << (count * step.colors)) - 1) & step.lane) << step.color)


@kernel
def _runs_are_further_on(one: int, other: int, step: Step) -> bool:
    """Can the runs of `one` go on in every way that those of `other` can?

    With no joker left, each newer tile is in an unfinished run, and each older one in a pair.
    """
    for color in range(step.colors):
        mine, theirs = (one >> color) & step.lane, (other >> color) & step.lane
        unfinished = popcount(mine & step.field) - popcount(theirs & step.field)
        finished = popcount(mine >> step.runs) - popcount(theirs >> step.runs)
        pairs = popcount(mine) - popcount(theirs) - unfinished - finished
        if unfinished > min(pairs, 0) or finished + unfinished < 0 or finished + pairs < 0:
            return False
    return True


@kernel
def _beats(one: Plan, other: Plan, step: Step, useful: Words) -> bool:
    """Does `one` open with every future that `other` opens with? A joker can be any tile."""
    lacking = other[BITS] & ~one[BITS]
    missed = lacking & useful[one[NEED]]
    lost_points = popcount(lacking >> step.runs) * step.run_loss if missed >> step.runs else 0
    return bool(
        (one[NEED] + lost_points <= other[NEED])
        & (popcount(missed & ((1 << step.runs) - 1)) <= one[JOKERS] - other[JOKERS])
    )


@kernel
def _splits_as_well(one: Plan, other: Plan, step: Step) -> bool:
    """The same for a whole sweep, in which an unused tile or joker is a debt."""
    if (one[JOKERS] != other[JOKERS]) | ((other[BITS] & ~one[BITS]) >> step.runs != 0):
        return False
    if step.compare_runs and one[JOKERS] == 0:
        return _runs_are_further_on(one[BITS], other[BITS], step)
    return bool((one[BITS] ^ other[BITS]) & ((1 << step.runs) - 1) == 0)


@kernel
def plan_at(plans: Words, row: int) -> Plan:
    return plans[row, BITS], plans[row, JOKERS], plans[row, NEED]


@kernel
def _insert(front: Words, size: int, plan: Plan, step: Step, useful: Words) -> int:
    """Add a plan unless it is beaten, drop the plans it beats, and return the new size."""
    whole = step.whole
    for row in range(size - 1, -1, -1):
        old = plan_at(front, row)
        if _splits_as_well(old, plan, step) if whole else _beats(old, plan, step, useful):
            return size
    kept = 0
    for row in range(size):
        old = plan_at(front, row)
        front[kept, BITS], front[kept, JOKERS], front[kept, NEED] = old
        kept += not (_splits_as_well(plan, old, step) if whole else _beats(plan, old, step, useful))
    front[kept, BITS], front[kept, JOKERS], front[kept, NEED] = plan
    return kept + 1


@kernel
def _stranded(bits: int, jokers: int, step: Step) -> int:
    """Return the tiles that no run can take, for want of their neighbour or a joker."""
    filled = min(jokers * step.colors, step.older)
    by_jokers = (1 << filled) - 1
    with_newer = (bits << filled | by_jokers) & step.field
    with_older = (bits >> step.older << filled | by_jokers) & step.field
    return int(bits & step.chained & ~(with_newer << step.older | with_older))


@kernel
def _best_case(bits: int, jokers: int, step: Step) -> int:
    """Return a bound on the points that a plan's own tiles and jokers can still bring."""
    points = jokers * step.joker_points
    for kind in range(MAX_WORTHS):
        if step.worth_bits[kind] == 0:
            break
        points += popcount(bits & step.worth_bits[kind]) * step.worth[kind]
    return int(points)


@kernel
def _owed(bits: int, step: Step) -> int:
    """Return how many more tiles it takes to make runs of all the unused ones."""
    newer, older = bits & step.field, (bits >> step.older) & step.field
    return 3 * popcount(newer | older) - popcount(newer) - popcount(older)


@kernel
def _add(front: Words, size: int, plan: Plan, step: Step, useful: Words, to_come: int) -> int:
    """Add a plan, stripped of what cannot help it, unless it is hopeless or beaten."""
    bits, jokers, need = plan
    bits &= useful[need]
    stranded = _stranded(bits, jokers, step)
    bits ^= stranded
    if step.whole:
        hopeless = stranded != 0 or (step.compare_runs and _owed(bits, step) > jokers + to_come)
    else:
        hopeless = _best_case(bits, jokers, step) + to_come < need
    if hopeless:
        return size
    step.work += size
    return _insert(front, size, (bits, jokers, need), step, useful)


@kernel
def _lay_runs(plan: Plan, tiles: int, step: Step, stack: Words) -> int:
    """Stack every way of extending runs into the revealed cell and ending new ones there."""
    bits, jokers, need = plan
    newer, older = _count(bits, 0, step), _count(bits, step.older, step)
    runs = popcount((bits >> (step.runs + step.color)) & step.lane)
    column = (step.lane & step.field) << step.color
    rest = bits & ~(column | column << step.older | step.lane << (step.runs + step.color))
    if step.load_from != NOWHERE:
        tiles = _count(bits, step.load_from, step)
        rest &= ~(column << step.load_from)
    fewest = older if step.whole and step.save_to == NOWHERE else 0
    most = (older + newer + tiles + jokers) // 3 if step.ends_run else 0
    size = 0
    for new in range(fewest, most + 1):
        for extended in range(runs + 1):
            left = jokers - max(new - older, 0) - max(new - newer, 0)
            left -= max(new + extended - tiles, 0)
            if left < 0:
                break
            after = rest | _rows(max(tiles - new - extended, 0), step)
            after |= _rows(max(newer - new, 0), step) << step.older
            after |= _rows(new + extended, step) << step.runs
            if step.save_to != NOWHERE:
                saved = max(older - new, 0)
                if step.saved_before != NOWHERE:
                    saved = min(saved, _count(bits, step.saved_before, step) + left)
                if step.whole and saved < older - new:
                    continue
                after |= _rows(saved, step) << step.save_to
            stack[size, BITS], stack[size, JOKERS], stack[size, NEXT_GROUP] = after, left, 0
            stack[size, NEED] = need - new * step.run_points - extended * step.points
            size += 1
    return size


@kernel
def reveal(plans: Words, tiles: int, to_come: int, step: Step, cell: Cell) -> int:
    """Fill the cell's front with what `plans` become if it has `tiles`, and return its size.

    The unseen cells bring at most the points `to_come`.
    """
    groups, useful, front, stack, size = cell.groups, cell.useful, cell.front, cell.stack, 0
    for row in range(len(plans)):
        top = _lay_runs(plan_at(plans, row), tiles, step, stack)
        while top:
            top -= 1
            bits, jokers, need = plan_at(stack, top)
            if need <= 0:
                return OPENS
            if size + 1 >= len(front) or top + len(groups) >= len(stack):
                return OVERFLOW
            step.work += 8 + len(groups)
            size = _add(front, size, (bits, jokers, need), step, useful, to_come)
            for kind in range(stack[top, NEXT_GROUP], len(groups)):
                left = jokers - popcount(groups[kind] & ~bits)
                if left >= 0:
                    taken = groups[kind] * (step.lane & step.field)
                    lowered = (bits & step.field) >> step.colors
                    stack[top, BITS] = bits & ~taken | lowered & taken
                    stack[top, JOKERS], stack[top, NEXT_GROUP] = left, kind
                    stack[top, NEED] = need - popcount(groups[kind]) * step.points
                    top += 1
    return size
