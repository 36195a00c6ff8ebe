"""Ready-made experiments for any rules, as tidy tables. `rummisim.report` draws them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, cast

import pandas as pd

from rummisim._base.checks import one_of, quoted
from rummisim.estimates import Estimate
from rummisim.experiments.shared import look_up
from rummisim.games.run_settings import checked_seed
from rummisim.games.strategies import Player, PlayersLike, describes_one, holds_counts, read_players
from rummisim.rules import Rules, RulesLike, as_rules, traits_of
from rummisim.studies._tables import PARTS, WITHOUT_PLAYERS, DoesNotApply, Setup

__all__ = ["STUDIES", "Findings", "run"]
STUDIES = tuple(PARTS)
SEED = 1
SHARES = {"tiny": 1 / 1000, "quick": 1 / 10, "full": 1.0}  # of the full size


@dataclass(frozen=True, repr=False, eq=False)
class Findings(Mapping[str, pd.DataFrame]):
    """A study's tidy tables by name. Its text says what they rest on.

    Attributes
    ----------
    rules, seed
        What the study was run with.
    skipped
        For each table that these rules do not have, the reason.
    left_out
        For each table that lacks rows because a bot failed under their rules, the reasons.
    """

    rules: Rules
    _players: tuple[Player, ...]
    seed: int
    _share: float
    _tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    left_out: dict[str, list[str]] = field(default_factory=dict)

    @property
    def strategies(self) -> tuple[str, ...]:
        """The label of each player that filled a table."""
        return tuple(map(str, self._players))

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
    strategies
        One or more; each fills a whole table in turn. The default is that of `report`.
    rules, seed, size
        As in `report`.
    """
    study = one_of("study", study, STUDIES)
    return findings(study, PARTS[study], setups_for(rules, strategies, seed, size))


def setups_for(
    rules: RulesLike,
    strategies: PlayersLike | None,
    seed: int,
    size: str,
    threads: int | None = None,
) -> list[Setup]:
    """Return a setup for each different strategy, or raise if one cannot play these rules."""
    rules, share = as_rules(rules), SHARES[one_of("size", size, SHARES)]
    if strategies is None:
        strategies = "family" if traits_of(rules).has_table else "greedy"
    is_dict = isinstance(strategies, Mapping) and not describes_one(strategies)
    if is_dict and holds_counts(cast(Mapping[Any, Any], strategies)):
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


def findings(
    study: str, names: Iterable[str], setups: list[Setup], done: Callable[[], object] = lambda: None
) -> Findings:
    """Make some of a study's tables, with the rows of each setup that can have them."""
    first, players = setups[0], tuple(setup.strategy for setup in setups)
    found = Findings(first.rules, players, first.seed, first.share)
    for name in names:
        make, rows = PARTS[study][name], []
        needs_players = name not in WITHOUT_PLAYERS
        for setup in setups if needs_players else [replace(first, strategy=Player("greedy"))]:
            try:
                table = make(setup)
            except DoesNotApply as reason:
                found.skipped[name] = str(reason)
            else:
                rows.append(table.assign(strategy=str(setup.strategy)) if needs_players else table)
            while setup.left_out:
                found.left_out.setdefault(name, []).append(setup.left_out.pop(0))
            done()
        if rows:
            found._tables[name] = pd.concat(rows, ignore_index=True)
            found.skipped.pop(name, None)
    return found
