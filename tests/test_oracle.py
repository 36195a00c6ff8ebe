"""The oracles are checked against each other, known answers and deliberately broken games."""

import random
from collections import Counter
from types import SimpleNamespace

import pytest

from rummisim.rules import Rules
from tests.oracle.checker import GameSummary, SeatSummary, check_game
from tests.oracle.positions import NOT_SETS, POSITIONS, table, tiles
from tests.oracle.referee import best_play, brute_force_play, check_play
from tests.oracle.sets import box, is_set, set_value

STANDARD = Rules()


@pytest.mark.parametrize(
    ("text", "switches", "value"),
    [
        ("R12 R13 J", {}, 36),
        ("R9 J J", {}, 30),
        ("J J J", {}, 39),
        ("R5 B5 K5 J", {}, 20),
        ("R12 R13 R1", {"wrap": "ace_high"}, 26),
        ("R1 J J", {"wrap": "ace_high"}, 26),
        ("R13 R1 R2", {"wrap": "full"}, 16),
        ("R2 B2 K2 O2 G2 P2", {"colors": 6}, 12),
    ],
)
def test_a_set_is_worth_its_highest_reading(text, switches, value):
    assert set_value(tiles(text), Rules(**switches)) == value


def test_what_is_not_a_set():
    for wrong in NOT_SETS + table("R1 R2, J J, R1 R2 B3, R5 B5 K5 O5 J, R1-13 J"):
        assert not is_set(wrong, STANDARD)
    for wrong in table("R13 R1 R2, R1-13 R1, R1-13 J"):
        assert not is_set(wrong, Rules(wrap="ace_high"))
    assert not is_set(tiles("R1-13 J"), Rules(wrap="full"))


@pytest.mark.parametrize("position", POSITIONS, ids=lambda position: " ".join(position.rack))
def test_known_positions(position):
    rules = Rules(**position.switches)
    most, _ = best_play(position.rack, position.table, rules, opened=position.opened)
    assert most == position.most_tiles


@pytest.mark.parametrize("solver", [best_play, brute_force_play])
@pytest.mark.parametrize(
    ("rack", "switches", "objective", "best"),
    [
        ("", {}, "tiles", (0, 0)),
        ("R1-3 B13 K13 J R5-6", {}, "tiles", (6, 62)),
        ("R1-2 R4-5 B13 K13 J", {"opening_points": 0}, "tiles", (5, 42)),
        ("R1-2 R4-5 B13 K13 J", {"opening_points": 0}, "points", (3, 56)),
        ("R10-12 J", {"opening_jokers": False}, "tiles", (3, 33)),
        ("R10-12 J", {"opening_jokers": False, "table_on_opening_turn": True}, "tiles", (4, 63)),
        ("R1-8 B1-3", {"opening_sets": "single"}, "tiles", (8, 36)),
        ("R13 B13 K13", {"opening_sets": "run"}, "tiles", (0, 0)),
        ("R13 J J", {"opening_sets": "run", "opening_points": 37}, "tiles", (0, 0)),
    ],
)
def test_first_plays(solver, rack, switches, objective, best):
    assert solver(tiles(rack), [], Rules(**switches), opened=False, objective=objective) == best


def small_position(rng):
    """Draw rules, a rack and a table, from so few faces that plays are common."""
    rules = Rules(
        players=2,
        rack_size=1,
        colors=rng.randint(3, 6),
        values=rng.choice([3, 4, 5, 6, 7, 13]),
        copies=rng.randint(1, 4),
        jokers=rng.choice([0, 1, 2, 4, 8]),
        wrap=rng.choice(["none", "ace_high", "full"]),
        joker_penalty=rng.choice([0, 2, 30, 10_000]),
        opening_points=rng.choice([0, 6, 12, 20, 30]),
        opening_sets=rng.choice(["any", "single", "run"]),
        opening_jokers=rng.random() < 0.7,
        table_on_opening_turn=rng.random() < 0.5,
    )
    colors, number = rng.choice(["R", "RB", "RBK"]), str(rng.randint(1, rules.values))
    pool = [tile for tile in box(rules).elements() if tile[0] in colors + "J" or tile[1:] == number]
    sets = []
    for _ in range(30):
        rng.shuffle(pool)
        size = rng.randint(3, 4)
        if len(sets) < 2 and len(pool) > size and is_set(pool[:size], rules):
            sets.append(pool[:size])
            del pool[:size]
    return pool[: rng.randint(2, 8)], sets, rules


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_the_integer_program_agrees_with_brute_force(seed):
    rng = random.Random(seed)
    plays = 0
    for _ in range(75):
        position = small_position(rng)
        options = {"opened": rng.random() < 0.4, "objective": rng.choice(["tiles", "points"])}
        best = best_play(*position, **options)
        assert best == brute_force_play(*position, **options), (position, options)
        plays += best != (0, 0)
    assert plays > 20


