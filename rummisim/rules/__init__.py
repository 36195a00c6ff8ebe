"""The rules of a game as frozen data, the named presets, and what kind of game they describe."""

from __future__ import annotations

import dataclasses
import json
import os
import warnings
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from inspect import Parameter, Signature
from typing import Any, Literal, TypeVar

from rummisim._base.cache_hook import note
from rummisim._base.checks import concerning, flag, one_of, properly_named, quoted, whole_number
from rummisim._base.files import read_toml
from rummisim.rules.conflicts import conflicts, idle_switches
from rummisim.rules.relatives import HANDS, LAYOUT, checked_hands, checked_layout
from rummisim.tiles.box import Box, checked_by

_UNLIMITED = "unlimited"  # for files and the command line, which have no None
_Rules = TypeVar("_Rules", bound=Hashable)
_Value = TypeVar("_Value")

_RETAIL = {"blocked_winner": "lowest_value", "blocked_scoring": "difference", "match_rank": "wins"}
_CARD_GAME = {"cards": True, "opening_points": 0, "table_on_opening_turn": True, "wrap": "ace_high"}

SWITCHES: dict[str, dict[str, Any]] = {
    "standard": {},
    "retail": _RETAIL,
    "nz": {**_RETAIL, "joker_penalty": 100, "unopened_penalty": True, "last_round": True},
    "four_jokers": {"jokers": 4},
    "xp": {**_RETAIL, "players": 6, "copies": 3, "jokers": 4},
    "double": {"players": 8, "copies": 4, "jokers": 4},
    "cards": {"cards": True},
    "machiavelli": {**_CARD_GAME, "jokers": 0, "rack_size": 15, "scoring": "count"},
    "sabra": {**_RETAIL, "table_on_opening_turn": True, "joker_rule": "locked"},
    "mso": {
        **_RETAIL,
        "players": 2,
        "dealt_jokers": 1,
        "redeal_pairs": 3,
        "joker_penalty": 50,
        "unopened_penalty": True,
        "must_play": "empty_pool",
    },
    "vatikan": {
        **_CARD_GAME,
        "rack_size": 13,
        "opening_sets": "run",
        "joker_rule": "replace",
        "scoring": "win",
    },
    "river": {"draw": "river"},
    "french": {"grid": True},
    "twist": {**_RETAIL, "jokers": 8, "twist": True},
    "okey": {"game": "okey", "wrap": "ace_high"},
    "okey101": {"game": "okey101", "rack_size": 21, "opening_points": 101},
    "american": {"game": "american", "wrap": "ace_high", "opening_points": 21},
    "international": {
        "game": "international",
        "wrap": "ace_high",
        "opening_points": 50,
        "strict_wins": True,
    },
    "dice": {"game": "dice"},
    "pressman": {"joker_rule": "new_set", "unopened_shared": True},
    "tournament": {**_RETAIL, "turn_seconds": 40},
}


