"""Proposing table sets to take apart, fewest first, much as a person looks for them.

A rack tile needs two partners. Taking those from the table may leave tiles that fit nowhere, which
need partners in turn. When no tile is left so, the sets picked up along the way are proposed. The
search is a hopeful sketch that knows no joker rule: the real solver then says what they allow.

A *lead* is a half-finished rearrangement, and an *idea* is a way to go on with one. Each *level* of
the search turns the latest leads into ideas, and those into leads with one more set picked up.

Most proposals come to nothing, and `hope_in` sees that far sooner than the solver. It looks for any
way to put the picked tiles and one of the rack into sets, with jokers that are free and need not be
played. No joker rule allows more.
"""

import numpy as np

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, inlined, kernel, lowest_bit, popcount, unsigned
from rummisim._core.compiler.structs import struct
from rummisim._core.compiler.vectors import WORDS, load, store, store_chosen, true_lanes
from rummisim._core.layouts import HANDFUL
from rummisim._core.rules import MAX_COPIES, MAX_JOKERS, MIN_SET
from rummisim._core.solvers.limited.boards import BITS, PAIRS, SHAPES, Window, joiners

SETS_IN_SIGHT = 63  # a choice of sets is the bits of one integer
_IDEAS, _PROPOSALS = 512, 32  # for one search
_MOST_SOURCES = 2 * (2 * MAX_COPIES + MAX_JOKERS)  # of one idea; on a grid a tile is in two sets
_NO_BIT = BITS  # the lowest bit of an empty board
_SPARE_BITS = -1 << BITS - 3  # pad a short set, whose stores would else queue up at _NO_BIT

_BY_LEAD = (np.int64, (BITS + _IDEAS * _MOST_SOURCES + WORDS,))
_LEADS = struct(
    # These are boards.
    free=_BY_LEAD,  # the rack and the picked sets, less `made`
    owed=_BY_LEAD,  # the part of `free` that has to go back on the table
    made=_BY_LEAD,  # the sets of three that it has planned
    wanted=_BY_LEAD,  # a tile of those that another set may yet supply
    stranded=_BY_LEAD,  # tiles with no place, of which the first is to have partners
    picked=_BY_LEAD,
    jokers=_BY_LEAD,  # how many are free
    spare=_BY_LEAD,  # how many once the plan is complete, or -1 if it cannot be
)
_IDEA = struct(
    three=np.int64,  # the board of a set that it adds to the plan
    wanted=np.int64,  # the board of the tiles to be taken from the table
    sources=np.int64,  # the sets to be tried for them
    lead=np.int32,
    jokers=np.int32,
)
SEARCH = struct(
    depth=np.int64,  # the levels left
    holders=(np.int64, BITS + 1),  # the sets that have each tile
    joker_holders=np.int64,
    leads_had=np.int64,
    leads_tried=np.int64,
    ideas_left=np.int64,
    settled_had=np.int64,
    settled_tried=np.int64,
    settled=_BY_LEAD,  # what the level's leads have picked, where no tile is stranded
    proposals_had=np.int64,
    proposals=(np.int64, _PROPOSALS),
    ideas=(_IDEA, _IDEAS + 3 * PAIRS + 1),
    leads=_LEADS,
)
_Idea = Record
Search = Record

NO_HOPE, SOME_HOPE, CANNOT_TELL = range(3)

_MOST_JOKERS = 2
_STEPS = 40  # for one tile, after which there is hope

_TASK = struct(
    # The tiles still to be placed: their counts' two binary digits, as boards.
    ones=np.int64,
    twos=np.int64,
    rack=np.int64,
    jokers=np.int64,
    bit=np.int64,  # the tile to place next
)
TASKS = (_TASK, (_STEPS * SHAPES + 1,))


@kernel
def start(search: Search, window: Window, sets: int, jokers: int, depth: int) -> None:
    """Begin to look among so many sets for at most `depth` that let a tile of the rack in."""
    _note_holders(search, window, min(sets, SETS_IN_SIGHT))
    search.depth, search.ideas_left = depth, _IDEAS
    search.leads_tried = search.proposals_had = search.settled_had = search.settled_tried = 0
    leads, rack, left, had = search.leads, window.rack, window.rack, 0
    while left:
        lead = unsigned(had)
        leads.free[lead], leads.stranded[lead], leads.spare[lead] = rack, left, jokers
        leads.owed[lead] = leads.made[lead] = leads.wanted[lead] = leads.picked[lead] = 0
        left, had = left & left - 1, had + 1
    search.leads_had = had


@inlined
def _note_holders(search: Search, window: Window, sets: int) -> None:
    for bit in range(BITS):
        search.holders[bit] = 0
    joker_holders = 0
    for index in range(sets):
        board = window.sets[unsigned(index)] | _SPARE_BITS
        joker_holders |= (window.jokers[unsigned(index)] > 0) << index
        while board & ~_SPARE_BITS:
            for _ in range(HANDFUL):
                search.holders[unsigned(lowest_bit(board))] |= 1 << index
                board &= board - 1
    search.joker_holders, search.holders[_NO_BIT] = joker_holders, -1


