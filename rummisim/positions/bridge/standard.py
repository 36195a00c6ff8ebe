"""Plugging in the solver for free jokers."""

from rummisim._core.compiler.jit import Record, address_of
from rummisim._core.solvers.question import SOLVER
from rummisim._core.solvers.standard import standard_solver, sweep
from rummisim.positions.bridge.memory import install


def attach(link: Record, *, breaks_ties_freely: bool = False, is_quick: bool = True) -> Record:
    """Point a link at the solver, and return its memory.

    The quick sweep changes no answer, unless it may break ties or runs can end in a high 1.
    """
    memory = install(link, standard_solver.find_play, standard_solver.MEMORY)
    memory["sweep"]["address"] = address_of(sweep.sweep_numbers, sweep.SWEEP)
    memory["quick"]["takes_any"] = breaks_ties_freely
    if is_quick:
        address = address_of(standard_solver.sweep_quickly, SOLVER, standard_solver.MEMORY)
        memory["quick_link"] = address, link["memory"]
    return memory
