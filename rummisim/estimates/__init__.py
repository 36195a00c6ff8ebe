"""An estimate with its 95% interval and its sample size, and the ways to make one from a sample."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy  # which imports `special` and `stats` only on first use
from numpy.typing import ArrayLike, NDArray

UPPER_TAIL = 0.975
_TAIL = 1 - UPPER_TAIL

Floats = NDArray[np.float64]
Counts = NDArray[np.int64]  # how many games gave 0, 1, 2 and so on


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval and its sample size.

    Parameters
    ----------
    value
        The estimate itself, which ``float(estimate)`` also gives.
    low, high
        The ends of its 95% interval, NaN if the sample is too small to have one.
    n
        How many independent games, deals or racks it rests on.

    Examples
    --------
    A format applies to all three numbers:

    >>> f"{proportion(250, 1000):.1%}"
    '25.0% (95% interval 22.4% to 27.8%, n = 1,000)'
    """

    value: float
    low: float
    high: float
    n: int

    def __float__(self) -> float:
        return self.value

    def __format__(self, spec: str) -> str:
        value, low, high = (format(end, spec or ".4g") for end in (self.value, self.low, self.high))
        return f"{value} (95% interval {low} to {high}, n = {self.n:,})"

    def __str__(self) -> str:
        return format(self)

    def _repr_html_(self) -> str:
        return f"<p>{self}</p>"


def proportion(successes: float, n: int) -> Estimate:
    """Estimate a chance by Wilson's interval, which stays honest near 0 and 1.

    Parameters
    ----------
    successes
        How often the event happened.
    n
        How many independent trials there were.
    """
    if n == 0:
        return Estimate(math.nan, math.nan, math.nan, 0)
    share, spread = successes / n, float(scipy.special.ndtri(UPPER_TAIL)) ** 2 / n
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    low, high = centre - half if successes else 0.0, centre + half if successes < n else 1.0
    return Estimate(float(share), float(low), float(high), int(n))


def mean(values: ArrayLike) -> Estimate:
    """Estimate the mean of independent values by Student's t. One value gives no interval.

    Parameters
    ----------
    values
        The sample, as a sequence of numbers.
    """
    sample = np.asarray(values, dtype=np.float64)
    centre = float(sample.mean()) if len(sample) else math.nan
    return mean_from_moments(centre, float(((sample - centre) ** 2).sum()), len(sample))


def mean_from_moments(centre: float, squared_deviations: float, n: int) -> Estimate:
    """Return what `mean` does, given the values' mean and their summed squares about it."""
    if n < 2:
        return Estimate(centre, math.nan, math.nan, n)
    half = student_t(n - 1) * math.sqrt(squared_deviations / (n - 1) / n)
    return Estimate(centre, centre - half, centre + half, n)


class Tally:
    """The mean of values that arrive in batches of shape (units, rows), NaN where missing.

    A unit is a cluster of rows, such as all the games played on one deal. The mean is the ratio of
    their sums to their counts, so rows may be missing. Its variance comes from the delta method.
    """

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


def student_t(freedom: int) -> float:
    """Return how many standard errors a 95% interval reaches to each side."""
    return float(scipy.special.stdtrit(freedom, UPPER_TAIL))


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
    half = student_t(units - 1) * math.sqrt(variance * units / (units - 1))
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
    n, reached = int(counts.sum()), counts.cumsum()
    low, high = scipy.stats.binom.ppf([_TAIL, UPPER_TAIL], n, share)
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
