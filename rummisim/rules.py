"""The rules of a game as frozen data, and the named presets."""

from __future__ import annotations

import dataclasses
import json
import os
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from rummisim._checks import flag, one_of, whole_number
from rummisim._core.switches import Switches, choice
from rummisim._rules.conflicts import conflicts, idle_switches
from rummisim._rules.dice import LAYOUT, checked_layout
from rummisim._rules.discards import HANDS, checked_hands
from rummisim._rules.palette import checked_palette
from rummisim._rules.presets import SWITCHES
from rummisim._rules.toml import read_toml
from rummisim.tiles import COLOR_LETTERS

_UNLIMITED = "unlimited"  # for files and the command line, which have no None


def _switch(default: object, check: Callable[[Any], object]) -> Any:
    return field(default=default, metadata={"check": check})


@dataclass(frozen=True, init=False, repr=False)
class Rules(Switches):
    """The switches of a game. The defaults are standard Rummikub.

    >>> Rules(players=3, jokers=0).tiles
    104
    >>> Rules.preset("four_jokers", players=2)
    Rules(players=2, jokers=4)
    """

    palette: str | None = _switch(None, checked_palette)
    game: str = choice("rummikub", "okey", "okey101", "american", "international", "dice")
    hands: tuple[str, ...] = _switch(HANDS, checked_hands)
    strict_wins: bool = False
    dice_layout: tuple[str, ...] = _switch(LAYOUT, checked_layout)

    def __init__(self, **switches: Any) -> None:
        given = _named(switches)
        game = _checked("game", given.get("game", "rummikub"))
        usual = SWITCHES.get(game, {})  # another game starts from its own preset
        for name, spec in _FIELDS.items():
            value = _checked(name, given[name]) if name in given else usual.get(name, spec.default)
            object.__setattr__(self, name, value)
        changed = _differences(self, usual)
        for reason in conflicts(self, changed):
            raise ValueError(reason)
        for warning in idle_switches(self, changed):
            warnings.warn(warning, stacklevel=2)

    @classmethod
    def preset(cls, name: str | os.PathLike[str], /, **switches: Any) -> Rules:
        """Return a preset, or the rules in a TOML file, with any switches changed."""
        if _is_path(name):
            return _read(name).replace(**switches)
        return cls(**{**SWITCHES[one_of("preset", name, SWITCHES)], **_named(switches)})

    def replace(self, **switches: Any) -> Rules:
        """Return these rules with some switches changed."""
        return Rules(
            **{**_differences(self, SWITCHES.get(self.game, {})), "game": self.game}
            | _named(switches)
        )

    def to_toml(self) -> str:
        """Return the text of a rules file for these rules."""
        nearest = self._nearest_preset()
        fields = {"preset": nearest, **_differences(self, SWITCHES[nearest])}
        return "".join(
            f"{name} = {json.dumps(_UNLIMITED if value is None else value, ensure_ascii=False)}\n"
            for name, value in fields.items()
        )

    @property
    def tiles(self) -> int:
        """How many tiles the box holds, jokers included."""
        return self.colors * self.values * self.copies + self.jokers

    @property
    def color_letters(self) -> str:
        """The letter of each of the box's colours, in order: the palette, or the usual ones."""
        return self.palette or COLOR_LETTERS[: self.colors]

    @property
    def starts_opened(self) -> bool:
        """Whether there is no opening requirement at all."""
        return self.opening_points == 0 and self.opening_sets == "any"

    @property
    def lowest_wins(self) -> bool:
        """Whether a lower score is the better one."""
        return self.game in ("okey101", "international")

    def __repr__(self) -> str:
        game = {} if self.game == "rummikub" else {"game": self.game}
        changed = game | _differences(self, SWITCHES.get(self.game, {}))
        return f"Rules({', '.join(f'{name}={value!r}' for name, value in changed.items())})"

    def __str__(self) -> str:
        """Name the nearest preset and what differs from it, as in "xp, players=5"."""
        nearest = self._nearest_preset()
        changed = _differences(self, SWITCHES[nearest])
        return ", ".join([nearest, *(f"{name}={value}" for name, value in changed.items())])

    def _nearest_preset(self) -> str:
        def distance(name: str) -> tuple[bool, int]:
            changed = _differences(self, SWITCHES[name])
            return "game" in changed, len(changed)

        return min(SWITCHES, key=distance)


RulesLike = Rules | str | os.PathLike[str]
PRESETS = tuple(SWITCHES)
_FIELDS = {spec.name: spec for spec in dataclasses.fields(Rules)}


def as_rules(rules: RulesLike) -> Rules:
    """Return what a `rules=` argument means."""
    if isinstance(rules, Rules):
        return rules
    if _is_path(rules):
        return _read(rules)
    if isinstance(rules, str):
        return _READY[one_of("preset", rules, _READY)]
    raise ValueError(f"rules must be a Rules, a preset's name or a TOML file, got {rules!r}")


def switch_named(name: str, value: object) -> tuple[str, Any]:
    """Return a switch's proper name and value, or raise if it could never take that value."""
    name = one_of("rule", name, _FIELDS)
    return name, _checked(name, value)


def _is_path(name: object) -> bool:
    if isinstance(name, str):
        return name.strip().lower().endswith(".toml") or "/" in name or os.sep in name
    return isinstance(name, os.PathLike)


def _read(path: str | os.PathLike[str]) -> Rules:
    fields = read_toml(path)
    try:
        switches = _named(fields, also=("preset",))
        if not switches:
            raise ValueError('it sets nothing; for the usual rules, write preset = "standard"')
        return Rules.preset(
            one_of("preset", switches.pop("preset", "standard"), SWITCHES), **switches
        )
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _named(switches: Mapping[str, Any], also: tuple[str, ...] = ()) -> dict[str, Any]:
    """Return switches under their proper names, which may be typed in any letter case."""
    named = {}
    for typed, value in switches.items():
        name = one_of("rule", typed, [*also, *_FIELDS])
        if name in named:
            raise ValueError(f"{name} is given twice")
        named[name] = value
    return named


def _checked(name: str, value: object) -> Any:
    declared = _FIELDS[name].metadata
    if "none" in declared and _means_none(value):
        return None
    if "range" in declared:
        return whole_number(name, value, *declared["range"])
    if "choices" in declared:
        return one_of(name, value, declared["choices"])
    return declared["check"](value) if "check" in declared else flag(name, value)


def _means_none(value: object) -> bool:
    return (
        value.strip().lower() in (_UNLIMITED, "none") if isinstance(value, str) else value is None
    )


def _differences(rules: Rules, base: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: getattr(rules, name)
        for name, spec in _FIELDS.items()
        if getattr(rules, name) != base.get(name, spec.default)
    }


_READY = {name: Rules.preset(name) for name in PRESETS}