@dataclass(frozen=True, init=False, repr=False)
class Rules(Box):
    """The rules of a game, as a frozen record of switches. The defaults are standard Rummikub.

    A combination that makes no sense raises ValueError with the reason. `Rules.preset` starts from
    a named variant or a file.

    Parameters
    ----------
    players : int
        From 2 to 8. Dice may be played alone.
    colors : int
        How many colours the box has, from 3 to 6. That is also the longest group.
    values : int
        The highest number, from 3 to 13.
    copies : int
        Of each number tile, from 1 to 4.
    jokers : int
        In the box, from 0 to 8.
    rack_size : int
        The tiles dealt to each player.
    dealt_jokers : int
        The jokers that each player is given, within `rack_size`.
    redeal_pairs : int
        A rack with so many identical pairs forces a new deal, ten times at most. 0 means never.
    opening_points : int
        What a player's first play must be worth. With 0 and any sets, everyone starts opened.
    opening_sets : {"any", "single", "run"}
        An opening is any sets, exactly one set, or exactly one run.
    opening_jokers : bool
        Whether an opening may hold jokers.
    table_on_opening_turn : bool
        Whether the turn that opens may also use the table.
    joker_rule : {"free", "replace", "rack_only", "locked", "new_set"}
        Jokers move freely, or keep their meaning until a matching tile frees them. Under "replace"
        that tile is from the rack or the table, and under "rack_only" from the rack. "locked" is
        "rack_only", and until then the joker's set can only be extended. "new_set" is "replace",
        and the freed joker must end in a set that holds a rack tile played in that turn.
    joker_both_colors : bool
        Whether freeing the lone joker of a three-tile group takes both missing colours.
    joker_penalty : int
        The value of a joker that is left on a rack.
    wrap : {"none", "ace_high", "full"}
        With "ace_high" 12-13-1 is a run, and with "full" so is 13-1-2.
    must_play : {"never", "empty_pool", "always"}
        When a player who is able to play may not draw or pass.
    draw : {"single", "river", "until_playable"}
        An ordinary draw; or two tiles, of which one is laid face up for anyone to take; or tile
        after tile, until the player has a play for their next turn or the pool is empty.
    last_round : bool
        Whether everyone has just one more turn once the pool is empty.
    blocked_winner : {"fewest_tiles", "lowest_value"}
        Which rack wins a game in which nobody goes out.
    blocked_scoring : {"full", "difference"}
        In such a game losers pay the value of their rack, or that less the winner's.
    unopened_penalty : bool
        Whether a rack that never opened is valued at 100, or at 200 if it holds an opening.
    scoring : {"value", "count", "win"}
        Losers pay the winner the value of their racks; or everyone loses 1 for each tile held; or
        the winner scores 1 and the others 0.
    match_rank : {"points", "wins"}
        A match is ranked by points, or by wins and then points.
    max_disturbed : int or None
        The most sets of the table that one play may break up.
    failure_penalty : int
        The tiles drawn after a play that is undone for passing `max_disturbed` or `turn_seconds`.
    cards : bool
        Whether tiles are typed and drawn as playing cards.
    twist : bool
        Whether the jokers are Twist's four kinds: plain, double, colour change and mirror.
    grid : bool
        Whether sets lie on a grid and may cross, as in French Rummikub.
    french_rearrange : bool
        Whether tiles on a grid may move.
    turn_seconds : int or None
        A clock for each turn. Players make only plays that fit it.
    rack_limit : int or None
        A player who holds so many tiles or more must play if able.
    draw_penalty : int
        The points lost for each turn spent drawing while able to play. Nobody collects them.
    draw_count : int
        The tiles taken in one draw.
    max_rounds : int or None
        The game is blocked once every player has had so many turns.
    win_bonus : int
        Added to the winner's score. Nobody pays it.
    loss_cap : int or None
        The most that a loser pays for their rack. The winner collects what is paid.
    partners : bool
        Whether opposite seats are a team. Both win if either goes out, and each gets the team's
        score.
    play_on : bool
        Whether the others play on for places after the winner has gone out.
    unopened_shared : bool
        Whether the value of a rack that never opened is added to each other player's score.
    palette : str or None
        The box's colours, such as "RBKG", from red, blue, black (K), orange, green and purple. It
        changes only how tiles are typed and drawn.
    game : {"rummikub", "okey", "okey101", "american", "international", "dice"}
        The game. Each of the others starts from its own preset, and takes only a few switches.
    hands : sequence of str
        International's winning patterns, such as "Low: runs=2-4 colors=2 numbers=1-9 score=-500".
        With "score=-500/-400/-300", it is for a Hand with no joker, with one and with two.
    strict_wins : bool
        International's conditions, which its preset turns on: a Foot must lay off a tile, neither
        a Foot nor a Hand needs `opening_points`, and only a Hand may take the trump.
    dice_layout : sequence of str
        The faces of each of the nine dice, such as "R1 R10 B6 K2 K11 O7".

    Examples
    --------
    >>> Rules(players=3, jokers=0).tiles
    104
    >>> Rules.preset("four_jokers", players=2)
    Rules(players=2, jokers=4)
    """

    hands: tuple[str, ...] = checked_by(checked_hands, HANDS)
    strict_wins: bool = False
    dice_layout: tuple[str, ...] = checked_by(checked_layout, LAYOUT)

    def __init__(self, **switches: Any) -> None:
        given = properly_named("rule", switches, _FIELDS)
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
        """Return a preset, or the rules in a TOML file, with any switches changed.

        Parameters
        ----------
        name : str or path
            One of `rummisim.PRESETS`, or a file of lines such as ``jokers = 4``, in which
            ``preset = "retail"`` may name the starting point.
        **switches
            The switches to change, as `Rules` takes them.
        """
        if _is_path(name):
            return _read(name).replace(**switches)
        name = one_of("preset", name, SWITCHES)
        note("preset", name)
        return cls(**{**SWITCHES[name], **properly_named("rule", switches, _FIELDS)})

    def replace(self, **switches: Any) -> Rules:
        """Return these rules with some switches changed.

        Parameters
        ----------
        **switches
            The switches to change, as `Rules` takes them.
        """
        own = _differences(self, SWITCHES.get(self.game, {})) | {"game": self.game}
        return Rules(**own | properly_named("rule", switches, _FIELDS))

    def to_toml(self) -> str:
        """Return the text of a rules file for these rules."""
        nearest = self._nearest_preset()
        fields = {"preset": nearest, **_differences(self, SWITCHES[nearest])}
        return "".join(
            f"{name} = {json.dumps(_UNLIMITED if value is None else value, ensure_ascii=False)}\n"
            for name, value in fields.items()
        )

    @property
    def sides(self) -> int:
        """How many players, or teams of partners, compete. Seat s is on side s % sides."""
        return self.players // 2 if self.partners else self.players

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

