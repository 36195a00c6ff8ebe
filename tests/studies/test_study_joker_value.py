"""The joker study's own arithmetic, against games played for real and worked examples."""

import math

import numpy as np
import pytest

import rummisim as rs
from rummisim.studies._joker_value import (
    break_even,
    gains_on_arrival,
    jokers_left,
    paired_gain,
    rescored,
)


def play(games=300, **options):
    return rs.simulate(games, seed=1, threads=1, progress=False, **options)


@pytest.mark.parametrize("preset", ["standard", "retail", "nz"])
@pytest.mark.parametrize("penalty", [15, 200])
def test_rescoring_gives_the_scores_of_the_same_games_under_that_penalty(preset, penalty):
    rules = rs.Rules.preset(preset)
    played = play(rules=rules, strategies="keeper(alarm=0)", record_turns=True)
    real = play(rules=rules.replace(joker_penalty=penalty), strategies="keeper(alarm=0)")
    same = (played.games["fingerprint"] == real.games["fingerprint"]) & ~played.games["blocked"]
    before, after = (run.players["score"].to_numpy().reshape(-1, 4)[same] for run in (played, real))
    assert same.mean() > 0.9 and (before != after).any()
    np.testing.assert_array_equal(rescored(played, jokers_left(played), penalty)[same], after)


def test_a_game_that_ends_before_the_promised_draw_is_the_same_as_its_control():
    arm, control = (
        play(strategies="keeper", deal=rs.Deal(jokers={0: 0}, joker_on_draw={0: draw}))
        for draw in (7, 10**6)
    )
    early = arm.players.query("seat == 0")["draws"].to_numpy() < 7
    assert 0 < early.sum() < len(early)
    assert arm.games[early].equals(control.games[early])

    found = gains_on_arrival(arm, control, 7)
    extra_wins = (arm.games["winner"] == 0).sum() - (control.games["winner"] == 0).sum()
    assert found["arrives"].value == pytest.approx(1 - early.mean())
    assert found["arrived_won_gain"].value == pytest.approx(extra_wins / (~early).sum())


def test_a_gain_uses_only_the_games_that_both_arms_played():
    gain = paired_gain(np.array([3.0, 5.0, 7.0]), np.array([1.0, 2.0, 3.0, 100.0]))
    assert (gain.value, gain.n) == (pytest.approx(3), 3)


def test_break_even_is_where_the_gain_and_each_end_of_its_interval_reach_zero():
    def gains(*values):
        return {4 * step: rs.Estimate(v, v - 1, v + 1, 10) for step, v in enumerate(values)}

    assert break_even(gains(5, 3, -1)) == rs.Estimate(7, 6, 8, 10)
    assert break_even(gains(1, 3, 2)) == rs.Estimate(math.inf, 0, math.inf, 10)
