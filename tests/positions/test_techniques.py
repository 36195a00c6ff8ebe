"""Every move names its techniques, counts the sets that it takes apart, and says so in words."""

import random
from collections import Counter
from itertools import pairwise

import pytest

import rummisim as rs
from rummisim.cli import main
from rummisim.positions.bridge.accounts import account_of
from rummisim.positions.changes import change_of, parts_of
from rummisim.positions.notation import parse_table
from rummisim.positions.techniques import check_possible
from tests.oracle import techniques as oracle
from tests.oracle.sets import names

# The table, the rack, and the steps. Each is the only play of the whole rack.
ONE_OF_EACH = {
    "new_set": ("", "R4 R5 R6", "Lay R4 R5 R6 as a new set."),
    "extend": ("R3-5", "R6", "Extend R3 R4 R5 with your R6."),
    "borrow_end": ("R3-6", "B3 K3", "Borrow R3 from the end of R3 R4 R5 R6, leaving R4 R5 R6."),
    "borrow_fourth": (
        "R5 B5 K5 O5",
        "B6 B7",
        "Borrow B5 as the fourth tile of R5 B5 K5 O5, leaving R5 K5 O5.",
    ),
    "shift_run": (
        "R3-5",
        "R6 B3 K3",
        "Shift R3 R4 R5 along with your R6 to release R3, leaving R4 R5 R6.",
    ),
    "split_run": ("B6-10", "B8", "Split B6 B7 B8 B9 B10"),
    "substitute": (
        "B6 R6 O6",
        "K6 B4 B5",
        "Substitute your K6 for B6 in B6 R6 O6, leaving R6 K6 O6.",
    ),
    "free_joker": (
        "R3 J R5",
        "R4 K9 K10",
        "Free the joker from R3 J R5 with your R4, leaving R3 R4 R5.",
    ),
    "regroup": ("R1-3, B1-3, K1-3", "O1", "Regroup the tiles of (R1 R2 R3), (B1 B2 B3) and (K1"),
}


def change(before, after, rules="standard"):
    rules = rs.Rules.preset(rules) if isinstance(rules, str) else rules
    old, new = parse_table(before, rules), parse_table(after, rules)
    return change_of(parts_of(old), new, [*(Counter(new.tiles) - Counter(old.tiles)).elements()])


@pytest.mark.parametrize("name", rs.TECHNIQUES)
def test_each_technique_is_named_alone(name):
    table, rack, first_step = ONE_OF_EACH[name]
    move = rs.solve(rack, table=table)
    assert not move.rack
    assert move.techniques == (name,)
    assert move.sets_apart == {"new_set": 0, "extend": 0, "regroup": 3}.get(name, 1)
    assert move.steps[0].startswith(first_step)


@pytest.mark.parametrize(
    ("before", "after", "techniques", "sets_apart"),
    [
        # The manipulations that the printed rules show, and their four ways to clear a joker.
        ("B4-6, R8 K8 O8", "B3-6, R8 B8 K8 O8", "extend", 0),
        ("R4 B4 K4 O4", "R4 K4 O4, B3-6", "borrow_fourth", 1),
        ("B8-10", "B9-11, B8 K8 O8", "shift_run", 1),
        ("R4-8", "R4-6, R6-8", "split_run", 1),
        ("O1-4, R1 B1 K1 O1", "O2-4, B1 K1 O1, R1 B1 O1", "borrow_end borrow_fourth", 2),
        ("O5-7, R5-7, K5-9", "O5 R5 K5 B5, O6 R6 K6, O7 R7 K7, K8-10", "shift_run regroup", 3),
        ("R3 B3 J", "R3 B3 K3, K9 K10 J", "free_joker", 1),
        ("R2 R3 J R5 R6", "R1-3, R5-7, K9 K10 J", "split_run free_joker", 1),
        ("J B6 B7", "B5-7, K9 K10 J", "free_joker", 1),
        (
            "K1 K2 J, R1 B1 O1, R2 B2 O2",
            "R1 B1 K1 O1, R2 B2 K2 O2, K9 K10 J",
            "extend free_joker regroup",
            1,
        ),
        # Two things done to one set, a shift by two, a joker in a tile's place, and equal tiles.
        ("R3-6", "R4-7, R3 B3 K3", "extend borrow_end", 1),
        ("R3-5", "R5-7, R3 B3 K3, R4 B4 K4", "shift_run", 1),
        ("R3-7", "R3 R4 J R6 R7, R5 B5 K5", "substitute", 1),
        ("R3-5, R7-9", "R3-9", "extend", 0),
        ("R3-5, R4-6", "R3-6, R1-5", "extend", 0),
    ],
)
def test_known_plays(before, after, techniques, sets_apart):
    found = change(before, after)
    assert (found.techniques, found.sets_apart) == (tuple(techniques.split()), sets_apart)


