"""The exact odds against a table of every rack, built from the oracle's idea of a set."""

import random
from collections import Counter
from functools import reduce
from itertools import combinations, product
from math import comb

import numpy as np
import pytest

from rummisim._core import disk_cache
from rummisim.odds import counting, largest_unopenable_rack, opening_odds, rack_odds, winning_hands
from rummisim.rules import Rules
from tests.oracle.referee import holds_opening
from tests.oracle.sets import JOKER, box, readings, run_readings

NO_SPLIT = -10_000
WRAPS = ("none", "ace_high", "full")


@pytest.fixture(autouse=True)
def own_cache_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(disk_cache, "user_cache_dir", lambda _: tmp_path)


class EveryRack:
    """Arrays with an axis for each kind of tile in `tiles`, jokers last, indexed by its count."""

    def __init__(self, tiles, rules):
        self.tiles, self.rules = tiles, rules
        self.faces = [*sorted(face for face in tiles if face != JOKER), JOKER]
        self.shape = [tiles[face] + 1 for face in self.faces]

    def sets(self):
        lines = {}
        for face in self.faces[:-1]:
            lines.setdefault(face[0], []).append(face)
            lines.setdefault(face[1:], []).append(face)
        parts = {
            part
            for line in lines.values()
            for size in range(len(line) + 1)
            for part in combinations(line, size)
        }
        for part, jokers in product(sorted(parts), range(self.shape[-1])):
            yield [*part, *[JOKER] * jokers]

    def split_points(self, kind):
        """Return the most points from using every tile in the rack; negative if impossible."""
        points = np.full(self.shape, NO_SPLIT, np.int16)
        points.flat[0] = 0
        for tiles in self.sets():
            values = (run_readings if kind == "run" else readings)(tiles, self.rules)
            if not values:
                continue
            counts = tuple(tiles.count(face) for face in self.faces)
            if kind != "any":
                points[counts] = max(values)
                continue
            with_set = points[tuple(slice(count, None) for count in counts)]
            without = points[tuple(slice(length) for length in with_set.shape)]
            for _ in range(min(self.tiles[face] // tiles.count(face) for face in tiles)):
                np.maximum(with_set, without + max(values), out=with_set)
        return points

    def best_points(self, kind, with_jokers):
        points = self.split_points(kind)
        if not with_jokers:
            points[..., 1:] = NO_SPLIT
        for axis in range(points.ndim):
            points = np.maximum.accumulate(points, axis=axis)
        return points


def sizes_and_ways(shape):
    """Return each multiset's size, and the ways of picking it from a supply of this shape."""
    sizes = reduce(np.add.outer, [np.arange(length) for length in shape])
    ways = [[comb(length - 1, count) for count in range(length)] for length in shape]
    return sizes, reduce(np.multiply.outer, ways)


def by_size(chosen, sizes, ways):
    return np.bincount(sizes.ravel(), (chosen * ways).ravel())


def small_game(colors, values, copies, jokers, wrap):
    switches = {"colors": colors, "values": values, "copies": copies, "jokers": jokers}
    return Rules(players=2, rack_size=3, wrap=wrap, **switches)


SMALL_GAMES = [
    *(small_game(3, 5, 1, 3, wrap) for wrap in WRAPS),
    *(small_game(4, 4, 1, 2, wrap) for wrap in WRAPS),
    small_game(3, 6, 1, 1, "full"),
    small_game(3, 4, 2, 1, "none"),
    small_game(3, 3, 3, 1, "full"),
    small_game(5, 3, 1, 4, "none"),
]


@pytest.mark.slow
@pytest.mark.parametrize("rules", SMALL_GAMES, ids=str)
@pytest.mark.parametrize("kind", ["any", "single", "run"])
def test_opening_odds(rules, kind):
    racks = EveryRack(box(rules), rules)
    sizes, ways = sizes_and_ways(racks.shape)
    every_deal = by_size(True, sizes, ways)
    for with_jokers, thresholds in (True, [0, 7, 10, 13, 19, 28]), (False, [11]):
        best = racks.best_points(kind, with_jokers)
        for points in thresholds:
            game = rules.replace(
                opening_points=points, opening_sets=kind, opening_jokers=with_jokers
            )
            opens = best >= max(points, 1)
            expected = by_size(opens, sizes, ways) / every_deal
            counted = [opening_odds(size, rules=game) for size in range(rules.tiles, 0, -1)]
            assert counted == pytest.approx(expected[:0:-1], rel=1e-12, abs=0), game
            for jokers in range(rules.jokers + 1):
                stuck = sizes[..., 0][~opens[..., jokers]]
                largest = stuck.max() if len(stuck) else None
                assert largest_unopenable_rack(jokers=jokers, rules=game) == largest


@pytest.mark.slow
@pytest.mark.parametrize("rules", SMALL_GAMES, ids=str)
def test_counts_that_stop_at_one_rack_size(rules, monkeypatch):
    racks = EveryRack(box(rules), rules)
    sizes, ways = sizes_and_ways(racks.shape)
    opens = racks.best_points("any", with_jokers=True) >= 17
    splits = racks.split_points("any") >= 0
    monkeypatch.setattr(counting, "recall", lambda question, draws: None)
    for size in range(1, 11):
        dealt = sizes == size
        chance = ways[dealt & opens].sum() / comb(rules.tiles, size)
        counted = opening_odds(size, rules=rules.replace(opening_points=17))
        assert counted == pytest.approx(chance, rel=1e-12, abs=0)
        hands = winning_hands(size, jokers=None, rules=rules)
        assert (hands.hands, hands.deals) == ((dealt & splits).sum(), ways[dealt & splits].sum())


# Large hands with full wrap are too large to count; the test above has the small ones.
@pytest.mark.slow
@pytest.mark.parametrize("rules", [game for game in SMALL_GAMES if game.wrap != "full"], ids=str)
def test_winning_hands(rules):
    racks = EveryRack(box(rules), rules)
    sizes, ways = sizes_and_ways(racks.shape)
    splits = racks.split_points("any") >= 0
    for jokers in range(rules.jokers + 1):
        for size in range(rules.tiles - rules.jokers + jokers, max(jokers - 1, 0), -1):
            dealt = sizes[..., jokers] == size
            won = ways[..., jokers][dealt & splits[..., jokers]]
            hands = winning_hands(size, jokers=jokers, rules=rules)
            assert (hands.hands, hands.deals) == (len(won), won.sum())
            assert hands.chance == won.sum() / ways[..., jokers][dealt].sum()


def random_position(seed):
    """Return full-size rules, a rack, and a few unseen tiles that are likely to make sets."""
    rng = random.Random(seed)
    wrap = rng.choice(["none", *WRAPS])
    boxes = [(3, 2), (4, 2)] if wrap != "none" else [(4, 2), (4, 3), (4, 4), (5, 2), (6, 2)]
    colors, copies = rng.choice(boxes)
    rules = Rules(
        colors=colors,
        copies=copies,
        jokers=rng.randint(0, 4),
        wrap=wrap,
        opening_sets=rng.choice(["any"] * 4 + ["single", "run"]),
        opening_jokers=rng.random() < 0.85,
        players=2,
    )
    first, span = rng.randrange(13), rng.randint(3, 8)
    numbers = {str((first + step) % 13 + 1) for step in range(span)}
    colors = rng.sample("RBKOGP"[: rules.colors], rng.randint(2, rules.colors))
    near = [tile for tile in box(rules).elements() if tile[0] in colors and tile[1:] in numbers]
    tiles = rng.sample(near, min(len(near), 15)) + [JOKER] * rng.randint(0, rules.jokers)
    rng.shuffle(tiles)
    racks = EveryRack(Counter(tiles), rules)
    best = racks.best_points(rules.opening_sets, rules.opening_jokers)
    points = rng.randint(0, int(best.max()) + 1)
    cut = rng.randint(0, 9)
    return rules.replace(opening_points=points), tiles[:cut], tiles[cut:], racks, best


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(120))
def test_rack_odds(seed):
    rules, rack, unseen, racks, best = random_position(seed)
    seen = list((box(rules) - Counter(rack + unseen)).elements())
    opens = best[tuple(slice(rack.count(face), None) for face in racks.faces)]
    opens = opens >= max(rules.opening_points, 1)
    sizes, ways = sizes_and_ways(opens.shape)
    draws = seed % 20 + 1
    odds = rack_odds(rack, seen=seen, draws=draws, rules=rules)

    within = by_size(opens, sizes, ways) / by_size(True, sizes, ways)
    assert odds.within == pytest.approx(within[: draws + 1], rel=1e-12, abs=0)
    assert odds.can_open == opens.flat[0] == holds_opening(rack, rules)
    helpful = Counter(
        tile
        for tile in unseen
        if not odds.can_open and opens[tuple(int(face == tile) for face in racks.faces)]
    )
    assert {str(tile): copies for tile, copies in odds.helpful.items()} == helpful
