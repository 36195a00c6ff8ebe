"""Comparisons repeated at several tables of players."""

import pickle
from types import SimpleNamespace

import pandas as pd
import pytest
from matplotlib.figure import Figure

import rummisim as rs

SMALL = rs.Rules(players=3, values=8, rack_size=7, opening_points=9)
RUN = {"rules": SMALL, "deals": 30, "seed": 1, "threads": 1}
TABLES = ["family", "family(miss=0.6, joker=keep)", "family(sets=1, miss=0.5, blind=0.25)"]
KEEPING = {
    "plays": ["same(joker=play)", "same", "..."],
    "keeps": ["same(joker=keep)", "same", "..."],
}


def changed(player, **parameters):
    own = rs.Player(player).strategy
    return rs.Player(rs.Strategy(own.name, **dict(own.parameters) | parameters), name="you")


def test_each_table_gives_what_the_same_comparison_gives_by_hand():
    options = {"statistic": ["score", "turns"], "deal": rs.Deal(jokers={0: 1}), "rotate": False}
    found = rs.compare(KEEPING, across=SimpleNamespace(plausible=TABLES), **options, **RUN)
    assert list(found.players) == ["family", "family(joker=keep, miss=0.6)", "table 2"]
    for label, player in zip(found.players, TABLES, strict=True):
        arms = {j: [changed(player, joker=j), player, player] for j in ("play", "keep")}
        by_hand = rs.compare(arms, **options, **RUN)
        assert found.difference("keeps", "score").tables[label] == by_hand.difference(
            "keep", "score"
        )
        assert found.estimate("plays", "score").tables[label] == by_hand.estimate("play", "score")
    values = found.differences_by_table.groupby("statistic", sort=False)["value"]
    for column, expected in (
        ("value", values.first()),
        ("least", values.min()),
        ("most", values.max()),
    ):
        assert list(found.differences[column]) == list(expected)


def test_the_tables_player_takes_the_place_of_a_single_strategy_and_of_same():
    arms = {
        "usual": {},
        "child": [rs.Player("same(miss=0.9)", name="child", rack_size=5), "same", "..."],
    }
    found = rs.compare(arms, strategies="greedy", across={"ours": "club"}, **RUN)
    alone = rs.compare(arms, strategies="club", **RUN)
    assert list(found.estimates["strategies"]) == ["club", "child, club, club"]
    pd.testing.assert_frame_equal(found.estimates[alone.estimates.columns], alone.estimates)


@pytest.mark.parametrize(
    ("values", "verdict", "unclear", "against"),
    [
        ([2, 3, 4], "higher at all 3", (), ()),
        ([-2, -3, 0.5], "lower at 2 of 3, unclear at 1", (2,), ()),
        ([2, -3, -4], "lower at 2 of 3, higher at 1", (), (0,)),
        ([0, 0.5, float("nan")], "unclear at all 3", (0, 1, 2), ()),
    ],
)
def test_a_direction_holds_only_where_the_whole_interval_agrees(values, verdict, unclear, against):
    tables = {n: rs.Estimate(10 + each, 9 + each, 11 + each, 50) for n, each in enumerate(values)}
    found = rs.Range.of(tables, False).against(10)
    assert (found.verdict, found.unclear, found.reversed) == (verdict, unclear, against)
    assert found.holds == (verdict == "higher at all 3")
    assert f"{found:.0f}".endswith(
        f"{found.least:.0f} to {found.most:.0f} over 3 tables; {verdict}"
    )


@pytest.mark.slow
def test_it_shows_and_draws_every_table_and_keeps_labels_as_text():
    tables = {"<b>": "family", "dozy": "family(blind=0.3)"}
    found = rs.compare({7: {}, 4: SMALL.replace(rack_size=4)}, across=tables, **RUN)
    gap = found.difference()
    assert gap.verdict in repr(found) and "<b>" not in found._repr_html_().replace("<p><b>", "")
    ax = found.plot(differences=True, ax=Figure().subplots())
    (band,) = ax.patches
    assert (band.get_x(), band.get_x() + band.get_width()) == pytest.approx((gap.least, gap.most))
    drawn = [tuple(lines.get_segments()[0][:, 0]) for lines in ax.collections]
    assert drawn == [(each.low, each.high) for each in gap.tables.values()]
    rows = found.plot(kind="dots", ax=Figure().subplots()).get_yticklabels()
    assert [row.get_text() for row in rows] == list(tables)
    assert repr(pickle.loads(pickle.dumps(found))) == repr(found)


def test_each_table_has_its_own_entry_and_the_result_can_be_kept_whole(tmp_path):
    def keeping(count):
        return rs.compare(KEEPING, statistic="won", across=TABLES[:count], **RUN)

    with rs.cache(tmp_path, strict=False) as cache:
        keeping(1)
        found = keeping(2)
        assert (cache.played, cache.reused) == (2, 1)
        whole = rs.cached(lambda: [keeping(2), keeping(2).difference()])
        assert repr(whole()) == repr(whole()) == repr([found, found.difference()])
        rs.compare(KEEPING, across=TABLES[:1], **RUN | {"seed": None})
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize(
    ("arms", "options", "message"),
    [
        ([["club", "family", "family"]], {"across": TABLES}, "alike at every table"),
        ([SMALL], {"across": TABLES, "strategies": ["club", "club", "family"]}, "alike at every"),
        (KEEPING, {"across": "family"}, "a list or a dict"),
        (KEEPING, {"across": []}, "number of tables"),
        (KEEPING, {"across": ["family", "family"]}, "twice"),
        (KEEPING, {"across": ["family", "points"]}, "at the table of points: .*joker"),
        (KEEPING, {"across": [lambda view: None]}, "is a bot"),
        (KEEPING, {"strategies": "same"}, "needs across"),
    ],
)
def test_bad_input(arms, options, message):
    with pytest.raises(ValueError, match=message):
        rs.compare(arms, **options, **RUN)


def test_same_is_no_player_elsewhere():
    with pytest.raises(ValueError, match="only in the arms"):
        rs.simulate(1, strategies="same")


def test_a_note_does_not_pass_several_players_off_as_one():
    tables = ["family", "family(miss=0.6)", "family(blind=0.2)"]
    found = rs.compare(["standard"], across=tables, deals=5, seed=1)
    assert "players: 3 kinds of family" in str(
        rs.plots.table(found.estimates_by_table, rows="table")
    )
