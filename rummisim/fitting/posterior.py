"""Weighing every candidate by the evidence, and reading the answer from those weights."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from rummisim.estimates import UPPER_TAIL
from rummisim.estimates.tallies import Floats
from rummisim.fitting import candidates
from rummisim.fitting.candidates import SETTINGS, SHAPE
from rummisim.fitting.likelihood import Match
from rummisim.fitting.measures import MEANS, SHARES
from rummisim.fitting.public import not_ruled_out
from rummisim.fitting.rehearsal import stored_emulator
from rummisim.games.strategies import Strategy, limits_of

LEVELS = ("beginner", "family", "club", "champion")
# The published evidence is about other people, so a user's own games may overrule it.
_RULED_OUT = 0.25
_NARROWER = 0.75  # games are informative about a limit if they leave this share of its spread
_POOR = 0.01  # the chance of so bad a match, below which a fit is poor
_FREE = 3  # about so many settings are free to follow the data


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

    def middle(self) -> Strategy:
        return candidates.as_strategy(self._middle())

    def players(self) -> Iterator[Strategy]:
        """Yield different players, spread as the chances are. Without data, `family` leads."""
        family = candidates.everyone()[candidates.row_of(candidates.FAMILY)]
        met = set()
        for places in candidates.spread(self._weights, self._middle() if self._matches else family):
            if (player := candidates.as_strategy(places)) not in met:
                met.add(player)
                yield player

    def estimates(self, games: int) -> pd.DataFrame:
        rows = []
        for name, middle in zip(SETTINGS, self._middle(), strict=True):
            if name != "joker":
                low, high = self._interval(name)
                row = {"statistic": name, "value": float(SETTINGS[name][middle])}
                row |= {"low": float(low), "high": float(high), "n": games}
                rows.append(row | {"informative": self._is_informative(name)})
        return pd.DataFrame(rows)

    def levels(self) -> dict[str, float]:
        """Return the chance that each named player is the nearest, in needless draws."""
        rates = stored_emulator(4).predict("needless")
        named = np.array([rates[candidates.row_of(_nearest(name))] for name in LEVELS])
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

    def _middle(self) -> list[int]:
        shares = {name: _marginal(self._weights, name) for name in SETTINGS}
        places = {name: np.searchsorted(each.cumsum(), 0.5) for name, each in shares.items()}
        places["joker"] = shares["joker"].round(2).argmax()
        return list(map(int, places.values()))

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
    return candidates.FAMILY | sight