def check_opening(played, new_table, **switches):
    rack = tiles("R1-3 R10-12 B7 B10 K10 J")
    rules = Rules(**switches)
    check_play(rack, table("B4-6"), tiles(played), table(new_table), rules, opened=False)


@pytest.mark.parametrize(
    ("played", "new_table", "strict", "lenient", "reason"),
    [
        ("R1-3", "B4-6, R1-3", {}, {"opening_points": 6}, "worth 6"),
        ("R10-12 B7", "B4-7, R10-12", {}, {"table_on_opening_turn": True}, "changes a set"),
        ("R10-11 J", "B4-6, R10-11 J", {"opening_jokers": False}, {}, "uses a joker"),
        ("R1-3 R10-12", "B4-6, R1-3, R10-12", {"opening_sets": "single"}, {}, "one set"),
        ("R10 B10 K10", "B4-6, R10 B10 K10", {"opening_sets": "run"}, {}, "be a run"),
        ("B7", "B4-7", {"table_on_opening_turn": True}, {"opening_points": 0}, "no opening"),
    ],
)
def test_a_switch_decides_whether_an_opening_is_legal(played, new_table, strict, lenient, reason):
    check_opening(played, new_table, **lenient)
    with pytest.raises(AssertionError, match=reason):
        check_opening(played, new_table, **strict)


def test_a_play_needs_a_rack_tile():
    with pytest.raises(AssertionError, match="needs a tile"):
        check_opening("", "B4-6")


def game(racks, pool, moves, *, winner, blocked, scores, sets=""):
    """Write out a replay. A move is "draw", "pass" or (tiles played, the table afterwards)."""
    racks, pool, sets = table(racks), tiles(pool), table(sets)
    replay = SimpleNamespace(racks=racks, table=sets, pool=pool, opened=[False] * len(racks))
    vars(replay).update(turns=[], redeals=0, winner=winner, blocked=blocked, scores=scores)
    held = [Counter(rack) for rack in racks]
    for index, move in enumerate(moves):
        seat, played, drawn = index % len(racks), [], []
        if move == "draw":
            drawn, pool = pool[:1], pool[1:]
        elif move != "pass":
            played, sets = tiles(move[0]), table(move[1])
        held[seat] = held[seat] + Counter(drawn) - Counter(played)
        turn = SimpleNamespace(number=index + 1, seat=seat, played=played, drawn=drawn)
        vars(turn).update(rack=list(held[seat].elements()), table=sets, pool=len(pool))
        vars(turn).update(failed=False, river=[], taken=[], discarded=[])
        replay.turns.append(turn)
    return replay


SMALL = Rules(players=2, colors=3, values=4, copies=1, jokers=1, rack_size=4, opening_points=6)


def won_game():
    moves = [("R1-3", "R1-3"), "draw", "draw", ("B1-2 J", "R1-3, B1-2 J")]
    moves.append(("R4 B4", "R1-4, B1-2 J B4"))
    racks, pool = "R1-3 B4, B1-2 K1 K4", "J R4 B3 K2 K3"
    return game(racks, pool, moves, winner=0, blocked=False, scores=[5, -5])


def test_a_legal_game_passes_and_is_summarised():
    seats = [
        SeatSummary(0, drawn_jokers=0, draws=1, opening_turn=1, score=5, place=1, won=True),
        SeatSummary(0, 1, draws=1, opening_turn=4, tiles_left=2, rack_value=5, score=-5, place=2),
    ]
    summary = check_game(won_game(), SMALL, greedy_seats=[0])
    assert summary == GameSummary(turns=5, blocked=False, winner=0, pool_left=3, seats=seats)


