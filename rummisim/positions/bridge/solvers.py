"""Choosing the solver that some rules and a player's limits need, and plugging it in.

Each is compiled only when it is first chosen. A variant's is imported only then too, which spares
the standard rules its start-up time.
"""

import itertools
import math
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rummisim._core import techniques
from rummisim._core.compiler.jit import Record, address_of
from rummisim._core.rules import MAX_COPIES, MAX_TILES, MIN_SET
from rummisim._core.solvers import fallback, recall
from rummisim._core.solvers.limited import boards, known_plays, limited_solver
from rummisim._core.solvers.question import BLIND_TURNS, SOLVER
from rummisim._core.solvers.standard import standard_solver, sweep
from rummisim._core.tiles import ANY_COLOR, ROW
from rummisim.positions.bridge.conversion import install, keeps_layout, pack_rules
from rummisim.positions.techniques import mask_of, technique_names
from rummisim.rules import Rules
from rummisim.tiles.box import run_numbers

_CAPS = ("sets", "tiles")  # None lifts them
_FAILINGS = ("miss", "blind", "without")  # and 0 or "" lifts these
DEFAULT_PACE = {"think_seconds": 7.0, "lay_seconds": 1.0, "move_seconds": 1.5}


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
    if rules.twist:
        _attach_twist(link, rules)
    elif rules.grid:
        _attach_french(link)
    elif is_special:
        _attach_restricted(link, rules)
    else:
        attach_standard(link, breaks_ties_freely=breaks_ties_freely, is_quick=is_quick)
    if falls_back:
        install(spare["recalling"], recall.find_play, recall.MEMORY)["inner"] = spare["inner"]


def attach_standard(
    link: Record, *, breaks_ties_freely: bool = False, is_quick: bool = True
) -> Record:
    """Point a link at the solver for free jokers, and return its memory.

    The quick sweep changes no answer, unless it may break ties or runs can end in a high 1.
    """
    memory = install(link, standard_solver.find_play, standard_solver.MEMORY)
    memory["sweep"]["address"] = address_of(sweep.sweep_numbers, sweep.SWEEP)
    memory["quick"]["takes_any"] = breaks_ties_freely
    if is_quick:
        address = address_of(standard_solver.sweep_quickly, SOLVER, standard_solver.MEMORY)
        memory["quick_link"] = address, link["memory"]
    return memory


def _attach_twist(link: Record, rules: Rules) -> None:
    from rummisim._core.solvers.twist import boards, shapes, twist_solver

    memory = install(link, twist_solver.find_play, twist_solver.MEMORY)
    memory["budget"], memory["quick_steps"] = twist_solver.BUDGET, twist_solver.QUICK_STEPS
    if rules.colors <= boards.COLORS:
        memory["quick"]["options"] = shapes.tabulate(rules.colors, rules.values)
    families, catalogue = shapes.catalogue(rules.colors)
    listing = memory["model"]["listing"]
    listing["family_count"] = len(families)
    listing["families"][: len(families)] = families
    listing["shapes"][: len(catalogue)] = catalogue


def _attach_french(link: Record) -> None:
    from rummisim._core.solvers.french import french_solver

    memory = install(link, french_solver.find_play, french_solver.MEMORY)
    attach_standard(memory["plain"])


def _attach_restricted(link: Record, rules: Rules) -> None:
    from rummisim._core.solvers.restricted import restricted_solver, search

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
        attach_standard(free["link"], breaks_ties_freely=True)["doubts_table"] = True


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


def are_binding(values: Mapping[str, Any], rules: Rules) -> bool:
    """Say whether a player's limits, or the clock, can rule out a play."""
    is_capped = any(values.get(name) is not None for name in _CAPS)
    return is_capped or any(map(values.get, _FAILINGS)) or rules.turn_seconds is not None


def has_pace(values: Mapping[str, Any], rules: Rules) -> bool:
    """Say whether a player's turns take a known time. Under a clock, everyone's do."""
    return rules.turn_seconds is not None or any(values.get(n) is not None for n in DEFAULT_PACE)


