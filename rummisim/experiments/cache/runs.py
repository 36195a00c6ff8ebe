"""Runs and matches, whose rows are too many to keep and are played again when asked for."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rummisim._base.checks import one_of
from rummisim._base.descriptions import Uncacheable
from rummisim.experiments.matches import Matches
from rummisim.runs.frames import as_read
from rummisim.runs.results import Results
from rummisim.runs.sources import OnlyTotals, Piece, Source, Totals, add_to, counts_of
from rummisim.runs.storage.manifest import bot_code

_GROUPINGS = ("strategy", "player", "seat")
_DIFFERENT = (
    "the cache kept no rows, and these games no longer come out as they did: a bot, or something "
    "that it reads, has changed since the call. Make the call again"
)


class PlayAgain(NamedTuple):
    play: Callable[[int], Any]  # is told how many games that takes
    is_in_doubt: Callable[[], bool]  # whether its bots may have changed since the call


def users_changes(results: Results) -> dict[str, Any]:
    """Return the tables that a user has altered, and anything else that was set on a run."""
    source, own = results._tables, vars(results).items()
    return {
        name: value
        for name, value in own
        if not name.startswith("_") and not (name in source and source[name].equals(value))
    }


def reduced(result: object) -> tuple[str, Any]:
    """Return the result's kind, and what is stored of it."""
    if isinstance(result, Results):
        if users_changes(result):
            raise Uncacheable("it returns a run whose tables it has changed; return the table")
        source = result._tables
        totals: Totals = {}
        add_to(totals, source.totals)
        for _, tables in source.pieces(["games", "players"]) if source else ():
            add_to(totals, counts_of(tables))
        spans = [(int(span.start), int(span.stop)) for span in source.spans]
        sample = [] if source else list(source.sample)
        return "run", [source.settings, spans, source.columns, totals, sample]
    if isinstance(result, Matches):
        summaries = {by: result.summary(by=by) for by in _GROUPINGS}
        rows = len(result.players)
        return "matches", [result.games, result._settings, summaries, repr(result), rows]
    return "value", result


def restored(kind: str, stored: Any, play_again: PlayAgain) -> object:
    if kind == "run":
        return Results._of(StoredRun(play_again, *stored))
    return StoredMatches(play_again, *stored) if kind == "matches" else stored


class StoredRun(Source):
    def __init__(
        self,
        play_again: PlayAgain,
        settings: Any,
        spans: list[tuple[int, int]],
        columns: Any,
        totals: Totals,
        sample: list[int],
    ) -> None:
        self._play_again, self.settings, self.columns = play_again, settings, as_read(columns)
        self.spans, self.sample, self.counted = [range(*span) for span in spans], sample, totals
        # As in any run, the counts are among the totals only if there are no rows to count.
        self.totals = {k: v for k, v in totals.items() if not (columns and k.startswith("counts/"))}

    @cached_property
    def _played(self) -> Source:
        source: Source = self._play_again.play(self.games)._tables
        if source.totals.get("fingerprint") != self.totals.get("fingerprint"):
            raise ValueError(_DIFFERENT)
        return source

    @property
    def bot_code(self) -> Mapping[str, str]:  # type: ignore[override]
        is_ready = self.columns or "_played" in vars(self)
        return self._played.bot_code if is_ready else bot_code([self.settings])

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self._played[name]

    def pieces(self, names: Collection[str], within: range | None = None) -> Iterator[Piece]:
        return self._played.pieces(names, within) if self.columns else iter(())

    def without_rows(self) -> Source:
        bare = OnlyTotals(self.settings, range(self.games))
        bare.totals = self.counted
        return bare

    def fingerprints(self, indices: range) -> list[int]:
        """Spare one game's replay from playing them all, while the entry's key vouches for it."""
        is_checked = len(indices) > 1 or "_played" in vars(self) or self._play_again.is_in_doubt()
        return self._played.fingerprints(indices) if is_checked else []

    def __getstate__(self) -> dict[str, Any]:
        played = self._played if self.columns else self.without_rows()
        return vars(self) | {"_played": played, "_play_again": None}


class StoredMatches(Matches):
    _play_again: PlayAgain
    _summaries: dict[str, pd.DataFrame]
    _text: str
    _rows: int

    def __init__(self, play_again: PlayAgain, *stored: Any) -> None:
        names = ("games", "_settings", "_summaries", "_text", "_rows")
        vars(self).update(zip(names, stored, strict=True), _play_again=play_again)

    @cached_property
    def players(self) -> pd.DataFrame:
        played = self._play_again.play(self._rows // self._settings.rules.players * self.games)
        then, now = self._summaries["player"], played.summary(by="player")
        if not np.allclose(then["value"], now["value"], rtol=1e-12):
            raise ValueError(_DIFFERENT)
        return played.players

    def summary(self, *, by: str = "strategy") -> pd.DataFrame:
        return self._summaries[one_of("grouping", by, _GROUPINGS)].copy()

    def __repr__(self) -> str:
        return self._text

    def __reduce__(self) -> tuple[Any, ...]:
        return Matches, (self.players, self.games, self._settings)
