"""Plugging in the solver for free jokers."""

from rummisim._bridge.records import install
from rummisim._core.compiler.jit import Record, address_of
from rummisim._core.solvers.standard import solver, sweep


def attach(link: Record, *, breaks_ties_freely: bool = False) -> Record:
    """Point a link at the solver, and return its memory."""
    memory = install(link, solver.find_play, solver.MEMORY)
    memory["sweep"]["address"] = address_of(sweep.sweep_numbers, sweep.SWEEP)
    memory["quick"]["takes_any"] = breaks_ties_freely
    return memory
