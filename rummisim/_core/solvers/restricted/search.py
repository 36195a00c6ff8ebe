"""Branch and bound over whole sets, within a limit on the old sets disturbed.

Tiles are taken in order, wild jokers last. Each joins a set filed under it, or is left out at a
*loss*. An old set is *pending* until a new set keeps it, and is disturbed as soon as a tile that it
needs runs out. A memo holds the least further loss of each state seen.

Jokers that no set needs are left over at no loss, unless the listing `places_all`.
"""

import numpy as np

from rummisim._core.compiler.arrays import copy_rows
from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, entry_point, kernel, popcount, unsigned
from rummisim._core.compiler.structs import copy_record, struct
from rummisim._core.randomness import scramble
from rummisim._core.rules import MAX_TILES, MIN_SET
from rummisim._core.solvers.restricted import candidate_sets
from rummisim._core.solvers.restricted.candidate_sets import LINES, UNLISTED, WORDS, tile_at
from rummisim._core.tiles import BAG, CODES, JOKER, ROW, copy

_LEFT_OUT = -1
_NEVER = 1 << 50  # the loss of a state with no solution
_DONE = -1  # follows the last tile in the order
_MAX_DEPTH = MAX_TILES // MIN_SET + CODES
_NODE_STEPS = 12  # trying a set that does not fit is one step
_SMALL_MEMO, _LARGE_MEMO = 1 << 9, 1 << 19
_SMALL_SEARCH = 1 << 14  # steps; until then, the memo stays in the processor's cache

_TILE_KEYS = np.random.default_rng(0).integers(1 << 56, size=CODES + WORDS + 1) | 1

_FRAME = struct(
    pending=(np.int64, WORDS),
    allowance=np.int64,  # old sets that may still be disturbed
    loss=np.int64,
    digest=np.int64,  # a hash of the tiles left
    key=np.int64,
    position=np.int64,  # the place in `order` of the tile being decided
    cursor=np.int64,  # the next set to try; leaving the tile out comes after the last
    picked=np.int64,  # the set that led here, or _LEFT_OUT
    left_out=np.int64,
    least=np.int64,  # no choice tried so far ends in a smaller loss
)
_MEMO = struct(key=np.int64, further_loss=np.int64)
SEARCH = struct(
    # The question. The listing and the memo serve again for another allowance.
    held=BAG,
    optional=BAG,
    weights=(np.int64, 16),  # by number, the joker's first
    allowance=np.int64,
    enough=np.int64,  # a loss that cannot be beaten
    last_step=np.int64,
    # The answer. `best` is also the loss to beat.
    best=np.int64,
    picks=(np.int64, _MAX_DEPTH),
    pick_count=np.int64,
    cut_short=np.bool_,
    # Working memory.
    is_new=np.bool_,
    questions=np.int64,
    first_step=np.int64,
    left=BAG,
    lines=(np.int64, LINES),
    order=(np.int8, CODES),
    frames=(_FRAME, _MAX_DEPTH),
    listing=candidate_sets.SET_LIST,
    memo=(_MEMO, _LARGE_MEMO),
)


@entry_point
def run(search: Record) -> None:
    """Look for picks that beat `best`."""
    listing, frames = search.listing, search.frames
    if search.is_new:
        _prepare(search)
    depth = _start(search)
    while depth >= 0:
        frame, child = frames[unsigned(depth)], frames[unsigned(depth + 1)]
        tile = search.order[unsigned(frame.position)]
        if listing.starts[unsigned(tile)] == UNLISTED:
            candidate_sets.list_sets(listing, tile)
        cursor = max(frame.cursor, listing.starts[unsigned(tile)])
        end = listing.ends[unsigned(tile)]
        while cursor < end and not _fits(search, frame, listing.sets[unsigned(cursor)]):
            cursor += 1
            listing.steps += 1
        frame.cursor = cursor + 1
        if cursor < end:
            is_legal = _pick(search, frame, child, cursor)
        elif cursor == end and search.left[tile] <= search.optional[tile]:
            is_legal = _leave_out(search, frame, child, tile)
        else:
            slot = _slot(search, frame.key)
            slot.key, slot.further_loss = frame.key + search.questions, frame.least - frame.loss
            depth -= 1
            if depth >= 0:
                _back_up(search, frames[unsigned(depth)], frame)
            continue

        listing.steps += _NODE_STEPS
        if is_legal and _is_promising(search, child, depth + 1):
            depth += 1
        else:
            _back_up(search, frame, child)
        if search.best <= search.enough:
            return
        if listing.steps > search.last_step:
            search.cut_short = True
            return
    search.cut_short = listing.incomplete


@kernel
def _prepare(search: Record) -> None:
    listing = search.listing
    search.is_new, search.first_step = False, listing.steps
    search.questions += 1
    listing.count, listing.incomplete, listing.jokers = 0, False, search.held[JOKER]
    listing.lines[:], listing.starts[:], count = 0, UNLISTED, 0
    for number in range(1, listing.rules.values + 1):
        for color in range(listing.rules.colors):
            is_held = search.held[unsigned(ROW * number + color)] > 0
            listing.lines[unsigned(color)] |= is_held << number
            listing.lines[unsigned(ROW + number)] |= is_held << color
            search.order[unsigned(count)] = ROW * number + color
            count += is_held
    search.order[count], search.order[count + 1] = JOKER, _DONE


