"""Choosing a move on some imagined deals, and measuring the moves on others.

On the deals that chose it the winner looks better than it is, and a move that was dropped looks
worse. So those deals give no figure.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rummisim import estimates
from rummisim._core.rummikub.playouts import OUTCOME
from rummisim.estimates import Estimate, clustered_mean, paired_difference
from rummisim.games.rummikub.playouts import Outcomes, Playouts
from rummisim.positions.solver import Move

Values = NDArray[np.float64]
Tried = dict[int, Outcomes]  # by the move's index

# How many moves may enter each stage after the first. Each stage doubles the deals.
_ENTRANTS = (6, 4, 2)
_FEWEST_DEALS = 16
_CLEARLY = 1.3  # times the 95% margin


@dataclass(frozen=True)
class Standing:
    """A move's `win` chance and `score`, and how far it is `behind` the best in the aim."""

    move: Move
    win: Estimate
    score: Estimate
    behind: Estimate


def rank(
    playouts: Playouts, moves: Sequence[Move], measure: str, seed: int, deals: int
) -> list[Standing]:
    """Return the moves best first by `measure`, "win" or "score". Half of the deals choose."""
    fresh = range(deals // 2, deals)
    finalists, raced = race(playouts, moves, measure, seed, range(fresh.start))
    due = _deals_due(finalists, raced, measure, fresh)
    measured, done = _untried(moves), 0
    for goal in sorted(set(due.values())):
        running = {index: measured[index] for index in due if due[index] >= goal}
        measured |= _played_on(playouts, moves, running, seed, fresh[done:goal])
        done = goal

    # The fresh deals overrule the race only where all the deals together are clear.
    pooled = {index: np.append(raced[index], measured[index]) for index in finalists}
    first = _choice(pooled, measure, finalists[0])
    best = measured.pop(first)
    others = [_standing(moves[index], own, best, measure) for index, own in measured.items()]
    others.sort(key=lambda each: (each.behind.value, -each.score.value))
    leader = _standing(moves[first], best, best, measure)
    return [replace(leader, behind=Estimate(0.0, 0.0, 0.0, len(best))), *others]


def race(
    playouts: Playouts, moves: Sequence[Move], measure: str, seed: int, deals: range
) -> tuple[list[int], Tried]:
    """Return the moves that were never dropped, the best one first, and every move's outcomes."""
    tried, done = _untried(moves), 0
    running = list(tried)
    for stage, entrants in enumerate((len(moves), *_ENTRANTS)):
        goal = len(deals[: max(len(deals) >> len(_ENTRANTS) - stage, _FEWEST_DEALS)])
        if len(running) > 1 and goal > done:
            entered = {index: tried[index] for index in running[:entrants]}
            entered = _played_on(playouts, moves, entered, seed, deals[done:goal])
            tried, running, done = tried | entered, _survivors(moves, entered, measure), goal
    first = _choice({index: tried[index] for index in running}, measure, running[0])
    return list(dict.fromkeys([first, *running])), tried


def difference(first: Values, second: Values) -> Estimate:
    """Estimate how much `first` exceeds `second`, on the deals that they share."""
    return paired_difference(first[: len(second)], second[: len(first)])


def is_clear(gap: Estimate, by: float = _CLEARLY) -> bool:
    """Say whether a gap is above 0 by enough to allow for its being one of several."""
    return gap.value > by * (gap.value - gap.low)


def _untried(moves: Sequence[Move]) -> Tried:
    return dict.fromkeys(range(len(moves)), np.zeros(0, OUTCOME))


def _deals_due(finalists: list[int], raced: Tried, measure: str, fresh: range) -> dict[int, int]:
    """Measure a move on as many deals as it raced, or on enough to show a clear winner's lead."""
    due, first = {index: len(own) for index, own in raced.items()}, finalists[0]
    if len(finalists) > 1:
        return due | dict.fromkeys(finalists, len(fresh))
    leads = {i: difference(raced[first][measure], raced[i][measure]) for i in due if i != first}
    if not all(map(is_clear, leads.values())) and not raced[first]["win"].all():
        return due | {first: len(fresh)}
    for index, lead in leads.items():
        due[index] = min(due[index] * (1 if is_clear(lead, by=2) else 2), len(fresh))
    return due | {first: max(len(fresh) // 2, *due.values())}


def _played_on(
    playouts: Playouts, moves: Sequence[Move], tried: Tried, seed: int, deals: range
) -> Tried:
    results = playouts.play([moves[index] for index in tried], seed, deals).T
    return {index: np.append(tried[index], new) for index, new in zip(tried, results, strict=True)}


def _is_sure_win(move: Move, outcomes: Outcomes) -> bool:
    return not move.rack and bool(outcomes["win"].all())


def _survivors(moves: Sequence[Move], tried: Tried, measure: str) -> list[int]:
    """Return the moves that are not clearly behind: the leader, the best scorer, then the rest."""

    def merit(index: int) -> tuple[float, bool, float]:
        own = tried[index]
        return own[measure].mean(), _is_sure_win(moves[index], own), own["score"].mean()

    def keeps_up(index: int) -> bool:
        if measure == "win" and _is_sure_win(moves[first], tried[first]):
            return index == first
        return not is_clear(difference(tried[first][measure], tried[index][measure]))

    order = sorted(tried, key=merit, reverse=True)
    first = order[0]
    kept = [index for index in order if keeps_up(index)]
    richest = max(kept, key=lambda index: tried[index]["score"].mean())
    return list(dict.fromkeys([first, richest, *kept]))


def _choice(tried: Tried, measure: str, favorite: int) -> int:
    """Keep the favourite unless a move is clearly better, or ties on wins and scores better."""

    def beats(one: int, other: int, name: str) -> bool:
        return one != other and difference(tried[one][name], tried[other][name]).low > 0

    tied = [one for one in tried if not any(beats(other, one, measure) for other in tried)]
    favorite = favorite if favorite in tied else max(tied, key=lambda i: tried[i][measure].mean())
    richer = [one for one in tied if beats(one, favorite, "score")]
    return max(richer, key=lambda one: tried[one]["score"].mean(), default=favorite)


def _standing(move: Move, own: Outcomes, best: Outcomes, measure: str) -> Standing:
    gaps = {name: difference(best[name], own[name]) for name in ("win", "score")}
    if len(own) == len(best):
        win, score = clustered_mean(own["win"]), clustered_mean(own["score"])
    else:  # the gap on the deals that they share says more than the move's few deals do alone
        win, score = (estimates.difference(clustered_mean(best[name]), gaps[name]) for name in gaps)
        win = Estimate(*np.clip([win.value, win.low, win.high], 0, 1).tolist(), win.n)  # type: ignore[call-arg]
    if _is_sure_win(move, own):
        win = Estimate(1.0, 1.0, 1.0, len(own))
    return Standing(move, win, score, gaps[measure])
