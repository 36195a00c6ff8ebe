"""What figures and tables say: names, units, values and where the estimates come from."""

import dataclasses
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import pandas as pd
import pytest

import rummisim as rs
from rummisim import plots
from rummisim._base.words import Numbers, rules_in_words
from rummisim.plots._export import _provenance
from tests.conftest import QUIET, TINY

SMALL = rs.Rules(players=2, values=7, rack_size=7, opening_points=9)
RUN = {"rules": SMALL, "seed": 7, "threads": 1}
ROWS = pd.DataFrame({"arm": ["a", "b"], "value": [0.223, -0.05], "n": 10, "statistic": "won"})


@pytest.fixture(autouse=True)
def no_windows():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def texts(artists):
    return [" ".join(each.get_text().split()) for each in artists]


def test_bars_reach_their_values_and_differences_of_shares_are_percentage_points():
    ax = plots.bars(ROWS.assign(baseline="none"))
    assert [bar.get_width() for bar in ax.patches] == [0.223, -0.05]
    assert texts(ax.texts) == ["+22.3", "−5.0", "n = 10"]
    assert "percentage points" in texts([ax.xaxis.label])[0]
    assert not any("%" in tick for tick in texts(ax.get_xticklabels()))


def test_a_heat_map_takes_any_column_and_leaves_gaps():
    data = pd.DataFrame({"a": [1, 1, 2], "b": ["x", "y", "y"], "minutes": [10.0, 20, 30]})
    ax = plots.heatmap(data, x="a", y="b", value="minutes")
    cells = {text.get_position(): text.get_text() for text in ax.texts[:3]}
    assert cells == {(0, 0): "10", (0, 1): "20", (1, 1): "30"}
    depths = [cell.get_facecolor()[3] for cell in ax.patches]
    assert len(depths) == 3 and depths[0] < depths[1] < depths[2]


@pytest.mark.parametrize(
    ("value", "text"), [(0.0001, "<0.1%"), (0, "0.0%"), (0.9999, ">99.9%"), (1, "100.0%")]
)
def test_a_chance_is_not_rounded_into_a_certainty(value, text):
    assert Numbers(is_share=True, is_difference=False, decimals=1).value(value) == text


def test_switches_and_presets_are_put_into_words_but_users_labels_are_not():
    data = pd.DataFrame({"arm": ["xp, jokers=0", "wrap=full", "double", "x=1"], "value": 1})
    shown = texts(plots.dots(data.assign(rules="xp"), names={"x=1": "mine"}).get_yticklabels())
    assert shown == ["XP box, no jokers", "Runs wrap around", "double", "mine"]
    for switch in dataclasses.fields(rs.Rules):
        assert "=" not in rules_in_words(f"{switch.name}=2")


@pytest.mark.parametrize(
    ("points", "others", "words"),
    [
        (0, {}, "Start already opened"),
        (1, {}, "Open with any set"),
        (0, {"opening_sets": "single"}, "No opening minimum"),
        (1, {"opening_sets": "run"}, "No opening minimum"),
    ],
)
def test_an_openings_words_describe_the_rule_that_is_played(points, others, words):
    rules = rs.Rules(opening_points=points, **others)
    data = pd.DataFrame({"arm": [f"opening_points={points}"], "rules": str(rules), "value": 1})
    assert plots.table(data).rows[0][0] == words
    assert rules.starts_opened == (words == "Start already opened")


@pytest.mark.slow
def test_every_result_prints_in_the_encoding_of_a_windows_pipe():
    small = {"rules": TINY, "seed": 1, **QUIET}
    found = rs.compare(["greedy", "minimal"], deals=20, **small)
    design = rs.design(
        {"jokers": [0]}, at_most={"turns": 9}, at_least={"rounds": 1}, games=32, **small
    )
    run = rs.simulate(5, **small)
    sheet = plots.table(found.differences.assign(value=-1.0))
    assert "-1" in str(sheet) and "−1" in sheet._repr_html_()
    matches, table = rs.match(3, **small), rs.tournament(["greedy", "minimal"], deals=3, **small)
    for result in (
        sheet,
        found,
        design,
        design.confirmed,
        run.summary(),
        run.replay(0),
        matches,
        table,
    ):
        f"{result} {result!r}".encode("cp1252")


def test_provenance_survives_filtering_and_joining():
    one, two = (rs.simulate(20, **RUN | {"seed": seed}).summary().estimates for seed in (7, 8))
    one, two = (each.query("statistic == 'turns'") for each in (one, two))
    for joined in (pd.concat([one, two, one]), one.merge(two, on="statistic")):
        caption = ". ".join(_provenance(joined))
        assert caption.startswith(f"Rules: {SMALL}. Strategies: greedy. Seed: 7; 8. Sample size")


@pytest.mark.slow
def test_a_dark_slide_has_light_text_of_a_matching_size_and_valid_svg(tmp_path):
    ax = plots.bars(ROWS.assign(arm=["a\x00", "b"]), title="Bell\x07 <b>")
    svg, _, png, *_ = plots.export(ax, tmp_path / "a", width="slide", background="dark")
    pixels = plt.imread(png)
    assert pixels.shape[:2] == (1080, 1920) and pixels[0, 0, :3].max() < 0.2
    styles = {each.text: each.get("style") for each in ElementTree.parse(svg).iter()}
    assert "fill: #f0f0f0" in styles["Bell\ufffd <b>"] and "19px" in styles["b"]


@pytest.mark.slow
def test_results_plot_themselves_and_show_their_numbers_in_jupyter():
    found = rs.compare({"<i>": {}, "b": "points"}, deals=40, **RUN)
    duel = rs.tournament(["greedy", "random"], deals=20, **RUN)
    run, matches = rs.simulate(30, **RUN), rs.match(20, **RUN)
    designs = rs.design({"jokers": [0]}, at_most={"turns": 50}, games=16, **RUN)
    assert list(found.plot().lines[0].get_xdata()) == list(found.estimates["value"])
    assert found.plot(differences=True, kind="bars").patches[0].get_width() == (
        found.difference("b").value
    )
    by_seat = [each.value for each in run.summary().win_rate_by_seat]
    assert list(run.summary().plot().lines[0].get_xdata()) == by_seat
    assert all(each.plot().has_data() for each in (duel, run, matches, designs))
    assert all("<table" in each._repr_html_() for each in (duel, run, matches, designs))
    assert "&lt;i&gt;" in found._repr_html_() and "<i>" not in found._repr_html_()


def test_a_sweep_plots_a_statistic_for_every_cell(tmp_path):
    grid = rs.Sweep(20, vary={"players": [2, 4]}, strategies=["greedy", "points"], seed=1)
    found = grid.run(tmp_path / "sweep")
    lengths = [each.summary().turns.value for each in found]
    assert list(found.plot("turns").lines[0].get_xdata()) == lengths[::2]
    labels = [each.get_text() for each in found.plot("win_rate").get_yticklabels()]
    assert labels[1:3] == ["2 players: points", "Standard: greedy"]


def test_a_table_rounds_each_column_by_itself():
    data = pd.concat([ROWS[:1], ROWS[:1].assign(statistic="turns", value=32.66)])
    shown = plots.table(data.eval("low = value * 0.99\nhigh = value * 1.01"))
    assert repr(shown).splitlines()[1].split() == ["a", "22.3%", "±0.2", "32.7", "±0.3"]
