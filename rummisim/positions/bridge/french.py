"""Plugging in the solver for a grid."""

from rummisim._core.compiler.jit import Record
from rummisim._core.solvers.french import french_solver
from rummisim.positions.bridge import standard
from rummisim.positions.bridge.memory import install
from rummisim.rules import Rules


def attach(link: Record, rules: Rules) -> None:
    memory = install(link, french_solver.find_play, french_solver.MEMORY)
    standard.attach(memory["plain"])
