"""Solving puzzles in the explorer."""

import re

import pytest

import rummisim as rs
from rummisim.explorer import puzzles_tab
from tests.explorer.tabs import Tab
from tests.explorer.test_play_tab import click, in_words, rack


@pytest.fixture
def posed(monkeypatch):
    """Every puzzle that the tab asks for, from a fixed seed."""
    found = []

    def seeded(*args, **options):
        found.extend(batch := rs.puzzles(*args, **options, seed=1))
        return batch

    monkeypatch.setattr(puzzles_tab, "puzzles", seeded)
    return found


def counts(tab):
    rows = re.findall(r"([a-z_ ]+)</td>" + r"<td>(\d+)</td>" * 3, tab.html)
    return {name: tuple(map(int, numbers)) for name, *numbers in rows}


def test_each_puzzle_counts_once_for_its_techniques(posed):
    tab = Tab("Puzzles")
    posed.clear()
    tab["Technique"], tab["Sets apart"] = "split_run", 1
    tab.press("Next puzzle")
    first, second, third, fourth, _ = posed
    assert counts(tab) == {} and rack(tab) == in_words(first.rack)
    assert "split" not in tab.text.lower() and "<sup>" not in tab.html

    click(tab, first.solution.tiles)
    tab.press("Lay tiles")
    assert "Right" in tab.text and first.solution.steps[0] in tab.text and tab["Hint"].disabled
    assert counts(tab) == dict.fromkeys(first.techniques, (1, 0, 0))

    tab.press("Next puzzle")
    tab.press("Hint")
    tab.press("No play")
    assert "There is a play" in tab.text
    assert second.hints[0] in tab.text and second.hints[1] not in tab.text
    click(tab, second.solution.tiles)
    tab.press("Lay tiles")
    assert counts(tab)["split_run"] == (1, 1, 0)

    tab.press("Next puzzle")
    tab.press("Give up")
    assert third.solution.steps[0] in tab.text and "Right" not in tab.text
    tab.press("Next puzzle")
    assert rack(tab) == in_words(fourth.rack)
    tab.press("Next puzzle")
    assert counts(tab)["split_run"] == (1, 1, 2)


def test_a_position_without_a_play_is_solved_by_saying_so(monkeypatch):
    (puzzle,) = rs.puzzles(1, no_play=1, seed=1)
    monkeypatch.setattr(puzzles_tab, "puzzles", lambda *_, **__: [puzzle])
    tab = Tab("Puzzles")
    click(tab, puzzle.rack[:1])
    tab.press("Lay tiles")
    assert f"There is no place for {puzzle.rack[0]}" in tab.text and counts(tab) == {}
    tab.press("No play")
    assert "Right" in tab.text and counts(tab) == {"no play": (0, 1, 0)}


def test_an_impossible_choice_leaves_the_puzzle_up(posed):
    tab = Tab("Puzzles")
    tab["Technique"], tab["Sets apart"] = "split_run", 0
    tab.press("Next puzzle")
    assert "sets must be 1 or more" in tab.text and rack(tab) == in_words(posed[0].rack)
    assert counts(tab) == {} and not tab["Hint"].disabled


def test_the_plays_overlooked_in_a_saved_game_are_posed(tmp_path):
    game = rs.Game.from_position(
        ["B8 K1", "O1 O5"], table="B6-10", pool="K5 K9", opened=[0, 1], rules=rs.Rules(players=2)
    )
    game.play(None)
    rs.Record.of(game).save(tmp_path / "game.txt")
    tab = Tab("Puzzles")
    tab["Or from"] = str(tmp_path / "game.txt")
    tab.press("Next puzzle")
    click(tab, [game.racks[0][0]])
    tab.press("Lay tiles")
    assert rack(tab) == ["blue 8", "black 1"] and counts(tab) == {"split_run": (1, 0, 0)}
