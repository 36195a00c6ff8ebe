"""Reading the arms of a comparison, and seating each table's own player in them."""

import difflib
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from rummisim._base.checks import concerning, one_of, quoted, whole_number
from rummisim.experiments.statistics import Measure
from rummisim.games import strategies
from rummisim.games.families import checked_settings
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import SAME, STRATEGIES, Player, Same, Strategy, read_players
from rummisim.positions.deals import Deal
from rummisim.rules import PRESETS, Rules, _is_path, as_rules, traits_of

MAX_ARMS, MAX_TABLES = 1000, 60
_AND_SO_ON = ("...", "…", ...)
_LONGEST_LABEL = 32  # letters; a table whose player has a longer name goes by its number

Options = dict[str, Any]


@dataclass(frozen=True)
class Arm:
    label: Hashable
    settings: Settings
    seat: int | None


def read_arms(arms: object, common: Options) -> dict[Hashable, Options]:
    """Return all the options of each arm, by its label."""
    unordered = isinstance(arms, set | frozenset) and len(arms) > 1  # the first is the baseline
    if unordered or isinstance(arms, str) or not isinstance(arms, Iterable):
        raise ValueError(f"arms must be a list or a dict, got {quoted(arms)}")
    given = list(arms.values() if isinstance(arms, Mapping) else arms)
    whole_number("the number of arms", len(given), 1, MAX_ARMS)
    options = [_options(arm, common) for arm in given]
    labels = list(arms) if isinstance(arms, Mapping) else [_label(each) for each in options]
    for label in labels:
        if labels.count(label) > 1:
            raise ValueError(
                f"two arms are called {quoted(label)}; give a dict from labels to arms"
            )
    return {label: common | own for label, own in zip(labels, options, strict=True)}


def checked_arms(arms: Mapping[Hashable, Options], seed: int) -> list[Arm]:
    checked = []
    for label, options in arms.items():
        own = dict(options)
        seat = own.pop("seat")
        with concerning(f"arm {quoted(label)}"):
            settings = checked_settings(seed=seed, **own)
            if seat is not None:
                seat = whole_number("seat", seat, 0, settings.rules.players - 1)
        checked.append(Arm(label, settings, seat))
    unsaid = [arm for arm in checked if arms[arm.label]["rotate"] is None]
    if all(arm.settings.rotate for arm in unsaid):
        return checked
    return [
        replace(arm, settings=replace(arm.settings, rotate=False)) if arm in unsaid else arm
        for arm in checked
    ]


def read_tables(across: Any) -> dict[Hashable, Player]:
    """Return the player of each table, by a label that is short enough for a plot."""
    given = getattr(across, "plausible", across)
    if isinstance(given, str) or not isinstance(given, Iterable) or type(given) in (set, frozenset):
        raise ValueError(
            f"across takes a list or a dict of players, or what fit returns; got {quoted(across)}"
        )
    players = read_players(list(given.values() if isinstance(given, Mapping) else given))
    whole_number("the number of tables", len(players), 1, MAX_TABLES)
    if isinstance(given, Mapping):
        return dict(zip(given, players, strict=True))
    if len(set(map(str, players))) < len(players):
        raise ValueError("across has the same player twice")
    return {
        str(player) if len(str(player)) <= _LONGEST_LABEL else f"table {number}": player
        for number, player in enumerate(players)
    }


def has_same(options: Options) -> bool:
    return any(isinstance(player.strategy, Same) for player in options["strategies"])


def seated(arms: Mapping[Hashable, Options], own: Player) -> dict[Hashable, Options]:
    """Put a table's own player wherever an arm says "same"."""
    return {
        label: options | {"strategies": _with_own(options["strategies"], own)}
        for label, options in arms.items()
    }


def _with_own(table: Iterable[Player], own: Player) -> list[Player]:
    """Players who were told apart stay so, since a column is read where the first one sits."""
    found: dict[str, Player] = {}
    for given in table:
        player = _in_place_of(given, own)
        if any(str(player) == str(other) for text, other in found.items() if text != str(given)):
            player = replace(player, name=f"{str(player)[:150]} [{len(found) + 1}]")
        found.setdefault(str(given), player)
    return [found[str(given)] for given in table]


def _in_place_of(given: Player, own: Player) -> Player:
    same, strategy, handicap = given.strategy, own.strategy, own.handicap | given.handicap
    if not isinstance(same, Same):
        return given
    name = given.name or (own.name if str(given) == SAME else None)
    if same.changes:
        if not isinstance(strategy, Strategy):
            raise ValueError(f"{same} changes parameters, but {own} is a bot and has none")
        values = dict(strategy.parameters + same.changes)
        strategy = Strategy(strategy.name, **values)
        if strategy == own.strategy and not name and not handicap:  # spell out what it had anyway
            name = f"{strategy.name}({', '.join(f'{k}={v}' for k, v in values.items())})"[:200]
    return Player(strategy, name=name, **handicap)


def _options(arm: Any, common: Options) -> Options:
    if isinstance(arm, Mapping) and not _lists_players(arm, common):
        options = {one_of("option of an arm", name, common): value for name, value in arm.items()}
    elif isinstance(arm, Deal):
        options = {"deal": arm}
    elif isinstance(arm, Rules) or _is_path(arm) or _is_preset(arm):
        options = {"rules": arm}
    else:
        options = {"strategies": arm}
    if "strategies" in options:
        table = options["strategies"]
        if isinstance(table, list | tuple) and len(table) > 1 and table[-1] in _AND_SO_ON:
            seats = as_rules((common | options)["rules"]).players
            table = [*table[:-1], *table[-2:-1] * (seats - len(table) + 1)]
        options["strategies"] = read_players(table)
    return options


def _lists_players(arm: Mapping[Any, Any], options: Iterable[str]) -> bool:
    """Tell a table of named or counted players from a dict of options, even misspelt ones."""
    keys = [str(key).strip().lower() for key in arm]
    if strategies.describes_one(arm) or not keys:
        return bool(keys)
    if any(difflib.get_close_matches(key, options, cutoff=0.75) for key in keys):
        return False
    return not strategies.holds_counts(arm) or any(
        not isinstance(key, str) or key.partition("(")[0].lower() in (*STRATEGIES, SAME)
        for key in arm
    )


def _is_preset(arm: object) -> bool:
    if not isinstance(arm, str) or "(" in arm:
        return False
    return one_of("preset or strategy", arm, (*PRESETS, *STRATEGIES, SAME)) in PRESETS


def _label(options: Mapping[str, Any]) -> str:
    def text(name: str, value: Any) -> str:
        if name == "strategies":
            return ", ".join(map(str, value))
        return str(value) if name in ("rules", "deal") else f"{name}={value}"

    return "; ".join(text(name, value) for name, value in options.items()) or "default"


def refuse_foregone(measures: list[Measure], arms: list[Arm]) -> None:
    """Over a whole table, wins and zero-sum scores say nothing of play; a seat was surely meant."""
    whole_tables = all(arm.seat is None and len(set(arm.settings.labels())) == 1 for arm in arms)
    fixed_sum = all(traits_of(arm.settings.rules).has_fixed_sum for arm in arms)
    for measure in measures:
        if whole_tables and measure.statistic in ("won", *["score"] * fixed_sum):
            raise ValueError(
                f"whose {quoted(measure.statistic)}? Every seat has the same strategy, so give "
                "seat=, or make an arm a mixed table such as "
                "['points', 'greedy', 'greedy', 'greedy']"
            )
