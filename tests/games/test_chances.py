"""Every seat's chance of winning, from the true racks."""

import pandas as pd
import pytest

import rummisim as rs
from tests.conftest import QUIET

TWO = rs.Rules(players=2)


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "winners"), [(rs.Rules(partners=True), 2), ("river", 1)])
def test_chances_add_up_and_end_with_the_result(rules, winners):
    replay = rs.simulate(1, rules=rules, strategies="family", seed=1, **QUIET).replay(0)
    table = replay.chances(deals=40, threads=1, seed=1)
    assert list(table.columns) == ["turn", "seat", "value", "low", "high", "n"]
    sums = table.groupby("turn")["value"].sum()
    assert sums.tolist() == pytest.approx([winners] * (len(replay.turns) + 1))
    assert table.tail(4).set_index("seat").loc[replay.winner, "low"] == 1
    some = replay.chances(deals=40, turns=[7], threads=3, seed=1)
    pd.testing.assert_frame_equal(some, table[table["turn"] == 7].reset_index(drop=True))


@pytest.mark.slow
def test_the_racks_are_the_true_ones_and_the_pool_is_shuffled():
    """Seat 0 goes out if it draws R3, one tile in four. If not, seat 1 has the fewer tiles."""
    racks, pool = ["R1 R2", "K9"], "R3 B5 O7 B12"
    rules = TWO.replace(max_rounds=2)
    game = rs.Game.from_position(racks, pool=pool, opened=[0, 1], rules=rules)
    first = game.replay().chances(deals=2000, stand_in="greedy", seed=1).iloc[0]
    assert first["low"] < 0.25 < first["high"] < 0.3


@pytest.mark.slow
def test_the_deals_chances_agree_with_plain_games_by_the_same_players():
    players = [rs.Player("beginner", opening_points=50), "greedy"]
    table = {"rules": TWO, "strategies": players, "rotate": False, "seed": 1}
    replay = rs.simulate(1, **table, **QUIET).replay(0)
    plain = rs.simulate(1000, deal=rs.Deal(racks=dict(enumerate(replay.racks))), **table, **QUIET)
    chances = replay.chances(deals=1000, turns=[0], seed=1)
    assert chances.attrs["strategies"] == ["beginner", "greedy"]
    assert chances["value"][0] == pytest.approx((plain.games["winner"] == 0).mean(), abs=0.04)


@pytest.mark.slow
def test_what_is_refused():
    bots = rs.simulate(1, strategies=lambda view: view.solve(), seed=1, **QUIET).replay(0)
    with pytest.raises(ValueError, match="stand_in='family'"):
        bots.chances()
    with pytest.raises(ValueError, match="each of turns"):
        bots.chances(turns=[1000], stand_in="greedy")
    with pytest.raises(ValueError, match="only on Rummikub's table"):
        rs.Game("okey", seed=1).replay().chances(seed=1)
