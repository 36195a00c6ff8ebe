"""Naming a play by trying every account of which old tile went to which new set."""

from collections import Counter
from itertools import permutations, product

from tests.oracle.sets import SHORTEST_SET, flatten, is_joker, layout

NAMES = [
    "new_set",
    "extend",
    "borrow_end",
    "borrow_fourth",
    "shift_run",
    "split_run",
    "substitute",
    "free_joker",
    "regroup",
]


def classify(before, after):
    """Return the techniques and the count of sets apart, by the simplest account."""
    old = [list(tiles) for tiles in (layout(before) - layout(after)).elements()]
    new = [list(tiles) for tiles in (layout(after) - layout(before)).elements()]
    played = Counter(flatten(new)) - Counter(flatten(old))
    verdicts = []
    for account in _accounts(old, new):
        apart = moved = 0
        names = {"new_set" for made in range(len(new)) if not any(made in each for each in account)}
        for tiles, shares in zip(old, account, strict=True):
            apart += len(shares) > 1
            moved += len(tiles) - max(map(len, shares.values()))
            names |= _names(tiles, [(new[made], share) for made, share in shares.items()], played)
        verdicts.append((apart, moved, sorted(map(NAMES.index, names), reverse=True)))
    apart, _, hardest_first = min(verdicts)
    return tuple(NAMES[place] for place in reversed(hardest_first)), apart


def _accounts(old, new):
    """Yield for each old set a dict from new sets to the tiles that go there."""
    ways = []
    for tile in set(flatten(old)):
        owners = [index for index, tiles in enumerate(old) for each in tiles if each == tile]
        homes = [index for index, tiles in enumerate(new) for each in tiles if each == tile]
        orders = set(permutations(homes, len(owners)))
        ways.append([[(tile, *pair) for pair in zip(owners, each, strict=True)] for each in orders])
    for way in product(*ways):
        account = [{} for _ in old]
        for tile, owner, home in flatten(way):
            account[owner].setdefault(home, []).append(tile)
        yield account


def _names(tiles, parts, played):
    """Name one old set, given each new set that has some of its tiles, and which."""
    pieces = [(made, share) for made, share in parts if _is_piece(tiles, made, share, played)]
    freed = _jokers(tiles) - sum(_jokers(share) for _, share in pieces)
    names = {"free_joker"} if freed else set()
    if not pieces:
        return names | ({"regroup"} if _numbers(tiles) else set())
    is_run = len(_numbers(tiles)) > 1
    if is_run and len([each for each in pieces if len(each[1]) > 1] or pieces) > 1:
        return names | {"split_run"}
    heir, kept = max(pieces, key=lambda piece: (len(piece[1]), -len(piece[0])))
    stays = len(kept) + freed
    grown = {"extend"} if len(heir) > stays else set()
    if stays == len(tiles):
        return names | grown
    for lost in _numbers(Counter(tiles) - Counter(kept)):
        below = [number for number in _numbers(kept) if number < lost]
        above = [number for number in _numbers(kept) if number > lost]
        if below and above and min(above) - max(below) - 1 <= _jokers(heir):
            return names | {"substitute"}
    if stays >= SHORTEST_SET:
        return names | grown | {"borrow_end" if is_run else "borrow_fourth"}
    return names | {"shift_run" if is_run else "substitute"}


def _is_piece(tiles, made, share, played):
    """A piece has all of a set's real tiles, or is of its kind and has two, or else rack tiles."""
    real = len(share) - _jokers(share)
    if real == 0:
        return len(share) == len(tiles)
    alone = sum(tile not in played for tile in made) <= 1
    alike = _kinds(tiles) & _kinds(made)
    return real == len(tiles) - _jokers(tiles) or (alike and (len(share) > 1 or alone))


def _kinds(tiles):
    if len(_numbers(tiles)) > 1:
        return {"run"}
    colors = {tile[0] for tile in tiles if not is_joker(tile)}
    return {"group"} if len(colors) > 1 else {"run", "group"}


def _numbers(tiles):
    return {int(tile[1:]) for tile in tiles if not is_joker(tile)}


def _jokers(tiles):
    return sum(map(is_joker, tiles))
