"""The built-in strategies: one entry each, naming its kernel and its parameters."""

import numbers
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

from rummisim._base.checks import flag, one_of, whole_number
from rummisim._core.compiler.jit import Record
from rummisim._core.rules import MAX_TILES, MIN_SET
from rummisim._core.rummikub.bots import casual, expert, greedy, holders, saver, search
from rummisim._core.rummikub.bots.master.player import master
from rummisim._core.solvers.question import BLIND_TURNS
from rummisim.games.rummikub.master import prepare_mind

Value = int | float | str | None


@dataclass(frozen=True)
class Parameter:
    """A number between `low` and `high`, whole if its default is, or one of `choices`."""

    default: Value
    low: float = 0
    high: float = 0
    choices: tuple[str, ...] = ()

    def checked(self, name: str, value: object) -> Value:
        if self.choices:
            return one_of(name, value, self.choices)
        if isinstance(self.default, bool):
            return flag(name, value)
        if isinstance(self.default, int):
            return whole_number(name, value, int(self.low), int(self.high))
        if not isinstance(value, numbers.Real) or not self.low <= float(value) <= self.high:
            raise ValueError(
                f"{name} must be a number from {self.low} to {self.high}, got {value!r}"
            )
        return float(value)

    def number(self, value: Value) -> float:
        return self.choices.index(value) if isinstance(value, str) else value or 0


@dataclass(frozen=True)
class Limit(Parameter):
    """A parameter that may also be None, for no limit. It is whole if `high` is."""

    def checked(self, name: str, value: object) -> Value:
        if value is None:
            return None
        return Parameter(self.high, self.low, self.high).checked(name, value)


# Every strategy takes these. They act through its solver: see positions/bridge/limits.py.
_SECONDS = Limit(None, 0, 3600.0)
LIMITS: dict[str, Parameter] = {
    "sets": Limit(None, 0, 200),
    "miss": Parameter(0.0, 0, 1),
    "tiles": Limit(None, MIN_SET, MAX_TILES),
    "blind": Parameter(0.0, 0, 1),
    "blind_turns": Parameter(BLIND_TURNS, 1, 1000),
    **dict.fromkeys(("think_seconds", "lay_seconds", "move_seconds"), _SECONDS),
}


@dataclass(frozen=True)
class Rung:
    """A strategy. Its view holds any `weights`, then the parameters in the order given here."""

    kernel: Callable[..., None]
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    weights: Callable[[Mapping[str, Value]], Sequence[float]] = lambda values: ()
    needs_layout: bool = False
    needs_history: bool = False
    imagines: bool = False  # its kernel also takes an IMAGINATION
    # For a kernel that also takes a MIND: what fills that in, given the changed parameters.
    prepares_mind: Callable[[Record, Mapping[str, Value]], None] | None = None
    limits: Mapping[str, Value] = field(default_factory=dict)  # its defaults for LIMITS
    # For a kernel that picks up sets by itself: how many, given the changed parameters.
    own_depth: Callable[[Mapping[str, Value]], Value] | None = None

    @cached_property
    def accepted(self) -> dict[str, Parameter]:
        """Return its own parameters, and then the limits."""
        limits = {
            name: replace(limit, default=self.limits.get(name, limit.default))
            for name, limit in LIMITS.items()
        }
        return {**self.parameters, **limits, **self.parameters}

    def limits_with(self, changed: Mapping[str, Value]) -> dict[str, Value]:
        accepted = self.accepted
        return {name: changed.get(name, accepted[name].default) for name in LIMITS}

    def numbers(self, changed: Mapping[str, Value]) -> list[float]:
        values = {key: changed.get(key, spec.default) for key, spec in self.parameters.items()}
        numbers = [spec.number(values[key]) for key, spec in self.parameters.items()]
        return [*self.weights(values), *numbers]


def weights_file(aim: Value) -> Path:
    return Path(__file__).parent / "weights" / f"expert_{aim}.txt"


@cache
def _read_weights(aim: Value) -> list[float]:
    return [float(word) for word in weights_file(aim).read_text().split()]


def _expert_weights(values: Mapping[str, Value]) -> list[float]:
    return _read_weights(values["aim"])


_AIM = Parameter("wins", choices=("wins", "score"))
_TILE_COUNT = Parameter(0, 0, 200)
_CASUAL_SETS = Parameter(2, 0, 5)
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
    return Rung(saver.saver, habits, limits=settings)


LADDER = {
    "random": Rung(holders.random, {"draw_chance": Parameter(0.25, 0, 1)}),
    "novice": Rung(casual.novice, needs_layout=True, own_depth=lambda changed: 0),
    "casual": Rung(
        casual.casual,
        {"sets": _CASUAL_SETS},
        needs_layout=True,
        own_depth=lambda changed: changed.get("sets", _CASUAL_SETS.default),
    ),
    "greedy": Rung(greedy.most_tiles, {"wait": _TILE_COUNT}),
    "points": Rung(greedy.most_points),
    "keeper": Rung(holders.keeper, {"alarm": Parameter(1, 0, 200)}),
    "minimal": Rung(holders.minimal),
    "hoarder": Rung(holders.hoarder, dict.fromkeys(("pool", "alarm", "wait"), _TILE_COUNT)),
    "expert": Rung(expert.expert, {"aim": _AIM}, _expert_weights),
    "search": Rung(
        search.search,
        {
            "aim": _AIM,
            "budget": Parameter(200, 0, 100_000),
            "rivals": Parameter("expert", choices=("expert", "greedy")),
        },
        _expert_weights,
        imagines=True,
    ),
    "saver": _model(joker="keep", keep_fourth=True),
    "beginner": _model(sets=2, miss=0.4, tiles=9, **_pace(20, 2, 3)),
    "family": _model(sets=3, miss=0.35, tiles=12, **_pace(14, 1.5, 2)),
    "club": _model(sets=4, miss=0.28, tiles=15, joker="keep", **_pace(7, 1, 1.5)),
    "champion": _model(
        sets=6, miss=0.1, tiles=18, joker="keep_from_start", alarm=0, **_pace(7, 0.75, 1)
    ),
    "master": Rung(master, {"aim": _AIM}, prepares_mind=prepare_mind),
}
TRAINED = ("expert", "master")  # they play by a network, whose `aim` may be chosen