@kernel
def _start(search: Record) -> int:
    """Set up the first frame and return its depth, or -1 if there is nothing to search."""
    root, keeping = search.frames[0], search.listing.keeping
    copy(search.left, search.held)
    copy_rows(search.lines, search.listing.lines, LINES)
    copy_rows(root.pending, keeping.watched, WORDS)
    root.allowance = search.allowance - keeping.lost
    root.loss = root.digest = root.position = root.cursor = root.key = 0
    root.least, search.cut_short = _NEVER, False
    return 0 if root.allowance >= 0 else -1


@kernel
def _claims(search: Record, frame: Record, tile: int) -> int:
    """Count the pending sets that need a tile."""
    total, holders = 0, search.listing.keeping.holders
    for word in range(WORDS):
        total += popcount(frame.pending[word] & holders[unsigned(tile), word])
    return total


@kernel
def _fits(search: Record, frame: Record, entry: Record) -> bool:
    at_hand = search.lines[unsigned(entry.line)]
    lacking = entry.members & ~at_hand
    for word in range(WORDS):
        lacking |= entry.keeps[word] & ~frame.pending[word]
    if lacking or entry.jokers > search.left[JOKER]:
        return False
    # A joker need not stand for a tile that is still free, since the two could change places.
    for gap in bits_of(entry.gaps & at_hand):
        tile = tile_at(entry.line, gap)
        if search.left[unsigned(tile)] > _claims(search, frame, tile):
            return False
    return True


@kernel
def _descend(frame: Record, child: Record, picked: int) -> None:
    copy_record(child, frame)
    child.cursor, child.picked, child.least = 0, picked, _NEVER


@kernel
def _pick(search: Record, frame: Record, child: Record, index: int) -> bool:
    entry = search.listing.sets[unsigned(index)]
    _descend(frame, child, index)
    for word in range(WORDS):
        child.pending[word] &= ~entry.keeps[word]
    is_legal = entry.jokers == 0 or _take(search, child, JOKER, entry.jokers)
    for bit in bits_of(entry.members):
        is_legal &= _take(search, child, tile_at(entry.line, bit), 1)
    return is_legal


@kernel
def _leave_out(search: Record, frame: Record, child: Record, tile: int) -> bool:
    _descend(frame, child, _LEFT_OUT)
    child.left_out = search.left[tile]
    child.loss += child.left_out * search.weights[tile // ROW]
    return _take(search, child, tile, child.left_out)


@kernel
def _take(search: Record, frame: Record, tile: int, copies: int) -> bool:
    """Use up copies of a tile, and say whether few enough old sets are then disturbed."""
    keeping = search.listing.keeping
    search.left[unsigned(tile)] -= copies
    frame.digest += copies * _TILE_KEYS[unsigned(tile)]
    left = search.left[unsigned(tile)]
    if left > 0:
        return bool(frame.allowance >= max(0, _claims(search, frame, tile) - left))
    search.lines[unsigned(tile & ROW - 1)] &= ~(1 << (tile >> 3))
    search.lines[unsigned(ROW + (tile >> 3))] &= ~(1 << (tile & ROW - 1))
    unlocked = 0
    for word in range(WORDS):
        disturbed = frame.pending[word] & keeping.holders[unsigned(tile), word]
        frame.pending[word] -= disturbed
        frame.allowance -= popcount(disturbed)
        unlocked |= disturbed & keeping.locked[word]
    return bool(unlocked == 0 and frame.allowance >= 0)


@kernel
def _give_back(search: Record, tile: int, copies: int) -> None:
    search.left[unsigned(tile)] += copies
    search.lines[unsigned(tile & ROW - 1)] |= 1 << (tile >> 3)
    search.lines[unsigned(ROW + (tile >> 3))] |= 1 << (tile & ROW - 1)


@kernel
def _back_up(search: Record, frame: Record, child: Record) -> None:
    frame.least = min(frame.least, child.least)
    if child.picked == _LEFT_OUT:
        _give_back(search, search.order[unsigned(frame.position)], child.left_out)
        return
    entry = search.listing.sets[unsigned(child.picked)]
    search.left[JOKER] += entry.jokers
    for bit in bits_of(entry.members):
        _give_back(search, tile_at(entry.line, bit), 1)


@kernel
def _is_promising(search: Record, frame: Record, depth: int) -> bool:
    """Move on to the next tile. Where there is no need to search on, settle `frame.least`."""
    tile = search.order[unsigned(frame.position)]
    while tile != _DONE and search.left[unsigned(tile)] == 0:
        frame.position += 1
        tile = search.order[unsigned(frame.position)]
    if frame.loss >= search.best or tile == _DONE:
        frame.least = frame.loss
        if frame.loss < search.best:
            search.best, search.pick_count = frame.loss, 0
            for step in range(depth):
                search.picks[search.pick_count] = search.frames[step + 1].picked
                search.pick_count += search.frames[step + 1].picked != _LEFT_OUT
        return False
    key = frame.digest + frame.allowance * _TILE_KEYS[CODES + WORDS]
    for word in range(WORDS):
        key = scramble(key) + frame.pending[word]
    frame.key = scramble(key)
    slot = _slot(search, frame.key)
    if slot.key == frame.key + search.questions and frame.loss + slot.further_loss >= search.best:
        frame.least = frame.loss + slot.further_loss
        return False
    return True


@kernel
def _slot(search: Record, key: int) -> Record:
    """Find a state's memo slot. Earlier questions must not move it, or games would vary."""
    is_small = search.listing.steps - search.first_step < _SMALL_SEARCH
    return search.memo[unsigned(key & (_SMALL_MEMO if is_small else _LARGE_MEMO) - 1)]
