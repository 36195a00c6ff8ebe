"""Backtracking over whole sets: exact for any question, and quick where few sets exist.

It finds openings, whose worth depends on where each joker stands, and settles the rare positions
in which the sweep's spare jokers have no room. Tiles are taken in order. Each either joins a set
filed under it or is left out, and what is left out bounds the score that remains possible.
"""

import numpy as np

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import MAX_SETS, Layout
from rummisim._core.randomness import scramble
from rummisim._core.rules import ANY_SETS, SINGLE_RUN, Rules
from rummisim._core.solvers.standard.all_sets import (
    END,
    ONLY_JOKERS,
    SET_LIST,
    UNSPLITTABLE,
    lay_listed_set,
    list_sets,
)
from rummisim._core.solvers.standard.limits import MAX_STEPS, PositionTooLarge
from rummisim._core.tiles import BAG, CODES, JOKER, ROW, Bag, clear, size, tiles_held

_STEP_COST = 10  # one step here, in the sweep's steps
_MEMO_SIZE = 1 << 18
_MEMO_AFTER = 500 * _STEP_COST  # most searches end sooner, and never touch the memo

_FRAME = struct(
    position=np.int64,  # in `order`: the tile being decided
    cursor=np.int64,  # the next of its sets to try
    picked=np.int64,  # the set that led here
    score=np.int64,
    score_ceiling=np.int64,
    worth=np.int64,
    worth_ahead=np.int64,  # the most that the undecided tiles can add
    missing=np.int64,  # tiles that must be used and are not yet
)
PICKER = struct(
    # The question, beside the listing.
    left=BAG,
    optional=BAG,
    weights=(np.int64, 16),  # by number, the joker's first
    threshold=np.int64,
    most_sets=np.int64,
    every_minimal=np.bool_,  # report all picks that just reach the threshold
    # Working memory.
    best=np.int64,
    depth=np.int64,
    steps=np.int64,
    searches=np.int64,
    joker_worth=np.int64,
    order=(np.int8, CODES),
    frames=(_FRAME, MAX_SETS + 1),
    listing=SET_LIST,
    memo=(np.int64, (_MEMO_SIZE, 2)),
)
_Frame = Record
Picker = Record


@kernel
def list_picks(picking: Picker, held: Bag, rules: Rules, opening: bool) -> None:
    """List the sets to pick from, and for an opening say what a pick has to reach."""
    one_set = opening and rules.opening_sets != ANY_SETS
    with_groups = not (opening and rules.opening_sets == SINGLE_RUN)
    longest = max(rules.values, rules.colors) if one_set else UNSPLITTABLE
    list_sets(picking.listing, held, rules, longest, with_groups)
    picking.threshold = rules.opening_points if opening else 0
    picking.most_sets = 1 if one_set else MAX_SETS


