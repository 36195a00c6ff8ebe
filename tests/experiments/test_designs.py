import pytest

import rummisim as rs


@pytest.mark.slow
def test_it_prefers_the_smallest_change_and_confirms_it_on_a_fresh_seed():
    space = {"Jokers": [0, 2, 4], "opening_points": [50], "players": [8]}
    found = rs.design(space, at_most={"turns": 30}, finalists=3, games=800, seed=1)
    assert found.best == rs.Rules(jokers=4)
    assert len(found.rules) == 6 and "cannot deal" in found.refused["players=8"]
    assert (set(found.screened["seed"]), set(found.confirmed["seed"])) == ({1}, {2})
    again = rs.metrics.duration(rs.simulate(800, rules=found.best, seed=2))
    assert found.confirmed["value"][0] == again.value
    assert "6 rule sets tried with greedy" in repr(found)


@pytest.mark.slow
def test_rules_that_already_meet_the_targets_are_left_alone():
    found = rs.design({"jokers": [4]}, at_most={"turns": 40}, at_least={"turns": 20}, games=400)
    assert found.best == rs.Rules()


@pytest.mark.slow
def test_an_impossible_target_has_no_best_but_shows_the_nearest():
    found = rs.design({"jokers": [0, 4]}, at_least={"turns": 100}, games=400, seed=1)
    assert found.best is None
    assert tuple(found.confirmed.loc[0, ["arm", "overall"]]) == ("jokers=0", "missed")


@pytest.mark.slow
def test_a_bound_within_the_interval_is_unclear():
    turns = rs.metrics.duration(rs.simulate(400, seed=2)).value
    found = rs.design({}, at_most={"turns": turns + 0.01}, games=400, seed=1)
    assert (found.best, found.confirmed["verdict"][0]) == (None, "unclear")


@pytest.mark.slow
@pytest.mark.parametrize(("target", "guest"), [("hoarding", "hoarder"), ("keeper", "keeper")])
def test_a_guests_edge_is_its_win_rate_in_fair_shares(target, guest):
    found = rs.design({}, at_most={target: 1}, games=400, seed=1)
    players = rs.simulate(400, strategies=[guest, *["greedy"] * 3], seed=2).players
    wins = players.loc[players["strategy"] == guest, "won"].mean()
    assert found.confirmed["value"][0] == pytest.approx(4 * wins)


@pytest.mark.slow
def test_a_function_can_be_a_target():
    found = rs.design({}, at_least={rs.metrics.drama: 0}, games=50, seed=1)
    assert found.confirmed["target"][0] == "drama >= 0"


@pytest.mark.slow
def test_a_switch_without_effect_is_no_candidate():
    found = rs.design({"joker_both_colors": [True]}, at_most={"turns": 99}, games=8)
    assert "no effect" in found.refused["joker_both_colors=True"]


@pytest.mark.parametrize(
    ("switches", "options", "message"),
    [
        ({}, {"at_most": None}, "give a target"),
        ({}, {"at_most": {"turn": 3}}, "did you mean 'turns'"),
        ({}, {"at_most": {"turns": "40"}}, "must be a number"),
        ({}, {"at_most": ["turns"]}, "targets are a dict"),
        ({"joker": [1]}, {}, "did you mean 'jokers'"),
        ({"jokers": [99]}, {}, "jokers must be from 0 to 8"),
        ({"wrap": "full"}, {}, "list of values"),
        (["jokers"], {}, "switches are a dict"),
        ({"opening_points": range(200), "joker_penalty": range(200)}, {}, "over 10,000 rule sets"),
    ],
)
def test_bad_input_is_named(switches, options, message):
    with pytest.raises(ValueError, match=message):
        rs.design(switches, **{"at_most": {"turns": 40}, **options})


@pytest.mark.slow
def test_rules_that_mostly_block_are_unplayable_unless_asked_for():
    options = {"rules": rs.Rules(opening_points=50), "games": 200, "seed": 1}
    found = rs.design({"values": [8]}, at_most={"turns": 1000, "long_game": 30}, **options)
    assert list(found.confirmed["overall"]) == ["missed"] * 2 + ["unplayable"] * 2
    assert found.best is None and "Unplayable: values=8 (" in repr(found)
    assert "Unplayable: values=8 (" in found._repr_html_()
    asked = rs.design({"values": [8]}, at_most={"long_game": 30, "blocked": 1}, **options)
    assert asked.best == rs.Rules(opening_points=50, values=8)


@pytest.mark.slow
def test_it_prints_in_a_windows_encoding():
    found = rs.design({}, at_most={"turns": 99}, at_least={"rounds": 1}, games=8)
    assert b"turns <= 99" in str(found).encode("cp1252")
