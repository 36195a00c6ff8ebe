"""Matches: several games with cumulative scores."""

import itertools
import math
from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rummisim._base.cache_hook import experiment
from rummisim._base.checks import one_of, whole_number
from rummisim._base.slow_types import Axes
from rummisim.estimates import clustered_mean
from rummisim.estimates.tidy import html_of, rows_of
from rummisim.experiments import shared
from rummisim.games.families import checked_settings
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import PlayersLike
from rummisim.rules import RulesLike, traits_of
from rummisim.runs.dispatch import dispatch
from rummisim.runs.frames import wins_by_seat
from rummisim.runs.sources import warn_of_fallbacks
from rummisim.runs.tasks import Games, Played, Workforce

Integers = NDArray[np.int64]

MAX_MATCHES, MAX_GAMES = 2_000_000, 1000
# Game g of match m has index m + g * _STRIDE. The stride is 1 modulo every table size, so the
# usual rotation moves the start one seat with each game, and the first start with each match.
_STRIDE = math.lcm(*range(2, 9)) * 10**6 + 1
_COLUMNS = {"win_rate": "won", "rank": "rank", "score": "score", "wins": "wins", "games": "games"}
OKEY_START, OKEY_DEALS = 20, 100


@dataclass(frozen=True, repr=False, eq=False)
class Matches:
    """What `match` found.

    Attributes
    ----------
    players : DataFrame
        A row per match and player. `player` is the place in the list of strategies, and `seat` the
        seat in the first game. `score` and `wins` are totals over the games. `won` is 1 for the
        winner, split between joint winners. In Okey, `score` includes the 20 points that everyone
        starts with, and the column `games` has how many games the match took.
    games : int
        The games in a match, or in Okey the most that it may take.
    """

    players: pd.DataFrame
    games: int
    _settings: Settings = field(repr=False)

    @property
    def seed(self) -> int:
        """The seed of the games."""
        return self._settings.seed

    def summary(self, *, by: str = "strategy") -> pd.DataFrame:
        """Estimate win rate, rank, score and wins per match.

        Parameters
        ----------
        by : {"strategy", "player", "seat"}
            The column of `players` by which to group.
        """
        by = one_of("grouping", by, ("strategy", "player", "seat"))
        groups, shape = self.players[by], (-1, self._settings.rules.players)
        labels = groups.cat.categories if by == "strategy" else range(shape[1])
        source = shared.provenance(self._settings)
        rows = []
        for (name, column), label in itertools.product(_COLUMNS.items(), labels):
            if column in self.players:
                values = self.players[column].where(groups == label).to_numpy().reshape(shape)
                found = clustered_mean(values)
                rows.append({"statistic": name, by: label, **asdict(found), **source})
        return shared.tidy(rows)

    def plot(self, statistic: str | None = None, *, by: str | None = None, **options: Any) -> Axes:
        """Draw one statistic of `summary` with its 95% intervals, and return the axes.

        Parameters
        ----------
        statistic, **options
            As for `Comparison.plot`.
        by
            As for `summary`; by default the strategies if they differ, and otherwise the seats.
        """
        from rummisim.plots._curves import named

        if by is None:
            by = "strategy" if self.summary()["strategy"].nunique() > 1 else "seat"
        return named(rows_of(self.summary(by=by), statistic), by, **options)

    def _repr_html_(self) -> str:
        return html_of(self.summary(), "strategy", "statistic", repr(self).splitlines()[0])

    def __repr__(self) -> str:
        rules = self._settings.rules
        length = f"{'up to ' * ('games' in self.players)}{self.games} game{'s' * (self.games > 1)}"
        return (
            f"{len(self.players) // rules.players:,} matches of {length}; {rules}; "
            f"seed {self.seed}; 95% intervals{'; a lower score is better' * rules.lowest_wins}\n"
            f"{shared.as_text(self.summary())}"
        )


