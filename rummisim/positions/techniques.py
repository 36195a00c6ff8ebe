"""The names of the ways to play, and which of them some rules allow."""

from collections.abc import Iterable

from rummisim._base.checks import quoted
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
