import math

import numpy as np
import pytest
from scipy.stats import binom

import rummisim as rs
from rummisim.studies._how_to_play import _outcomes, games_to_tell, same_winner
from rummisim.studies._how_to_play_habits import _among_rivals, _seat, decisions
from rummisim.studies._parts import Setup

SETUP = Setup(rules=rs.Rules(), strategies=("greedy",), seed=3, share=1)


@pytest.mark.parametrize(("rate", "players"), [(0.6, 2), (0.3, 2), (0.62, 4), (0.2, 4), (0.4, 3)])
def test_the_last_series_that_is_too_short_is_just_below_the_answer(rate, players):
    wins = np.arange(2_000)
    right_side = [(wins * players - games) * (rate - 1 / players) > 0 for games in wins]
    chances = [binom.pmf(wins, games, rate)[right_side[games]].sum() for games in wins]
    assert games_to_tell(rate, 1 / players) == np.flatnonzero(np.less(chances, 0.95)).max() + 1


def test_a_certain_winner_needs_one_game_and_an_equal_never_shows():
    assert games_to_tell(1, 1 / 2) == games_to_tell(0, 1 / 4) == 1
    assert games_to_tell(1 / 4, 1 / 4) == math.inf


def test_same_winner_counts_pairs_of_different_games():
    wins = np.array([[4, 0, 0, 0], [2, 2, 0, 0], [1, 1, 1, 1]])
    assert same_winner(wins) == pytest.approx([1, 2 / 6, 0])


def test_outcomes_follow_the_player_round_the_table():
    found = rs.tournament("hoarder", against="greedy", deals=40, seed=SETUP.seed, threads=1)
    outcomes = _outcomes(SETUP, "hoarder", "greedy", 40)
    assert outcomes["win_rate"].mean() == pytest.approx(found.win_rate("hoarder").value)
    assert outcomes["score"].mean() == pytest.approx(found.score("hoarder").value)


def test_decisions_recover_the_rule_that_a_hoarder_follows():
    results = _among_rivals(SETUP, "hoarder", 12)
    seen = {each for game in range(12) for each in decisions(results.replay(game), _seat(game, 4))}
    assert {("can open", "plays all"), ("mid-game", "holds"), ("rival nearly out", "holds")} <= seen
    for situation, action in seen:
        plays = situation.startswith("can open") or situation == "pool empty"
        assert action == ("plays all" if plays else "holds")
