"""Advice on a position: what it may know, what it offers, and how sure it is."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

import rummisim as rs
from rummisim.advice.moves import moves_to_weigh, plain_reason
from rummisim.advice.playouts import lineup_of, playouts_for
from rummisim.advice.typed_view import typed_position, view_of
from rummisim.positions.bridge.conversion import unpack_bag

TABLE = "R3-5, K7 O7 R7, B9-11, K10-13"
RACK = "R6 B7 J K1 K2 O9 O10 B12 R2"
TWO = rs.Rules(players=2)


def game_at(turn, rules="standard", index=0):
    game = rs.Game(rules, seed=1, index=index)
    while game.turn < turn:
        game.play(game.view().ask("family"))
    return game


def imagined_racks(view, rivals, deals=150):
    playouts = playouts_for(view, lineup_of("family", rivals, view.seat, [view.rules] * 2))
    for deal in range(deals):
        playouts.play([], 1, range(deal, deal + 1))
        bags = playouts.work["dealt"]["racks"][: view.rules.players]
        yield [unpack_bag(bag, view.rules) for bag in bags]


@pytest.mark.slow
def test_going_out_is_sure_and_the_search_stops_early():
    advice = rs.advise("R6 B7 J", table="R3-5, K7 O7 R7", rival_tiles=[5, 9, 12], seed=1)
    best = advice.options.iloc[0]
    assert not advice.best.rack and not advice.toss_up and "Best: play R6 B7 J" in str(advice)
    assert (best["win"], best["low"]) == (1, 1) and best["deals"] < 1600
    assert "draw" in advice.options["play"].tolist()
    assert advice.reason == "It goes out." and "Technique: extend" in str(advice)


@pytest.mark.slow
@pytest.mark.parametrize(("aim", "column"), [("wins", "win"), ("score", "score")])
def test_options_are_ranked_with_intervals(aim, column):
    advice = rs.advise(RACK, table=TABLE, rival_tiles=[5, 9, 12], aim=aim, deals=64, seed=1)
    options = advice.options
    assert options["behind"][1:].is_monotonic_increasing and options["play"].is_unique
    assert options[column][1:].is_monotonic_decreasing
    assert ((options["low"] <= options["win"]) & (options["win"] <= options["high"])).all()
    assert (options["score_low"] < options["score"]).all() and options["deals"].min() < 64
    assert advice.toss_up and str(advice).startswith("A toss-up")
    assert "<table" in advice._repr_html_()


@pytest.mark.slow
def test_win_chances_agree_with_plain_games_from_the_same_position():
    """Neither the shared deals nor the sharing out of the pool may bias a chance."""
    rack, players = "R1 R2 B5 B6 K9 O9 O13", ["greedy", "greedy"]
    deal = rs.Deal(racks={0: rack}, sizes={1: 7}, opened=[0])
    plain = rs.simulate(4000, rules=TWO, strategies=players, deal=deal, seed=1, threads=1)
    advice = rs.advise(rack, rival_tiles=7, rivals="greedy", player="greedy", deals=16_000, seed=1)
    (row,) = advice.options.to_dict("records")
    assert row["deals"] == 4000  # a clear best is not tried on all
    assert row["win"] == pytest.approx((plain.games["winner"] == 0).mean(), abs=0.03)


@pytest.mark.slow
def test_only_what_the_seat_knows_is_used():
    def advice(racks, pool):
        game = rs.Game.from_position(racks, table=TABLE, opened=[0, 1], rules=TWO, seed=pool)
        return rs.advise(game.view(), deals=32, seed=1).options

    pd.testing.assert_frame_equal(advice([RACK, "B8 K9 J"], 1), advice([RACK, "O1 O13 K4"], 2))


@pytest.mark.slow
def test_a_record_gives_the_advice_of_the_game_that_it_records():
    game = game_at(30)
    record = rs.Record.parse(str(rs.Record.of(game, seat=game.seat)))
    view = game.view()
    assert view_of(list(record._knowledge())[-1]).history == view.history
    first = rs.advise(view, deals=32, seed=1).options
    rs.advise(game_at(41).view(), deals=8, seed=2)  # must leave no trace
    pd.testing.assert_frame_equal(first, rs.advise(record, deals=32, seed=1).options)
    assert view.random() == game.view().random()


@pytest.mark.slow
def test_imagined_racks_fit_how_the_rivals_played():
    game = rs.Game.from_position([RACK, "O1 O13 K4"], table=TABLE, opened=[0, 1], seat=1, rules=TWO)
    game.play(None)
    view = game.view()

    def playable(rivals):
        racks = [racks[1] for racks in imagined_racks(view, rivals, 400)]
        assert all(len(r) == 4 and not Counter(r) - Counter(view.unseen) for r in racks)
        return np.mean([sum(bool(view.solve(rack=[tile])) for tile in rack) for rack in racks])

    # Only the tile just drawn can be one that greedy would lay. A rival who always draws has four.
    share = np.mean([bool(view.solve(rack=[tile])) for tile in view.unseen])
    assert playable("greedy") == pytest.approx(share, abs=0.06)
    assert playable("random(draw_chance=1)") == pytest.approx(4 * share, abs=0.12)


def test_a_typed_rivals_last_tile_is_not_one_that_it_has_just_drawn():
    typed = {"table": TABLE, "river": (), "opened": True, "passes": 0, "rules": TWO}
    view = view_of(typed_position(RACK, rival_tiles=[1], rivals_opened=[True], **typed))
    assert not any(view.solve(rack=racks[1]) for racks in imagined_racks(view, "greedy"))


@pytest.mark.slow
def test_tiles_taken_from_the_river_stay_with_their_taker():
    game = rs.Game.from_position(
        [RACK, "O1 O2 K4"],
        table=TABLE,
        river="O3 B1 B2",
        opened=[0, 1],
        seat=1,
        rules=rs.Rules(players=2, draw="river"),
    )
    game.play(game.view().move_to(f"{TABLE}, O1-3", take=3))
    for racks in imagined_racks(game.view(), "family", 20):
        assert {"B1", "B2"} <= set(map(str, racks[1]))


@pytest.mark.slow
def test_a_named_player_is_advised_within_its_limits():
    position = {"table": "R1-3, B1-3, K1-3", "rival_tiles": [5], "deals": 16, "seed": 1}
    free = rs.advise("O1 O3", **position)
    assert not free.best.rack
    limited = rs.advise("O1 O3", player=rs.Strategy("family", sets=2), **position)
    assert limited.options["play"].tolist() == ["draw"] and "The only move" in str(limited)


@pytest.mark.slow
def test_a_handicap_changes_what_opens():
    child = rs.Player("family", opening_points=6)
    assert not rs.advise("R1-3", opened=False, deals=8, seed=1).best
    assert not rs.advise("R1-3", opened=False, player=child, deals=8, seed=1).best.rack


@pytest.mark.slow
def test_stronger_rivals_lower_the_chance():
    def chance(rivals):
        advice = rs.advise(game_at(1).view(), rivals=rivals, deals=800, seed=1)
        return advice.options.iloc[0]

    assert chance("greedy")["high"] < chance("beginner")["low"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    ["river", "sabra", "twist", "tournament", rs.Rules(must_play="always", partners=True)],
    ids=str,
)
def test_every_move_offered_is_legal(rules):
    game, offered = game_at(13, rules), 0
    while not game.over and offered < 15:
        advice = rs.advise(game.view(), deals=8, seed=1)
        for move in advice.moves:
            trial = game.copy()
            trial.play(move)
            assert not trial.replay().turns[-1].failed
            offered += bool(move)
        game.play(advice.best)
    assert offered > 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "switches",
    [
        {"must_play": "always"},
        {"rack_limit": 14, "draw": "river"},
        {"must_play": "always", "turn_seconds": 16},
    ],
    ids=str,
)
@pytest.mark.parametrize("player", [None, "champion", "family(sets=0, tiles=3, blind=0.5)"])
def test_a_game_accepts_every_move_that_is_weighed(switches, player):
    rules, obliged = rs.Rules(players=2, **switches), 0
    game, (seat, _) = rs.Game(rules, seed=3), lineup_of(player, None, 0, [rules] * 2)
    while not game.over and game.turn < 40:
        view = game.view()
        moves = moves_to_weigh(view, seat, limited=player is not None, seed=game.turn)
        for move in moves:
            trial = game.copy()
            trial.play(move)
            assert not trial._positions[-1].state["failed"]
        obliged += all(moves)
        game.play(view.ask("beginner"))
    assert obliged > 0


@pytest.mark.slow
@pytest.mark.parametrize("player", [None, "family(sets=0)"])
def test_a_draw_is_not_advised_where_a_play_is_owed(player):
    rules = TWO.replace(must_play="always")
    position = {"table": "R7-10", "rival_tiles": [3], "rules": rules, "player": player}
    advice = rs.advise("K7 O7 B1 K12", **position, deals=8, seed=2)
    assert advice.options["play"].tolist() == ["K7 O7"]


@pytest.mark.slow
def test_every_opening_is_weighed():
    rack = "R10 R11 J B12 K12 O9 O11 K1 K4 B2 B6 O3 R7 R2"
    plays = rs.advise(rack, opened=False, deals=8, seed=1).options["play"]
    assert set(plays) == {"B12 K12 J", "R10 R11 J", "O9 O11 J", "R11 O11 J", "draw"}


@pytest.mark.slow
def test_threads_do_not_change_the_advice():
    one, two = (rs.advise(game_at(30).view(), deals=96, threads=n, seed=1) for n in (1, 3))
    pd.testing.assert_frame_equal(one.options, two.options)


def test_the_reason_names_a_kept_joker():
    view = rs.Game.from_position(["R6 J K1", "B1"], table="R3-5", opened=[0], rules=TWO).view()
    moves = {str(move.tiles): move for move in view.candidates()}
    reasons = {name: plain_reason(move, list(moves.values()), view) for name, move in moves.items()}
    assert reasons["R6"] == "It keeps a joker." and reasons["R6 J"] == "It lays the most tiles."


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rival_tiles": [60, 60]}, "cannot hold 120 tiles"),
        ({"rival_tiles": [0, 3, 3]}, "rival_tiles must be from 1"),
        ({"rival_tiles": [3], "rules": rs.Rules()}, "needs 3 counts"),
        ({"rivals": ["club", "club"]}, "2 strategies for 3 rivals"),
        ({"rivals": lambda view: None}, "is a bot"),
        ({"player": "search"}, "too slow"),
        ({"passes": 1}, "nobody passes"),
        ({"rules": "okey101"}, "use rs.okey_hand"),
        ({"aim": "fun"}, "unknown aim"),
        ({"table": "R1 R2 R3, R1 B1 K1"}, "too many copies of R1"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ValueError, match=message):
        rs.advise("R1 B2", **options)


@pytest.mark.slow
def test_a_view_is_the_whole_position():
    with pytest.raises(ValueError, match="leave out table"):
        rs.advise(game_at(1).view(), table="R1-3")
