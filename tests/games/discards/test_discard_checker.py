"""The discard games under the independent checker.

To play GAMES of each preset: python -m tests.games.discards.test_discard_checker GAMES [SEED]
"""

import dataclasses
import itertools
import sys
from collections import Counter

import pytest

import rummisim as rs
from tests.games.discards.conftest import PRESETS, audit
from tests.oracle.discard_checker import check_game

LINEUPS = [
    ["expert", "greedy"],
    ["random", "expert", "greedy"],
    ["greedy", "expert", "greedy", "random"],
    ["random", "random"],
    ["expert"] * 4,
    ["greedy"] * 3,
]
CHANGES = {
    "okey": {"wrap": "none"},
    "okey101": {"wrap": "ace_high", "opening_points": 51},
    "american": {"wrap": "none", "opening_points": 50, "joker_penalty": 25},
    "international": {"wrap": "none", "opening_points": 30, "strict_wins": False},
}
RIGGED = [
    ("okey", ["R1 R1 B3 B3 K5 K5 O7 O7 R9 R9 B11 B11"], "pairs"),
    ("okey", ["R1-6 B1-6 J J"], "joker_discard"),
    ("okey101", ["R1-10 B3-13"], "one_turn"),
    ("okey101", [" ".join(f"{c}{n} {c}{n}" for n in (1, 2, 4, 5, 7, 8)) for c in "RBKO"], "void"),
    ("american", ["R1-7 B1-6"], "one_turn"),
    ("international", ["R1-7 B3-8 J"], "hand"),
    ("international", ["R10-13 R1 B10-13 B1 K11-13 J"], "hand"),
]


def mixed_games(preset, games, seed):
    """Audit this many games at each kind of table, a quarter of them under changed switches."""
    events = Counter()
    for lineup, changes in itertools.product(LINEUPS, [{}, CHANGES[preset]]):
        rules, seed = rs.Rules.preset(preset, players=len(lineup), **changes), seed + 1
        count = games // 4 if changes else games - games // 4
        events += audit(rs.simulate(count, rules=rules, strategies=lineup, seed=seed, threads=1))
    return events


def rigged_games(preset, racks, games):
    deal, lineup = rs.Deal(racks=dict(enumerate(racks))), ["greedy", "expert"] * 2
    return audit(rs.simulate(games, rules=preset, strategies=lineup, deal=deal, seed=1, threads=1))


@pytest.mark.slow
@pytest.mark.parametrize("preset", PRESETS)
def test_mixed_tables_play_legal_games(preset):
    events = mixed_games(preset, 8, seed=0)
    assert events["blocked"] < events["games"] and (preset == "okey" or events["swaps"])


@pytest.mark.slow
@pytest.mark.parametrize(("preset", "racks", "ending"), RIGGED)
def test_rare_endings_pass_the_checker(preset, racks, ending):
    assert rigged_games(preset, racks, 20)[ending]


def faults(replay):
    """Yield what the checker must say, and a game that is wrong in that one way."""

    def with_turn(index, **changes):
        turns = list(replay.turns)
        turns[index] = dataclasses.replace(turns[index], **changes)
        return dataclasses.replace(replay, turns=tuple(turns))

    yield "the result is", dataclasses.replace(replay, scores=(*replay.scores[:-1], 7777))
    yield "stopped early", dataclasses.replace(replay, turns=replay.turns[:2])
    yield "was over", dataclasses.replace(replay, turns=(*replay.turns, replay.turns[-1]))
    yield "not the box", dataclasses.replace(replay, pool=replay.pool[1:])
    yield "the tile drawn", dataclasses.replace(replay, pool=replay.pool[::-1])
    yield "turn order", with_turn(1, seat=0)
    yield "the rack afterwards", with_turn(1, rack=replay.turns[1].rack[1:])
    yield "the penalty", with_turn(1, penalty=101 - replay.turns[1].penalty)
    if table := replay.turns[-1].table:
        yield "rearranged|moved|left|pair|shortened", with_turn(-1, table=(*table[1:], table[0]))
        run = next(tiles for tiles in table if len(tiles) > 2 and tiles[0].number < tiles[1].number)
        yield "is no run", with_turn(-1, table=[t[::-1] if t is run else t for t in table])


@pytest.mark.slow
@pytest.mark.parametrize("preset", PRESETS)
def test_the_checker_notices_faults(preset):
    results = rs.simulate(50, rules=preset, seed=1, threads=1)
    replay = results.replay(results.games.query("not blocked")["turns"].idxmax())
    for message, wrong in faults(replay):
        with pytest.raises(AssertionError, match=message):
            check_game(wrong, results.rules)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "stricter", "message"),
    [
        ("okey", {"wrap": "none"}, "stopped early|the result is"),
        ("okey101", {"opening_points": 102}, "not an opening"),
        ("american", {"opening_points": 22}, "not an opening"),
        ("american", {"wrap": "none"}, "is no run"),
        ("international", {"opening_points": 51}, "not an opening"),
    ],
)
def test_the_checker_notices_other_rules(preset, stricter, message):
    results = rs.simulate(300, rules=preset, strategies=["greedy", "random"] * 2, seed=2, threads=1)
    with pytest.raises(AssertionError, match=message):
        for game in results.games["game"]:
            check_game(results.replay(game), results.rules.replace(**stricter))


def main(games, seed=0):
    for preset in PRESETS:
        print(preset, dict(mixed_games(preset, games // len(LINEUPS), seed)), flush=True)
    for preset, racks, ending in RIGGED:
        print(preset, ending, dict(rigged_games(preset, racks, games // 20)), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
