"""Plugging in the solver for free jokers."""

from rummisim._core.compiler.jit import Record, address_of
from rummisim._core.solvers.standard import standard_solver, sweep
from rummisim.positions.bridge.memory import install


def attach(link: Record, *, breaks_ties_freely: bool = False) -> Record:
    """Point a link at the solver, and return its memory."""
    memory = install(link, standard_solver.find_play, standard_solver.MEMORY)
    memory["sweep"]["address"] = address_of(sweep.sweep_numbers, sweep.SWEEP)
    memory["quick"]["takes_any"] = breaks_ties_freely
    return memory
