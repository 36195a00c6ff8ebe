"""Results that plot themselves and show their summary in Jupyter."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Displayed:
    """A result. The plots stand above the results and are slow to import, so they load on use."""

    def plot(self, statistic: str | None = None, **options: Any) -> Axes:
        """Draw the result, and return the axes.

        A run shows how a column is spread, a tournament is a heat map, and the others show their
        estimates as dots with 95% intervals.

        Parameters
        ----------
        statistic
            What to draw, such as ``"turns"`` or ``"win_rate"``; by default the result's first.
            For a run, any numeric column of its games or players.
        **options
            Passed to the function of `rummisim.plots` that draws it, such as `title` and `ax`.
            Where that is `dots`, ``kind="bars"`` or ``kind="curves"`` picks another. A comparison
            takes ``differences=True``, and matches take ``by="seat"``.
        """
        drawn = importlib.import_module("rummisim.plots._results").plot(self, statistic, **options)
        return cast("Axes", drawn)

    def _repr_html_(self) -> str:
        return str(importlib.import_module("rummisim._html.results").as_html(self))
