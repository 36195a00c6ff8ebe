"""Ranking moves whose true worth is known, since their games are only tosses of a coin."""

from types import SimpleNamespace

import numpy as np
import pytest

from rummisim._core.rummikub.playouts import OUTCOME
from rummisim.advice.race import rank


class Coins:
    """A win is worth 60 and a loss -20, each plus the move's `bonus`. Half the luck is shared."""

    def play(self, moves, seed, deals):
        outcomes = np.zeros((len(deals), len(moves)), OUTCOME)
        shared = np.random.default_rng(seed).random(deals.stop)[deals.start :]
        for column, move in zip(outcomes.T, moves, strict=True):
            own = np.random.default_rng([seed, 1, move.key]).random((deals.stop, 2))[deals.start :]
            column["win"] = np.where(own[:, 0] < 0.5, shared, own[:, 1]) < move.chance
            column["score"] = 80 * column["win"] - 20 + move.bonus
        return outcomes


def moves_of(chances, bonuses=None):
    return [
        SimpleNamespace(key=key, chance=chance, bonus=bonuses[key] if bonuses else 0, rack="R1")
        for key, chance in enumerate(chances)
    ]


@pytest.mark.slow
def test_figures_are_unbiased_and_their_intervals_hold():
    """Among eight equal moves, the deals that pick one make it look 5 points better than it is."""
    moves = moves_of([0.3] * 8)
    races = [rank(Coins(), moves, "win", seed, 256) for seed in range(150)]
    best, others = [each[0] for each in races], [one for each in races for one in each[1:]]
    for standings, name, truth, tolerance in [
        (best, "win", 0.3, 0.012),
        (best, "score", 4, 1),
        (others, "win", 0.3, 0.015),
        (others, "behind", 0, 0.015),
    ]:
        figures = [getattr(each, name) for each in standings]
        assert np.mean([each.value for each in figures]) == pytest.approx(truth, abs=tolerance)
        assert np.mean([each.low <= truth <= each.high for each in figures]) >= 0.9


@pytest.mark.parametrize("chance", [0, 0.3, 1])
def test_a_tie_on_wins_goes_to_the_better_score(chance):
    moves = moves_of([chance] * 3, [0, 25, 0])
    assert [rank(Coins(), moves, "win", seed, 400)[0].move.key for seed in range(5)] == [1] * 5


def test_a_better_score_does_not_outweigh_clearly_more_wins():
    best, other = rank(Coins(), moves_of([0.3, 0.5], [40, 0]), "win", 1, 1600)
    assert best.move.key == 1 and other.behind.low > 0
