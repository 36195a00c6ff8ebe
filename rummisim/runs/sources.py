"""Where the games of a Results are: in memory, on disk, or reduced to totals."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

import numpy as np
import pandas as pd

from rummisim.games.run_settings import Settings
from rummisim.runs.dispatch import largest_chunk
from rummisim.runs.frames import ColumnTypes, Tables, column_types
from rummisim.runs.recording import recorded_among
from rummisim.runs.totals import Totals, add_to, totals_of

Piece = tuple[range, Tables]
SAMPLE = 32  # games whose fingerprints are kept with totals, to tell whether a bot has changed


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
