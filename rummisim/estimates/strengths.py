"""Players' strengths from who won at which table, by Luce's model.

A player wins in proportion to their strength among those at the table. The logarithms of the
strengths have a normal prior, whose spread is itself unknown. For each of a few spreads the
posterior is taken as normal about its peak, and the spreads are weighed by their evidence.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve_triangular
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

Floats = NDArray[np.float64]
Tables = Mapping[tuple[int, ...], float]  # how many games each company of players had

# The greatest leaves room for a bot that never wins.
_SPREADS = (0.25, 0.5, 1.0, 2.0, 4.0)
_DRAWS = 10_000


class _Likelihood:
    def __init__(self, tables: Tables, wins: Floats) -> None:
        width = max(map(len, tables))
        # An empty seat holds one more player, who has no strength.
        self._seats = np.array([[*table, *[len(wins)] * (width - len(table))] for table in tables])
        self._games, self._wins = np.array([*tables.values()]), wins

    def cost(self, logs: Floats, spread: float) -> tuple[float, Floats]:
        """Return minus the logarithm of the posterior, and its gradient."""
        seated = np.append(logs, -np.inf)[self._seats]
        cost = self._games @ logsumexp(seated, axis=1) - self._wins @ logs
        expected = self._games[:, None] * softmax(seated, axis=1)
        slope = np.bincount(self._seats.ravel(), expected.ravel())[: len(logs)] - self._wins
        return cost + logs @ logs / (2 * spread**2), slope + logs / spread**2

    def curvature(self, logs: Floats, spread: float) -> Floats:
        chances, size = softmax(np.append(logs, -np.inf)[self._seats], axis=1), len(logs) + 1
        pairs = np.zeros(size * size)
        for seats, own in zip(self._seats.T, chances.T, strict=True):
            both = (self._games * own)[:, None] * chances
            pairs += np.bincount(
                (seats[:, None] * size + self._seats).ravel(), both.ravel(), size**2
            )
        together = pairs.reshape(size, size)[:-1, :-1]
        return np.asarray(np.diag(together.sum(axis=1) + spread**-2) - together)


class Fit(NamedTuple):
    """The posterior under one spread: its peak, the root of its precision, and its weight's log."""

    spread: float
    peak: Floats
    root: Floats
    evidence: float


def fit_strengths(tables: Tables, wins: Floats) -> list[Fit]:
    likelihood, peak, fits = _Likelihood(tables, wins), np.zeros(len(wins)), []
    for spread in _SPREADS:
        found = minimize(
            likelihood.cost, peak, (spread,), "trust-exact", jac=True, hess=likelihood.curvature
        )
        peak = found.x
        root: NDArray[Any] = np.linalg.cholesky(likelihood.curvature(peak, spread))
        fits.append(Fit(spread, peak, root, -found.fun - np.log(spread * root.diagonal()).sum()))
    return fits


def draw_strengths(fits: Sequence[Fit]) -> Floats:
    """Return strengths by draw and player, drawn from the posterior. They are always the same."""
    random = np.random.default_rng(0)
    counts = np.ceil(_DRAWS * softmax([fit.evidence for fit in fits])).astype(int)
    draws = [
        fit.peak + solve_triangular(fit.root.T, random.standard_normal((len(fit.peak), count))).T
        for fit, count in zip(fits, counts, strict=True)
        if count > 1
    ]
    return np.asarray(softmax(np.vstack(draws), axis=1))


def fair_shares(strengths: Floats, games: Floats, seats: int) -> Floats:
    """Return each player's wins over the fair share, among average rivals at a table of `seats`.

    The rivals' strength is the mean of the other players', weighted by their `games`.
    """
    weighted = strengths * games
    rivals = (weighted.sum(axis=-1, keepdims=True) - weighted) / (games.sum() - games)
    return np.asarray(seats * strengths / (strengths + (seats - 1) * rivals))
