"""Plugging in the solver for Twist."""

from rummisim._core.compiler.jit import Record
from rummisim._core.solvers.twist import boards, shapes, twist_solver
from rummisim.positions.bridge.memory import install
from rummisim.rules import Rules


def attach(link: Record, rules: Rules) -> None:
    memory = install(link, twist_solver.find_play, twist_solver.MEMORY)
    memory["budget"], memory["quick_steps"] = twist_solver.BUDGET, twist_solver.QUICK_STEPS
    if rules.colors <= boards.COLORS:
        memory["quick"]["options"] = shapes.tabulate(rules.colors, rules.values)
    families, catalogue = shapes.catalogue(rules.colors)
    listing = memory["model"]["listing"]
    listing["family_count"] = len(families)
    listing["families"][: len(families)] = families
    listing["shapes"][: len(catalogue)] = catalogue
