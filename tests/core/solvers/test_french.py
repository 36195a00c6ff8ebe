"""French: the solver against brute force on real grids, and the oracle against the rules."""

import random
from collections import Counter
from functools import cache

import pytest

import rummisim as rs
from rummisim._core.solvers.french import french_solver as plays
from rummisim._core.solvers.question import ANY_PLAY, MOST_TILES, SOLVER
from rummisim.positions.bridge import conversion, solvers
from rummisim.positions.bridge.conversion import new_records, pack_rules
from rummisim.positions.notation import parse_table, parse_tiles
from tests.core.solvers.french_positions import (
    FIXED,
    FRENCH,
    KINDS,
    compare,
    crowded,
    game_positions,
    large,
    odd,
    outcomes,
    solve_and_check,
    text,
)
from tests.core.solvers.positions import Position, names, random_position, random_rules
from tests.games.conftest import FAST, audit
from tests.oracle import french


def table_of(*clusters):
    """Read clusters without the package, so that they may be invalid."""
    return [
        {
            (x, y): tile
            for y, row in enumerate(cluster.split("/"))
            for x, tile in enumerate(row.split())
            if tile != "."
        }
        for cluster in clusters
    ]


@pytest.mark.parametrize(
    ("cluster", "value"),
    [
        ("R5 R6 R7 / . B6 . / . K6 .", 30),
        ("R5 J R7 / . B6 . / . K6 .", 30),
        ("R1 R2 R3 / B1 B2 B3 / K1 K2 K3", 18),
        ("J J J", 36),
        ("J / J / J", 39),
        ("J R9 J", 27),
        ("R5 J R7 / . R6 . / . K6 .", None),  # the joker is R6 twice in its group
        ("R5 J R7 / . B7 . / . K7 .", None),
        ("R5 R6 R7 / B5 B6 . / K5 K6 .", None),  # B5 B6 touch
        ("R7 R6 R5", None),
        ("R5 B5 K5", None),
        ("R5 / R6 / R7", None),
        ("R12 R13 J", None),
        ("R5 / B5 / J / K5 / O5", None),
        ("R1 R2 R3 . R5 R6 R7", None),
        ("R1", None),
    ],
)
def test_the_oracle_reads_a_cluster(cluster, value):
    (cells,) = table_of(cluster)
    assert french.is_valid(cells, FRENCH) == (value is not None)
    assert value is None or french.opening_value(cells, FRENCH) == value


@pytest.mark.parametrize(
    ("rules", "opened", "played", "after", "fault"),
    [
        (FIXED, True, "B3 K3", ["R3 R4 R5 / B3 / K3", "R7 R8 R9"], None),
        (FRENCH, True, "R6", ["R3 R4 R5 R6 R7 R8 R9"], None),
        (FIXED, True, "R6", ["R3 R4 R5 R6 R7 R8 R9"], "moved"),
        (FIXED, True, "R6", ["R3 R4 R5 R6"], "tiles played"),
        (FRENCH, True, "B3", ["R3 R4 R5 / B3", "R7 R8 R9"], "not a valid"),
        (FRENCH, False, "B9 K9 O9", ["R3 R4 R5", "R7 R8 R9 / . . B9 / . . K9 / . . O9"], "apart"),
        (FRENCH, False, "B4 B5 B6 K6 O6", ["R3 R4 R5", "R7 R8 R9", "B4 B5 B6/. . K6/. . O6"], "27"),
    ],
)
def test_the_oracle_judges_a_play(rules, opened, played, after, fault):
    play = (played.split(), table_of("R3 R4 R5", "R7 R8 R9"), played.split(), table_of(*after))
    if fault is None:
        french.check_play(*play, rules, opened=opened)
    else:
        with pytest.raises(AssertionError, match=fault):
            french.check_play(*play, rules, opened=opened)


