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


def new_game(rules="standard", seed=1, seat=0, rivals="greedy"):
    tab = Tab("Play", rules)
    tab["Rivals"], tab["Seed"], tab["Your seat"] = rivals, str(seed), seat
    tab.press("New game")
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
            assert not re.search(r"\(greedy\) draws [RBKOJ]", tab.text)
            assert ("(greedy) draws a tile" in tab.text) == any(
                turn.drawn for turn in twin.replay().turns[-3:]
            )
            click(tab, move.tiles)
            tab.press("Lay tiles" if move else "Draw")
        twin.play(move)
    assert all(f": {score:+}" in tab.text for score in twin.scores) and tab["Draw"].disabled
    assert re.search(r"100%.*beginner.*family.*club.*champion", tab.text, re.DOTALL)
    tab["File"] = str(tmp_path / "game.txt")
    tab.press("Save game")
    assert rs.Record.read(tmp_path / "game.txt").scores == twin.scores
    assert rs.review(tmp_path / "game.txt")._repr_html_() in tab.html
    assert tab.html.count("<img") == 1
    tab.press("Undo")
    assert "Review" not in tab.text and not tab["Draw"].disabled


def test_a_wrong_move_keeps_the_game_and_the_tiles_chosen():
    tab = new_game()
    before, chosen = rack(tab), rs.Game(seed=1).racks[0][:2]
    click(tab, chosen)
    tab.press("Lay tiles")
    assert "⚠" in tab.text and "would be in no set" in tab.text and tab["Undo"].disabled
    tab["Sort"] = "by number"
    assert sorted(rack(tab)) == sorted(before) != rack(tab)
    assert sorted(rack(tab, raised=True)) == sorted(in_words(chosen))


def test_undo_and_a_bad_seed_lose_nothing():
    tab = new_game()
    before = tab.html, rack(tab)
    tab.press("Draw")
    tab["Seed"] = "soon"
    tab.press("New game")
    assert "seed must be a whole number" in tab.text and len(rack(tab)) == 15
    tab.press("Undo")
    assert (tab.html, rack(tab)) == before


@pytest.mark.slow
def test_a_hint_raises_the_tiles_to_lay():
    seed = next(
        seed for seed in range(987_650, 987_999) if len(rs.Game(seed=seed).view().solve().tiles) > 8
    )
    tab = new_game(seed=seed)
    tab.press("Hint")
    raised = rack(tab, raised=True)
    assert raised and "Win chance" in tab.text
    assert str(seed) not in tab.html.replace(",", "")
    tab.press("Lay tiles")
    assert len(rack(tab)) == 14 - len(raised)


def test_saving_never_replaces_another_file(tmp_path):
    tab, file = new_game(), tmp_path / "notes.txt"
    file.write_text("mine")
    tab["File"] = str(file)
    tab.press("Save game")
    assert "already exists" in tab.text and file.read_text() == "mine"
    tab["File"] = str(tmp_path / "game.txt")
    for turns in (4, 8):
        tab.press("Draw")
        tab.press("Save game")
        assert len(rs.Record.read(tmp_path / "game.txt")) == turns
    (tmp_path / "game.txt").write_text("# my notes")
    tab.press("Save game")
    assert "already exists" in tab.text and (tmp_path / "game.txt").read_text() == "# my notes"


def test_a_double_click_draws_one_tile(clock):
    tab = new_game()
    tab.press("Draw")
    clock.now += 0.4
    tab["Draw"].click()
    assert len(rack(tab)) == 15
    clock.now += 0.2
    tab["Draw"].click()
    assert len(rack(tab)) == 16


def test_clicks_made_during_a_long_wait_are_dropped(clock, monkeypatch):
    tab, draw = new_game(), Session.draw

    def slow_draw(session):
        clock.now += 20
        draw(session)

    monkeypatch.setattr(Session, "draw", slow_draw)
    tab.press("Draw")
    before = tab.html
    for queued in ("Draw", "Undo", "Lay tiles", "New game"):
        tab[queued].click()
        assert len(rack(tab)) == 15 and tab.html == before
    tab.press("Undo")
    assert len(rack(tab)) == 14


def test_a_running_game_is_discarded_only_when_that_is_confirmed(tmp_path):
    tab = new_game()
    (answers,) = (row for row in tab.of_kind(ipywidgets.HBox) if tab["Discard it"] in row.children)
    tab.press("Draw")
    for answer, tiles in (("Keep playing", 15), ("Draw", 16), ("Discard it", 14)):
        before = rack(tab)
        tab.press("New game")
        assert "Discard it?" in tab.text and answers.layout.display is None and rack(tab) == before
        tab.press(answer)
        assert "Discard" not in tab.text and answers.layout.display == "none"
        assert len(rack(tab)) == tiles
    tab["File"] = str(tmp_path / "game.txt")
    for label in ("Draw", "Save game", "New game"):
        tab.press(label)
    assert "Discard" not in tab.text and len(rack(tab)) == 14


def test_a_saved_game_goes_on_as_if_it_had_never_stopped(tmp_path):
    tab, later = new_game(seed=5, seat=1, rivals="club"), new_game()
    tab["File"] = later["File"] = str(tmp_path / "game.txt")
    for label in ("Draw", "Draw", "Save game"):
        tab.press(label)
    later.press("Draw")
    later.press("Open game")
    assert "Discard it?" in later.text
    later.press("Discard it")
    for label in ("Draw", "Draw", "Undo", "Undo", "Undo", "Draw", "Draw"):
        tab.press(label)
        later.press(label)
        assert (later.html, rack(later)) == (tab.html, rack(tab))
    later.press("Save game")
    saved = rs.Record.read(tmp_path / "game.txt")
    assert (len(saved), saved.rivals) == (13, ("club",) * 3)


def test_a_file_that_cannot_be_played_on_leaves_the_game(tmp_path):
    tab = new_game()
    before = rack(tab)
    rs.Record.of(rs.Game(seed=2)).save(tmp_path / "seedless.txt")
    for name, cause in (("seedless.txt", "hidden tiles"), ("missing.txt", "missing.txt")):
        tab["File"] = str(tmp_path / name)
        tab.press("Open game")
        assert "⚠" in tab.text and cause in tab.text and rack(tab) == before


def session(rack, *, opened, table="R3-5, B1-6", river="", **switches):
    rules = rs.Rules(players=2, **switches)
    game = rs.Game.from_position(
        [rack, "K13 O1"], table=table, opened=[0] * opened, river=river, rules=rules, seed=1
    )
    return Session(game, 0, ["greedy"])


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
    tab.press("Draw")
    second = rs.Game("river", seed=1).pool[1]
    assert tab["Lay tiles"].disabled
    tab.press(f"Keep {second}")
    assert f"(you) draws {second}, puts" in tab.text
