"""Lasting oversights, judged from the moves that they cost."""

import itertools

import numpy as np
import pytest

import rummisim as rs
from tests.core.solvers.positions import TABLE_PRESETS
from tests.oracle.checker import check_game

OPEN = rs.Rules(players=2, opening_points=0, rack_size=14)
EVERY_TILE = [f"{color}{number}" for color in "RBKO" for number in range(4, 14, 3)]


def views_of_one_seat(seed):
    """Yield seat 0's view in each round after it has opened, while both seats only draw."""
    game = rs.Game(OPEN, seed=seed)
    while not game.over:
        view = game.view()
        if view.seat == 0 and view.opened:
            yield view
        view.random()  # a stream that moves on must not end an oversight
        game.play(None if view.opened else view.solve())


def overlooks(view, tile, **limits):
    color, number = tile[0], int(tile[1:])
    return not view.solve(rack=tile, table=f"{color}{number - 3}-{number - 1}", **limits)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("blind", "turns", "length"), [(0.15, 5, 5), (0.5, 3, 3), (0.25, 1, 1 / 0.75)]
)
def test_blind_is_a_share_of_the_time_and_blind_turns_a_mean_length(blind, turns, length):
    missed = total = ended = at_risk = 0
    for seed in range(12):
        seen = np.array(
            [
                [overlooks(view, tile, blind=blind, blind_turns=turns) for tile in EVERY_TILE]
                for view in itertools.islice(views_of_one_seat(seed), 30)
            ]
        )
        missed, total = missed + seen.sum(), total + seen.size
        ended, at_risk = ended + (seen[:-1] & ~seen[1:]).sum(), at_risk + seen[:-1].sum()
    assert missed / total == pytest.approx(blind, abs=0.035)
    assert at_risk / ended == pytest.approx(length, rel=0.15)


def test_a_player_that_sees_no_number_tile_still_opens_and_lays_its_only_tile():
    view = rs.Game(seed=1).view()
    assert view.solve(rack="R9-11", blind=1)
    assert not view.solve(rack="R9-11", opened=True, blind=1)
    assert str(view.solve(rack="R4 J", table="R1-3", opened=True, blind=1).tiles) == "J"
    run = rs.simulate(200, strategies="family(blind=0.5)", seed=1, record_turns=True)
    last_tiles = 0
    for game in run.turns.loc[run.turns["rack_size"] == 1, "game"].unique()[:12]:
        for view, turn in views_and_turns(run.replay(game)):
            if len(view.rack) == 1 and view.solve(sets=0):
                last_tiles += 1
                assert turn.played
    assert last_tiles


def views_and_turns(replay):
    return [(rs.Game.from_replay(replay, turn.number).view(), turn) for turn in replay.turns]


def test_a_player_that_must_play_overlooks_nothing():
    run = rs.simulate(3, rules=rs.Rules(must_play="always"), strategies="family(blind=0.6)", seed=1)
    turns = [each for game in range(3) for each in views_and_turns(run.replay(game))]
    draws = [view for view, turn in turns if view.opened and not turn.played]
    assert draws and not any(view.solve(sets=0) for view in draws)


@pytest.mark.parametrize("strategy", ["family(blind=0.3, blind_turns=8)", "random(blind=0.3)"])
def test_a_move_depends_on_the_view_alone(strategy, tmp_path):
    rs.simulate(2, strategies=strategy, seed=4).save(tmp_path / "run")
    turns = rs.load(tmp_path / "run").replay(1).turns
    game = rs.Game(seed=4, index=1)
    for turn in turns:
        move = game.view().ask(strategy)
        assert sorted(move.tiles) == sorted(turn.played)
        game.play(move)


@pytest.mark.slow
@pytest.mark.parametrize("preset", TABLE_PRESETS)
def test_oversights_leave_games_legal_under_every_preset(preset):
    rules = rs.Rules.preset(preset)
    names = itertools.cycle(["family", "expert", "minimal", "casual"])
    players = [rs.Strategy(next(names), blind=0.3, tiles=12) for _ in range(rules.players)]
    replay = rs.simulate(1, rules=rules, strategies=players, seed=1).replay(0)
    check_game(replay, rules, limited_seats=range(rules.players))
