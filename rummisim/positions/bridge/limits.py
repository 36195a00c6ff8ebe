"""Putting a player's limits in front of its solver."""

import itertools
import math
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from rummisim._core import techniques
from rummisim._core.compiler.jit import Record, address_of
from rummisim._core.rules import MAX_TILES, MIN_SET
from rummisim._core.solvers import recall
from rummisim._core.solvers.limited import boards, known_plays, limited_solver
from rummisim._core.solvers.question import BLIND_TURNS
from rummisim._core.tiles import ANY_COLOR, ROW
from rummisim.positions.bridge.memory import install, pack_rules
from rummisim.positions.bridge.solvers import prepare_solver
from rummisim.positions.techniques import mask_of, technique_names
from rummisim.rules import Rules

_CAPS = ("sets", "tiles")  # None lifts them
_FAILINGS = ("miss", "blind", "without")  # and 0 or "" lifts these
DEFAULT_PACE = {"think_seconds": 7.0, "lay_seconds": 1.0, "move_seconds": 1.5}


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
