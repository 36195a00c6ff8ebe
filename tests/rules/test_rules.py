import dataclasses
import inspect
import pickle
import re

import pytest

import rummisim as rs


@pytest.mark.parametrize(
    ("preset", "tiles"),
    [("standard", 106), ("four_jokers", 108), ("xp", 160), ("double", 212), ("machiavelli", 104)],
)
def test_box_sizes(preset, tiles):
    assert rs.Rules.preset(preset).tiles == tiles


def test_rules_are_frozen_values():
    rules = rs.Rules.preset("XP", players=5)
    assert pickle.loads(pickle.dumps(rules)) == rules == rs.Rules.preset("xp").replace(players=5)
    assert dataclasses.replace(rules, players=6) == rs.Rules.preset("xp")
    assert str(rules) == "xp, players=5"
    with pytest.raises(dataclasses.FrozenInstanceError):
        rules.players = 3


@pytest.mark.parametrize(
    ("switches", "message"),
    [
        ({"players": 1}, "players must be from 2 to 8"),
        ({"players": 8}, "cannot deal 14 tiles each to 8 players from 106"),
        ({"players": True}, "whole number"),
        ({"copies": 2.5}, "whole number"),
        ({"jokers": 9}, "jokers must be from 0 to 8"),
        ({"wrap": "ace"}, "none, ace_high, full"),
        ({"opening_jokers": "false"}, "true or false"),
        ({"colours": 5}, "did you mean 'colors'"),
        ({"cards": True, "colors": 5}, "4 suits"),
        ({"dealt_jokers": 1}, "needs 4 plain jokers for 4 players, but the box has 2"),
        ({"redeal_pairs": 3, "copies": 1, "players": 2}, "can never happen"),
        ({"french_rearrange": False}, "rule of the grid"),
        ({"twist": True}, "jokers must be 4 or 8"),
        ({"twist": True, "jokers": 8, "joker_rule": "locked"}, "no single tile"),
        ({"grid": True, "wrap": "full"}, "ascend rightwards"),
        ({"grid": True, "table_on_opening_turn": True}, "stands apart"),
        ({"draw_count": 2, "draw": "river"}, "draw_count must be 1"),
        ({"draw_count": 2, "draw": "until_playable"}, "draw_count must be 1"),
        ({"partners": True, "players": 3}, "must be 4, 6 or 8"),
        ({"partners": True, "play_on": True}, "cannot go with play_on"),
        ({"loss_cap": 25, "scoring": "win"}, "losers pay nothing"),
        ({"unopened_shared": True, "scoring": "count"}, "scoring must be 'value'"),
        ({"turn_seconds": 0}, "from 1 to 3,600"),
        ({"palette": "RBK"}, "names 3 colours, but colors is 4"),
        ({"palette": "RBBG"}, "twice; black is K"),
        ({"palette": "RBKX"}, "must name colours"),
        ({"palette": 4}, "must name colours"),
        ({"palette": "RBKG", "cards": True}, "take no palette"),
        ({"strict_wins": True}, "belongs to the international game"),
        ({"game": "okey", "partners": True}, "partners does not apply to okey"),
        ({"game": "okey", "draw": "river"}, "draw does not apply to okey"),
        ({"game": "dice", "jokers": 0}, "jokers does not apply to dice"),
    ],
)
def test_impossible_rules_are_refused(switches, message):
    with pytest.raises(ValueError, match=message):
        rs.Rules(**switches)


def test_help_shows_and_explains_every_switch():
    defaults = dataclasses.asdict(rs.Rules())
    shown = {name: each.default for name, each in inspect.signature(rs.Rules).parameters.items()}
    assert shown == defaults
    assert re.findall(r"^(\w+) : ", inspect.getdoc(rs.Rules), re.MULTILINE) == list(defaults)


@pytest.mark.parametrize(
    "switches",
    [
        {"joker_both_colors": True},
        {"failure_penalty": 1},
        {"rack_limit": 20, "must_play": "always"},
        {"draw_penalty": 1, "must_play": "always"},
        {"play_on": True, "players": 2},
        {"unopened_shared": True, "opening_points": 0},
    ],
)
def test_a_switch_without_effect_warns(switches):
    with pytest.warns(UserWarning, match="no effect"):
        rs.Rules(**switches)


@pytest.mark.parametrize("preset", rs.PRESETS)
def test_rules_come_back_from_their_own_file(preset, tmp_path):
    rules, path = rs.Rules.preset(preset, players=2), tmp_path / "house.toml"
    path.write_text(rules.to_toml(), "utf-8")
    assert rs.Rules.preset(path) == rs.Rules.preset(str(path)) == rules


def test_a_file_is_accepted_where_a_preset_is(tmp_path):
    path = tmp_path / "house.toml"
    path.write_bytes(b'\xef\xbb\xbfPreset = "Retail"\r\nWRAP = "Ace-High"\r\n')
    rules = rs.Rules.preset("retail", wrap="ace_high")
    assert rs.simulate(1, rules=path).rules == rules
    assert rs.is_set("R12 R13 R1", rules=path) and rs.solve("R12 R13 R1", rules=str(path))
    assert rs.compare([str(path), "retail"], deals=2).estimates["rules"][0] == str(rules)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("jokerz = 4", "house.toml: unknown rule 'jokerz'; did you mean 'jokers'"),
        ('preset = "sabre"', "did you mean 'sabra'"),
        ("jokers = 4\nJokers = 2", "jokers is given twice"),
        ("wrap = full", "not valid TOML"),
        ("", "sets nothing"),
        pytest.param(f"hands = {'[' * 2000}{']' * 2000}", "nested too deeply", id="lists"),
        pytest.param(f"jokers{'.a' * 2000} = 1", "nested too deeply", id="keys"),
    ],
)
def test_a_faulty_file_is_named_with_its_fault(text, message, tmp_path):
    (tmp_path / "house.toml").write_text(text)
    with pytest.raises(ValueError, match=message):
        rs.Rules.preset(tmp_path / "house.toml")