@pytest.mark.parametrize(
    ("rules", "rack", "table", "opened", "played"),
    [
        (FRENCH, "R5 R6 R7 B6 K6", [], False, "R5 R6 R7 B6 K6"),
        (FRENCH, "B4 B5 B6 K6 O6", [], False, ""),  # 27: the crossing counts once
        (FRENCH, "R5 J R7 B6 K6", [], False, "R5 R7 B6 K6 J"),
        (FRENCH.replace(opening_jokers=False), "R5 J R7 B6 K6", [], False, ""),
        (FRENCH.replace(opening_sets="single"), "R9 R10 R11 B9 K9", [], False, "R9 R10 R11"),
        (FRENCH.replace(opening_sets="run", opening_points=37), "R13 J J", [], False, ""),
        (FRENCH.replace(opening_sets="single", opening_points=37), "R13 J J", [], False, "R13 J J"),
        (FRENCH, "K4", ["R3 R4 R5", "B2 B3 B4"], True, "K4"),
        (FIXED, "K4", ["R3 R4 R5", "B2 B3 B4"], True, ""),
        (FIXED, "K6 K7", ["R5 / B5 / J"], True, "K6 K7"),
        (FIXED, "R6 R7", ["R5 / B5 / J"], True, "R6 R7"),
        (FIXED, "O6 O7", ["R5 / B5 / J / K5"], True, "O6 O7"),
        (FIXED, "B6 B7", ["R5 / J / K5 / B5"], True, "B6 B7"),
        (FIXED, "R4 O4", ["R5 / J / K5"], True, ""),
        (FIXED, "O3", ["B3 B4 B5 / . . R5 / . . O5 / K3 K4 K5"], True, ""),
        (FIXED, "R3 O3", ["B3 B4 B5 / . . R5 / . . O5 / K3 K4 K5"], True, "R3 O3"),
        (FIXED, "O11 O12 R11 R12", ["J . . / B10 B11 B12 / R10 . ."], True, "R11 R12 O11 O12"),
    ],
)
def test_known_positions(rules, rack, table, opened, played):
    position = Position(rules, rack.split(), table_of(*table), opened, "tiles")
    assert sorted(names(solve_and_check(position).tiles)) == sorted(played.split())
    assert compare(position).exact


def test_a_play_that_geometry_keeps_from_the_plan_is_not_called_best():
    # Both groups need both runs, and would touch.
    position = Position(FRENCH, ["R3", "R4", "R5", "B3", "B4", "B5", "K3", "O4"], [], True, "tiles")
    assert compare(position) == ((7, 28), (7, 28), False)


def test_clusters_that_the_play_does_not_need_stay_as_they_lie():
    table = table_of("K9 / O9 / R9", "B1 B2 B3 / . O2 . / . J .", "R3 R4 R5")
    move = solve_and_check(Position(FRENCH, ["B4", "K4"], table, True, "tiles"))
    assert french.shapes(table[:2]) < french.shapes(french.read(move.table))


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_the_solver_agrees_with_brute_force(kind):
    seen = outcomes(kind, 15 if kind in ("crowded", "late_fixed") else 50, seed=1)
    assert sum(each.found == each.best for each in seen) >= len(seen) - 1
    assert sum(each.exact for each in seen) >= 0.85 * len(seen)
    assert any(each.found[0] for each in seen)


def test_large_positions_get_legal_plays():
    rng = random.Random(1)
    assert sum(len(solve_and_check(large(rng)).tiles) for _ in range(25)) > 250


@pytest.mark.slow
def test_rearranging_is_never_worse_than_without_a_grid():
    rng, gains = random.Random(2), 0
    for _ in range(200):
        plain = random_rules(rng, wrap="none", table_on_opening_turn=False)
        _, rack, table, opened, objective = random_position(rng, plain)
        options = {"table": table, "opened": opened, "objective": objective}
        flat = rs.solve(rack, rules=plain, **options)
        options["table"] = ", ".join(map(str, parse_table(table, plain)))
        grid = plain.replace(grid=True)
        try:
            table = french.read(parse_table(options["table"], grid))
        except ValueError:
            continue
        move = solve_and_check(Position(grid, rack, table, opened, objective))
        order = 1 if objective == "tiles" else -1
        assert (len(move.tiles), move.points)[::order] >= (len(flat.tiles), flat.points)[::order]
        gains += len(move.tiles) > len(flat.tiles)
    assert gains > 10


