import math

import numpy as np
import pandas as pd
import pytest

import rummisim as rs
from rummisim import metrics
from rummisim.games.families import checked_settings
from tests.conftest import QUIET, TINY, covers


def made_up(games, players=None, turns=None, seats=2):
    rules = rs.Rules(players=seats)
    settings = checked_settings(rules=rules, strategies="greedy", seed=0, rotate=True, deal=None)
    games = pd.DataFrame(games).astype({"winner": "Int8"})
    return rs.Results(settings, games, pd.DataFrame(players), turns and pd.DataFrame(turns))


# Rack sizes before each move.
#   Game 0, won by seat 0:  14 14 | 15 14 | 15 11 | 3 11 | 3 12
#   Game 1, won by seat 1:  14 14 | 5 14
TWO_GAMES = made_up(
    {"turns": [5, 2], "winner": [0, 1], "blocked": False},
    None,
    {
        "seat": [0, 1, 0, 1, 0, 0, 1],
        "rack_size": [15, 11, 3, 12, 0, 5, 0],
    },
)


def test_standing_metrics_by_hand():
    assert metrics.drama(TWO_GAMES).value == ((1 + 4) / 5 + 9 / 2) / 2
    assert metrics.drama(TWO_GAMES, peak=True).value == (4 + 9) / 2
    assert metrics.lead_change(TWO_GAMES).value == (3 / 5 + 2 / 2) / 2
    assert metrics.decisiveness(TWO_GAMES).value == (3 / 5 + 1) / 2
    assert metrics.comebacks(TWO_GAMES).value == 1  # from 15 against 11, and 14 against 5
    assert metrics.drama(TWO_GAMES).n == 2


def test_outcome_metrics_by_hand():
    winners = [0] * 5 + [1] * 3 + [2, None]
    games = {"turns": range(3, 33, 3), "winner": winners, "blocked": [True] * 2 + [False] * 8}
    results = made_up(games, seats=3)
    assert metrics.first_player_advantage(results).value == 5 / 9
    assert metrics.balance(results).value == 1 - (5 - 1) / 9
    assert metrics.balance(made_up({"winner": [None]})).n == 0
    assert (metrics.completion(results).value, metrics.blocked(results).value) == (0.9, 0.2)
    assert metrics.duration(results).value == 16.5
    assert metrics.duration(results, unit="rounds").value == 5.5
    # Of ten values, the 2nd and the 9th enclose the median with a chance of 97.9%.
    assert metrics.duration(results, quantile=0.5) == rs.Estimate(15, 6, 27, 10)
    assert metrics.duration(results, quantile=0.99).high == math.inf


def test_drama_agrees_with_replayed_games():
    rules, deal = TINY.replace(players=3), rs.Deal(sizes={1: 4})
    results = rs.simulate(40, rules=rules, deal=deal, seed=1, record_turns=True, **QUIET)
    by_game = []
    for game, winner in enumerate(results.games["winner"]):
        sizes, deficits = [6, 4, 6], []
        for turn in results.replay(game).turns:
            deficits.append(sizes[winner] - min(sizes))
            sizes[turn.seat] = len(turn.rack)
        by_game.append(np.mean(deficits))
    assert metrics.drama(results).value == pytest.approx(np.mean(by_game))


def test_dice_standings_are_the_totals_so_far():
    rules = rs.Rules.preset("dice", players=3)
    results = rs.simulate(150, rules=rules, seed=1, record_turns=True, **QUIET)
    deficits, comebacks = [], []
    for game, winner in results.games["winner"].dropna().items():
        before = [[0, 0, 0]]
        for turn in results.replay(game).turns[:-1]:
            before.append([*before[-1][: turn.seat], turn.score, *before[-1][turn.seat + 1 :]])
        deficits.append(np.mean([max(totals) - totals[winner] for totals in before]))
        comebacks.append(before[7][winner] < sorted(before[7])[1])
    assert metrics.drama(results).value == pytest.approx(np.mean(deficits))
    assert metrics.comebacks(results).value == pytest.approx(np.mean(comebacks))
    assert metrics.comebacks(results).n == len(comebacks) < 150


@pytest.mark.parametrize("preset", ["okey", "okey101", "american"])
def test_standings_in_the_discard_games_agree_with_replays(preset):
    results = rs.simulate(30, rules=preset, seed=1, record_turns=True, **QUIET)
    dealt, by_game = results.players["dealt_distance"].to_numpy().reshape(30, 4), []
    for game, winner in results.games["winner"].dropna().items():
        behind, deficits = (
            list(dealt[game]) if preset == "okey" else [results.rules.rack_size] * 4,
            [],
        )
        for turn in results.replay(game).turns:
            deficits.append(behind[winner] - min(behind))
            behind[turn.seat] = turn.distance if preset == "okey" else len(turn.rack)
        by_game.append(np.mean(deficits))
    assert metrics.drama(results).value == pytest.approx(np.mean(by_game))


@pytest.mark.slow
@pytest.mark.parametrize("chances", [[0.25] * 4, [0.3, 0.25, 0.25, 0.2]])
def test_balance_is_biased_but_its_interval_covers(chances):
    samples = np.random.default_rng(0).choice(4, (300, 500), p=chances)
    found = [metrics.balance(made_up({"winner": each}, seats=4)) for each in samples]
    truth = 1 - np.ptp(chances)
    assert np.mean([each.value for each in found]) < truth
    assert np.mean([covers(each, truth) for each in found]) > 0.93
    assert max(each.high - each.low for each in found) < 0.2


def test_skill_ladder_sets_each_rung_against_the_last():
    options = {"rules": TINY, "deals": 200, "seed": 1, **QUIET}
    ladder = metrics.skill_ladder(["random", "greedy", "points"], **options)
    expected = rs.tournament("greedy", against="random", **options).win_rate("greedy")
    assert list(ladder["against"]) == ["random", "greedy"] * 2
    assert (ladder["value"][0], ladder["low"][0]) == (expected.value, expected.low)
    assert list(ladder["value"][2:]) == pytest.approx(list(2 - ladder["value"][:2]))
    assert list(ladder["fair"]) == [0.5, 0.5, 1.5, 1.5]


def test_bad_input():
    with pytest.raises(ValueError, match="record_turns=True"):
        metrics.drama(made_up({"winner": [0]}))
    with pytest.raises(ValueError, match="what simulate returns"):
        metrics.balance(TWO_GAMES.games)
    with pytest.raises(ValueError, match="between 0 and 1"):
        metrics.duration(TWO_GAMES, quantile=50)
    with pytest.raises(ValueError, match="two or more"):
        metrics.skill_ladder("greedy")
    for metric in (metrics.balance, metrics.first_player_advantage, metrics.drama):
        with pytest.raises(ValueError, match="only one"):
            metric(rs.simulate(2, rules=rs.Rules.preset("dice", players=1), record_turns=True))
