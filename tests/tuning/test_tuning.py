"""The training scripts still run, and learn something, on a few games."""

import numpy as np
import pytest

import rummisim as rs
from rummisim.games.rummikub.ladder import LADDER, read_weights
from tuning import exploit
from tuning.challengers import challenger
from tuning.expert import training
from tuning.expert.learner import LEARNER
from tuning.master import policy
from tuning.master.__main__ import as_text
from tuning.master.classroom import SELF, Table
from tuning.master.danger import fit_danger

pytestmark = pytest.mark.slow


def test_the_arena_plays_the_games_that_simulate_does():
    rules, lineup = rs.Rules(players=3), ["keeper", "greedy", "greedy"]
    players = rs.simulate(60, rules=rules, strategies=lineup, seed=4).players
    rate, low, high = exploit.win_rate("keeper", "greedy", rules, 60, 4)
    assert low < rate == players.loc[players["strategy"] == "keeper", "won"].mean() < high


def test_a_free_rider_gains_little_from_two_masters():
    *_, high = exploit.win_rate(challenger("wary_rider"), "master", rs.Rules(players=3), 600, 1)
    assert high < 0.41


def test_the_experts_training_repeats_and_leaves_the_ladder_alone():
    def trained(rounds):
        table = rs.Rules(), [LEARNER, "greedy", LEARNER, "keeper"], 20
        return training.train(lambda _: [table], aim="wins", rounds=rounds, seed=1)

    names = list(LADDER)
    assert np.array_equal(trained(2), trained(2))
    assert not np.array_equal(trained(2), trained(1))
    assert list(LADDER) == names


def test_the_masters_training_changes_its_weights():
    tables, start = (
        [Table(rs.Rules(), ["greedy", SELF, "feeder"], 10)],
        read_weights("master", "wins"),
    )
    danger = fit_danger(tables, start, rounds=1, seed=1)
    trained = policy.train(tables, start, danger, aim="score", rounds=3, seed=1)
    assert np.isfinite(trained).all()
    assert not np.array_equal(trained, start)
    assert np.allclose(np.array(as_text(trained).split(), float), trained, atol=1e-4)
