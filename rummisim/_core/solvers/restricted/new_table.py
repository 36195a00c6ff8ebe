"""From the search's picks to a table."""

from rummisim._core.compiler.jit import Record, kernel, lowest_bit, popcount
from rummisim._core.solvers.restricted.candidate_sets import NO_SET
from rummisim._core.solvers.restricted.joker_meanings import declare, extend_with
from rummisim._core.solvers.restricted.kept_sets import tile_at
from rummisim._core.solvers.restricted.search import LEFT_OUT
from rummisim._core.tiles import JOKER, Bag, add_set, add_to_set, append_set


@kernel
def lay_picks(layout: Record, search: Record, old: Record, pinned: Bag) -> bool:
    """Lay out the answer, using up `pinned`. Return False if a spare joker has no room."""
    layout.count, spare = 0, search.held[JOKER] + 0
    for step in range(search.pick_count):
        if search.picks[step] != LEFT_OUT:
            entry = search.listing.sets[search.picks[step]]
            spare -= entry.jokers
            own = entry.pinned + 0  # these stay in their kept sets
            while own:
                pinned[tile_at(entry.line, lowest_bit(own))] -= 1
                own &= own - 1
    for step in range(search.pick_count):
        if search.picks[step] != LEFT_OUT:
            entry = search.listing.sets[search.picks[step]]
            size = popcount(entry.members) + entry.jokers
            if entry.alone != NO_SET and old.sizes[entry.alone] == size:
                append_set(layout, old, entry.alone)
            else:
                _lay_set(layout, entry, pinned, search.rules)
    for _ in range(0 if search.listing.places_all else spare):
        if not extend_with(layout, JOKER, search.rules):
            return False
    return True


@kernel
def _lay_set(layout: Record, entry: Record, pinned: Bag, rules: Record) -> None:
    index, members = add_set(layout), entry.members + 0
    while members:
        bit = members & -members
        tile = tile_at(entry.line, lowest_bit(members))
        has_moved = pinned[tile] > 0 and entry.core & bit == 0
        pinned[tile] -= has_moved
        if has_moved or entry.pinned & bit:
            add_to_set(layout, index, JOKER)
            layout.means[index, layout.sizes[index] - 1] = tile
        else:
            add_to_set(layout, index, tile)
        members -= bit
    for _ in range(entry.jokers):
        add_to_set(layout, index, JOKER)
    declare(layout, index, rules, False)
