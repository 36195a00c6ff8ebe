"""Totals from which a summary follows.

They are whole numbers that add, so a summary is the same to the last digit however the games were
split into chunks.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rummisim._base.checks import warn
from rummisim.estimates import Estimate, mean_from_moments
from rummisim.games.run_settings import Settings
from rummisim.runs.frames import Tables

Sums = dict[str, int]
Totals = dict[str, Sums]

NOT_NUMBERS = ("game", "strategy", "fingerprint")


def totals_of(settings: Settings, tables: Tables) -> Totals:
    """Total tables that hold whole games, in the order played."""
    games, players, seats = tables["games"], tables["players"], settings.rules.players

    def by_seat(column: pd.Series) -> NDArray[np.int64]:
        return np.reshape(column.to_numpy(np.int64, na_value=0), (-1, seats))

    won, scores = by_seat(players["won"]), by_seat(players["score"])
    values = {"turns": games["turns"], "blocked": games["blocked"], "nobody": ~won.any(axis=1)}
    for seat in range(seats):
        values[f"won/seat/{seat}"], values[f"score/seat/{seat}"] = won[:, seat], scores[:, seat]
    if len(labels := dict.fromkeys(settings.labels())) > 1:
        for label in labels:
            taken = by_seat(players["strategy"] == label)
            values[f"won/strategy/{label}"] = (won * taken).sum(axis=1)
            values[f"score/strategy/{label}"] = (scores * taken).sum(axis=1)
    totals = {"fingerprint": {"sum": int(games["fingerprint"].to_numpy(np.int64).sum())}}
    if "minutes" in games:
        values["seconds"] = (games["minutes"].dropna() * 60).round()
    if "fallbacks" in games:
        totals["fallbacks"] = {"sum": int(games["fallbacks"].to_numpy(np.int64).sum())}
    if "opening_turn" in players:
        turns = by_seat(players["opening_turn"])
        values["opens_at_once"] = turns[:, 0] == 1
        rounds, openers = (-(-turns // seats)).sum(axis=1), (turns > 0).sum(axis=1)
        totals["opening_round"] = _sums(rounds) | {
            "weights": int(openers.sum()),
            "weight_squares": int(openers @ openers),
            "products": int(rounds @ openers),
        }
    return totals | {name: _sums(np.asarray(each, np.int64)) for name, each in values.items()}


def counts_of(tables: Tables) -> Totals:
    """Count how often each column of `games` and `players` takes each whole value."""
    return {
        f"counts/{name}/{column}": value_counts(tables[name][column])
        for name in ("games", "players")
        for column in tables[name]
        if column not in NOT_NUMBERS
    }


def value_counts(column: pd.Series) -> Sums:
    values = column.dropna().to_numpy(np.int64)
    least = int(values.min(initial=0))
    counts = np.bincount(values - least)
    return {str(least + int(place)): int(counts[place]) for place in np.flatnonzero(counts)}


def describe_fallbacks(turns: int) -> str:
    return (
        f"In {turns:,} turn{'s' * (turns != 1)} the position was too large for the solver, and the "
        "player fell back on a simple legal play."
    )


def warn_of_fallbacks(turns: int) -> None:
    if turns:
        warn(describe_fallbacks(turns))


def add_to(totals: Totals, more: Mapping[str, Mapping[str, int]]) -> None:
    for name, sums in more.items():
        own = totals.setdefault(name, {})
        for key, number in sums.items():
            own[key] = own.get(key, 0) + number


def mean_of(sums: Sums | None) -> Estimate:
    """Estimate a mean per game or, given weights, the ratio of two sums by the delta method."""
    if not sums or not sums.get("weights", sums["n"]):
        return Estimate(math.nan, math.nan, math.nan, 0)
    return mean_from_moments(*ratio_moments(sums), sums["n"])


def ratio_moments(sums: Sums) -> tuple[float, float]:
    """Return the ratio, and the summed squares of each game's influence on it times `n`."""
    n, total = sums["n"], sums["sum"]
    weights = sums.get("weights", n)
    residuals = (
        sums["squares"] * weights**2
        - 2 * sums.get("products", total) * total * weights
        + sums.get("weight_squares", n) * total**2
    )
    return total / weights, residuals * n**2 / weights**4


def _sums(values: NDArray[Any]) -> Sums:
    return {"n": len(values), "sum": int(values.sum()), "squares": int(values @ values)}
