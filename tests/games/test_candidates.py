import itertools
import random
from collections import Counter

import pytest

import rummisim as rs
from rummisim._core.rummikub.candidates import CANDIDATES, list_candidates
from rummisim._core.rummikub.view import VIEW
from rummisim.positions.bridge import conversion
from rummisim.positions.bridge.conversion import new_records
from rummisim.positions.bridge.solvers import prepare_solver
from rummisim.positions.notation import parse_table, parse_tiles
from tests.oracle import positions, referee

RULES = rs.Rules()


def candidates(rack, table, opened):
    view, found = new_records(VIEW)[0], new_records(CANDIDATES)[0]
    prepare_solver(view, RULES)
    view["rack"], view["public"]["table"] = conversion.pack_bag(rack), conversion.pack_bag(table)
    view["public"]["opened"][0] = opened
    list_candidates(view, found)
    return [conversion.unpack_bag(play, RULES) for play in found["plays"][: found["count"]]]


def test_plays_of_every_size_are_listed():
    table = parse_table("R4 R5 R6, B9 K9 O9", RULES).tiles
    plays = candidates(parse_tiles("R7 R8 R9 K1 K2 K3 O13 J", RULES), table, True)
    assert str(plays[0]) == "R7 R8 R9 K1 K2 K3 J"
    expected = {"R7 R8 R9 K1 K2 K3", "R7", "R9", "J", "K1 K2 K3", "R7 R8 K1 K2 K3 J"}
    assert expected <= set(map(str, plays))


def test_a_small_opening_is_listed_beside_the_largest():
    plays = candidates(parse_tiles("R1 R2 R3 B10 B11 B12 B13 K5", RULES), [], False)
    assert {"R1 R2 R3 B10 B11 B12 B13", "B11 B12 B13"} <= set(map(str, plays))


def test_a_rack_without_a_play_has_no_candidates():
    assert candidates(parse_tiles("R1 R2 R3 K5", RULES), [], False) == []


@pytest.mark.slow
@pytest.mark.parametrize("opened", [True, False])
def test_candidates_are_legal_and_different(opened):
    rng, listed = random.Random(1), 0
    sets = "R7 R8 R9 R10, B9 K9 O9"
    table = parse_table(sets, RULES).tiles
    box = [rs.Tile(color, number) for color in range(4) for number in range(7, 13)] + [rs.JOKER]
    for _ in range(4):
        rack = rng.sample(box, 9)
        plays = candidates(rack, table, opened)
        assert len(set(plays)) == len(plays)
        for play in plays:
            assert not Counter(play) - Counter(rack)
            best = referee.best_play(str(play).split(), positions.table(sets), RULES, opened=opened)
            assert best[0] == len(play)
        listed += len(plays)
    assert listed > 8


def view_of(rack, table="", opened=()):
    rules = rs.Rules(players=2)
    return rs.Game.from_position([rack, "B1"], table=table, opened=opened, rules=rules).view()


def test_a_view_lists_every_opening():
    moves = view_of("R10 R11 J B12 K12 O9 O11 K1 K4 B2 B6 O3 R7 R2").candidates()
    openings = {"B12 K12 J", "R10 R11 J", "O9 O11 J", "R11 O11 J", ""}
    assert sorted(str(move.tiles) for move in moves) == sorted(openings)


@pytest.mark.slow
@pytest.mark.parametrize("opened", [[], [0]])
def test_a_view_lists_every_play_while_there_is_room(opened):
    rng, sets, listed = random.Random(2), "R7 R8 R9 R10", 0
    box = [rs.Tile(color, number) for color in range(3) for number in (11, 12, 13)] * 2
    for _ in range(4):
        rack = sorted([*rng.sample(box, 5), rs.JOKER])
        parts = {part for count in range(1, 7) for part in itertools.combinations(rack, count)}
        legal = {
            part
            for part in parts
            if len(part)
            == referee.best_play(
                list(map(str, part)), positions.table(sets), RULES, opened=bool(opened)
            )[0]
        }
        moves = view_of(rack, sets, opened).candidates()
        assert {tuple(sorted(move.tiles)) for move in moves if move} == legal
        listed += len(legal)
    assert listed > 12
