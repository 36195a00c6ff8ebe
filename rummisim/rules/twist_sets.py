"""Reading sets that hold one of Twist's own jokers.

A set is a line of *places*: the numbers of a run, or the colours of a group. A double joker fills
two places. A mirror makes two *sides* that each fill the same line, the second one backwards.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, pairwise, permutations, product

from rummisim.rules import Rules
from rummisim.tiles import COLOR_CHANGE, DOUBLE, JOKER, MIRROR, Tile

_Line = tuple[Tile, ...]
_Column = tuple[Tile | None, ...]  # a place on each side; None is a double joker's second half
_FILLERS = (JOKER, DOUBLE, COLOR_CHANGE)


def has_twist_joker(tiles: Sequence[Tile]) -> bool:
    return any(tile.kind in ("D", "C", "M") for tile in tiles)


def readings(tiles: Sequence[Tile], rules: Rules) -> Iterator[tuple[_Line, tuple[int, ...], bool]]:
    """Yield the best group, then every run: tiles in order, their numbers, and if it is a run."""
    counts = Counter(tiles)
    sides = 1 + counts[MIRROR]
    width, odd = divmod(len(tiles) - counts[MIRROR] + counts[DOUBLE], sides)
    real = [tile for tile in tiles if tile.number]
    numbers, colors = {tile.number for tile in real}, {tile.color for tile in real}
    if sides > 2 or odd or max(numbers, default=0) > rules.values:
        return
    if len(numbers) <= 1 and not counts[COLOR_CHANGE]:
        for order in filter(colors.issubset, permutations(range(rules.colors), width)):
            places = [[tile for tile in real if tile.color == color] for color in order]
            if line := _arranged(places, counts, is_run=False):
                yield line, (max(numbers, default=rules.values),) * width * sides, False
                break
    for start in range(1, rules.values - width + 2):
        run = tuple(range(start, start + width))
        places = [[tile for tile in real if tile.number == number] for number in run]
        if numbers.issubset(run) and (line := _arranged(places, counts, is_run=True)):
            yield line, run * sides, True


def reads_in_order(tiles: Sequence[Tile], rules: Rules) -> bool:
    """Return whether the tiles are a set just as they lie."""
    places = [half for tile in tiles for half in ([JOKER] * 2 if tile == DOUBLE else [tile])]
    if MIRROR in places:
        middle = places.index(MIRROR)
        left, right = places[:middle], places[:middle:-1]
        facing = list(zip(left, right, strict=False))
        if len(left) != len(right) or MIRROR in right or not all(_face(*pair) for pair in facing):
            return False
        places = [min(pair) for pair in facing]
    real = [(place, tile) for place, tile in enumerate(places) if tile.number]
    colors = [tile.color for _, tile in real]
    is_group = (
        COLOR_CHANGE not in places
        and len({tile.number for _, tile in real}) <= 1
        and len(set(colors)) == len(colors)
        and len(places) <= rules.colors
    )
    starts = {tile.number - place for place, tile in real} or {1}
    ascends = len(starts) == 1 and 1 <= min(starts) <= rules.values - len(places) + 1
    return is_group or (
        ascends
        and all(
            _may_follow(tile.color, places[first:second].count(COLOR_CHANGE), after.color)
            for (first, tile), (second, after) in pairwise(real)
        )
    )


def _face(tile: Tile, other: Tile) -> bool:
    """Return whether two tiles may face each other across a mirror."""
    return tile == other or (JOKER in (tile, other) and COLOR_CHANGE not in (tile, other))


def _may_follow(before: int | None, changes: int, color: int) -> bool:
    """Between two changes lies a stretch of any colour, so whatever follows them will do."""
    return before is None or changes > 1 or (before != color) == changes


def _arranged(places: list[list[Tile]], counts: Counter[Tile], *, is_run: bool) -> _Line:
    """Return the tiles in order, with jokers in the places that lack a tile, or else ()."""

    @cache
    def fill(
        index: int,
        spare: tuple[int, ...],
        halves: tuple[bool, ...],
        color: int | None,
        changes: int,
    ) -> tuple[_Column, ...] | None:
        if index == len(places):
            return None if any(halves) else ()
        real = places[index]
        if real and is_run and not _may_follow(color, changes, real[0].color):
            return None
        for column in _columns(real, halves):
            left = tuple(n - column.count(kind) for n, kind in zip(spare, _FILLERS, strict=True))
            so_far = (real[0].color, 0) if real else (color, changes + (COLOR_CHANGE in column))
            doubles = tuple(tile == DOUBLE for tile in column)
            if min(left) >= 0 and (rest := fill(index + 1, left, doubles, *so_far)) is not None:
                return (column, *rest)
        return None

    spare = tuple(counts[kind] for kind in _FILLERS)
    columns = fill(0, spare, (False,) * (1 + counts[MIRROR]), None, 0)
    if not columns:
        return ()
    first, *mirrored = zip(*columns, strict=True)
    return tuple(filter(None, chain(first, *([MIRROR, *side[::-1]] for side in mirrored))))


def _columns(real: list[Tile], halves: tuple[bool, ...]) -> Iterator[_Column]:
    """Yield the ways to fill one place on every side, using all its real tiles."""
    choices: list[list[Tile | None]] = [
        [None] if half else [*real[:1], *_FILLERS] for half in halves
    ]
    for column in product(*choices):
        uses_all = [tile for tile in column if tile and tile.number] == real
        if uses_all and column.count(COLOR_CHANGE) in (0, len(column)):
            yield column
