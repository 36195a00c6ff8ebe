"""Our side of every comparison with an outside value, and checks of one method by another.

Nothing here knows the outside values: the notebook reads them from data/reference/.
A reference fixes its own rules and players, so only `counts` and `first_turns` follow the setup's.
"""

import math

import numpy as np
import pandas as pd

from rummisim import odds
from rummisim._analysis.experiments import by_seat
from rummisim._analysis.tallies import clustered_mean
from rummisim.deals import Deal
from rummisim.estimates import Estimate, mean, proportion
from rummisim.results import Results
from rummisim.rules import Rules
from rummisim.simulation import simulate
from rummisim.solver import Move
from rummisim.strategies import StrategyLike
from rummisim.studies._opening_chances import (
    Row,
    chance_rows,
    exact,
    largest_rack_rows,
    simulated,
    wait_rows,
)
from rummisim.studies._parts import Part, Setup
from rummisim.tiles import JOKER
from rummisim.tournaments import tournament
from rummisim.views import View

STRATEGIES = ("casual", "greedy", "expert")

_RACKS, _HEADLINE_RACKS, _WAITS = 1_000_000, 10_000_000, 200_000
_DEALS = 10_000  # each is played in every rotation, or for every seat
_PYTHON_DEALS, _FIRST_TURNS = 900, 4_000
_BOXES = ("standard", "four_jokers", "xp", "double")
_TABLES = {
    "4 players": (Rules(), 200_000),
    "2 players": (Rules(players=2), 30_000),
    "no jokers": (Rules(jokers=0), 100_000),
    "xp": (Rules.preset("xp"), 15_000),
    "double": (Rules.preset("double"), 10_000),
}


def openings(setup: Setup) -> pd.DataFrame:
    """The opening's odds under the standard rules: exact, unless too slow for a reduced run."""
    rules, fifty = Rules(), Rules(opening_points=50)
    found = {
        f"opens, {tiles} tiles": exact(odds.opening_odds(tiles), rules)
        for tiles in (13, 14, 15, 20)
    }
    for jokers in range(rules.jokers + 1):
        found[f"opens, 14 tiles, jokers={jokers}"] = exact(odds.opening_odds(jokers=jokers), rules)
        (found[f"largest rack, jokers={jokers}"],) = largest_rack_rows(rules, setup, jokers)
    found["opens, 50 points"] = chance_rows(fifty, setup, _WAITS)[-1]
    found["mean draws"] = wait_rows(rules, setup, _WAITS)[-1]
    found["mean draws, 50 points"] = wait_rows(fifty, setup, _WAITS)[-1]
    return _by_check(found)


def hands(setup: Setup) -> pd.DataFrame:
    rules = Rules()
    counts = {tiles: odds.winning_hands(tiles) for tiles in (17, 16, 15, 14)}
    found = {f"hands, {tiles} tiles": each.hands for tiles, each in counts.items()}
    ratio = counts[14].hands / multisets(14, rules.colors * rules.values, rules.copies)
    more = {
        "deals, 14 tiles": counts[14].deals,
        "share of deals, 14 tiles": counts[14].chance,
        "share of hands, 14 tiles": ratio,
    }
    return _by_check({check: exact(value, rules) for check, value in (found | more).items()})


def games(setup: Setup) -> pd.DataFrame:
    """Whole tables of greedy players, as many games as the reference played."""
    found = {}
    for name, (rules, full) in _TABLES.items():
        played = _play(setup, full, rules, "greedy").games
        estimates = {
            "turns": mean(played["turns"]),
            "sd of turns": standard_deviation(played["turns"]),
            "blocked": proportion(int(played["blocked"].sum()), len(played)),
        }
        for statistic, estimate in estimates.items():
            found[f"{statistic}, {name}"] = _played(estimate, rules, setup, "greedy")
    return _by_check(found)


def deviators(setup: Setup) -> pd.DataFrame:
    """The win rate of one player who holds tiles back, at a table of greedy ones."""
    found, strategies = {}, ("keeper", "minimal", "hoarder")
    for rules, deals in ((Rules(players=2), 2 * _DEALS), (Rules(), _DEALS)):
        played = tournament(
            strategies,
            against="greedy",
            rules=rules,
            deals=setup.count(deals),
            seed=setup.seed,
            progress=False,
        )
        for strategy in strategies:
            row = _played(played.win_rate(strategy), rules, setup, f"{strategy}, greedy")
            found[f"{strategy} wins, {rules.players} players"] = row
    return _by_check(found)


def dealt_jokers(setup: Setup) -> pd.DataFrame:
    """The win rate by the number of jokers dealt, at a table of one strategy."""
    found, rules = {}, Rules()
    for strategy in ("greedy", "keeper"):
        for jokers in range(rules.jokers + 1):
            row = _played(_wins_with(jokers, setup, _DEALS, strategy), rules, setup, strategy)
            found[f"{strategy} table, wins with jokers={jokers}"] = row
    return _by_check(found)


