"""Proposing table sets to take apart, fewest first, much as a person looks for them.

A rack tile needs two partners. Taking those from the table may leave tiles that fit nowhere, which
need partners in turn. When no tile is left so, the sets picked up along the way are proposed. The
search is a hopeful sketch that knows no joker rule: the real solver then says what they allow.

A *lead* is a half-finished rearrangement, and an *idea* is a way to go on with one. Whether either
is worth keeping cannot be foreseen, so it is written down in any case, and then counted or not.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, inlined, kernel, lowest_bit, popcount, unsigned
from rummisim._core.rules import MAX_COPIES, MAX_JOKERS
from rummisim._core.solvers.limited.boards import BITS, PAIRS, joiners
from rummisim._core.tiles import USUAL_SIZE

SETS_IN_SIGHT = 63  # a choice of sets is the bits of one integer
_IDEAS, _PROPOSALS = 512, 32  # for one search
_MOST_SOURCES = 2 * (2 * MAX_COPIES + MAX_JOKERS)  # of one idea; on a grid a tile is in two sets
_NO_BIT = BITS  # the lowest bit of an empty board

# All but the last two fields are boards.
_LEAD = np.dtype(
    [
        ("free", np.int64),  # the rack and the picked sets, less `made`
        ("owed", np.int64),  # the part of `free` that has to go back on the table
        ("made", np.int64),  # the sets of three that it has planned
        ("missing", np.int64),  # the part of `made` that is not at hand, or is played by a joker
        ("stranded", np.int64),  # tiles with no place, of which the first is to have partners
        ("wanted", np.int64),  # the missing tile, if another set may yet supply it
        ("jokers", np.int64),  # how many are free, before one stands in for the missing tile
        ("picked", np.int64),
    ]
)
_IDEA = np.dtype(
    [
        ("three", np.int64),  # the board of a set that it adds to the plan
        ("wanted", np.int64),  # the board of the tiles to be taken from the table
        ("sources", np.int64),  # the sets that are still to be tried for them
        ("lead", np.int32),
        ("jokers", np.int32),
    ]
)
SEARCH = np.dtype(
    [
        ("depth", np.int64),
        ("holders", np.int64, (BITS + 1,)),  # the sets that have each tile
        ("joker_holders", np.int64),
        ("leads_had", np.int64),
        ("leads_tried", np.int64),
        ("ideas_had", np.int64),
        ("ideas_tried", np.int64),
        ("proposals_had", np.int64),
        ("proposals", np.int64, (_PROPOSALS,)),
        ("ideas", _IDEA, (_IDEAS + 3 * PAIRS + 1,)),
        ("leads", _LEAD, (BITS + _IDEAS * _MOST_SOURCES,)),
    ],
    align=True,
)


@kernel
def start(search: Record, window: Record, sets: int, jokers: int, depth: int) -> None:
    """Begin to look among so many sets for at most `depth` that let a tile of the rack in."""
    _note_holders(search, window, min(sets, SETS_IN_SIGHT))
    search.depth = depth
    search.leads_tried = search.ideas_had = search.ideas_tried = search.proposals_had = 0
    left, leads = window.rack, 0
    while left:
        lead = search.leads[unsigned(leads)]
        lead.free, lead.stranded, lead.jokers = window.rack, left, jokers
        lead.owed = lead.made = lead.missing = lead.wanted = lead.picked = 0
        left, leads = left & left - 1, leads + 1
    search.leads_had = leads


@inlined
def _note_holders(search: Record, window: Record, sets: int) -> None:
    for bit in range(BITS):
        search.holders[bit] = 0
    joker_holders = 0
    for index in range(sets):
        board = window.sets[index]
        joker_holders |= (window.jokers[index] > 0) << index
        while board:
            for _ in range(USUAL_SIZE):
                search.holders[unsigned(lowest_bit(board))] |= 1 << index
                board &= board - 1
    search.joker_holders, search.holders[_NO_BIT] = joker_holders, -1


@kernel
def next_proposal(search: Record, window: Record) -> int:
    """Return some sets as bits, or 0 when there are no more."""
    while search.proposals_had < _PROPOSALS:
        picked = _try_ideas(search, window)
        if picked:
            return picked
        if search.leads_tried == search.leads_had:
            break
        _follow_leads(search, window)
    return 0


@inlined
def _follow_leads(search: Record, window: Record) -> None:
    """Add an idea for each set of three that a stranded tile could be in, and each tile wanted."""
    had = search.ideas_had
    for index in range(search.leads_tried, search.leads_had):
        if had >= _IDEAS:
            break
        lead = search.leads[unsigned(index)]
        if lead.stranded:
            had = _seek_partners(search, window, index, had)
        if lead.wanted:
            had += _note(search, had, index, 0, lead.wanted, lead.jokers, lead.picked, False)
    search.ideas_had, search.leads_tried = min(had, _IDEAS), search.leads_had


@inlined
def _seek_partners(search: Record, window: Record, index: int, had: int) -> int:
    lead = search.leads[unsigned(index)]
    bit, jokers = lowest_bit(lead.stranded), lead.jokers - (lead.missing != 0)
    free, picked, pairs = lead.free, lead.picked, window.pairs[unsigned(bit)]
    has_depth = popcount(picked) + 1 < search.depth
    for each in range(PAIRS):
        three, wanted = pairs[each] | 1 << bit, pairs[each] & ~free
        had += _note(search, had, index, three, wanted, jokers, picked, has_depth)
        if jokers and wanted & wanted - 1:
            had += _note(search, had, index, three, wanted & -wanted, jokers - 1, picked, False)
            had += _note(search, had, index, three, wanted & wanted - 1, jokers - 1, picked, False)
    return had


@inlined
def _note(
    search: Record,
    place: int,
    lead: int,
    three: int,
    wanted: int,
    jokers: int,
    picked: int,
    has_depth: bool,
) -> bool:
    """Write down an idea that wants one tile or two, and say whether any set could help."""
    other = wanted & wanted - 1
    first = search.holders[unsigned(lowest_bit(wanted))]
    second = search.holders[unsigned(lowest_bit(other))]  # every set, if there is no other
    sources = first & second | (first | second) & search.joker_holders
    if has_depth:  # the two may come from different sets
        either = first | second & -((first == 0) & (other != 0))
        sources |= either & -(second | search.joker_holders != 0)
    idea = search.ideas[unsigned(place)]
    idea.lead, idea.three, idea.wanted, idea.jokers = lead, three, wanted, jokers
    idea.sources = sources = sources & ~picked
    return bool((sources != 0) & (wanted != 0))


@inlined
def _try_ideas(search: Record, window: Record) -> int:
    """Pick up each idea's sources in turn, up to the first new proposal."""
    tried, had, leads, proposal = search.ideas_tried, search.ideas_had, search.leads_had, 0
    while tried < had:
        idea = search.ideas[unsigned(tried)]
        sources, lead = idea.sources, search.leads[unsigned(leads)]
        idea.sources = others = sources & sources - 1
        picked, is_settled, is_open = _pick_up(search, window, idea, lowest_bit(sources), lead)
        tried, leads = tried + (others == 0), leads + is_open
        if is_settled and _is_new(search, picked):
            proposal = picked
            break
    search.ideas_tried, search.leads_had = tried, leads
    return proposal