@experiment
def match(
    matches: int,
    *,
    games: int | None = None,
    rules: RulesLike = "standard",
    strategies: PlayersLike = "greedy",
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    executor: Executor | None = None,
) -> Matches:
    """Play `matches` matches of `games` games each, by default as many games as players.

    Scores add up, the start moves one seat with each game, and the players take turns to start a
    match. Ranks follow `rules.match_rank` and `rules.lowest_wins`, and ties share the better rank.

    Parameters
    ----------
    matches : int
        How many matches to play.
    games : int, optional
        The games in a match. In Okey everyone starts at 20, and a match ends once a deal leaves
        someone at 0 or less, or else after this many deals, by default 100.
    rules, strategies, seed, threads, progress, executor
        As in `simulate`.

    Examples
    --------
    >>> played = match(10, games=3, seed=1)
    >>> len(played.players), int(played.players["wins"].sum())
    (40, 30)
    """
    settings = checked_settings(rules, strategies, seed)
    matches, seats = whole_number("matches", matches, 1, MAX_MATCHES), settings.rules.players
    counts_down = traits_of(settings.rules).counts_down
    if games is None:
        games = OKEY_DEALS if counts_down else seats
    games = whole_number("games", games, 1, MAX_GAMES)
    scores = np.full((matches, seats), OKEY_START * counts_down, np.int64)
    wins, lengths = np.zeros_like(scores), np.zeros(matches, np.int64)
    workforce, live = Workforce(threads, executor, progress), np.arange(matches)
    # An Okey match may end after any game. The others' games can all be played at once.
    stages = [range(game, game + 1) for game in range(games)] if counts_down else [range(games)]
    with workforce.showing(None if counts_down else matches * games):
        for stage in stages:
            _play(settings, _Stage(live, stage), scores, wins, workforce)
            lengths[live] += len(stage)
            if not len(live := live[scores[live].min(axis=1) > 0]):
                break
    warn_of_fallbacks(workforce.fallbacks)
    table = _table(settings, scores, wins)
    if counts_down:
        table["games"] = lengths.repeat(seats)
    return Matches(table, games, settings)


class _Stage:
    """Some games of some matches, numbered so that the engine can play long rows of them."""

    def __init__(self, matches: Integers, games: range) -> None:
        # Matches are kept as spans without gaps, which are small to send to a worker.
        starts = np.flatnonzero(np.diff(matches, prepend=-2) != 1)
        self._places, self._firsts = np.append(starts, len(matches)), matches[starts]
        self._matches, self._games = len(matches), games
        self._match_by_match = len(starts) == 1 and len(games) > len(matches)
        self.numbers = range(len(matches) * len(games))

    def locate(self, numbers: range) -> tuple[Integers, Integers]:
        """Return the match of each numbered game, and which game of the match it is."""
        given = np.arange(numbers.start, numbers.stop)
        if self._match_by_match:
            place, game = np.divmod(given, len(self._games))
        else:
            game, place = np.divmod(given, self._matches)
        span = self._places.searchsorted(place, side="right") - 1
        return self._firsts[span] + place - self._places[span], self._games.start + game

    def __call__(self, numbers: range) -> Iterator[range]:
        """Yield the indices of these games."""
        match, game = self.locate(numbers)
        indices, step = match + game * _STRIDE, _STRIDE if self._match_by_match else 1
        ends = [*(np.flatnonzero(np.diff(indices) != step) + 1).tolist(), len(indices)]
        for start, end in itertools.pairwise([0, *ends]):
            yield range(indices[start], indices[end - 1] + 1, step)


def _play(
    settings: Settings, stage: _Stage, scores: Integers, wins: Integers, workforce: Workforce
) -> None:
    """Add a stage's scores and wins by match and player."""
    seats = settings.rules.players

    def take(_: int, played: Played) -> None:
        match, game = stage.locate(played.indices)
        cells = match[:, None] * seats + (np.arange(seats) + (match + game)[:, None]) % seats
        won = wins_by_seat(played.games["winner"], settings.rules)
        for totals, more in ((scores, played.players["score"]), (wins, won)):
            np.add.at(totals.reshape(-1), cells.ravel(), more.astype(np.int64).ravel())
        if "fallbacks" in (played.games.dtype.names or ()):
            workforce.fallbacks += int(played.games["fallbacks"].sum())

    dispatch([Games(settings, numbering=stage)], [(0, stage.numbers)], take, workforce)


def _table(settings: Settings, scores: Integers, wins: Integers) -> pd.DataFrame:
    matches, players = scores.shape
    merit = -scores if settings.rules.lowest_wins else scores
    if settings.rules.match_rank == "wins":
        merit = merit + wins * (np.ptp(scores) + 1)
    ranks = 1 + (merit[:, None, :] > merit[:, :, None]).sum(axis=2)
    seats = (np.arange(players) - np.arange(matches)[:, None]) % players
    codes, labels = pd.factorize(pd.Series(settings.labels()))
    columns = {
        "match": np.arange(matches).repeat(players),
        "player": np.tile(np.arange(players, dtype=np.int32), matches),
        "seat": seats.astype(np.int32).ravel(),
        "strategy": pd.Categorical.from_codes(np.tile(codes, matches), labels),
        "score": scores.ravel(),
        "wins": wins.ravel(),
        "rank": ranks.astype(np.int32).ravel(),
        "won": ((ranks == 1) / (ranks == 1).sum(axis=1, keepdims=True)).ravel(),
    }
    return pd.DataFrame(columns, copy=False)
