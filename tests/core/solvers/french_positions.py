"""Seeded French positions, and how the solver's answers compare with brute force.

python -m tests.core.solvers.french_positions POSITIONS [SEED] prints how far it falls short.
"""

import random
import sys
from collections import Counter
from typing import NamedTuple

import rummisim as rs
from rummisim.estimates import proportion
from tests.core.solvers.positions import Position, names
from tests.oracle import french
from tests.oracle.sets import COLORS, JOKER, box

FRENCH = rs.Rules.preset("french")
FIXED = FRENCH.replace(french_rearrange=False)


class Outcome(NamedTuple):
    found: tuple  # tiles and points
    best: tuple
    exact: bool


def text(table):
    """Write the oracle's clusters as the package reads them."""
    clusters = []
    for cells in (dict(french.shape(cluster)) for cluster in table):
        xs, ys = (range(max(axis) + 1) for axis in zip(*cells, strict=True))
        rows = (" ".join(cells.get((x, y), ".") for x in xs) for y in ys)
        clusters.append("{" + " / ".join(rows) + "}")
    return ", ".join(clusters)


def solve_and_check(position):
    """Return the solver's move, having checked that it is legal."""
    rules, rack, table, opened, objective = position
    move = rs.solve(rack, table=text(table), opened=opened, objective=objective, rules=rules)
    new_table = french.read(move.table)
    if move.tiles:
        french.check_play(rack, table, names(move.tiles), new_table, rules, opened=opened)
    else:
        assert french.shapes(new_table) == french.shapes(table), position
    return move


def compare(position):
    """Assert that the move is legal, and the best if it claims to be."""
    rules, rack, table, opened, objective = position
    move = solve_and_check(position)
    found = (len(move.tiles), move.points)
    best = french.best_play(rack, table, rules, opened=opened, objective=objective)
    order = 1 if objective == "tiles" else -1
    assert found == best if move.exact else found[::order] <= best[::order], position
    return Outcome(found, best, move.exact)


def crowded(rng, rules, *, tiles=9, jokers=1, opened=True):
    """Draw tiles from a few neighbouring numbers, so that sets compete for room, and lay some."""
    width = min(rules.values, rng.randint(3, 5))
    low = rng.randint(1, rules.values - width + 1)
    near = [
        t for t in sorted(box(rules).elements()) if t != JOKER and 0 <= int(t[1:]) - low < width
    ]
    held = [JOKER] * rng.randint(0, min(jokers, rules.jokers))
    held += rng.sample(near, min(len(near), tiles - len(held)))
    rng.shuffle(held)
    table = []
    for _ in range(rng.randint(1, 2) if opened else 0):
        if options := [c for c, _ in french.clusters(held[:-2][:6], rules)]:
            table.append(rng.choice(options))
            for tile in table[-1].values():
                held.remove(tile)
    return Position(rules, held, table, opened, rng.choice(["tiles", "points"]))


def odd_rules(rng):
    """Draw the switches that the solver reads."""
    return FRENCH.replace(
        players=2,
        rack_size=4,
        colors=rng.choice([3, 4, 5, len(COLORS)]),
        values=rng.choice([3, 4, 6, 13]),
        copies=rng.choice([1, 2, 4]),
        jokers=rng.choice([0, 2, 4, 8]),
        joker_penalty=rng.choice([0, 5, 30]),
        opening_points=rng.choice([0, 10, 21, 30, 50]),
        opening_sets=rng.choice(["any", "any", "any", "single", "run"]),
        opening_jokers=rng.random() < 0.7,
        french_rearrange=rng.random() < 0.5,
    )


def odd(rng):
    rules, jokers = odd_rules(rng), rng.choice([1, 2, 3])
    opened = rules.starts_opened or rng.random() < 0.65
    return crowded(rng, rules, tiles=(8, 6, 5)[jokers - 1], jokers=jokers, opened=opened)


def dealt(rng):
    rack = rng.sample(sorted(box(FRENCH).elements()), FRENCH.rack_size)
    return Position(FRENCH, rack, [], False, "tiles")


def game_positions(rules, strategy, seed):
    """Yield the position before each turn of one game."""
    replay = rs.simulate(1, rules=rules, strategies=strategy, seed=seed, threads=1).replay(0)
    racks, opened, table = list(replay.racks), list(replay.opened), replay.table
    for turn in replay.turns:
        rack = names(racks[turn.seat])
        yield Position(rules, rack, french.read(table), opened[turn.seat], "tiles")
        racks[turn.seat], table = turn.rack, turn.table
        opened[turn.seat] |= bool(turn.played)


def late(rng):
    """Take a position from a greedy game without rearranging, where brute force can follow."""
    while True:
        positions = game_positions(FIXED, "greedy", rng.randrange(2**32))
        small = [p for p in positions if p.opened and len(p.rack) <= 10 and JOKER not in p.rack]
        if small:
            return rng.choice(small)


def large(rng):
    """Lay part of a box of any size, and take a rack of up to 60 tiles from the rest."""
    rules = odd_rules(rng).replace(values=rng.choice([6, 13, 13]))
    tiles = sorted(box(rules).elements())
    rng.shuffle(tiles)
    laid = rs.solve(tiles[: rng.randrange(len(tiles) * 2 // 3)], rules=rules)
    table = french.read(laid.table)
    rest = sorted((Counter(tiles) - Counter(names(laid.tiles))).elements())
    rack = rng.sample(rest, min(len(rest), rng.choice([10, 20, 40, 60])))
    return Position(rules, rack, table, rng.random() < 0.8, rng.choice(["tiles", "points"]))


KINDS = {
    "dealt": dealt,
    "crowded": lambda rng: crowded(rng, FRENCH),
    "crowded_fixed": lambda rng: crowded(rng, FIXED),
    "late_fixed": late,
    "odd": odd,
}


def outcomes(kind, positions, seed):
    rng = random.Random(seed)
    return [compare(KINDS[kind](rng)) for _ in range(positions)]


def share(count, total):
    seen = proportion(count, total)
    return f"{count / total:.1%} ({seen.low:.1%} to {seen.high:.1%})"


def main(positions, seed=0):
    print("| Positions | Number | Not proven | Below the best | Most tiles missed |")
    for kind in KINDS:
        seen = outcomes(kind, positions, seed)
        unproven = share(sum(not each.exact for each in seen), positions)
        short = share(sum(each.found != each.best for each in seen), positions)
        missed = max(each.best[0] - each.found[0] for each in seen)
        print(f"| {kind} | {positions:,} | {unproven} | {short} | {missed} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
