"""What the number of players changes, apart from what the number of tiles changes.

Every table size sits at every box that can deal it. The sizes and boxes that go together in shops
are the *usual* tables, and get the most games.
"""

import math
import warnings
from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
import pandas as pd

from rummisim import metrics
from rummisim._analysis import experiments
from rummisim._analysis.tallies import Floats, clustered_mean
from rummisim.comparisons import compare
from rummisim.deals import Deal
from rummisim.estimates import Estimate
from rummisim.odds import TooLargeToCount, opening_odds
from rummisim.racks import simulate_deals
from rummisim.results import Results
from rummisim.rules import Rules
from rummisim.simulation import simulate
from rummisim.studies._parts import Part, Setup, pool_size

STRATEGIES = ("casual", "greedy", "expert")

_PLAYERS = range(2, 9)
_USUAL_JOKERS = {1: 2, 2: 2, 3: 4, 4: 4}  # by copies of each tile
_MOST_JOKERS = 8
_SMALL, _MEDIUM, _LARGE = _BOXES = (2, 3, 4)  # as copies of each tile
_FIXED_TABLE = 4  # players, where the box or the pool varies
_REFERENCE = "greedy"  # the fastest player: it carries the headline, and is the rival in `skill`
_NEVER_HOLD = ("novice", "casual", "greedy", "points")
_STALLING = ("expert", "search")

_HALF_A_POINT = 0.005
_HEADLINE_GAMES = 150_000  # at each of seven usual tables
_SIDE_GAMES_PER_SEAT = 300  # enough for length, and fewest where games are slowest
_LUCKY_SEAT = 1.25  # times the fair share: the win rate that samples are sized for
_SHORTEST_RUN = 3


def _with_box(rules: Rules, players: int, copies: int, jokers: int | None = None) -> Rules | None:
    """Return these rules at another table and box, or None if that cannot be dealt.

    Jokers change as they do between the boxes on sale, so a game without them stays without.
    """
    if jokers is None:
        scaled = rules.jokers * _USUAL_JOKERS[copies] / _USUAL_JOKERS[rules.copies]
        jokers = min(math.ceil(scaled), _MOST_JOKERS)
    if players * rules.rack_size > rules.colors * rules.values * copies + jokers:
        return None
    return rules.replace(players=players, copies=copies, jokers=jokers)


def _grid(rules: Rules) -> Iterator[Rules]:
    for copies in _BOXES:
        yield from filter(None, (_with_box(rules, players, copies) for players in _PLAYERS))


def _fixed_table(rules: Rules) -> list[Rules]:
    """Return one table size at each box: four players, or as many as can be dealt to."""
    grid = list(_grid(rules))
    players = min(_FIXED_TABLE, max(each.players for each in grid))
    return [each for each in grid if each.players == players]


def _is_usual(rules: Rules) -> bool:
    """Two copies serve up to four players, three up to six, and four up to eight."""
    return rules.copies == max(_SMALL, math.ceil(rules.players / 2))


def _labels(rules: Rules) -> dict[str, object]:
    return {
        "players": rules.players,
        "copies": rules.copies,
        "jokers": rules.jokers,
        "tiles": rules.tiles,
        "pool": pool_size(rules),
        "usual": _is_usual(rules),
    }


def _games_for(chance: float) -> int:
    """Return enough games, in hundreds, to know a win rate near `chance` to half a point."""
    return 100 * math.ceil((1.96 / _HALF_A_POINT) ** 2 * chance * (1 - chance) / 100)


def _name(label: str) -> str:
    return label.partition("(")[0]


def _thinned(games: int, rules: Rules, strategy: str) -> int:
    """Cut a whole table's games where the players wait each other out, which is slow to play."""
    if _name(strategy) not in _STALLING:
        return games
    return games // (4 if rules.copies == _SMALL and _is_usual(rules) else 10)


def _full_size(rules: Rules, strategy: str) -> int:
    if _is_usual(rules) and strategy == _REFERENCE:
        return _HEADLINE_GAMES
    if _is_usual(rules) or rules.copies == _SMALL:
        games = _games_for(min(0.5, _LUCKY_SEAT / rules.players))
    else:
        games = _SIDE_GAMES_PER_SEAT * rules.players * (4 if strategy == _REFERENCE else 1)
    return _thinned(games, rules, strategy)


def _per_game(results: Results) -> dict[str, Floats]:
    """Return each statistic's values, with a row per game and NaN where it does not apply."""
    players = results.rules.players
    won, score, draws, opening = (
        experiments.by_seat(results, column) for column in ("won", "score", "draws", "opening_turn")
    )
    turns, blocked, pool_left = results.games[["turns", "blocked", "pool_left"]].to_numpy(float).T
    return {
        "turns": turns,
        "rounds": turns / players,
        "blocked": blocked,
        "pool_emptied": 1.0 * (pool_left == 0),
        "draws": draws,
        "turns_before_opening": opening - 1,
        "never_played": 1.0 * np.isnan(opening),
        "plays_first_turn": 1.0 * (opening[:, 0] == 1),
        "winner_score": np.where(won, score, np.nan),
        "loser_score": np.where(won, np.nan, score),
        "score_spread": score.std(axis=1),
        "first_minus_last": won[:, 0] - won[:, -1],
    }


def _seat_rows(results: Results) -> Iterator[dict[str, object]]:
    for seat, won in enumerate(experiments.by_seat(results, "won").T):
        yield {"statistic": "won", "seat": seat, **asdict(clustered_mean(won))}


