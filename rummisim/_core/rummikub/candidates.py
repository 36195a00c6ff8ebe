"""Listing different legal plays that are worth weighing.

A rack can allow millions of plays, so the list samples them from the smallest to the largest. Each
tile has a *cost*, and small plays are built from the cheapest tiles. Every play is an answer of the
view's own solver, so it is within the player's limits. Drawing or passing is not listed.
"""

import numpy as np

from rummisim._core import tiles
from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.rules import MAX_TILES, MIN_SET
from rummisim._core.rummikub.view import View, pose
from rummisim._core.solvers.question import MOST_POINTS, MOST_TILES, Solver, clear_table, solve
from rummisim._core.tiles import BAG, CODES, ROW, Bag, clear, copy, size

MAX_CANDIDATES = 64
KINDS = 6
LARGEST, JOKERS_KEPT, SMALL, PART, ALL_BUT_ONE, HIGHEST_VALUE = range(KINDS)

CANDIDATES = struct(
    count=np.int64,
    plays=(np.int8, (MAX_CANDIDATES, CODES)),
    kinds=(np.int8, MAX_CANDIDATES),  # the first way in which each play was found
    costs=(np.float32, CODES),
    order=(np.int8, MAX_TILES),  # the rack's tiles, cheapest first
    offered=BAG,
    trial=BAG,
)
Candidates = Record

_MOST_SMALL, _MOST_SETS, _MOST_KEPT = 20, 8, 16
_JOKER_COST = 100.0


@entry_point
def list_candidates(view: View, found: Candidates) -> None:
    """List plays of every kind, the largest first. High numbers are the cheapest to part with."""
    found.count = 0
    if offer_best(view, found, view.rack, LARGEST) == 0:
        return
    offer_without_jokers(view, found)
    solver = pose(view, MOST_POINTS)
    solve(solver)
    offer(found, solver.played, HIGHEST_VALUE)
    for tile in range(CODES):
        found.costs[tile] = -(tile // ROW) if tile >= ROW else _JOKER_COST
    order_by_cost(found, view.rack)
    offer_small_plays(view, found, _MOST_SMALL, True)
    if view.public.opened[view.public.seat]:
        offer_small_plays(view, found, _MOST_SETS, False)
    for quarters in range(1, 4):
        offer_cheapest(view, found, size(view.rack) * quarters // 4)
    offer_all_but_one(view, found, found.plays[0], _MOST_KEPT)


@kernel
def offer(found: Candidates, play: Bag, kind: int) -> bool:
    """Add a play to the list, unless it is empty or there already. Say whether it was added."""
    if size(play) == 0 or found.count == MAX_CANDIDATES:
        return False
    for index in range(found.count):
        if tiles.are_equal(found.plays[index], play):
            return False
    copy(found.plays[found.count], play)
    found.kinds[found.count] = kind
    found.count += 1
    return True


@kernel
def best_of(view: View, part: Bag) -> int:
    """Leave in `view.solver.played` the largest play of some rack tiles, and return its size."""
    solver = pose(view, MOST_TILES)
    copy(solver.rack, part)
    return solve(solver)


@kernel
def offer_best(view: View, found: Candidates, part: Bag, kind: int) -> int:
    played = best_of(view, part)
    offer(found, view.solver.played, kind)
    return played


@kernel
def offer_without_jokers(view: View, found: Candidates) -> None:
    copy(found.offered, view.rack)
    tiles.drop_jokers(found.offered)
    if size(found.offered) < size(view.rack):
        offer_best(view, found, found.offered, JOKERS_KEPT)


@kernel
def order_by_cost(found: Candidates, rack: Bag) -> None:
    """Fill `found.order` from `found.costs`. The functions below go by that order."""
    count = 0
    for tile in range(CODES):
        for _ in range(rack[tile]):
            place = count
            while place > 0 and found.costs[found.order[place - 1]] > found.costs[tile]:
                found.order[place] = found.order[place - 1]
                place -= 1
            found.order[place] = tile
            count += 1


@kernel
def offer_cheapest(view: View, found: Candidates, count: int) -> int:
    """Offer the largest play of the rack's cheapest so many tiles, and return its size."""
    clear(found.offered)
    for place in range(count):
        found.offered[found.order[place]] += 1
    return offer_best(view, found, found.offered, PART) if count > 0 else 0


@kernel
def offer_small_plays(view: View, found: Candidates, most: int, uses_table: bool) -> None:
    """Offer single tiles, pairs, sets or small openings, in the order of their costliest tile.

    Tiles are picked up one by one until those in hand hold a play, which is then set aside.
    """
    solver, in_hand = pose(view, MOST_TILES), found.offered
    if not uses_table:
        clear_table(solver)
    clear(in_hand)
    goal = found.count + most
    for place in range(size(view.rack)):
        tile = found.order[place]
        in_hand[tile] += 1
        copy(solver.rack, in_hand)
        clear(solver.forced)
        solver.forced[tile] = 1
        if solve(solver) > 0:
            _shrink(solver, found, place)
            offer(found, found.trial, SMALL)
            tiles.add(in_hand, found.trial, -1)
        if found.count >= goal:
            return


@kernel
def _shrink(solver: Solver, found: Candidates, last: int) -> None:
    """Leave in `found.trial` the solver's play, less the tiles that its forced tile can spare."""
    play = found.trial
    copy(play, solver.played)
    if size(play) > 1 and solver.opened:
        copy(solver.rack, solver.forced)
        if solve(solver) > 0:
            copy(play, solver.played)
    for place in range(last - 1, -1, -1):
        tile = found.order[place]
        if play[tile] > solver.forced[tile] and size(play) > MIN_SET:
            copy(solver.rack, play)
            solver.rack[tile] -= 1
            if solve(solver) > 0:
                copy(play, solver.played)


@kernel
def offer_all_but_one(view: View, found: Candidates, play: Bag, most: int) -> None:
    """Offer the best of a play that is left when one tile is kept back, the costliest first."""
    previous = -1
    for place in range(size(view.rack) - 1, -1, -1):
        tile = found.order[place]
        if play[tile] > 0 and tile != previous and most > 0:
            copy(found.offered, play)
            found.offered[tile] -= 1
            if size(found.offered) > 0:
                offer_best(view, found, found.offered, ALL_BUT_ONE)
            previous, most = tile, most - 1
