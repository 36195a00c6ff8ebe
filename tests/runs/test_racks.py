import math

import numpy as np
import pytest

import rummisim as rs
from rummisim.estimates import mean
from rummisim.positions.notation import parse_tiles
from tests.oracle.referee import holds_opening


def assert_near(estimate, exact):
    """Allow twice the 95% interval, about four standard errors."""
    assert abs(estimate.value - exact) <= estimate.high - estimate.low


def dealt(count, **options):
    blocks = []

    def keep(racks):
        blocks.append(racks)
        return racks.jokers

    rs.simulate_deals(count, pattern=keep, threads=1, **{"seed": 1, **options})
    return blocks


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "exact"),
    [
        ({}, 0.497597385378),
        ({"rack_size": 13}, 0.427886051192),
        ({"rack_size": 15}, 0.567160431741),
        ({"rack_size": 20}, 0.857379969606),
        ({"jokers": 0}, 0.3488690542),
        ({"jokers": 1}, 0.9454693235),
        ({"jokers": 2}, 0.9999901085),
    ],
)
def test_openings_agree_with_the_exact_count(options, exact):
    estimate = rs.simulate_deals(100_000, seed=3, threads=1, **options)
    assert estimate.n == 100_000
    assert_near(estimate, exact)


@pytest.mark.slow
@pytest.mark.parametrize(
    "switches",
    [
        {},
        {"opening_points": 50, "jokers": 8},
        {"opening_points": 0, "rack_size": 8},
        {"opening_sets": "single", "wrap": "full"},
        {"opening_sets": "run", "opening_points": 0, "wrap": "ace_high", "rack_size": 9},
        {"opening_jokers": False, "jokers": 6},
        {"table_on_opening_turn": True},
        {"colors": 6, "values": 7, "copies": 3, "opening_points": 25},
    ],
    ids=str,
)
def test_each_rack_agrees_with_the_referee(switches):
    rules = rs.Rules(**switches)
    [racks] = dealt(40, rules=rules)
    expected = [holds_opening([str(tile) for tile in rack], rules) for rack in racks]
    assert racks.can_open.tolist() == expected
    assert len(set(expected)) == 2


@pytest.mark.slow
def test_shortcuts_agree_with_the_solver():
    random = np.random.default_rng(4)
    for _ in range(60):
        rules = rs.Rules(
            players=2,
            colors=random.integers(3, 7),
            values=(values := random.integers(3, 14)),
            jokers=random.integers(9),
            rack_size=random.integers(3, 10),
            opening_points=random.integers(1, 3 * values + 3),
            opening_sets=random.choice(["any", "single", "run"]),
            opening_jokers=random.random() < 0.7,
            wrap=random.choice(["none", "ace_high", "full"]),
        )
        [racks] = dealt(100, rules=rules)
        solved = [bool(rs.solve(rack, opened=False, rules=rules)) for rack in racks]
        assert racks.can_open.tolist() == solved, rules


def test_every_tile_is_equally_likely():
    [racks] = dealt(10_000)
    assert (racks.counts.sum(axis=(1, 2)) + racks.jokers == 14).all()
    held = np.append(racks.counts.sum(axis=0), racks.jokers.sum())
    expected = 10_000 * 14 / 53
    assert np.abs(held - expected).max() < 4 * math.sqrt(expected)
    assert_near(mean(racks.counts[:, 0, 0] == 2), 14 * 13 / (106 * 105))


def test_the_whole_box_can_be_dealt():
    [racks] = dealt(5, rack_size=106)
    assert (racks.counts == 2).all()
    assert (racks.jokers == 2).all()


def test_a_rack_depends_only_on_the_seed_and_its_index():
    short, long = dealt(10_005), dealt(10_050)
    assert (short[1].counts == long[1].counts[:5]).all()
    assert (long[1].counts != long[0].counts[:50]).any()
    assert (dealt(50, seed=2)[0].counts != long[0].counts[:50]).any()


def test_a_mean_is_that_of_all_values_for_any_threads():
    def pattern(racks):
        return 1e6 + np.sqrt(racks.counts[:, 0].sum(axis=1)) / 3

    one, three = (rs.simulate_deals(95_000, pattern=pattern, seed=1, threads=n) for n in (1, 3))
    plain = mean(np.concatenate([pattern(racks) for racks in dealt(95_000)]))
    assert one == three
    assert one.value == pytest.approx(plain.value, rel=1e-14)
    assert one.high - one.low == pytest.approx(plain.high - plain.low, rel=1e-5)


def test_a_pattern_never_seen_still_has_an_interval():
    never = rs.simulate_deals(1000, pattern=lambda racks: racks.jokers > 2, seed=1)
    assert never.value == never.low == 0 < never.high


