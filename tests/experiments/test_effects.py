"""Main effects and interactions, against contrasts written out by hand."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import rummisim as rs
from rummisim.estimates import mean

SMALL = rs.Rules(players=2, values=7, rack_size=7, opening_points=9)
VARY = {"jokers": [2, 0, 4], "rack_size": [7, 4]}


def sweep(games=200, **options):
    tables = ["greedy", ["random", "greedy"]]
    return rs.Sweep(
        games, **{"rules": SMALL, "vary": VARY, "strategies": tables, "seed": 1} | options
    )


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    return sweep().run(tmp_path_factory.mktemp("sweep"), threads=1)


def test_an_effect_is_a_contrast_taken_deal_by_deal(played):
    found = rs.effects(played)
    cells = played.games.pivot_table("turns", "game", ["jokers", "rule_rack_size"])
    by_hand = {
        ("jokers=4",): (cells[4] - cells[2]).mean(axis=1),
        ("rack_size=4", "jokers=0"): (cells[0, 4] - cells[2, 4]) - (cells[0, 7] - cells[2, 7]),
    }
    for changes, gaps in by_hand.items():
        effect, plain = found.effect(*changes), mean(gaps)
        assert (effect.value, effect.n) == pytest.approx((plain.value, 200))
        assert 1 <= (effect.high - effect.low) / (plain.high - plain.low) < 1.15
    assert found.estimates["kind"].value_counts().to_dict() == {"interaction": 5, "main effect": 4}
    assert found.estimates["value"].abs().is_monotonic_decreasing


def test_a_players_column_is_the_first_players_and_cells_count_alike_if_values_are_missing(played):
    rows = played.players.query("strategies == 'greedy' or strategy == 'random'")
    assert rows["opening_turn"].isna().any()
    for column in ("score", "opening_turn"):
        cells = rows.groupby(["jokers", "cell"])[column].mean().groupby("jokers").mean()
        effect = rs.effects(played, statistic=column).effect("jokers=0")
        assert effect.value == pytest.approx(cells[0] - cells[2])


def test_a_sweep_that_is_not_run_gives_the_same_and_is_cached(played, tmp_path):
    with rs.cache(tmp_path, strict=False) as cache:
        first, again = (rs.effects(sweep(), statistic=["turns", "won"], threads=1) for _ in "12")
        rs.effects(sweep(2, seed=None), threads=1)
    assert (cache.played, cache.reused) == (1, 1)
    read = rs.effects(played, statistic=["turns", "won"])
    pd.testing.assert_frame_equal(again.estimates, read.estimates)
    assert repr(first) == repr(read)


@pytest.mark.slow
def test_the_plot_has_the_largest_effects_in_words(played):
    found = rs.effects(played)
    ax = found.plot(top=4, ax=Figure().subplots())
    drawn = sorted(
        (y, x) for line in ax.lines if line.get_linestyle() == "None" for x, y in line.get_xydata()
    )
    assert [x for _, x in drawn] == list(found.estimates["value"][:4])
    assert "Racks of 4" in [label.get_text() for label in ax.get_yticklabels()]


def test_main_effects_keep_their_colour_when_an_interaction_is_the_largest(played):
    found = rs.effects(played)
    for rows in (found.estimates, found.estimates.sort_values("kind")):
        ax = replace(found, estimates=rows).plot(ax=Figure().subplots())
        legend = [text.get_text() for text in ax.get_legend().get_texts()]
        assert legend[:2] == ["main effect", "interaction"]


def test_a_grid_with_a_gap_uses_only_its_whole_squares():
    rules = [SMALL, SMALL.replace(jokers=0, rack_size=4)]
    found = rs.effects(sweep(20, rules=rules, vary={"jokers": [2, 2, 4]}, strategies="greedy"))
    assert np.isfinite(found.estimates["value"]).all() and len(found.estimates) == 3


def test_bad_input(played):
    for given, options, message in [
        (played.games, {}, "takes a Sweep"),
        (rs.Sweep(5), {}, "2 to 1,024 cells"),
        (sweep(10**7), {}, "up to 50,000,000 values"),
        (played, {"statistic": "club"}, "games of its own"),
        (played, {"statistic": "long_game"}, "not a mean"),
        (sweep(strategies="greedy"), {"statistic": "won"}, "whose"),
    ]:
        with pytest.raises(ValueError, match=message):
            rs.effects(given, **options)
