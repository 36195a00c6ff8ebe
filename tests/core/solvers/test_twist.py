"""Twist: the solver against an integer program, and that against brute force."""

import itertools
import random

import pytest

import rummisim as rs
from rummisim._core.solvers.twist import twist_solver as plays
from rummisim.positions.bridge.solving import spare_view
from tests.core.solvers.positions import Position, game_positions
from tests.core.solvers.twist_positions import (
    TWIST,
    check_against_referee,
    crowded,
    mixed_positions,
)
from tests.oracle import twist


@pytest.mark.parametrize(
    ("tiles", "worth"),
    [
        ("R2 D R5", 14),
        ("R2 R3 C B5", 14),
        ("R2 R3 M R3 R2", 10),
        ("O6 C C O9", 30),
        ("R5 M R5", 10),
    ],
)
def test_an_opening_is_worth_what_the_rules_say(tiles, worth):
    def played(points):
        return len(rs.solve(tiles, opened=False, rules=TWIST.replace(opening_points=points)).tiles)

    assert played(worth) == len(tiles.split()) > played(worth + 1)


@pytest.mark.slow
def test_the_oracle_agrees_with_brute_force():
    rng, plays_seen = random.Random(1), 0
    for _ in range(25):
        rules, rack, _, opened, objective = crowded(rng, TWIST)
        question = (rack[:6], [], rules)
        best = twist.best_play(*question, opened=opened, objective=objective)
        assert best == twist.brute_force_play(*question, opened=opened, objective=objective)
        plays_seen += best[0] > 0
    assert plays_seen > 3


@pytest.mark.slow
def test_the_solver_agrees_with_the_oracle():
    moves = [check_against_referee(each) for each in itertools.islice(mixed_positions(2), 60)]
    assert all(move.exact for move in moves)
    assert sum(map(bool, moves)) > 20


@pytest.mark.slow
def test_the_quick_search_and_the_integer_program_agree(monkeypatch):
    rng = random.Random(3)
    positions = [each for _ in range(15) for each in game_positions(rng, TWIST)]
    positions += [crowded(rng, TWIST) for _ in range(300)]

    def answers():
        spare_view.cache_clear()
        moves = (
            rs.solve(rack, table=table, opened=opened, objective=objective, rules=rules)
            for rules, rack, table, opened, objective in positions
        )
        return [(len(move.tiles), move.points) if move.exact else None for move in moves]

    quick = answers()
    monkeypatch.setattr(plays, "QUICK_STEPS", -1)
    slow = answers()
    assert None not in quick and slow.count(None) < 10
    assert all(theirs in (ours, None) for ours, theirs in zip(quick, slow, strict=True))
    spare_view.cache_clear()


@pytest.mark.parametrize(
    ("rack", "table", "played"),
    [
        ("R5 J", "B7 B8 J", "J"),  # the last tile is dead, and a joker is left over
        ("R9 O11 O11 O13 B11 B13 J", "", "B13 O13 J"),  # both copies are among the lightest
    ],
)
def test_corners_of_the_quick_search(rack, table, played):
    assert str(rs.solve(rack, table=table, rules=TWIST).tiles) == played


@pytest.mark.slow
def test_a_search_that_is_cut_short_still_plays_legally(monkeypatch):
    positions = [each for seed in range(6) for each in game_positions(random.Random(seed), TWIST)]
    monkeypatch.setattr(plays, "QUICK_STEPS", 40)
    monkeypatch.setattr(plays, "BUDGET", 0)
    spare_view.cache_clear()
    moves = [check_against_referee(each) for each in positions if len(each.table) > 6]
    spare_view.cache_clear()
    assert any(move and not move.exact for move in moves)


def test_sets_that_the_play_does_not_need_stay_as_they_lie():
    move = rs.solve("B6", table="R1-7, K3 D K6, B3-5", rules=TWIST)
    assert str(move.table) == "R1 R2 R3 R4 R5 R6 R7, K3 D K6, B3 B4 B5 B6"


@pytest.mark.slow
def test_a_time_limit_is_kept_and_a_plain_play_is_never_overlooked(monkeypatch):
    monkeypatch.setattr(plays, "BUDGET", 0)
    rules = TWIST.replace(max_disturbed=0, joker_penalty=31)
    table = [["R2", "D", "R5"], ["B7", "K7", "O7"]]
    for rack, played in ((["R1", "K1"], 1), (["K1", "K2", "K3"], 3)):
        assert (
            len(check_against_referee(Position(rules, rack, table, True, "tiles")).tiles) == played
        )


def test_a_play_that_the_time_limit_holds_back_is_not_called_best():
    table, timed = "R1-4, B4-7", TWIST.replace(max_disturbed=1)
    assert rs.solve("K4", table=table, rules=TWIST)
    move = rs.solve("K4", table=table, rules=timed)
    assert not move and not move.exact
    assert rs.solve("K4", table=table, rules=timed.replace(max_disturbed=2))
