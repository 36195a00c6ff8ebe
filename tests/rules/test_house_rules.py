"""The house rules, on positions small enough to work out by hand, and through every front door."""

import json

import pytest

import rummisim as rs
from rummisim.cli import main
from tests.games.conftest import audit
from tests.oracle.checker import check_game

# Seat 0 goes out at once. The others hold 5, 10 and 33 points.
ENDING = ["R1-3", "B5", "K4 K6", "O3 J"]
MIXED = ["greedy", "hoarder", "expert", "random"]


def position(racks, *, table="", pool="", opened=None, **switches):
    rules = rs.Rules(players=len(racks), **switches)
    opened = range(len(racks)) if opened is None else opened
    return rs.Game.from_position(racks, table=table, pool=pool, opened=list(opened), rules=rules)


def finished(game, strategy="greedy"):
    while not game.over:
        game.play(game.view().ask(strategy))
    return game


@pytest.mark.parametrize(
    ("switches", "scores"),
    [
        ({}, (48, -5, -10, -33)),
        ({"win_bonus": 100}, (148, -5, -10, -33)),
        ({"loss_cap": 25}, (40, -5, -10, -25)),
        ({"loss_cap": 1, "win_bonus": 5, "scoring": "count"}, (5, -1, -1, -1)),
        ({"partners": True}, (38, -38, 38, -38)),
        ({"partners": True, "loss_cap": 25, "win_bonus": 50}, (75, -25, 75, -25)),
        ({"partners": True, "scoring": "count"}, (-2, -3, -2, -3)),
        ({"partners": True, "scoring": "win"}, (1, 0, 1, 0)),
    ],
    ids=str,
)
def test_scores(switches, scores):
    assert finished(position(ENDING, **switches)).scores == scores


def test_an_unopened_rack_is_added_to_every_other_score():
    game = finished(position(ENDING, opened=[0, 1, 3], unopened_shared=True))
    assert game.scores == (48 + 10, -5 + 10, -10, -33 + 10)


def test_a_blocked_game_goes_to_the_lighter_team_and_not_to_the_lightest_rack():
    racks = ["R1", "B5", "K13", "O4"]
    game = finished(position(racks, partners=True, blocked_scoring="difference"))
    assert (game.winner, game.scores) == (3, (-5, 5, -5, 5))


def test_the_others_play_on_without_those_who_are_out():
    racks = ["R1-3", "B5 B6", "R4", "O3 J K9"]
    game = position(racks, pool="K1 K2 B7 O12", play_on=True)
    for _ in range(5):
        game.play(game.view().ask("greedy") if game.seat != 3 else None)
    assert [turn.seat for turn in game.view().history] == [0, 1, 2, 3, 1]
    game.play(None)
    game.play("B5 B6 B7")
    game.play(None)
    game.play(None)
    assert game.over and "goes out on turn 1>" in repr(game.replay())
    assert (game.winner, game.scores) == (0, (1 + 56, -1, 0, -56))


@pytest.mark.parametrize(
    ("switches", "drawn"),
    [({}, 1), ({"draw_count": 2}, 2), ({"draw_count": 9}, 5), ({"draw": "until_playable"}, 3)],
)
def test_how_many_tiles_a_draw_takes(switches, drawn):
    game = position(["R1 R2", "K9"], pool="B1 O7 R3 K5 K6", **switches)
    game.play(None)
    assert (len(game.racks[0]), game.seat) == (2 + drawn, 1)


def test_a_full_rack_must_play():
    game = position(["R7 O1 O5", "K9"], table="R3-6", pool="B1", rack_limit=3)
    assert all(game.view().candidates())
    with pytest.raises(ValueError, match="rack_limit=3 obliges a play, such as R7"):
        game.play(None)
    roomier = position(["R7 O1 O5", "K9"], table="R3-6", pool="B1", rack_limit=4)
    roomier.play(None)
    assert len(roomier.racks[0]) == 4


def test_a_draw_is_fined_once_and_only_while_able_to_play():
    game = position(["R7", "K9"], table="R3-6", pool="B1 B3 O1 O3", draw_penalty=100, draw_count=2)
    while not game.over:
        game.play(None)
    assert game.scores == (13 - 100, -13)


@pytest.mark.parametrize(
    ("switches", "column"),
    [({"draw_penalty": 1}, "fined_draws"), ({"rack_limit": 1}, "opening_turn")],
)
def test_a_limited_player_answers_only_for_plays_that_it_can_find(switches, column):
    """The only play takes both runs apart."""
    deal = rs.Deal(racks={0: "K3 O9"}, sizes={0: 2}, table="R3-6, B3-6", opened=[0])
    rules = rs.Rules(players=2, max_rounds=1, **switches)
    idle = ["random(draw_chance=1)", "random(draw_chance=1, sets=1)"]
    runs = [rs.simulate(1, rules=rules, strategies=each, deal=deal, seed=1) for each in idle]
    assert [run.players[column].fillna(0)[0] for run in runs] == [1, 0]


def test_a_hoarder_lets_go_in_the_last_round():
    game = position(["R7 O1", "K9 K1 K11"], table="R3-6", pool="B1 B3 O3 O5 B9", max_rounds=2)
    turns = finished(game, "hoarder").replay().turns
    assert [str(turn.played) for turn in turns] == ["", "", "R7", ""]
    assert game.replay().blocked


def test_a_palette_changes_no_game():
    plain, green = (rs.simulate(20, rules=rs.Rules(palette=p), seed=1) for p in (None, "RBKG"))
    assert plain.players.equals(green.players) and plain.games.equals(green.games)