def opener(view: View) -> Move:
    """Keep jokers to go out with, but spend one to open if there is no other way."""
    move = view.solve()
    if not move.rack or not view.pool_size or JOKER not in move.tiles:
        return move
    without = view.solve(hold_jokers=True)
    return without if without or view.opened else move


def openers(setup: Setup) -> pd.DataFrame:
    """Two of the keeper's figures for another reading of it. A Python bot allows few games."""
    deals = setup.count(_PYTHON_DEALS)
    duel = tournament([opener], against="greedy", deals=deals, seed=setup.seed, progress=False)
    table = _wins_with(1, setup, _PYTHON_DEALS // 3, opener)
    return _by_check(
        {
            "keeper wins, 4 players": _played(
                duel.win_rate(opener), Rules(), setup, "opener, greedy"
            ),
            "keeper table, wins with jokers=1": _played(table, Rules(), setup, "opener"),
        }
    )


def counts(setup: Setup) -> pd.DataFrame:
    """The counted odds of each box, beside simulated racks that the move solver judged."""
    rows: list[Row] = []
    for rules in dict.fromkeys([*map(Rules.preset, _BOXES), setup.rules]):
        larger = min(rules.rack_size + 6, rules.tiles)
        racks = _HEADLINE_RACKS if rules == Rules() else _RACKS
        found = {
            "opens": chance_rows(rules, setup, racks),
            f"opens, {larger} tiles": chance_rows(rules, setup, _WAITS, size=larger),
            "mean draws": wait_rows(rules, setup, _WAITS),
        }
        fewest = max(0, rules.rack_size - (rules.tiles - rules.jokers))
        for jokers in range(fewest, min(rules.jokers, rules.rack_size, 2) + 1):
            found[f"opens, jokers={jokers}"] = chance_rows(rules, setup, _RACKS, jokers=jokers)
        rows += [{"check": check, **row} for check, pair in found.items() for row in pair]
    return pd.DataFrame(rows).drop(columns="statistic")


def first_turns(setup: Setup) -> pd.DataFrame:
    """How often seat 0 opens at once in whole games, and whether ever without an opening."""
    rules = setup.rules
    own, greedy = (
        _play(setup, _FIRST_TURNS, rules, player) for player in (setup.strategy, "greedy")
    )
    opens, could = (by_seat(each, "opening_turn")[:, 0] == 1 for each in (own, greedy))
    found = {
        "opens at once": proportion(int(opens.sum()), len(opens)),
        "opens where greedy cannot": proportion(int((opens & ~could).sum()), len(opens)),
        "waits where greedy opens": proportion(int((~opens & could).sum()), len(opens)),
        "turns": mean(own.games["turns"]),
    }
    return _by_check({key: _played(found[key], rules, setup, setup.strategy) for key in found})


def multisets(size: int, kinds: int, copies: int) -> int:
    """Count the hands of `size` tiles, copies alike, by excluding those with too many of a kind."""
    return sum(
        (-1) ** over
        * math.comb(kinds, over)
        * math.comb(size - over * (copies + 1) + kinds - 1, kinds - 1)
        for over in range(size // (copies + 1) + 1)
    )


def standard_deviation(values: pd.Series) -> Estimate:
    """Estimate the spread from the mean squared deviation, which assumes no normal shape."""
    variance = mean((values - values.mean()) ** 2)
    low = math.sqrt(max(variance.low, 0))
    return Estimate(math.sqrt(variance.value), low, math.sqrt(variance.high), variance.n)


def _wins_with(jokers: int, setup: Setup, full: int, strategy: StrategyLike) -> Estimate:
    """Deal the jokers to each seat in turn, which saves waiting for a rack that has them."""
    rules = Rules()
    wins = [
        _play(setup, full, rules, strategy, Deal(jokers={seat: jokers})).games["winner"] == seat
        for seat in range(rules.players)
    ]
    return clustered_mean(np.column_stack(wins))


def _play(
    setup: Setup, full: int, rules: Rules, strategy: StrategyLike, deal: Deal | None = None
) -> Results:
    return simulate(
        setup.count(full),
        rules=rules,
        strategies=strategy,
        deal=deal,
        seed=setup.seed,
        progress=False,
    )


def _played(found: Estimate, rules: Rules, setup: Setup, strategies: str) -> Row:
    return simulated(found, rules, setup) | {"strategies": strategies}


def _by_check(found: dict[str, Row]) -> pd.DataFrame:
    table = pd.DataFrame({"check": check, **row} for check, row in found.items())
    return table.drop(columns="statistic", errors="ignore")


PARTS = {
    **{
        make.__name__: Part(make, uses="none")
        for make in (openings, hands, games, deviators, dealt_jokers, openers, counts)
    },
    "first_turns": Part(first_turns),
}
