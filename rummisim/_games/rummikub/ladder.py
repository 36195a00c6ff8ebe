"""The built-in strategies: one entry each, naming its kernel and its parameters."""

import numbers
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from rummisim._checks import one_of, whole_number
from rummisim._core.rummikub.bots import casual, expert, greedy, holders, search

Value = int | float | str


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
        if isinstance(self.default, int):
            return whole_number(name, value, int(self.low), int(self.high))
        if not isinstance(value, numbers.Real) or not self.low <= float(value) <= self.high:
            raise ValueError(
                f"{name} must be a number from {self.low} to {self.high}, got {value!r}"
            )
        return float(value)

    def number(self, value: Value) -> float:
        return self.choices.index(value) if isinstance(value, str) else value


@dataclass(frozen=True)
class Rung:
    """A strategy. Its view holds any `weights`, then the parameters in the order given here."""

    kernel: Callable[..., None]
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    weights: Callable[[Mapping[str, Value]], Sequence[float]] = lambda values: ()
    needs_layout: bool = False
    needs_history: bool = False
    imagines: bool = False  # its kernel also takes an IMAGINATION

    def numbers(self, changed: Mapping[str, Value]) -> list[float]:
        values = {key: changed.get(key, spec.default) for key, spec in self.parameters.items()}
        numbers = [spec.number(values[key]) for key, spec in self.parameters.items()]
        return [*self.weights(values), *numbers]


def weights_file(aim: Value) -> Path:
    return Path(__file__).parents[2] / "weights" / f"expert_{aim}.txt"


@cache
def _read_weights(aim: Value) -> list[float]:
    return [float(word) for word in weights_file(aim).read_text().split()]


def _expert_weights(values: Mapping[str, Value]) -> list[float]:
    return _read_weights(values["aim"])


_AIM = Parameter("wins", choices=("wins", "score"))
_TILE_COUNT = Parameter(0, 0, 200)
LADDER = {
    "random": Rung(holders.random, {"draw_chance": Parameter(0.25, 0, 1)}),
    "novice": Rung(casual.novice, needs_layout=True),
    "casual": Rung(casual.casual, {"sets": Parameter(2, 0, 5)}, needs_layout=True),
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
}