def test_racks_cannot_be_changed_or_made_impossible():
    [racks] = dealt(3)
    with pytest.raises(ValueError, match="read-only"):
        racks.counts[0] = 9
    with pytest.raises(ValueError, match="counts must be whole numbers from 0 to 2"):
        rs.Racks(racks.counts + 2, racks.jokers, racks.rules)
    with pytest.raises(ValueError, match="shape"):
        rs.Racks(racks.counts[:, :2], racks.jokers, racks.rules)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"racks": 0}, "racks must be from 1"),
        ({"rack_size": 107}, "rack_size must be from 1 to 106"),
        ({"jokers": 3}, "jokers in a rack of 14 must be from 0 to 2"),
        ({"jokers": 0, "rack_size": 105}, "jokers in a rack of 105 must be from 1 to 2"),
        ({"pattern": "run"}, "pattern must be a function"),
        ({"pattern": lambda racks: True}, "for each of the 10 racks"),
        ({"pattern": lambda racks: racks.counts}, r"shape \(10, 4, 13\)"),
        ({"pattern": lambda racks: ["yes"] * len(racks)}, "one bool or number"),
        ({"pattern": lambda racks: racks.jokers * np.nan}, "NaN"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        rs.simulate_deals(**{"racks": 10, **options})


# Other deals and other games


@pytest.mark.slow
def test_dealt_jokers_agree_with_the_exact_count():
    rules = rs.Rules(players=2, jokers=3, dealt_jokers=1, rack_size=8)
    assert_near(rs.simulate_deals(40_000, rules=rules, seed=2), rs.opening_odds(rules=rules))
    [racks] = dealt(10_000, rules=rules)
    assert set(racks.jokers.tolist()) == {1, 2} and {len(racks[n]) for n in range(50)} == {8}
    assert_near(mean(racks.jokers), 1 + 7 / 105)


def test_a_redealt_rack_is_the_one_that_the_game_deals():
    rules = rs.Rules(players=2, dealt_jokers=1, redeal_pairs=2)
    [racks], games = dealt(500, rules=rules), rs.simulate(6, rules=rules, seed=1, threads=1)
    assert [racks[n] for n in range(6)] == [games.replay(n).racks[0] for n in range(6)]
    assert (racks.counts == 2).sum(axis=(1, 2)).max() == 1


@pytest.mark.parametrize("jokers", [None, 3])
def test_twist_deals_four_kinds_of_joker_evenly(jokers):
    [racks] = dealt(10_000, rules="twist", jokers=jokers)
    for kind in racks.joker_kinds.T:
        assert_near(mean(kind), (jokers or 14 * 8 / 112) / 4)
    for index in range(50):
        kinds = [tile.kind for tile in racks[index]]
        assert [kinds.count(kind) for kind in "JDCM"] == racks.joker_kinds[index].tolist()
        assert len(kinds) == 14


def test_okey_sets_the_indicator_aside():
    [racks] = dealt(100, rules="okey", rack_size=105)
    assert (racks.jokers == 2).all() and ((racks.counts == 1).sum(axis=(1, 2)) == 1).all()
    assert len({np.argmin(counts) for counts in racks.counts}) > 30


@pytest.mark.parametrize(
    ("rules", "rack", "opens"),
    [
        ("okey101", "R1 R1 B3 B3 K5 K5 O7 O7 R9 R9", True),
        ("okey101", "R1 R1 B3 B3 K5 K5 O7 O7 R9 J", True),
        ("okey101", "R1 R1 B3 B3 K5 K5 O7 O7 R9 B9", False),
        ("okey101", "R11-13 B11-13 K9-11", True),
        ("okey101", "R11-13 B11-13 K8-10", False),
        ("american", "R6-8", True),
        ("american", "R5-7", False),
        ("sabra", "R9 J J", True),
        ("french", "R5-7 B6 K6", True),
        ("french", "R5-7 B5 K5", False),
        ("twist", "R6 R9 D", True),
        ("twist", "R6 R9 C", False),
        ("twist", "R13 R13 M", False),
    ],
)
def test_openings_of_other_games(rules, rack, opens):
    assert one_rack(rack, rules).can_open.tolist() == [opens]


def one_rack(text, preset):
    rules, counts = rs.Rules.preset(preset), np.zeros((1, 4, 13), int)
    kinds = np.zeros((1, 4 if rules.twist else 1), int)
    for tile in parse_tiles(text, rules):
        if tile.is_joker:
            kinds[0, "JDCM".index(tile.kind)] += 1
        else:
            counts[0, tile.color, tile.number - 1] += 1
    return rs.Racks(counts, kinds.sum(axis=1), rules, joker_kinds=kinds)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rules": "dice"}, "no racks"),
        ({"rules": "okey"}, "no opening"),
        ({"rules": "mso", "rack_size": 20}, "whole games"),
        ({"rules": rs.Rules(players=2, dealt_jokers=1), "jokers": 0}, "dealt_jokers=1"),
    ],
)
def test_what_cannot_be_dealt_is_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        rs.simulate_deals(10, threads=1, **options)
