"""The explorer, driven through its widgets as a browser would drive it."""

import sys
from threading import Event

import ipywidgets
import pytest

import rummisim as rs
from rummisim.explorer import puzzles_tab, rack_tab, widgets
from tests.explorer.tabs import Tab


def test_a_typed_position_is_solved():
    tab = Tab("Rack")
    tab["Table"] = ""
    tab["Rack"], tab["Table"] = "R6 B7 K1", "R3-5, K7 O7 R7"
    assert "No play" in tab.text
    tab["I have opened"] = True
    assert "Play R6 B7 (2 tiles, 13 points)" in tab.text


def test_the_objective_changes_the_play():
    tab = Tab("Rack")
    tab["Table"], tab["Rack"], tab["I have opened"] = "", "R1 R2 B1 K1 O13 K13 J", True
    assert "(6 tiles, 59 points)" in tab.text
    tab["Rack"] = "R1 R2 R4 O13 K13 J"
    assert "Play R1 R2 R4 J" in tab.text
    tab["Play most"] = "points"
    assert "Play K13 O13 J" in tab.text


def test_the_odds_leave_out_the_tiles_on_the_table():
    tab = Tab("Rack")
    tab["Rack"], tab["Table"] = "R10 R11 B2 K5", "R12 B12 K12"
    assert "5 of the 99 unseen tiles" in tab.text  # two R9, one R12 and two jokers
    tab["I have opened"] = True
    assert "odds of opening" not in tab.text and "(7 unseen tiles)" in tab.text


@pytest.mark.parametrize(
    ("box", "typed", "cause"),
    [("Rack", "<I>X", "<I>X"), ("Rack", "R5 R5 R5", "R5"), ("Table", "R1 B2 K9", "R1 B2 K9")],
)
def test_a_mistake_is_shown_once_as_text_and_can_be_mended(box, typed, cause):
    tab = Tab("Rack")
    before, good = tab.html, tab[box].value
    tab[box] = typed
    assert tab.html.count('role="alert"') == 1 and cause in tab.text
    assert "<I>X" not in tab.html and "<kbd" not in tab.html
    tab[box] = good
    assert tab.html == before


def test_the_replay_is_the_game_that_simulate_plays():
    seed, lineup = 2**62 + 1, ["keeper", "minimal", "minimal", "minimal"]
    replay = rs.simulate(4, strategies=lineup, rotate=False, seed=seed, threads=1).replay(3)
    tab = Tab("Replay")
    tab["Seed"], tab["Game"], tab["Seat 0"], tab["Other seats"] = str(seed), "3", *lineup[:2]
    tab["Back"].click()
    assert "The deal" in tab.text and tab["Turn"].max == len(replay.turns)
    for turn in replay.turns:
        assert "Scores" not in tab.text
        tab["Next"].click()
        assert str(turn) in tab.text
        shown = tab.html.partition("Sets taken apart")[0]
        assert shown.count("<kbd") == replay.rules.tiles - turn.pool
        assert tab.html.count("<sup>+") == len(turn.played) + len(turn.drawn)
    assert f"Scores: {', '.join(map(str, replay.scores))}" in tab.text


def test_a_shorter_game_pulls_the_slider_back():
    turns = rs.simulate(20, seed=1, threads=1).games["turns"]
    tab = Tab("Replay")
    tab["Game"], tab["Turn"] = str(turns.idxmax()), int(turns.max())
    tab["Game"] = str(turns.idxmin())
    assert tab["Turn"].value == turns.min() and "Scores" in tab.text


@pytest.mark.parametrize("box", ["Seed", "Game"])
@pytest.mark.parametrize("typed", ["", "1.5", "-1", "9" * 30])
def test_a_bad_number_is_named(box, typed):
    tab = Tab("Replay")
    tab[box] = typed
    assert tab.text.startswith(f"⚠ {box.lower()} must be")


def test_the_threshold_says_that_it_is_working_and_then_counts():
    tab, pages = Tab("Threshold"), []
    assert "Exact: 49.76%" in tab.text and "with 0 jokers: 34.89%" in tab.text
    assert "with 2 jokers: >99.99%" in tab.text
    tab.panes[0].observe(lambda _: pages.append(tab.text), "value")
    tab["Points"] = 20
    first, working, done = pages
    assert "Working" in first and "%" not in first
    assert "Working" in working and "Simulated estimate" in working
    assert f"Exact: {rs.opening_odds(rules=rs.Rules(opening_points=20)):.2%}" in done
    assert "Working" not in done and "Simulated" not in done


@pytest.mark.slow
def test_a_refused_count_leaves_a_labelled_estimate():
    uncountable = rs.Rules(colors=6, copies=4)
    tab = Tab("Threshold", uncountable)
    estimate = rs.simulate_deals(rack_tab.RACKS, rules=uncountable, seed=1, threads=1)
    assert f"Simulated estimate: {estimate:.2%}" in tab.text and "too large" in tab.text
    assert "Exact" not in tab.text and "Working" not in tab.text
    assert "too large to count" in Tab("Rack", uncountable).text


def test_the_first_position_suits_a_tiny_box():
    tab = Tab("Rack", rs.Rules(values=4, colors=3, rack_size=2))
    assert "⚠" not in tab.html and "<kbd" in tab.html


def test_missing_ipywidgets_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    with pytest.raises(ImportError, match="pip install ipywidgets"):
        rs.explore()


