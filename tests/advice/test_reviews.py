"""Reviewing a game: its accounts add up, and it finds what was missed."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rummisim as rs
from rummisim.advice.reviewed_turns import skill_from

KITCHEN = Path(__file__).parents[1] / "fixtures" / "record-1" / "kitchen.txt"
MISSED_WIN = """
players: me, Ann
sizes: 2 2
opened: me, Ann
table: R3-5, K7 O7 R7
rack: R6 B7
I draw K13
Ann plays R2 R1
"""
STUCK = """
players: me, Ann
sizes: 4 9
opened: me, Ann
table: R3-6, O6-10
rack: O8 B3 K12 J
I draw B10
Ann draws
I draw K3
Ann draws
I draw R1
"""


@pytest.fixture(scope="module")
def replay():
    players = ["family", "beginner", "club", "family"]
    return rs.simulate(1, strategies=players, seed=2, threads=1).replay(0)


@pytest.mark.slow
def test_luck_and_skill_add_up_to_the_result(replay):
    review = rs.review(replay, seat=replay.winner, deals=24, seed=1)
    turns = review.turns
    assert turns["turn"].tolist() == [t.number for t in replay.turns if t.seat == replay.winner]
    assert review.won and 0.25 + review.luck.value + review.skill.value == pytest.approx(1)
    assert turns["before"].iloc[0] - 0.25 + turns["luck"].sum() == pytest.approx(review.luck.value)
    assert (turns["loss"] >= 0).all() and review.error.value <= turns["loss"].sum() + 1e-9
    assert (turns["laid"] <= turns["possible"]).all() and turns["win"].iloc[-1] == 1


@pytest.mark.slow
def test_a_replay_its_game_and_its_record_get_one_review(replay):
    game = rs.Game.from_replay(replay, len(replay.turns) + 1)
    text = str(rs.Record.of(replay, seat=1))
    first = rs.review(replay, seat=1, deals=8, seed=1).turns
    pd.testing.assert_frame_equal(first, rs.review(game, seat=1, deals=8, seed=1).turns)
    pd.testing.assert_frame_equal(first, rs.review(text, deals=8, seed=1).turns)
    assert rs.review(text, deals=8).rivals == ("club", "family", "family")


@pytest.mark.slow
def test_a_saved_review_remembers_the_rivals_that_it_was_given():
    first = rs.review(KITCHEN, rivals="greedy", deals=8, seed=1)
    assert str(rs.review(str(first.record), deals=8, seed=1)) == str(first)


@pytest.mark.slow
def test_a_stuck_tile_is_listed_once_with_the_largest_play_that_has_it():
    review = rs.review(STUCK, deals=8, seed=1)
    assert review.overlooked.to_numpy().tolist() == [
        [5, "B3 K3 O8", ("borrow_end", "split_run"), 2, False, "B3 K3 O8", (1, 3, 5)]
    ]
    again = rs.review(STUCK, deals=9, seed=2)
    pd.testing.assert_frame_equal(review.overlooked, again.overlooked)
    pd.testing.assert_frame_equal(review.found, again.found)


@pytest.mark.slow
def test_overlooked_plays_are_legal_and_a_player_who_finds_all_has_none(replay):
    rows = rs.review(replay, seat=1, deals=8, seed=1).overlooked
    assert len(rows) > 0
    for row in rows.itertuples():
        game = rs.Game.from_replay(replay, row.turn)
        game.play(row.play)
        assert game.over == row.goes_out
    greedy = rs.simulate(1, strategies="greedy", seed=2, threads=1).replay(0)
    review = rs.review(greedy, deals=8, seed=1)
    assert review.overlooked.empty and "Overlooked: Nothing" in str(review)


@pytest.mark.slow
def test_a_champion_who_keeps_jokers_finds_what_a_champion_should():
    run = rs.simulate(12, strategies="champion", seed=1, threads=1)
    last, *earlier = map(run.replay, range(12))
    review = rs.review(last, earlier=earlier, deals=8, seed=1)
    assert review.level == "champion" and "The nearest level is champion." in str(review)
    found = review.found.set_index("player")
    own = found.loc["Seat 0"]
    assert own["low"] < found.loc["champion", "share"] < own["high"]
    assert (own[["share", "tiles"]] > found.loc["beginner", ["share", "tiles"]]).all()


def test_one_costly_turn_does_not_pass_for_skill():
    gains = [np.full(300, gain) for gain in (0.02, -0.7, 0.05, -0.3, 0, 0)]
    assert skill_from(gains).high > 0 > skill_from([np.full(300, -0.1)] * 12).high


@pytest.mark.slow
def test_a_missed_win_is_error_and_what_follows_is_luck():
    review = rs.review(MISSED_WIN, deals=200, seed=1)
    (row,) = review.missed.to_dict("records")
    assert (row["play"], row["best"], row["laid"], row["possible"]) == ("draw", "R6 B7", 0, 2)
    assert row["loss"] == pytest.approx(1 - row["win"]) and row["loss_low"] > 0
    assert review.error.value == pytest.approx(row["loss"]) == pytest.approx(-review.skill.value)
    assert row["luck"] == -row["win"] and review.won is False
    found = review.found.set_index("player")
    assert (found.loc["me", "share"], found.loc["club", "share"]) == (0, 1)
    page = review._repr_html_()
    assert "You lost" in str(review) and "R6 B7 instead of draw" in page
    assert "<img" in page and "<kbd" in page and "Extend R3 R4 R5 with your R6." in page
    ax = review.plot()
    assert ax.lines[0].get_ydata().tolist() == [row["win"]]
    assert "with the best move" in [text.get_text() for text in ax.texts]


@pytest.mark.slow
def test_a_game_that_is_not_over():
    review = rs.review(KITCHEN, deals=16, seed=1)
    assert review.won is None and review.turns["luck"].isna().tolist() == [False, False, True]
    last = review.turns["win"].iloc[-1]
    assert 1 / 3 + review.luck.value + review.skill.value == pytest.approx(last)


def test_bad_input():
    with pytest.raises(ValueError, match="only what seat 1 knew"):
        rs.review(KITCHEN, seat=0)
    with pytest.raises(ValueError, match="has not had a turn"):
        rs.review(rs.Game(seed=1))
    with pytest.raises(ValueError, match="expected a replay or a Game"):
        rs.review(17)
    with pytest.raises(ValueError, match="needs a table to rearrange; for dice"):
        rs.review("rules: dice\nplayers: me")
