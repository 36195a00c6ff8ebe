"""How should you play? The ladder, single tactics, the expert's habits, and luck against skill.

The setup's strategies are the rivals against whom each tactic is tried. The ladder is fixed.
"""

import itertools
import math
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import bdtr, ndtri

from rummisim._analysis.experiments import by_seat
from rummisim._analysis.tallies import Floats, clustered_mean
from rummisim.comparisons import compare
from rummisim.deals import Deal
from rummisim.estimates import Estimate
from rummisim.results import Results
from rummisim.simulation import simulate
from rummisim.studies._how_to_play_habits import choices, racks
from rummisim.studies._parts import Part, Setup

STRATEGIES = ("casual", "greedy", "expert")

_BELOW_EXPERT = ("novice", "random", "casual", "greedy", "points", "keeper", "minimal", "hoarder")
_COARSE, _FINE = 0.015, 0.005  # 95% half-widths of a win rate
_MOST_DEALS = 25_000
_CONFIDENCE = 0.95
_EXACT_UP_TO = 10_000  # games; beyond this the normal approximation is within about 1%

# Each tactic, and the player that it is a change from.
_TACTICS = {
    "greedy": None,
    "minimal": "greedy",
    "hoarder": "greedy",
    "hoarder(alarm=3)": "greedy",
    "keeper": "greedy",
    "keeper(alarm=4)": "greedy",
    "greedy(wait=2)": "greedy",
    "greedy(wait=5)": "greedy",
    "hoarder(wait=5)": "hoarder",
    "expert": "greedy",
    "expert(aim=score)": "expert",
}
_BIG_LOSS = 100  # points left on a losing rack
_RESHUFFLES = 10

Row = dict[str, object]


def games_to_tell(rate: float, fair: float) -> float:
    """Return the length from which 19 series in 20 put a player on the right side of a fair share.

    >>> games_to_tell(0.9, 1 / 2), games_to_tell(0.5, 1 / 2)
    (5.0, inf)
    """
    if rate == fair:
        return math.inf
    if rate < fair:
        rate, fair = 1 - rate, 1 - fair
    roughly = rate * (1 - rate) * (float(ndtri(_CONFIDENCE)) / (rate - fair)) ** 2
    if roughly > _EXACT_UP_TO:
        return float(math.ceil(roughly))
    games = np.arange(1, int(2 * roughly + 10 / (rate - fair)))
    fair_wins = np.floor(games * fair + 1e-9)  # so that rounding cannot turn a tie into a lead
    too_short = games[bdtr(fair_wins, games, rate) > 1 - _CONFIDENCE]
    return float(too_short.max(initial=0) + 1)


def same_winner(wins: Floats) -> Floats:
    """Return the share of pairs of games with one winner, given each row's wins by seat."""
    games = wins.sum(axis=1)
    shares: Floats = (wins * (wins - 1)).sum(axis=1) / (games * (games - 1))
    return shares


def _games_needed(rate: Estimate, fair: float) -> Estimate:
    ends = [games_to_tell(end, fair) for end in (rate.low, rate.high)]
    most = math.inf if rate.low <= fair <= rate.high else max(ends)
    return Estimate(games_to_tell(rate.value, fair), min(ends), most, rate.n)


def _ladder(setup: Setup) -> pd.DataFrame:
    return _pairings(setup, itertools.combinations(_BELOW_EXPERT, 2), _COARSE)


def _expert(setup: Setup) -> pd.DataFrame:
    return _pairings(setup, (("expert", rival) for rival in _BELOW_EXPERT), _FINE)


def _pairings(setup: Setup, pairs: Iterable[tuple[str, str]], precision: float) -> pd.DataFrame:
    """Play each pair both ways round, at a full table and head to head."""
    rows: list[Row] = []
    for pair, players in itertools.product(pairs, dict.fromkeys([setup.rules.players, 2])):
        for sides in [[pair, pair[::-1]]] if players == 2 else [[pair], [pair[::-1]]]:
            rows += _one_table(setup, players, sides, precision)
    return pd.DataFrame(rows)


def _one_table(
    setup: Setup, players: int, sides: list[tuple[str, str]], precision: float
) -> Iterator[Row]:
    """Seat the first side's player among its rivals, and report on each side."""
    rules, (player, rival) = setup.rules.replace(players=players), sides[0]
    statistics = {
        f"{column} {strategy}": partial(_of_strategy, column=column, strategy=strategy)
        for column in ("won", "score")
        for strategy, _ in sides
    }
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "stopped at the cap")  # the interval says as much
        found = compare(
            [[player, *[rival] * (players - 1)]],
            statistic=statistics,
            rules=rules,
            deals=setup.count(_MOST_DEALS),
            precision={f"won {player}": precision / math.sqrt(setup.share)},
            seed=setup.seed,
            progress=False,
        )
    source = found.estimates.iloc[0][["rules", "strategies", "seed"]].to_dict()
    for strategy, against in sides:
        rate = found.estimate(statistic=f"won {strategy}")
        score = found.estimate(statistic=f"score {strategy}")
        labels = {"players": players, "strategy": strategy, "against": against}
        for name, estimate, fair in (
            ("win_rate", rate, 1 / players),
            ("score", score, 0 if rules.scoring == "value" else math.nan),
            ("games_to_tell", _games_needed(rate, 1 / players), math.nan),
        ):
            yield {"statistic": name, **labels, **asdict(estimate), "fair": fair, **source}


def _of_strategy(results: Results, *, column: str, strategy: str) -> pd.Series:
    players = results.players
    return players[column].astype(float).where(players["strategy"] == strategy)


