"""Positions with declared jokers or a time limit, and the check of the solver on one."""

import random
from collections import Counter

import rummisim as rs
from tests.core.solvers.positions import Position, game_positions, names, random_rules
from tests.oracle import restricted
from tests.oracle.sets import COLORS, box, run_numbers


def restricted_rules(rng, **fixed):
    joker_rule = rng.choice(["free", "replace", "rack_only", "locked", "locked", "new_set"])
    switches = {
        "joker_rule": joker_rule,
        "joker_both_colors": joker_rule != "free" and rng.random() < 0.4,
        "max_disturbed": rng.choice([0, 1, 1, 2, 3] + [None] * 6 * (joker_rule != "free")),
        "jokers": rng.choice([1, 2, 2, 3, 4, 6, 8]),
    }
    return random_rules(rng, **switches | fixed)


def declared_position(rng, rules, sets=(1, 2, 3, 4, 8), racks=(1, 2, 3, 4, 8, 14)):
    """Lay random sets rich in jokers, and take a rack from what is left."""
    left, table = Counter(box(rules)), []
    colors, joker_share = COLORS[: rules.colors], rng.choice([0.1, 0.25, 0.5])
    for _ in range(rng.choice(sets)):
        if rng.random() < 0.5:
            numbers = rng.choice(run_numbers(min(rng.choice([3, 3, 4, 6]), rules.values), rules))
            color = rng.choice(colors)
            tiles = [f"{color}{number}" for number in numbers]
        else:
            number, size = (
                rng.randint(1, rules.values),
                rng.choice([3, rng.randint(3, len(colors))]),
            )
            tiles = [f"{color}{number}" for color in rng.sample(colors, size)]
        for place in rng.sample(range(len(tiles)), len(tiles)):
            if rng.random() < joker_share and tiles.count("J") < left["J"]:
                tiles[place] = "J"
        if Counter(tiles) <= left:
            left -= Counter(tiles)
            table.append(rng.choice(list(restricted.declarations(tiles, rules))))
    rest = sorted(left.elements())
    rack = rng.sample(rest, min(len(rest), rng.choice(racks)))
    return Position(rules, rack, table, rng.random() < 0.85, rng.choice(["tiles", "points"]))


def mixed_positions(seed):
    """Yield positions without end: from games and at random, under presets and random rules."""
    rng = random.Random(seed)
    while True:
        for rules in (
            rs.Rules.preset(rng.choice(["sabra", "vatikan", "pressman"])),
            restricted_rules(rng),
        ):
            strategy = rng.choice(["greedy", "greedy", "minimal", "hoarder"])
            positions = list(game_positions(rng, rules, strategy))
            positions = [position for position in positions if position.table]
            yield from rng.sample(positions, min(4, len(positions)))
        for _ in range(6):
            rules = restricted_rules(rng)
            yield from (declared_position(rng, rules) for _ in range(3))


def check_against_referee(position):
    """Assert that the solver's move is legal, and the best if it says so. Return the move."""
    rules, rack, table, opened, objective = position
    move = rs.solve(rack, table=table, opened=opened, objective=objective, rules=rules)
    if move.tiles:
        new_table = [names(tiles) for tiles in move.table]
        restricted.check_play(rack, table, names(move.tiles), new_table, rules, opened=opened)
    if move.exact:
        best = restricted.best_play(rack, table, rules, opened=opened, objective=objective)
        assert (len(move.tiles), move.points) == best, (move, best)
    return move
