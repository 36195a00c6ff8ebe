"""Declared jokers and the time limit: the solver against its oracle."""

import itertools

import pytest

import rummisim as rs
from tests.core.solvers.positions import Position
from tests.core.solvers.restricted_positions import check_against_referee, mixed_positions


@pytest.mark.parametrize(
    ("rack", "table", "played_by_rule"),
    [
        # The joker is wanted for the 9s. Only free jokers move without being replaced.
        ("K9 B9", "R3 R4 R5 J=R6", {"free": 2, "replace": 0, "rack_only": 0, "locked": 0}),
        ("K9 B9", "R4 R5 J=R6, R6 B6 K6 O6", {"replace": 2, "rack_only": 0, "locked": 0}),
        ("K9 B9 R6", "R4 R5 J=R6", {"replace": 3, "rack_only": 3, "locked": 3}),
        ("K9 B9", "R4 R5 J=R6, R6 B6 K6 O6", {"new_set": 2}),
        # O5 frees the joker, which then fits only in the run, where no tile is played.
        ("O5", "R5 B5 K5 J=5, B9-11", {"replace": 1, "new_set": 0}),
        ("O5 B12", "R5 B5 K5 J=5, B9-11", {"replace": 2, "new_set": 2}),
        # A locked set gives up no tile.
        ("K3 B3", "R3 R4 R5 J=R6", {"replace": 2, "rack_only": 2, "locked": 0}),
    ],
)
def test_each_joker_rule_allows_what_it_should(rack, table, played_by_rule):
    for rule, played in played_by_rule.items():
        typed = table.replace("=R6", "") if rule == "free" else table
        move = rs.solve(rack, table=typed, rules=rs.Rules(joker_rule=rule))
        assert (len(move.tiles), move.exact) == (played, True), rule


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["new_set", "locked"])
def test_what_is_left_after_taking_out_a_set_must_still_split(rule):
    rules = rs.Rules(players=2, values=7, joker_rule=rule, wrap="full")
    table = [["O5", "B5", "J=5"], ["B1", "O1", "J=1"], ["K5", "K6", "K7"]]
    assert check_against_referee(Position(rules, ["R5", "K2", "R6"], table, True, "tiles")).exact


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_the_solver_agrees_with_the_oracle(seed):
    moves = [check_against_referee(each) for each in itertools.islice(mixed_positions(seed), 120)]
    assert sum(move.exact for move in moves) >= 0.95 * len(moves)
    assert sum(map(bool, moves)) > 40
