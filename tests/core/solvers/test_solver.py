import itertools
import random

import pytest

import rummisim as rs
from tests.core.solvers.positions import (
    TABLE_PRESETS,
    Position,
    check_against_referee,
    mixed_positions,
    random_position,
    random_rules,
)
from tests.oracle.positions import POSITIONS
from tests.oracle.sets import box


@pytest.mark.parametrize("known", POSITIONS, ids=lambda known: " ".join(known.rack))
def test_known_positions(known):
    rules = rs.Rules(**known.switches)
    move = rs.solve(known.rack, table=known.table, opened=known.opened, rules=rules)
    assert len(move.tiles) == known.most_tiles
    check_against_referee(Position(rules, known.rack, known.table, known.opened, "tiles"))


@pytest.mark.slow
@pytest.mark.parametrize("switches", [{}, {"jokers": 0}, {"wrap": "ace_high"}, {"copies": 3}])
def test_racks_with_more_tiles_than_a_loss_has_bits(switches):
    rng, rules = random.Random(1), rs.Rules(**switches)
    for tiles in range(19, 70, 2):
        rack = rng.sample(sorted(box(rules).elements()), tiles)
        check_against_referee(Position(rules, rack, [], True, "tiles"))


@pytest.mark.slow
def test_agrees_with_the_referee():
    for position in itertools.islice(mixed_positions(seed=1), 2000):
        check_against_referee(position)


@pytest.mark.slow
@pytest.mark.parametrize(
    "switches",
    [
        {"values": 3, "colors": 3},
        {"values": 4, "wrap": "full"},
        {"values": 13, "wrap": "ace_high"},
        {"values": 13, "wrap": "full"},
        {"values": 13, "wrap": "none", "jokers": 2, "copies": 2},
        {"colors": 6, "copies": 4, "jokers": 8},
        {"table_on_opening_turn": True},
        {"values": 5, "jokers": 8, "opening_sets": "single"},
    ],
    ids=str,
)
def test_agrees_with_the_referee_in_corners(switches):
    rng = random.Random(2)
    for _ in range(150):
        check_against_referee(random_position(rng, random_rules(rng, **switches)))


@pytest.mark.parametrize(
    ("rack", "table", "switches", "played"),
    [
        ("J", "R5 B5 K5 O5", {}, ""),
        ("J J", "R5 B5 K5 O5", {}, "J J"),
        ("J", "R1-13", {}, "J"),
        ("J J", "", {}, ""),
        ("J J J", "", {"jokers": 3}, "J J J"),
        ("R1 R2", "R11-13", {}, ""),
        ("R1 R2", "R11-13", {"wrap": "ace_high"}, "R1"),
        ("R1 R2", "R11-13", {"wrap": "full"}, "R1 R2"),
        ("R1", "R1-4", {"wrap": "full", "values": 4, "rack_size": 5}, ""),
    ],
)
def test_spare_jokers_and_wrapping(rack, table, switches, played):
    assert str(rs.solve(rack, table=table, rules=rs.Rules(**switches)).tiles) == played


@pytest.mark.parametrize(
    ("rack", "switches", "tiles"),
    [
        ("R1-3 B8-10", {}, 6),
        ("R1-3 B8-10", {"opening_sets": "single"}, 0),
        ("R1-3 B8-10", {"opening_points": 34}, 0),
        ("R10 B10 K10 O1-8", {"opening_sets": "run"}, 8),
        ("R10 B10 K10", {"opening_sets": "run"}, 0),
        ("R10 B10 J", {"opening_jokers": False}, 0),
        ("R12 R13 J J J", {"jokers": 3, "opening_sets": "single"}, 5),
        ("R13 J J J J J", {"jokers": 5, "opening_sets": "run", "opening_points": 63}, 6),
        ("R12 R13 J J J", {"jokers": 3, "opening_points": 55}, 5),
        ("R12 R13 R1", {"wrap": "ace_high"}, 0),
        ("R12 R13 R1", {"wrap": "ace_high", "opening_points": 26}, 3),
    ],
)
def test_opening_switches(rack, switches, tiles):
    assert len(rs.solve(rack, opened=False, rules=rs.Rules(**switches)).tiles) == tiles


def test_objectives_differ():
    rack = "R1 R2 R4 B13 K13 J"
    assert str(rs.solve(rack).tiles) == "R1 R2 R4 J"
    move = rs.solve(rack, objective="points")
    assert (str(move.tiles), move.points, str(move.rack)) == ("B13 K13 J", 56, "R1 R2 R4")


def test_sets_that_the_play_does_not_need_stay_as_typed():
    move = rs.solve("B4", table="R1-3, R4-6, O9 K9 B9, B1-3")
    assert str(move.table) == "R1 R2 R3, R4 R5 R6, O9 K9 B9, B1 B2 B3 B4"


@pytest.mark.parametrize("preset", TABLE_PRESETS)
def test_the_whole_box_can_be_played(preset):
    rules = rs.Rules.preset(preset)
    assert len(rs.solve(list(box(rules).elements()), rules=rules).tiles) == rules.tiles
    move = rs.solve(list(box(rules).elements()), opened=False, rules=rules)
    assert len(move.tiles) == rules.tiles


@pytest.mark.parametrize(
    ("rack", "options", "message"),
    [
        ("R5 R5", {"table": "R3-5"}, "R5"),
        ("X5", {}, "X5"),
        ("R1", {"table": "R3 J R8"}, "R3 J R8"),
        ("R1", {"objective": "most"}, "objective"),
        ("R1", {"opened": "no"}, "opened"),
        ("R1", {"rules": "standrad"}, "did you mean 'standard'"),
        ("G1", {}, "G1|green"),
    ],
)
def test_bad_input_is_named(rack, options, message):
    with pytest.raises(ValueError, match=message):
        rs.solve(rack, **options)
