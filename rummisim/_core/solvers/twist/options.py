"""For each tile, the sets that the quick search may put it in, as boards: plain Python.

The search may leave plain, double and colour-change jokers over, to be placed afterwards. So a set
is left out if it has a joker at an end that it could do without.
"""

from collections import defaultdict
from functools import cache
from typing import Any

import numpy as np

from rummisim._core.compiler.structs import struct
from rummisim._core.rules import MIN_SET
from rummisim._core.solvers.twist.boards import COLORS, EACH_COLOR, LANE
from rummisim._core.solvers.twist.shapes import KINDS, MAX_FAMILIES, catalogue
from rummisim._core.tiles import COLOR_CHANGE, DOUBLE, MIRROR, ROW

JOKER_BITS = 2  # jokers are counted in one word, with so many bits a kind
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
