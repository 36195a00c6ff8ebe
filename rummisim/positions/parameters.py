"""The kinds of parameter that a player has, and the limits that every player takes."""

from dataclasses import dataclass

from rummisim._base.checks import flag, number_between, one_of, whole_number
from rummisim._core.rules import MAX_TILES, MIN_SET
from rummisim._core.solvers.question import BLIND_TURNS
from rummisim.positions.techniques import technique_names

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
        return number_between(name, value, self.low, self.high)


@dataclass(frozen=True)
class Limit(Parameter):
    """A parameter that may also be None, for no limit. It is whole if `high` is."""

    def checked(self, name: str, value: object) -> Value:
        if value is None:
            return None
        return Parameter(self.high, self.low, self.high).checked(name, value)


@dataclass(frozen=True)
class Techniques(Parameter):
    """One technique or several, which are kept as text such as "split_run+free_joker"."""

    def checked(self, name: str, value: object) -> Value:
        return "+".join(technique_names(name, () if value is None else value))


# Every strategy takes these. They act through its solver: see positions/bridge/limits.py.
_SECONDS = Limit(None, 0, 3600.0)
LIMITS: dict[str, Parameter] = {
    "sets": Limit(None, 0, 200),
    "miss": Parameter(0.0, 0, 1),
    "tiles": Limit(None, MIN_SET, MAX_TILES),
    "blind": Parameter(0.0, 0, 1),
    "blind_turns": Parameter(BLIND_TURNS, 1, 1000),
    "without": Techniques(""),
    **dict.fromkeys(("think_seconds", "lay_seconds", "move_seconds"), _SECONDS),
}
