"""Playing against bots in the explorer."""

import re
from collections import Counter

import ipywidgets
import pytest

import rummisim as rs
from rummisim.explorer.session import Session
from rummisim.positions.notation import parse_tiles
from rummisim.tiles import spoken
from tests.explorer.tabs import Tab


def new_game(rules="standard", seed=1, seat=0):
    tab = Tab("Play", rules)
    tab["Rivals"], tab["Seed"], tab["Your seat"] = "greedy", str(seed), seat
    tab["New game"].click()
    return tab


def rack(tab, *, raised=False):
    buttons = tab.of_kind(ipywidgets.ToggleButton)
    return [button.tooltip for button in buttons if button.value or not raised]


def in_words(tiles):
    return [spoken(tile, card=False) for tile in tiles]


def click(tab, tiles):
    wanted = Counter(in_words(tiles))
    for button in tab.of_kind(ipywidgets.ToggleButton):
        button.value = wanted[button.tooltip] > 0
        wanted[button.tooltip] -= 1


@pytest.mark.slow
def test_a_whole_game_is_played_reviewed_and_saved(tmp_path):
    tab, twin = new_game(seat=2), rs.Game(seed=1)
    while not twin.over:
        move = twin.view().ask("greedy")
        if twin.seat == 2:
            assert rack(tab) == in_words(twin.racks[2])
            assert not re.search(r"\) drew [RBKOJ]", tab.text)
            click(tab, move.tiles)
            tab["Lay tiles" if move else "Draw"].click()
        twin.play(move)
    assert all(f": {score:+}" in tab.text for score in twin.scores) and tab["Draw"].disabled
    assert re.search(r"me +100% .*beginner.*family.*club.*champion", tab.text, re.DOTALL)
    tab["File"] = str(tmp_path / "game.txt")
    tab["Save record"].click()
    assert rs.Record.read(tmp_path / "game.txt").scores == twin.scores
    tab["Undo"].click()
    assert "Review" not in tab.text and not tab["Draw"].disabled


def test_a_wrong_move_keeps_the_game_and_the_tiles_chosen():
    tab = new_game()
    before, chosen = rack(tab), rs.Game(seed=1).racks[0][:2]
    click(tab, chosen)
    tab["Lay tiles"].click()
    assert "⚠" in tab.text and "would be in no set" in tab.text and tab["Undo"].disabled
    tab["Sort"] = "by number"
    assert sorted(rack(tab)) == sorted(before) != rack(tab)
    assert sorted(rack(tab, raised=True)) == sorted(in_words(chosen))


def test_undo_and_a_bad_seed_lose_nothing():
    tab = new_game()
    before = tab.html, rack(tab)
    tab["Draw"].click()
    tab["Seed"] = "soon"
    tab["New game"].click()
    assert "seed must be a whole number" in tab.text and len(rack(tab)) == 15
    tab["Undo"].click()
    assert (tab.html, rack(tab)) == before


@pytest.mark.slow
def test_a_hint_raises_the_tiles_to_lay():
    seed = next(seed for seed in range(99) if len(rs.Game(seed=seed).view().solve().tiles) > 8)
    tab = new_game(seed=seed)
    tab["Hint"].click()
    raised = rack(tab, raised=True)
    assert raised and "Win chance" in tab.text
    tab["Lay tiles"].click()
    assert len(rack(tab)) == 14 - len(raised)


def test_saving_never_replaces_another_file(tmp_path):
    tab, file = new_game(), tmp_path / "notes.txt"
    file.write_text("mine")
    tab["File"] = str(file)
    tab["Save record"].click()
    assert "already exists" in tab.text and file.read_text() == "mine"
    tab["File"] = str(tmp_path / "game.txt")
    for turns in (4, 8):
        tab["Draw"].click()
        tab["Save record"].click()
        assert len(rs.Record.read(tmp_path / "game.txt")) == turns


def session(rack, *, opened, table="R3-5, B1-6", river="", **switches):
    rules = rs.Rules(players=2, **switches)
    game = rs.Game.from_position(
        [rack, "K13 O1"], table=table, opened=[0] * opened, river=river, rules=rules, seed=1
    )
    return Session(game, 0, "greedy")


@pytest.mark.parametrize(
    ("tiles", "opened", "switches", "reason"),
    [
        ("", True, {}, "Click the tiles"),
        ("R6 K1", True, {}, "You can lay R6, but not K1 as well, however the table is rearranged"),
        ("K1", True, {}, "There is no place for K1"),
        ("R6 K10-12", False, {}, "R6 would be in no set. Until you have opened"),
        ("K7-9", False, {}, "worth 24, and you need 30"),
        ("K10-12 O10-12", False, {"opening_sets": "single"}, "an opening of one set"),
        ("K10 K11 J", False, {"opening_jokers": False}, "an opening with no joker"),
        pytest.param("K1 O1", True, {"max_disturbed": 0}, "take longer", marks=pytest.mark.slow),
        pytest.param("K1-12", False, {"turn_seconds": 15}, "take longer", marks=pytest.mark.slow),
    ],
)
def test_a_wrong_move_explains_itself(tiles, opened, switches, reason):
    game = session(f"{tiles} O7", opened=opened, **switches)
    with pytest.raises(ValueError, match=reason):
        game.lay(parse_tiles(tiles, rs.Rules()))
    assert game.game.turn == 1 and not game.can_undo


def test_the_river_is_taken_from_and_a_draw_is_chosen():
    game = session("K1 K2 O7", opened=True, river="O9 K3 B9", draw="river")
    with pytest.raises(ValueError, match="no place for"):
        game.lay(parse_tiles("K1", rs.Rules()), take=2)
    game.lay(parse_tiles("K1 K2", rs.Rules()), take=2)
    assert str(game.game.racks[0]) == "B9 O7"
    tab = new_game("river")
    tab["Draw"].click()
    second = rs.Game("river", seed=1).pool[1]
    assert tab["Lay tiles"].disabled
    tab[f"Keep {second}"].click()
    assert f"You drew {second} and put" in tab.text
