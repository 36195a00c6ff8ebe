"""Twist positions, and the check of the solver on one."""

import random
from collections import Counter

import rummisim as rs
from rummisim.positions.notation import box
from tests.core.solvers.positions import Position, game_positions, names, random_rules
from tests.oracle import twist

TWIST = rs.Rules.preset("twist")


def odd_rules(rng):
    fixed = {"copies": rng.choice([1, 2, 2, 3]), "colors": rng.choice([3, 4, 4, 5])}
    return random_rules(rng, twist=True, jokers=8, wrap="none", players=2, **fixed)


def crowded(rng, rules):
    """Take tiles from a few neighbouring numbers and many jokers, and lay some of them."""
    low = rng.randint(1, rules.values)
    tiles = names(tile for tile in box(rules) if tile.is_joker or abs(tile.number - low) < 4)
    rng.shuffle(tiles)
    laid = rs.solve(tiles[: rng.choice([0, 6, 12, 18])], rules=rules)
    rest = sorted((Counter(tiles) - Counter(names(laid.tiles))).elements())
    rack = rng.sample(rest, min(len(rest), rng.choice([1, 2, 4, 7, 10])))
    table = [names(tiles) for tiles in laid.table]
    return Position(rules, rack, table, rng.random() < 0.7, rng.choice(["tiles", "points"]))


def mixed_positions(seed):
    """Yield positions without end: from games and crowded, under the preset and random rules."""
    rng = random.Random(seed)
    while True:
        positions = list(game_positions(rng, TWIST, rng.choice(["greedy", "keeper"])))
        yield from rng.sample(positions, min(4, len(positions)))
        for rules in (TWIST, odd_rules(rng), odd_rules(rng)):
            yield from (crowded(rng, rules) for _ in range(2))


def check_against_referee(position):
    """Assert that the solver's move is legal, and the best if it says so. Return the move."""
    rules, rack, table, opened, objective = position
    move = rs.solve(rack, table=table, opened=opened, objective=objective, rules=rules)
    if move.tiles:
        new_table = [names(tiles) for tiles in move.table]
        twist.check_play(rack, table, names(move.tiles), new_table, rules, opened=opened)
    if move.exact and rules.max_disturbed is None:
        best = twist.best_play(rack, table, rules, opened=opened, objective=objective)
        assert (len(move.tiles), move.points) == best, (move, best)
    return move
