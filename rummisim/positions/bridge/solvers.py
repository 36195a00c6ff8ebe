"""Choosing the solver that some rules need. Each is compiled only when it is first chosen."""

import math

from rummisim._core.compiler.jit import Record
from rummisim._core.solvers import fallback, recall
from rummisim.positions.bridge import standard
from rummisim.positions.bridge.memory import install, keeps_layout, pack_rules
from rummisim.rules import Rules


def prepare_solver(
    owner: Record,
    rules: Rules,
    *,
    breaks_ties_freely: bool = False,
    falls_back: bool = True,
    is_quick: bool = True,
    reports_to: Record = None,
) -> None:
    """Ready a new game, view or other record that has `rules` and a `solver`.

    Breaking ties freely is quicker, but would change the games of the strategies that do not.
    A solver that falls back never raises PositionTooLarge. It fills in the `report` of the view
    that it `reports_to`, which is by default its owner.
    """
    pack_rules(owner["rules"], rules)
    pack_rules(owner["solver"]["rules"], rules)
    owner["solver"]["limits"]["think_seconds"] = math.nan
    link = owner["solver"]["link"]
    is_special = rules.twist or keeps_layout(rules)
    if falls_back:
        spare = install(link, fallback.find_play, fallback.MEMORY)
        spare["restores"], link = is_special or rules.table_on_opening_turn, spare["inner"]
        view = owner if reports_to is None else reports_to
        spare["report"] = view["report"].ctypes.data if "report" in view.dtype.names else 0
    if is_special:
        link = install(link, recall.find_play, recall.MEMORY)["inner"]
    if rules.table_on_opening_turn and not rules.starts_opened:
        from rummisim._core.solvers import opening_on_table

        link = install(link, opening_on_table.find_play, opening_on_table.MEMORY)["inner"]
    if is_special:
        _attach_special(link, rules)
    else:
        standard.attach(link, breaks_ties_freely=breaks_ties_freely, is_quick=is_quick)
    if falls_back:
        install(spare["recalling"], recall.find_play, recall.MEMORY)["inner"] = spare["inner"]


def _attach_special(link: Record, rules: Rules) -> None:
    """Import the solver only now, which spares the standard rules its start-up time."""
    if rules.twist:
        from rummisim.positions.bridge.twist import attach
    elif rules.grid:
        from rummisim.positions.bridge.french import attach
    else:
        from rummisim.positions.bridge.restricted import attach
    attach(link, rules)
