"""The master's reasoning, in positions with a known answer, and its strength."""

import pytest

import rummisim as rs
from tests.oracle.checker import check_game

pytestmark = pytest.mark.slow

TWO, THREE = rs.Rules(players=2), rs.Rules(players=3)
TABLE = "R3 R4 R5, B9 K9 O9"


def after_passes(racks, passes, rules=THREE):
    """Return seat 0's view of a game with an empty pool, just after so many passes."""
    seats = range(rules.players)
    game = rs.Game.from_position(
        racks, table=TABLE, pool="", opened=seats, seat=-passes % rules.players, rules=rules
    )
    for _ in range(passes):
        game.play(None)
    return game.view()


@pytest.mark.parametrize("aim", ["wins", "score"])
def test_it_passes_into_a_blocked_game_only_if_that_wins(aim):
    master = f"master(aim={aim})"
    assert not after_passes(["R6 K1", "B1 B2 O13", "K3 K5 O7"], 2).ask(master)
    assert after_passes(["R6 K1 K13 B12", "B1 B2 O13", "K3 K5 O7"], 2).ask(master)


def test_it_does_not_leave_the_feeding_to_rivals_who_are_tied_for_the_lead():
    chances = passes = 0
    for index in range(12):
        game = rs.Game(THREE, seed=1, index=index)
        while not game.over:
            view = game.view()
            move = view.ask("master")
            own, *rivals = (view.rack_sizes[(view.seat + step) % 3] for step in range(3))
            if not view.pool_size and own > rivals[0] == rivals[1] and view.solve():
                chances, passes = chances + 1, passes + (not move)
            game.play(move)
    assert passes < chances / 10


def test_a_blocked_game_is_judged_by_value_where_the_rules_say_so():
    rules = THREE.replace(blocked_winner="lowest_value")
    assert not after_passes(["R2 K1 B1 B1", "B11 B13 O13", "K13 K11 O7"], 2, rules).ask("master")
    assert after_passes(["J K13", "B1 B2 O3", "K3 K5 O7"], 2, rules).ask("master")


def test_it_does_not_draw_on_its_last_turn():
    rules = THREE.replace(max_rounds=1)
    game = rs.Game.from_position(
        ["R6 K1 K13 B12 O2 O5", "B1 B2 O13", "K3 K5 O7"], table=TABLE, opened=range(3), rules=rules
    )
    assert str(game.view().ask("master").tiles) == "R6"


def test_with_two_players_it_lets_the_rival_out_only_if_it_has_no_safe_tile():
    def lets_out(rack, table):
        return not rs.solve(rack, table=table, opened=True).rack

    results = rs.simulate(30, rules=TWO, strategies=["master", "expert"], rotate=False, seed=3)
    safe_feeds = 0
    for index in range(30):
        turns = results.replay(index).turns
        for before, rival, turn in zip(turns[::2], turns[1::2], turns[2::2], strict=False):
            if rival.pool or not turn.played or not turn.rack or lets_out(rival.rack, rival.table):
                continue
            if not lets_out(rival.rack, turn.table):
                safe_feeds += 1
                continue
            assert not rival.played  # so a pass would have ended the game
            singles = (rs.solve([tile], table=rival.table, opened=True) for tile in before.rack)
            assert all(lets_out(rival.rack, move.table) for move in singles if move)
    assert safe_feeds > 10


@pytest.mark.parametrize(("players", "deals", "least"), [(2, 60, 0.8), (3, 250, 0.35)])
def test_it_beats_the_expert(players, deals, least):
    rules = rs.Rules(players=players)
    found = rs.tournament(["master"], against="expert", rules=rules, deals=deals, seed=1)
    assert found.win_rate("master").low > least


def test_playing_for_score_it_gains_from_three_experts():
    player = "master(aim=score)"
    assert rs.tournament([player], against="expert", deals=200, seed=1).score(player).low > 10


@pytest.mark.parametrize(
    "switches",
    [
        {"players": 2, "must_play": "empty_pool", "blocked_winner": "lowest_value"},
        {"players": 2, "last_round": True, "unopened_penalty": True},
        {"players": 2, "colors": 3, "values": 5, "rack_size": 5, "opening_points": 6},
        {"colors": 6, "values": 7, "wrap": "full", "draw_count": 2},
        {"partners": True, "draw_penalty": 10},
        {"play_on": True, "rack_limit": 16, "max_rounds": 20},
    ],
    ids=str,
)
def test_a_table_of_masters_plays_legal_games(switches):
    rules = rs.Rules(**switches)
    lineup = (["master", "master(aim=score)"] * 2)[: rules.players]
    results = rs.simulate(2, rules=rules, strategies=lineup, seed=1)
    for game in range(2):
        check_game(results.replay(game), rules)


@pytest.mark.parametrize("players", [2, 4])
def test_it_keeps_to_its_limits(players):
    rules = rs.Rules(players=players)
    results = rs.simulate(
        6, rules=rules, strategies="master(sets=2, tiles=5)", record_turns=True, seed=1
    )
    assert results.turns["played"].max() == 5


def test_it_does_not_hoard_more_than_the_clock_lets_it_lay():
    found = rs.tournament(["master"], against="novice", rules="tournament", deals=50, seed=1)
    assert found.win_rate("master").low > 0.6


def test_a_game_does_not_depend_on_those_before_it():
    results = rs.simulate(8, strategies="master", seed=2, threads=1)
    assert results.replay(7).scores == tuple(results.players["score"][-4:])
