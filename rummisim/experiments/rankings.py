"""Who is best, and how sure that is, from a score sheet or a tournament."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.linalg import solve_triangular
from scipy.optimize import minimize
from scipy.sparse.csgraph import connected_components
from scipy.special import logsumexp, softmax

from rummisim._base.slow_types import Axes
from rummisim._base.words import Numbers, printable
from rummisim.estimates import UPPER_TAIL, Floats, tidy
from rummisim.estimates.tidy import Sheet, Tabled
from rummisim.experiments.tournaments import Tournament
from rummisim.records.score_sheets import read_sheet

Tables = Mapping[tuple[int, ...], float]  # how many games each company of players had

# The greatest leaves room for a bot that never wins.
_SPREADS = (0.25, 0.5, 1.0, 2.0, 4.0)
_DRAWS = 10_000


class _Played(NamedTuple):
    """Some games of one company, and each player's wins in them."""

    players: tuple[str, ...]
    games: float
    wins: dict[str, float]


@dataclass(frozen=True, repr=False, eq=False)
class Ratings(Tabled):
    """What `ratings` found.

    Attributes
    ----------
    estimates : DataFrame
        A row for each `player`, best first. `value` is in fair shares: the games that the player
        would win among average rivals, over those that luck alone would give. Its 95% interval is
        from `low` to `high`. The player had `n` games and `wins` wins, and `best` is the chance of
        being the strongest of all.
    games : int
        How many games were read.
    seats : int
        The commonest size of a table, for which the values are given.
    reading : str
        How the scores were read.
    groups : int
        How many groups the players fall into that are linked by no game. With more than one, the
        groups are taken to be equally strong.
    """

    estimates: pd.DataFrame
    games: int
    seats: int
    reading: str
    groups: int = 1

    def plot(self, **options: Any) -> Axes:
        """Draw each player's fair shares with their interval, and return the axes.

        Only the 60 best players are drawn.

        Parameters
        ----------
        **options
            Passed to `rummisim.plots.dots`, such as `title` and `ax`.
        """
        from rummisim import plots

        shown = self.estimates.head(tidy.MAX_LABELS)
        leader = self.estimates.loc[self.estimates["best"].idxmax()]
        usual: dict[str, Any] = {
            "fair": 1,
            "names": {name: name for name in shown["player"]},
            "title": f"{leader['player']} is the best, with a chance of {_chance(leader['best'])}",
            "xlabel": f"Fair shares of the wins, at a table of {self.seats}",
        }
        return plots.dots(shown, y="player", **usual | options)

    def _sheets(self) -> Iterator[Sheet]:
        rows = [
            [
                printable(row.player),
                *(f"{row.value:.2f}", f"{row.low:.2f} to {row.high:.2f}", _chance(row.best)),
                *(f"{row.wins:,.0f}", f"{row.n:,}"),
            ]
            for row in self.estimates.itertuples()
        ]
        note = (
            f"{self.games:,} game{'s' * (self.games != 1)} ({self.reading}). An average player has "
            f"1 fair share of the wins at a table of {self.seats}."
        )
        if self.groups > 1:
            note += f" No game links the {self.groups} groups of players, which count as equal."
        headings = ["Player", "Fair shares", "95% interval", "Best", "Wins", "Games"]
        yield Sheet(headings, rows, note=note)


def ratings(
    scores: Any, *, winner: str | None = None, running: bool | None = None, tab: str | None = None
) -> Ratings:
    """Say who is best and how sure that is, allowing for each table's size and company.

    Only who won each game counts. A sheet that could be read in two ways raises ValueError, and
    the options settle it.

    Parameters
    ----------
    scores
        A `Tournament`, or a score sheet: a DataFrame, a CSV file or an .xlsx file. A sheet has a
        row for each game and a column for each player, or else the columns game, player and score.
        The limits are 10 MB, a million cells, 200 players, and 16 at a table.
    winner
        Whether the "highest" or the "lowest" score wins a game. By default the scores show it.
    running
        Whether the scores are running totals. By default the scores show it.
    tab
        The name of the tab that holds the games, in an Excel file that has several.

    Examples
    --------
    >>> sheet = pd.DataFrame({"Ann": [31, 12, -8], "Bob": [-20, -5, 30], "Cy": [-11, -7, -22]})
    >>> ratings(sheet).estimates[["player", "wins", "n"]]
      player  wins  n
    0    Ann   2.0  3
    1    Bob   1.0  3
    2     Cy   0.0  3
    """
    if isinstance(scores, Tournament):
        if (winner, running, tab) != (None, None, None):
            raise ValueError("winner, running and tab apply to a score sheet, not to a tournament")
        return _rated(_tables_of(scores), f"{scores.rules}; seed {scores.seed}")
    sheet = read_sheet(scores, winner=winner, running=running, tab=tab)
    played = []
    for game in sheet.games:
        winners = Counter(game.players[place] for place in game.winners)
        shares = {name: count / winners.total() for name, count in winners.items()}
        played.append(_Played(game.players, 1, shares))
    return _rated(played, sheet.reading)


def _tables_of(tournament: Tournament) -> Iterator[_Played]:
    rules, rows = tournament.rules, tournament.estimates
    if rules.partners:
        raise ValueError("ratings are of single players, and in this tournament they have partners")
    rows = rows[rows["statistic"] == "win_rate"]
    labels = sorted({*rows["strategy"], *rows["against"]}, key=len, reverse=True)
    tables: dict[tuple[str, ...], _Played] = {}
    for row in rows.itertuples():
        lineup = tuple(re.findall(f"({'|'.join(map(re.escape, labels))})(?:, |$)", row.strategies))
        games = tournament.deals * len({lineup[n:] + lineup[:n] for n in range(len(lineup))})
        won = games * row.fair * rules.players  # fewer, where some games have no winner
        table = tables.setdefault(tuple(sorted(lineup)), _Played(lineup, won, {}))
        table.wins[row.strategy] = games * row.value * lineup.count(row.strategy)
        if row.against in lineup:
            table.wins[row.against] = won - table.wins[row.strategy]
    yield from tables.values()