def _statistic_rows(results: Results) -> Iterator[dict[str, object]]:
    found = {name: clustered_mean(values) for name, values in _per_game(results).items()}
    for name, quantile in (("turns_p10", 0.1), ("turns_p90", 0.9)):
        found[name] = metrics.duration(results, quantile=quantile)
    for name, estimate in found.items():
        yield {"statistic": name, "seat": None, **asdict(estimate)}


def _source(results: Results) -> dict[str, object]:
    return experiments.provenance(results._settings)


def _tables(setup: Setup) -> pd.DataFrame:
    """Whole tables of one strategy, at every size and box."""
    rows = []
    for rules in _grid(setup.rules):
        games = setup.count(_full_size(rules, setup.strategy))
        results = simulate(
            games, rules=rules, strategies=setup.strategy, seed=setup.seed, progress=False
        )
        for row in (*_statistic_rows(results), *_seat_rows(results)):
            rows.append(_labels(rules) | row | _source(results))
    return experiments.tidy(rows)


def _jokers(setup: Setup) -> pd.DataFrame:
    """Larger boxes add jokers as well as tiles. This changes one at a time."""
    counts = sorted({rules.jokers for rules in _grid(setup.rules)})
    players = _fixed_table(setup.rules)[0].players
    arms = (_with_box(setup.rules, players, box, count) for count in counts for box in _BOXES)
    rows = []
    for rules in filter(None, arms):
        games = setup.count(5_000)
        results = simulate(
            games, rules=rules, strategies=_REFERENCE, seed=setup.seed, progress=False
        )
        rows.append(_labels(rules) | asdict(metrics.duration(results)) | _source(results))
    return experiments.tidy(rows)


def _openings(setup: Setup) -> pd.DataFrame:
    """The chance that a dealt rack can open, by box, found without playing a game."""
    rows = []
    for rules in {rules.copies: rules for rules in _grid(setup.rules)}.values():
        try:
            chance = opening_odds(rules=rules)
            found, exact = Estimate(chance, chance, chance, 0), True
        except TooLargeToCount:
            racks = setup.count(1_000_000)
            found = simulate_deals(racks, rules=rules, seed=setup.seed, progress=False)
            exact = False
        rows.append({"copies": rules.copies, "tiles": rules.tiles, "exact": exact, **asdict(found)})
    return pd.DataFrame(rows)


def _lone_win_rate(setup: Setup, rules: Rules, strategy: str, precision: float) -> pd.DataFrame:
    """Seat one `strategy` among reference players, and play until its win rate is that precise."""
    with warnings.catch_warnings():
        # The cap allows for the worst case, so stopping there is no failure.
        warnings.filterwarnings("ignore", "stopped at the cap")
        found = compare(
            {strategy: [strategy] + [_REFERENCE] * (rules.players - 1)},
            statistic=["won", "score"],
            rules=rules,
            precision={"won": precision / math.sqrt(setup.share)},
            deals=setup.count(math.ceil(precision**-2)),
            seed=setup.seed,
            progress=False,
        )
    return found.estimates.rename(columns={"arm": "strategy"}).assign(**_labels(rules))


def _skill(setup: Setup) -> pd.DataFrame:
    """One player among greedy rivals: at the usual tables, on one box, and at one table size."""
    others = [strategy for strategy in setup.strategies if strategy != _REFERENCE] or ["keeper"]
    return pd.concat(
        _lone_win_rate(setup, rules, strategy, _HALF_A_POINT * (1 if _is_usual(rules) else 3))
        for strategy in others
        for rules in _grid(setup.rules)
        if _is_usual(rules) or rules.copies == _MEDIUM or rules in _fixed_table(setup.rules)
    )


def _shortened_pools(rules: Rules) -> dict[int, Deal]:
    """By pool size, deals that start with one run on the table: the pool shrinks, racks do not.

    The sizes go once round the table, so that the first and last leave the same remainder.
    """
    longest = min(_SHORTEST_RUN + rules.players, rules.values, pool_size(rules))
    lengths = range(_SHORTEST_RUN, longest + 1)
    return {pool_size(rules) - length: Deal(table=f"R1-{length}") for length in lengths}


def _pools(setup: Setup) -> pd.DataFrame:
    """Seats' win rates as the pool shrinks tile by tile, for players who hold tiles back."""
    rules = _fixed_table(setup.rules)[0]
    rows = []
    holders = [label for label in setup.strategies if _name(label) not in _NEVER_HOLD]
    for strategy in dict.fromkeys([_REFERENCE, "hoarder", *holders]):
        games = _games_for(0.5 if strategy == "hoarder" else _LUCKY_SEAT / rules.players)
        for pool, deal in (_shortened_pools(rules) or {pool_size(rules): Deal()}).items():
            results = simulate(
                setup.count(_thinned(games, rules, strategy)),
                rules=rules,
                strategies=strategy,
                deal=deal,
                seed=setup.seed,
                progress=False,
            )
            labels = {"strategy": strategy, "players": rules.players, "pool": pool}
            rows += [labels | row | _source(results) for row in _seat_rows(results)]
    return experiments.tidy(rows)


PARTS = {
    "openings": Part(_openings, uses="none"),
    "jokers": Part(_jokers, uses="none"),
    "tables": Part(_tables),
    "skill": Part(_skill, uses="all"),
    "pools": Part(_pools, uses="all"),
}
