"""The arithmetic of proximal policy optimisation (Schulman and others, 2017)."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.signal import lfilter

from tuning.network import Floats

_CLIP = 0.2


def advantages(
    values: Floats, ends: NDArray[np.intp], rewards: ArrayLike, smoothing: float
) -> Floats:
    """Return how much better than expected each decision turned out.

    Episodes follow one another, each stopping before its place in `ends`. A lower `smoothing`
    trusts the critic's `values` more, and the final reward less.
    """
    following = np.roll(values, -1)
    following[ends - 1] = rewards
    surprises = following - values
    # One backward filter runs through all episodes; take out what it carries from one to another.
    smoothed = np.append(lfilter([1], [1, -smoothing], surprises[::-1])[::-1], 0)
    end = ends.repeat(np.diff(ends, prepend=0))
    carried = smoothed[end] * smoothing ** (end - np.arange(len(values)))
    return np.asarray(smoothed[:-1] - carried, dtype=np.float32)


def gains(ratios: Floats, surpluses: Floats) -> Floats:
    """Return the weight of each decision: none once its chance has moved far enough."""
    unclipped = np.sign(surpluses) * (ratios - 1) < _CLIP
    return np.asarray(unclipped * ratios * surpluses)