def _simulate(setup: Setup, games: int, strategies: str | list[str]) -> Results:
    return simulate(
        games,
        rules=setup.rules,
        strategies=strategies,
        rotate=False,
        seed=setup.seed,
        progress=False,
    )


def _outcomes(setup: Setup, player: str, rival: str, deals: int) -> dict[str, Floats]:
    """Seat one player among rivals, on every deal in every seat. Arrays are (deals, its seat)."""
    seats = range(setup.rules.players)
    names = ("won", "score", "rack_value", "dealt_jokers")
    columns = {name: np.empty((deals, len(seats))) for name in (*names, "pool_left")}
    for seat in seats:
        if seat == 0 or player != rival:
            results = _simulate(setup, deals, [player if each == seat else rival for each in seats])
        for name in names:
            columns[name][:, seat] = by_seat(results, name)[:, seat]
        columns["pool_left"][:, seat] = results.games["pool_left"]
    won, has_joker = columns["won"], columns["dealt_jokers"] > 0
    return {
        "win_rate": won,
        "score": columns["score"],
        "losing_rack": np.where(won, np.nan, columns["rack_value"]),
        "big_loss": (1 - won) * (columns["rack_value"] >= _BIG_LOSS),
        "pool_emptied": 1.0 * (columns["pool_left"] == 0),
        "win_rate_with_joker": np.where(has_joker, won, np.nan),
        "win_rate_without_joker": np.where(has_joker, np.nan, won),
        "score_with_joker": np.where(has_joker, columns["score"], np.nan),
    }


def _row(setup: Setup, values: Floats, strategies: str, **labels: object) -> Row:
    source = {"rules": str(setup.rules), "strategies": strategies, "seed": setup.seed}
    return {**labels, **asdict(clustered_mean(values)), **source}


def _tactic_rows(
    setup: Setup, tactics: dict[str, str | None], rival: str, deals: int
) -> Iterator[Row]:
    """Yield each tactic's means, and as `..._gain` their differences from its baseline's."""
    played = {tactic: _outcomes(setup, tactic, rival, deals) for tactic in tactics}
    for tactic, baseline in tactics.items():
        lineup = ", ".join([tactic, *[rival] * (setup.rules.players - 1)])
        for name, values in played[tactic].items():
            yield _row(setup, values, lineup, statistic=name, player=tactic, baseline=None)
            if baseline and name.startswith(("win_rate", "score")):
                gain, label = values - played[baseline][name], f"{name}_gain"
                yield _row(setup, gain, lineup, statistic=label, player=tactic, baseline=baseline)


def _holding(setup: Setup) -> pd.DataFrame:
    tactics = {"greedy": None, "hoarder": "greedy"}
    deals = setup.count(math.ceil(1_000_000 / setup.rules.players))
    return pd.DataFrame(_tactic_rows(setup, tactics, "greedy", deals))


def _tactics(setup: Setup) -> pd.DataFrame:
    games = 40_000 if setup.strategy == "greedy" else 16_000
    deals = setup.count(games // setup.rules.players)
    return pd.DataFrame(_tactic_rows(setup, _TACTICS, setup.strategy, deals))


def _crowd(setup: Setup) -> pd.DataFrame:
    """Fill a greedy table with hoarders, one at a time."""
    seats = setup.rules.players
    found = compare(
        {count: ["hoarder"] * count + ["greedy"] * (seats - count) for count in range(1, seats)},
        statistic={
            f"{name} {strategy}": partial(_of_strategy, column=column, strategy=strategy)
            for name, column in (("win_rate", "won"), ("score", "score"))
            for strategy in ("hoarder", "greedy")
        },
        rules=setup.rules,
        deals=setup.count(30_000 // seats),
        seed=setup.seed,
        progress=False,
    )
    table = found.estimates.rename(columns={"arm": "hoarders"})
    table[["statistic", "player"]] = table["statistic"].str.split(expand=True)
    return table


def _reshuffled(setup: Setup) -> pd.DataFrame:
    """Play each set of dealt racks several times, with the pool shuffled anew."""
    deals = setup.count(1_500)
    dealt = _simulate(setup, deals, "greedy")
    wins = np.empty((deals, setup.rules.players))
    for index, seed in enumerate(np.random.default_rng(setup.seed).integers(2**31, size=deals)):
        results = simulate(
            _RESHUFFLES,
            rules=setup.rules,
            strategies=setup.strategy,
            deal=Deal(racks=dict(enumerate(dealt.replay(index).racks))),
            seed=int(seed),
            threads=1,
            progress=False,
        )
        wins[index] = by_seat(results, "won").sum(axis=0)
    return pd.DataFrame([_row(setup, same_winner(wins), setup.strategy, statistic="same_winner")])


def _replaced(setup: Setup) -> pd.DataFrame:
    """Play the same racks and pool with a greedy table, and with a table of another strategy."""
    deals = setup.count(15_000)
    greedy = by_seat(_simulate(setup, deals, "greedy"), "won")
    rows = []
    for other in ("points", "keeper", "casual", "hoarder", "expert"):
        same = (greedy * by_seat(_simulate(setup, deals, other), "won")).sum(axis=1)
        rows.append(_row(setup, same, f"greedy; {other}", statistic="same_winner", table=other))
    return pd.DataFrame(rows)


PARTS = {
    "holding": Part(_holding, "none"),
    "crowd": Part(_crowd, "none"),
    "ladder": Part(_ladder, "none"),
    "expert": Part(_expert, "none"),
    "tactics": Part(_tactics),
    "racks": Part(racks),
    "choices": Part(choices),
    "reshuffled": Part(_reshuffled),
    "replaced": Part(_replaced, "none"),
}
