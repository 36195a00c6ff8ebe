"""The built-in strategies: the kernel, memory and parameters of each, and readying a game for it.

A view's `player` is a link to a bot and its memory, as its solver's `link` is to a solver.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rummisim._core.compiler.jit import Record
from rummisim._core.rummikub.bots import casual, expert, river, saver, search, simple
from rummisim._core.rummikub.bots.master.mind import MIND
from rummisim._core.rummikub.bots.master.player import master
from rummisim._core.rummikub.view import VIEW
from rummisim._core.solvers.question import MOST_POINTS, MOST_TILES
from rummisim.positions.bridge.conversion import Kernel, install, keeps_layout
from rummisim.positions.bridge.solvers import are_binding, prepare_limits, prepare_solver
from rummisim.positions.techniques import LIMITS, Parameter
from rummisim.positions.techniques import Value as Value
from rummisim.rules import Rules

Values = Mapping[str, Any]  # of all a strategy's parameters
# Given a view and its bot's memory, readies both and says whether the game must keep up its layout.
Prepare = Callable[[Record, Record, Values, Rules], bool]


def prepare_game(game: Record, rules: Rules) -> None:
    """Ready a new GAME record."""
    prepare_solver(game, rules)
    game["tracks_layout"] = keeps_layout(rules)
    if rules.must_play != "never" or rules.rack_limit:
        install(game["obliged_player"], simple.minimal, simple.MINIMAL, VIEW)
    if rules.draw == "river":
        install(game["tile_keeper"], river.keep_better_tile, river.TILE_KEEPER, VIEW)


def prepare_user(view: Record, rules: Rules) -> bool:
    """Ready a new view for a user's moves. Say whether the game must keep up its layout."""
    view["is_users"] = view["is_judged"] = view["reads_history"] = True
    return prepare_limits(view, {}, rules)


def prepare_plain(view: Record, memory: Record, values: Values, rules: Rules) -> bool:
    _add_river(view["player"], rules)
    return prepare_limits(view, values, rules)


def prepare_casual(view: Record, memory: Record, values: Values, rules: Rules) -> bool:
    """Its kernel picks up `sets` by itself, unless another limit calls for the limited solver."""
    others = {**values, "sets": None}
    prepare_plain(view, memory, values if are_binding(others, rules) else others, rules)
    return True


def prepare_expert(view: Record, memory: Record, values: Values, rules: Rules) -> bool:
    memory["weights"] = read_weights("expert", values["aim"])
    return prepare_plain(view, memory, values, rules)


def prepare_master(view: Record, memory: Record, values: Values, rules: Rules) -> bool:
    aim = values["aim"]
    teach(memory, aim, read_weights("master", aim), read_weights("master", "danger"))
    return prepare_plain(view, memory, values, rules)


def prepare_search(view: Record, memory: Record, values: Values, rules: Rules) -> bool:
    weights = memory["expert"]["weights"] = read_weights("expert", values["aim"])
    prepare_game(memory["game"], rules)
    prepare_solver(memory["imagined"], rules)
    if rules.draw == "river":
        install(memory["river"], expert.expert, expert.EXPERT, VIEW)["weights"] = weights
        _add_river(memory["river"], rules)
    return prepare_limits(view, values, rules)


def _add_river(link: Record, rules: Rules) -> None:
    """In the river game, put the bot that weighs the river in front of a link's."""
    if rules.draw == "river":
        player = link.copy()
        install(link, river.weigh_river, river.WEIGHER, VIEW)["player"] = player


def weights_file(player: str, name: str) -> Path:
    """Return the file of a player's weights for an aim, or of the master's for "danger"."""
    return Path(__file__).parent / "weights" / f"{player}_{name}.txt"


@cache
def read_weights(player: str, name: str) -> NDArray[np.floating]:
    kind = np.float32 if player == "master" else np.float64
    return np.array(weights_file(player, name).read_text().split(), kind)


def teach(
    mind: Record, aim: str, policy: NDArray[np.floating], danger: NDArray[np.floating]
) -> None:
    """Fill in the master's MIND record."""
    split = len(mind["gate"]["weights"])
    mind["gate"]["weights"], mind["chooser"]["weights"] = policy[:split], policy[split:]
    mind["assessor"]["weights"], mind["aims_for_score"] = danger, aim == "score"


@dataclass(frozen=True)
class Rung:
    """A strategy. Each value goes to the field of its name in the kernel's memory, if any."""

    kernel: Kernel
    memory: np.dtype[Any]
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    prepare: Prepare = prepare_plain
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
_CASUAL = Rung(casual.casual, casual.CASUAL, {"sets": Parameter(2, 0, 5)}, prepare_casual)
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
    "expert": Rung(expert.expert, expert.EXPERT, {"aim": _AIM}, prepare_expert),
    "search": Rung(search.search, search.SEARCH, _SEARCH, prepare_search),
    "saver": _model(joker="keep", keep_fourth=True),
    "beginner": _model(sets=2, miss=0.4, tiles=9, **_pace(20, 2, 3)),
    "family": _model(sets=3, miss=0.35, tiles=12, **_pace(14, 1.5, 2)),
    "club": _model(sets=4, miss=0.28, tiles=15, joker="keep", **_pace(7, 1, 1.5)),
    "champion": _model(
        sets=6, miss=0.1, tiles=18, joker="keep_from_start", alarm=0, **_pace(7, 0.75, 1)
    ),
    "master": Rung(master, MIND, {"aim": _AIM}, prepare_master),
}
TRAINED = ("expert", "master")  # they play by a network, whose `aim` may be chosen