@pytest.mark.parametrize(
    ("turn", "name", "value", "reason"),
    [
        (None, "pool", tiles("J R4 B3 K2"), "box lacks"),
        (None, "pool", tiles("J R4 B3 K2 K3 K3"), "extra {'K3'"),
        (None, "pool", tiles("R4 J B3 K2 K3"), "turn 2: draws"),
        (None, "racks", table("R1-3 B4 K4, B1-2 K1"), "racks of"),
        (None, "racks", table("R1-3 B4 B1-2 K1 K4"), "2 seats"),
        (None, "opened", [True, False], "opened at the deal"),
        (None, "turns", won_game().turns[:-1], "not over"),
        (None, "turns", won_game().turns * 2, "turn 6: the game is already over"),
        (None, "winner", 1, "winner"),
        (None, "blocked", True, "blocked"),
        (None, "scores", [4, -4], "scores"),
        (None, "redeals", 1, "1 redeals"),
        (1, "taken", ["R1"], "not the end of"),
        (2, "taken", ["R1"], "take needs a play"),
        (2, "discarded", ["R4"], "the pool offers"),
        (2, "river", ["R4"], "river should be"),
        (2, "failed", True, "without a time limit"),
        (1, "seat", 1, "in place of seat 0"),
        (2, "number", 3, "numbered"),
        (1, "played", tiles("R2-4"), "not all in the rack"),
        (1, "drawn", ["J"], "cannot also draw"),
        (1, "rack", ["K3"], "rack should be"),
        (2, "drawn", [], "pass needs an empty pool"),
        (2, "drawn", tiles("J R4"), "draws"),
        (2, "pool", 5, "pool holds 4"),
        (2, "table", [], "changes without a play"),
        (4, "table", table("R1-2 J, B1-2"), "table lost {'R3'"),
        (4, "table", table("R1-4, B1-2 J"), "gained {'R4'"),
        (5, "table", table("R1-3 B4, B1-2 J R4"), "not a set"),
    ],
)
def test_a_corrupted_game_is_caught(turn, name, value, reason):
    replay = won_game()
    setattr(replay if turn is None else replay.turns[turn - 1], name, value)
    with pytest.raises(AssertionError, match=reason):
        check_game(replay, SMALL)


@pytest.mark.parametrize(
    ("switches", "reason"),
    [
        ({"opening_points": 7}, "turn 1: .* worth 6"),
        ({"opening_jokers": False}, "turn 4: .*joker"),
        ({"draw": "river"}, "turn 2: draws"),
    ],
)
def test_a_game_that_breaks_a_switch_is_caught(switches, reason):
    with pytest.raises(AssertionError, match=reason):
        check_game(won_game(), SMALL.replace(**switches))


@pytest.mark.parametrize(
    ("switches", "reason"),
    [
        ({"must_play": "always"}, "turn 1: must_play forbids"),
        ({"dealt_jokers": 1}, "lacks its dealt joker"),
        ({"redeal_pairs": 1}, "forces a redeal"),
    ],
)
def test_a_deal_or_draw_that_breaks_a_switch_is_caught(switches, reason):
    rules = SMALL.replace(values=3, copies=2, jokers=2, **switches)
    pool = "R2 R3 B2 B3 B3 K1 K1 K2 K2 K3 K3 J"
    replay = game("R1-3 R1, B1 B1 B2 J", pool, ["draw"], winner=0, blocked=False, scores=[])
    with pytest.raises(AssertionError, match=reason):
        check_game(replay, rules)


def test_a_missed_play_is_caught_only_for_a_greedy_seat():
    # Seat 1 could have opened with B1 B2 J B4.
    moves = ["draw", ("B1-2 J", "B1-2 J"), ("R1-4", "B1-2 J, R1-4"), ("B4", "B1-2 J B4, R1-4")]
    replay = game(
        "R1-3 K1, B1-2 J B4", "R4 B3 K2-4", moves, winner=1, blocked=False, scores=[-1, 1]
    )
    check_game(replay, SMALL)
    for seat in (0, 1):
        with pytest.raises(AssertionError, match=f"turn {seat + 1}: not greedy"):
            check_game(replay, SMALL, greedy_seats=[seat])


