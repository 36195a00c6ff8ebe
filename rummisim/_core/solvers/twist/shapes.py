"""The shapes of Twist's sets, as tables for both searches: plain Python, run once for each box.

A shape is a set that starts at the number 1 and has no plain joker. Listing slides it up the
numbers, and lets plain jokers stand in for the tiles that are missing. Only shapes that cannot be
cut into smaller sets are needed, since the pieces hold the same tiles and are worth as much.

A tile's *options* are the sets that the quick search may put it in, as boards. That search may
leave plain, double and colour-change jokers over, to be placed afterwards. So a set is no option if
it has a joker at an end that it could do without.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rummisim._core.compiler.structs import struct
from rummisim._core.rules import MIN_SET
from rummisim._core.solvers.twist.boards import COLORS, EACH_COLOR, JOKER_BITS, LANE
from rummisim._core.tiles import COLOR_CHANGE, DOUBLE, MIRROR, ROW

MOST_OF_A_KIND = 2
KINDS = MIRROR + 1
_LONGEST = 2 * MIN_SET - 1  # in tiles; and in numbers or colours, for one side of a mirror
_TILE = -1  # in a pattern, beside DOUBLE and COLOR_CHANGE

SHAPE = struct(
    count=np.int8,
    faces=(np.int8, 2 * _LONGEST),
    seconds=np.int16,  # as bits, the faces that repeat an earlier one
    span=np.int8,  # in numbers
    worth=np.int8,
    width=np.int8,  # what the worth gains with each step up
)
# Shapes with the same special jokers follow one another.
FAMILY = struct(jokers=(np.int64, KINDS), first=np.int64, end=np.int64)
MAX_SHAPES = 3000
MAX_FAMILIES = 2 * (MOST_OF_A_KIND + 1) ** 2

Pattern = tuple[int, ...]

FOR_MIRROR = 0  # no tile has this place, so the sets with a mirror are filed here once more
_NOWHERE = 1 << FOR_MIRROR
_MAX_OPTIONS = 1 << 15

OPTIONS = struct(
    jokers=(np.int64, MAX_FAMILIES),
    affordable=(np.int64, 1 << JOKER_BITS * KINDS),  # by jokers left, families as bits
    starts=(np.int32, (COLORS * LANE, MAX_FAMILIES + 1)),  # by place and family
    once=(np.int64, _MAX_OPTIONS),
    twice=(np.int64, _MAX_OPTIONS),
    needed=(np.int64, _MAX_OPTIONS),  # tiles for which no plain joker may stand
)


class _Shape(NamedTuple):
    jokers: tuple[int, int, int]  # double, colour change, mirror
    faces: tuple[int, ...]
    span: int
    width: int


@cache
def catalogue(colors: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return the families and their shapes, those with the fewest special jokers first."""
    found = {*_runs(colors), *_groups(colors)}
    ordered = sorted(found, key=lambda shape: (sum(shape.jokers), shape))
    ranges: dict[tuple[int, int, int], list[int]] = {}
    for index, shape in enumerate(ordered):
        ranges.setdefault(shape.jokers, [index, index])[1] = index + 1
    families = [((0, *jokers), first, end) for jokers, (first, end) in ranges.items()]
    return np.array(families, FAMILY), np.array([_row(shape) for shape in ordered], SHAPE)


def _row(shape: _Shape) -> tuple[Any, ...]:
    _, faces, span, width = shape
    seconds = sum(1 << place for place in range(1, len(faces)) if faces[place] == faces[place - 1])
    padded = faces + (0,) * (2 * _LONGEST - len(faces))
    return len(faces), padded, seconds, span, width * (span + 1) // 2, width


def _runs(colors: int) -> Iterator[_Shape]:
    for sides in _run_patterns():
        span, changes = _ends(sides[0])[-1], sides[0].count(COLOR_CHANGE)
        for hues in product(range(colors), repeat=changes + 1):
            if all(hues[stretch] != hues[stretch + 1] for stretch in range(changes)):
                faces = [
                    ROW * number + hues[side[:place].count(COLOR_CHANGE)]
                    for side in sides
                    for place, number in enumerate(_ends(side))
                    if side[place] == _TILE
                ]
                doubles = sum(side.count(DOUBLE) for side in sides)
                jokers = doubles, changes * len(sides), len(sides) - 1
                yield _Shape(jokers, tuple(sorted(faces)), span, span * len(sides))


