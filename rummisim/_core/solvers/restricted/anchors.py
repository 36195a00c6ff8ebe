"""Placing freed jokers under `joker_rule="new_set"`.

A freed joker must finish in a set that holds a rack tile, its *anchor*. Such sets are taken out of
the position until no freed joker is left. What remains has free jokers, since one played from the
rack anchors its own set.
"""

import numpy as np

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, kernel, popcount
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import add_set, add_to_set
from rummisim._core.rules import MAX_JOKERS, MIN_SET
from rummisim._core.solvers.restricted.candidate_sets import NO_SET
from rummisim._core.solvers.restricted.kept_sets import LINES, tile_at
from rummisim._core.solvers.restricted.locks import absorb, take_from_rack
from rummisim._core.tiles import JOKER, ROW, Bag

_MOST_SETS = 1 << 14
_THREE_IN_A_ROW = 0b111

_ANCHORED = struct(
    line=np.int16,  # as in kept_sets.py
    members=np.int16,  # the tiles other than wild jokers, as bits
    wilds=np.int16,
    anchor=np.int16,  # the code of a member, or JOKER
)
ANCHORS = struct(
    count=np.int64,
    incomplete=np.bool_,
    chosen=(np.int64, MAX_JOKERS),  # in ascending order
    sets=(_ANCHORED, _MOST_SETS),
)


@kernel
def list_anchored_sets(anchors: Record, table: Bag, solver: Record, covers: Bag) -> None:
    """List the sets that hold a wild joker and an anchor, those with the fewest jokers first."""
    rules = solver.rules
    anchors.count, anchors.incomplete = 0, False
    for wilds in range(1, table[JOKER] + solver.rack[JOKER] + 1):
        for line in range(LINES):
            if line < rules.colors or ROW < line <= ROW + rules.values:
                _list_in_line(anchors, table, solver, covers, line, wilds)


@kernel
def _list_in_line(
    anchors: Record, table: Bag, solver: Record, covers: Bag, line: int, wilds: int
) -> None:
    is_run, rules = line < ROW, solver.rules
    longest = rules.values if is_run else rules.colors
    on_table = in_rack = 0
    for bit in range(is_run, is_run + longest):
        on_table |= (table[tile_at(line, bit)] > 0) << bit
        in_rack |= (solver.rack[tile_at(line, bit)] > 0) << bit
    held, members = on_table | in_rack, 0
    while True:
        size = popcount(members) + wilds
        if MIN_SET <= size <= longest and not (is_run and popcount(covers[members]) > size):
            # A tile that has to come from the rack anyway is the best of anchors.
            needed = members & ~on_table
            if not needed and wilds > 1 and solver.rack[JOKER] > 0:
                _file(anchors, line, members, wilds, JOKER)
            for bit in bits_of(needed & -needed if needed else members & in_rack):
                if not (is_run and _splits(members, 1 << bit, size, covers)):
                    _file(anchors, line, members, wilds, tile_at(line, bit))
        members = members - held & held
        if members == 0:
            return


@kernel
def _splits(members: int, anchor: int, size: int, covers: Bag) -> bool:
    """Say whether three tiles could leave a run as a set of their own, which makes it needless."""
    others = members & ~anchor
    for start in bits_of(others & others >> 1 & others >> 2 if size >= 2 * MIN_SET else 0):
        if popcount(covers[members - (_THREE_IN_A_ROW << start)]) <= size - MIN_SET:
            return True
    return False


@kernel
def _file(anchors: Record, line: int, members: int, wilds: int, anchor: int) -> None:
    if anchors.count == _MOST_SETS:
        anchors.incomplete = True
        return
    entry = anchors.sets[anchors.count]
    entry.line, entry.members, entry.wilds, entry.anchor = line, members, wilds, anchor
    anchors.count += 1


@kernel
def take_out_anchored(anchors: Record, rest: Record, decided: int) -> bool:
    """Take the first chosen sets out of `rest` (see locks.py), if it has the tiles."""
    for each in range(decided):
        entry = anchors.sets[anchors.chosen[each]]
        if not take_from_rack(rest, entry.anchor):
            return False
        for _ in range(entry.wilds - (entry.anchor == JOKER)):
            if not absorb(rest, JOKER):
                return False
        for bit in bits_of(entry.members):
            tile = tile_at(entry.line, bit)
            if tile != entry.anchor and not absorb(rest, tile):
                return False
    return True


@kernel
def lay_anchored(layout: Record, anchors: Record, decided: int) -> None:
    """Append the chosen sets. An anchor means itself, so that no pinned joker takes its place."""
    for each in range(decided):
        entry, index = anchors.sets[anchors.chosen[each]], add_set(layout)
        for bit in bits_of(entry.members):
            tile = tile_at(entry.line, bit)
            add_to_set(layout, index, tile)
            layout.means[index, layout.sizes[index] - 1] = tile * (tile == entry.anchor)
        for _ in range(entry.wilds):
            add_to_set(layout, index, JOKER)


@kernel
def picks_are_anchored(layout: Record, search: Record, old: Record, played: Bag) -> bool:
    """Give an anchor to each set with a wild joker that the search laid, using up `played`.

    The first tile that will do is taken, so a legal table may be turned down.
    """
    for index in range(search.pick_count):
        entry, size = search.listing.sets[search.picks[index]], layout.sizes[index]
        is_as_it_was = entry.alone != NO_SET and old.sizes[entry.alone] == size
        if size > popcount(entry.members) and not is_as_it_was:
            anchor = JOKER
            for place in range(size):
                if anchor == JOKER and played[layout.sets[index, place]] > 0:
                    anchor = layout.sets[index, place]
            if played[anchor] == 0:
                return False
            played[anchor] -= 1
    return True
