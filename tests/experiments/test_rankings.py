"""Ratings from score sheets and tournaments."""

import json

import numpy as np
import pandas as pd
import pytest

import rummisim as rs
from benchmarks.ratings import club
from rummisim.cli import main


def sheet(*tables):
    """Return the games in which each player of each table won so many times."""
    rows = [
        {name: int(name == winner) for name in wins}
        for wins in tables
        for winner, count in wins.items()
        for _ in range(count)
    ]
    return pd.DataFrame(rows)


def test_at_one_table_a_value_is_the_wins_over_the_fair_share():
    found = rs.ratings(sheet({"Cy": 200, "Ann": 500, "Bob": 300})).estimates
    assert found["player"].tolist() == ["Ann", "Bob", "Cy"] and set(found["n"]) == {1000}
    assert found["value"].tolist() == pytest.approx([1.5, 0.9, 0.6], abs=0.01)
    margin = 3 * 1.96 * (0.25 / 1000) ** 0.5
    assert [found["low"][0], found["high"][0]] == pytest.approx(
        [1.5 - margin, 1.5 + margin], abs=0.01
    )
    assert found["best"].tolist() == [1, 0, 0]


def test_company_and_the_size_of_a_table_are_allowed_for():
    found = rs.ratings(sheet({"Ann": 90, "Bob": 45}, {"Bob": 160, "Cy": 40}))
    assert found.estimates["player"].tolist() == ["Ann", "Bob", "Cy"]  # Bob wins as often as Ann
    equals = rs.ratings(sheet({"Ann": 50, "Bob": 50}, dict.fromkeys(["Bob", "Cy", "Di", "Ed"], 50)))
    assert equals.estimates["value"].tolist() == pytest.approx([1] * 5, abs=0.02)
    assert "No game links the 2 groups" in repr(
        rs.ratings(sheet({"A": 2, "B": 1}, {"C": 1, "D": 1}))
    )


def test_a_lucky_guest_does_not_pass_a_proven_player():
    found = rs.ratings(sheet({"Ann": 90, "Bob": 50, "Cy": 45}, {"Guest": 1, "Bob": 0, "Cy": 0}))
    assert found.estimates["player"][0] == "Ann"


@pytest.mark.slow
def test_the_intervals_cover_the_truth():
    random = np.random.default_rng(1)
    rows = pd.concat(club(np.exp(random.normal(0, 0.6, 6)), 80, random) for _ in range(30))
    assert 0.9 <= rows["covers"].mean() < 1


def test_names_stay_text(tmp_path, capsys):
    names = ["<b>Ann</b>", "$x^$", "007", "jokers=4"]
    scores = sheet(dict(zip(names, [4, 3, 2, 1], strict=True)))
    found = rs.ratings(scores)
    assert "<b>Ann" not in found._repr_html_()
    ax = found.plot()
    ax.figure.canvas.draw()
    assert [label.get_text().replace("\\$", "$") for label in ax.get_yticklabels()] == names
    scores.to_csv(tmp_path / "scores.csv")
    assert main(["ratings", str(tmp_path / "scores.csv"), "--json"]) == 0
    assert [row["player"] for row in json.loads(capsys.readouterr().out)["estimates"]] == names


@pytest.mark.slow
def test_tournaments_and_runs_are_rated_by_all_their_wins():
    lineup = ["greedy", "greedy", "greedy(wait=3)", "greedy(sets=1, miss=0.5)"]
    mixed = rs.tournament(lineup, mixed=True, deals=30, seed=1, threads=1)
    found = rs.ratings(mixed)
    wins = found.estimates.set_index("player")["wins"]
    assert found.games == wins.sum() == 120
    assert wins["greedy"] == pytest.approx(240 * mixed.win_rate("greedy").value)
    pairs = rs.ratings(rs.tournament(lineup[1:], deals=10, seed=1, threads=1))
    assert pairs.games == pairs.estimates["wins"].sum() == 6 * 40
    run = rs.simulate(40, strategies=lineup, seed=1, threads=1)
    wins = rs.ratings(run.players).estimates.set_index("player")["wins"]
    assert wins.to_dict() == run.players.groupby("strategy", observed=True)["won"].sum().to_dict()
