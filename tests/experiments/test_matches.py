import numpy as np
import pandas as pd
import pytest

import rummisim as rs
from rummisim.experiments.matches import _STRIDE
from rummisim.games.families import checked_settings
from rummisim.runs.simulation import play
from tests.conftest import QUIET, TINY

THREE = TINY.replace(players=3)
LINEUP = ["greedy", "random", "points"]


def test_scores_add_up_and_the_start_moves_one_seat():
    played = rs.match(4, games=5, rules=THREE, strategies=LINEUP, seed=1, **QUIET).players
    settings = checked_settings(rules=THREE, strategies=LINEUP, seed=1, rotate=True, deal=None)
    for match, rows in played.groupby("match"):
        indices = [match + game * _STRIDE for game in range(5)]
        games = pd.concat(play(settings, range(i, i + 1), **QUIET).players for i in indices)
        totals = games.groupby("strategy", observed=True)[["score", "won"]].sum().loc[LINEUP]
        assert rows[["score", "wins"]].to_numpy().tolist() == totals.to_numpy().tolist()
        starters = list(games.query("seat == 0")["strategy"])
        assert starters == [LINEUP[(match + game) % 3] for game in range(5)]
        assert rows.query("seat == 0")["strategy"].item() == starters[0]


@pytest.mark.parametrize(("rank", "keys"), [("points", ["score"]), ("wins", ["wins", "score"])])
def test_ranks_follow_the_rules_and_ties_share(rank, keys):
    played = rs.match(600, rules=THREE.replace(match_rank=rank), seed=1, **QUIET).players
    merits = played[keys].to_numpy().reshape(600, 3, -1).tolist()
    ranks = [1 + sum(other > mine for other in match) for match in merits for mine in match]
    assert list(played["rank"]) == ranks
    assert played["wins"].sum() == 600 * 3
    assert (played["won"] == 0.5).any()
    assert np.allclose(played.groupby("match")["won"].sum(), 1)


@pytest.mark.slow
@pytest.mark.parametrize("most", [None, 6])
def test_an_okey_match_ends_when_someone_runs_out_of_points(most):
    table = {"rules": rs.Rules.preset("okey", players=2), "strategies": ["greedy", "random"]}
    played = rs.match(12, games=most, seed=1, **table, **QUIET)
    settings = checked_settings(seed=1, rotate=True, deal=None, **table)
    for match, rows in played.players.groupby("match"):
        points, deals = pd.Series(20, table["strategies"]), 0
        while points.min() > 0 and deals < (most or 100):
            index = match + deals * _STRIDE
            for row in play(settings, range(index, index + 1), **QUIET).players.itertuples():
                points[row.strategy] += row.score
            deals += 1
        assert (list(rows["score"]), set(rows["games"])) == (list(points), {deals})
        assert list(rows["rank"] == 1) == list(points == points.max())
    assert f"up to {most or 100} games" in repr(played)
    assert most or played.players["games"].nunique() > 1


@pytest.mark.parametrize("preset", ["okey101", "international", "american", "dice"])
def test_the_better_player_takes_the_match_whichever_way_scores_run(preset):
    options = {"rules": rs.Rules.preset(preset, players=2), "seed": 1, **QUIET}
    played = rs.match(60, strategies=["greedy", "random"], **options).players
    best = "min" if preset in ("okey101", "international") else "max"
    is_best = played["score"] == played.groupby("match")["score"].transform(best)
    assert list(played["rank"] == 1) == list(is_best)
    assert played.query("strategy == 'greedy'")["won"].mean() > 0.5
    ladder = rs.metrics.skill_ladder(["random", "greedy"], deals=60, **options)
    assert ladder.query("statistic == 'rank'")["high"].item() < 1.5


def test_the_summary_counts_matches():
    played = rs.match(90, rules=THREE, strategies=["greedy", "greedy", "random"], seed=1, **QUIET)
    for by in ("strategy", "player", "seat"):
        rows = played.summary(by=by).query("statistic == 'win_rate'")
        assert list(rows["value"]) == pytest.approx(
            list(played.players.groupby(by, observed=True)["won"].mean())
        )
        assert set(rows["n"]) == {90}
    assert "90 matches of 3 games" in repr(played)


@pytest.mark.parametrize("options", [{"matches": 0}, {"matches": 1, "games": 1001}])
def test_bad_input(options):
    with pytest.raises(ValueError, match="must be from 1"):
        rs.match(**options)
