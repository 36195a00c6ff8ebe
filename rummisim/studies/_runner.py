"""Running a study at some size, or fetching its stored full-size tables."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import ModuleType

import pandas as pd

from rummisim._base.cache_hook import experiment
from rummisim._base.checks import one_of
from rummisim._base.files import as_path
from rummisim.estimates import Estimate
from rummisim.experiments.cache.entries import NotStored
from rummisim.experiments.cache.folders import Cache
from rummisim.experiments.shared import look_up
from rummisim.games.settings import checked_seed
from rummisim.games.strategies import StrategyLike, as_players
from rummisim.rules import Rules, RulesLike, as_rules
from rummisim.studies import (
    _how_to_play,
    _joker_value,
    _opening_odds,
    _player_count,
    _relatives,
    _validation,
    _variant_balance,
)
from rummisim.studies._parts import DoesNotApply, Setup

_MODULES: dict[str, ModuleType] = {
    "how_to_play": _how_to_play,
    "opening_odds": _opening_odds,
    "joker_value": _joker_value,
    "player_count": _player_count,
    "variant_balance": _variant_balance,
    "relatives": _relatives,
    "validation": _validation,
}
STUDIES = tuple(_MODULES)
SEED = 1
SHARES = {"tiny": 1 / 1000, "quick": 1 / 10, "full": 1.0}  # of the full size

Strategies = StrategyLike | Iterable[StrategyLike]
Fetch = Callable[[str, str, Setup], tuple[pd.DataFrame | str, bool]]


@dataclass(frozen=True, repr=False, eq=False)
class Findings(Mapping[str, pd.DataFrame]):
    """A study's tidy tables by name. Its text says what they rest on.

    Attributes
    ----------
    rules, strategies, seed
        What the study was run with.
    skipped
        For each table that these rules do not have, the reason.
    """

    rules: Rules
    strategies: tuple[str, ...]
    seed: int
    _tables: dict[str, pd.DataFrame]
    _stored: int
    _played: int
    _share: float
    skipped: dict[str, str] = field(default_factory=dict)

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
            raise ValueError(f"{len(rows)} rows of {table!r} have {labels}; exactly one must")
        exact = {"low": rows["value"], "high": rows["value"], "n": 0}
        return look_up(rows.assign(**exact) if list(rows.get("method", [])) == ["exact"] else rows)

    def __repr__(self) -> str:
        size = "full size" if self._share == 1 else f"{self._share * 100:g}% of full size"
        source = f"All tables were played just now, at {size}"
        if not self._played:
            source = "All tables are from the stored full-size run"
        elif self._stored:
            source = (
                f"{self._stored} tables are from the stored full-size run, and {self._played} "
                f"were played just now at {size}"
            )
        players = ", ".join(self.strategies)
        skipped = "".join(f" No {name}: {reason}" for name, reason in self.skipped.items())
        return f"Rules: {self.rules}. Players: {players}. Seed {self.seed}. {source}.{skipped}"


def run(
    study: str,
    *,
    rules: RulesLike = "standard",
    strategies: Strategies | None = None,
    seed: int = SEED,
    size: str = "stored",
    data: str | os.PathLike[str] = "data",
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
        ``"full"``, ``"quick"`` (a tenth) or ``"tiny"`` (a thousandth). With ``"stored"``, a table
        comes from `data` if its full-size run had the same rules, strategy and seed, and is
        otherwise played at the quick size.
    data
        The folder that ``python -m rummisim.studies`` filled. Nothing is written there.
    """
    study, size = one_of("study", study, STUDIES), one_of("size", size, ("stored", *SHARES))
    setups = _setups_of(study, as_rules(rules), strategies, seed, SHARES.get(size, SHARES["quick"]))

    def stored_or_played(study: str, name: str, setup: Setup) -> tuple[pd.DataFrame | str, bool]:
        try:
            with Cache(_folder(data, study), strict=True):
                return _stored_table(study, name, replace(setup, share=1.0)), True
        except NotStored:
            return played(study, name, setup)

    return findings(study, setups, stored_or_played if size == "stored" else played)


def rebuild(study: str, data: Path) -> Iterator[str]:
    """Store each full-size table of a study that is missing or outdated, reporting as it goes."""
    study = one_of("study", study, STUDIES)
    setups = _setups_of(study, Rules(), None, SEED, SHARES["full"])
    for name, setup in pieces(study, setups):
        start = time.perf_counter()
        with Cache(_folder(data, study), strict=False) as cache:
            _stored_table(study, name, setup)
        piece = f"{name} {setup.strategy}" if _MODULES[study].PARTS[name].by_strategy else name
        took = f"made {piece} in {time.perf_counter() - start:.0f} s"
        yield f"{study}: {took if cache.played else f'{piece} is up to date'}"


def setups_for(
    rules: Rules, strategies: Strategies, seed: int, share: float, threads: int | None = None
) -> list[Setup]:
    """Return a setup for each different strategy, or raise if one cannot play these rules."""
    seed, players = checked_seed(seed), {str(player): player for player in as_players(strategies)}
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
    anyone = [replace(setups[0], strategy="greedy")]
    return [
        (name, setup)
        for name in only or parts
        for setup in (setups if parts[name].by_strategy else anyone)
    ]


def played(study: str, name: str, setup: Setup) -> tuple[pd.DataFrame | str, bool]:
    """Return a table or the reason that there is none, and that it was not stored."""
    part = _MODULES[study].PARTS[name]
    try:
        table = part.make(setup)
    except DoesNotApply as reason:
        return str(reason), False
    return table.assign(strategy=str(setup.strategy)) if part.by_strategy else table, False


def findings(study: str, setups: list[Setup], fetch: Fetch, only: Iterable[str] = ()) -> Findings:
    made: dict[str, list[pd.DataFrame]] = {}
    skipped, sources = {}, []
    for name, setup in pieces(study, setups, only):
        table, is_stored = fetch(study, name, setup)
        sources.append(is_stored)
        if isinstance(table, str):
            skipped[name] = table
        else:
            made.setdefault(name, []).append(table)
    tables = {name: pd.concat(each, ignore_index=True) for name, each in made.items()}
    first, labels = setups[0], tuple(str(setup.strategy) for setup in setups)
    counts = sources.count(True), sources.count(False)
    missing = {name: reason for name, reason in skipped.items() if name not in tables}
    return Findings(first.rules, labels, first.seed, tables, *counts, first.share, missing)


@experiment
def _stored_table(study: str, name: str, setup: Setup) -> pd.DataFrame | str:
    return played(study, name, setup)[0]


def _folder(data: str | os.PathLike[str], study: str) -> Path:
    return as_path(data) / "studies" / study  # apart from the notebooks' caches, which get pruned


def _setups_of(
    study: str, rules: Rules, strategies: Strategies | None, seed: int, share: float
) -> list[Setup]:
    if strategies is None:
        anyone = Setup(rules=rules, strategy="greedy", seed=SEED, share=share)
        strategies = [name for name in _MODULES[study].STRATEGIES if anyone.allows(strategies=name)]
    return setups_for(rules, strategies, seed, share)