@kernel
def start_picking(picking: Picker, held: Bag, must: Bag, joker_worth: int) -> None:
    """Prepare to pick from the sets listed. Tiles of `held` that are in no set only slow it."""
    picking.best = picking.depth = picking.steps = 0
    picking.searches += 1
    picking.joker_worth = joker_worth
    count = ceiling = worth = 0
    for tile in range(CODES):
        picking.left[tile], picking.optional[tile] = held[tile], held[tile] - must[tile]
    low, high = tiles_held(held)
    for first, tiles in ((0, low & -1 << ROW), (CODES // 2, high)):
        for code in bits_of(tiles):
            tile = first + code
            picking.order[count], count = tile, count + 1
            ceiling += held[tile] * picking.weights[tile // ROW]
            worth += held[tile] * (tile // ROW)
    picking.order[count] = ONLY_JOKERS
    root = picking.frames[0]
    root.position, root.cursor = 0, picking.listing.first[picking.order[0]]
    root.score, root.score_ceiling = 0, ceiling + held[JOKER] * picking.weights[JOKER]
    root.worth, root.worth_ahead = 0, worth + held[JOKER] * joker_worth
    root.missing = size(must)


@kernel
def next_pick(picking: Picker) -> bool:
    """Go on to the next pick that beats all so far, or return False if there is none."""
    while picking.depth >= 0:
        picking.steps += _STEP_COST
        if picking.steps > MAX_STEPS:
            raise PositionTooLarge
        frame = picking.frames[picking.depth]
        if _is_hopeless(picking, frame):
            _back_up(picking)
        elif frame.cursor == END:
            if not _leave_out(picking, frame):
                _back_up(picking)
        elif _try_set(picking, frame):
            frame = picking.frames[picking.depth]
            is_legal = frame.missing == 0 and frame.worth >= picking.threshold
            if is_legal and frame.score > picking.best:
                if not picking.every_minimal:
                    picking.best = frame.score
                return True
    return False


@kernel
def _is_hopeless(picking: Picker, frame: _Frame) -> bool:
    finished = picking.every_minimal and picking.depth > 0 and frame.worth >= picking.threshold
    return bool(
        finished
        or picking.depth == picking.most_sets
        or frame.score_ceiling <= picking.best
        or frame.worth + frame.worth_ahead < picking.threshold
    )


@kernel
def _try_set(picking: Picker, frame: _Frame) -> bool:
    """Pick the set at the cursor if its tiles are left."""
    index = frame.cursor
    entry = picking.listing.sets[index]
    frame.cursor = entry.next
    if entry.jokers > picking.left[JOKER]:
        return False
    for member in bits_of(entry.members):
        if picking.left[entry.base + entry.step * member] == 0:
            return False

    picking.depth += 1
    child = picking.frames[picking.depth]
    child.position, child.cursor, child.picked = frame.position, index, index
    child.score, child.score_ceiling = frame.score, frame.score_ceiling
    child.worth, child.worth_ahead = frame.worth + entry.worth, frame.worth_ahead
    child.missing = frame.missing
    for member in bits_of(entry.members):
        _use(picking, child, entry.base + entry.step * member)
    for _ in range(entry.jokers):
        _use(picking, child, JOKER)
    return True


@kernel
def _use(picking: Picker, frame: _Frame, tile: int) -> None:
    frame.missing -= picking.left[tile] > picking.optional[tile]
    frame.score += picking.weights[tile // ROW]
    frame.worth_ahead -= picking.joker_worth if tile == JOKER else tile // ROW
    picking.left[tile] -= 1


@kernel
def _back_up(picking: Picker) -> None:
    if picking.depth > 0:
        _count_in(picking.left, picking.listing.sets[picking.frames[picking.depth].picked])
    picking.depth -= 1


@kernel
def _count_in(bag: Bag, entry: Record) -> None:
    bag[JOKER] += entry.jokers
    for member in bits_of(entry.members):
        bag[entry.base + entry.step * member] += 1


@kernel
def _leave_out(picking: Picker, frame: _Frame) -> bool:
    """Give up the remaining copies of the current tile and move on, if that can lead anywhere."""
    tile = picking.order[frame.position]
    left = picking.left[tile]
    if tile == ONLY_JOKERS or left > picking.optional[tile]:
        return False
    frame.score_ceiling -= left * picking.weights[tile // ROW]
    frame.worth_ahead -= left * (tile // ROW)
    frame.position += 1
    frame.cursor = picking.listing.first[picking.order[frame.position]]
    if picking.steps < _MEMO_AFTER or picking.every_minimal:
        return True
    return _is_new(picking, frame)


@kernel
def _is_new(picking: Picker, frame: _Frame) -> bool:
    """Say whether no earlier path reached these undecided tiles with as good a score."""
    key = scramble(picking.searches) + min(frame.worth, picking.threshold)
    key = scramble(key) + ROW * CODES * picking.left[JOKER] + frame.position
    key = scramble(key) + (picking.depth if picking.most_sets < MAX_SETS else 0)
    position = frame.position
    while picking.order[position] != ONLY_JOKERS:
        key = scramble(key) + picking.left[picking.order[position]]
        position += 1
    picking.steps += position - frame.position
    key = scramble(key)
    slot = key & _MEMO_SIZE - 1
    if picking.memo[slot, 0] == key and picking.memo[slot, 1] >= frame.score:
        return False
    picking.memo[slot, 0], picking.memo[slot, 1] = key, frame.score
    return True


@kernel
def count_pick(used: Bag, picking: Picker) -> None:
    clear(used)
    for depth in range(1, picking.depth + 1):
        _count_in(used, picking.listing.sets[picking.frames[depth].picked])


@kernel
def lay_pick(layout: Layout, picking: Picker) -> None:
    layout.count = 0
    for depth in range(1, picking.depth + 1):
        lay_listed_set(layout, picking.listing.sets[picking.frames[depth].picked])
