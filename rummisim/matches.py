"""Matches: several games with cumulative scores."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rummisim._analysis import experiments
from rummisim._analysis.tallies import clustered_mean
from rummisim._cache_hook import experiment
from rummisim._checks import one_of, whole_number
from rummisim._display import Displayed
from rummisim._games.settings import Settings, checked_settings
from rummisim.rules import Rules, RulesLike
from rummisim.simulation import play
from rummisim.strategies import StrategyLike

Integers = NDArray[np.int64]

MAX_MATCHES, MAX_GAMES = 2_000_000, 1000
# Game g of match m has index m + g * _STRIDE. The stride is 1 modulo every table size, so the
# usual rotation moves the start one seat with each game, and the first start with each match.
_STRIDE = math.lcm(*range(2, 9)) * 10**6 + 1
_COLUMNS = {"win_rate": "won", "rank": "rank", "score": "score", "wins": "wins"}
OKEY_START, OKEY_DEALS = 20, 100
_CHEAP_GAP = 50  # finished matches that are quicker to play through than to start a new run after


@dataclass(frozen=True, repr=False, eq=False)
class Matches(Displayed):
    """What `match` found. `players` has a row per match and player.

    `player` is the place in the list of strategies, and `seat` the seat in the first game. `score`
    and `wins` are totals over the games. `won` is 1 for the winner, split between joint winners.

    An Okey match has no set length: there `games` is the most it may take, and the column `games`
    has what it took. Its `score` includes the 20 points that everyone starts with.
    """

    players: pd.DataFrame
    games: int
    _settings: Settings = field(repr=False)

    @property
    def seed(self) -> int:
        return self._settings.seed

    def summary(self, *, by: str = "strategy") -> pd.DataFrame:
        """Estimate win rate, rank, score and wins per match, by `strategy`, `player` or `seat`."""
        by = one_of("grouping", by, ("strategy", "player", "seat"))
        groups, shape = self.players[by], (-1, self._settings.rules.players)
        labels = groups.cat.categories if by == "strategy" else range(shape[1])
        source = experiments.provenance(self._settings)
        rows = []
        for name, column in (_COLUMNS | {"games": "games"}).items():
            if column not in self.players:
                continue
            for label in labels:
                values = self.players[column].where(groups == label).to_numpy().reshape(shape)
                found = clustered_mean(values)
                rows.append({"statistic": name, by: label, **asdict(found), **source})
        return experiments.tidy(rows)

    def __repr__(self) -> str:
        rules = self._settings.rules
        length = f"{'up to ' * ('games' in self.players)}{self.games} game{'s' * (self.games > 1)}"
        return (
            f"{len(self.players) // rules.players:,} matches of {length}; {rules}; "
            f"seed {self.seed}; 95% intervals{'; a lower score is better' * rules.lowest_wins}\n"
            f"{experiments.as_text(self.summary())}"
        )


@experiment
def match(
    matches: int,
    *,
    games: int | None = None,
    rules: RulesLike = "standard",
    strategies: StrategyLike | Iterable[StrategyLike] = "greedy",
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> Matches:
    """Play `matches` matches of `games` games each, by default as many games as players.

    Scores add up, the start moves one seat with each game, and the players take turns to start a
    match. Ranks follow `rules.match_rank` and `rules.lowest_wins`, and ties share the better rank.

    In Okey everyone starts at 20, and a match ends once a deal leaves someone at 0 or less, or else
    after `games` deals, by default 100.

    >>> played = match(10, games=3, seed=1)
    >>> len(played.players), int(played.players["wins"].sum())
    (40, 30)
    """
    settings = checked_settings(
        rules=rules, strategies=strategies, seed=seed, rotate=True, deal=None
    )
    matches, seats = whole_number("matches", matches, 1, MAX_MATCHES), settings.rules.players
    counts_down = settings.rules.game == "okey"
    if games is None:
        games = OKEY_DEALS if counts_down else seats
    games = whole_number("games", games, 1, MAX_GAMES)
    scores = np.full((matches, seats), OKEY_START * counts_down, np.int64)
    wins, lengths = np.zeros_like(scores), np.zeros(matches, np.int64)
    with experiments.progress_bar(None if counts_down else matches * games, progress) as bar:
        batch = range(0)
        while batch := experiments.next_batch(batch.stop, matches):
            live = np.arange(batch.start, batch.stop)
            for game in range(games):
                for rows in np.split(live, np.flatnonzero(np.diff(live) > _CHEAP_GAP) + 1):
                    scored, won = _play_game(settings, rows, game, threads)
                    scores[rows] += scored
                    wins[rows] += won
                lengths[live] += 1
                bar.update(len(live))
                if counts_down and not len(live := live[scores[live].min(axis=1) > 0]):
                    break
    table = _table(settings, scores, wins)
    if counts_down:
        table["games"] = lengths.repeat(seats)
    return Matches(table, games, settings)


def _play_game(
    settings: Settings, matches: Integers, game: int, threads: int | None
) -> list[Integers]:
    """Play one game of these matches, and return its scores and wins by match and player."""
    first, last = (int(each) + game * _STRIDE for each in matches[[0, -1]])
    results = play(settings, range(first, last + 1), threads=threads, progress=False)
    cells = (matches - matches[0])[:, None], _seats(matches + game, settings.rules.players)
    return [experiments.by_seat(results, name)[cells].astype(np.int64) for name in ("score", "won")]


def _seats(shifts: Integers, players: int) -> Integers:
    return (np.arange(players) - shifts[:, None]) % players


def _ranks(scores: Integers, wins: Integers, rules: Rules) -> Integers:
    merit = -scores if rules.lowest_wins else scores
    if rules.match_rank == "wins":
        merit = merit + wins * (np.ptp(scores) + 1)
    ranks: Integers = 1 + (merit[:, None, :] > merit[:, :, None]).sum(axis=2)
    return ranks


def _table(settings: Settings, scores: Integers, wins: Integers) -> pd.DataFrame:
    matches, players = scores.shape
    ranks, seats = _ranks(scores, wins, settings.rules), _seats(np.arange(matches), players)
    codes, labels = pd.factorize(pd.Series(map(str, settings.lineup)))
    columns = {
        "match": np.arange(matches).repeat(players),
        "player": np.tile(np.arange(players, dtype=np.int8), matches),
        "seat": seats.astype(np.int8).ravel(),
        "strategy": pd.Categorical.from_codes(np.tile(codes, matches), labels),
        "score": scores.ravel(),
        "wins": wins.ravel(),
        "rank": ranks.astype(np.int8).ravel(),
        "won": ((ranks == 1) / (ranks == 1).sum(axis=1, keepdims=True)).ravel(),
    }
    return pd.DataFrame(columns, copy=False)