@cache
def records():
    return new_records(SOLVER)[0], new_records(plays.MEMORY)[0]


def ask(position, *, forced=(), objective=MOST_TILES, glance=0, extends_only=False):
    """Put a question to the kernel, check any play, and return the solver and the tiles played."""
    rules, rack, table, opened, _ = position
    solver, work = records()
    if solver["rules"]["copies"] != rules.copies:  # its tables depend on that
        solvers.attach_standard(work["plain"])
    pack_rules(solver["rules"], rules)
    grid = parse_table(text(table), rules)
    conversion.pack_layout(solver["old"], grid)
    for name, tiles in (("rack", rack), ("forced", forced), ("table", grid.tiles)):
        solver[name] = conversion.pack_bag(parse_tiles(tiles, rules))
    solver["opened"], solver["objective"], solver["wants_sets"] = opened, objective, True
    solver["glance"], solver["extends_only"] = glance, extends_only
    plays.find_play(solver, work)
    played = names(conversion.unpack_bag(solver["played"], rules))
    if played:
        after = french.read(conversion.unpack_layout(solver["layout"], rules))
        after += [] if opened else table
        french.check_play(rack, table, played, after, rules, opened=opened)
    return solver, played


@pytest.mark.slow
def test_forced_tiles_are_played_or_nothing_is():
    rng, refused = random.Random(3), 0
    for _ in range(60):
        position = odd(rng)
        rules, rack, table, opened, _ = position
        forced = rng.sample(rack, rng.choice([1, 2, len(rack)]))
        solver, played = ask(position, forced=forced)
        legal = french.plays(rack, table, rules, opened)
        most = max((len(play) for play in legal if Counter(forced) <= Counter(play)), default=0)
        assert solver["found"] == bool(played) == (Counter(forced) <= Counter(played))
        assert (len(played), solver["inexact"]) == (most, False)
        refused += not played
    assert 5 < refused < 55


@pytest.mark.parametrize("haste", [{"glance": 1}, {"objective": ANY_PLAY}])
def test_a_hasty_question_finds_a_play_where_there_is_one(haste):
    rng = random.Random(4)
    for _ in range(40):
        position = crowded(rng, rng.choice([FRENCH, FIXED]), tiles=7)
        assert bool(ask(position, **haste)[1]) == bool(ask(position)[1])


def test_a_novice_only_lengthens_lines_and_plays_jokers_last():
    table = table_of("R3 R4 R5 / B3 . . / K3 . .")
    rack = ["R6", "R7", "O3", "B5", "K5", "B9", "B10", "B11", "J"]
    solver, played = ask(Position(FRENCH, rack, table, True, "tiles"), extends_only=True)
    assert sorted(played) == ["J", "O3", "R6", "R7"]
    assert solver["inexact"]


def test_an_empty_rack_leaves_the_table():
    solver, played = ask(Position(FRENCH, [], table_of("R3 R4 R5 / B3 / K3"), True, "tiles"))
    assert (solver["found"], solver["inexact"], solver["layout"]["count"]) == (True, False, 2)
    assert not played


def test_an_answer_does_not_depend_on_earlier_questions():
    positions = [*game_positions(FRENCH, "hoarder", 1), *game_positions(FIXED, "greedy", 1)][::3]
    forwards = [solve_and_check(position) for position in positions]
    assert forwards == [solve_and_check(position) for position in positions[::-1]][::-1]


@pytest.mark.parametrize("rules", [FRENCH, FIXED])
@pytest.mark.parametrize("strategy", FAST)
def test_every_strategy_plays_legal_games(rules, strategy):
    audit(rs.simulate(1, rules=rules.replace(players=2), strategies=strategy, seed=5, threads=1))


@pytest.mark.parametrize("rules", [FRENCH, FIXED])
def test_players_build_crossings(rules):
    results = rs.simulate(10, rules=rules, seed=6, threads=1)
    tables = [french.read(results.replay(game).turns[-1].table) for game in range(10)]
    assert sum(map(french.crossings, tables)) > 30