def _run_patterns() -> Iterator[tuple[Pattern, ...]]:
    """Yield each run as one pattern, and each mirrored run as two."""
    patterns = [
        pattern
        for length in range(1, _LONGEST + 1)
        for pattern in product((_TILE, DOUBLE, COLOR_CHANGE), repeat=length)
        if _in_the_box(pattern)
    ]
    yield from ((pattern,) for pattern in patterns if len(pattern) >= MIN_SET)
    short = [pattern for pattern in patterns if _ends(pattern)[-1] <= _LONGEST]
    for left, right in product(short, repeat=2):
        fits = left <= right and _in_the_box(left + right) and _outline(left) == _outline(right)
        if fits and not _can_cut(left, right):
            yield left, right


def _in_the_box(pattern: Pattern) -> bool:
    return max(pattern.count(DOUBLE), pattern.count(COLOR_CHANGE)) <= MOST_OF_A_KIND


@cache
def _ends(pattern: Pattern) -> list[int]:
    """Return the last number that each piece covers."""
    return [place + 1 + pattern[: place + 1].count(DOUBLE) for place in range(len(pattern))]


def _outline(pattern: Pattern) -> list[int]:
    """Return what the two sides of a mirror must share: their colour changes and their end."""
    ends = _ends(pattern)
    return [end for end, piece in zip(ends, pattern) if piece == COLOR_CHANGE] + ends[-1:]


def _can_cut(left: Pattern, right: Pattern) -> bool:
    """Say whether a mirrored run is a shorter one and two ordinary runs."""
    for number in set(_ends(left)[:-1]) & set(_ends(right)):
        below = _ends(left).index(number) + 1, _ends(right).index(number) + 1
        if max(min(below), min(len(left) - below[0], len(right) - below[1])) >= MIN_SET:
            return True
    return False


def _groups(colors: int) -> Iterator[_Shape]:
    for width in range(1, colors + 1):
        for covered in combinations(range(ROW, ROW + colors), width):
            sides = [
                (doubles, faces)
                for doubles in range(min(MOST_OF_A_KIND, width // 2) + 1)
                for faces in combinations(covered, width - 2 * doubles)
            ]
            for doubles, faces in sides:
                if MIN_SET <= doubles + len(faces) <= _LONGEST:
                    yield _Shape((doubles, 0, 0), faces, 1, width)
            for (left_doubles, left), (right_doubles, right) in product(sides, repeat=2):
                doubles = left_doubles + right_doubles
                if doubles <= MOST_OF_A_KIND and width <= min(_LONGEST, MIN_SET + doubles):
                    yield _Shape((doubles, 0, 1), tuple(sorted(left + right)), 1, 2 * width)


@cache
def tabulate(colors: int, values: int) -> Any:
    families, shapes = catalogue(colors)
    table = np.zeros((), OPTIONS)
    shifts = JOKER_BITS * np.arange(KINDS)
    left = np.arange(len(table["affordable"]))[:, None] >> shifts & (1 << JOKER_BITS) - 1
    filed: dict[tuple[int, int], set[tuple[int, int, int]]] = defaultdict(set)
    for family, (jokers, first, end) in enumerate(families):
        table["jokers"][family] = (jokers << shifts).sum()
        table["affordable"] |= (left >= jokers).all(axis=1) << family
        for shape in shapes[first:end]:
            for place, option in _options(shape, jokers.tolist(), values):
                filed[place, family].add(option)
        if jokers[MIRROR] == jokers.sum() == 1:
            filed[FOR_MIRROR, family].add((_NOWHERE, _NOWHERE, 0))  # J M J
    rows: list[tuple[int, int, int]] = []
    for place, family in np.ndindex(table["starts"].shape):
        table["starts"][place, family] = len(rows)
        rows += sorted(filed[place, family])
    for name, column in zip(("once", "twice", "needed"), zip(*rows)):
        table[name][: len(rows)] = column
    return table


def _options(shape: Any, jokers: list[int], values: int) -> list[tuple[int, tuple[int, int, int]]]:
    """List a shape at every number, under each of its tiles."""
    span, faces = int(shape["span"]), shape["faces"][: shape["count"]].tolist()
    places = [LANE * (face % ROW) + face // ROW for face in faces]
    once = sum(1 << place for place in set(places))
    twice = sum(1 << place for place in places) - once
    needed = 0
    if jokers[MIRROR] or len(faces) + jokers[DOUBLE] + jokers[COLOR_CHANGE] > MIN_SET:
        low, high = once & EACH_COLOR << 1, once & EACH_COLOR << span
        needed = low | high
        if faces and not (low and high):
            return []
        if span == 1 and jokers[DOUBLE] and not jokers[MIRROR]:
            return []
    options = []
    for step in range(values - span + 1):
        boards = once << step, twice << step
        options += [(at + step, (*boards, (needed | 1 << at) << step)) for at in set(places)]
        if jokers[MIRROR]:
            options.append((FOR_MIRROR, (*boards, needed << step)))
    return options
