import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import rummisim as rs

EXAMPLE = Path(__file__).parents[2] / "examples" / "training_data.py"


def largest(seen):
    return seen["action_mask"][1]


def counts(encoder, tiles):
    return [tiles.count(tile) for tile in encoder.tiles]


def test_a_river_action_shows_what_it_plays_and_what_it_takes():
    rules = rs.Rules.preset("river", players=2)
    game = rs.Game.from_position(
        ["R4 R5 K1", "B9"], river="R6 O2 R6 B13", opened=[0], rules=rules, seed=1
    )
    encoder = rs.Encoder(rules)
    seen, moves = encoder.observe(game.view()), encoder.moves(game.view())
    played, taken = seen["observation"][3 * 53 + 5 :].reshape(2, 73, 53).tolist()
    assert [str(move.taken) for move in moves.values()] == ["R6 B13", "R6 O2 R6 B13", ""]
    assert seen["action_mask"].nonzero()[0].tolist() == sorted(moves) == [0, 1, 2]
    for action, move in moves.items():
        assert played[action] == counts(encoder, move.tiles)
        assert taken[action] == counts(encoder, move.taken)
        assert encoder.action(game.view(), move) == action


@pytest.mark.slow
def test_an_agent_sits_in_a_tournament():
    agent, rules = rs.Encoder(rs.Rules(players=2)).bot(largest), rs.Rules(players=2)
    found = rs.tournament([agent], against="greedy", rules=rules, deals=3, seed=1)
    assert found.win_rate("largest", "greedy").value == 0.5  # since it plays as greedy does


def test_what_does_not_fit_an_encoder_is_refused():
    encoder = rs.Encoder()
    for other in (rs.Rules(players=2), "river", "okey"):
        with pytest.raises(ValueError, match="this encoder takes views with"):
            encoder.observe(rs.Game(other, seed=1).view())
    with pytest.raises(ValueError, match="action 70 is masked"):
        encoder.bot(lambda seen: 70)(rs.Game(seed=1).view())
    with pytest.raises(ValueError, match="policy must be a function"):
        encoder.bot("greedy")


@pytest.mark.slow
def test_the_example_writes_the_games_that_simulate_plays(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["", str(tmp_path / "games.npz"), "--games", "4"])
    runpy.run_path(str(EXAMPLE), run_name="__main__")
    rows, encoder = dict(np.load(tmp_path / "games.npz")), rs.Encoder()
    run = rs.simulate(4, strategies="family", seed=1, threads=1)
    turns = [(replay, turn) for replay in map(run.replay, range(4)) for turn in replay.turns]
    assert rows["played"].tolist() == [counts(encoder, turn.played) for _, turn in turns]
    assert rows["score"].tolist() == [replay.scores[turn.seat] for replay, turn in turns]
    assert rows["won"].tolist() == [replay.winner == turn.seat for replay, turn in turns]
    (listed,) = np.nonzero(rows["action"] >= 0)
    plays = rows["observation"][:, 3 * 53 + 9 :].reshape(-1, 73, 53)
    assert np.array_equal(plays[listed, rows["action"][listed]], rows["played"][listed])
    assert len(turns) - len(listed) < 0.05 * rows["played"].any(axis=1).sum()
