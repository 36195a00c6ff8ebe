"""Handicaps and the clock, as the independent checker sees them."""

import shutil
from pathlib import Path

import pytest

import rummisim as rs
from tests.conftest import QUIET
from tests.games.conftest import audit
from tests.oracle.checker import check_game

pytestmark = pytest.mark.filterwarnings("ignore:.*no effect")
CHILD = rs.Player("greedy", opening_points=10)
MISSCORED = Path(__file__).parents[1] / "fixtures" / "format-2" / "misscored"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "racks", "scores"),
    [
        (["greedy", CHILD], ["R10-12", "B4-6 K1"], (200, -200)),
        ([CHILD, "greedy"], ["R10-12", "B4-6 K1"], (100, -100)),
        ([rs.Player("greedy", opening_points=33), "greedy"], ["R10-12", "B9-11 K1"], (200, -200)),
    ],
)
def test_an_unopened_rack_is_judged_by_its_own_opening(players, racks, scores):
    table = {
        "rules": rs.Rules.preset("nz", players=2),
        "deal": rs.Deal(racks=dict(enumerate(racks))),
    }
    results = rs.simulate(1, strategies=players, rotate=False, seed=1, **table, **QUIET)
    game = rs.Game(players=players, seed=1, **table)
    game.play(game.view().ask("greedy"))
    assert tuple(results.players["score"]) == game.scores == scores


@pytest.mark.slow
@pytest.mark.parametrize("switches", [{}, {"joker_rule": "locked", "table_on_opening_turn": True}])
def test_games_with_handicaps_pass_the_checker(switches):
    rules = rs.Rules.preset("nz", players=3, rack_size=9, max_rounds=2, **switches)
    players = [
        rs.Player("greedy(wait=9)", opening_points=6, rack_size=7),
        rs.Player("greedy", opening_points=45, dealt_jokers=1),
        rs.Player("greedy(wait=9)", opening_points=20),
    ]
    results = rs.simulate(15, rules=rules, strategies=players, seed=1, **QUIET)
    assert {100, 200} <= set(results.players["rack_value"])
    audit(results)
    for index in range(3):
        replay = results.replay(index)
        game = rs.Game.from_replay(replay, len(replay.turns))
        game.play(replay.turns[-1].played or None)
        assert game.scores == replay.scores
    with pytest.raises(AssertionError):
        audit(results, handicaps=[{"rack_size": 7}, {}, {}])


@pytest.mark.slow
def test_the_checker_holds_plays_to_the_clock():
    rules = rs.Rules(turn_seconds=20, players=2)
    results = rs.simulate(3, rules=rules, strategies=["champion", "greedy"], seed=1, **QUIET)
    audit(results)
    with pytest.raises(AssertionError, match="the clock allows 20"):
        check_game(results.replay(0), rules, paces=[(10, 3, 3)] * 2)


@pytest.mark.slow
def test_a_run_with_wrong_scores_opens_and_replays_its_other_games(tmp_path):
    """The release scored game 0 by the other seat's opening. It scored game 1 rightly."""
    run = rs.load(shutil.copytree(MISSCORED, tmp_path / "run"))
    assert run.players["score"].tolist() == [100, -100, 100, -100]
    assert run.replay(1).scores == (100, -100)
    with pytest.raises(ValueError, match="would be played differently"):
        run.replay(0)