def prepare_limits(view: Record, values: Mapping[str, Any], rules: Rules) -> bool:
    """Ready a new view's solver for a player. Say whether the game must keep up its layout."""
    is_limited = are_binding(values, rules)
    (prepare_limited_solver if is_limited else prepare_solver)(view, rules)
    set_limits(view, values, rules)
    return is_limited or has_pace(values, rules)


def prepare_limited_solver(view: Record, rules: Rules) -> None:
    """Ready a new view with a solver that keeps to whatever limits are then set."""
    pack_rules(view["rules"], rules)
    pack_rules(view["solver"]["rules"], rules)
    link = install(view["solver"]["link"], recall.find_play, recall.MEMORY)["inner"]
    memory = install(link, limited_solver.find_play, limited_solver.MEMORY)
    prepare_solver(memory, rules, breaks_ties_freely=True, reports_to=view)
    windows = _windows(rules.colors, rules.values, rules.wrap != "none")
    memory["window_count"], memory["windows"][: len(windows)] = len(windows), windows


def set_limits(view: Record, values: Mapping[str, Any], rules: Rules) -> None:
    """Write down a player's limits and pace."""
    limits = view["solver"]["limits"]
    limits["active"] = are_binding(values, rules)
    limits["miss"], limits["blind"] = values.get("miss") or 0, values.get("blind") or 0
    limits["blind_turns"] = values.get("blind_turns") or BLIND_TURNS
    limits["without"] = mask_of(technique_names("without", values.get("without") or ()))
    if limits["without"] and not limits["known_plays"]["address"]:
        memory = install(limits["known_plays"], known_plays.find_play, known_plays.MEMORY)
        memory["explain"] = address_of(techniques.explain, techniques.PLAY)
    for name in _CAPS:
        limits[name] = MAX_TILES if values.get(name) is None else values[name]
    given = {name: values[name] for name in DEFAULT_PACE if values.get(name) is not None}
    for name, seconds in (DEFAULT_PACE | given).items():
        limits[name] = seconds if has_pace(values, rules) else math.nan


@cache
def _windows(colors: int, values: int, wraps: bool) -> Any:
    choices = list(itertools.combinations(range(colors), min(colors, boards.LANES)))
    windows = np.zeros(len(choices), boards.WINDOW)
    for window, chosen in zip(windows, choices, strict=True):
        window["top"], window["colors"] = values - 1, (*chosen, ANY_COLOR)[: boards.LANES]
        for lane, color in enumerate(chosen):
            window["starts"] |= boards.LANE * lane + boards.BITS << 8 * color
        for (lane, color), place in itertools.product(enumerate(chosen), range(values)):
            bit, tile = boards.LANE * lane + place, ROW * (place + 1) + color
            window["boards"][tile], window["tiles"][bit] = 1 << bit, tile
            window["box"] |= 1 << bit
            window["wrapped"] |= (wraps and place == 0) << bit
            shapes = _shapes(lane, place, len(chosen), values, wraps)
            pairs = [shape - (1 << bit) for shape in shapes if shape.bit_count() == MIN_SET]
            window["pairs"][bit, : len(pairs)] = pairs
            window["shapes"][bit] = shapes + [-1] * (boards.SHAPES - len(shapes))
            window["reach"][bit] = np.bitwise_or.reduce(shapes)
    return windows


def _shapes(lane: int, place: int, lanes: int, values: int, wraps: bool) -> list[int]:
    """Return the boards of the sets with a tile that are too small to split."""
    runs = [
        [boards.LANE * lane + each % values for each in range(first, first + size)]
        for size in range(MIN_SET, min(2 * MIN_SET, values + 1))
        for first in range(place - size + 1, place + 1)
        if wraps or 0 <= first <= values - size
    ]
    groups = [
        [boards.LANE * each + place for each in group]
        for size in range(MIN_SET, lanes + 1)
        for group in itertools.combinations(range(lanes), size)
        if lane in group
    ]
    return [sum(1 << bit for bit in bits) for bits in (*runs, *groups)]
