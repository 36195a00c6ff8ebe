"""Diagrams for questions about a rack's sets. `_core.counting.fronts` explains the sweep."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rummisim._core.counting import fronts
from rummisim._core.counting.fronts import BITS, JOKERS, MAX_PLANS, NOWHERE, OVERFLOW, Words
from rummisim._core.counting.layers import NO, SETTLED, YES, Layer, expand
from rummisim.odds.diagram import Cell, Diagram, Edges, Racks, TooLargeToCount, distinct_rows
from rummisim.rules import Rules
from rummisim.rules.sets import SMALLEST_SET
from rummisim.tiles.box import run_numbers

_LONGEST_RUN = 5  # any longer run splits in two
_WORD_BITS = 63
_WORK_PER_PLAN = 250  # bounds memory along with time: a plan takes 24 bytes
_WORK_PER_CALL = 20_000_000

_WORK_PER_EDGE = 60  # in the units of the sweep, so that both give up after a similar time
_MAX_NODES = 2_000_000
# A node's row holds each colour's state, then the colours present, then NO, YES or _UNSETTLED.
_PRESENT = -2
_UNSETTLED = SETTLED


@dataclass(frozen=True)
class _Column:
    """One number's turn in the sweep. Wrapping runs make some numbers come twice."""

    number: int
    groups: bool = True
    extendable: bool = True
    saved_in: int | None = None
    loaded_from: int | None = None


def _columns(rules: Rules) -> list[_Column]:
    """Go from the highest number down, so that most racks open early and leave the sweep."""
    top = rules.values
    numbers = range(top, 0, -1)
    if rules.wrap == "none" or top == SMALLEST_SET:
        return [_Column(number) for number in numbers]
    # No run may hold a number twice, so with four numbers a wrapping run stops at three tiles.
    roomy = top >= _LONGEST_RUN
    if rules.wrap == "ace_high":
        return [
            _Column(1, groups=False, saved_in=0),
            *(_Column(number, extendable=roomy or number != top - 1) for number in numbers[:-1]),
            _Column(1, loaded_from=0),
        ]
    again = min(top, _LONGEST_RUN) - (1 if roomy else 2)
    return [
        *(
            _Column(number, saved_in=at if at < again else None, extendable=roomy or number > 1)
            for at, number in enumerate(numbers)
        ),
        *(_Column(top - at, groups=False, extendable=roomy, loaded_from=at) for at in range(again)),
    ]


