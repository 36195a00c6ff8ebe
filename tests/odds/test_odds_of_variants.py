"""Exact odds honour each switch, or refuse it with the reason."""

import pytest

import rummisim as rs

NO_REDEAL = rs.Rules.preset("mso", redeal_pairs=0)
RACK = "R1 R5 B2 B7 K3 O10"


def test_a_dealt_joker_is_the_racks_only_one():
    assert rs.opening_odds(rules=NO_REDEAL) == pytest.approx(rs.opening_odds(jokers=1))
    wait = rs.draws_to_open(rules=NO_REDEAL)
    assert wait.within[3] == pytest.approx(rs.opening_odds(17, jokers=1))
    assert len(wait) == 1 + rs.largest_unopenable_rack(jokers=1) + 1 - 13
    hands = rs.winning_hands(6, jokers=None, rules=NO_REDEAL)
    assert hands.chance == pytest.approx(rs.winning_hands(6, jokers=1).chance)


def test_jokers_beyond_those_dealt_are_left_to_chance():
    second = 7 / 105
    one, two = (rs.opening_odds(8, jokers=jokers) for jokers in (1, 2))
    odds = rs.opening_odds(8, rules=rs.Rules(players=2, jokers=3, dealt_jokers=1))
    assert odds == pytest.approx((1 - second) * one + second * two)


def test_an_opponents_dealt_joker_cannot_be_drawn():
    odds = rs.rack_odds(f"{RACK} J", draws=2, rules=NO_REDEAL)
    assert odds.within == rs.rack_odds(f"{RACK} J", seen="J", draws=2).within
    assert odds.within == rs.rack_odds(f"{RACK} J", seen="J", draws=2, rules=NO_REDEAL).within
    assert odds.unseen == 98
    for jokers in ("", "J J"):
        with pytest.raises(ValueError, match="dealt_jokers=1"):
            rs.rack_odds(f"{RACK} {jokers}", rules=NO_REDEAL)


@pytest.mark.parametrize("rules", ["sabra", "river", rs.Rules(max_disturbed=0)])
def test_rules_of_later_turns_leave_the_opening_alone(rules):
    assert rs.opening_odds(rules=rules) == rs.opening_odds()


def test_twist_and_french_are_counted_where_they_do_not_differ():
    assert rs.opening_odds(jokers=0, rules="twist") == rs.opening_odds(jokers=0)
    single = rs.Rules(opening_sets="single")
    assert rs.opening_odds(rules=single.replace(grid=True)) == rs.opening_odds(rules=single)


QUESTIONS = {
    "opening": rs.opening_odds,
    "wait": rs.draws_to_open,
    "largest": lambda rules: rs.largest_unopenable_rack(jokers=1, rules=rules),
    "hands": lambda rules: rs.winning_hands(jokers=None, rules=rules),
    "rack": lambda rules: rs.rack_odds(RACK, rules=rules),
}
REFUSED = {
    "twist": ("Twist's own jokers", QUESTIONS),
    "french": ("cross", QUESTIONS),
    "okey101": ("not okey101", QUESTIONS),
    "american": ("not american", QUESTIONS),
    "dice": ("no racks", QUESTIONS),
    "mso": ("redeal_pairs=3", ["opening", "wait", "hands"]),
    "river": ("depends on their choices", ["wait", "rack"]),
}


@pytest.mark.parametrize("preset", REFUSED)
def test_what_is_not_counted_is_refused(preset):
    cause, questions = REFUSED[preset]
    for name in questions:
        with pytest.raises(ValueError, match=cause):
            QUESTIONS[name](rules=preset)


def test_rules_may_come_from_a_file(tmp_path):
    (path := tmp_path / "house.toml").write_text("opening_points = 20\nrack_size = 6\n")
    rules = rs.Rules(opening_points=20, rack_size=6)
    for ask in (rs.opening_odds, QUESTIONS["rack"], QUESTIONS["hands"]):
        assert ask(rules=path) == ask(rules=str(path)) == ask(rules=rules)
    assert rs.simulate_deals(99, rules=path, seed=1) == rs.simulate_deals(99, rules=rules, seed=1)
