"""Every switch changes some game, and those that govern a turn do what the rules say."""

import dataclasses

import numba
import pytest

import rummisim as rs
from tests.games.conftest import FAST, audit
from tests.oracle.checker import check_game

LOCKED = {"joker_rule": "locked"}
CROWDED = {"players": 7}  # so that games are blocked
# The switch and its other value, then what else the game needs for that to matter.
CHANGES = [
    ("players", 3, {}),
    ("colors", 5, {}),
    ("values", 12, {}),
    ("copies", 3, {}),
    ("jokers", 4, {}),
    ("rack_size", 13, {}),
    ("dealt_jokers", 1, {"players": 2}),
    ("redeal_pairs", 3, {}),
    ("opening_points", 50, {}),
    ("opening_sets", "single", {}),
    ("opening_sets", "run", {"opening_sets": "single"}),
    ("opening_jokers", False, {}),
    ("table_on_opening_turn", True, {}),
    ("joker_rule", "replace", {}),
    ("joker_rule", "rack_only", {"joker_rule": "replace"}),
    ("joker_rule", "locked", {"joker_rule": "rack_only"}),
    ("joker_rule", "new_set", {"joker_rule": "replace", "jokers": 4}),
    ("joker_both_colors", True, LOCKED),
    ("joker_penalty", 50, {}),
    ("wrap", "ace_high", {}),
    ("wrap", "full", {"wrap": "ace_high"}),
    ("must_play", "empty_pool", CROWDED),
    ("must_play", "always", {"must_play": "empty_pool"}),
    ("draw", "river", {}),
    ("last_round", True, CROWDED),
    ("blocked_winner", "lowest_value", CROWDED),
    ("blocked_scoring", "difference", CROWDED),
    ("unopened_penalty", True, CROWDED),
    ("scoring", "count", {}),
    ("scoring", "win", {}),
    ("max_disturbed", 1, {}),
    ("twist", True, {"jokers": 8}),
    ("grid", True, {}),
    ("french_rearrange", False, {"grid": True}),
    ("turn_seconds", 20, {}),
    ("rack_limit", 14, {}),
    ("draw_penalty", 2, {}),
    ("draw_count", 2, {}),
    ("draw", "until_playable", {}),
    ("max_rounds", 5, {}),
    ("win_bonus", 50, {}),
    ("loss_cap", 25, {}),
    ("partners", True, {}),
    ("play_on", True, {}),
    ("unopened_shared", True, {}),
]
TESTED_ELSEWHERE = {
    "failure_penalty",  # below: built-in players never run out of time
    "match_rank",  # test_matches.py
    "cards",  # test_notation.py
    "palette",  # test_house_rules.py: it must change no game
    "strict_wins",  # test_international.py
    "game",
    "hands",
    "dice_layout",
}


def test_no_switch_is_left_out():
    fields = {field.name for field in dataclasses.fields(rs.Rules)}
    assert fields == {name for name, _, _ in CHANGES} | TESTED_ELSEWHERE


@pytest.mark.slow
@pytest.mark.parametrize(("name", "value", "setting"), CHANGES, ids=str)
def test_a_switch_changes_some_scores(name, value, setting):
    def scores(rules):
        lineup = (["keeper", "random"] * 4)[: rules.players]
        return list(rs.simulate(100, rules=rules, strategies=lineup, seed=1).players["score"])

    before = rs.Rules(**setting)
    assert scores(before)[:300] != scores(before.replace(**{name: value}))[:300]


def first_game(bot, rules, **deal):
    lineup = [bot, *["greedy"] * (rules.players - 1)]
    options = {"rules": rules, "strategies": lineup, "deal": rs.Deal(**deal), "seed": 1}
    replay = rs.simulate(1, rotate=False, **options).replay(0)
    check_game(replay, rules, dealt_normally=False)
    return replay


