"""Puzzles need what they claim, by a referee that lists every table that a play could leave."""

from collections import Counter
from itertools import combinations

import pytest

import rummisim as rs
from rummisim.advice import puzzle_search
from rummisim.cli import main
from tests.oracle import sets as oracle
from tests.oracle.techniques import classify

SMALL = rs.Rules(values=7, jokers=1, players=2, rack_size=6, opening_points=0)


def tables_of(tiles, rules):
    """Yield each way to split some tiles into sets."""
    if not tiles:
        yield []
        return
    first, *rest = sorted(tiles, key=oracle.is_joker)
    near = [each for each in rest if each[0] in (first[0], "J") or each[1:] == first[1:]]
    for size in range(2, rules.values):
        for others in set(combinations(sorted(near), size)):
            if oracle.is_set([first, *others], rules):
                left = list((Counter(rest) - Counter(others)).elements())
                yield from ([[first, *others], *table] for table in tables_of(left, rules))


def every_play(puzzle):
    """Return the tiles, the techniques and the sets apart of every way to meet the goal."""
    before, rack = list(map(oracle.names, puzzle.table)), sorted(oracle.names(puzzle.rack))
    return {
        (tiles, *classify(before, after))
        for size in range(puzzle.least - 1, len(rack))
        for tiles in set(combinations(rack, size + 1))
        for after in tables_of([*oracle.flatten(before), *tiles], puzzle.rules)
    }


def smallest(found, count):
    return sorted(found, key=lambda puzzle: len(puzzle.table.tiles) + len(puzzle.rack))[:count]


@pytest.mark.slow
@pytest.mark.parametrize("technique", rs.TECHNIQUES)
def test_a_puzzle_needs_its_technique_and_its_sets(technique):
    for puzzle in smallest(rs.puzzles(6, technique=technique, rules=SMALL, seed=1), 2):
        plays = every_play(puzzle)
        assert {tiles for tiles, _, _ in plays} == {
            tuple(sorted(oracle.names(puzzle.solution.tiles)))
        }
        assert min(apart for _, _, apart in plays) == puzzle.sets_apart
        assert all(technique in names for _, names, apart in plays if apart == puzzle.sets_apart)


@pytest.mark.slow
def test_a_mixed_lot_has_every_difficulty_and_some_without_a_play():
    found = rs.puzzles(40, rules=SMALL, seed=1)
    assert found[:5] == rs.puzzles(5, rules=SMALL, seed=1) != rs.puzzles(5, rules=SMALL, seed=2)
    assert {puzzle.sets_apart for puzzle in found if puzzle.solution} == {0, 1, 2, 3}
    hopeless = [puzzle for puzzle in found if not puzzle.solution]
    assert [every_play(puzzle) for puzzle in smallest(hopeless, 2)] == [set(), set()]
    for puzzle in found:
        assert puzzle.check(puzzle.solution.tiles)
        assert puzzle.check("") == puzzle.check() == (not puzzle.solution)
        assert not any(
            puzzle.check([tile])
            for tile in puzzle.solution.rack
            if tile not in puzzle.solution.tiles
        )


@pytest.mark.parametrize(
    ("rack", "table", "technique", "is_needed"),
    [
        ("B3 K3", "R3-6", "borrow_end", True),
        ("B3 K3", "R3-6, R3 B3 K3 O3", "borrow_end", False),
        ("B3 K3", "R3-6, R3 B3 K3 O3", "borrow_fourth", False),
        ("K9 K10", "R3 R4 R5 J, B1-4", "free_joker", True),
        ("K9 K10", "R3 R4 R5 J, K8 B8 O8 R8", "free_joker", False),
    ],
)
def test_a_second_way_to_lay_the_tiles_is_found(rack, table, technique, is_needed):
    move = rs.solve(rack, table=table, sets=1)
    assert puzzle_search.always_uses(technique, move, move._start.table, rs.Rules()) == is_needed


def test_hints_and_pictures_keep_the_answer_back(tmp_path):
    found = rs.puzzles(2, technique="split_run", sets=1, seed=1)
    puzzle = found[0]
    assert "taking 1 set apart" in puzzle.hints[0] and "Split a run" in puzzle.hints[1]
    assert "Split" not in puzzle._repr_html_() + str(puzzle)
    with pytest.raises(ValueError, match="lacks"):
        puzzle.check([*puzzle.rack, *puzzle.rack])
    questions, answers = found.save(tmp_path / "sheet.html").read_text("utf-8").split(">Answers<")
    assert "Split" not in questions and answers.count("Split") == 2
    with pytest.raises(ValueError, match="exists"):
        found.save(tmp_path / "sheet.html")


def test_overlooked_plays_become_puzzles():
    replay = rs.simulate(1, strategies="beginner(blind=0.3)", seed=1).replay(0)
    review = rs.review(replay, seat=0, deals=20, seed=1, threads=1)
    found = rs.puzzles(review)
    assert [str(puzzle.solution.tiles) for puzzle in found] == review.overlooked["play"].tolist()
    assert len(found) > 0 and found == rs.puzzles(rs.Record.of(replay, seat=0))
    for puzzle, turn in zip(found, review.overlooked["turn"], strict=True):
        made = replay.turns[turn - 1].played
        assert puzzle.check(puzzle.solution)
        assert Counter(made) - Counter(puzzle.rack) or not puzzle.check(made)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"technique": "split"}, "did you mean 'split_run'"),
        ({"technique": "free_joker", "rules": rs.Rules(jokers=0)}, "there are no jokers"),
        ({"technique": "regroup", "sets": 0}, "sets must be 1 or more"),
        ({"sets": 5}, "sets must be from 0 to 4"),
        ({"no_play": 2}, "no_play must be a chance"),
        ({"rules": "twist"}, "no puzzles for Twist"),
        ({"rules": "okey"}, "needs a table to rearrange"),
    ],
)
def test_what_cannot_be_set_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        rs.puzzles(1, **options)


def test_the_command_prints_the_answers_last(capsys):
    assert main(["puzzles", "2", "--technique", "split_run", "--seed", "1"]) == 0
    questions, answers = capsys.readouterr().out.split("Answers")
    assert questions.count("Rack:") == 2 and "Split" in answers and "Split" not in questions
