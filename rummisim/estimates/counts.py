"""Estimates that are not means, and follow from how often independent games gave each value."""

import math
from collections.abc import Callable

import numpy as np
import scipy  # which imports `special` only on first use
from numpy.typing import NDArray

from rummisim.estimates import UPPER_TAIL, Estimate, proportion
from rummisim.estimates.tallies import Floats

Counts = NDArray[np.int64]  # how many games gave 0, 1, 2 and so on

_TAIL = 1 - UPPER_TAIL


def seat_gap(wins: Counts) -> Estimate:
    """Estimate the highest seat's share of the wins less the lowest's, for all pairs at once."""
    games = int(wins.sum())
    if not games:
        return proportion(0, 0)
    first, second = (wins[side] for side in np.triu_indices(len(wins), 1))
    # Half a game added to each outcome keeps small samples honest (Agresti and Min, 2005).
    padded = games + 2
    gaps = np.abs(first - second) / padded
    errors = np.sqrt(((first + second + 1) / padded - gaps**2) / padded)
    margins = scipy.special.ndtri(1 - _TAIL / len(gaps)) * errors
    low, high = np.clip([(gaps - margins).max(), (gaps + margins).max()], 0, 1)
    return Estimate(float(np.ptp(wins) / games), float(low), float(high), games)


def quantile(counts: Counts, share: float) -> Estimate:
    """Estimate a quantile between two order statistics, of which one may be 0 or infinite."""
    from scipy.stats import binom  # slow to import

    n, reached = int(counts.sum()), counts.cumsum()
    low, high = binom.ppf([_TAIL, UPPER_TAIL], n, share)
    ranks = math.ceil(n * share), low, high + 1
    value, least, most = (float(reached.searchsorted(r)) if r <= n else math.inf for r in ranks)
    return Estimate(value, least, most, n)


class CountTally:
    """Counts one whole number per deal, of shape (deals, 1) and NaN where missing."""

    def __init__(self, estimator: Callable[[Counts], Estimate], length: int = 0) -> None:
        self._estimator, self._counts = estimator, np.zeros(length, np.int64)

    def add(self, values: Floats) -> None:
        known = values[~np.isnan(values)].astype(np.int64)
        counts = np.bincount(known, minlength=len(self._counts))
        counts[: len(self._counts)] += self._counts
        self._counts = counts

    def estimate(self) -> Estimate:
        return self._estimator(self._counts)


def difference(one: Estimate, other: Estimate) -> Estimate:
    """Combine two intervals as if independent (Newcombe), which is cautious for shared deals."""
    value = one.value - other.value
    below = math.hypot(one.value - one.low, other.high - other.value)
    above = math.hypot(one.high - one.value, other.value - other.low)
    return Estimate(value, value - below, value + above, min(one.n, other.n))