# Have help() and shift-tab list the switches, which `__init__` takes in any letter case.
_SELF = Parameter("self", Parameter.POSITIONAL_ONLY)
_KEYWORDS = [Parameter(f.name, Parameter.KEYWORD_ONLY, default=f.default) for f in _FIELDS.values()]
vars(Rules.__init__)["__signature__"] = Signature([_SELF, *_KEYWORDS])


def as_rules(rules: RulesLike) -> Rules:
    """Return what a `rules=` argument means."""
    if isinstance(rules, Rules):
        return rules
    if _is_path(rules):
        return _read(rules)
    if isinstance(rules, str):
        name = one_of("preset", rules, _READY)
        note("preset", name)
        return _READY[name]
    raise ValueError(f"rules must be a Rules, a preset's name or a TOML file, got {quoted(rules)}")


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
    with concerning(path):
        if not (switches := properly_named("rule", fields, ["preset", *_FIELDS])):
            raise ValueError('it sets nothing; for the usual rules, write preset = "standard"')
        preset = one_of("preset", switches.pop("preset", "standard"), SWITCHES)
        return Rules.preset(preset, **switches)


def _checked(name: str, value: object) -> Any:
    declared = _FIELDS[name].metadata
    said = value.strip().lower() if isinstance(value, str) else "none" * (value is None)
    if "none" in declared and said in (_UNLIMITED, "none"):
        return None
    if "range" in declared:
        return whole_number(name, value, *declared["range"])
    if "choices" in declared:
        return one_of(name, value, declared["choices"])
    return declared["check"](value) if "check" in declared else flag(name, value)


def _differences(rules: Rules, base: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: getattr(rules, name)
        for name, spec in _FIELDS.items()
        if getattr(rules, name) != base.get(name, spec.default)
    }


_READY = {name: Rules.preset(name) for name in PRESETS}


@dataclass(frozen=True, kw_only=True)
class Traits:
    family: Literal["table", "discards", "dice"]  # whose engine plays it
    opens: bool = True  # players make an opening
    blocks: bool = True  # a game can end with nobody going out
    has_racks: bool = True
    has_indicator: bool = False  # which names the wild tile; and seat 0 is dealt one tile more
    has_fixed_sum: bool = False  # every game's scores add up to the same
    counts_down: bool = False  # a match starts everyone with points to lose
    standing: Literal["rack_size", "distance", "score"] = "rack_size"  # what shows the lead
    adviser: str = "rs.simulate"  # where to send a user who asks about one position

    @property
    def has_table(self) -> bool:
        """Whether there is a table to rearrange, and so a solver, advice and handicaps."""
        return self.family == "table"


_OKEY = Traits(family="discards", has_indicator=True, adviser="rs.okey_hand")
_DICE = Traits(family="dice", has_racks=False, standing="score", adviser="rs.dice.solve")
_TRAITS = {
    "rummikub": Traits(family="table", has_fixed_sum=True, adviser="rs.solve"),
    "okey": replace(_OKEY, opens=False, counts_down=True, standing="distance"),
    "okey101": _OKEY,
    "american": Traits(family="discards", has_fixed_sum=True),
    "international": Traits(family="discards"),
    "dice": replace(_DICE, opens=False, blocks=False),
}


def traits_of(rules: Rules) -> Traits:
    traits = _TRAITS[rules.game]
    is_one_sided = rules.draw_penalty or rules.unopened_shared or rules.scoring == "count"
    return replace(traits, has_fixed_sum=False) if is_one_sided else traits


def check_has_table(rules: Rules, what: str, *, instead: str = "") -> None:
    """Refuse rules under which `what` has no meaning, and say what to use."""
    if not (traits := traits_of(rules)).has_table:
        raise ValueError(
            f"{what} needs a table to rearrange; for {rules.game} use {instead or traits.adviser}"
        )


def per_rules(make: Callable[[_Rules], _Value]) -> Callable[[_Rules], _Value]:
    """Cache a function of the rules. The latest is known by identity, since hashing is slow."""
    cached = lru_cache(maxsize=16)(make)
    latest: tuple[_Rules, _Value] | None = None

    def look_up(rules: _Rules) -> _Value:
        nonlocal latest
        known = latest  # read once, since another thread may replace it
        if known is None or known[0] is not rules:
            known = latest = rules, cached(rules)
        return known[1]

    return look_up
