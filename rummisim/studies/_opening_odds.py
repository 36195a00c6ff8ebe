"""How likely is an opening, how long is the wait, and what is an early one worth?"""

import contextlib
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from rummisim import odds
from rummisim._analysis.experiments import by_seat
from rummisim._analysis.tallies import Floats, PairedTally, Tally, clustered_mean
from rummisim.deals import Deal
from rummisim.estimates import Estimate
from rummisim.results import Results
from rummisim.rules import Rules
from rummisim.simulation import simulate
from rummisim.studies._opening_chances import (
    Row,
    chance_rows,
    exact,
    largest_rack_rows,
    wait_rows,
)
from rummisim.studies._parts import Part, Setup

STRATEGIES = ("casual", "greedy", "keeper", "expert")

_RACKS = 100_000
_DEALS = 64_000  # each is played three times
_OWN_DEALS = {"greedy": 340_000, "casual": 30_000, "expert": 12_000}  # as their speed allows
_DELAYS, _DELAY_DEALS = (1, 3), 60_000
_THRESHOLDS = (0, 10, 15, 20, 25, 30, 31, 35, 40, 45, 50, 60)
_SIZES = range(4, 31, 2)
_MOST_JOKERS, _LONGEST_WAIT, _LATE_TURN = 2, 20, 9
_LARGEST_HAND, _CHEAP_HAND = 26, 14
_SWITCHES: Mapping[str, Mapping[str, Any]] = {
    "these rules": {},
    "one set only": {"opening_sets": "single"},
    "one run only": {"opening_sets": "run"},
    "no joker in the opening": {"opening_jokers": False},
    "50 points": {"opening_points": 50},
}
_BOXES: Mapping[str, Mapping[str, Any]] = {
    "no jokers in the box": {"jokers": 0},
    **{
        f"{name} box": {key: getattr(Rules.preset(name), key) for key in ("copies", "jokers")}
        for name in ("four_jokers", "xp", "double")
    },
}


def thresholds(setup: Setup) -> pd.DataFrame:
    rules = setup.rules
    return pd.DataFrame(
        {"points": points, "rack": _holding(jokers), **row}
        for points in sorted({*_THRESHOLDS, rules.opening_points})
        for jokers in _joker_counts(rules, rules.rack_size)
        for row in chance_rows(rules.replace(opening_points=points), setup, _RACKS, jokers=jokers)
    )


def sizes(setup: Setup) -> pd.DataFrame:
    rules = setup.rules
    tiles = {size for size in _SIZES if size <= rules.tiles} | {rules.rack_size}
    return pd.DataFrame(
        {"tiles": size, "rack": _holding(jokers), **row}
        for size in sorted(tiles, reverse=True)  # a count also answers for smaller racks
        for jokers in _joker_counts(rules, size)
        for row in chance_rows(rules, setup, _RACKS, size=size, jokers=jokers)
    )


def variants(setup: Setup) -> pd.DataFrame:
    """The chance of opening at once and the mean wait, by opening rule and by box."""
    rows: list[Row] = []
    for name, rules in _variants(setup.rules, {**_SWITCHES, **_BOXES}).items():
        at_once = [{"statistic": "at once", **row} for row in chance_rows(rules, setup, _RACKS)]
        rows += [{"variant": name, **row} for row in at_once + wait_rows(rules, setup, _RACKS)]
    return pd.DataFrame(rows)


def waits(setup: Setup) -> pd.DataFrame:
    """The chance of being able to open within so many draws, by opening rule."""
    return pd.DataFrame(
        {"variant": name, **row}
        for name, rules in _variants(setup.rules, _SWITCHES).items()
        for row in wait_rows(rules, setup, _RACKS, up_to=_LONGEST_WAIT)
        if row["statistic"] == "within"
    )


def largest(setup: Setup) -> pd.DataFrame:
    """The most number tiles that can fail to open, by box. Empty if none could be counted."""
    rows = [
        {"variant": name, "jokers": jokers, **row}
        for name, rules in _variants(setup.rules, {"these rules": {}, **_BOXES}).items()
        for jokers in range(min(rules.jokers, _MOST_JOKERS) + 1)
        for row in largest_rack_rows(rules, setup, jokers)
    ]
    return pd.DataFrame(rows, columns=["variant", "jokers", "method", "value", "rules"])


def hands(setup: Setup) -> pd.DataFrame:
    """The hands that split wholly into sets, as far as they can be counted."""
    rules = setup.rules
    most = _LARGEST_HAND if setup.share == 1 else _CHEAP_HAND
    questions = {"number tiles": (0, most), "whole box": (None, min(rules.rack_size, most))}
    rows = []
    for source, (jokers, size) in questions.items():
        with contextlib.suppress(odds.TooLargeToCount):
            for tiles in range(min(size, rules.tiles - rules.jokers), 2, -1):
                found = odds.winning_hands(tiles, jokers=jokers, rules=rules)
                labels = {"dealt_from": source, "tiles": tiles, "hands": found.hands}
                rows.append(labels | exact(found.chance, rules))
    return pd.DataFrame(rows, columns=["dealt_from", "tiles", "hands", "method", "value", "rules"])


