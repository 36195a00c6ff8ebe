"""Plugging in the solver for a grid."""

from rummisim._bridge import standard
from rummisim._bridge.records import install
from rummisim._core.compiler.jit import Record
from rummisim._core.solvers.french import solver
from rummisim.rules import Rules


def attach(link: Record, rules: Rules) -> None:
    memory = install(link, solver.find_play, solver.MEMORY)
    standard.attach(memory["plain"])