@pytest.mark.parametrize("penalty", [0, 3, 100])
@pytest.mark.parametrize("as_table", [False, True])
def test_a_play_over_the_time_limit_is_undone_and_draws(penalty, as_table):
    def ambitious(view):
        if view.turn > 1:
            return None
        return view.move_to("R4-6, B4-6, R3 B3 K3") if as_table else "K3"

    position = {"racks": {0: "K3 O9"}, "table": "R3-6, B3-6", "opened": [0]}
    failed = first_game(ambitious, rs.Rules(max_disturbed=1, failure_penalty=penalty), **position)
    turn = failed.turns[0]
    assert (turn.failed, len(turn.played), turn.table) == (True, 0, failed.table)
    assert len(turn.drawn) == min(penalty, len(failed.pool))
    assert str(first_game(ambitious, rs.Rules(max_disturbed=2), **position).turns[0].played) == "K3"


def test_must_play_refuses_a_bots_draw_and_makes_a_built_in_player_play_little():
    rules = rs.Rules(must_play="always")
    position = {"racks": {0: "R7 R8 O1"}, "table": "R3-6", "opened": [0]}
    with pytest.raises(rs.BotError, match="must_play='always' obliges a play, such as R7 from"):
        first_game(lambda view: None, rules, **position)
    assert str(first_game("hoarder", rules, **position).turns[0].played) == "R7"
    assert not first_game("hoarder", rs.Rules(must_play="empty_pool"), **position).turns[0].played


@pytest.mark.slow
def test_a_rack_of_pairs_is_redealt_ten_times_at_most():
    def redeals(pairs):
        results = rs.simulate(40, rules=rs.Rules(redeal_pairs=pairs), seed=1)
        audit(results)
        return {results.replay(game).redeals for game in range(40)}

    assert {0, 1} <= redeals(3)
    assert max(redeals(1)) == 10


@pytest.mark.parametrize(
    ("rack", "river", "move", "left"),
    [
        ("R4 R5 O1", "K9 R6 B2", "Take R6 B2 and play R4 R5 R6", "B2 O1"),
        ("R4 R5", "R3 K9 R6", "Take R6 and play R4 R5 R6", ""),
        ("R4-6 O1", "R7 K9 B2", "Play R4 R5 R6", "O1"),
        ("R4 O1", "R5 R6", "No play", "R4 O1"),  # the Plunder cannot help the Key
    ],
)
def test_solve_weighs_the_river(rack, river, move, left):
    found = rs.solve(rack, river=river, rules="river")
    assert (str(found).partition(" (")[0], str(found.rack)) == (move, left)


@pytest.mark.slow
def test_every_strategy_takes_from_the_river_and_sometimes_leaves_it():
    for strategy in FAST:
        results = rs.simulate(4, rules="river", strategies=strategy, seed=1)
        turns = [turn for game in range(4) for turn in results.replay(game).turns]
        assert any(turn.taken for turn in turns) and any(turn.discarded for turn in turns)


def angler(view):
    for count in range(1, min(2, len(view.river)) + 1):
        move = view.solve(take=count)
        if move:
            return move
    return view.solve()


@pytest.mark.slow
def test_weighing_the_river_beats_ignoring_it():
    blind = numba.njit(lambda view: view.solve())
    rules = rs.Rules(draw="river", players=2)
    results = rs.simulate(1000, rules=rules, strategies=["greedy", blind], seed=1)
    assert results.summary().win_rate_by_strategy["greedy"].low > 0.5


@pytest.mark.slow
def test_a_bot_takes_from_the_river_compiled_or_not():
    plain, compiled = (
        rs.simulate(10, rules="river", strategies=bot, seed=1)
        for bot in (angler, numba.njit(angler))
    )
    audit(plain)
    assert plain.games.equals(compiled.games)
    assert any(turn.taken for turn in plain.replay(0).turns)


def test_a_bot_chooses_which_drawn_tile_to_keep():
    def high(view):
        return view.draw(keep=lambda one, other: max(one, other, key=lambda tile: tile.number))

    draws = [turn for turn in first_game(high, rs.Rules(draw="river")).turns[::4] if turn.discarded]
    assert draws and all(turn.drawn[0].number >= turn.discarded[0].number for turn in draws)
    with pytest.raises(rs.BotError, match="keep must return one of"):
        first_game(lambda view: view.draw(keep=lambda *_: None), rs.Rules(draw="river"))
    with pytest.raises(rs.BotError, match="no river"):
        first_game(high, rs.Rules())
