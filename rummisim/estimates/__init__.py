"""An estimate with its 95% interval and its sample size."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
import scipy  # which imports `special` only on first use
from numpy.typing import ArrayLike

UPPER_TAIL = 0.975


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
    """Return what `mean` does, given the values' mean and their summed squares about it.

    Parameters
    ----------
    centre
        The values' mean.
    squared_deviations
        The sum of each value's squared distance from the mean.
    n
        How many values there are.
    """
    if n < 2:
        return Estimate(centre, math.nan, math.nan, n)
    half = float(scipy.special.stdtrit(n - 1, UPPER_TAIL)) * math.sqrt(
        squared_deviations / (n - 1) / n
    )
    return Estimate(centre, centre - half, centre + half, n)
