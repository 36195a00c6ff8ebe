from collections import Counter

import pytest
from scipy.stats import chisquare, hypergeom

import rummisim as rs
from tests.games.conftest import audit


def test_a_position_is_played_from_as_given():
    deal = rs.Deal(racks={0: "R6 K1", 1: "B1 B2"}, sizes={1: 5}, table="R3-5", opened=[0])
    results = rs.simulate(20, deal=deal, seed=1)
    audit(results, dealt_normally=False)
    replay = results.replay(3)
    assert [len(rack) for rack in replay.racks] == [2, 5, 14, 14]
    assert {"B1", "B2"} <= set(map(str, replay.racks[1]))
    assert replay.opened == (True, False, False, False)
    assert str(replay.turns[0].table) == "R3 R4 R5 R6"


@pytest.mark.parametrize("given", [0, 1, 2])
def test_other_jokers_fall_as_in_a_fair_conditional_deal(given):
    rules = rs.Rules(jokers=4, opening_points=0)
    players = rs.simulate(4000, rules=rules, deal=rs.Deal(jokers={1: given}), seed=2).players
    assert set(players[players["seat"] == 1]["dealt_jokers"]) == {given}
    chances = hypergeom(rules.tiles - 14, 4 - given, 14).pmf([0, 1])
    for seat in (0, 2, 3):
        seen = players[players["seat"] == seat]["dealt_jokers"].clip(upper=2).value_counts()
        expected = [4000 * chance for chance in (*chances, 1 - sum(chances))]
        assert chisquare(seen.sort_index(), expected).pvalue > 0.001


def test_an_experiment_stays_close_to_the_ordinary_deal():
    usual = rs.simulate(10, seed=3)
    changed = rs.simulate(10, seed=3, deal=rs.Deal(jokers={0: 1}, sizes={2: 13}))
    for game in range(10):
        pairs = zip(usual.replay(game).racks, changed.replay(game).racks, strict=True)
        assert all((Counter(new) - Counter(old)).total() <= 1 for old, new in pairs)


def test_a_joker_comes_on_the_chosen_draw():
    results = rs.simulate(15, strategies="hoarder", deal=rs.Deal(joker_on_draw={2: 3}), seed=4)
    audit(results)
    for game in range(15):
        draws = [turn.drawn for turn in results.replay(game).turns if turn.seat == 2 and turn.drawn]
        assert str(draws[2]) == "J"


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ({"jokers": {4: 1}}, "a seat must be from 0 to 3"),
        ({"jokers": 1}, "must map seats"),
        ({"jokers": {0: 2, 1: 1}}, "needs 3 jokers"),
        ({"jokers": {0: 2}, "joker_on_draw": {1: 1}}, "needs 3 jokers"),
        ({"jokers": {0: 0}, "racks": {0: "R1 J"}}, "cannot hold exactly 0"),
        ({"jokers": {0: 1}, "racks": {0: "R1 R2"}}, "cannot hold exactly 1"),
        ({"jokers": dict.fromkeys(range(4), 0), "sizes": {0: 64}}, "no place"),
        ({"racks": {0: "R5 R5"}, "table": "R3-5"}, "R5"),
        ({"racks": {0: ""}}, "empty"),
        ({"racks": {0: "R1-5"}, "sizes": {0: 4}}, "size of 4"),
        ({"sizes": {0: 100}}, "needs 142 tiles"),
        ({"table": "R1 R2"}, "R1 R2"),
        ({"opened": True}, "must list seats"),
    ],
)
def test_impossible_deals_are_refused(conditions, message):
    with pytest.raises(ValueError, match=message):
        rs.simulate(1, deal=rs.Deal(**conditions))