class Sweep:
    """Asks "does the rack split `whole` into sets?", or else "do its sets reach the opening?"."""

    def __init__(self, racks: Racks, rules: Rules, *, whole: bool) -> None:
        self.racks, self.rules, self.whole = racks, rules, whole
        self.columns = _columns(rules)
        # A whole sweep scores nothing, so that no plan finishes before the last cell.
        self.points = [0 if whole else column.number for column in self.columns]
        self.need = 1 if whole else max(rules.opening_points, 1)
        self.width = rules.colors * rules.copies
        saved = sum(column.saved_in is not None for column in self.columns)
        self.runs = (2 + saved) * self.width
        self.run_levels = rules.copies + racks.jokers // SMALLEST_SET
        self.bits = self.runs + self.run_levels * rules.colors
        self.lane = sum(1 << bit for bit in range(0, self.bits, rules.colors))
        groups = [mask for mask in range(1 << rules.colors) if mask.bit_count() >= SMALLEST_SET]
        self.groups = np.array(groups, np.int64)

    def diagram(self, work: int) -> Diagram:
        if self.bits > _WORD_BITS:
            raise TooLargeToCount("too many colours, copies and jokers for these runs")
        source, target = (_empty_layer(work // _WORK_PER_PLAN) for _ in range(2))
        source.plans[0] = 0, self.racks.jokers, self.need
        source.starts[SETTLED + 1] = 1
        source.size[0] = SETTLED + 1
        layers = []
        for at in range(len(self.columns)):
            for color in range(self.rules.colors):
                edges, spent = self._expand(source, target, at, color, work)
                layers.append(edges)
                work -= spent
                source, target = target, source
        cells = [(color, c.number) for c in self.columns for color in range(self.rules.colors)]
        return Diagram.reduced(cells, layers, self._answers(source))

    def _expand(
        self, source: Layer, target: Layer, at: int, color: int, work: int
    ) -> tuple[NDArray[np.int32], int]:
        """Reveal one cell. Return the edges from `source` to `target`, and the work done."""
        column, colors = self.columns[at], self.rules.colors
        fresh = column.loaded_from is None
        supply = int(self.racks.supply[color, column.number - 1]) if fresh else 0
        edges = np.zeros((source.size[0], supply + 1), np.int32)
        edges[YES] = YES
        step = self._step(at, color)
        groups = self.groups if column.groups and color == colors - 1 else self.groups[:0]
        cell = fronts.Cell(
            groups=groups,
            useful=self._useful(at, color),
            to_come=self._to_come(at, color),
            front=np.empty((MAX_PLANS, 3), np.int64),
            stack=np.empty((MAX_PLANS, 4), np.int64),
            signatures=np.empty(colors, np.int64),
            places=np.empty(colors, np.int64),
            table=np.zeros(1 << (3 * edges.size // 2).bit_length(), np.int32),
        )
        target.size[0] = node = SETTLED
        while node < len(edges):
            pause_at = int(step["work"]) + _WORK_PER_CALL
            node = expand(source, node, target, edges, step, cell, pause_at)
            if node == OVERFLOW or step["work"] > work:
                raise TooLargeToCount
        return edges, int(step["work"])

    def _answers(self, last: Layer) -> NDArray[np.bool_]:
        starts = last.starts[: last.size[0] + 1]
        plans = last.plans[: starts[-1]]
        answers = np.arange(last.size[0]) == YES
        if self.whole:
            used_up = (plans[:, BITS] & ((1 << self.runs) - 1) == 0) & (plans[:, JOKERS] == 0)
            answers[np.searchsorted(starts, np.flatnonzero(used_up), side="right") - 1] = True
        return np.asarray(answers)

    def _saved(self, slot: int | None) -> int:
        return NOWHERE if slot is None else (2 + slot) * self.width

    def _bits(self, start: int, color: int, count: Any) -> Any:
        """Return the bits of `count` in one colour of the field that begins at `start`."""
        return (((1 << count * self.rules.colors) - 1) & self.lane) << (start + color)

    def _last_seen(self, at: int, color: int) -> list[int]:
        """Return each colour's latest column, just after the given cell; -1 if it has none."""
        return [at if other <= color else at - 1 for other in range(self.rules.colors)]

    def _tile_fields(self, at: int, color: int) -> list[tuple[int, int, int]]:
        """Return (field, colour, column) wherever a plan can hold tiles after the given cell."""
        fields = []
        for other, last in enumerate(self._last_seen(at, color)):
            fields += [(0, other, last), (self.width, other, last - 1)]
            for early, column in enumerate(self.columns[: max(last - 1, 0)]):
                if column.saved_in is not None:
                    fields.append((self._saved(column.saved_in), other, early))
        return [field for field in fields if field[2] >= 0]

    def _step(self, at: int, color: int) -> np.void:
        column, copies = self.columns[at], self.rules.copies
        slot = self.columns[at - 2].saved_in if at >= 2 else None
        worths: dict[int, int] = {}
        seen = self._last_seen(at, color)
        chained = 0
        for start, other, origin in self._tile_fields(at, color):
            bits = self._bits(start, other, copies)
            worths[self.points[origin]] = worths.get(self.points[origin], 0) | bits
            at_the_end = start == 0 and origin == min(seen) == len(self.columns) - 2
            if (start == self.width or at_the_end) and self.columns[origin].saved_in is None:
                chained |= bits
        settings = {
            "whole": self.whole,
            "colors": self.rules.colors,
            "color": color,
            "lane": self.lane,
            "field": (1 << self.width) - 1,
            "older": self.width,
            "runs": self.runs,
            "save_to": self._saved(slot),
            "saved_before": self._saved(slot - 1 if slot else None),
            "load_from": self._saved(column.loaded_from),
            "chained": chained,
            "held": self.racks.held[color, column.number - 1],
            "ends_run": at >= 2,
            "points": self.points[at],
            "run_points": sum(self.points[max(at - 2, 0) : at + 1]),
            # An extension by three tiles or more could be a run of its own.
            "run_loss": max(sum(self.points[last + 1 : last + SMALLEST_SET]) for last in seen),
            "joker_points": max(self.points[max(min(seen) - 1, 0) :]),
            "compare_runs": color == self.rules.colors - 1 and self.rules.wrap == "none",
            "interchangeable": self.racks.colors_alike,
        }
        step: np.void = np.zeros(1, fronts.STEP)[0]
        for name, value in settings.items():
            step[name] = value
        step["worth"][: len(worths)] = list(worths)
        step["worth_bits"][: len(worths)] = list(worths.values())
        return step

    def _useful(self, at: int, color: int) -> Words:
        """Return, by points needed, the bits that can matter after the given cell.

        A plan that two more sets would finish has no use for a third copy of a tile.
        """
        needs = np.arange(self.need + 1)
        useful = np.zeros(len(needs), np.int64)

        def allow(start: int, other: int, levels: int, gains: list[int]) -> None:
            if self.whole:
                useful[:] |= self._bits(start, other, levels)
            elif gains:
                useful[:] |= self._bits(start, other, np.minimum(-(-needs // min(gains)), levels))

        seen = self._last_seen(at, color)
        for start, other, origin in self._tile_fields(at, color):
            gains = self._sets_with(origin, seen[other], groups=min(seen) < origin)
            allow(start, other, self.rules.copies, gains)
        for other, last in enumerate(seen):
            if last >= 0 and self.columns[last].extendable:
                allow(self.runs, other, self.run_levels, self.points[last + 1 : last + 2])
        return useful

    def _sets_with(self, origin: int, last: int, *, groups: bool) -> list[int]:
        """Return the points of each smallest move after column `last` that takes such a tile."""
        ends = range(max(last + 1, SMALLEST_SET - 1), min(origin + SMALLEST_SET, len(self.columns)))
        gains = [sum(self.points[end - 2 : end + 1]) for end in ends]
        if groups:
            gains.append(SMALLEST_SET * self.points[origin])
        if self.columns[origin].saved_in is not None:
            gains.append(self.points[origin])
        return gains

    def _to_come(self, at: int, color: int) -> Words:
        """Return the most points that the later cells can hold, by tiles still to be drawn.

        A whole sweep needs the most tiles instead.
        """
        later = np.zeros(self.racks.supply.shape, np.bool_)
        for other, last in enumerate(self._last_seen(at, color)):
            fresh = [c.number - 1 for c in self.columns[last + 1 :] if c.loaded_from is None]
            later[other, fresh] = True
        numbers = np.arange(1, self.rules.values + 1)
        if self.whole:
            numbers[:] = 1
        drawable = np.repeat(numbers, (self.racks.supply * later).sum(axis=0))
        best = drawable[::-1][: self.racks.draws]
        points = np.zeros(self.racks.draws + 1, np.int64)
        points[0] = (self.racks.held * later * numbers).sum()
        points[1 : len(best) + 1] = best
        return np.cumsum(points)


def _empty_layer(plans: int) -> Layer:
    """The system lends the memory only as it is used. Every node has a plan, so nodes fit too."""
    nodes = plans + SETTLED + 1
    return Layer(
        plans=np.empty((plans, 3), np.int64),
        starts=np.zeros(nodes, np.int32),
        fewest=np.zeros(nodes, np.int32),
        size=np.zeros(1, np.int64),
    )


def one_set_diagram(racks: Racks, rules: Rules, work: int) -> Diagram:
    """Return the diagram of "does one set from the rack reach the opening points?".

    Sets do not compete for tiles here, so each colour has its own small automaton for "is there a
    run that opens?". A node is those automata's states and the colours present in this column.
    """
    automaton, start = _run_automaton(rules, racks.jokers)
    nodes = np.zeros((SETTLED + 1, rules.colors + 2), np.int32)
    nodes[:, -1] = NO, YES, _UNSETTLED
    nodes[SETTLED, : rules.colors] = start
    fewest = np.zeros(len(nodes), np.int32)
    cells = [(color, n) for n in range(rules.values, 0, -1) for color in range(rules.colors)]
    layers = []
    for color, number in cells:
        held, supply = racks.held[color, number - 1], int(racks.supply[color, number - 1])
        work -= _WORK_PER_EDGE * 2 * len(nodes)
        if work < 0 or len(nodes) > _MAX_NODES:
            raise TooLargeToCount
        outcomes = []
        for drawn in range(min(supply, 1) + 1):
            after = _reveal(nodes, (color, number), held + drawn > 0, automaton, racks, rules)
            after[fewest + drawn > racks.draws] = nodes[NO]
            after[:SETTLED] = nodes[:SETTLED]
            outcomes.append(after)
        nodes, places = distinct_rows(np.concatenate(outcomes))
        spent = np.concatenate([fewest + drawn for drawn in range(len(outcomes))])
        fewest = np.full(len(nodes), racks.draws, np.int32)
        np.minimum.at(fewest, places, spent)
        # A second copy of a tile adds nothing to one set.
        layers.append(places.reshape(len(outcomes), -1)[np.minimum(range(supply + 1), 1)].T)
    return Diagram.reduced(cells, layers, np.arange(len(nodes)) == YES)


def _reveal(
    nodes: Edges, cell: Cell, present: bool, automaton: list[Edges], racks: Racks, rules: Rules
) -> Edges:
    """Return what each node becomes once it is known whether the rack has this tile."""
    after, (color, number) = nodes.copy(), cell
    after[:, color] = automaton[number - 1][nodes[:, color], int(present)]
    opens = after[:, color] == YES
    group = max(SMALLEST_SET, -(-rules.opening_points // number))
    if rules.opening_sets == "single" and group <= rules.colors:
        after[:, _PRESENT] += present
        opens |= after[:, _PRESENT] + racks.jokers >= group
    if color == rules.colors - 1:
        after[:, _PRESENT] = 0
    if racks.colors_alike:
        after[:, : color + 1].sort(axis=1)
    after[opens] = nodes[YES]
    return after


def _run_automaton(rules: Rules, jokers: int) -> tuple[list[Edges], int]:
    """Return `steps[number - 1][state, present]`, for numbers read downwards, and the start."""
    opens = _holds_opening_run(rules, jokers)
    states = np.where(opens, YES, NO).astype(np.int32)
    settled = np.array([[NO, NO], [YES, YES]], np.int32)
    steps = []
    for _ in range(rules.values):
        rows, places = distinct_rows(np.concatenate([settled, states.reshape(-1, 2)]))
        steps.append(rows)
        states = places[SETTLED:]
    return steps, int(states[0])


def _holds_opening_run(rules: Rules, jokers: int) -> NDArray[np.bool_]:
    """Answer for every subset of one colour's numbers; number n is bit n - 1 of the index."""
    subsets = np.arange(1 << rules.values)
    absent = 1 - (subsets[:, np.newaxis] >> np.arange(rules.values) & 1)
    opens = np.zeros(len(subsets), np.bool_)
    for length in range(SMALLEST_SET, rules.values + 1):
        for run in run_numbers(length, rules.values, rules.wrap):
            if sum(run) >= rules.opening_points:
                opens |= absent[:, np.subtract(run, 1)].sum(axis=1) <= jokers
    return opens
