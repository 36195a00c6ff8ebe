"""International's three ways to win, and the earlier reading that saved runs keep."""

import shutil
from pathlib import Path

import pytest

import rummisim as rs
from tests.games.discards.conftest import audit

TWO = rs.Rules.preset("international", players=2)
EARLIER = rs.Rules.preset("international", opening_points=0, strict_wins=False)
SAVED = Path(__file__).parents[1] / "fixtures" / "format-1" / "international"
OPENING = "K9 K10 K11 K12 K13"  # worth 55
LOW_SETS = "R1-3, B1-3, O1-3, R4 B4 O4 K4"  # 13 tiles, worth 34


def play(rack, melds, *, rival_melds=True, source="stock", rules=TWO):
    """Seat 1 lays `melds` in its first turn and discards the tile drawn. Return the deal."""

    def bot(view):
        if view.turn > 2:
            return view.advice()
        if view.drawing:
            return source if view.seat else "stock"
        if view.seat:
            return melds, view.drawn
        return (OPENING, view.drawn) if rival_melds else view.drawn

    deal = rs.Deal(racks={0: OPENING, 1: rack})
    results = rs.simulate(1, rules=rules, strategies=bot, deal=deal, seed=1, threads=1)
    audit(results)
    return results.replay(0)


def test_an_open_needs_fifty():
    with pytest.raises(rs.BotError, match="worth 46, not 50"):
        play("R10-13", "R10-13", rival_melds=False)


def test_a_foot_lays_off_and_needs_no_fifty():
    replay = play(f"{LOW_SETS} K8", f"K8-13, {LOW_SETS}")
    assert (replay.scores[1], replay.ending) == (-200, "goes out with a Foot")


def test_going_out_at_once_without_laying_off_is_an_open():
    rack = "R1-7, B7-13"
    replay = play(rack, f"{OPENING}, {rack}")
    assert (replay.scores[1], replay.ending) == (-100, "goes out in one turn")
    assert play(rack, f"{OPENING}, {rack}", rules=EARLIER.replace(players=2)).scores[1] == -200
    low = "R1-4, B1-3, O1-3, K1-4"
    with pytest.raises(rs.BotError, match="worth 32, not 50"):
        play(low, f"{OPENING}, {low}")


def test_only_a_hand_takes_the_trump():
    hand, other = "R1-7, B3-9", "R1-7, B7-13"
    assert play(hand, hand, rival_melds=False, source="trump").scores[1] == -500
    with pytest.raises(rs.BotError, match="only for a Hand"):
        play(other, other, rival_melds=False, source="trump")
    earlier = EARLIER.replace(players=2)
    assert play(other, other, rival_melds=False, source="trump", rules=earlier).scores[1] == -200

    def melded(view):
        return "trump" if view.drawing and view.opened else view.advice()

    with pytest.raises(rs.BotError, match="not after melding"):
        rs.simulate(1, rules=TWO, strategies=melded, seed=1)


@pytest.mark.parametrize(
    ("hand", "score"), [("R1-7, B3-9", -500), ("R1-7, J B4-9", -400), ("J R2-7, J B4-9", -300)]
)
def test_a_hands_score_may_depend_on_its_jokers(hand, score):
    rules = TWO.replace(hands="Low: runs=2-4 colors=2 numbers=1-9 score = −500 / −400 / −300")
    assert rules.hands == ("Low: runs=2-4 colors=2 numbers=1-9 score=-500/-400/-300",)
    assert play(hand, hand, rival_melds=False, rules=rules).scores[1] == score


@pytest.mark.parametrize("scores", ["-500/-400", "-500/-400/-100", "-500/", "-500 score=-600"])
def test_a_hand_has_one_score_or_three(scores):
    with pytest.raises(ValueError, match="the Hand"):
        TWO.replace(hands=f"Low: runs=2-4 score={scores}")


def test_a_run_saved_under_the_earlier_reading_keeps_it():
    saved = rs.load(SAVED)
    assert saved.rules == EARLIER
    audit(saved)


def test_such_a_run_is_extended_under_it_too(tmp_path):
    folder = shutil.copytree(SAVED, tmp_path / "run")
    options = {"strategies": ["expert", "greedy"] * 2, "seed": 2024, "threads": 1}
    with pytest.warns(UserWarning, match="earlier reading"):
        longer = rs.simulate(20, rules="international", out=folder, **options)
    assert longer.rules == rs.load(folder).rules == EARLIER
    assert longer.players.equals(rs.simulate(20, rules=EARLIER, **options).players)
