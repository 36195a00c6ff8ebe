"""The diagram for openings that must be one set.

Sets do not compete for tiles here, so each colour has its own small automaton for "is there a
run that opens?". A node is those automata's states and the colours present in this column.
"""

import numpy as np
from numpy.typing import NDArray

from rummisim._core.counting.layers import NO, SETTLED, YES
from rummisim.odds.diagram import Diagram, Edges, Racks, TooLargeToCount, distinct_rows
from rummisim.rules import Rules
from rummisim.rules.sets import SMALLEST_SET
from rummisim.tiles.box import run_numbers

_WORK_PER_EDGE = 60  # in the units of the sweep, so that both give up after a similar time
_MAX_NODES = 2_000_000
# A node's row holds each colour's state, then the colours present, then NO, YES or _UNSETTLED.
_PRESENT = -2
_UNSETTLED = SETTLED


def one_set_diagram(racks: Racks, rules: Rules, work: int) -> Diagram:
    """Return the diagram of "does one set from the rack reach the opening points?"."""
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
            after = _reveal(nodes, color, number, held + drawn > 0, automaton, racks, rules)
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
    nodes: Edges,
    color: int,
    number: int,
    present: bool,
    automaton: list[Edges],
    racks: Racks,
    rules: Rules,
) -> Edges:
    """Return what each node becomes once it is known whether the rack has this tile."""
    after = nodes.copy()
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
