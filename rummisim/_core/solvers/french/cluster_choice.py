"""Choosing which clusters to take apart. The others are kept as they lie."""

import numpy as np

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.compiler.structs import copy_record, struct
from rummisim._core.layouts import LAYOUT, MAX_SETS, append_set, count_set
from rummisim._core.randomness import scramble
from rummisim._core.rules import MIN_SET
from rummisim._core.solvers.french.layouts import cluster_end
from rummisim._core.solvers.french.plan import COVERAGE, change, uncovered
from rummisim._core.tiles import BAG, JOKER, ROW, Bag, copy, size

_HANDFUL = 12  # tiles, after which no other cluster is picked up

PICKUP = struct(
    kept=LAYOUT,
    is_kept=(np.int8, MAX_SETS),  # by a cluster's first set
    count=np.int64,
    firsts=(np.int64, MAX_SETS),
    rest=BAG,
    trial=COVERAGE,
)


@kernel
def pick_up_for_plan(pickup: Record, table: Record, plan: Record, wanted: Bag, colors: int) -> None:
    """Keep each cluster that the plan can do without, and take its tiles out of the plan.

    With a variation, some clusters near the `wanted` tiles are picked up to give more room.
    """
    _list_clusters(pickup, table, plan.variation)
    extra = plan.variation >> 20 & 3
    for first in pickup.firsts[: pickup.count]:
        if extra > 0 and _is_near(table, first, wanted):
            extra -= 1
        else:
            pickup.is_kept[first] = _spare(pickup, table, first, plan, colors)
    _gather_kept(pickup, table)


@kernel
def pick_up_nearby(pickup: Record, table: Record, held: Bag, variation: int) -> None:
    """Add a few random clusters to `held`, each near what it holds by then."""
    _list_clusters(pickup, table, variation)
    most = size(held) + _HANDFUL
    for first in pickup.firsts[: pickup.count]:
        pickup.is_kept[first] = size(held) >= most or not _is_near(table, first, held)
        if not pickup.is_kept[first]:
            for index in range(first, cluster_end(table, first)):
                count_set(held, table, index, 1)
    _gather_kept(pickup, table)


@kernel
def _list_clusters(pickup: Record, table: Record, variation: int) -> None:
    """List the clusters, shuffled unless `variation` is 0."""
    pickup.count = 0
    for index in range(table.count):
        if not table.joined[index]:
            place = pickup.count
            if variation:
                place = (scramble(variation + index) >> 8 & 0xFFFF) % (pickup.count + 1)
            pickup.firsts[pickup.count] = pickup.firsts[place]
            pickup.firsts[place], pickup.is_kept[index] = index, False
            pickup.count += 1


@kernel
def _is_near(table: Record, first: int, tiles: Bag) -> bool:
    """Say whether a cluster has a joker, or a tile that could share a set with one of these."""
    near = tiles[JOKER] > 0
    for index in range(first, cluster_end(table, first)):
        for tile in table.sets[index, : table.sizes[index]]:
            near |= tile == JOKER
            for color in range(ROW):
                near |= tiles[tile - tile % ROW + color] > 0
            for number in range(max(1, tile // ROW - MIN_SET + 1), tile // ROW + MIN_SET):
                near |= tiles[ROW * number + tile % ROW] > 0
    return bool(near)


@kernel
def _spare(pickup: Record, table: Record, first: int, plan: Record, colors: int) -> bool:
    """Take a cluster's tiles out of the plan, if all its other tiles still have places."""
    copy(pickup.rest, plan.laid)
    copy_record(pickup.trial, plan.best)
    for index in range(first, cluster_end(table, first)):
        for place in range(table.sizes[index]):
            tile = table.sets[index, place] + 0
            if not table.crossed[index] >> place & 1:
                if pickup.rest[tile] == 0:
                    return False
                pickup.rest[tile] -= 1
                if tile != JOKER:
                    change(pickup.trial, tile, -1, colors)
    for color in range(colors):
        if uncovered(pickup.trial, color, pickup.trial.held[color]):
            return False
    copy(plan.laid, pickup.rest)
    copy_record(plan.best, pickup.trial)
    return True


@kernel
def _gather_kept(pickup: Record, table: Record) -> None:
    pickup.kept.count = is_kept = 0
    for index in range(table.count):
        is_kept = is_kept if table.joined[index] else pickup.is_kept[index]
        if is_kept:
            append_set(pickup.kept, table, index)