@pytest.mark.parametrize(
    ("played", "other"),
    [
        ({}, {"rack_limit": 15}),
        ({}, {"draw_penalty": 1}),
        ({}, {"draw_count": 2}),
        ({}, {"draw": "until_playable"}),
        ({"draw_count": 5}, {"draw": "until_playable", "draw_count": 1}),
        ({}, {"max_rounds": 4}),
        ({"max_rounds": 4}, {"max_rounds": 5}),
        ({}, {"win_bonus": 1}),
        ({}, {"loss_cap": 25}),
        ({}, {"partners": True}),
        ({}, {"play_on": True}),
        ({"max_rounds": 2}, {"unopened_shared": True}),
    ],
    ids=str,
)
def test_the_checker_notices_a_house_rule_that_was_not_kept(played, other):
    results = rs.simulate(2, rules=rs.Rules(**played), strategies=MIXED, seed=1)
    with pytest.raises(AssertionError):
        for game in range(2):
            check_game(results.replay(game), results.rules.replace(**other))


def test_a_bots_table_must_put_a_freed_joker_with_a_rack_tile():
    table, after = "R5 B5 K5 J=5, B9-11", "R5 B5 K5 O5, B9 B10 B11 J=B12"
    game = position(["O5 R1", "K9"], table=table, joker_rule="replace")
    game.play(game.view().move_to(after))
    game = position(["O5 R1", "K9"], table=table, joker_rule="new_set")
    with pytest.raises(ValueError, match="must finish in a set with a tile just played"):
        game.play(game.view().move_to(after))


@pytest.mark.slow
def test_partners_share_wins_in_every_summary():
    rules, lineup = rs.Rules(partners=True), ["expert", "random"] * 2
    results = rs.simulate(300, rules=rules, strategies=lineup, seed=1, record_turns=True)
    summary, won = results.summary(), results.players.groupby("strategy")["won"].mean()
    assert results.players["won"].mean() == 0.5 and summary.no_winner.value == 0
    for label, rate in summary.win_rate_by_strategy.items():
        assert 0 <= rate.low < rate.value == pytest.approx(won[label]) and rate.high <= 1
    first = summary.win_rate_by_seat[0].value
    assert rs.metrics.first_player_advantage(results).value == first
    assert rs.metrics.balance(results).value == pytest.approx(1 - abs(2 * first - 1))
    assert 0 < rs.metrics.comebacks(results).value < 1
    assert rs.match(5, games=2, rules=rules, seed=1).players["wins"].sum() == 5 * 2 * 2
    assert "a fair win rate is 50.0%" in repr(
        rs.tournament(lineup[:2], rules=rules, deals=5, seed=1)
    )
    copy = rs.design({}, at_most={"greedy": 2}, rules=rules, games=400, seed=1).confirmed.iloc[0]
    assert copy["low"] < 1 < copy["high"]


def test_playing_on_adds_places_and_leaves_the_race_to_win_alone():
    usual, longer = (
        rs.simulate(30, rules=rs.Rules(play_on=on), seed=1, record_turns=True) for on in (0, 1)
    )
    assert usual.games["winner"].equals(longer.games["winner"])
    assert "place" not in usual.players and longer.players["won"].equals(usual.players["won"])
    assert set(longer.players.groupby("game")["place"].agg(frozenset)) == {frozenset({1, 2, 3, 4})}
    for metric in (rs.metrics.comebacks, rs.metrics.drama, rs.metrics.lead_change):
        assert metric(usual) == metric(longer)


HOUSE = rs.Rules.preset(
    "pressman",
    turn_seconds=60,
    rack_limit=18,
    draw_penalty=1,
    draw_count=2,
    max_rounds=9,
    win_bonus=50,
    loss_cap=25,
    play_on=True,
)


def test_house_rules_survive_a_file_the_command_line_and_a_saved_run(tmp_path, capsys):
    (tmp_path / "house.toml").write_text(HOUSE.to_toml())
    arguments = ["--preset", str(tmp_path / "house.toml"), "--set", "turn_seconds=unlimited"]
    main(["simulate", "--games", "2", *arguments, "--out", str(tmp_path / "run"), "--json"])
    rules, saved = HOUSE.replace(turn_seconds=None), rs.load(tmp_path / "run")
    told = json.loads(capsys.readouterr().out)["rules"]
    assert rs.Rules(**told) == saved.rules == rules
    audit(saved)


@pytest.mark.slow
def test_a_sweep_and_a_design_vary_them(tmp_path):
    vary = {"max_rounds": [None, 3], "play_on": [False, True], "draw_penalty": [0, 1]}
    rs.Sweep(5, vary=vary, seed=1).run(tmp_path / "sweep", threads=1)
    swept = rs.load(tmp_path / "sweep")
    assert swept.games.groupby("max_rounds")["turns"].max().to_dict() == {3: 12}
    assert swept.players["place"].notna().equals(swept.players["play_on"].astype(bool))
    switches = {"draw": ["until_playable"], "win_bonus": [9]}
    found = rs.design(switches, at_most={"turns": 26}, games=200, seed=1)
    assert found.best == rs.Rules(draw="until_playable")


def test_exact_odds_honour_or_refuse_other_draws():
    small = rs.Rules(values=5, rack_size=3, opening_points=10)
    single = rs.draws_to_open(rules=small)["within"]
    double = rs.draws_to_open(rules=small.replace(draw_count=2))["within"]
    assert list(double[:4]) == list(single[:8:2])
    with pytest.raises(ValueError, match="until the rack can open"):
        rs.draws_to_open(rules=small.replace(draw="until_playable"))
    with pytest.raises(ValueError, match="tile by tile"):
        rs.rack_odds("R1 R2", rules=small.replace(draw_count=2))
