"""Backtracking over whole sets: exact for any question, and quick where few sets exist.

It finds openings, whose worth depends on where each joker stands, and settles the rare positions
in which the sweep's spare jokers have no room. Every set that the tiles can make is filed under its
lowest real tile. Tiles are then taken in order. Each either joins a set filed under it or is left
out, and what is left out bounds the score that remains possible.
"""

import numpy as np

from rummisim._core import tiles
from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, kernel, lowest_bit, popcount
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import MAX_SETS, Layout, add_set, add_to_set
from rummisim._core.randomness import scramble
from rummisim._core.rules import ACE_HIGH, ANY_SETS, MIN_SET, NO_WRAP, SINGLE_RUN, Rules
from rummisim._core.solvers.standard.limits import MAX_LISTED_SETS, MAX_STEPS, PositionTooLarge
from rummisim._core.tiles import BAG, CODES, JOKER, ROW, Bag

END = -1
ONLY_JOKERS = CODES - 1  # where sets without a real tile are filed
UNSPLITTABLE = 2 * MIN_SET - 1  # any longer set splits into sets of up to this size

# A set's real tiles are `base + step * bit` for each bit of `members`.
_SET = struct(
    base=np.int8,
    step=np.int8,
    jokers=np.int8,
    members=np.int16,
    worth=np.int16,
    next=np.int32,
)
SET_LIST = struct(count=np.int64, first=(np.int32, CODES), sets=(_SET, MAX_LISTED_SETS))
_Set = Record
SetList = Record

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
def fillable_triples(held: int, jokers: int) -> int:
    """Return the numbers, as bits, that start three in a row once jokers fill the gaps."""
    first, second, third = held, held >> 1, held >> 2
    if jokers == 0:
        return first & second & third
    if jokers == 1:
        return first & second | first & third | second & third
    return first | second | third if jokers == 2 else -1


@kernel
def list_sets(listing: SetList, bag: Bag, rules: Rules, longest: int, with_groups: bool) -> None:
    """List the sets of up to `longest` tiles, each with its worth toward an opening."""
    listing.count = 0
    for tile in range(CODES):
        listing.first[tile] = END
    jokers = bag[JOKER]
    once = twice = thrice = 0
    for color in range(rules.colors):
        held = tiles.numbers_held(bag, color, rules)
        once, twice, thrice = once | held, twice | once & held, thrice | twice & held
        for start in bits_of(fillable_triples(held, jokers) & (2 << rules.values) - 2):
            _list_runs(listing, rules, color, held, start, jokers, longest)
    if with_groups:
        numbers = thrice if jokers == 0 else twice if jokers == 1 else once
        for number in bits_of(numbers & (2 << rules.values) - 2):
            _list_groups(listing, bag, rules, number, longest)
    for size in range(MIN_SET, min(jokers, longest) + 1):
        if with_groups and size <= rules.colors:
            _file(listing, 0, 1, 0, size, size * rules.values)
        elif size <= rules.values:
            _file(listing, 0, ROW, 0, size, size * rules.values - size * (size - 1) // 2)


@kernel
def _list_runs(
    listing: SetList, rules: Rules, color: int, held: int, start: int, jokers: int, longest: int
) -> None:
    values = rules.values
    last = values if rules.wrap == NO_WRAP else values + 1 if rules.wrap == ACE_HIGH else 2 * values
    worth = start + start % values + 1
    for size in range(MIN_SET, min(longest, values, last - start + 1) + 1):
        end = start + size - 1
        worth += end if end <= values else end - values
        present = held & (1 << size) - 1 << start
        present = present & (2 << values) - 1 | present >> values & ~1
        if popcount(present) + jokers < size:
            return
        # Before the last number, a run that a joker leads is worth more with the joker trailing.
        needed = 1 << start if end < values else 0
        members = present
        while members:
            if members & needed == needed and size - popcount(members) <= jokers:
                _file(listing, color, ROW, members, size - popcount(members), worth)
            members = members - 1 & present if jokers else 0


@kernel
def _list_groups(listing: SetList, bag: Bag, rules: Rules, number: int, longest: int) -> None:
    present = 0
    for color in range(rules.colors):
        present |= (bag[ROW * number + color] > 0) << color
    members = present
    while members:
        real = popcount(members)
        for size in range(max(MIN_SET, real), min(longest, rules.colors, real + bag[JOKER]) + 1):
            _file(listing, ROW * number, 1, members, size - real, size * number)
        members = members - 1 & present


@kernel
def _file(listing: SetList, base: int, step: int, members: int, jokers: int, worth: int) -> None:
    if listing.count == MAX_LISTED_SETS:
        raise PositionTooLarge
    lowest = base + step * lowest_bit(members) if members else ONLY_JOKERS
    entry = listing.sets[listing.count]
    entry.base, entry.step, entry.members = base, step, members
    entry.jokers, entry.worth, entry.next = jokers, worth, listing.first[lowest]
    listing.first[lowest] = listing.count
    listing.count += 1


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
    tiles.copy(picking.left, held)
    tiles.subtract(picking.optional, held, must)
    low, high = tiles.tiles_held(held)
    for first, codes in ((0, low & -1 << ROW), (CODES // 2, high)):
        for code in bits_of(codes):
            tile = first + code
            picking.order[count], count = tile, count + 1
            ceiling += held[tile] * picking.weights[tile // ROW]
            worth += held[tile] * (tile // ROW)
    picking.order[count] = ONLY_JOKERS
    root = picking.frames[0]
    root.position, root.cursor = 0, picking.listing.first[picking.order[0]]
    root.score, root.score_ceiling = 0, ceiling + held[JOKER] * picking.weights[JOKER]
    root.worth, root.worth_ahead = 0, worth + held[JOKER] * joker_worth
    root.missing = tiles.size(must)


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
def _count_in(bag: Bag, entry: _Set) -> None:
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
    tiles.clear(used)
    for depth in range(1, picking.depth + 1):
        _count_in(used, picking.listing.sets[picking.frames[depth].picked])


@kernel
def lay_pick(layout: Layout, picking: Picker) -> None:
    layout.count = 0
    for depth in range(1, picking.depth + 1):
        entry, index = picking.listing.sets[picking.frames[depth].picked], add_set(layout)
        for member in bits_of(entry.members):
            add_to_set(layout, index, entry.base + entry.step * member)
        for _ in range(entry.jokers):
            add_to_set(layout, index, JOKER)
