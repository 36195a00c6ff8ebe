"""Strategies against each other on the same deals, with the seats rotated."""

import itertools
from concurrent.futures import Executor
from dataclasses import asdict, dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from rummisim._base.cache_hook import experiment
from rummisim._base.checks import flag, whole_number
from rummisim._base.slow_types import Axes
from rummisim._base.words import column_in_words
from rummisim.estimates import Estimate, Floats, Tally
from rummisim.estimates.tidy import html_of
from rummisim.experiments import shared
from rummisim.games import strategies
from rummisim.games.families import checked_settings
from rummisim.games.run_settings import Settings, checked_seed
from rummisim.games.strategies import Player, PlayerLike, PlayersLike, listed_players, read_players
from rummisim.rules import Rules, RulesLike, as_rules
from rummisim.runs.results import Results
from rummisim.runs.sources import warn_of_fallbacks
from rummisim.runs.tasks import Workforce

MAX_STRATEGIES = 100
_COLUMNS = {"win_rate": "won", "score": "score"}
_MIXED = "the table"
_Side = tuple[Player, ...]


@dataclass(frozen=True, repr=False, eq=False)
class Tournament:
    """What `tournament` found.

    Attributes
    ----------
    estimates : DataFrame
        A row per statistic, strategy and opponent. Its column `fair` is the mean over all the seats
        of that table. For wins, that is 1 / players, or twice that with partners, unless some
        games have no winner.
    rules : Rules
        The rules of every game.
    deals : int
        How many deals each table played, each in every rotation.
    seed : int
        The seed of those deals.
    """

    estimates: pd.DataFrame
    rules: Rules
    deals: int
    seed: int

    def win_rate(self, strategy: PlayerLike, against: PlayerLike | None = None) -> Estimate:
        """Return the share of games that one player of `strategy` wins.

        Parameters
        ----------
        strategy, against : strategy, Player or label
            The one player, and those in the other seats, who may be left out if there is no choice.
        """
        return self._look_up("win_rate", strategy, against)

    def score(self, strategy: PlayerLike, against: PlayerLike | None = None) -> Estimate:
        """Return the mean score per game of one player of `strategy`.

        Parameters
        ----------
        strategy, against : strategy, Player or label
            The one player, and those in the other seats, who may be left out if there is no choice.
        """
        return self._look_up("score", strategy, against)

    def _look_up(self, name: str, strategy: PlayerLike, against: PlayerLike | None) -> Estimate:
        opponent = None if against is None else self._label(against)
        return shared.look_up(
            self.estimates, statistic=name, strategy=self._label(strategy), against=opponent
        )

    def _label(self, strategy: PlayerLike) -> str:
        labels = {*self.estimates["strategy"], *self.estimates["against"]}
        known = isinstance(strategy, str) and strategy in labels
        return str(strategy if known else strategies.one_player(strategy))

    def plot(self, statistic: str | None = None, **options: Any) -> Axes:
        """Draw each strategy against each opponent as a heat map, and return the axes.

        Parameters
        ----------
        statistic
            ``"win_rate"``, which is the default, or ``"score"``.
        **options
            Passed to `rummisim.plots.tournament`, such as `title` and `ax`.
        """
        from rummisim import plots

        return plots.tournament(self, statistic=statistic or "win_rate", **options)

    def _repr_html_(self) -> str:
        html = f"<p>{escape('. '.join(repr(self).splitlines()[:2]))}</p>"
        for name, rows in self.estimates.groupby("statistic", sort=False):
            better = " (lower is better)" * (self.rules.lowest_wins and name == "score")
            title = f"{column_in_words(name)}{better} against each column"
            html += html_of(rows, "strategy", "against", title)
        return html

    def __repr__(self) -> str:
        def cells(name: str, spec: str) -> list[str]:
            rows = self.estimates[self.estimates["statistic"] == name].itertuples()
            return [f"{r.value:{spec}} ({r.low:{spec}} to {r.high:{spec}})" for r in rows]

        wins = self.estimates[self.estimates["statistic"] == "win_rate"]
        table = wins[["strategy", "against"]].assign(win_rate=cells("win_rate", ".1%"))
        fair = f"a fair win rate is {1 / self.rules.sides:.1%}"
        if not np.allclose(wins["fair"], 1 / self.rules.sides, rtol=0):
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
    strategies: PlayersLike,
    *,
    against: PlayersLike | None = None,
    mixed: bool = False,
    rules: RulesLike = "standard",
    deals: int = 2_000,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    executor: Executor | None = None,
) -> Tournament:
    """Seat one player of each strategy at a table of each other strategy, or of each in `against`.

    Every table plays the same deals, each once per rotation of the seats. The deal is the unit of
    the intervals.

    Parameters
    ----------
    strategies : strategy, Player, list, or dict from names
        The challengers.
    against : the same, optional
        Who fills the other seats. By default, each other challenger in turn.
    mixed : bool
        Whether `strategies` has one entry per seat, who all share one table.
    deals : int
        How many deals each table plays.
    rules, seed, threads, progress, executor
        As in `simulate`.

    Examples
    --------
    >>> found = tournament(["greedy", "points"], deals=100, seed=1)
    >>> found.win_rate("points", against="greedy").n
    100
    """
    rules, seed = as_rules(rules), checked_seed(seed)
    shared.check_rivals(rules, "a tournament")
    deals = whole_number("deals", deals, 1, shared.MAX_DEALS)
    if flag("mixed", mixed) and against is not None:
        raise ValueError("a mixed table has no other opponents; leave out against")
    if not mixed:  # the order of the challengers decides no game
        strategies, against = _ordered(strategies), _ordered(against)
    challengers, opponents = _sides(strategies, against)
    if mixed:
        lineups = {(str(player), _MIXED): challengers for player in challengers}
    else:
        lineups = {
            (str(challenger), str(opponent)): (challenger, *[opponent] * (rules.players - 1))
            for challenger, opponent in itertools.product(challengers, opponents)
            if str(challenger) != str(opponent)
        }
    if len({label for pair in lineups for label in pair} - {_MIXED}) < 2:
        raise ValueError("a tournament needs at least two different strategies")

    tables: dict[tuple[str, ...], _Table] = {}
    seated = {}
    for pair, lineup in lineups.items():
        settings = checked_settings(rules, lineup, seed)
        # With two players, a against b and b against a are one table.
        seated[pair] = tables.setdefault(tuple(sorted(map(str, lineup))), _Table(settings))
    workforce, played = Workforce(threads, executor, progress), list(tables.values())
    seatings, batch = [table.seatings for table in played], range(0)
    with workforce.showing(deals * sum(map(len, seatings))):
        while batch := shared.next_batch(batch.stop, deals):
            shared.play_seatings(
                seatings, batch, _read, lambda table, read: played[table].add(read), workforce
            )
    warn_of_fallbacks(workforce.fallbacks)
    rows = (table.row(name, *pair) for name in _COLUMNS for pair, table in seated.items())
    return Tournament(shared.tidy(rows), rules, deals, seed)