def _rated(played: Iterable[_Played], reading: str) -> Ratings:
    played = [each for each in played if each.games]
    names = sorted({player for each in played for player in each.players})
    if len(names) < 2:
        raise ValueError("ratings need games that were won, among two different players or more")
    places = {name: place for place, name in enumerate(names)}
    tables: defaultdict[tuple[int, ...], float] = defaultdict(float)
    wins, games, met = np.zeros(len(names)), np.zeros(len(names)), np.zeros((len(names),) * 2)
    for each in played:
        tables[tuple(sorted(places[player] for player in each.players))] += each.games
        for player, count in each.wins.items():
            wins[places[player]] += count
    sizes = np.bincount([*map(len, tables)], [*tables.values()])
    for table, count in tables.items():
        games[[*table]] += count
        met[table[0], [*table]] = 1

    fits, seats = _fit_strengths(tables, wins), int(sizes.argmax())
    strengths = _draw_strengths(fits)
    value = np.median(_fair_shares(strengths, games, seats), axis=0)
    # A narrow prior keeps a lucky guest from the top, but would pull the intervals of a club's
    # best and worst in too far to hold.
    freer = _fair_shares(_draw_strengths([fit for fit in fits if fit.spread >= 1]), games, seats)
    low, high = np.quantile(freer, [1 - UPPER_TAIL, UPPER_TAIL], axis=0)
    low, high = np.minimum(low, value), np.maximum(high, value)
    best = np.bincount(strengths.argmax(axis=1), minlength=len(names)) / len(strengths)
    columns = {"player": names, "value": value, "low": low, "high": high}
    columns |= {"n": games.round().astype(int), "best": best, "wins": wins.round(6)}
    ranked = pd.DataFrame(columns).sort_values(
        "value", ascending=False, kind="stable", ignore_index=True
    )
    groups, _ = connected_components(met, directed=False)
    return Ratings(ranked, round(sizes.sum()), seats, reading, int(groups))


def _chance(share: float) -> str:
    """Keep a chance from being rounded into a certainty."""
    return Numbers(True, False).value(min(max(share, 1e-9), 1 - 1e-9))


# A player wins in proportion to their strength among those at the table. The logarithms of the
# strengths have a normal prior, whose spread is itself unknown. For each of a few spreads the
# posterior is taken as normal about its peak, and the spreads are weighed by their evidence.


class Fit(NamedTuple):
    """The posterior under one spread: its peak, the root of its precision, and its weight's log."""

    spread: float
    peak: Floats
    root: Floats
    evidence: float


def _fit_strengths(tables: Tables, wins: Floats) -> list[Fit]:
    width, games = max(map(len, tables)), np.array([*tables.values()])
    # An empty seat holds one more player, who has no strength.
    seats = np.array([[*table, *[len(wins)] * (width - len(table))] for table in tables])

    def cost(logs: Floats, spread: float) -> tuple[float, Floats]:
        """Return minus the logarithm of the posterior, and its gradient."""
        seated = np.append(logs, -np.inf)[seats]
        misfit = games @ logsumexp(seated, axis=1) - wins @ logs
        expected = games[:, None] * softmax(seated, axis=1)
        slope = np.bincount(seats.ravel(), expected.ravel())[: len(logs)] - wins
        return misfit + logs @ logs / (2 * spread**2), slope + logs / spread**2

    def curvature(logs: Floats, spread: float) -> Floats:
        chances, size = softmax(np.append(logs, -np.inf)[seats], axis=1), len(logs) + 1
        pairs = np.zeros(size * size)
        for players, own in zip(seats.T, chances.T, strict=True):
            both = (games * own)[:, None] * chances
            pairs += np.bincount((players[:, None] * size + seats).ravel(), both.ravel(), size**2)
        together = pairs.reshape(size, size)[:-1, :-1]
        return np.asarray(np.diag(together.sum(axis=1) + spread**-2) - together)

    peak, fits = np.zeros(len(wins)), []
    for spread in _SPREADS:
        found = minimize(cost, peak, (spread,), "trust-exact", jac=True, hess=curvature)
        peak = found.x
        root: NDArray[Any] = np.linalg.cholesky(curvature(peak, spread))
        fits.append(Fit(spread, peak, root, -found.fun - np.log(spread * root.diagonal()).sum()))
    return fits


def _draw_strengths(fits: Sequence[Fit]) -> Floats:
    """Return strengths by draw and player, drawn from the posterior. They are always the same."""
    random = np.random.default_rng(0)
    counts = np.ceil(_DRAWS * softmax([fit.evidence for fit in fits])).astype(int)
    draws = [
        fit.peak + solve_triangular(fit.root.T, random.standard_normal((len(fit.peak), count))).T
        for fit, count in zip(fits, counts, strict=True)
        if count > 1
    ]
    return np.asarray(softmax(np.vstack(draws), axis=1))


def _fair_shares(strengths: Floats, games: Floats, seats: int) -> Floats:
    """Return each player's wins over the fair share, among average rivals at a table of `seats`.

    The rivals' strength is the mean of the other players', weighted by their `games`.
    """
    weighted = strengths * games
    rivals = (weighted.sum(axis=-1, keepdims=True) - weighted) / (games.sum() - games)
    return np.asarray(seats * strengths / (strengths + (seats - 1) * rivals))