@inlined
def _pick_up(
    search: Record, window: Record, idea: Record, index: int, lead: Record
) -> tuple[int, bool, bool]:
    """Write down what comes of picking up a set for an idea.

    Return the sets picked, whether every tile seems to have a place, and whether to follow it up.
    """
    before, board = search.leads[unsigned(idea.lead)], window.sets[unsigned(index)]
    three, wanted, its_jokers = idea.three, idea.wanted, window.jokers[unsigned(index)]
    rest, missing, jokers = board & ~wanted, wanted & ~board, idea.jokers + its_jokers
    free, owed, made = before.free & ~three | rest, before.owed & ~three | rest, before.made | three
    picked = before.picked | 1 << index

    added = owed & joiners(window, made, 0)
    placed = added | joiners(window, made | added, 0)
    stranded = owed & ~(placed | joiners(window, free, jokers - (missing != 0)))
    is_complete = (missing == 0) | (its_jokers > 0)
    stranded, wanted = stranded & -is_complete, missing & -(missing != wanted)

    has_depth = popcount(picked) < search.depth
    lead.free, lead.owed, lead.made, lead.missing = free, owed, made, missing
    lead.stranded, lead.wanted, lead.jokers, lead.picked = stranded, wanted, jokers, picked
    return picked, is_complete & (stranded == 0), has_depth & (stranded | wanted != 0)


@inlined
def _is_new(search: Record, picked: int) -> bool:
    for place in range(search.proposals_had):
        if search.proposals[place] == picked:
            return False
    search.proposals[search.proposals_had] = picked
    search.proposals_had += 1
    return True
