"""Limits, habits and pace, judged from replays by plain Python."""

import random
from collections import Counter

import numpy as np
import pytest

import rummisim as rs
from rummisim.positions.notation import parse_tiles
from tests.core.solvers.positions import TABLE_PRESETS, random_variant
from tests.oracle.checker import check_game

UNLIMITED = ["random", "novice", "casual", "greedy", "keeper", "minimal", "hoarder", "expert"]


def sets_of(table):
    return [Counter(each) for each in getattr(table, "sets", table)]


def keeps_all_but(old, new, spare):
    """Say whether all but so many old sets can each be found whole inside a new one."""
    if not old:
        return True
    for index, host in enumerate(new):
        rest = [*new[:index], host - old[0], *new[index + 1 :]]
        if old[0] <= host and keeps_all_but(old[1:], rest, spare):
            return True
    return spare > 0 and keeps_all_but(old[1:], new, spare - 1)


def plays(results):
    """Yield each play of a run, with the table's sets before and after it."""
    for game in range(len(results.games)):
        replay = results.replay(game)
        check_game(replay, results.rules, limited_seats=range(results.rules.players))
        table = replay.table
        for turn in replay.turns:
            if turn.played:
                yield turn, sets_of(table), sets_of(turn.table)
            table = turn.table


def assert_within(results, sets, tiles):
    for turn, old, new in plays(results):
        assert len(turn.played) <= tiles
        assert keeps_all_but(old, new, sets), turn


@pytest.mark.slow
@pytest.mark.parametrize("preset", TABLE_PRESETS)
def test_every_strategy_keeps_to_its_limits_under_every_preset(preset):
    rules = rs.Rules.preset(preset)
    names = [*UNLIMITED, "saver", "master"]
    for first in range(0, len(names), rules.players):
        chosen = (names * 2)[first : first + rules.players]
        chosen = [n if n in rs.STRATEGIES else "greedy" for n in chosen]
        players = [rs.Strategy(name, sets=2, miss=0.2, tiles=6) for name in chosen]
        assert_within(rs.simulate(2, rules=rules, strategies=players, seed=1), 2, 6)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_limits_hold_under_random_rules(seed):
    draw = random.Random(seed)
    rules, sets, tiles = random_variant(draw), draw.choice([0, 1, 3, 6]), draw.choice([4, 9, 30])
    player = rs.Strategy(draw.choice(["greedy", "saver", "hoarder"]), sets=sets, tiles=tiles)
    assert_within(rs.simulate(2, rules=rules, strategies=player, seed=seed), sets, tiles)


def solved(rack, table, **limits):
    game = rs.Game.from_position([rack, "K1"], table=table, opened=[0], rules=rs.Rules(players=2))
    return game.view().solve(**limits)


@pytest.mark.parametrize(
    ("rack", "table", "sets"),
    [
        ("R6 O13", "R3-5", 0),
        ("R5 O13", "R3-7", 1),
        ("R7 K7 O13", "B4-7", 1),
        ("R4 B9 B10 O13", "R3 J R5", 1),
        ("O7 O13", "R4-7, B4-7", 2),
        ("O4 O13", "R4-6, B4-6, K4-6", 3),
    ],
)
def test_a_play_is_found_at_its_own_depth_and_no_sooner(rack, table, sets):
    best = solved(rack, table).tiles
    assert best and solved(rack, table, sets=sets).tiles == best
    assert sets == 0 or len(solved(rack, table, sets=sets - 1).tiles) < len(best)


def test_each_further_set_is_missed_at_the_stated_rate_however_often_one_asks():
    found = 0
    for seed in range(600):
        racks, rules = ["O7 O13", "K1"], rs.Rules(players=2)
        game = rs.Game.from_position(racks, table="R4-7, B4-7", opened=[0], rules=rules, seed=seed)
        answers = {bool(game.view().solve(sets=3, miss=0.3)) for _ in range(2)}
        assert len(answers) == 1
        found += answers.pop()
    assert found / 600 == pytest.approx(0.7**2, abs=0.06)


def test_limits_that_never_bind_leave_the_best_play():
    game = rs.Game(seed=3)
    while not game.over:
        view = game.view()
        assert len(view.solve(sets=100, tiles=100).tiles) == len(view.solve().tiles)
        game.play(view.ask("family"))


def test_a_users_bot_with_limits_plays_as_the_built_in_one():
    def bot(view):
        return view.solve(sets=3, miss=0.35, tiles=12)

    own, built_in = (rs.simulate(5, strategies=each, seed=1) for each in (bot, "family"))
    assert own.games["fingerprint"].equals(built_in.games["fingerprint"])


@pytest.mark.parametrize("switch", [{"must_play": "always"}, {"rack_limit": 5}])
def test_a_player_is_obliged_only_to_a_play_that_it_can_find(switch):
    rules = rs.Rules(**switch)
    results = rs.simulate(5, rules=rules, strategies="hoarder(sets=1, tiles=5)", seed=1)
    for game in range(5):
        replay = results.replay(game)
        for before, turn in zip(replay.turns, replay.turns[1:], strict=False):
            assert len(turn.played) <= 5
            assert keeps_all_but(sets_of(before.table), sets_of(turn.table), 1)


