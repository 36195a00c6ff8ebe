"""Judging the table that a user's bot hands in. Each of its sets is already known to be valid."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from rummisim.positions.changes import parts_of
from rummisim.positions.solver import best_move
from rummisim.rules import Rules
from rummisim.rules.grids import Cluster, Grid, cells_of, cluster_text, cluster_value
from rummisim.rules.sets import SMALLEST_SET, set_value
from rummisim.tiles import JOKER, Table, Tile, Tiles, painted, tile_name


def check_play(played: Tiles, before: Table, after: Table, rules: Rules, *, opened: bool) -> None:
    """Raise ValueError unless a player may turn `before` into `after`, which adds `played`."""
    if not opened and not rules.starts_opened:
        if not rules.table_on_opening_turn:
            _check_opening(before, after, rules)
            return
        if not best_move(rules, played, Table(), opened=False):
            raise ValueError(f"the tiles played, {played}, do not include an opening")
    if not rules.french_rearrange:
        _check_unmoved(parts_of(before), parts_of(after), rules)
    if rules.joker_rule != "free":
        _check_jokers(played, before, after, rules)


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
        old, new = Counter(parts_of(before)), Counter(parts_of(after))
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


# Equal tiles cannot be told apart, so a play is legal if any account of the old jokers fits it. In
# an account, each is either freed by real tiles of its own, or is one of the new table's jokers and
# there stands for a tile that it matched before.


class _Joker(NamedTuple):
    home: int  # the index of its set
    place: int
    matches: tuple[Tile, ...]
    price: int  # how many different matching tiles free it


class _Fate(NamedTuple):
    """The tiles that free an old joker, or else the new joker that it is and what it counts as."""

    freed_by: tuple[Tile, ...] = ()
    becomes: _Joker | None = None
    counts_as: Tile | None = None


def _check_jokers(played: Tiles, before: Table, after: Table, rules: Rules) -> None:
    """Raise ValueError if the play moves or changes a joker that it does not free."""
    old, new = _jokers(before, rules), _jokers(after, rules)
    from_table = rules.joker_rule in ("replace", "new_set")
    keys = Counter([*played, *(before.tiles if from_table else ())])
    explained = False
    for account in _accounts(old, new, keys, ()):
        explained = True
        if rules.joker_rule == "new_set":
            unfreed = [fate.becomes for fate in account]
            homes = {joker.home for joker in new if joker not in unfreed}
            if _each_holds_one([after[home] for home in homes], Counter(played)):
                return
        elif rules.joker_rule != "locked" or _keeps_locked_sets(old, account, before, after):
            return
    if explained and rules.joker_rule == "new_set":
        raise ValueError(f"a freed joker must finish in a set with a tile just played: {played}")
    if explained:
        sets = Table([before[home] for home in sorted({j.home for j in old})], cards=rules.cards)
        raise ValueError(f"a set can only be extended until its jokers are freed: {sets}")
    stuck = [joker for joker in old if not any(_fates(joker, new, keys, ()))] or old
    source = "the rack or the table" if from_table else "the rack"
    needs = "; ".join(_need(joker, before, rules) for joker in stuck)
    raise ValueError(f"a joker keeps its meaning until a tile from {source} frees it: {needs}")


def _need(joker: _Joker, table: Table, rules: Rules) -> str:
    names = [tile_name(tile, cards=rules.cards) for tile in joker.matches]
    tiles = (" and " if joker.price == len(names) else " or ").join(names)
    return f"{table[joker.home]} needs {'two of ' * (1 < joker.price < len(names))}{tiles}"


def _jokers(table: Table, rules: Rules) -> list[_Joker]:
    jokers = []
    for home, tiles in enumerate(table):
        both = rules.joker_both_colors and len(tiles) == SMALLEST_SET and tiles.count(JOKER) == 1
        for place, tile in enumerate(tiles):
            if isinstance(tile.declared, Tile):
                jokers.append(_Joker(home, place, (tile.declared,), 1))
            elif tile.declared:
                every = (Tile(color, tile.declared) for color in range(rules.colors))
                missing = tuple(painted(each, rules.palette) for each in every if each not in tiles)
                jokers.append(_Joker(home, place, missing, min(1 + both, len(missing))))
    return jokers


def _accounts(
    old: Sequence[_Joker], new: Sequence[_Joker], keys: Counter[Tile], account: tuple[_Fate, ...]
) -> Iterator[tuple[_Fate, ...]]:
    """Yield the ways to give a fate to each old joker that `account` has not reached."""
    if len(account) == len(old):
        yield account
    elif all(any(_fates(joker, new, keys, account)) for joker in old[len(account) :]):
        for fate in _fates(old[len(account)], new, keys, account):
            yield from _accounts(old, new, keys - Counter(fate.freed_by), (*account, fate))


def _fates(
    joker: _Joker, new: Sequence[_Joker], keys: Counter[Tile], account: Sequence[_Fate]
) -> Iterator[_Fate]:
    for tiles in combinations([tile for tile in joker.matches if keys[tile]], joker.price):
        yield _Fate(freed_by=tiles)
    taken = [fate.becomes for fate in account]
    standing = {(fate.becomes.home, fate.counts_as) for fate in account if fate.becomes}
    for other in new:
        for tile in joker.matches if other not in taken else ():
            if tile in other.matches and (other.home, tile) not in standing:
                standing.add((other.home, tile))  # A group's other jokers would do no better.
                yield _Fate(becomes=other, counts_as=tile)


def _each_holds_one(sets: Sequence[Tiles], played: Counter[Tile]) -> bool:
    """Return whether each set can be given a played tile of its own."""
    return not sets or any(
        _each_holds_one(sets[1:], played - Counter([tile])) for tile in played if tile in sets[0]
    )


def _keeps_locked_sets(
    old: Sequence[_Joker], account: Sequence[_Fate], before: Table, after: Table
) -> bool:
    """Return whether each set with an unfreed joker lies whole where that joker now is."""
    moves = {(j.home, f.becomes.home) for j, f in zip(old, account, strict=True) if f.becomes}
    if len(dict(moves)) < len(moves):
        return False
    needed = Counter((target, tile) for source, target in moves for tile in before[source])
    return all(count <= after[target].count(tile) for (target, tile), count in needed.items())
