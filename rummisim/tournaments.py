"""Strategies against each other on the same deals, with the seats rotated."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from rummisim._analysis import experiments
from rummisim._analysis.tallies import Tally
from rummisim._cache_hook import experiment
from rummisim._checks import flag, whole_number
from rummisim._display import Displayed
from rummisim._games.settings import Settings, checked_seed, checked_settings
from rummisim.estimates import Estimate
from rummisim.rules import Rules, RulesLike, as_rules
from rummisim.simulation import play
from rummisim.strategies import Player, StrategyLike, as_player, as_players

MAX_STRATEGIES = 100
_COLUMNS = {"win_rate": "won", "score": "score"}
_MIXED = "the table"


@dataclass(frozen=True, repr=False, eq=False)
class Tournament(Displayed):
    """What `tournament` found. `estimates` has a row per statistic, strategy and opponent.

    Its column `fair` is the mean over all the seats of that table. For wins, that is 1 / players
    unless some games have no winner.
    """

    estimates: pd.DataFrame
    rules: Rules
    deals: int
    seed: int

    def win_rate(self, strategy: StrategyLike, against: StrategyLike | None = None) -> Estimate:
        """Return the share of games that one player of `strategy` wins."""
        return self._look_up("win_rate", strategy, against)

    def score(self, strategy: StrategyLike, against: StrategyLike | None = None) -> Estimate:
        """Return the mean score per game of one player of `strategy`."""
        return self._look_up("score", strategy, against)

    def _look_up(self, name: str, strategy: StrategyLike, against: StrategyLike | None) -> Estimate:
        opponent = None if against is None else self._label(against)
        return experiments.look_up(
            self.estimates, statistic=name, strategy=self._label(strategy), against=opponent
        )

    def _label(self, strategy: StrategyLike) -> str:
        labels = {*self.estimates["strategy"], *self.estimates["against"]}
        known = isinstance(strategy, str) and strategy in labels
        return str(strategy if known else as_player(strategy))

    def __repr__(self) -> str:
        def cells(name: str, spec: str) -> list[str]:
            rows = self.estimates[self.estimates["statistic"] == name].itertuples()
            return [f"{r.value:{spec}} ({r.low:{spec}} to {r.high:{spec}})" for r in rows]

        wins = self.estimates[self.estimates["statistic"] == "win_rate"]
        table = wins[["strategy", "against"]].assign(win_rate=cells("win_rate", ".1%"))
        fair = f"a fair win rate is {1 / self.rules.players:.1%}"
        if not np.allclose(wins["fair"], 1 / self.rules.players, rtol=0):
            fair = "some games have no winner, so the fair win rate is each table's own"
            table["fair"] = wins["fair"].map("{:.1%}".format)
        table["score"] = cells("score", "+.1f")
        return (
            f"{self.rules}; {self.deals:,} deals, each in every rotation; seed {self.seed}\n"
            f"95% intervals; {fair}{'; a lower score is better' * self.rules.lowest_wins}\n"
            f"{table.to_string(index=False)}"
        )


@experiment
def tournament(
    strategies: StrategyLike | Iterable[StrategyLike],
    *,
    against: StrategyLike | Iterable[StrategyLike] | None = None,
    mixed: bool = False,
    rules: RulesLike = "standard",
    deals: int = 2_000,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> Tournament:
    """Seat one player of each strategy at a table of each other strategy, or of each in `against`.

    With `mixed`, `strategies` has one entry per seat, and they all share one table. Every table
    plays the same deals, each once per rotation of the seats. The deal is the intervals' unit.

    >>> found = tournament(["greedy", "points"], deals=100, seed=1)
    >>> found.win_rate("points", against="greedy").n
    100
    """
    rules, seed = as_rules(rules), checked_seed(seed)
    experiments.check_rivals(rules, "a tournament")
    deals = whole_number("deals", deals, 1, experiments.MAX_DEALS)
    if flag("mixed", mixed) and against is not None:
        raise ValueError("a mixed table has no other opponents; leave out against")
    challengers, opponents = _sides(strategies, against)
    if mixed:
        lineups = {(str(player), _MIXED): challengers for player in challengers}
    else:
        lineups = _pairings(challengers, opponents, rules.players)
    if len({label for pair in lineups for label in pair} - {_MIXED}) < 2:
        raise ValueError("a tournament needs at least two different strategies")

    tables: dict[tuple[str, ...], _Table] = {}
    seated = {}
    for pair, lineup in lineups.items():
        settings = checked_settings(
            rules=rules, strategies=lineup, seed=seed, rotate=True, deal=None
        )
        # With two players, a against b and b against a are one table.
        seated[pair] = tables.setdefault(tuple(sorted(map(str, lineup))), _Table(settings))
    games = deals * sum(len(table.seatings) for table in tables.values())
    with experiments.progress_bar(games, progress) as bar:
        batch = range(0)
        while batch := experiments.next_batch(batch.stop, deals):
            for table in tables.values():
                table.play(batch, threads, bar)
    rows = (table.row(name, *pair) for name in _COLUMNS for pair, table in seated.items())
    return Tournament(experiments.tidy(rows), rules, deals, seed)


class _Table:
    def __init__(self, settings: Settings) -> None:
        self._settings, self.seatings = settings, experiments.rotations(settings)
        self._tallies = {(name, str(p)): Tally() for name in _COLUMNS for p in settings.lineup}
        self._all_seats = {name: Tally() for name in _COLUMNS}

    def play(self, deals: range, threads: int | None, bar: Any) -> None:
        played = []
        for seating in self.seatings:
            played.append(play(seating, deals, threads=threads, progress=False))
            bar.update(len(deals))
        seated = np.array([str(player) for each in self.seatings for player in each.lineup])
        for name, column in _COLUMNS.items():
            values = np.hstack([experiments.by_seat(results, column) for results in played])
            self._all_seats[name].add(values)
            for label in dict.fromkeys(seated):
                self._tallies[name, label].add(values[:, seated == label])

    def row(self, name: str, strategy: str, against: str) -> dict[str, object]:
        lowest_wins = self._settings.rules.lowest_wins
        return {
            "statistic": name,
            "strategy": strategy,
            "against": against,
            **asdict(self._tallies[name, strategy].estimate()),
            "fair": self._all_seats[name].value,
            **({"lower_is_better": name == "score"} if lowest_wins else {}),
            **experiments.provenance(self._settings),
        }


def _sides(
    strategies: StrategyLike | Iterable[StrategyLike],
    against: StrategyLike | Iterable[StrategyLike] | None,
) -> tuple[tuple[Player, ...], tuple[Player, ...]]:
    """Return challengers and opponents, labelled together so that no two bots share a label."""
    challengers = _listed(strategies)
    opponents = challengers if against is None else _listed(against)
    for side in (challengers, opponents):
        whole_number("the number of strategies", len(side), 1, MAX_STRATEGIES)
    players = as_players([*challengers, *opponents])
    return players[: len(challengers)], players[len(challengers) :]


def _listed(strategies: StrategyLike | Iterable[StrategyLike]) -> list[StrategyLike]:
    if isinstance(strategies, str) or not isinstance(strategies, Iterable):
        return [strategies]
    return list(strategies)


def _pairings(
    challengers: tuple[Player, ...], opponents: tuple[Player, ...], seats: int
) -> dict[tuple[str, str], tuple[Player, ...]]:
    return {
        (str(challenger), str(opponent)): (challenger, *[opponent] * (seats - 1))
        for challenger in challengers
        for opponent in opponents
        if challenger != opponent
    }
