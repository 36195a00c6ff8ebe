"""How well each candidate explains some real games."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import xlogy

from rummisim.estimates.tallies import Floats
from rummisim.fitting.emulator import Emulator
from rummisim.fitting.measures import MEANS, SHARES

# A real seat has other rivals than copies of itself. On the emulator's scales, that moves a
# measure by about this much, however many games there are.
_OTHER_COMPANY = 0.025
_PACE_STEP = 0.1  # how far the minutes may be off, since the candidates' paces lie far apart


@dataclass(frozen=True)
class Match:
    """Some observed measures beside every candidate. A surprise is in standard deviations."""

    observed: pd.Series
    trials: pd.Series
    expected: dict[str, Floats]
    surprises: dict[str, Floats]
    misfit: Floats  # chi-squared


def match(measures: pd.DataFrame, emulator: Emulator) -> Match:
    sums, trials = measures["sum"].sum(), measures["trials"].sum()
    weighed = [name for name in emulator.names if name in SHARES or name in MEANS]
    names = [name for name in weighed if trials.get(name, 0)]
    observed = (sums / trials)[names]
    expected = {name: emulator.predict(name) for name in names}
    surprises = {
        name: _surprise(name, observed[name], trials[name], expected[name], emulator)
        for name in names
    }
    if not names:
        return Match(observed, trials[names], {}, {}, np.zeros(1))
    places = [emulator.names.index(name) for name in names]
    together = np.array(list(surprises.values()))
    unwound = np.linalg.inv(emulator.correlations[np.ix_(places, places)]) @ together
    return Match(observed, trials[names], expected, surprises, (together * unwound).sum(axis=0))


def _surprise(
    name: str, seen: float, trials: float, expected: Floats, emulator: Emulator
) -> Floats:
    """Return the signed root of the deviance, which is near normal even for a few trials."""
    slack = emulator.errors[emulator.names.index(name)] ** 2 + _OTHER_COMPANY**2
    if name in MEANS:  # as for a gamma distribution
        slack += _PACE_STEP**2 * (name == "minutes")
        ratio = max(seen, 1e-3) / expected
        deviance = 2 * (ratio - 1 - np.log(ratio))
    else:
        deviance = 2 * (xlogy(seen, seen / expected) + xlogy(1 - seen, (1 - seen) / (1 - expected)))
        slack *= 4
    variance = emulator.noise(name) / trials + slack
    found: Floats = np.sign(seen - expected) * np.sqrt(np.maximum(deviance, 0) / variance)
    return found
