"""Limits, habits and pace, judged from replays by plain Python."""

import random
from collections import Counter

import pytest

import rummisim as rs
from tests.oracle.checker import check_game
from tests.solvers.positions import TABLE_PRESETS, random_variant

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
        check_game(replay, results.rules)
        table = replay.table
        for turn in replay.turns:
            if turn.played:
                yield turn, sets_of(table), sets_of(turn.table)
            table = turn.table


def assert_within(results, sets, tiles):
    for turn, old, new in plays(results):
        assert len(turn.played) <= tiles
        assert keeps_all_but(old, new, sets), turn


@pytest.mark.parametrize("preset", TABLE_PRESETS)
def test_every_strategy_keeps_to_its_limits_under_every_preset(preset):
    rules = rs.Rules.preset(preset)
    names = [*UNLIMITED, "saver", "master"]
    for first in range(0, len(names), rules.players):
        chosen = (names * 2)[first : first + rules.players]
        chosen = [n if n in rs.STRATEGIES else "greedy" for n in chosen]
        players = [rs.Strategy(name, sets=2, miss=0.2, tiles=6) for name in chosen]
        assert_within(rs.simulate(2, rules=rules, strategies=players, seed=1), 2, 6)


@pytest.mark.parametrize("seed", range(12))
def test_limits_hold_under_random_rules(seed):
    draw = random.Random(seed)
    rules, sets, tiles = random_variant(draw), draw.choice([0, 1, 3, 6]), draw.choice([4, 9, 30])
    player = rs.Strategy(draw.choice(["greedy", "saver", "hoarder"]), sets=sets, tiles=tiles)
    assert_within(rs.simulate(2, rules=rules, strategies=player, seed=seed), sets, tiles)
