import pickle

import pytest

import rummisim as rs

TWO = rs.Rules(players=2)


@pytest.fixture(scope="module")
def reply():
    return rs.tune("greedy(tiles=40)", rules=TWO, rivals="greedy", games=2000, seed=1)


@pytest.mark.slow
def test_a_reply_keeps_its_limits_and_its_gain_holds_on_other_deals(reply):
    assert reply.confirmed and dict(reply.parameters)["tiles"] == 40
    assert reply.gain.value == pytest.approx(reply.after.value - reply.before.value)
    players = rs.simulate(200, rules=TWO, strategies=[reply, "greedy"], seed=99).players
    assert players.loc[players["strategy"] == str(reply), "won"].mean() > 0.7


@pytest.mark.slow
def test_a_reply_is_saved_and_replayed_as_any_strategy(reply, tmp_path):
    assert pickle.loads(pickle.dumps(reply)) == reply
    run = rs.simulate(3, rules=TWO, strategies=[reply, "greedy"], seed=1)
    run.save(tmp_path / "run")
    assert rs.load(tmp_path / "run").replay(2) == run.replay(2)
    as_text = rs.simulate(3, rules=TWO, strategies=[str(reply), "greedy"], seed=1)
    assert as_text.games.equals(run.games)


@pytest.mark.slow
def test_a_gain_that_fresh_deals_do_not_confirm_leaves_the_player_as_it_was():
    found = rs.tune("family", rules=TWO.replace(must_play="always", jokers=0), games=1000, seed=1)
    assert not found.confirmed and found == rs.Strategy("family")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"strategy": lambda view: None}, "is a bot"),
        ({"rules": "okey"}, "table games"),
        ({"rivals": ["club", "club"]}, "2 rivals for 3"),
        ({"aim": "fun"}, "aim"),
        ({"games": 5}, "games"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        rs.tune(**{"strategy": "family", **options})


@pytest.mark.slow
def test_design_judges_its_finalists_against_a_tuned_reply():
    switches = {"must_play": ["always"]}
    found = rs.design(switches, at_most={"reply": 1.6}, rules=TWO, games=200, seed=1)
    edges = found.confirmed.set_index("arm")["value"]
    assert edges["no change"] > 1.8 and found.replies["no change"].confirmed
    assert edges["must_play=always"] < edges["no change"]
