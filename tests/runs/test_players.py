"""Names and handicaps, which follow a player from seat to seat."""

from pathlib import Path

import numpy as np
import pytest

import rummisim as rs

TWO = rs.Rules(players=2)
CHILD = rs.Player("greedy", name="child", rack_size=10, opening_points=15, dealt_jokers=1)


def simulate(strategies, games=8, **options):
    return rs.simulate(games, strategies=strategies, **{"seed": 1, "threads": 1, **options})


def test_a_name_changes_only_the_label():
    named = simulate({"Ann": "points", "Bo": "greedy"}, rules=TWO)
    assert named.games.equals(simulate(["points", "greedy"], rules=TWO).games)
    assert list(named.players["strategy"][:4]) == ["Ann", "Bo", "Bo", "Ann"]
    assert list(named.summary().win_rate_by_strategy) == ["Ann", "Bo"]


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["standard", "dice", "okey"])
def test_replays_use_names_in_every_kind_of_game(rules):
    played = simulate({"Ann": "greedy", "Bo": "greedy"}, 2, rules=rs.Rules.preset(rules, players=2))
    assert played.replay(1).strategies == ("Bo", "Ann")


def test_a_dict_of_counts_fills_the_seats_in_order():
    assert simulate({"points": 1, "greedy": 3}).strategies == ("points", *["greedy"] * 3)


def test_a_rack_handicap_deals_as_a_deal_does_in_the_players_seat():
    rotating = simulate([rs.Player("points", rack_size=10), *["greedy"] * 3]).games
    for game in range(8):
        seat = -game % 4
        lineup = ["points" if each == seat else "greedy" for each in range(4)]
        fixed = simulate(lineup, rotate=False, deal=rs.Deal(sizes={seat: 10})).games
        assert fixed["fingerprint"][game] == rotating["fingerprint"][game]


@pytest.mark.parametrize(
    ("rule", "usual", "own"),
    [("opening_points", 30, 0), ("opening_points", 0, 50), ("dealt_jokers", 0, 1)],
)
def test_the_same_handicap_for_everyone_is_the_rule(rule, usual, own):
    found = simulate(rs.Player("greedy", **{rule: own}), 30, rules=TWO.replace(**{rule: usual}))
    assert found.games.equals(simulate("greedy", 30, rules=TWO.replace(**{rule: own})).games)


def opening_values(results, label):
    """Return the value of each opening by this player, in a box without jokers."""
    for game in results.games["game"]:
        replay = results.replay(game)
        seat = replay.strategies.index(label)
        plays = [turn.played for turn in replay.turns if turn.seat == seat and turn.played]
        yield from (sum(tile.number for tile in played) for played in plays[:1])


@pytest.mark.parametrize("strategy", ["greedy", lambda view: view.solve()])
@pytest.mark.parametrize(("usual", "own"), [(30, 12), (0, 45), (45, 0)])
def test_each_player_opens_by_its_own_threshold(strategy, usual, own):
    lineup = {"own": rs.Player(strategy, opening_points=own), "usual": "greedy"}
    results = simulate(lineup, 12, rules=TWO.replace(jokers=0, opening_points=usual))
    least = {label: min(opening_values(results, label)) for label in lineup}
    assert least["own"] >= own and least["usual"] >= usual
    assert min(least.values()) < max(usual, own)


def test_a_users_bot_is_judged_by_its_own_opening():
    def bot(view):
        return "R4 R5 R6" if view.turn == 1 else None

    options = {"rules": TWO, "rotate": False, "deal": rs.Deal(racks={0: "R4-6"})}
    allowed = simulate([rs.Player(bot, opening_points=15), "greedy"], 1, **options)
    assert allowed.games["turns"][0] == 1
    with pytest.raises(rs.BotError, match=r"\(child\)"):
        simulate([rs.Player(bot, name="child", opening_points=16), "greedy"], 1, **options)


def test_a_handicap_survives_saving_extending_and_replaying(tmp_path):
    simulate([CHILD, "points"], 3, rules=TWO, out=tmp_path)
    with pytest.raises(ValueError, match=r"other settings \(strategies\)"):
        simulate({"child": "greedy", "points": "points"}, rules=TWO, out=tmp_path)
    simulate([CHILD, "points"], rules=TWO, out=tmp_path)
    loaded = rs.load(tmp_path)
    assert loaded.players.equals(simulate([CHILD, "points"], rules=TWO).players)
    assert loaded.players.query("strategy == 'child'")["dealt_jokers"].min() == 1
    assert [list(map(len, loaded.replay(game).racks)) for game in (4, 5)] == [[10, 14], [14, 10]]


def test_format_2_loads_and_replays():
    results = rs.load(Path(__file__).parents[1] / "fixtures" / "format-2" / "run")
    assert results._settings.players == (CHILD, rs.Player("points"))
    assert [results.replay(game).winner for game in range(4)] == list(results.games["winner"])


def test_every_experiment_takes_a_handicap(tmp_path):
    lineup, options = [rs.Player("greedy", name="child", rack_size=5), "greedy"], {"rules": TWO}
    fixed = [simulate(each, 200, rotate=False, **options) for each in (lineup, lineup[::-1])]
    wins = np.mean([run.games["winner"] == seat for seat, run in enumerate(fixed)])
    options["seed"] = 1
    compared = rs.compare([lineup], statistic="won", deals=200, **options)
    assert compared.estimate().value == pytest.approx(wins)
    assert rs.tournament(lineup, deals=200, **options).win_rate("child").value == pytest.approx(
        wins
    )
    rotating = simulate(lineup, 50, **options).players
    matches = rs.match(50, games=1, strategies=lineup, **options).players
    swept = rs.Sweep(50, strategies={"uneven": lineup}, **options).run(tmp_path)
    assert swept[0].players.equals(rotating) and list(swept.cells["strategies"]) == ["uneven"]
    scores = [list(t.query("strategy == 'child'")["score"]) for t in (matches, rotating)]
    assert scores[0] == scores[1]


