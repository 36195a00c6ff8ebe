"""What a comparison found, at one table of players or at several."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any, Self

import pandas as pd

from rummisim._base.checks import flag
from rummisim._base.slow_types import Axes
from rummisim.estimates import Estimate
from rummisim.estimates.ranges import Range, over_tables, range_of, range_sheet
from rummisim.estimates.tidy import MAX_LABELS, Sheet, html_of, in_words, rows_of
from rummisim.experiments import shared

_KEYS = ("statistic", "arm")


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """What `compare` found, as tidy tables with a row per statistic and arm.

    Attributes
    ----------
    estimates : DataFrame
        Each arm's estimate, with its 95% interval and its number of deals.
    differences : DataFrame
        Each later arm minus the first.
    deals : int
        How many deals every arm played.
    seed : int
        The seed of those deals.
    reached_precision : bool or None
        None if no precision was asked for, and false if the run stopped at its cap.
    """

    estimates: pd.DataFrame
    differences: pd.DataFrame
    deals: int
    seed: int
    reached_precision: bool | None

    def estimate(self, arm: Hashable = None, statistic: str | None = None) -> Estimate:
        """Return one arm's estimate.

        Parameters
        ----------
        arm, statistic : optional
            Their labels. Either may be left out where there is only one.
        """
        return shared.look_up(self._rows(False), statistic=statistic, arm=arm)

    def difference(self, arm: Hashable = None, statistic: str | None = None) -> Estimate:
        """Return one arm's estimate minus the first arm's.

        Parameters
        ----------
        arm, statistic : optional
            Their labels. Either may be left out where there is only one.
        """
        return shared.look_up(self._rows(True), statistic=statistic, arm=arm)

    def plot(
        self, statistic: str | None = None, *, differences: bool = False, **options: Any
    ) -> Axes:
        """Draw one statistic of every arm with its 95% intervals, and return the axes.

        Parameters
        ----------
        statistic
            What to draw, such as ``"turns"`` or ``"win_rate"``; by default the first.
        differences
            Whether to draw each arm's difference from the baseline instead.
        **options
            Passed to `rummisim.plots.dots`, such as `title` and `ax`. ``kind="bars"`` or
            ``kind="curves"`` picks another plot.
        """
        return self._draw(rows_of(self._rows(flag("differences", differences)), statistic), options)

    def _draw(self, rows: pd.DataFrame, options: dict[str, Any]) -> Axes:
        from rummisim.plots._curves import named

        return named(rows, "arm", **options)

    def _rows(self, differences: bool) -> pd.DataFrame:
        if differences and self.differences.empty:
            raise ValueError("a difference needs at least two arms")
        return self._tables()[differences]

    def _tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return self.estimates, self.differences

    def _repr_html_(self) -> str:
        html = html_of(self.estimates, "arm", "statistic", repr(self).splitlines()[0])
        if len(self.differences):
            (baseline,) = in_words(self.differences, "baseline", None).values()
            html += html_of(self.differences, "arm", "statistic", f"Difference from “{baseline}”")
        return html

    def __repr__(self) -> str:
        capped = ", stopped short of the precision" if self.reached_precision is False else ""
        parts = [
            f"{self.deals:,} paired deals, seed {self.seed}, 95% intervals{capped}",
            shared.as_text(self.estimates),
        ]
        if not self.differences.empty:
            parts += [
                f"Difference from {self.estimates['arm'].iloc[0]}",
                shared.as_text(self.differences.drop(columns=["baseline", "baseline_settings"])),
            ]
        return "\n".join(parts)


@dataclass(frozen=True, repr=False, eq=False)
class Ranges(Comparison):
    """What `compare` found across several tables of players. It is a `Comparison` with more.

    `estimate` and `difference` return a `Range`. `plot` draws with `rummisim.plots.ranges`, or with
    a `kind`, as in ``kind="dots"``, draws that plot with a row for each table.

    Attributes
    ----------
    estimates, differences : DataFrame
        The first table's rows. `least` and `most` give the range of the values over all tables.
        A difference also has its `direction`, whether that `holds` at every table, and a `verdict`.
    estimates_by_table, differences_by_table : DataFrame
        A row for each statistic, arm and `table`.
    deals, seed, reached_precision
        As in `Comparison`. With a precision, `deals` is the most that any table played.
    players : dict
        The player of each table, by the table's label.
    """

    estimates_by_table: pd.DataFrame
    differences_by_table: pd.DataFrame
    players: dict[Hashable, str]

    @classmethod
    def _of(cls, found: Mapping[Hashable, Comparison], players: dict[Hashable, str]) -> Self:
        def joined(name: str) -> pd.DataFrame:
            parts = [getattr(each, name) for each in found.values()]
            table = pd.concat(parts, ignore_index=True)
            labels = [label for label, part in zip(found, parts, strict=True) for _ in part.index]
            table.insert(len(_KEYS), "table", pd.Series(labels, dtype=object).infer_objects())
            return table

        by_table, each = [joined("estimates"), joined("differences")], list(found.values())
        means, gaps = (over_tables(table, _KEYS) if len(table) else table for table in by_table)
        reached = each[0].reached_precision and all(one.reached_precision for one in each)
        deals = max(one.deals for one in each)
        return cls(means, gaps, deals, each[0].seed, reached, by_table[0], by_table[1], players)

    def estimate(self, arm: Hashable = None, statistic: str | None = None) -> Range:
        return range_of(shared.rows_with(self._rows(False), statistic=statistic, arm=arm))

    def difference(self, arm: Hashable = None, statistic: str | None = None) -> Range:
        return range_of(shared.rows_with(self._rows(True), statistic=statistic, arm=arm))

    def _draw(self, rows: pd.DataFrame, options: dict[str, Any]) -> Axes:
        from rummisim.plots import _curves, ranges

        if "kind" not in options:
            return ranges(rows, **options)
        options.setdefault("series", "arm" if rows["arm"].nunique() > 1 else None)
        return _curves.named(rows, "table", **options)

    def _tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return self.estimates_by_table, self.differences_by_table

    def _sheets(self) -> list[Sheet]:
        capped = ", stopped short of the precision" * (self.reached_precision is False)
        title = (
            f"{self.deals:,} paired deals at {len(self.players)} tables, seed {self.seed}{capped}"
        )
        sheets = [range_sheet(self.estimates_by_table, _KEYS, title)]
        if len(self.differences):
            (baseline,) = in_words(self.differences, "baseline", None).values()
            sheets += [range_sheet(self._rows(True), _KEYS, f"Difference from “{baseline}”")]
        return sheets

    def _repr_html_(self) -> str:
        if self.estimates["arm"].nunique() > MAX_LABELS:
            return super()._repr_html_()
        players = "".join(
            f"<li>{escape(player if player == label else f'{label}: {player}')}</li>"
            for label, player in self.players.items()
        )
        sheets = "".join(sheet._repr_html_() for sheet in self._sheets())
        return f"{sheets}<details><summary>The tables</summary><ul>{players}</ul></details>"

    def __repr__(self) -> str:
        if self.estimates["arm"].nunique() > MAX_LABELS:
            return super().__repr__()
        key = [f"{label}: {player}" for label, player in self.players.items() if label != player]
        return "\n\n".join(filter(None, [*map(repr, self._sheets()), "\n".join(key)]))
