"""Setting up the solver for declared jokers and the time limit."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from rummisim._core.compiler.jit import Record, address_of
from rummisim._core.rules import MAX_COPIES, MIN_SET
from rummisim._core.solvers.restricted import restricted_solver, search
from rummisim.positions.bridge import standard
from rummisim.positions.bridge.memory import install, pack_rules
from rummisim.rules import Rules
from rummisim.tiles.box import run_numbers


def attach(link: Record, rules: Rules) -> None:
    work = install(link, restricted_solver.find_play, restricted_solver.MEMORY)
    work["steps"] = restricted_solver.STEPS
    work["run_search"] = address_of(search.run, search.SEARCH)
    pack_rules(work["search"]["listing"]["rules"], rules)
    covers = _shortest_covers(rules.values, rules.wrap)
    work["search"]["listing"]["covers"][: len(covers)] = covers
    pinned = 0 if rules.joker_rule == "free" else rules.jokers
    for copies in range(rules.copies, min(rules.copies + pinned, MAX_COPIES) + 1):
        free = work["ceilings"]["solvers"][copies]
        pack_rules(free["rules"], rules)
        free["rules"]["copies"] = copies
        standard.attach(free["link"], breaks_ties_freely=True)["doubts_table"] = True


@cache
def _shortest_covers(values: int, wrap: str) -> NDArray[np.int16]:
    """For every choice of numbers, as bits, return the numbers of a shortest run that has them."""
    choices = np.arange(2 << values)
    covers = np.zeros(len(choices), np.int16)
    for size in range(values, MIN_SET - 1, -1):
        for numbers in run_numbers(size, values, wrap):
            run = sum(1 << number for number in numbers)
            covers[choices & ~run == 0] = run
    return covers
