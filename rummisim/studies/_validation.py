"""Our side of the comparisons with reference values, which fix their own rules and players."""

import pandas as pd

from rummisim import odds
from rummisim.rules import Rules
from rummisim.studies._parts import Part, Setup

STRATEGIES = ("casual", "greedy", "expert")

_DEALS = 100_000
_TABLES = {
    "4 players": Rules(),
    "2 players": Rules(players=2),
    "no jokers": Rules(jokers=0),
    "xp": Rules.preset("xp"),
    "double": Rules.preset("double"),
}


def _exact(values: dict[str, object]) -> pd.DataFrame:
    return pd.DataFrame({"check": list(values), "method": "exact", "value": list(values.values())})


def openings(_: Setup) -> pd.DataFrame:
    found: dict[str, object] = {f"opens, {n} tiles": odds.opening_odds(n) for n in (20, 15, 14, 13)}
    for jokers in range(3):
        found[f"opens, 14 tiles, jokers={jokers}"] = odds.opening_odds(jokers=jokers)
        found[f"largest rack, jokers={jokers}"] = odds.largest_unopenable_rack(jokers=jokers)
    return _exact(found)


def hands(_: Setup) -> pd.DataFrame:
    return _exact({f"hands, {n} tiles": odds.winning_hands(n).hands for n in (17, 16, 15, 14)})


def games(setup: Setup) -> pd.DataFrame:
    found = setup.compare(_TABLES, _DEALS, statistic=["turns", "blocked"], strategies="greedy")
    table = found.estimates
    return table.assign(check=table["statistic"] + ", " + table["arm"], method="simulated")


PARTS = {make.__name__: Part(make, by_strategy=False) for make in (openings, hands, games)}
