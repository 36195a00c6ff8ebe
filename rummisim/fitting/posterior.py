"""Weighing every candidate by the user's games and the published ones, and reading the answer."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import chdtrc, xlogy

from rummisim.estimates import UPPER_TAIL, Floats, proportion
from rummisim.fitting import rehearsal
from rummisim.fitting.evidence import MEANS, SHARES
from rummisim.fitting.rehearsal import SETTINGS, SHAPE, Emulator, stored_emulator
from rummisim.games.strategies import Strategy, limits_of

# A real seat has other rivals than copies of itself. On the emulator's scales, that moves a
# measure by about this much, however many games there are.
_OTHER_COMPANY = 0.025
_PACE_STEP = 0.1  # how far the minutes may be off, since the candidates' paces lie far apart

LEVELS = ("beginner", "family", "club", "champion")
# The published evidence is about other people, so a user's own games may overrule it.
_RULED_OUT = 0.25
_NARROWER = 0.75  # games are informative about a limit if they leave this share of its spread
_POOR = 0.01  # the chance of so bad a match, below which a fit is poor
_FREE = 3  # about so many settings are free to follow the data

# One person's turns in two duels (AlainDelree/Rummikub on GitHub): draws, and turns with a play.
_LOGGED = {"plain": (24, 65), "one_set": (9, 13), "two_sets": (5, 9), "more_sets": (9, 9)}
_TURNS_PER_OVERSIGHT = 4  # his 24 plain ones concern six tiles, so the turns are not independent
_LOSERS_RACK = (18.0, 28.4)  # the 95% interval of one group's 29 games for three
_STATED_MINUTES = (10, 90)  # the shortest and the longest that any source gives for a game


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


class Posterior:
    """The chance of each candidate, given the matches. With none, the published evidence rules."""

    def __init__(self, matches: Sequence[Match]) -> None:
        self._matches = [each for each in matches if each.surprises]
        allowed = not_ruled_out()
        self._prior = np.where(allowed, 1, _RULED_OUT if self._matches else 0.0)
        self._misfits = sum((each.misfit for each in self._matches), np.zeros(len(allowed)))
        self._weights = self._prior * np.exp((self._misfits.min() - self._misfits) / 2)

    @property
    def has_sight(self) -> bool:
        """Whether the games told anything of what the player overlooks."""
        return any(map(self._is_informative, ("miss", "blind")))

    def chances(self, name: str) -> dict[str, float]:
        return dict(zip(SETTINGS[name], _marginal(self._weights, name).tolist(), strict=True))

    def middle(self) -> list[int]:
        shares = {name: _marginal(self._weights, name) for name in SETTINGS}
        places = {name: np.searchsorted(each.cumsum(), 0.5) for name, each in shares.items()}
        places["joker"] = shares["joker"].round(2).argmax()
        return list(map(int, places.values()))

    def players(self) -> Iterator[Strategy]:
        """Yield different players, spread as the chances are. Without data, `family` leads."""
        family = rehearsal.everyone()[rehearsal.row_of(rehearsal.FAMILY)]
        met = set()
        for places in rehearsal.spread(self._weights, self.middle() if self._matches else family):
            if (player := rehearsal.as_strategy(places)) not in met:
                met.add(player)
                yield player

    def estimates(self, games: int) -> pd.DataFrame:
        rows = []
        for name, middle in zip(SETTINGS, self.middle(), strict=True):
            if name != "joker":
                low, high = self._interval(name)
                row = {"statistic": name, "value": float(SETTINGS[name][middle])}
                row |= {"low": float(low), "high": float(high), "n": games}
                rows.append(row | {"informative": self._is_informative(name)})
        return pd.DataFrame(rows)

    def levels(self) -> dict[str, float]:
        """Return the chance that each named player is the nearest, in needless draws."""
        rates = stored_emulator(4).predict("needless")
        named = np.array([rates[rehearsal.row_of(_nearest(name))] for name in LEVELS])
        nearest = np.abs(rates[:, None] - named).argmin(axis=1)
        chances = np.bincount(nearest, self._weights, len(LEVELS)) / self._weights.sum()
        return dict(zip(LEVELS, chances.tolist(), strict=True))

    def misfit(self) -> str:
        """Say where even the best candidate differs from the games, if chance cannot explain it."""
        best = int(self._misfits.argmin())
        measured = [(each, name) for each in self._matches for name in each.surprises]
        if chdtrc(max(len(measured) - _FREE, 1), self._misfits[best]) > _POOR:
            return ""
        worst, name = max(measured, key=lambda pair: abs(pair[0].surprises[pair[1]][best]))
        seen, expected, count = worst.observed[name], worst.expected[name][best], worst.trials[name]
        if name in MEANS:
            return (
                f"On average {MEANS[name]} are {seen:.0f} in {count:,.0f} games, and for the "
                f"closest model player {expected:.0f}."
            )
        return (
            f"The player {SHARES[name]} on {seen:.0%} of {count:,.0f} such turns, and the closest "
            f"model player on {expected:.0%}. Holding tiles back on purpose is one cause of that."
        )

    def _interval(self, name: str) -> tuple[float, float]:
        """Each listed value stands for all that are nearer to it than to its neighbours."""
        values, below = np.array(SETTINGS[name]), _marginal(self._weights, name).cumsum()
        edges = np.r_[values[0], (values[:-1] + values[1:]) / 2, values[-1]].round(4)
        first, last = np.searchsorted(below, [1 - UPPER_TAIL, UPPER_TAIL])
        low, high = float(edges[first]), float(edges[last + 1])
        return (math.ceil(low), math.floor(high)) if name == "sets" else (low, high)

    def _is_informative(self, name: str) -> bool:
        return _spread(self._weights, name) < _NARROWER * _spread(self._prior, name)


def _marginal(weights: Floats, name: str) -> Floats:
    others = tuple(axis for axis, each in enumerate(SETTINGS) if each != name)
    shares: Floats = weights.reshape(SHAPE).sum(axis=others) / weights.sum()
    return shares


def _spread(weights: Floats, name: str) -> float:
    shares, places = _marginal(weights, name), np.arange(len(SETTINGS[name]))
    return math.sqrt(shares @ (places - shares @ places) ** 2)


def _nearest(level: str) -> dict[str, object]:
    """Return the settings of the candidate that sees most like a named player."""
    limits = limits_of(Strategy(level))
    sight = {
        name: min(SETTINGS[name], key=lambda value: abs(value - limits[name]))
        for name in ("sets", "miss", "blind")
    }
    return rehearsal.FAMILY | sight


# The sources are those of the validation notebook. The bounds were set before any finding was
# played with the players that they admit.


@cache
def not_ruled_out() -> NDArray[np.bool_]:
    """Say of every candidate whether all its measures lie within what the evidence allows."""
    bounds = [(3, "loss", *_LOSERS_RACK), (4, "minutes", *_STATED_MINUTES)]
    for name, (drew, turns) in _LOGGED.items():
        worth = round(turns / _TURNS_PER_OVERSIGHT)
        share = proportion(drew / turns * worth, worth)
        # He may have held a plain tile back on purpose, so those draws only give a ceiling.
        bounds.append((2, name, 0.0 if name == "plain" else share.low, share.high))
    within = np.ones(math.prod(SHAPE), np.bool_)
    for players, name, low, high in bounds:
        predicted = stored_emulator(players).predict(name)
        within &= (low <= predicted) & (predicted <= high)
    return within
