"""Okey, Okey 101, American, International and the dice game, with Rummikub beside them.

The study's rules take the place of their own game's preset, and set the table size for all. A row
is one `statistic` of one `game`, at a `level` if it has several: a seat, a count or a round.
"""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rummisim import dice, metrics
from rummisim._analysis.experiments import by_seat, provenance, tidy
from rummisim._analysis.standings import NOBODY, winners_of
from rummisim._analysis.tallies import Floats, clustered_mean
from rummisim.comparisons import compare
from rummisim.deals import Deal
from rummisim.results import Results
from rummisim.rules import Rules
from rummisim.simulation import simulate
from rummisim.studies._parts import Part, Setup
from rummisim.tournaments import tournament

STRATEGIES = ("random", "greedy", "expert")

_DISCARD_GAMES = ("okey", "okey101", "american", "international")
_GAMES = ("rummikub", *_DISCARD_GAMES, "dice")
_HEADLINE = {("okey", "greedy"): 1_000_000, ("dice", "greedy"): 200_000}
_USUAL_GAMES = {"random": 10_000, "greedy": 40_000}
_SLOW_GAMES = 10_000
_LADDER_DEALS = 5_000
_SIDE = 10  # side questions play this many times fewer games
_PAIRS_TO_OPEN = 5
_OKEY_TILES = (0, 1, 2)

Values = Iterator[tuple[str, int | None, NDArray[Any]]]  # by game, NaN where it does not apply


def _rules(setup: Setup, game: str) -> Rules:
    return (
        setup.rules if setup.rules.game == game else Rules(game=game, players=setup.rules.players)
    )


def _full_size(strategy: str) -> int:
    return _USUAL_GAMES.get(strategy, _SLOW_GAMES)


def _where(applies: NDArray[Any], values: NDArray[Any]) -> Floats:
    return np.where(applies, values, np.nan)


def _column(results: Results, name: str) -> Floats:
    values: Floats = results.games[name].to_numpy(np.float64)
    return values


def _of_any_game(results: Results) -> Values:
    winners, scores = winners_of(results), by_seat(results, "score")
    yield "rounds", None, _column(results, "turns") / results.rules.players
    yield "blocked", None, _column(results, "blocked")
    yield "unwon", None, 1.0 * (winners == NOBODY)
    for seat in range(results.rules.players):
        yield "share_of_wins", seat, _where(winners != NOBODY, winners == seat)
    lead = scores[:, 0] - scores[:, 1:].mean(axis=1)
    yield "starter_lead", None, -lead if results.rules.lowest_wins else lead


def _of_endings(results: Results) -> Values:
    """How the deals in which somebody went out were won."""
    went_out = _column(results, "blocked") == 0
    for name in ("pairs", "joker_discard", "one_turn", "trump", "hand"):
        yield f"by_{name}", None, _where(went_out, _column(results, name) > 0)


def _of_pairs(results: Results) -> Values:
    """A player's chance of each kind of win, by the pairs dealt to them."""
    dealt, won = by_seat(results, "dealt_pairs"), by_seat(results, "won")
    by_pairs = _column(results, "pairs")[:, None]
    for count in range(int(dealt.max()) + 1):
        yield "dealt_pairs", count, 1.0 * (dealt == count)
        yield "wins_by_pairs", count, _where(dealt == count, won * by_pairs)
        yield "wins_by_sets", count, _where(dealt == count, won * (1 - by_pairs))


