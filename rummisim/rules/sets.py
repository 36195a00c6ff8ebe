"""What makes tiles a run or a group, what a set is worth, and the order it is shown in."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, pairwise, permutations, product
from typing import NamedTuple

from rummisim.rules import Rules
from rummisim.tiles import COLOR_CHANGE, DOUBLE, FALSE_JOKER, JOKER, MIRROR, Tile, Tiles, painted
from rummisim.tiles.box import run_numbers

SMALLEST_SET = 3
_Line = tuple[Tile, ...]
_Column = tuple[Tile | None, ...]  # a place on each side; None is a double joker's second half
_FILLERS = (JOKER, DOUBLE, COLOR_CHANGE)


class _Reading(NamedTuple):
    """One way to read a set: its tiles in order, and the number in each place."""

    tiles: tuple[Tile, ...]
    numbers: tuple[int, ...]
    is_run: bool


def set_value(tiles: Sequence[Tile], rules: Rules, *, as_run: bool = False) -> int | None:
    """Return the sum of the highest reading of `tiles`, in any order, or None if not a set."""
    readings = [each for each in _readings(tiles, rules) if each.is_run or not as_run]
    return max((sum(each.numbers) for each in readings), default=None)


def is_run(tiles: Sequence[Tile], rules: Rules) -> bool:
    """Return whether `tiles`, in any order, can be read as a run. R13 J J is a group as well."""
    return set_value(tiles, rules, as_run=True) is not None


def in_reading_order(tiles: Sequence[Tile], rules: Rules) -> Tiles:
    """Return a set as its highest reading: a run ascending, or a group by colour."""
    best = max(_readings(tiles, rules), key=lambda each: sum(each.numbers), default=None)
    if best is None:
        raise ValueError(f"{Tiles(tiles, cards=rules.cards)} is not a run or a group")
    return Tiles(best.tiles, cards=rules.cards)


def reads_in_order(tiles: Sequence[Tile], rules: Rules, *, as_run: bool = False) -> bool:
    """Return whether `tiles` are a group, or a run ascending with each joker in a valid place."""
    if _has_twist_joker(tiles):
        return len(tiles) >= SMALLEST_SET and _lies_as_twist_set(tiles, rules)
    readings = [each for each in _readings(tiles, rules) if each.is_run or not as_run]
    return any(_lies_as_read(tiles, each) for each in readings)


def declares_jokers(rules: Rules) -> bool:
    """Return whether a joker on the table keeps the meaning that it was given."""
    return rules.joker_rule != "free" or rules.game in ("okey101", "american", "international")


def declared(tiles: Sequence[Tile], rules: Rules) -> Tiles:
    """Return a valid set in order with each joker declared, or raise if its place leaves doubt."""
    readings = _readings(tiles, rules)
    as_typed = [
        each._replace(tiles=tuple(tiles)) for each in readings if _lies_as_read(tiles, each)
    ]
    colors = {color for color, _ in map(_face, tiles) if color is not None}
    options = {
        (each.is_run, *sorted(each.numbers)): _declare(each, min(colors, default=0), rules)
        for each in reversed(as_typed or readings)
    }
    (run, *_), chosen = next(iter(options.items()))
    if len(options) > 1 or (run and not colors):
        examples = " or ".join(map(str, list(options.values())[:2]))
        raise ValueError(
            f"in these rules a joker keeps its meaning, and {Tiles(tiles, cards=rules.cards)} "
            f"leaves it open; declare it, as in {examples}"
        )
    return chosen


def _face(tile: Tile) -> tuple[int | None, int]:
    """Return the colour and number that a tile shows or is declared as; None and 0 where open."""
    if tile.number:
        return tile.color, tile.number
    if isinstance(tile.declared, Tile):
        return tile.declared.color, tile.declared.number
    return None, tile.declared or 0


def _lies_as_read(tiles: Sequence[Tile], reading: _Reading) -> bool:
    places = zip(tiles, reading.numbers, strict=True)
    return all(_face(tile)[1] in (0, number) for tile, number in places)


def _declare(reading: _Reading, color: int, rules: Rules) -> Tiles:
    tiles = []
    for tile, number in zip(reading.tiles, reading.numbers, strict=True):
        meaning = painted(Tile(color, number), rules.palette) if reading.is_run else number
        tiles.append(Tile(0, 0, declared=meaning) if tile == JOKER else tile)
    return Tiles(tiles, cards=rules.cards)


def _readings(tiles: Sequence[Tile], rules: Rules) -> list[_Reading]:
    """Return the readings of tiles in any order, a group first."""
    if any(tile.kind == FALSE_JOKER.kind and not isinstance(tile.declared, Tile) for tile in tiles):
        raise ValueError(
            "what a false joker is depends on the indicator; name its tile, as in F=R6"
        )
    faces = [_face(tile) for tile in tiles]
    colors = [color for color, _ in faces if color is not None]
    if len(tiles) < SMALLEST_SET or max(colors, default=0) >= rules.colors:
        return []
    if _has_twist_joker(tiles):
        if any(tile.declared for tile in tiles):
            raise ValueError("Twist's jokers move freely, so none is declared; leave out the '='")
        return list(_twist_readings(tiles, rules))
    numbers = [number for _, number in faces if number]
    readings, wanted, highest = [], set(numbers), max(numbers, default=rules.values)
    fits = len(tiles) <= rules.colors and highest <= rules.values
    if fits and len(wanted) <= 1 and len(set(colors)) == len(colors):  # only the highest group
        readings.append(_Reading(tuple(sorted(tiles)), (highest,) * len(tiles), False))
    if len(set(colors)) <= 1 and len(wanted) == len(numbers):
        by_number = {_face(tile)[1]: tile for tile in tiles}
        for run in filter(wanted.issubset, run_numbers(len(tiles), rules.values, rules.wrap)):
            readings.append(_Reading(tuple([by_number.get(n, JOKER) for n in run]), run, True))
    return readings


# A set is a line of *places*: the numbers of a run, or the colours of a group. A double joker fills
# two places. A mirror makes two *sides* that each fill the same line, the second one backwards.


def _has_twist_joker(tiles: Sequence[Tile]) -> bool:
    return any(tile.kind in ("D", "C", "M") for tile in tiles)


def _twist_readings(tiles: Sequence[Tile], rules: Rules) -> Iterator[_Reading]:
    """Yield the best group, and then every run."""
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
                yield _Reading(line, (max(numbers, default=rules.values),) * width * sides, False)
                break
    for start in range(1, rules.values - width + 2):
        run = tuple(range(start, start + width))
        places = [[tile for tile in real if tile.number == number] for number in run]
        if numbers.issubset(run) and (line := _arranged(places, counts, is_run=True)):
            yield _Reading(line, run * sides, True)


def _lies_as_twist_set(tiles: Sequence[Tile], rules: Rules) -> bool:
    """Return whether the tiles are a set just as they lie."""
    places = [half for tile in tiles for half in ([JOKER] * 2 if tile == DOUBLE else [tile])]
    if MIRROR in places:
        middle = places.index(MIRROR)
        left, right = places[:middle], places[:middle:-1]
        if len(left) != len(right) or MIRROR in right or not all(map(_may_face, left, right)):
            return False
        places = list(map(min, left, right))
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
    colors_follow = all(
        _may_follow(tile.color, places[first:second].count(COLOR_CHANGE), after.color)
        for (first, tile), (second, after) in pairwise(real)
    )
    return is_group or (ascends and colors_follow)


def _may_face(tile: Tile, other: Tile) -> bool:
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
    choices: list[_Column] = [(None,) if half else (*real[:1], *_FILLERS) for half in halves]
    for column in product(*choices):
        uses_all = [tile for tile in column if tile and tile.number] == real
        if uses_all and column.count(COLOR_CHANGE) in (0, len(column)):
            yield column
