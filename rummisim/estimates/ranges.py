"""One estimate at each of several tables of players: its range, and whether its direction holds."""

import math
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Self

import pandas as pd

from rummisim._base.words import column_in_words
from rummisim.estimates import Estimate, tidy
from rummisim.estimates.tidy import Sheet

HIGHER, LOWER, UNCLEAR = "higher", "lower", "unclear"


@dataclass(frozen=True)
class Range(Estimate):
    """An estimate at the first of several tables, together with those at the others.

    Its interval says how much other deals would change it, and its range how much other players do.

    Parameters
    ----------
    value, low, high, n
        The `Estimate` at the first table.
    tables
        The `Estimate` at each table, by its label.
    is_difference
        Whether it is a difference, whose direction is then part of its text.

    Examples
    --------
    >>> gain = Range.of({"keen": Estimate(7, 6, 8, 900), "dozy": Estimate(1, -1, 3, 900)}, True)
    >>> gain.least, gain.most, gain.holds, gain.unclear
    (1, 7, False, ('dozy',))
    >>> gain.verdict
    'higher at 1 of 2, unclear at 1'
    """

    tables: dict[Hashable, Estimate] = field(hash=False, repr=False)
    is_difference: bool

    @classmethod
    def of(cls, tables: dict[Hashable, Estimate], is_difference: bool) -> Self:
        """Return the range of some estimates.

        Parameters
        ----------
        tables, is_difference
            As for the class.
        """
        first = next(iter(tables.values()))
        return cls(first.value, first.low, first.high, first.n, tables, is_difference)

    def against(self, level: float) -> Self:
        """Return the difference from a fixed level, which has a direction.

        Parameters
        ----------
        level
            Such as 0.25, the fair win rate of one player in four.
        """
        shifted = {
            label: Estimate(each.value - level, each.low - level, each.high - level, each.n)
            for label, each in self.tables.items()
        }
        return self.of(shifted, True)

    @property
    def least(self) -> float:
        """The lowest value at any table."""
        return min(self._known, default=math.nan)

    @property
    def most(self) -> float:
        """The highest value at any table."""
        return max(self._known, default=math.nan)

    @property
    def direction(self) -> str:
        """The side of 0 that more intervals lie wholly on: "higher", "lower" or "unclear"."""
        higher, lower = len(self._at(HIGHER)), len(self._at(LOWER))
        return UNCLEAR if not higher + lower else HIGHER if higher >= lower else LOWER

    @property
    def holds(self) -> bool:
        """Whether the 95% interval lies on that side of 0 at every table."""
        return not self.unclear and not self.reversed

    @property
    def unclear(self) -> tuple[Hashable, ...]:
        """The tables whose interval includes 0."""
        return self._at(UNCLEAR)

    @property
    def reversed(self) -> tuple[Hashable, ...]:
        """The tables whose interval lies on the other side of 0."""
        return self._at(HIGHER if self.direction == LOWER else LOWER)

    @property
    def verdict(self) -> str:
        """The direction and the counts of tables, as in "higher at all 12"."""
        count, direction = len(self.tables), self.direction
        if len(self._at(direction)) == count:
            return f"{direction} at all {count}"
        sides = (LOWER if direction == HIGHER else HIGHER, UNCLEAR)
        others = [f"{side} at {len(self._at(side))}" for side in sides if self._at(side)]
        return ", ".join([f"{direction} at {len(self._at(direction))} of {count}", *others])

    @property
    def _known(self) -> list[float]:
        return [each.value for each in self.tables.values() if not math.isnan(each.value)]

    def _at(self, side: str) -> tuple[Hashable, ...]:
        return tuple(label for label, each in self.tables.items() if side_of(each) == side)

    def __format__(self, spec: str) -> str:
        least, most = (format(end, spec or ".4g") for end in (self.least, self.most))
        first = f"{super().__format__(spec)} at {next(iter(self.tables))}"
        verdict = f"; {self.verdict}" * self.is_difference
        return f"{first}; {least} to {most} over {len(self.tables)} tables{verdict}"

    def _repr_html_(self) -> str:
        return f"<p>{escape(str(self))}</p>"


def side_of(found: Estimate) -> str:
    return HIGHER if found.low > 0 else LOWER if found.high < 0 else UNCLEAR


def range_of(rows: pd.DataFrame) -> Range:
    """Return the range of the rows of a tidy table that differ only in their `table`."""
    cells = rows.reindex(columns=["table", "value", "low", "high", "n"]).fillna({"n": 0})
    tables = {
        label: Estimate(float(value), float(low), float(high), int(n))
        for label, value, low, high, n in cells.itertuples(index=False)
    }
    return Range.of(tables, tidy.is_difference(rows))


def groups_of(by_table: pd.DataFrame, keys: Sequence[str]) -> list[pd.DataFrame]:
    """Return the rows for each combination of labels, which may be of any kind or missing."""
    labels = by_table[list(keys)].astype(str).fillna("").agg("\n".join, axis=1)
    return [rows for _, rows in by_table.groupby(labels.to_numpy(), sort=False)]


def over_tables(by_table: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    """Return the first table's rows, each with its range and, for a difference, its direction."""
    groups = groups_of(by_table, keys)
    ranges = [range_of(rows) for rows in groups]
    table = pd.concat([rows.head(1) for rows in groups], ignore_index=True)
    columns = ["least", "most", *["direction", "holds", "verdict"] * tidy.is_difference(table)]
    for place, name in enumerate(columns, table.columns.get_loc("n") + 1):
        table.insert(place, name, [getattr(each, name) for each in ranges])
    return table


def _listed(tables: Sequence[Hashable]) -> str:
    """Write "table 1, table 4" as "tables 1, 4"."""
    text = ", ".join(map(str, tables))
    several = r"\btable \d+(, table \d+)+"
    return re.sub(several, lambda run: "tables " + run[0].replace("table ", ""), text)


def range_sheet(
    by_table: pd.DataFrame, keys: Sequence[str], title: str = "", *, names_unclear: bool = True
) -> Sheet:
    """Lay out a row for each combination of labels. The note names the tables that disagree."""
    places = tidy.labels_of(by_table, "table")
    words = {key: tidy.in_words(by_table, key, None) for key in keys}
    statistics, body, exceptions = by_table["statistic"], [], []
    for rows in groups_of(by_table, keys):
        found, labels = range_of(rows), [words[key][rows[key].iloc[0]] for key in keys]
        numbers = tidy.numbers_of(by_table[statistics == rows["statistic"].iloc[0]], None, None)
        unit, margin = " pp" * bool(numbers.unit), numbers.margin(tidy.margins(rows).iloc[0])
        first = f"{numbers.value(found.value)}{unit} {margin}" * (places[0] in found.tables)
        spread = f"{numbers.value(found.least)} to {numbers.value(found.most)}{unit}"
        body.append([*labels, first, spread, *[found.verdict] * found.is_difference])
        dissenting = {"reversed": found.reversed, UNCLEAR: found.unclear * names_unclear}
        for name, tables in dissenting.items():
            if found.is_difference and 0 < len(tables) < len(found.tables):
                exceptions.append(f"{', '.join(labels)}: {name} at {_listed(tables)}.")
    headings = [*map(column_in_words, keys), f"At {places[0]}", f"Over {len(places)} tables"]
    headings += ["Direction"] * any(len(row) > len(headings) for row in body)
    body = [row + [""] * (len(headings) - len(row)) for row in body]
    basis = f"± is the 95% interval; n = {tidy.sample_size(by_table)} at each table."
    return Sheet(headings, body, title, "\n".join([basis, *exceptions]), named=len(keys))