def worth(setup: Setup) -> pd.DataFrame:
    """Play each deal as it is, with the opening waived for all, and with it waived for seat 0."""
    rules, strategy = setup.rules, setup.strategy
    deals = setup.count(_OWN_DEALS.get(strategy.partition("(")[0], _DEALS))

    def play(player: str, waived: range) -> Results:
        deal = Deal(opened=waived)
        return simulate(
            deals, rules=rules, strategies=player, deal=deal, seed=setup.seed, progress=False
        )

    usual, free, favoured = (play(strategy, range(seats)) for seats in (0, rules.players, 1))
    # Greedy opens whenever it can, so its games tell which racks hold an opening.
    ready = _opening_turns(usual if strategy == "greedy" else play("greedy", range(0))) == 1
    won, won_free, won_favoured = (by_seat(each, "won") for each in (usual, free, favoured))
    jokerless, turn = by_seat(usual, "dealt_jokers") == 0, _opening_turns(usual)
    gain = (won_favoured - won)[:, :1]

    found = {
        ("opens at once", "usual", "can open"): _among(turn == 1, ready),
        ("opens at once", "usual", "any rack"): clustered_mean(turn[:, 0] == 1),
        ("never opens", "usual", "any rack"): clustered_mean(np.isnan(turn)),
        ("gain", "waived for seat 0", "any rack"): clustered_mean(gain),
        ("gain", "waived for seat 0", "can open"): _among(gain, ready[:, :1]),
        ("gain", "waived for seat 0", "cannot open"): _among(gain, ~ready[:, :1]),
    }
    for arm, results, wins in (("usual", usual, won), ("waived", free, won_free)):
        found["turns", arm, "any rack"] = clustered_mean(results.games["turns"])
        found["won", arm, "can open"] = _among(wins, ready)
        found["won", arm, "cannot open"] = _among(wins, ~ready)
    for arm, wins in (("usual", won), ("waived", won_free), ("usual - waived", won - won_free)):
        found["edge", arm, "any rack"] = edge(wins, ready)
        found["edge", arm, "no joker"] = edge(np.where(jokerless, wins, np.nan), ready)
    for own_turn in range(1, _LATE_TURN):
        found["won by opening turn", "usual", str(own_turn)] = _among(won, turn == own_turn)
    source = {"deals": deals, "rules": str(rules), "strategies": strategy, "seed": setup.seed}
    return pd.DataFrame(
        {"statistic": statistic, "arm": arm, "racks": racks, **asdict(estimate), **source}
        for (statistic, arm, racks), estimate in found.items()
    )


def delay(setup: Setup) -> pd.DataFrame:
    """What seat 0 gains by drawing first although it could open, at a table of greedy players."""
    rules = setup.rules

    def play(draws: int) -> Results:
        lineup = [f"greedy(wait={draws})", *["greedy"] * (rules.players - 1)]
        deals = setup.count(_DELAY_DEALS)
        return simulate(
            deals, rules=rules, strategies=lineup, rotate=False, seed=setup.seed, progress=False
        )

    usual = play(0)
    won, ready = by_seat(usual, "won")[:, 0], _opening_turns(usual)[:, 0] == 1
    source = {"rules": str(rules), "strategies": "greedy", "seed": setup.seed}
    gains = {draws: _among(by_seat(play(draws), "won")[:, 0] - won, ready) for draws in _DELAYS}
    return pd.DataFrame({"draws": draws, **asdict(gain), **source} for draws, gain in gains.items())


def edge(values: Floats, chosen: Any) -> Estimate:
    """Estimate the mean of the chosen values minus that of the rest. A row is one deal."""
    inside, outside = np.where(chosen, values, np.nan), np.where(chosen, np.nan, values)
    first, second = Tally(), Tally()
    difference = PairedTally(first, second)
    first.add(inside)
    second.add(outside)
    difference.add(inside, outside)
    return difference.estimate()


def _among(values: Any, chosen: Any) -> Estimate:
    return clustered_mean(np.where(chosen, values, np.nan))


def _opening_turns(results: Results) -> Floats:
    """Return on which of its own turns each seat first played, NaN if it never did."""
    return (by_seat(results, "opening_turn") - 1) // results.rules.players + 1


def _joker_counts(rules: Rules, size: int) -> list[int | None]:
    fewest = max(0, size - (rules.tiles - rules.jokers))
    return [None, *range(fewest, min(rules.jokers, size, _MOST_JOKERS) + 1)]


def _holding(jokers: int | None) -> str:
    return "any rack" if jokers is None else ("no joker", "one joker", "two jokers")[jokers]


def _variants(rules: Rules, changes: Mapping[str, Mapping[str, Any]]) -> dict[str, Rules]:
    """Return the changed rules, leaving out repeats and any that cannot be dealt."""
    names: dict[Rules, str] = {}
    for name, switches in changes.items():
        with contextlib.suppress(ValueError):
            names.setdefault(rules.replace(**switches), name)
    return {name: changed for changed, name in names.items()}


PARTS = {
    **{
        make.__name__: Part(make, uses="none")
        for make in (thresholds, sizes, variants, waits, largest, hands, delay)
    },
    "worth": Part(worth),
}
