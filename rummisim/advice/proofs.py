"""Proving what a position needs, by the exact solvers and not by the limited player's search."""

import warnings
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from rummisim._core.rules import MIN_SET
from rummisim._core.solvers.question import MOST_TILES
from rummisim._core.tiles import JOKER, ROW
from rummisim.positions.bridge.accounts import account_of
from rummisim.positions.bridge.conversion import unpack_codes
from rummisim.positions.bridge.solving import best_play
from rummisim.positions.solver import Move, best_move, move_of
from rummisim.rules import Rules
from rummisim.tiles import Table, Tiles, codes_of
from rummisim.tiles.runs import run_numbers

Codes = tuple[int, ...]  # a set's tiles


def lays_fewer(least: int, rack: Tiles, table: Table, rules: Rules) -> bool:
    """Say whether it is certain that no play has so many tiles."""
    tiles, _, exact = best_play(rules, rack, table, opened=True, objective=MOST_TILES)
    return exact and len(tiles) < least


def only_play(rack: Tiles, table: Table, rules: Rules, *, least: int, sets: int) -> Move | None:
    """Return the only choice of `least` tiles or more to lay, if it needs just `sets` apart."""
    best = best_move(rules, rack, table, opened=True, objective="tiles")
    if len(best.tiles) < least or not best.exact:
        return None
    for tile, copies in Counter(best.tiles).items():
        short = Tiles([*(each for each in rack if each != tile), *[tile] * (copies - 1)])
        if not lays_fewer(least, short, table, rules):
            return None
    if sets and not lays_fewer(least, best.tiles, table, _within(rules, sets - 1)):
        return None
    easiest = best_move(_within(rules, sets), best.tiles, table, opened=True, objective="tiles")
    if easiest.rack:
        return None
    return move_of(best.tiles, easiest.table, rack, rules, taken=(), before=table)


@lru_cache(maxsize=64)
def _within(rules: Rules, sets: int) -> Rules:
    with warnings.catch_warnings(action="ignore"):  # of switches that then have no effect
        return rules.replace(max_disturbed=sets, turn_seconds=None)


def always_uses(technique: str, move: Move, table: Table, rules: Rules) -> bool:
    """Say whether every way to lay a move's tiles, with no more sets apart, uses a technique.

    Jokers are taken to move freely. A stricter rule only forbids some of the ways.
    """
    old, seen = tuple(tuple(codes_of(tiles)) for tiles in table), set()
    for sets in _tables(tuple(codes_of(move.tiles)), old, move.sets_apart, _shapes(rules)):
        if (key := tuple(sorted(sets))) not in seen:
            seen.add(key)
            account = account_of(table, [unpack_codes(each, rules) for each in sets])
            if account.sets_apart <= move.sets_apart and technique not in account.techniques:
                return False
    return True


@lru_cache(maxsize=8)
def _shapes(rules: Rules) -> dict[int, list[Codes]]:
    """Return for each tile the sets without jokers in which it has a place."""
    colors, numbers = range(rules.colors), range(1, rules.values + 1)
    shapes = [
        tuple(ROW * number + color for number in run)
        for size in range(MIN_SET, rules.values + 1)
        for run in run_numbers(size, rules.values, rules.wrap)
        for color in colors
    ] + [
        tuple(ROW * number + color for color in group)
        for size in range(MIN_SET, rules.colors + 1)
        for group in combinations(colors, size)
        for number in numbers
    ]
    tiles = {tile for shape in shapes for tile in shape}
    return {JOKER: shapes} | {tile: [each for each in shapes if tile in each] for tile in tiles}


def _tables(
    loose: Codes, untouched: tuple[Codes, ...], spare: int, shapes: dict[int, list[Codes]]
) -> Iterator[tuple[Codes, ...]]:
    """Yield the tables that give the loose tiles a place, with at most `spare` more sets apart.

    One loose tile at a time is built into a set. A set that this draws on is picked up, and
    counts as apart unless all of it goes in. Its other tiles are then loose in their turn.
    """
    if not loose:
        yield untouched
        return
    if any(next(_homes(tile, loose, untouched, spare, shapes), None) is None for tile in {*loose}):
        return
    tile = max(loose)  # jokers last, since they fit anywhere
    for made, left, rest, apart in dict.fromkeys(_homes(tile, loose, untouched, spare, shapes)):
        for others in _tables(left, rest, spare - apart, shapes):
            yield (made, *others)


def _homes(
    tile: int,
    loose: Codes,
    untouched: tuple[Codes, ...],
    spare: int,
    shapes: dict[int, list[Codes]],
) -> Iterator[tuple[Codes, Codes, tuple[Codes, ...], int]]:
    """Yield each set for a loose tile, what is then loose and untouched, and the sets apart."""
    for shape in shapes[tile]:
        for made, left, rest, picked in _fillings(shape, (), loose, untouched, (), spare):
            apart = sum(not Counter(each) <= Counter(made) for each in picked)
            if tile in made and apart <= spare:
                yield tuple(sorted(made)), tuple(sorted(left)), rest, apart


def _fillings(
    shape: Codes,
    made: Codes,
    loose: Codes,
    untouched: tuple[Codes, ...],
    picked: tuple[Codes, ...],
    spare: int,
) -> Iterator[tuple[Codes, Codes, tuple[Codes, ...], tuple[Codes, ...]]]:
    """Yield each way to fill a shape's other places, with what is loose, untouched and picked."""
    if len(made) == len(shape):
        yield made, loose, untouched, picked
        return
    for tile in (shape[len(made)], JOKER):
        if tile in loose:
            yield from _fillings(shape, (*made, tile), _less(loose, tile), untouched, picked, spare)
            continue
        for place, source in enumerate(untouched):
            if tile in source:
                is_broken = any(each != JOKER and each not in shape for each in source)
                if is_broken <= spare:
                    freed, rest = (
                        loose + _less(source, tile),
                        untouched[:place] + untouched[place + 1 :],
                    )
                    yield from _fillings(
                        shape, (*made, tile), freed, rest, (*picked, source), spare - is_broken
                    )


def _less(tiles: Codes, tile: int) -> Codes:
    place = tiles.index(tile)
    return tiles[:place] + tiles[place + 1 :]