def test_a_sweep_file_spells_out_a_player(tmp_path):
    (tmp_path / "sweep.toml").write_text(
        'games = 2\nstrategies = [[{strategy = "greedy", rack_size = 9}, "points", "..."]]'
    )
    (cell,) = rs.Sweep.read(tmp_path / "sweep.toml").run(tmp_path / "out")
    assert cell.strategies == ("greedy with rack_size=9", *["points"] * 3)


def test_the_standings_start_from_the_handicapped_rack():
    small = rs.Player("greedy", rack_size=4)
    options = {"rules": TWO, "record_turns": True, "rotate": False}
    dealt = simulate("greedy", deal=rs.Deal(sizes={1: 4}), **options)
    assert rs.metrics.drama(simulate(["greedy", small], **options)) == rs.metrics.drama(dealt)


@pytest.mark.parametrize(
    ("strategies", "cause"),
    [
        ({"expert", "greedy"}, "set of strategies has no order"),
        ({"expert": 1, "Bo": "greedy"}, "not both"),
        ({"expert": 1, "greedy": 3}, "got 4 strategies for 2"),
        ({"expert": 1.5}, "count of expert must be a whole number"),
        ({"points": "greedy", "Bo": {"strategy": "greedy", "rack": 3}}, "option of a player"),
        ([rs.Player("points", name="greedy"), "greedy"], "two different players are called"),
        ({" ": "greedy"}, "name must be"),
        ([rs.Player("greedy", rack_size=93), "greedy"], "handicap of greedy .* needs 107 tiles"),
        ([rs.Player("greedy", dealt_jokers=3), "greedy"], "cannot play the handicap"),
        ([rs.Player("greedy", rack_size=1, dealt_jokers=2), "greedy"], "do not fit"),
    ],
)
def test_a_table_that_makes_no_sense_is_refused(strategies, cause):
    with pytest.raises(ValueError, match=cause):
        simulate(strategies, rules=TWO)


def test_okey_takes_no_handicap():
    with pytest.raises(ValueError, match="not okey"):
        simulate(CHILD, rules="okey")


def test_a_deal_for_one_seat_keeps_the_players_in_place(tmp_path):
    deal, mixed = rs.Deal(jokers={0: 2}), {"strategies": ["points", "greedy"], "rules": TWO}

    def jokers(results):
        return results.players.groupby("strategy", observed=True)["dealt_jokers"].mean().to_dict()

    sweep = rs.Sweep(4, deal=deal, rules=TWO, strategies=[mixed["strategies"]])
    for results in (rs.simulate(4, deal=deal, **mixed), sweep.run(tmp_path / "sweep")):
        assert jokers(results) == {"points": 2, "greedy": 0}
    assert jokers(rs.simulate(4, deal=deal, rotate=True, **mixed)) == {"points": 1, "greedy": 1}
    alike = rs.simulate(2, deal=rs.Deal(jokers={0: 1, 1: 1}), **mixed)
    assert alike.replay(1).strategies == ("greedy", "points")


def test_every_arm_keeps_its_seats_if_one_has_a_deal_for_a_seat():
    arms = {"fair": rs.Deal(), "both": rs.Deal(jokers={0: 2})}
    options = {"strategies": ["points", "greedy"], "rules": TWO, "deals": 20, "seed": 1}
    found, fixed = (
        rs.compare(arms, statistic="dealt_jokers", **options, **more).estimates
        for more in ({}, {"rotate": False})
    )
    assert found["value"].tolist() == fixed["value"].tolist()
    assert found["value"].iloc[-1] == 2


def test_a_stored_run_that_rotates_past_its_deal_goes_on_so(tmp_path):
    options = {"strategies": ["points", "greedy"], "rules": TWO, "seed": 1, "out": tmp_path / "run"}
    rs.simulate(2, deal=rs.Deal(jokers={0: 2}), rotate=True, **options)
    with pytest.warns(UserWarning, match="goes on so"):
        longer = rs.simulate(4, deal=rs.Deal(jokers={0: 2}), overwrite=True, **options)
    assert longer.replay(3).strategies == ("greedy", "points")
    rs.simulate(2, rotate=False, overwrite=True, **options)
    with pytest.raises(ValueError, match=r"other settings \(rotate\)"):
        rs.simulate(4, **options)


def test_opened_may_say_yes_or_no_for_each_seat():
    results = simulate("greedy", 1, rules=TWO, deal=rs.Deal(opened={0: False, 1: True}))
    assert results.replay(0).opened == (False, True)


@pytest.mark.parametrize("index", [0, 1])
def test_a_stepped_game_with_handicaps_goes_as_the_simulated_one(index):
    lineup = [CHILD, rs.Player("points", opening_points=0)]
    seated = lineup[index:] + lineup[:index]
    game = rs.Game(TWO, seed=1, index=index, players=seated).copy()
    while not game.over:
        assert game.view().rules.opening_points == seated[game.seat].opening_points
        game.play(game.view().ask(seated[game.seat]))
    expected = simulate(lineup, 2, rules=TWO).replay(index)
    assert (game.replay().strategies, game.scores) == (expected.strategies, expected.scores)
    assert [turn.played for turn in game.replay().turns] == [turn.played for turn in expected.turns]
