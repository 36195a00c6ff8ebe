"""Running a study at some size."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from types import ModuleType

import pandas as pd

from rummisim._base.checks import one_of, quoted
from rummisim.estimates import Estimate
from rummisim.experiments.shared import look_up
from rummisim.games.lineups import describes_one, holds_counts, read_players
from rummisim.games.players import Player, PlayersLike
from rummisim.games.settings import checked_seed
from rummisim.rules import Rules, RulesLike, as_rules
from rummisim.studies import _joker_value, _opening_odds, _player_count, _variant_balance
from rummisim.studies._parts import DoesNotApply, Setup

_MODULES: dict[str, ModuleType] = {
    "opening_odds": _opening_odds,
    "joker_value": _joker_value,
    "player_count": _player_count,
    "variant_balance": _variant_balance,
}
STUDIES = tuple(_MODULES)
SEED = 1
SHARES = {"tiny": 1 / 1000, "quick": 1 / 10, "full": 1.0}  # of the full size

Fetch = Callable[[str, str, Setup], pd.DataFrame | str]


@dataclass(frozen=True, repr=False, eq=False)
class Findings(Mapping[str, pd.DataFrame]):
    """A study's tidy tables by name. Its text says what they rest on.

    Attributes
    ----------
    rules, strategies, seed
        What the study was run with.
    skipped
        For each table that these rules do not have, the reason.
    left_out
        For each table that lacks rows because a bot failed under their rules, the reasons.
    """

    rules: Rules
    strategies: tuple[str, ...]
    seed: int
    _tables: dict[str, pd.DataFrame]
    _share: float
    skipped: dict[str, str] = field(default_factory=dict)
    left_out: dict[str, list[str]] = field(default_factory=dict)
    _players: tuple[Player, ...] = ()

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self._tables[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)

    def estimate(self, table: str, /, **labels: object) -> Estimate:
        """Return the estimate in one row of a table.

        Parameters
        ----------
        table
            The table's name.
        **labels
            Columns and the values that they must have, which together pick exactly one row.
        """
        rows = self[one_of("table", table, list(self))]
        for column, label in labels.items():
            rows = rows[rows[one_of("column", column, list(rows))] == label]
        if len(rows) != 1:
            raise ValueError(f"{len(rows)} rows of {quoted(table)} have {labels}; exactly one must")
        exact = {"low": rows["value"], "high": rows["value"], "n": 0}
        return look_up(rows.assign(**exact) if list(rows.get("method", [])) == ["exact"] else rows)

    def __repr__(self) -> str:
        size = "full size" if self._share == 1 else f"{self._share * 100:g}% of full size"
        players = ", ".join(self.strategies)
        skipped = "".join(f" No {name}: {reason}" for name, reason in self.skipped.items())
        skipped += "".join(f" {reason}" for each in self.left_out.values() for reason in each)
        return (
            f"Rules: {self.rules}. Players: {players}. Seed {self.seed}. Played at {size}.{skipped}"
        )


def run(
    study: str,
    *,
    rules: RulesLike = "standard",
    strategies: PlayersLike | None = None,
    seed: int = SEED,
    size: str = "quick",
) -> Findings:
    """Return a study's tables.

    Parameters
    ----------
    study
        One of `STUDIES`.
    rules
        A Rules, a preset's name or a rules file.
    strategies
        One or more; each fills a whole table in turn. By default the study's own few.
    seed
        Fixes the deals.
    size
        ``"full"``, ``"quick"`` (a tenth) or ``"tiny"`` (a thousandth).
    """
    study, size = one_of("study", study, STUDIES), one_of("size", size, SHARES)
    return findings(
        study, _setups_of(study, as_rules(rules), strategies, seed, SHARES[size]), played
    )


def setups_for(
    rules: Rules, strategies: PlayersLike, seed: int, share: float, threads: int | None = None
) -> list[Setup]:
    """Return a setup for each different strategy, or raise if one cannot play these rules."""
    if (
        isinstance(strategies, Mapping)
        and not describes_one(strategies)
        and holds_counts(strategies)
    ):
        raise ValueError("each strategy of a study fills a whole table, so give no counts")
    seed, players = checked_seed(seed), {str(player): player for player in read_players(strategies)}
    if not players:
        raise ValueError("a study takes one or more strategies")
    setups = [
        Setup(rules=rules, strategy=player, seed=seed, share=share, threads=threads)
        for player in players.values()
    ]
    for setup in setups:
        setup.settings()
    return setups


def pieces(study: str, setups: list[Setup], only: Iterable[str] = ()) -> list[tuple[str, Setup]]:
    """List each table's name with each setup that it is made for."""
    parts = _MODULES[study].PARTS
    anyone = [replace(setups[0], strategy=Player("greedy"))]
    return [
        (name, replace(setup))  # a copy, to note what its table leaves out
        for name in only or parts
        for setup in (setups if parts[name].by_strategy else anyone)
    ]


def played(study: str, name: str, setup: Setup) -> pd.DataFrame | str:
    """Return a table, or the reason that there is none."""
    part = _MODULES[study].PARTS[name]
    try:
        table = part.make(setup)
    except DoesNotApply as reason:
        return str(reason)
    return table.assign(strategy=str(setup.strategy)) if part.by_strategy else table


def findings(study: str, setups: list[Setup], fetch: Fetch, only: Iterable[str] = ()) -> Findings:
    made: dict[str, list[pd.DataFrame]] = {}
    left_out: dict[str, list[str]] = {}
    skipped = {}
    for name, setup in pieces(study, setups, only):
        table = fetch(study, name, setup)
        if setup.left_out:
            left_out.setdefault(name, []).extend(setup.left_out)
        if isinstance(table, str):
            skipped[name] = table
        else:
            made.setdefault(name, []).append(table)
    tables = {name: pd.concat(each, ignore_index=True) for name, each in made.items()}
    first, labels = setups[0], tuple(str(setup.strategy) for setup in setups)
    missing = {name: reason for name, reason in skipped.items() if name not in tables}
    players = tuple(setup.strategy for setup in setups)
    return Findings(
        first.rules, labels, first.seed, tables, first.share, missing, left_out, players
    )


def _setups_of(
    study: str, rules: Rules, strategies: PlayersLike | None, seed: int, share: float
) -> list[Setup]:
    if strategies is None:
        anyone = Setup(rules=rules, strategy=Player("greedy"), seed=SEED, share=share)
        strategies = [name for name in _MODULES[study].STRATEGIES if anyone.allows(strategies=name)]
    return setups_for(rules, strategies, seed, share)
