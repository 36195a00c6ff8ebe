"""Measures of a game's balance, after the Ludii and TabletopGames systems.

A player's *standing*, taken before each move, is minus their rack size; in Okey, minus their
distance from a winning hand; in the dice game, their total so far. The metrics that use it need a
run with `record_turns=True`. Those about the winner leave out the games that nobody won. The game
is the unit of every interval.
"""

import math
import numbers
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rummisim import estimates
from rummisim._base.checks import flag, one_of, quoted
from rummisim.estimates import Estimate, clustered_mean, proportion
from rummisim.experiments.comparisons import compare
from rummisim.experiments.shared import by_seat, check_rivals
from rummisim.experiments.statistics import NOBODY, Standings, table_of, winners_of
from rummisim.games.run_settings import checked_seed
from rummisim.games.strategies import PlayersLike, read_players
from rummisim.rules import RulesLike, as_rules
from rummisim.runs.results import Results

__all__ = [
    "balance",
    "blocked",
    "comebacks",
    "completion",
    "decisiveness",
    "drama",
    "duration",
    "first_player_advantage",
    "lead_change",
    "skill_ladder",
]


def first_player_advantage(results: Results) -> Estimate:
    """Return seat 0's share of the wins. Fair is 1 / players, or twice that with partners.

    Parameters
    ----------
    results
        A run, from `simulate` or `load`.
    """
    return _share(_winning_sides(results) == 0)


def balance(results: Results) -> Estimate:
    """Return 1 - (highest - lowest seat's share of the wins), so 1 is even.

    Noise biases the value down, by about 1 / sqrt(games) in an even game. The interval allows for
    that: it holds for all pairs of seats at once (Bonferroni), and reaches 1 if no two differ.

    Parameters
    ----------
    results
        A run, from `simulate` or `load`.
    """
    gap = estimates.seat_gap(np.bincount(_winning_sides(results), minlength=results.rules.sides))
    return Estimate(1 - gap.value, 1 - gap.high, 1 - gap.low, gap.n)


def completion(results: Results) -> Estimate:
    """Return the share of games with a winner. A blocked game can have one; see `blocked`.

    Parameters
    ----------
    results
        A run, from `simulate` or `load`.
    """
    return _share(winners_of(results) != NOBODY)


def blocked(results: Results) -> Estimate:
    """Return the share of games that ended with nobody out.

    Parameters
    ----------
    results
        A run, from `simulate` or `load`.
    """
    return _share(table_of(results, "games")["blocked"].to_numpy())


def duration(results: Results, *, unit: str = "turns", quantile: float | None = None) -> Estimate:
    """Return the mean length of a game, or a quantile, in `turns` or in `rounds` of the table.

    A quantile's interval runs between two of the games' lengths. An end that the sample is too
    small to place is 0 or infinite.

    Parameters
    ----------
    results
        A run, from `simulate` or `load`.
    unit
        "turns", or "rounds", which is turns divided by the number of players.
    quantile
        Between 0 and 1, such as 0.5 for the median. None gives the mean.
    """
    turns = table_of(results, "games")["turns"].to_numpy(np.int64)
    per = results.rules.players if one_of("unit", unit, ("turns", "rounds")) == "rounds" else 1
    if quantile is None:
        return clustered_mean(turns / per)
    if not isinstance(quantile, numbers.Real) or not 0 < quantile < 1:
        raise ValueError(f"quantile must be between 0 and 1, got {quoted(quantile)}")
    found = estimates.quantile(np.bincount(turns), quantile)
    return Estimate(found.value / per, found.low / per, found.high / per, found.n)


def drama(results: Results, *, peak: bool = False) -> Estimate:
    """Return how far the winner's standing trailed the leader's: on average, or at the worst.

    Parameters
    ----------
    results
        A run made with `record_turns=True`. A standing is minus the rack's size; in Okey, minus the
        distance from a winning hand; at dice, the total so far.
    peak
        Whether to take each game's largest gap, instead of its mean gap.
    """
    return clustered_mean(Standings(results).drama(peak=flag("peak", peak)))


def lead_change(results: Results) -> Estimate:
    """Return the share of moves that face a new set of leaders, the first position included.

    Parameters
    ----------
    results
        A run made with `record_turns=True`. `drama` explains who leads.
    """
    return clustered_mean(Standings(results).lead_change())


def decisiveness(results: Results) -> Estimate:
    """Return the share of a game played before the winner passes the best any loser ever reaches.

    Low means decided early. A game in which that never happens counts as 1.

    Parameters
    ----------
    results
        A run made with `record_turns=True`. `drama` explains who leads.
    """
    return clustered_mean(Standings(results).decisiveness())


def comebacks(results: Results) -> Estimate:
    """Return the share of wins by a player who stood last, alone, when half the turns were over.

    Parameters
    ----------
    results
        A run made with `record_turns=True`. `drama` explains who leads.
    """
    return clustered_mean(Standings(results).comebacks())


def skill_ladder(
    strategies: PlayersLike,
    *,
    rules: RulesLike = "standard",
    deals: int = 2_000,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Seat one player of each strategy at a table of the one before it, with the seats rotated.

    Returns a tidy table of `win_rate` and mean `rank`, with the deal as the unit. The winner ranks
    first and the others by the better score; ties take the mean of their ranks.

    Parameters
    ----------
    strategies
        Two or more, from the weakest to the strongest.
    deals
        How many deals each pair of strategies plays.
    rules, seed, threads, progress
        As in `simulate`.
    """
    rungs, rules, seed = read_players(strategies), as_rules(rules), checked_seed(seed)
    if len(rungs) < 2 or any(lower == upper for lower, upper in pairwise(rungs)):
        raise ValueError("a ladder needs two or more strategies, each different from the last")
    check_rivals(rules, "a ladder")
    tables = []
    for lower, upper in pairwise(rungs):
        table = compare(
            {str(upper): [upper, *[lower] * (rules.players - 1)]},
            statistic={"win_rate": "won", "rank": partial(_rank, str(upper)), "fair": _even_wins},
            rules=rules,
            deals=deals,
            seed=seed,
            threads=threads,
            progress=progress,
        ).estimates.rename(columns={"arm": "strategy"})
        even_wins, table = table["value"].iloc[-1], table.iloc[:-1]
        table.insert(2, "against", str(lower))
        table.insert(7, "fair", [even_wins, (rules.players + 1) / 2])
        tables.append(table)
    return pd.concat(tables).sort_index(kind="stable").reset_index(drop=True)


def _rank(strategy: str, results: Results) -> pd.Series:
    scores = by_seat(results, "score") * (-1 if results.rules.lowest_wins else 1)
    merit = np.where(by_seat(results, "won"), math.inf, scores)
    ranks = pd.DataFrame(merit).rank(axis=1, ascending=False).to_numpy().ravel()
    return pd.Series(ranks).where(results.players["strategy"] == strategy)


def _even_wins(results: Results) -> pd.Series:
    return results.players["won"]


def _winning_sides(results: Results) -> NDArray[np.int64]:
    winners = winners_of(results)
    check_rivals(results.rules, "this metric")
    return np.extract(winners != NOBODY, winners) % results.rules.sides


def _share(happened: NDArray[np.bool_]) -> Estimate:
    return proportion(int(happened.sum()), len(happened))