def test_the_river_can_be_typed_and_is_replayed():
    tab = Tab("Rack", "river")
    tab["Table"], tab["Rack"], tab["River"] = "", "R10 R11 B2", "K1 R12"
    assert "Take R12 and play R10 R11 R12" in tab.text and "depends on their choices" in tab.text
    tab = Tab("Replay", "river")
    tab["Turn"] = 6
    turn = rs.simulate(1, rules="river", seed=1, threads=1).replay(0).turns[5]
    assert turn.river and tab.html.partition("Sets taken")[0].count("<kbd") == 106 - turn.pool


def test_rules_without_an_exact_count_say_why():
    tab = Tab("Threshold", "mso")
    assert "Simulated estimate" in tab.text and "No exact count: with redeal_pairs=3" in tab.text


def open_tab(explorer, title):
    bar, *rows = explorer.children
    bar.value = title
    (page,) = (row for row in rows if hasattr(row, "children") and row.layout.display is None)
    return Tab(title, page=page)


def test_a_tab_is_as_it_was_left():
    explorer = rs.explore()
    assert explorer.children[0].options == ("Rack", "Replay", "Threshold", "Play", "Puzzles")
    open_tab(explorer, "Replay")["Turn"] = 3
    assert "Your turn" in open_tab(explorer, "Play").text
    assert open_tab(explorer, "Replay")["Turn"].value == 3


@pytest.mark.slow
@pytest.mark.parametrize("preset", rs.PRESETS)
def test_every_preset_has_every_tab_or_says_why_not(preset, monkeypatch):
    def refuse(**_):  # Counting is tested above, and slow.
        raise rs.TooLargeToCount

    for size in ("RACKS", "_SLOW_RACKS"):
        monkeypatch.setattr(rack_tab, size, 200)
    monkeypatch.setattr(rack_tab, "opening_odds", refuse)
    monkeypatch.setattr(
        puzzles_tab, "puzzles", lambda _, rules, **__: rs.puzzles(1, rules=rules, seed=1)
    )
    explorer, rules = rs.explore(rules=preset), rs.Rules.preset(preset)
    rack, replay, threshold, play = (
        open_tab(explorer, title) for title in ("Rack", "Replay", "Threshold", "Play")
    )
    assert not any("⚠" in tab.text or "Working" in tab.text for tab in (rack, replay, play))

    if rules.game in ("american", "international"):
        assert rack.text.startswith(f"There is no advice on a hand of {rules.game}")
    else:
        typed = rack[{"rummikub": "Rack", "dice": "Roll"}.get(rules.game, "Hand")].value
        assert rack.html.count("<kbd") >= len(typed.split()) > 0

    game = rs.simulate(1, rules=rules, seed=1, threads=1).replay(0)
    if rules.game == "rummikub":
        replay["Turn"] = len(game.turns)
        assert len(play.of_kind(ipywidgets.ToggleButton)) == len(game.racks[0])
    else:
        assert play.text.endswith(f"To play {rules.game}, use rs.Game.")
    assert str(game.turns[-1]) in replay.text

    puzzles = open_tab(explorer, "Puzzles")
    if rules.game != "rummikub" or rules.twist or rules.grid:
        assert puzzles.text.startswith("No puzzles: ")
    else:
        assert puzzles.text.startswith(("Find a play", "Lay ")) and puzzles.of_kind(
            ipywidgets.ToggleButton
        )

    if rules.game in ("okey", "dice"):
        assert threshold.text.startswith(f"There is no opening in {rules.game}")
    else:
        estimate = rs.simulate_deals(200, rules=rules, seed=1, threads=1)
        assert f"Simulated estimate: {estimate:.2%}" in threshold.text


def test_a_long_count_gives_way_to_the_next_question(monkeypatch):
    tab, pages, release, done = Tab("Threshold"), [], Event(), Event()

    def count(rules, jokers=None):
        assert release.wait(60)
        return rules.opening_points / 100

    def note(_):
        pages.append(tab.text)
        if "Exact:" in tab.text:
            done.set()

    monkeypatch.setattr(rack_tab, "opening_odds", count)
    monkeypatch.setattr(rack_tab, "RACKS", 200)
    monkeypatch.setattr(widgets, "_PATIENCE", 0.01)
    tab.panes[0].observe(note, "value")
    tab["Points"] = 70
    tab["Points"] = 40
    assert "with 40 points" in tab.text and "Simulated estimate" in tab.text
    release.set()
    assert done.wait(60) and "Exact: 40.00%" in tab.text
    assert not any("Exact: 70" in page for page in pages)


def test_no_stale_answer_stays_up_while_a_rack_is_solved():
    tab, pages = Tab("Rack"), []
    tab.panes[-1].observe(lambda change: pages.append(change["new"]), "value")
    tab["Table"] = ""
    assert "Working" in pages[0] and "<kbd" not in pages[0] and "<kbd" in pages[-1]


def test_the_replay_shows_every_set_that_a_play_rebuilt():
    tab = Tab("Replay")
    tab["Turn"] = 32
    assert "plays O7" in tab.text and "Sets taken apart" in tab.text
    assert tab.html.count(' moved"') == 4
    steps = rs.picture(rs.simulate(1, seed=1, threads=1).replay(0), turn=32)._scene().lines
    assert len(steps) >= 3 and tab.text.endswith("".join(steps))


@pytest.mark.slow
def test_hands_of_okey_and_rolls_of_dice_are_judged():
    tab = Tab("Rack", "okey")
    tab["Hand"], tab["Indicator"] = "R1-4 B7 K7 O7 K11 K12 F O2 O3 K13 B10 R9", "K12"
    assert "1 tile from winning" in tab.text
    tab = Tab("Rack", "dice")
    tab["Roll"], tab["Rerolls"] = "R1-8 K1", 1
    assert "reroll K1" in tab.text
