"""The ways to play, which of them some rules allow, and the limits that any player may have."""

from collections.abc import Iterable
from dataclasses import dataclass

from rummisim._base.checks import flag, number_between, one_of, quoted, whole_number
from rummisim._core.rules import MAX_TILES, MIN_SET
from rummisim._core.solvers.question import BLIND_TURNS
from rummisim._core.techniques import NAMES
from rummisim.rules import Rules, traits_of

TECHNIQUES: tuple[str, ...] = NAMES
"""The names of the ways to play, from the simplest to the hardest."""

DESCRIPTIONS = {
    "new_set": "Lay a set from the rack alone.",
    "extend": "Add tiles to a set as it lies.",
    "borrow_end": "Borrow a tile from the end of a run that can spare it.",
    "borrow_fourth": "Borrow the fourth tile of a group.",
    "shift_run": "Add to one end of a run, so as to take a tile from the other.",
    "split_run": "Split a run in two.",
    "substitute": "Put a tile into a set, so as to take another out in its place.",
    "free_joker": "Free a joker from its set, and use it in another.",
    "regroup": "Take a set wholly apart, and build its tiles into others.",
}
REARRANGING = TECHNIQUES[2:]  # those that take a set apart
Value = int | float | str | None


def technique_names(option: str, given: object) -> tuple[str, ...]:
    """Return one name or several in the order of TECHNIQUES, or raise ValueError."""
    if isinstance(given, str):
        names: list[object] = [*given.replace(",", " ").replace("+", " ").split()]
    else:
        names = list(given) if isinstance(given, Iterable) else [given]
    for name in names:
        if not isinstance(name, str) or name not in TECHNIQUES:
            raise ValueError(
                f"{option} takes names from {', '.join(TECHNIQUES)}; got {quoted(name)}"
            )
    return tuple(name for name in TECHNIQUES if name in names)


def mask_of(names: Iterable[str]) -> int:
    return sum(1 << TECHNIQUES.index(name) for name in set(names))


def names_of(mask: int) -> tuple[str, ...]:
    return tuple(name for place, name in enumerate(TECHNIQUES) if mask >> place & 1)


def check_possible(names: Iterable[str], rules: Rules) -> None:
    """Raise ValueError if the rules leave one of the techniques no meaning."""
    for name in names:
        if reason := why_impossible(name, rules):
            raise ValueError(f"{name} has no meaning under these rules: {reason}")


def why_impossible(name: str, rules: Rules) -> str:
    """Return why no play under the rules can use a technique, or "" if one can."""
    if not traits_of(rules).has_table:
        return f"{rules.game} has no table to rearrange"
    if name in REARRANGING and rules.max_disturbed == 0:
        return "max_disturbed=0 lets no set be taken apart"
    if name in REARRANGING and rules.grid and not rules.french_rearrange:
        return "placed tiles never move"
    if name == "free_joker" and not rules.jokers:
        return "there are no jokers"
    if name == "borrow_fourth" and rules.colors < 4 and not rules.twist:
        return "with three colours no group has a fourth tile"
    if name in ("borrow_end", "shift_run", "split_run") and rules.values < 4 and not rules.twist:
        return "no run is longer than three tiles"
    return ""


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


class Limit(Parameter):
    """A parameter that may also be None, for no limit. It is whole if `high` is."""

    def checked(self, name: str, value: object) -> Value:
        if value is None:
            return None
        return Parameter(self.high, self.low, self.high).checked(name, value)


class Techniques(Parameter):
    """One technique or several, which are kept as text such as "split_run+free_joker"."""

    def checked(self, name: str, value: object) -> Value:
        return "+".join(technique_names(name, () if value is None else value))


# Every strategy takes these. They act through its solver: see positions/bridge/solvers.py.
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