@kernel
def next_proposal(search: Search, window: Window) -> int:
    """Return some sets as bits, or 0 when there are no more."""
    while search.proposals_had < _PROPOSALS:
        if search.settled_tried < search.settled_had:
            picked: int = search.settled[unsigned(search.settled_tried)]
            search.settled_tried += 1
            if _is_new(search, picked):
                return picked
        elif search.depth > 0:
            search.depth -= 1
            ideas = min(_follow_leads(search, window), search.ideas_left)
            search.ideas_left -= ideas
            _pick_up(search, window, ideas)
            _settle(search, window)
        else:
            break
    return 0


@inlined
def _follow_leads(search: Search, window: Window) -> int:
    """List an idea for each set of three that a stranded tile could be in, and each tile wanted."""
    leads, had = search.leads, 0
    for index in range(search.leads_tried, search.leads_had):
        lead = unsigned(index)
        if had >= search.ideas_left:
            break
        if leads.stranded[lead]:
            had = _seek_partners(search, window, index, had)
        if leads.wanted[lead]:
            wanted, jokers = leads.wanted[lead], leads.jokers[lead]
            sources = _sources(search, wanted, search.joker_holders, False) & ~leads.picked[lead]
            had += _note(search.ideas[unsigned(had)], index, 0, wanted, jokers, sources)
    search.leads_tried = search.leads_had
    return had


@inlined
def _seek_partners(search: Search, window: Window, lead: int, had: int) -> int:
    """Choose among three copies of one loop, of which the usual two are much the simpler."""
    jokers = search.leads.spare[unsigned(lead)]
    if jokers:
        return _try_pairs(search, window, lead, had, jokers, search.depth > 0)
    if search.depth > 0:
        return _try_pairs(search, window, lead, had, 0, True)
    return _try_pairs(search, window, lead, had, 0, False)


@inlined
def _try_pairs(
    search: Search, window: Window, lead: int, had: int, jokers: int, has_depth: bool
) -> int:
    leads, ideas, joker_holders = search.leads, search.ideas, search.joker_holders
    free, unpicked = leads.free[unsigned(lead)], ~leads.picked[unsigned(lead)]
    bit = lowest_bit(leads.stranded[unsigned(lead)])
    for each in range(PAIRS):
        pair = window.pairs[unsigned(bit), each]
        three, wanted = pair | 1 << bit, pair & ~free
        sources = _sources(search, wanted, joker_holders, has_depth) & unpicked & -(wanted != 0)
        had += _note(ideas[unsigned(had)], lead, three, wanted, jokers, sources)
        if jokers and wanted & wanted - 1:
            for one in (wanted & -wanted, wanted & wanted - 1):
                sources = _sources(search, one, joker_holders, False) & unpicked
                had += _note(ideas[unsigned(had)], lead, three, one, jokers - 1, sources)
    return had


@inlined
def _sources(search: Search, wanted: int, joker_holders: int, has_depth: bool) -> int:
    """Return the sets worth picking up next, for one wanted tile or two."""
    other = wanted & wanted - 1
    first = search.holders[unsigned(lowest_bit(wanted))]
    second = search.holders[unsigned(lowest_bit(other))]  # every set, if there is no other
    sources = first & second | (first | second) & joker_holders
    if has_depth:  # the two may come from different sets
        either = first | second & -((first == 0) & (other != 0))
        sources |= either & -(second | joker_holders != 0)
    return int(sources)


@inlined
def _note(idea: _Idea, lead: int, three: int, wanted: int, jokers: int, sources: int) -> bool:
    """Write down an idea, and say whether to keep it. That is quicker than asking first."""
    idea.lead, idea.three, idea.wanted = lead, three, wanted
    idea.jokers, idea.sources = jokers, sources
    return sources != 0


@inlined
def _pick_up(search: Search, window: Window, ideas: int) -> None:
    """Make a lead of each source of each idea."""
    leads, had = search.leads, search.leads_had
    for each in range(ideas):
        idea = search.ideas[unsigned(each)]
        before, wanted, sources = unsigned(idea.lead), idea.wanted, idea.sources
        free, owed = leads.free[before] & ~idea.three, leads.owed[before] & ~idea.three
        made, picked = leads.made[before] | idea.three, leads.picked[before]
        while sources:
            index, lead = unsigned(lowest_bit(sources)), unsigned(had)
            board, its_jokers = window.sets[index], window.jokers[index]
            rest, missing, jokers = board & ~wanted, wanted & ~board, idea.jokers + its_jokers
            leads.free[lead], leads.owed[lead], leads.made[lead] = free | rest, owed | rest, made
            leads.wanted[lead] = missing & -(missing != wanted)
            leads.picked[lead], leads.jokers[lead] = picked | sources & -sources, jokers
            # Only the set's own joker may stand in for a missing tile.
            leads.spare[lead] = jokers - (missing != 0) | -((missing != 0) & (its_jokers == 0))
            sources, had = sources & sources - 1, had + 1
    search.leads_had = had


