"""The `statistic=` argument of `compare`: columns, qualities and functions of the games."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import numpy as np
import pandas as pd

from rummisim._base.checks import one_of, quoted
from rummisim.estimates.counts import CountTally
from rummisim.estimates.tallies import Floats, Tally
from rummisim.experiments.qualities import QUALITIES, ByGame, Quality, edge_of
from rummisim.experiments.shared import by_seat
from rummisim.games.strategies import STRATEGIES, Policy
from rummisim.rules import Rules
from rummisim.runs.results import Results

Statistic = str | Callable[[Results], Any]
Statistics = Statistic | Iterable[Statistic] | Mapping[str, Statistic]

_NOT_NUMBERS = ("game", "strategy", "fingerprint")


@dataclass(frozen=True)
class Measure:
    name: str
    statistic: Statistic

    @cached_property
    def quality(self) -> Quality | None:
        """The quality that the statistic names, as in `design`: by itself, or by a guest."""
        if not isinstance(self.statistic, str):
            return None
        name = self.statistic.strip().lower().replace("-", "_")
        if name in QUALITIES:
            return QUALITIES[name]
        return edge_of(self.statistic) if name.partition("(")[0] in STRATEGIES else None

    @property
    def guest(self) -> Policy | None:
        return self.quality.guest if self.quality else None

    @property
    def needs_turns(self) -> bool:
        return self.quality is not None and self.quality.needs_turns

    def tally(self, rules: Rules) -> Tally | CountTally:
        return cast(ByGame, self.quality.metric).tally(rules) if self.quality else Tally()

    def read(self, results: Results, seats: list[int]) -> Floats:
        """Return values as (games, rows). A column of `players` is read at `seats`."""
        if callable(self.statistic):
            return self._checked(self.statistic(results), results)
        if self.quality:
            return cast(ByGame, self.quality.metric).values(results).reshape(-1, 1)
        columns = [name for name in (*results.games, *results.players) if name not in _NOT_NUMBERS]
        choices = dict.fromkeys([*columns, *QUALITIES])
        column = one_of(f"statistic of {results.rules.game}", self.statistic, choices)
        if column in results.games:
            return self._checked(results.games[column], results)
        return by_seat(results, column)[:, seats]

    def _checked(self, given: Any, results: Results) -> Floats:
        games, rows = len(results.games), len(results.players)
        if isinstance(given, pd.Series) and given.index.name == "game" and given.index.is_unique:
            given = given.reindex(results.games["game"])
        shape = np.shape(given)
        if shape not in ((games,), (rows,), (games, rows // games)):
            raise ValueError(
                f"statistic {quoted(self.name)} must give a value per game ({games:,}) or per "
                f"player ({rows:,}), but gave {f'shape {shape}' if shape else 'a single object'}"
            )
        try:
            series = given if isinstance(given, pd.Series) else pd.Series(np.ravel(given))
            values: Floats = series.to_numpy(np.float64, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise ValueError(f"statistic {quoted(self.name)} must give numbers: {error}") from None
        if np.isinf(values).any():
            raise ValueError(f"statistic {quoted(self.name)} gave an infinite value")
        return values.reshape(games, -1)


def as_measures(statistics: Statistics) -> list[Measure]:
    if isinstance(statistics, Mapping):
        measures = [Measure(name, each) for name, each in statistics.items()]
    else:
        many = isinstance(statistics, Iterable) and not isinstance(statistics, str)
        given: Any = statistics if many else [statistics]
        measures = [Measure(_name(each), each) for each in given]
    if not measures:
        raise ValueError("give at least one statistic")
    for measure in measures:
        if not isinstance(measure.statistic, str) and not callable(measure.statistic):
            raise ValueError(
                f"a statistic is a column's name or a function, got {quoted(measure.statistic)}"
            )
    if len({measure.name for measure in measures}) < len(measures):
        raise ValueError(
            "two statistics share a name; name them, as in {'long': ..., 'short': ...}"
        )
    return measures


def _name(statistic: Statistic) -> str:
    name = statistic if isinstance(statistic, str) else getattr(statistic, "__name__", "<lambda>")
    return "statistic" if name == "<lambda>" else name
