"""The built-in strategies: one entry each, naming its kernel, its memory and its parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from rummisim._core.rummikub.bots import casual, expert, saver, search, simple
from rummisim._core.rummikub.bots.master.mind import MIND
from rummisim._core.rummikub.bots.master.player import master
from rummisim._core.solvers.question import MOST_POINTS, MOST_TILES
from rummisim.games.rummikub import preparing
from rummisim.positions.bridge.memory import Kernel
from rummisim.positions.techniques import LIMITS, Parameter
from rummisim.positions.techniques import Value as Value


@dataclass(frozen=True)
class Rung:
    """A strategy. Each value goes to the field of its name in the kernel's memory, if any."""

    kernel: Kernel
    memory: np.dtype[Any]
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    prepare: preparing.Prepare = preparing.prepare_plain
    limits: Mapping[str, Value] = field(default_factory=dict)  # its defaults for LIMITS
    fixed: Mapping[str, Value] = field(default_factory=dict)  # values that no user can change

    @cached_property
    def accepted(self) -> dict[str, Parameter]:
        """Return its own parameters, and then the limits."""
        limits = {
            name: replace(limit, default=self.limits.get(name, limit.default))
            for name, limit in LIMITS.items()
        }
        return {**self.parameters, **limits, **self.parameters}

    def values(self, changed: Mapping[str, Value]) -> dict[str, Value]:
        defaults = {name: parameter.default for name, parameter in self.accepted.items()}
        return {**defaults, **changed, **self.fixed}


_AIM = Parameter("wins", choices=("wins", "score"))
_TILE_COUNT = Parameter(0, 0, 200)
HABITS = {
    "joker": Parameter("play", choices=("play", "reserve", "keep", "keep_from_start")),
    "keep_fourth": Parameter(False),
    "hold": _TILE_COUNT,
    "hoard": _TILE_COUNT,
    "alarm": Parameter(2, 0, 200),
    "pool": _TILE_COUNT,
    "wait": _TILE_COUNT,
}


def _pace(think: float, lay: float, move: float) -> dict[str, Value]:
    return {"think_seconds": float(think), "lay_seconds": float(lay), "move_seconds": float(move)}


def _model(**settings: Value) -> Rung:
    """Return `saver` with other defaults for its habits and limits."""
    habits = {
        name: replace(habit, default=settings.pop(name, habit.default))
        for name, habit in HABITS.items()
    }
    return Rung(saver.saver, saver.SAVER, habits, limits=settings)


_SEARCH = {
    "aim": _AIM,
    "budget": Parameter(200, 0, 100_000),
    "rivals": Parameter("expert", choices=("expert", "greedy")),
}
_CASUAL = Rung(casual.casual, casual.CASUAL, {"sets": Parameter(2, 0, 5)}, preparing.prepare_casual)
_HOARDER = dict.fromkeys(("pool", "alarm", "wait"), _TILE_COUNT)
LADDER = {
    "random": Rung(simple.random, simple.CHANCES, {"draw_chance": Parameter(0.25, 0, 1)}),
    "novice": replace(_CASUAL, parameters={}, fixed={"sets": 0}),
    "casual": _CASUAL,
    "greedy": Rung(simple.greedy, simple.GREEDY, {"wait": _TILE_COUNT}, fixed={"aim": MOST_TILES}),
    "points": Rung(simple.greedy, simple.GREEDY, fixed={"aim": MOST_POINTS}),
    "keeper": Rung(simple.keeper, simple.KEEPER, {"alarm": Parameter(1, 0, 200)}),
    "minimal": Rung(simple.minimal, simple.MINIMAL),
    "hoarder": Rung(simple.hoarder, simple.HOARDER, _HOARDER),
    "expert": Rung(expert.expert, expert.EXPERT, {"aim": _AIM}, preparing.prepare_expert),
    "search": Rung(search.search, search.SEARCH, _SEARCH, preparing.prepare_search),
    "saver": _model(joker="keep", keep_fourth=True),
    "beginner": _model(sets=2, miss=0.4, tiles=9, **_pace(20, 2, 3)),
    "family": _model(sets=3, miss=0.35, tiles=12, **_pace(14, 1.5, 2)),
    "club": _model(sets=4, miss=0.28, tiles=15, joker="keep", **_pace(7, 1, 1.5)),
    "champion": _model(
        sets=6, miss=0.1, tiles=18, joker="keep_from_start", alarm=0, **_pace(7, 0.75, 1)
    ),
    "master": Rung(master, MIND, {"aim": _AIM}, preparing.prepare_master),
}
TRAINED = ("expert", "master")  # they play by a network, whose `aim` may be chosen
