"""What can become of each declared joker on the table.

A joker is *freed* by certain tiles, and is then wild. Or it is *pinned* to one tile that it
matches, and is then just one more copy of that tile. A fate is the colours of those tiles, as bits.
"""

import numpy as np

from rummisim._core.compiler.bits import bits_of, subsets_of
from rummisim._core.compiler.jit import Record, kernel, popcount
from rummisim._core.compiler.structs import struct
from rummisim._core.rules import FREE_JOKERS, MAX_JOKERS, MIN_SET, NEW_SET, REPLACE
from rummisim._core.tiles import ANY_COLOR, BAG, JOKER, ROW, clear, copy

FREED = 1 << ROW
_MOST_FATES = 16  # ten pairs of five missing colours and those five, or twice six colours

_JOKER = struct(
    set=np.int64,
    place=np.int64,
    in_run=np.bool_,
    first_tile=np.int64,  # the code of its number in the first colour
    matches=np.int64,  # the colours that it matches, as bits
    needs=np.int64,  # how many of them free it
    count=np.int64,
    fates=(np.int64, _MOST_FATES),
    chosen=np.int64,
)
FATES = struct(
    count=np.int64,
    jokers=(_JOKER, MAX_JOKERS),  # in the order in which they lie
    # The position once fates are chosen.
    table=BAG,  # a pinned joker counts as its tile
    pinned=BAG,
    forced=BAG,  # includes the rack tiles that free jokers
    freeing=BAG,
)


@kernel
def list_fates(fates: Record, solver: Record, takes_out: bool) -> None:
    """List every joker's fates. In a group that remainder.py `takes_out`, it needs no colour."""
    fates.count = 0
    if solver.rules.joker_rule == FREE_JOKERS or solver.table[JOKER] == 0:
        return
    for index in range(solver.old.count):
        for place in range(solver.old.sizes[index]):
            if solver.old.sets[index, place] == JOKER:
                _describe(fates.jokers[fates.count], solver.old, index, place, solver.rules)
                fates.count += 1
    for joker in fates.jokers[: fates.count]:
        _list_own_fates(fates, joker, solver, takes_out)


@kernel
def _describe(joker: Record, old: Record, index: int, place: int, rules: Record) -> None:
    meaning = old.means[index, place]
    joker.set, joker.place, joker.first_tile = index, place, meaning - meaning % ROW
    joker.in_run = meaning % ROW != ANY_COLOR
    joker.matches, joker.needs = 1 << meaning % ROW, 1
    if not joker.in_run:
        present = 0
        for tile in old.sets[index, : old.sizes[index]]:
            present |= (tile != JOKER) << tile % ROW
        joker.matches = (1 << rules.colors) - 1 & ~present
        if rules.joker_both_colors and old.sizes[index] == MIN_SET == popcount(present) + 1:
            joker.needs = min(2, popcount(joker.matches))


@kernel
def _keys_on_table(solver: Record, tile: int) -> int:
    """Count the table's copies of a tile, where those can free a joker."""
    rule = solver.rules.joker_rule
    return int(solver.table[tile]) if rule in (REPLACE, NEW_SET) else 0


@kernel
def _list_own_fates(fates: Record, joker: Record, solver: Record, takes_out: bool) -> None:
    at_hand = plentiful = 0
    for color in range(solver.rules.colors):
        tile = joker.first_tile + color
        on_table = _keys_on_table(solver, tile)
        wanted = 0
        for rival in fates.jokers[: fates.count]:
            wanted += rival.first_tile == joker.first_tile and rival.matches >> color & 1 == 1
        at_hand |= (on_table + solver.rack[tile] > 0) << color
        plentiful |= (on_table >= wanted) << color

    # To be freed at no cost to anyone beats every other fate, unless it takes an anchor. Then
    # the fates that need none come first.
    is_free = popcount(plentiful & joker.matches) >= joker.needs
    joker.count, needs_anchor = 0, solver.rules.joker_rule == NEW_SET
    if needs_anchor:
        _list_pins(joker, takes_out)
    for colors in subsets_of(joker.matches & (plentiful if is_free else at_hand)):
        if popcount(colors) == joker.needs:
            joker.fates[joker.count] = FREED | colors
            joker.count += 1
            if is_free:
                return
    if not needs_anchor:
        _list_pins(joker, takes_out)


@kernel
def _list_pins(joker: Record, takes_out: bool) -> None:
    if takes_out and not joker.in_run:
        joker.fates[joker.count] = 0
        joker.count += 1
        return
    for color in bits_of(joker.matches):
        joker.fates[joker.count] = 1 << color
        joker.count += 1


@kernel
def apply_fates(fates: Record, solver: Record, decided: int) -> bool:
    """Give the first jokers their chosen fates and leave the rest wild, if the tiles allow."""
    copy(fates.table, solver.table)
    copy(fates.forced, solver.forced)
    clear(fates.pinned)
    clear(fates.freeing)
    for joker in fates.jokers[:decided]:
        fate = joker.fates[joker.chosen]
        for color in bits_of(fate & ~FREED):
            tile = joker.first_tile + color
            if fate & FREED:
                fates.freeing[tile] += 1
                on_table = _keys_on_table(solver, tile)
                fates.forced[tile] = max(fates.forced[tile], fates.freeing[tile] - on_table)
                if fates.forced[tile] > solver.rack[tile]:
                    return False
            else:
                fates.pinned[tile] += 1
                fates.table[tile] += 1
                fates.table[JOKER] -= 1
    return True


@kernel
def first_choice(fates: Record, each: int) -> int:
    """Return where a joker's choices start. Those of one group are alike, so they go in order."""
    if each == 0:
        return 0
    joker, before = fates.jokers[each], fates.jokers[each - 1]
    return int(before.chosen * (before.set == joker.set and before.first_tile == joker.first_tile))


@kernel
def combinations_from(fates: Record, first: int) -> int:
    total = 1
    for joker in fates.jokers[first : fates.count]:
        total *= joker.count
    return total