@pytest.mark.parametrize("rules", ["standard", rs.Rules(wrap="full", jokers=6, colors=5)])
def test_the_classifier_agrees_with_the_oracle_in_any_order(rules):
    run = rs.simulate(8, rules=rules, strategies=["greedy", "club"] * 2, seed=3, threads=1)
    shuffler, seen = random.Random(0), set()

    def shuffled(table):
        sets = [rs.Tiles(shuffler.sample(tiles, len(tiles))) for tiles in table]
        return shuffler.sample(sets, len(sets))

    for game in range(8):
        for earlier, turn in pairwise(run.replay(game).turns):
            account = account_of(shuffled(earlier.table), shuffled(turn.table))
            if turn.played and account.sets_apart < 6:  # the oracle's time doubles with each twin
                tables = [list(map(names, table)) for table in (earlier.table, turn.table)]
                assert account[:2] == oracle.classify(*tables), tables
                seen.update(account.techniques)
    assert seen == set(rs.TECHNIQUES)


@pytest.mark.parametrize("sets", [0, 1, 2])
def test_no_move_takes_more_sets_apart_than_its_limit(sets):
    game, counts = rs.Game(seed=sets), set()
    while not game.over:
        move = game.view().solve(sets=sets)
        counts.add(move.sets_apart)
        game.play(move)
    assert max(counts) == sets


def test_a_joker_that_moves_within_its_set_is_marked_and_mentioned():
    move = rs.solve("R4", table="R3 J R5")
    assert (move.techniques, move.sets_apart) == (("extend",), 0)
    assert move.steps == ("Extend R3 J R5 with your R4, moving the joker to make R3 R4 R5 J.",)
    table, _ = move._scene().sections
    assert [face.mark for face in table.blocks[0].rows[0]] == ["", "+", "", "↔"]
    assert rs.solve("R2", table="R3 J R5").steps == ("Extend R3 J R5 with your R2.",)
    assert change("R3 R4 J", "J R3 R4 J").steps() == ["Extend R3 R4 J with your J."]


def test_on_a_grid_the_sets_are_the_lines():
    row, cross = "{R5 R6 R7}", "{R5 R6 R7 / . B6 . / . K6 .}"
    assert change(row, cross, "french").techniques == ("new_set",)
    undone = change(cross, "{R5 R6 R7}, {B6 B7 B8}, {K6 K7 K8}", "french")
    assert (undone.techniques, undone.sets_apart) == (("regroup",), 1)


def test_a_name_without_meaning_is_refused():
    with pytest.raises(ValueError, match=r"free_joker has no meaning .* there are no jokers"):
        check_possible(["extend", "free_joker"], rs.Rules(jokers=0))


def test_a_move_made_by_hand_does_not_guess():
    move = rs.solve("R6", table="R3-5")
    with pytest.raises(ValueError, match="does not know the table"):
        _ = rs.Move(move.tiles, move.table, 6, rack=move.rack).techniques


def test_solve_takes_the_limits_of_a_player():
    position = {"table": "B6-10, R1-3, B1-3, K1-3, O9-11"}
    assert str(rs.solve("B8 O1 O12", **position).tiles) == "B8 O1 O12"
    assert str(rs.solve("B8 O1 O12", sets=1, **position).tiles) == "B8 O12"
    assert str(rs.solve("B8 O1 O12", miss=1, **position).tiles) == "O12"
    assert str(rs.solve("B8 O1 O12", without="split_run", **position).tiles) == "O1 O12"
    assert len(rs.solve("R1-9", tiles=4).tiles) == 4
    for failing in ({"miss": 0.5}, {"blind": 0.5}):
        found = [bool(rs.solve("B8 K9", seed=seed, **position, **failing)) for seed in range(100)]
        assert 35 < sum(found) < 65
        assert bool(rs.solve("B8 K9", seed=7, **position, **failing)) == found[7]
    assert not rs.solve("B8", sets=0, **position).reason  # which would say that there is no play
    with pytest.raises(ValueError, match="miss must be a number from 0 to 1"):
        rs.solve("B8", miss=2)


def test_the_command_takes_limits_and_names_the_techniques(capsys):
    assert main(["solve", "B8", "O1", "--table", "B6-10, R1-3, B1-3, K1-3", "--sets", "1"]) == 0
    printed = capsys.readouterr().out
    assert "Play B8 (" in printed and "split_run; sets taken apart: 1" in printed
