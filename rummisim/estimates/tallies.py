"""Running means whose unit is a cluster of rows, such as all the games played on one deal.

A mean is the ratio of the clusters' sums to their counts, so rows may be missing. Its variance
comes from the delta method, which needs only the covariances of those sums and counts.
"""

import math

import numpy as np
import scipy  # which imports `special` only on first use
from numpy.typing import ArrayLike, NDArray

from rummisim.estimates import UPPER_TAIL, Estimate, proportion

Floats = NDArray[np.float64]


class Tally:
    """The mean of values that arrive in batches of shape (units, rows), NaN where missing."""

    def __init__(self) -> None:
        self.units = 0  # that had any value
        self.seen = _Extent()
        self._moments = _Moments(2)
        self._is_binomial = True
        self._origin = 0  # sums are taken from here, so that large values do not cancel

    def add(self, values: Floats) -> None:
        self.seen.add(values)
        if not self.units and not self.is_share:
            self._origin = round(self.seen.low)
        sums, counts = self.totals(values)
        self.units += int(np.count_nonzero(counts))
        self._is_binomial &= self.is_share and counts.max() <= 1 and not (sums % 1).any()
        self._moments.add(np.stack([sums, counts]))

    def totals(self, values: Floats) -> tuple[Floats, Floats]:
        """Return each unit's sum and count."""
        counts = (~np.isnan(values)).sum(axis=1, dtype=np.float64)
        return np.nansum(values - self._origin, axis=1), counts

    @property
    def value(self) -> float:
        total, count = self._moments.sums
        return float((total + self._origin * count) / count) if self.units else math.nan

    @property
    def gradient(self) -> Floats:
        """How the value moves with the total of the sums, and with that of the counts."""
        total, count = self._moments.sums
        return np.array([1 / count, -total / count**2])

    @property
    def is_share(self) -> bool:
        return self.seen.low >= 0 and self.seen.high <= 1

    @property
    def reach(self) -> float:
        """How far apart two values can be. If all were equal, their size has to stand in."""
        return 1 if self.is_share else self.seen.width or max(1, abs(self.value))

    def estimate(self) -> Estimate:
        if self._is_binomial:
            return proportion(int(self._moments.sums[0]), self.units)
        value, variance = self.value, self._moments.variance(self.gradient)
        if self.is_share:
            return _student(value, variance, self.units, (0, 1), bounded=True)
        return _student(value, variance, self.units, self.seen.around(value, self.reach))


class PairedTally:
    """The difference between two tallies that are fed the same units, each before this one."""

    def __init__(self, tally: Tally, baseline: Tally) -> None:
        self._tally, self._baseline = tally, baseline
        self._seen = _Extent()
        self._moments = _Moments(4)

    def add(self, values: Floats, baseline: Floats) -> None:
        totals = np.stack([*self._tally.totals(values), *self._baseline.totals(baseline)])
        self._moments.add(totals)
        with np.errstate(invalid="ignore"):
            self._seen.add(np.nansum(values, 1) / totals[1] - np.nansum(baseline, 1) / totals[3])

    def estimate(self) -> Estimate:
        tally, baseline = self._tally, self._baseline
        units = min(tally.units, baseline.units)
        if not units:
            return Estimate(math.nan, math.nan, math.nan, 0)
        value = tally.value - baseline.value
        variance = self._moments.variance(np.concatenate([tally.gradient, -baseline.gradient]))
        if tally.is_share and baseline.is_share:
            return _student(value, variance, units, (-1, 1), bounded=True)
        extremes = self._seen.around(value, max(tally.reach, baseline.reach))
        return _student(value, variance, units, extremes)


def clustered_mean(values: ArrayLike) -> Estimate:
    """Estimate the mean of an array whose first axis runs over independent units."""
    sample = np.asarray(values, dtype=np.float64)
    tally = Tally()
    if sample.size:
        tally.add(sample.reshape(len(sample), -1))
    return tally.estimate()


def paired_difference(values: ArrayLike, baseline: ArrayLike) -> Estimate:
    """Estimate one mean less another, from arrays whose first axes run over the same units."""
    paired = PairedTally(tally := Tally(), other := Tally())
    first, second = (np.asarray(each, dtype=np.float64) for each in (values, baseline))
    if first.size:
        first, second = first.reshape(len(first), -1), second.reshape(len(first), -1)
        tally.add(first)
        other.add(second)
        paired.add(first, second)
    return paired.estimate()


def _student(
    value: float,
    variance: float,
    units: int,
    extremes: tuple[float, float],
    *,
    bounded: bool = False,
) -> Estimate:
    """Student's interval, each side widened for a few unseen units at that side's extreme.

    The widening fades as 1 / units, so it counts only where few units differ from the rest.
    """
    if units < 2:
        return Estimate(value, math.nan, math.nan, units)
    half = float(scipy.special.stdtrit(units - 1, UPPER_TAIL)) * math.sqrt(
        variance * units / (units - 1)
    )
    # Wilson's interval amounts to allowing for this many units, 3.84, that were not seen.
    unseen = float(scipy.special.ndtri(UPPER_TAIL)) ** 2
    weight = unseen / (units + unseen)
    below, above = (math.hypot(half, weight * (extreme - value)) for extreme in extremes)
    least, most = extremes if bounded else (-math.inf, math.inf)
    return Estimate(value, float(max(value - below, least)), float(min(value + above, most)), units)


class _Extent:
    def __init__(self) -> None:
        self.low, self.high = math.inf, -math.inf

    def add(self, values: Floats) -> None:
        self.low = float(np.fmin.reduce(values, axis=None, initial=self.low))
        self.high = float(np.fmax.reduce(values, axis=None, initial=self.high))

    @property
    def width(self) -> float:
        return max(0.0, self.high - self.low)

    def around(self, value: float, reach: float) -> tuple[float, float]:
        """Return the extremes, or `value` give or take `reach` if nothing varied."""
        return (self.low, self.high) if self.width else (value - reach, value + reach)


class _Moments:
    """Sums and centred products of several variables, merged batch by batch."""

    def __init__(self, variables: int) -> None:
        self.sums = np.zeros(variables)
        self._count = 0
        self._products = np.zeros((variables, variables))

    def add(self, batch: Floats) -> None:
        count, means = batch.shape[1], batch.mean(axis=1)
        centred = batch - means[:, None]
        self._products += np.einsum("in,jn->ij", centred, centred)
        if self._count:
            shift = means - self.sums / self._count
            self._products += np.outer(shift, shift) * self._count * count / (self._count + count)
        self.sums += batch.sum(axis=1)
        self._count += count

    def variance(self, weights: Floats) -> float:
        """Return the variance of the weighted total of the sums."""
        return max(0.0, float(weights @ self._products @ weights))
