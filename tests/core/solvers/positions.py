"""Seeded rules and positions to try the solver on."""

import contextlib
import random
import warnings
from collections import Counter
from typing import NamedTuple

import rummisim as rs
from tests.oracle import referee
from tests.oracle.sets import box, flatten, is_set, run_numbers

TABLE_PRESETS = [name for name in rs.PRESETS if rs.Rules.preset(name).game == "rummikub"]
# Those in which only the table's tiles matter, as tests/oracle/referee.py assumes.
FREE_PRESETS = [
    name
    for name in TABLE_PRESETS
    if name not in ("sabra", "vatikan", "pressman", "tournament", "french", "twist")
]
HOUSE = {
    "turn_seconds": [20, 60],
    "rack_limit": [1, 12, 18],
    "draw_penalty": [1, 5],
    "draw_count": [2, 5],
    "max_rounds": [1, 4, 12],
    "win_bonus": [100],
    "loss_cap": [3, 25],
    "partners": [True],
    "play_on": [True],
    "unopened_shared": [True],
}


class Position(NamedTuple):
    rules: rs.Rules
    rack: list
    table: list
    opened: bool
    objective: str


def names(tiles):
    return [str(tile) for tile in tiles]


def random_rules(rng, **fixed):
    """Draw rules with free jokers and no time limit, the ordinary values being likeliest."""
    switches = {
        "colors": rng.choice([3, 4, 4, 4, 5, 6]),
        "values": rng.choice([3, 4, 5, 6, 7, 9, 13, 13, 13]),
        "copies": rng.choice([1, 2, 2, 3, 4]),
        "jokers": rng.choice([0, 1, 2, 2, 3, 4, 6, 8]),
        "wrap": rng.choice(["none", "none", "ace_high", "full"]),
        "opening_points": rng.choice([0, 10, 21, 30, 30, 50]),
        "opening_sets": rng.choice(["any", "any", "any", "single", "run"]),
        "opening_jokers": rng.random() < 0.8,
        "table_on_opening_turn": rng.random() < 0.3,
        "joker_penalty": rng.choice([0, 5, 30, 30, 100]),
        "last_round": rng.random() < 0.3,
        "blocked_winner": rng.choice(["fewest_tiles", "lowest_value"]),
        "blocked_scoring": rng.choice(["full", "difference"]),
        "unopened_penalty": rng.random() < 0.3,
        "scoring": rng.choice(["value", "value", "count", "win"]),
        "players": rng.choice([2, 3, 4, 4, 6, 8]),
    } | fixed
    tiles = switches["colors"] * switches["values"] * switches["copies"] + switches["jokers"]
    return rs.Rules(rack_size=min(rng.randint(5, 16), tiles // switches["players"]), **switches)


def random_variant(rng, **fixed):
    """Draw every switch of the Rummikub family, until they go together."""
    declared = {
        "joker_rule": rng.choice(["replace", "rack_only", "locked", "new_set"]),
        "joker_both_colors": rng.random() < 0.4,
    }
    timed = {"max_disturbed": rng.choice([0, 1, 2, 4]), "failure_penalty": rng.choice([0, 1, 3])}
    grid = {"grid": True, "french_rearrange": rng.random() < 0.5}
    twist = {"twist": True}
    table = rng.choice([{}, {}, declared, timed, declared | timed, grid, twist, twist | timed])
    while True:
        turns = {
            "must_play": rng.choice(["never", "never", "empty_pool", "always"]),
            "draw": rng.choice(["single", "single", "single", "river", "until_playable"]),
            "dealt_jokers": rng.choice([0, 0, 1]),
            "redeal_pairs": rng.choice([0, 0, 2, 3]),
        }
        house = {name: rng.choice(each) for name, each in HOUSE.items() if rng.random() < 0.25}
        with contextlib.suppress(ValueError, UserWarning), warnings.catch_warnings(action="error"):
            return random_rules(rng).replace(**table | turns | house | fixed)


def random_position(rng, rules):
    """Lay random sets, jokers and all, and take a rack from what is left."""
    left, table = Counter(box(rules)), []
    colors = "RBKOGP"[: rules.colors]
    for _ in range(rng.choice([0, 1, 2, 4, 8, 16])):
        if rng.random() < 0.5:
            numbers = rng.choice(list(run_numbers(rng.randint(3, min(6, rules.values)), rules)))
            color = rng.choice(colors)
            tiles = [f"{color}{number}" for number in numbers]
        else:
            number = rng.randint(1, rules.values)
            tiles = [f"{c}{number}" for c in rng.sample(colors, rng.randint(3, rules.colors))]
        tiles = ["J" if rng.random() < 0.12 else tile for tile in tiles]
        if Counter(tiles) <= left and is_set(tiles, rules):
            left -= Counter(tiles)
            table.append(tiles)
    rest = sorted(left.elements())
    rack = rng.sample(rest, min(len(rest), rng.choice([1, 2, 4, 8, 14, 20])))
    return Position(rules, rack, table, rng.random() < 0.65, rng.choice(["tiles", "points"]))


def game_positions(rng, rules, strategy="greedy"):
    """Yield the position before each turn of one game."""
    seed = rng.randrange(2**32)
    replay = rs.simulate(1, rules=rules, strategies=strategy, seed=seed, threads=1).replay(0)
    racks, opened, table = list(replay.racks), list(replay.opened), replay.table
    for turn in replay.turns:
        rack, sets = names(racks[turn.seat]), [names(tiles) for tiles in table]
        yield Position(rules, rack, sets, opened[turn.seat], rng.choice(["tiles", "points"]))
        racks[turn.seat], table = turn.rack, turn.table
        opened[turn.seat] |= bool(turn.played)


def mixed_positions(seed):
    """Yield positions without end: from games and at random, under presets and random rules."""
    rng = random.Random(seed)
    while True:
        preset = rs.Rules.preset(rng.choice(["standard", *FREE_PRESETS]))
        for rules in (preset, random_rules(rng)):
            positions = list(
                game_positions(rng, rules, rng.choice(["greedy", "keeper", "hoarder"]))
            )
            yield from rng.sample(positions, min(10, len(positions)))
        for _ in range(4):
            rules = random_rules(rng)
            yield from (random_position(rng, rules) for _ in range(5))


def check_against_referee(position):
    """Assert that the solver's move is legal and as good as the referee's."""
    rules, rack, table, opened, objective = position
    move = rs.solve(rack, table=table, opened=opened, objective=objective, rules=rules)
    best = referee.best_play(rack, table, rules, opened=opened, objective=objective)
    assert (len(move.tiles), move.points) == best, position
    new_table = [names(tiles) for tiles in move.table]
    if move.tiles:
        referee.check_play(rack, table, names(move.tiles), new_table, rules, opened=opened)
    else:
        assert Counter(flatten(new_table)) == Counter(flatten(table)), position
    return move
