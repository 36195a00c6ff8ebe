"""Judging the table that a user's bot hands in. Each of its sets is already known to be valid."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from rummisim.games.rummikub.joker_rules import check_jokers
from rummisim.rules import Rules
from rummisim.rules.grids import Cluster, Grid, cells_of, cluster_text, cluster_value
from rummisim.rules.sets import set_value
from rummisim.tiles import Table, Tiles


def check_play(
    played: Tiles,
    before: Table,
    after: Table,
    rules: Rules,
    *,
    opened: bool,
    holds_opening: Callable[[Tiles], bool],
) -> None:
    """Raise ValueError unless a player may turn `before` into `after`, which adds `played`."""
    if not opened and not rules.starts_opened:
        if not rules.table_on_opening_turn:
            _check_opening(before, after, rules)
            return
        if not holds_opening(played):
            raise ValueError(f"the tiles played, {played}, do not include an opening")
    if not rules.french_rearrange:
        _check_unmoved(_clusters(before), _clusters(after), rules)
    if rules.joker_rule != "free":
        check_jokers(played, before, after, rules)


def disturbed(before: Table, after: Table) -> int:
    """Count the old sets whose tiles do not finish in one set, matching equal tiles favourably."""
    old, new = [Counter(tiles) for tiles in before], [Counter(tiles) for tiles in after]
    fits = [(i, j) for i, part in enumerate(old) for j, whole in enumerate(new) if part <= whole]
    # Each old set is kept at most once, and no tile of a new set is claimed twice.
    claims = [[i == kept for kept, _ in fits] for i in range(len(old))] + [
        [old[i][tile] * (j == home) for i, home in fits]
        for j, whole in enumerate(new)
        for tile in whole
    ]
    room = [1] * len(old) + [count for whole in new for count in whole.values()]
    return len(old) - _most_chosen(claims, room)


def arrangement(table: Table) -> Counter[Hashable]:
    """Return what two tables share if they differ only in the order that they are listed in."""
    return Counter(table.clusters if isinstance(table, Grid) else map(_identity, table))


def _identity(tiles: Tiles) -> Hashable:
    return tuple(sorted(map(str, tiles)))  # As text, jokers differ by what they are declared as.


def _clusters(table: Table) -> tuple[Cluster, ...]:
    return table.clusters if isinstance(table, Grid) else ()


def _most_chosen(claims: Sequence[Sequence[int]], room: Sequence[int]) -> int:
    """Return how many columns of `claims` can be chosen without any row's sum passing its room."""
    matrix = np.array(claims, dtype=np.int64)
    if not matrix.size or (matrix.sum(axis=1) <= room).all():
        return int(matrix.shape[-1])
    from scipy.optimize import LinearConstraint, milp  # Deferred: it is slow to import.

    ones = np.ones(matrix.shape[1])
    best = milp(-ones, constraints=LinearConstraint(matrix, ub=room), integrality=ones)
    return round(-float(best.fun))


# Openings


def _check_opening(before: Table, after: Table, rules: Rules) -> None:
    laid: Table
    as_run = rules.opening_sets == "run"
    if rules.grid:
        old, new = Counter(_clusters(before)), Counter(_clusters(after))
        changed: Table = Grid((old - new).elements(), cards=rules.cards)
        laid = grid = Grid((new - old).elements(), cards=rules.cards)
        worth = sum(cluster_value(cluster, rules) for cluster in grid.clusters)
        runs = all(len(cluster) == 1 for cluster in grid.clusters)
    else:
        changed = Table(_without(before, after), cards=rules.cards)
        laid = Table(_without(after, before), cards=rules.cards)
        values = [set_value(tiles, rules, as_run=as_run) for tiles in laid]
        worth, runs = sum(filter(None, values)), None not in values
    if changed:
        raise ValueError(f"an opening must leave the table alone, but changes {changed}")
    if not rules.opening_jokers and any(tile.is_joker for tile in laid.tiles):
        raise ValueError(f"the opening {laid} may not use a joker")
    if rules.opening_sets != "any" and len(laid) > 1:
        raise ValueError(f"the opening {laid} must be a single set")
    if as_run and not runs:
        raise ValueError(f"the opening {laid} must be a run")
    if worth < rules.opening_points:
        raise ValueError(f"the opening {laid} is worth {worth}, not {rules.opening_points} or more")


def _without(table: Table, other: Table) -> list[Tiles]:
    """Return the sets of `table`, less one for each set of `other` that is the same."""
    spare, left = Counter(map(_identity, other)), []
    for tiles in table:
        spare[_identity(tiles)] -= 1
        if spare[_identity(tiles)] < 0:
            left.append(tiles)
    return left


# A grid whose tiles never move


def _check_unmoved(old: Sequence[Cluster], new: Sequence[Cluster], rules: Rules) -> None:
    """Each cluster has a grid of its own, so every old one must lie within a different new one."""
    fits = [
        (i, j) for i, part in enumerate(old) for j, whole in enumerate(new) if _within(part, whole)
    ]
    homeless = [part for i, part in enumerate(old) if all(i != kept for kept, _ in fits)]
    if homeless:
        shown = cluster_text(homeless[0], cards=rules.cards)
        raise ValueError(f"placed tiles never move, but {shown} no longer lies as it did")
    claims = [[i == kept for kept, _ in fits] for i in range(len(old))]
    claims += [[j == home for _, home in fits] for j in range(len(new))]
    if _most_chosen(claims, [1] * len(claims)) < len(old):
        raise ValueError("placed tiles never move, so two clusters cannot be joined or share tiles")


def _within(part: Cluster, whole: Cluster) -> bool:
    cells = cells_of(part).items()
    return any(
        all(whole[top + y][left + x] == tile for (x, y), tile in cells)
        for top in range(len(whole) - len(part) + 1)
        for left in range(len(whole[0]) - len(part[0]) + 1)
    )
