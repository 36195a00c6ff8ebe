"""Ranking moves on shared deals, and giving up on those that fall behind."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from rummisim.advice.playouts import Outcomes, Playouts
from rummisim.estimates import UPPER_TAIL, Estimate, mean, proportion
from rummisim.positions.solver import Move

Values = NDArray[np.float64]

# How many moves may enter each stage. Each stage doubles the deals, so this bounds the work.
_ENTRANTS = (12, 8, 5, 3, 3)
_FEWEST_DEALS = 16
_CLEARLY = 1.3  # times the 95% margin, since the race is looked at several times
_SOLO_STAGE = 2  # a clear best goes on to this stage, to narrow its own interval


@dataclass(frozen=True)
class Standing:
    """A move's `win` chance and `score`, and how far it is `behind` the best in the aim."""

    move: Move
    win: Estimate
    score: Estimate
    behind: Estimate


def race(
    playouts: Playouts, moves: Sequence[Move], measure: str, seed: int, deals: range
) -> list[Standing]:
    """Return the moves best first by `measure`, "win" or "score", on some or all of the deals."""
    tried: dict[int, list[Outcomes]] = {index: [] for index in range(len(moves))}
    running, done = list(tried), 0

    def outcomes(index: int) -> Outcomes:
        return np.concatenate(tried[index])

    def merit(index: int) -> tuple[float, bool, float]:
        results = outcomes(index)
        return results[measure].mean(), not moves[index].rack, results["score"].mean()

    def is_beaten(index: int) -> bool:
        gap = difference(outcomes(running[0])[measure], outcomes(index)[measure], measure)
        is_sure = measure == "win" and not moves[running[0]].rack and gap.value >= 0
        return is_sure or gap.value > _CLEARLY * (gap.value - gap.low)

    for stage, entrants in enumerate(_ENTRANTS):
        goal = min(max(len(deals) >> len(_ENTRANTS) - 1 - stage, _FEWEST_DEALS), len(deals))
        if goal == done or (len(running) == 1 and stage > _SOLO_STAGE):
            continue
        running = running[:entrants] if done else running
        results = playouts.play([moves[index] for index in running], seed, deals[done:goal])
        for column, index in enumerate(running):
            tried[index].append(results[:, column])
        running, done = sorted(running, key=merit, reverse=True), goal
        running = running[:1] + [index for index in running[1:] if not is_beaten(index)]

    best = outcomes(running[0])
    others = [index for index in tried if index != running[0]]
    standings = [_standing(moves[index], outcomes(index), best, measure) for index in others]
    first = _standing(moves[running[0]], best, best, measure)
    first = replace(first, behind=Estimate(0.0, 0.0, 0.0, len(best)))
    return [first, *sorted(standings, key=lambda each: (each.behind.value, -each.score.value))]


def difference(first: Values, second: Values, measure: str) -> Estimate:
    """Estimate how much `first` exceeds `second`, on the deals that they share."""
    gaps = first[: len(second)] - second[: len(first)]
    # Counting one extra deal for each move keeps luck from closing an interval for wins.
    spread = mean(np.append(gaps, [-1, 1]) if measure == "win" else gaps)
    centre, margin = float(gaps.mean()), spread.high - spread.value
    most = 1.0 if measure == "win" else math.inf
    return Estimate(centre, centre - margin, min(centre + margin, most), len(gaps))


def _standing(move: Move, own: Outcomes, best: Outcomes, measure: str) -> Standing:
    behind = difference(best[measure], own[measure], measure)
    if behind.value < 0:  # it lost its place to others, yet leads on the few deals that it had
        behind = replace(behind, value=0.0)
    values = {}
    for name in ("win", "score"):
        gap = behind.value if name == measure else (best[name][: len(own)] - own[name]).mean()
        values[name] = float(best[name].mean() - gap), _variance(own[name], best[name])
    (chance, spread), (score, variance) = values["win"], values["score"]
    chance = min(max(chance, 0.0), 1.0)
    as_good_as = chance * (1 - chance) / spread if spread > 0 and 0 < chance < 1 else len(own)
    win = proportion(chance * as_good_as, as_good_as)  # type: ignore[arg-type]
    if not move.rack and own["win"].all():
        win = Estimate(1.0, 1.0, 1.0, len(own))
    margin = _margin(variance, len(own))
    return Standing(
        move,
        replace(win, value=chance, n=len(own)),
        Estimate(score, score - margin, score + margin, len(own)),
        behind,
    )


def _variance(own: Values, best: Values) -> float:
    """Return the variance of the best move's mean, less its lead over a move on their deals."""
    shared, total = len(own), len(best)
    on_shared = best[:shared] / total - (best[:shared] - own) / shared
    return float(shared * on_shared.var(ddof=1) + (total - shared) * best.var(ddof=1) / total**2)


def _margin(variance: float, count: int) -> float:
    return float(stdtrit(count - 1, UPPER_TAIL)) * math.sqrt(variance)
