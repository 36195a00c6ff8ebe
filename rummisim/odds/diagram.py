"""Decision diagrams over racks, and the counts that they give."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from rummisim._core.counting.layers import NO, SETTLED, YES

Cell = tuple[int, int]
Edges = NDArray[np.int32]


class TooLargeToCount(ValueError):
    """An exact count would take too much time or memory."""

    __module__ = "rummisim.odds"


class Tally(NamedTuple):
    """How many ways of drawing 0, 1, 2, ... tiles get each answer."""

    no: list[float]
    yes: list[float]


@dataclass(frozen=True)
class Racks:
    """The racks that hold `held` and `jokers`, and up to `draws` more tiles from `supply`.

    `held` and `supply` are counts of number tiles, by colour and number.
    """

    held: NDArray[np.int64]
    supply: NDArray[np.int64]
    jokers: int
    draws: int

    @property
    def colors_alike(self) -> bool:
        """Whether swapping colours leaves the collection as it is."""
        return bool((self.held == self.held[0]).all() and (self.supply == self.supply[0]).all())


@dataclass(frozen=True)
class Diagram:
    """Answers a yes-or-no question about racks, reading one kind of tile at each depth.

    `edges[depth][node, n]` is the next node if n tiles of `cells[depth]`, a colour and a number,
    are drawn. Where colours are alike a path may rename them on its way, which changes no count.
    """

    root: int
    cells: Sequence[Cell]
    edges: Sequence[Edges]

    @classmethod
    def reduced(cls, cells: list[Cell], edges: list[Edges], answers: NDArray[np.bool_]) -> Self:
        """Merge the nodes that have the same future.

        The root is the first node after NO and YES, and `answers` are those of the last nodes.
        """
        merged = np.where(answers, YES, NO).astype(np.int32)
        for depth in reversed(range(len(edges))):
            edges[depth], merged = distinct_rows(merged[edges[depth]])
        return cls(int(merged[SETTLED]), cells, edges)

    def single_draws(self) -> list[Cell]:
        """Return the cells of which one tile, and no other, gets the answer YES."""
        drawable = [depth for depth, edges in enumerate(self.edges) if edges.shape[1] > 1]
        nodes = np.full(len(drawable), self.root)  # a path for each
        for depth, edges in enumerate(self.edges):
            nodes = edges[nodes, np.equal(drawable, depth).astype(int)]
        return [self.cells[depth] for depth in np.compress(nodes == YES, drawable)]

    def count(
        self, answer: bool, draws: int, *, multisets: bool = False, dtype: DTypeLike = np.float64
    ) -> NDArray[Any]:
        """Return how many ways of drawing 0 to `draws` tiles get `answer`.

        Copies of a tile count as different tiles unless `multisets`. Nothing is subtracted, so
        floats keep their relative precision however small the share.
        """
        ways = np.zeros((SETTLED, 1), dtype)
        ways[YES if answer else NO] = 1
        for edges in reversed(self.edges):
            supply = edges.shape[1] - 1
            earlier = np.zeros((len(edges), min(ways.shape[1] + supply, draws + 1)), dtype)
            for drawn in range(min(supply, draws) + 1):
                width = min(ways.shape[1], draws + 1 - drawn)
                later = ways[edges[:, drawn], :width]
                later *= 1 if multisets else comb(supply, drawn)
                earlier[:, drawn : drawn + width] += later
            ways = earlier
        counts = np.zeros(draws + 1, dtype)
        counts[: ways.shape[1]] = ways[self.root]
        return counts

    def exact_count(self, draws: int, *, multisets: bool) -> list[int]:
        """Return `count` for YES in whole numbers, using Python's slow ones only if need be."""
        fits = self.count(True, draws, multisets=multisets).max() < 2.0**63
        counts = self.count(True, draws, multisets=multisets, dtype=np.uint64 if fits else object)
        return [int(count) for count in counts]

    def tally(self, draws: int) -> Tally:
        """Return the ways of drawing 0 to `draws` tiles that get NO, and that get YES."""
        supply = sum(edges.shape[1] - 1 for edges in self.edges)
        no = self.count(False, draws)
        yes = np.array([float(comb(supply, drawn)) for drawn in range(draws + 1)]) - no
        # Subtracting from the total is accurate only while YES is the commoner answer.
        rare = np.flatnonzero(yes < no)
        if len(rare):
            yes[: rare[-1] + 1] = self.count(True, int(rare[-1]))
        return Tally(no.tolist(), yes.tolist())


def distinct_rows(rows: Edges) -> tuple[Edges, Edges]:
    """Return the distinct rows, and where each row went. Rows NO and YES keep their places."""
    keys = np.zeros(len(rows), np.int64)
    base = int(rows.max()) + 1
    for column in rows.T:
        if (int(keys.max()) + 1) * base >= 2**63:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * base + column
    keys[keys == keys[YES]] = -1
    keys[keys == keys[NO]] = -2
    distinct, places = np.unique(keys, return_inverse=True)
    kept = np.empty((len(distinct), rows.shape[1]), np.int32)
    kept[places] = rows
    return kept, places.astype(np.int32)
