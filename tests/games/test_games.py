"""Whole games: audited by the independent checker, and compared with reference values."""

import _thread
import itertools
import math
import threading

import pandas as pd
import pytest

import rummisim as rs
from tests.core.solvers.positions import FREE_PRESETS, TABLE_PRESETS
from tests.games.conftest import FAST, audit, random_games


@pytest.mark.slow
@pytest.mark.parametrize("preset", TABLE_PRESETS)
def test_presets_play_legal_games(preset):
    audit(rs.simulate(15, rules=preset, seed=1))
    seats = rs.Rules.preset(preset).players
    for first in range(0, len(FAST), seats):
        audit(rs.simulate(2, rules=preset, strategies=(FAST * 2)[first : first + seats], seed=1))


@pytest.mark.parametrize("preset", FREE_PRESETS)
def test_greedy_makes_the_best_play_at_every_turn(preset):
    audit(rs.simulate(2, rules=preset, seed=2), greedy_seats=range(8))


@pytest.mark.slow
def test_random_rules_and_players_play_legal_games():
    blocked = 0
    for results in itertools.islice(random_games(seed=3, games=1), 200):
        audit(results)
        blocked += results.games["blocked"].sum()
    assert blocked >= 20  # or the blocked-game switches went untested


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "turns", "spread", "reference_games", "blocked"),
    [
        (rs.Rules(), 32.66, 11.6, 200_000, 0.0003),
        (rs.Rules(players=2), 64.1, 14.4, 30_000, 0),
        (rs.Rules(jokers=0), 42.80, 10.8, 100_000, 0.005),
        (rs.Rules.preset("xp"), 30.1, 14.3, 15_000, 0),
        (rs.Rules.preset("double"), 33.7, 16.1, 10_000, 0),
    ],
    ids=str,
)
def test_greedy_games_match_the_cpp_baseline(rules, turns, spread, reference_games, blocked):
    games = rs.simulate(20_000, rules=rules, seed=4).games
    error = math.sqrt(1 / len(games) + 1 / reference_games)
    assert games["turns"].mean() == pytest.approx(turns, abs=3.5 * spread * error)
    assert games["turns"].std() == pytest.approx(spread, rel=0.03)
    assert games["blocked"].mean() == pytest.approx(
        blocked, abs=3.5 * math.sqrt(blocked) * error + 1e-4
    )


@pytest.mark.parametrize(
    "strategies", ["greedy", ["random", "casual", "expert", "minimal"]], ids=str
)
def test_a_game_depends_only_on_seed_and_index(strategies):
    short = rs.simulate(100, strategies=strategies, seed=5, threads=1, record_turns=True)
    long = rs.simulate(700, strategies=strategies, seed=5, threads=3, record_turns=True)
    for table in ("games", "players", "turns"):
        part = getattr(long, table)
        pd.testing.assert_frame_equal(getattr(short, table), part[part["game"] < 100])
    other = rs.simulate(100, strategies=strategies, seed=6)
    assert not set(other.games["fingerprint"]) & set(short.games["fingerprint"])


def test_strategies_and_switches_leave_the_deal_alone():
    usual = rs.simulate(9, seed=7).replay(8)
    other = rs.simulate(9, seed=7, strategies="random", rules=rs.Rules(wrap="full")).replay(8)
    assert (usual.racks, usual.pool) == (other.racks, other.pool)
    assert rs.simulate(9, seed=7, rules=rs.Rules(players=2)).replay(8).racks == usual.racks[:2]


def test_a_list_rotates_unless_told_not_to():
    options = {
        "rules": rs.Rules(players=3),
        "strategies": ["greedy", "points", "keeper"],
        "seed": 1,
    }
    rotated = rs.simulate(4, **options)
    assert list(rotated.players["strategy"][::3]) == ["greedy", "points", "keeper", "greedy"]
    assert rotated.replay(1).strategies == ("points", "keeper", "greedy")
    fixed = rs.simulate(4, rotate=False, **options)
    assert set(fixed.players["strategy"][::3]) == {"greedy"}
    audit(fixed, greedy_seats=[0])


def test_turn_records_match_the_replay():
    results = rs.simulate(3000, seed=8, record_turns=True, threads=1)  # overflows one buffer
    assert results.turns.groupby("game").size().tolist() == results.games["turns"].tolist()
    rows = results.turns[results.turns["game"] == 2999]
    assert list(
        rows[["turn", "seat", "drew", "played", "rack_size", "pool_size"]].itertuples(False)
    ) == [
        (turn.number, turn.seat, bool(turn.drawn), len(turn.played), len(turn.rack), turn.pool)
        for turn in results.replay(2999).turns
    ]


def test_a_run_without_a_seed_keeps_the_one_it_drew():
    results = rs.simulate(5)
    assert results.games.equals(rs.simulate(5, seed=results.seed).games)


@pytest.mark.slow
def test_ctrl_c_stops_every_thread():
    rs.simulate(1)
    before = set(threading.enumerate())
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        rs.simulate(5_000_000, threads=2)
    for thread in set(threading.enumerate()) - before:
        if type(thread) is threading.Thread:  # not the progress bar's
            thread.join(30)
            assert not thread.is_alive()


@pytest.mark.parametrize(
    ("games", "options", "message"),
    [
        (-1, {}, "games must be from 1"),
        (10**30, {}, "games must be from 1"),
        (10**11, {}, "GB of memory"),
        (2.5, {}, "whole number"),
        ("10", {}, "whole number"),
        (1, {"seed": -1}, "seed"),
        (1, {"threads": 0}, "threads"),
        (1, {"strategies": "gready"}, "did you mean 'greedy'"),
        (1, {"strategies": ["greedy", "points"]}, "2 strategies for 4 players"),
        (1, {"strategies": []}, "0 strategies"),
        (1, {"strategies": 3}, "a strategy is"),
        (1, {"rules": {"players": 2}}, "rules must be"),
    ],
)
def test_bad_input_is_named(games, options, message):
    with pytest.raises(ValueError, match=message):
        rs.simulate(games, **options)