def _of_openings(results: Results) -> Values:
    rules, pairs = results.rules, by_seat(results, "opened_pairs")
    rounds = np.ceil(by_seat(results, "opening_turn") / rules.players)
    for number in range(1, int(np.ceil(results.games["turns"].max() / rules.players)) + 1):
        yield "opened_by_round", number, 1.0 * (rounds <= number)
    yield "opened", None, 1.0 * (rounds > 0)
    yield "opened_with_pairs", None, _where(rounds > 0, pairs)
    for kind, chosen in {"pairs": pairs > 0, "sets": (rounds > 0) & (pairs == 0)}.items():
        for outcome in ("won", "score"):
            yield f"{outcome}_after_{kind}", None, _where(chosen, by_seat(results, outcome))

    in_sets = by_seat(results, "dealt_points") >= rules.opening_points
    in_pairs = by_seat(results, "dealt_pairs") + by_seat(results, "dealt_jokers") >= _PAIRS_TO_OPEN
    jokers = by_seat(results, "dealt_jokers")[:, 1:]  # the starter has a tile more
    for kind, holds in {"sets": in_sets, "pairs": in_pairs, "either": in_sets | in_pairs}.items():
        yield f"starter_dealt_{kind}", None, 1.0 * holds[:, 0]
        yield f"dealt_{kind}_opening", None, 1.0 * holds[:, 1:]
        for count in _OKEY_TILES:
            yield f"dealt_{kind}_opening", count, _where(jokers == count, holds[:, 1:])


_MEASURES = {
    "okey": (_of_endings, _of_pairs),
    "okey101": (_of_endings, _of_openings),
    "american": (_of_endings,),
    "international": (_of_endings,),
}


def _play(setup: Setup, rules: Rules, games: int) -> Results:
    return simulate(
        setup.count(games), rules=rules, strategies=setup.strategy, seed=setup.seed, progress=False
    )


def _whole_tables(game: str, setup: Setup) -> pd.DataFrame:
    games = _HEADLINE.get((game, setup.strategy), _full_size(setup.strategy))
    results = _play(setup, _rules(setup, game), games)
    return tidy(
        {"game": game, "statistic": name, "level": level}
        | asdict(clustered_mean(values))
        | provenance(results._settings)
        for measure in (_of_any_game, *_MEASURES.get(game, ()))
        for name, level, values in measure(results)
    )


def _table_sizes(setup: Setup) -> pd.DataFrame:
    rows = []
    for game in _DISCARD_GAMES:
        for players in (2, 3, 4):
            rules = _rules(setup, game).replace(players=players)
            results = _play(setup, rules, _full_size(setup.strategy) // _SIDE)
            labels = {"game": game, "statistic": "blocked", "level": players}
            rows.append(labels | asdict(metrics.blocked(results)) | provenance(results._settings))
    return tidy(rows)


def _okey_tile(setup: Setup) -> pd.DataFrame:
    """The same shuffles, with none, one or both okeys dealt to seat 0."""
    tables = []
    for game in ("okey", "okey101"):
        found = compare(
            {count: Deal(jokers={0: count}) for count in _OKEY_TILES},
            statistic=["won", "score"],
            seat=0,
            rules=_rules(setup, game),
            strategies=setup.strategy,
            deals=setup.count(_full_size(setup.strategy) // 2),
            seed=setup.seed,
            progress=False,
        )
        gains = found.differences.assign(statistic=found.differences["statistic"] + "_gain")
        tables.append(
            pd.concat([found.estimates, gains[found.estimates.columns]]).assign(game=game)
        )
    return pd.concat(tables).rename(columns={"arm": "level"})


def _dice_odds(setup: Setup) -> pd.DataFrame:
    odds = dice.odds(setup.strategy, rules=_rules(setup, "dice"))
    rows = [("mean", None, odds.mean), *((name, None, p) for name, p in odds.bonuses.items())]
    rows += [("total", total, chance) for total, chance in odds.totals.items()]
    return pd.DataFrame(rows, columns=["statistic", "level", "value"]).assign(game="dice")


def _ladder(setup: Setup) -> pd.DataFrame:
    """One player of each strategy at a table of the one before."""
    rungs = setup.strategies if len(setup.strategies) > 1 else STRATEGIES
    return pd.concat(
        tournament(
            higher,
            against=lower,
            rules=_rules(setup, game),
            deals=setup.count(_LADDER_DEALS),
            seed=setup.seed,
            progress=False,
        ).estimates.assign(game=game)
        for game in (*_DISCARD_GAMES, "dice")
        for lower, higher in pairwise(rungs)
    )


PARTS = {
    **{game: Part(partial(_whole_tables, game)) for game in _GAMES},
    "table_sizes": Part(_table_sizes),
    "okey_tile": Part(_okey_tile),
    "dice_odds": Part(_dice_odds),
    "ladder": Part(_ladder, uses="all"),
}
