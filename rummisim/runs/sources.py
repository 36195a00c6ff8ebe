"""Where the games of a Results are: in memory, on disk, or reduced to totals."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rummisim._base.checks import warn
from rummisim.estimates import Estimate, mean_from_moments
from rummisim.games.run_settings import Settings
from rummisim.runs.dispatch import largest_chunk
from rummisim.runs.frames import ColumnTypes, Tables, column_types, recorded_among

# Totals are whole numbers that add, so a summary is the same to the last digit however the games
# were split into chunks.
Sums = dict[str, int]
Totals = dict[str, Sums]

NOT_NUMBERS = ("game", "strategy", "fingerprint")
Piece = tuple[range, Tables]
SAMPLE = 32  # games whose fingerprints are kept with totals, to tell whether a bot has changed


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
        totals["opening_round"] = ratio_sums(rounds, openers)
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


def ratio_sums(values: NDArray[Any], weights: NDArray[Any]) -> Sums:
    weighted = {"weights": int(weights.sum()), "weight_squares": int(weights @ weights)}
    return _sums(values) | weighted | {"products": int(values @ weights)}


class Source(Mapping[str, pd.DataFrame], ABC):
    """A run's tables by name. Only asking for a whole table brings all of it into memory."""

    settings: Settings
    spans: list[range]  # the games that it holds, in order
    columns: ColumnTypes
    totals: Totals
    sample: list[int]  # the first games' fingerprints, if it has no rows
    bot_code: Mapping[str, str] = {}  # a checksum of each user's bot, as it was when it played

    @abstractmethod
    def pieces(self, names: Collection[str], within: range | None = None) -> Iterator[Piece]:
        """Yield these tables a chunk at a time, perhaps only the chunks that touch some games."""

    @property
    def games(self) -> int:
        return sum(map(len, self.spans))

    @property
    def fallbacks(self) -> int:
        return self.totals.get("fallbacks", {}).get("sum", 0)

    def without_rows(self) -> "Source":
        """Return a source from which a histogram can be had without playing."""
        return self

    def fingerprints(self, indices: range) -> list[int]:
        """Return the fingerprints of those of these games that have a row."""
        found: list[int] = []
        for held, tables in self.pieces(["games"], indices) if self.columns else ():
            rows = slice(max(0, indices.start - held.start), indices.stop - held.start)
            found += tables["games"]["fingerprint"].iloc[rows].tolist()
        return found

    def __contains__(self, name: object) -> bool:
        return name in self.columns

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __len__(self) -> int:
        return len(self.columns)


class InMemory(Source):
    def __init__(self, settings: Settings, tables: Tables) -> None:
        self.settings, self._tables = settings, tables

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self._tables[name]

    @property
    def fallbacks(self) -> int:
        games = self._tables["games"]
        return int(games["fallbacks"].sum()) if "fallbacks" in games else 0

    @cached_property
    def columns(self) -> ColumnTypes:  # type: ignore[override]
        return column_types(self._tables)

    @cached_property
    def spans(self) -> list[range]:  # type: ignore[override]
        games = self._tables["games"]["game"].to_numpy()
        if len(games) and games[-1] - games[0] == len(games) - 1:
            return [range(games[0], games[-1] + 1)]
        parts = np.split(games, np.flatnonzero(np.diff(games) != 1) + 1)
        return [range(part[0], part[-1] + 1) for part in parts if len(part)]

    @cached_property
    def totals(self) -> Totals:  # type: ignore[override]
        totals: Totals = {}
        for _, tables in self.pieces(["games", "players"]):
            add_to(totals, totals_of(self.settings, tables))
        return totals

    def pieces(self, names: Collection[str], within: range | None = None) -> Iterator[Piece]:
        size = largest_chunk(recorded_among(names))
        for span in self.spans:
            if within is not None:
                span = range(max(span.start, within.start), min(span.stop, within.stop))
            for start in range(0, len(span), size):
                indices = span[start : start + size]
                yield indices, {name: _rows(self._tables[name], indices) for name in names}


class OnlyTotals(Source):
    def __init__(self, settings: Settings, games: range) -> None:
        self.settings, self.spans = settings, [games]
        self.columns, self.totals, self.sample = {}, {}, []

    def __getitem__(self, name: str) -> pd.DataFrame:
        raise KeyError(name)

    def pieces(self, names: Collection[str], within: range | None = None) -> Iterator[Piece]:
        return iter(())


def _rows(table: pd.DataFrame, indices: range) -> pd.DataFrame:
    start, stop = table["game"].to_numpy().searchsorted([indices.start, indices.stop])
    return table.iloc[start:stop]
