"""Judging a play under a `joker_rule` other than "free".

Equal tiles cannot be told apart, so a play is legal if any account of the old jokers fits it. In
an account, each is either freed by real tiles of its own, or is one of the new table's jokers and
there stands for a tile that it matched before.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from rummisim.rules import Rules
from rummisim.rules.sets import SMALLEST_SET
from rummisim.tiles import JOKER, Table, Tile, Tiles, painted, tile_name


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


def check_jokers(played: Tiles, before: Table, after: Table, rules: Rules) -> None:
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
                every = (
                    painted(Tile(color, tile.declared), rules.palette)
                    for color in range(rules.colors)
                )
                missing = tuple(each for each in every if each not in tiles)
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
    needed: dict[int, Counter[Tile]] = {}
    for source, target in moves:
        tiles = needed.setdefault(target, Counter())
        tiles.update(before[source])
    return all(tiles <= Counter(after[target]) for target, tiles in needed.items())