@inlined
def _settle(search: Search, window: Window) -> None:
    """Find the new leads' stranded tiles, and list the sets of those that have none."""
    leads, had = search.leads, 0
    for first in range(search.leads_tried, search.leads_had, WORDS):
        owed, made = load(leads.owed, first), load(leads.made, first)
        spare = load(leads.spare, first)
        added = owed & joiners(window, made, 0)
        placed = joiners(window, made | added, 0)
        stranded = owed & ~(placed | joiners(window, load(leads.free, first), spare))
        store(leads.stranded, first, stranded & (spare > -1))
        settled = true_lanes((stranded == 0) & (spare > -1))
        settled &= (1 << min(search.leads_had - first, WORDS)) - 1
        store_chosen(search.settled, had, load(leads.picked, first), settled)
        had += popcount(settled)
    search.settled_tried, search.settled_had = 0, had


@inlined
def _is_new(search: Search, picked: int) -> bool:
    had, same = search.proposals_had, 0
    for first in range(0, _PROPOSALS, WORDS):
        same |= true_lanes(load(search.proposals, first) == picked) << first
    if same & (1 << had) - 1:
        return False
    search.proposals[unsigned(had)], search.proposals_had = picked, had + 1
    return True


@kernel
def hope_in(tasks: Record, window: Record, picked: int, jokers: int) -> int:
    """Say whether the picked sets might let in a number tile of the rack, which has some jokers."""
    ones = twos = fours = 0
    for index in bits_of(picked):
        board, jokers = window.sets[unsigned(index)], jokers + window.jokers[unsigned(index)]
        ones, twos, fours = ones ^ board, twos ^ ones & board, fours | twos & ones & board
    if jokers > _MOST_JOKERS or fours | ones & twos & window.rack:
        return CANNOT_TELL
    rack, owed = window.rack, ones | twos
    plain = joiners(window, rack | owed, 0)
    needy = owed & ~plain
    tiles = rack & joiners(window, rack | owed, jokers)
    if needy and jokers == 1:  # the joker is spoken for
        tiles &= plain | window.reach[unsigned(lowest_bit(needy))]
    most = popcount(ones) + 2 * popcount(twos) + popcount(tiles) + popcount(tiles & window.doubles)
    if most + jokers < 2 * MIN_SET:  # a second copy would need a second set
        tiles &= ~owed
    while tiles:
        tile, task = tiles & -tiles, tasks[0]
        tiles, rack = tiles - tile, rack & ~tile
        task.ones, task.twos, task.jokers = ones ^ tile, twos | ones & tile, jokers
        task.rack, task.bit = rack | tile & window.doubles, lowest_bit(tile)
        if _can_place(tasks, window):
            return SOME_HOPE
    return NO_HOPE


@inlined
def _can_place(tasks: Record, window: Record) -> bool:
    """Do the first task, depth first. A set takes owed tiles, then the rack's, and jokers last."""
    count = 1
    for _ in range(_STEPS):
        count -= 1
        task = tasks[unsigned(count)]
        ones, twos, rack, jokers = task.ones, task.twos, task.rack, task.jokers
        shapes, owed = window.shapes[unsigned(task.bit)], ones | twos
        for choice in bits_of(_within_reach(shapes, owed | rack, jokers)):
            shape = shapes[unsigned(choice)]
            task, placed = tasks[unsigned(count)], shape & owed
            task.ones, task.twos = ones ^ placed, twos ^ placed & ~ones
            task.rack = rack & (~shape | owed | window.doubles)
            task.jokers = jokers - popcount(shape & ~(owed | rack))
            if task.ones | task.twos == 0:
                return True
            count += _choose_tile(task, window)
        if count == 0:
            return False
    return True


@inlined
def _within_reach(shapes: Record, held: int, jokers: int) -> int:
    """Return as bits the shapes that lack no more tiles than there are jokers."""
    choices = 0
    for first in range(0, SHAPES, WORDS):
        lacking = load(shapes, first) & ~held
        for joker in range(_MOST_JOKERS):
            lacking = lacking & lacking - int(joker < jokers)
        choices |= true_lanes(lacking == 0) << first
    return choices


@inlined
def _choose_tile(task: Record, window: Record) -> bool:
    """Go on with a tile that needs a joker, if any does. Return False if one has no place."""
    owed = task.ones | task.twos
    held = owed | task.rack
    needy, stranded = owed & ~joiners(window, held, 0), owed & ~joiners(window, held, task.jokers)
    task.bit = lowest_bit(needy | owed & -(needy == 0))
    return bool(stranded == 0)
