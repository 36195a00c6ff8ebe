import pytest

import rummisim as rs
from rummisim.experiments import tournaments
from tests.conftest import QUIET, TINY

THREE = TINY.replace(players=3)


def test_a_challenger_plays_each_deal_from_each_seat():
    found = rs.tournament("random", against="greedy", rules=THREE, deals=700, seed=2, **QUIET)
    wins = score = 0
    for seat in range(3):
        lineup = ["random" if each == seat else "greedy" for each in range(3)]
        players = rs.simulate(
            700, rules=THREE, strategies=lineup, rotate=False, seed=2, **QUIET
        ).players.query(f"seat == {seat}")
        wins, score = wins + players["won"].sum(), score + players["score"].sum()
    assert found.win_rate("random").value == pytest.approx(wins / 2100)
    assert found.score("random", "greedy").value == pytest.approx(score / 2100)
    assert found.win_rate("random").n == 700
    assert found.win_rate("random").high < 1 / 3 == found.estimates["fair"][0]


def test_two_players_meet_once_and_their_results_mirror(monkeypatch):
    calls, read = [], tournaments._read
    monkeypatch.setattr(
        "rummisim.experiments.tournaments._read", lambda *run: calls.append(1) or read(*run)
    )
    found = rs.tournament(["greedy", "points", "random"], rules=TINY, deals=200, seed=2, **QUIET)
    assert (len(calls), len(found.estimates)) == (3 * 2, 6 * 2)
    ahead, behind = found.win_rate("greedy", "random"), found.win_rate("random", "greedy")
    assert (ahead.value, ahead.low) == pytest.approx((1 - behind.value, 1 - behind.high))
    assert found.score("greedy", "random").value == -found.score("random", "greedy").value
    with pytest.raises(ValueError, match="against must be one of 'points', 'random'"):
        found.win_rate("greedy")


def test_a_mixed_table_reports_rates_per_player():
    found = rs.tournament(
        ["greedy", "random", "greedy"], mixed=True, rules=THREE, deals=99, **QUIET
    )
    assert 2 * found.win_rate("greedy").value + found.win_rate("random").value == pytest.approx(1)
    assert "a fair win rate is 33.3%" in repr(found)


def test_fair_allows_for_games_that_nobody_wins():
    rules = rs.Rules.preset("dice", players=2)
    found = rs.tournament(["greedy", "random"], rules=rules, deals=999, seed=1, **QUIET)
    for _, rows in found.estimates.groupby("statistic"):
        assert list(rows["fair"]) == pytest.approx([rows["value"].mean()] * 2)
    assert found.estimates["fair"][0] < 0.5 and "no winner" in repr(found)


@pytest.mark.parametrize(
    ("strategies", "options", "message"),
    [
        ([], {}, "number of strategies"),
        ("greedy", {}, "two different"),
        (["greedy", "points"], {"mixed": True}, "one per seat"),
        (["greedy", "points"], {"mixed": True, "against": "greedy"}, "leave out against"),
        (["greedy", "points"], {"deals": 0}, "deals must be"),
        (["greedy", "random"], {"rules": rs.Rules.preset("dice", players=1)}, "only one"),
    ],
)
def test_bad_input(strategies, options, message):
    with pytest.raises(ValueError, match=message):
        rs.tournament(strategies, **options, **QUIET)
