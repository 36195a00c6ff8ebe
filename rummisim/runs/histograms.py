"""How a column is spread, worked out a chunk at a time."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rummisim._base.checks import quoted
from rummisim.estimates import Estimate, proportion
from rummisim.runs.sources import Source
from rummisim.runs.summaries import provenance
from rummisim.runs.totals import Totals, add_to, is_counted, ratio_moments, value_counts


class Spread:
    """What a plot needs to know of one column of a run: its `table`, and its values' `counts`."""

    def __init__(self, source: Source, column: str) -> None:
        self._source, self._column = source, column
        self.table, self.provenance = _table_with(source, column), provenance(source.settings)
        totals = {column: dict(source.totals.get(f"counts/{self.table}/{column}", {}))}
        for _, tables in source.pieces([self.table]) if source else ():
            add_to(totals, {column: value_counts(tables[self.table][column])})
        if not totals[column]:
            raise ValueError(f"every value of {column} is missing")
        self.counts = {int(value): count for value, count in totals[column].items()}

    def shares(self, starts: range) -> Iterator[Estimate]:
        """Estimate the share of values in each bin, with the game as the unit.

        The interval is Wilson's, for the number of independent values that would give the variance
        seen (Kish). Without rows to tell that, a game counts as one value, which is cautious.
        """
        values, inside = sum(self.counts.values()), Counter[int]()
        for value, count in self.counts.items():
            inside[(value - starts.start) // starts.step] += count
        source, by_player = self._source, self.table == "players"
        games = source.games if by_player else values
        clusters = _cluster_sums(source, self._column, starts) if by_player and source else {}
        for index in range(len(starts)):
            share, independent = inside[index] / values, min(games, values)
            if clusters and (variance := ratio_moments(clusters[str(index)])[1] / games**2):
                independent = max(1, round(share * (1 - share) / variance))
            yield replace(proportion(share * independent, independent), value=share, n=games)


def _table_with(source: Source, column: str) -> str:
    """Return "games" or "players", whichever has this column."""
    kept = [key.split("/")[1:] for key in source.totals if key.startswith("counts/")]
    kept += [[name, each] for name in ("games", "players") for each in source.columns.get(name, ())]
    tables = {each: name for name, each in kept if is_counted(each)}
    if column not in tables:
        raise ValueError(f"column must be one of {', '.join(tables)}; got {quoted(column)}")
    return tables[column]


def _cluster_sums(source: Source, column: str, starts: range) -> Totals:
    """Return, by bin, the sums for a ratio of each game's values inside to all its values."""
    totals: Totals = {}
    for indices, tables in source.pieces(["players"]):
        values = tables["players"][column].to_numpy(np.float64, na_value=np.nan)
        bins = ((values - starts.start) // starts.step).reshape(len(indices), -1).T.copy()
        weights = (~np.isnan(bins)).sum(axis=0)
        shared = {"n": len(indices), "weights": int(weights.sum())}
        shared["weight_squares"] = int(weights @ weights)
        for index in range(len(starts)):
            inside = (bins == index).sum(axis=0)
            sums = {"sum": inside.sum(), "squares": inside @ inside, "products": inside @ weights}
            add_to(totals, {str(index): shared | {key: int(each) for key, each in sums.items()}})
    return totals