def _read(table: int, results: Results) -> dict[str, Floats]:
    return {name: shared.by_seat(results, column) for name, column in _COLUMNS.items()}


class _Table:
    def __init__(self, settings: Settings) -> None:
        self._settings, self.seatings = settings, shared.rotations(settings)
        self._tallies = {(name, label): Tally() for name in _COLUMNS for label in settings.labels()}
        self._all_seats = {name: Tally() for name in _COLUMNS}

    def add(self, by_seating: list[dict[str, Floats]]) -> None:
        seated = np.array([label for each in self.seatings for label in each.labels()])
        for name in _COLUMNS:
            values = np.hstack([read[name] for read in by_seating])
            self._all_seats[name].add(values)
            for label in dict.fromkeys(seated):
                self._tallies[name, label].add(values[:, seated == label])

    def row(self, name: str, strategy: str, against: str) -> dict[str, object]:
        return {
            "statistic": name,
            "strategy": strategy,
            "against": against,
            **asdict(self._tallies[name, strategy].estimate()),
            "fair": self._all_seats[name].value,
            **({"lower_is_better": name == "score"} if self._settings.rules.lowest_wins else {}),
            **shared.provenance(self._settings),
        }


def _ordered(side: Any) -> Any:
    return sorted(side, key=str) if isinstance(side, set | frozenset) else side


def _sides(strategies: PlayersLike, against: PlayersLike | None) -> tuple[_Side, _Side]:
    """Return challengers and opponents, labelled together so that no two bots share a label."""
    challengers = listed_players(strategies)
    opponents = challengers if against is None else listed_players(against)
    for side in (challengers, opponents):
        whole_number("the number of strategies", len(side), 1, MAX_STRATEGIES)
    players = read_players([*challengers, *opponents])
    return players[: len(challengers)], players[len(challengers) :]