@pytest.mark.parametrize(
    ("habits", "rack", "played"),
    [
        ({}, "R1-4 J O13", "R1-4 J"),
        ({"joker": "reserve"}, "R1-4 J O13", "R1-4"),
        ({"joker": "reserve"}, "R1 R2 J O13", "R1 R2 J"),
        ({"joker": "keep"}, "R1 R2 J O13", ""),
        ({"joker": "keep", "alarm": 5}, "R1 R2 J O13", "R1 R2 J"),
        ({"joker": "keep", "pool": 200}, "R1 R2 J O13", "R1 R2 J"),
        ({"joker": "keep"}, "R1 R2 J", "R1 R2 J"),
        ({"keep_fourth": True}, "R1-4 B7 K7 O7 R7 B10 O13", "R2-4 B7 K7 O7"),
        ({"hold": 1}, "K8 K12 O13", "K12"),
        ({"hold": 5}, "K8 K12 O13", "K12"),
        ({"hoard": 4}, "K8 K12 O13", ""),
        ({"hoard": 3}, "K8 K12 O13", "K8 K12"),
    ],
)
def test_habits_keep_what_they_say(habits, rack, played):
    racks, rules = [rack, "K1 K3 K5 B1 B3"], rs.Rules(players=2)
    view = rs.Game.from_position(racks, table="K9-11", opened=[0, 1], rules=rules).view()
    move = view.ask(rs.Strategy("family", miss=0, **habits))
    assert sorted(move.tiles) == sorted(parse_tiles(played, rules))


def test_minutes_add_up_the_turns():
    player = rs.Strategy("family", think_seconds=10, lay_seconds=2, move_seconds=0)
    results = rs.simulate(20, strategies=player, seed=1, record_turns=True)
    laid = results.turns.groupby("game")["played"].sum().to_numpy()
    assert np.allclose(results.games["minutes"] * 60, 10 * results.games["turns"] + 2 * laid)
    slower = rs.simulate(20, strategies=rs.Strategy("family", move_seconds=60), seed=1)
    assert (slower.games["minutes"] > results.games["minutes"]).all()
    assert "minutes" not in rs.simulate(1, strategies=[player, *["greedy"] * 3], seed=1).games


@pytest.mark.parametrize("name", ["greedy", "casual", "hoarder", "expert"])
def test_a_clock_bounds_what_is_laid_and_moved(name):
    # At the default pace, 14 seconds are 7 to think and then 1 a tile laid and 1.5 a tile moved.
    results = rs.simulate(3, rules=rs.Rules(turn_seconds=14), strategies=name, seed=1)
    for turn, old, new in plays(results):
        assert keeps_all_but(old, new, int((7 - len(turn.played)) / 1.5))
        assert len(turn.played) <= 7 and not turn.failed
    assert (results.games["minutes"] * 60 <= 14 * results.games["turns"]).all()


def test_a_users_play_that_overruns_the_clock_fails():
    racks, rules = ["R1-13 O5", "K1"], rs.Rules(players=2, turn_seconds=14)
    game = rs.Game.from_position(racks, rules=rules)
    assert len(game.view().solve().tiles) == 7
    game.play("R1-13")
    assert len(game.racks[0]) == 14 + rules.failure_penalty and not game.table


@pytest.mark.parametrize(
    "limits", [{"sets": -1}, {"sets": 1.5}, {"miss": 2}, {"tiles": 2}, {"think_seconds": "slow"}]
)
def test_bad_limits_are_refused_by_name(limits):
    with pytest.raises(ValueError, match=next(iter(limits))):
        rs.Strategy("hoarder", **limits)


@pytest.mark.slow
def test_the_named_players_agree_with_the_evidence_about_people():
    three = rs.simulate(1500, rules=rs.Rules(players=3), strategies="family", seed=7)
    assert 18 < three.players.query("not won")["rack_value"].mean() < 28
    assert three.games["blocked"].mean() < 0.03
    for name, low, high in (("beginner", 0.55, 0.85), ("club", 1.15, 1.6)):
        players = rs.simulate(2500, strategies=[name, *["family"] * 3], seed=7).players
        assert low < 4 * players.loc[players["strategy"] == name, "won"].mean() < high


FINGERPRINTS = {
    "beginner": 639295862542,
    "family": 652174804203,
    "club": 644441833163,
    "champion": 649699653454,
    "saver": 660122496612,
}


@pytest.mark.parametrize("name", FINGERPRINTS)
def test_the_named_players_keep_playing_the_same_games(name):
    """Saved runs replay with them, and the notebooks' results are theirs."""
    assert (
        rs.simulate(300, strategies=name, seed=1).games["fingerprint"].sum() == FINGERPRINTS[name]
    )
