"""Proposing table sets to take apart, fewest first, much as a person looks for them.

A rack tile needs two partners. Taking those from the table may leave tiles that fit nowhere, which
need partners in turn. When no tile is left so, the sets picked up along the way are proposed. The
search is a hopeful sketch that knows no joker rule: the real solver then says what they allow.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, inlined, kernel, lowest_bit, popcount
from rummisim._core.solvers.limited.boards import BITS, PAIRS, joiners, set_board

SETS_IN_SIGHT = 63  # a choice of sets is the bits of one integer
_IDEAS, _PROPOSALS = 512, 32  # for one search

# A half-finished rearrangement. All but the last two fields are boards.
_IDEA = np.dtype(
    [
        ("free", np.int64),  # the rack and the picked sets, less `made`
        ("owed", np.int64),  # the part of `free` that has to go back on the table
        ("made", np.int64),  # the sets of three that it has planned
        ("wanted", np.int64),  # the part of `made` still to be taken from the table
        ("jokers", np.int64),  # how many are free
        ("picked", np.int64),
    ],
    align=True,
)
SEARCH = np.dtype(
    [
        ("depth", np.int64),
        ("boards", np.int64, (SETS_IN_SIGHT,)),
        ("jokers", np.int64, (SETS_IN_SIGHT,)),
        ("holders", np.int64, (BITS,)),  # the sets that have each tile
        ("joker_holders", np.int64),
        ("ideas", _IDEA, (_IDEAS,)),
        ("ideas_had", np.int64),
        ("ideas_tried", np.int64),
        ("proposals", np.int64, (_PROPOSALS,)),
        ("proposals_had", np.int64),
        ("proposals_tried", np.int64),
    ],
    align=True,
)


@kernel
def survey(search: Record, window: Record, layout: Record, sets: int) -> None:
    """Note what the first so many sets of a table hold."""
    search.joker_holders = 0
    for bit in range(BITS):
        search.holders[bit] = 0
    for index in range(min(sets, SETS_IN_SIGHT)):
        board, jokers = set_board(window, layout, index)
        search.boards[index], search.jokers[index] = board, jokers
        search.joker_holders |= (jokers > 0) << index
        while board:
            search.holders[lowest_bit(board) & BITS - 1] |= 1 << index
            board &= board - 1


@kernel
def start(search: Record, window: Record, rack: int, jokers: int, depth: int) -> None:
    """Begin to look for at most `depth` sets that let a tile of the rack's board in."""
    search.depth = depth
    search.ideas_had = search.ideas_tried = search.proposals_had = search.proposals_tried = 0
    left = rack
    while left:
        _seek_partners(search, window, lowest_bit(left), rack, 0, 0, jokers, 0)
        left &= left - 1


@kernel
def next_proposal(search: Record, window: Record) -> int:
    """Return some sets as bits, or 0 when there are no more."""
    while search.proposals_tried == search.proposals_had:
        if search.ideas_tried == search.ideas_had or search.proposals_had == _PROPOSALS:
            return 0
        search.ideas_tried += 1
        _pick_up(search, window, search.ideas[search.ideas_tried - 1])
    search.proposals_tried += 1
    return int(search.proposals[search.proposals_tried - 1])


@kernel
def _seek_partners(
    search: Record,
    window: Record,
    bit: int,
    free: int,
    owed: int,
    made: int,
    jokers: int,
    picked: int,
) -> None:
    """Add a half-finished rearrangement for each set of three that a tile could be in."""
    for each in range(PAIRS):
        pair = window.pairs[bit & BITS - 1, each]
        three, wanted = pair | 1 << bit, pair & ~free
        free_now, owed_now, made_now = free & ~three, owed & ~three, made | three
        if wanted:
            _add_idea(search, free_now, owed_now, made_now, wanted, jokers, picked)
        if jokers and wanted & wanted - 1:
            for one in (wanted & -wanted, wanted & wanted - 1):
                _add_idea(search, free_now, owed_now, made_now, one, jokers - 1, picked)


@inlined
def _add_idea(
    search: Record, free: int, owed: int, made: int, wanted: int, jokers: int, picked: int
) -> None:
    if search.ideas_had < _IDEAS and _sources(search, wanted, picked):
        idea = search.ideas[search.ideas_had]
        idea.free, idea.owed, idea.made = free, owed, made
        idea.wanted, idea.jokers, idea.picked = wanted, jokers, picked
        search.ideas_had += 1


@inlined
def _sources(search: Record, wanted: int, picked: int) -> int:
    """Return the sets worth picking up next, for one wanted tile or two."""
    first, other = search.holders[lowest_bit(wanted) & BITS - 1], wanted & wanted - 1
    if other == 0:
        return int((first | search.joker_holders) & ~picked)
    second = search.holders[lowest_bit(other) & BITS - 1]
    both = first & second | (first | second) & search.joker_holders
    if popcount(picked) + 1 < search.depth and (second or search.joker_holders):
        both |= first if first else second
    return int(both & ~picked)


@inlined
def _pick_up(search: Record, window: Record, idea: Record) -> None:
    sources = _sources(search, idea.wanted, idea.picked)
    while sources:
        index = lowest_bit(sources) & BITS - 1
        sources &= sources - 1
        rest, missing = search.boards[index] & ~idea.wanted, idea.wanted & ~search.boards[index]
        free, owed, picked = idea.free | rest, idea.owed | rest, idea.picked | 1 << index
        jokers = idea.jokers + search.jokers[index]
        if missing == 0 or search.jokers[index]:
            _settle(search, window, free, owed, idea.made, jokers - (missing != 0), picked)
        if missing and missing != idea.wanted and popcount(picked) < search.depth:
            _add_idea(search, free, owed, idea.made, missing, jokers, picked)


@inlined
def _settle(
    search: Record, window: Record, free: int, owed: int, made: int, jokers: int, picked: int
) -> None:
    """Propose the picked sets if every tile seems to have a place, or seek one for the first."""
    stranded = owed & ~joiners(window, free, jokers)
    if stranded:
        added = owed & joiners(window, made, 0)
        if added:
            stranded &= ~added & ~joiners(window, made | added, 0)
    if stranded == 0:
        _propose(search, picked)
    elif popcount(picked) < search.depth:
        _seek_partners(search, window, lowest_bit(stranded), free, owed, made, jokers, picked)


@kernel
def _propose(search: Record, picked: int) -> None:
    for place in range(search.proposals_had):
        if search.proposals[place] == picked:
            return
    if search.proposals_had < _PROPOSALS:
        search.proposals[search.proposals_had] = picked
        search.proposals_had += 1