THREE = SMALL.replace(players=3)


def stuck(*, winner, scores):
    """Seat 0 holds 3 tiles worth 38, seat 1 holds 4 worth 8 and seat 2 holds 6 worth 14."""
    racks = "R4 B4 J, R1 B1 K3 B3, R2 R3 B2 K1 K2 K4"
    return game(racks, "", ["pass"] * 3, winner=winner, blocked=True, scores=scores)


@pytest.mark.parametrize(
    ("switches", "winner", "scores"),
    [
        ({}, 0, [22, -8, -14]),
        ({"blocked_scoring": "difference"}, 0, [0, 0, 0]),
        ({"blocked_winner": "lowest_value"}, 1, [-38, 52, -14]),
        ({"blocked_winner": "lowest_value", "blocked_scoring": "difference"}, 1, [-30, 36, -6]),
        ({"blocked_winner": "lowest_value", "joker_penalty": 0}, 0, [22, -8, -14]),
        ({"unopened_penalty": True}, 0, [300, -100, -200]),
        ({"unopened_penalty": True, "opening_points": 0}, 0, [22, -8, -14]),
        ({"unopened_penalty": True, "blocked_winner": "lowest_value"}, 1, [-200, 400, -200]),
        ({"scoring": "count"}, 0, [-3, -4, -6]),
        ({"scoring": "win"}, 0, [1, 0, 0]),
    ],
)
def test_blocked_games_are_scored_by_the_switches(switches, winner, scores):
    rules = THREE.replace(**switches)
    summary = check_game(stuck(winner=winner, scores=scores), rules, dealt_normally=False)
    assert [seat.score for seat in summary.seats] == scores
    with pytest.raises(AssertionError, match="winner"):
        check_game(stuck(winner=2, scores=scores), rules, dealt_normally=False)


@pytest.mark.parametrize(
    ("racks", "winner", "scores"),
    [("R1-4 B3-4, K1-4 B1-2", 1, [-17, 17]), ("R1-4 B1 B4, K1-4 B2-3", 0, [15, -15])],
)
def test_blocked_ties_go_to_value_then_seat(racks, winner, scores):
    replay = game(racks, "", ["pass"] * 2, winner=winner, blocked=True, scores=scores)
    assert check_game(replay, SMALL.replace(jokers=0, rack_size=6)).winner == winner


@pytest.mark.parametrize(
    ("pool", "last_round", "turns"),
    [("J", False, 4), ("J", True, 3), ("", False, 3), ("", True, 2)],
)
def test_a_blocked_game_ends_exactly_on_time(pool, last_round, turns):
    rules = SMALL.replace(jokers=len(pool), rack_size=6, last_round=last_round, scoring="win")
    moves = ["draw", ("K1-4", "K1-4")] if pool else [("R1-4", "R1-4")]
    moves += ["pass"] * 4

    def check(length):
        ending = {"winner": len(pool), "blocked": True, "scores": [0, 1] if pool else [1, 0]}
        return check_game(game("R1-4 B1 B4, K1-4 B2-3", pool, moves[:length], **ending), rules)

    assert check(turns).turns == turns
    with pytest.raises(AssertionError, match="not over"):
        check(turns - 1)
    with pytest.raises(AssertionError, match="already over"):
        check(turns + 1)


@pytest.mark.parametrize(
    ("sets", "pool", "dealt_normally", "reason"),
    [("K2-4", "B3 R4", True, "tiles on the table"), ("K2-3 R4", "B3 K4", False, "not a set")],
)
def test_a_wrong_starting_table_is_caught(sets, pool, dealt_normally, reason):
    ending = {"winner": 0, "blocked": False, "scores": [0, 0]}
    replay = game("R1-3 B4, B1-2 K1 J", pool, [], sets=sets, **ending)
    with pytest.raises(AssertionError, match=reason):
        check_game(replay, SMALL, dealt_normally=dealt_normally)
