"""The dice game, against brute force. At length: python -m tests.games.test_dice ROLLS GAMES"""

import dataclasses
import itertools
import random
import sys
from collections import Counter
from pathlib import Path

import numba
import pandas as pd
import pytest

import rummisim as rs
from rummisim._core import disk_cache
from rummisim.games.dice import tables
from tests.oracle import dice as oracle

LADDER = ["random", "greedy", "expert"]
DICE = rs.Rules.preset("dice")
# Few enough rolls to try every reroll of every one, with each bonus but three groups in reach.
SMALL = DICE.replace(dice_layout="R1; R2; R3; R4 B3; R5 K3 K3; R6 B4; R7 B5 O1; R8 B6; R9 B7 K4")
PLAYTHROUGH = Path(__file__).parents[1] / "playthroughs" / "dice.txt"


def crowded_roll(rng, jokers):
    """Return nine tiles from a small corner of the box, where sets overlap."""
    colors, span = rng.sample("RBKO", rng.randint(1, 4)), rng.randint(3, 10)
    low = rng.randint(1, 14 - span)
    tiles = [f"{color}{number}" for color in colors for number in range(low, low + span)]
    roll = rng.sample(tiles * (rng.choice([1, 1, 2]) if len(tiles) >= 9 else 3), 9 - jokers)
    return rng.sample(roll + ["J"] * jokers, 9)


def check_roll(tiles):
    roll, (points, bonuses) = rs.dice.score(tiles), oracle.score(tiles)
    assert roll.points == points and roll.bonus in bonuses, tiles
    for sets in (roll.runs, roll.groups):
        assert all(map(rs.is_set, sets)) and Counter(sets.tiles) <= Counter(roll.dice), tiles
    assert roll.bonus or roll.points == len(roll.runs.tiles) + len(roll.groups.tiles), tiles
    return roll.bonus


def audit(results):
    for game in results.games.itertuples():
        replay = results.replay(game.game)
        seats = oracle.check_game(replay, results.rules)
        rows = results.players[results.players["game"] == game.game]
        assert rows[list(seats[0])].to_dict("records") == seats
        assert list(rows["won"]) == [seat == replay.winner for seat in range(len(seats))]
        assert (game.turns, game.blocked) == (len(replay.turns), False)


@pytest.mark.parametrize(
    ("roll", "points", "bonus"),
    [
        ("R1 R2 B4 B5 K7 K8 O10 O11 R13", 0, None),
        ("R1-4 B6 K8 O10 B12 K13", 4, None),
        ("R7 B7 K7 O7 R1 B2 K3 O12 R13", 4, None),
        ("R3-5 B5 K5 O1 O9 K12 B13", 6, None),  # R5 is in both
        ("R12 R13 R1 B3 B5 K7 K9 O11 O2", 0, None),  # no wrap
        ("R5 B5 R5 K1 K3 K8 O10 O12 B13", 0, None),
        ("R3-5 R4 R6 B1 B9 K11 O13", 4, None),  # R5 joins one run only
        ("R3 R4 J B5 K5 O1 O9 K12 B13", 6, None),  # the joker is R5 both ways
        ("R3 R4 J B8 K8 O1 O10 K12 B13", 3, None),  # it cannot also be an 8
        ("R3-5 B5 K5 K6-8 O13", 10, None),
        ("R3-5 B5 K5 K6-9", 15, "crossing"),
        ("R3-5 B5 K5 O9-12", 10, None),  # all in sets, but not linked
        ("R1 B1 K1 R5 B5 O5 B9 K9 J", 20, "three_groups"),
        ("R1-3 B1-3 K1-3", 20, "three_groups"),  # these also cross
        ("R1-4 B7-11", 20, "two_colors"),
        ("R1-3 R7-9 B4-6", 20, "two_colors"),
        ("R1-3 R5-10", 9, None),  # one colour
        ("R1-3 B5-7 K9-11", 9, None),  # three
        ("O5-13", 25, "run_of_nine"),
        ("J K2-4 J K6-9", 25, "run_of_nine"),
        ("R1 R13 K7 J J J J J J", 20, "three_groups"),
        ("J J J J J J J J J", 25, "run_of_nine"),
    ],
)
def test_each_scoring_line(roll, points, bonus):
    found = rs.dice.score(roll)
    assert (found.points, found.bonus) == (points, bonus)


@pytest.mark.slow
def test_scores_match_brute_force():
    rng = random.Random(1)
    seen = {check_roll(crowded_roll(rng, jokers)) for jokers in [0] * 1500 + [1] * 200 + [2] * 10}
    assert seen == {None, *oracle.BONUSES}


def test_advice_and_odds_match_trying_every_reroll():
    best = oracle.best_means(SMALL.dice_layout)
    rolls = list(itertools.product(*map(str.split, SMALL.dice_layout)))
    for roll, rerolls in itertools.product(rolls, (0, 1, 2)):
        advice = rs.dice.solve(roll, rerolls=rerolls, rules=SMALL)
        assert advice.expected == pytest.approx(float(best(roll, rerolls)))
    mean = sum(best(roll, 2) for roll in rolls) / len(rolls)
    assert rs.dice.odds("expert", rules=SMALL).mean == pytest.approx(float(mean))


@pytest.mark.parametrize("strategy", LADDER)
def test_exact_odds_match_play(strategy):
    odds = rs.dice.odds(strategy)
    turns = rs.simulate(2000, rules=DICE, strategies=strategy, seed=2, record_turns=True).turns
    seen = turns["points"].value_counts().reindex(odds.points.index, fill_value=0)
    counts = [*seen, *(turns[name].sum() for name in odds.bonuses)]
    for count, chance in zip(counts, [*odds.points, *odds.bonuses.values()], strict=True):
        assert count == pytest.approx(chance * len(turns), abs=4 * (chance * len(turns)) ** 0.5 + 1)
    assert odds.totals @ odds.totals.index == pytest.approx(5 * odds.mean)


@pytest.mark.slow
@pytest.mark.parametrize(("lower", "upper"), list(itertools.pairwise(LADDER)))
def test_each_rung_beats_the_one_below(lower, upper):
    found = rs.tournament(upper, against=lower, rules=DICE, deals=300, seed=3)
    assert found.win_rate(upper).low > 1 / 4


def test_games_pass_the_checker():
    audit(rs.simulate(2, rules=DICE.replace(players=3), strategies=LADDER, seed=4))
    for players in (1, 2, 4):
        rules, strategies = SMALL.replace(players=players), [*LADDER, "expert"][-players:]
        results = rs.simulate(60, rules=rules, strategies=strategies, seed=players)
        audit(results)
    assert results.games["winner"].isna().any()  # or ties went untested


def test_the_checker_notices_faults():
    replay = rs.simulate(1, rules=SMALL, strategies="random", seed=5).replay(0)
    turn = replay.turns[0]
    faults = {
        "a kept die moved": {"rerolled": ((), ())},
        "two rerolls": {"throws": turn.throws * 2},
        "no such face": {"throws": tuple(dice[::-1] for dice in turn.throws)},
        "points": {"roll": dataclasses.replace(turn.roll, points=turn.roll.points + 1)},
        "running total": {"score": turn.score + 1},
    }
    for message, change in faults.items():
        turns = (dataclasses.replace(turn, **change), *replay.turns[1:])
        with pytest.raises(AssertionError, match=message):
            oracle.check_game(dataclasses.replace(replay, turns=turns), SMALL)


def playthrough():
    return rs.simulate(1, rules=DICE, strategies=[*LADDER, "expert"], seed=1).replay(0)


def test_the_stored_playthrough():
    assert f"{playthrough()}\n" == PLAYTHROUGH.read_text(encoding="utf-8")


def test_a_game_depends_only_on_seed_and_index(tmp_path):
    options = {"rules": SMALL.replace(players=3), "strategies": LADDER, "record_turns": True}
    short = rs.simulate(50, seed=6, threads=1, **options)
    rs.simulate(400, seed=6, threads=3, **options).save(tmp_path / "run")
    long = rs.load(tmp_path / "run")
    for table in ("games", "players", "turns"):
        pd.testing.assert_frame_equal(
            getattr(short, table), getattr(long, table).query("game < 50")
        )
    assert str(long.replay(49)) == str(short.replay(49))


def test_every_strategy_meets_the_same_first_throws():
    games = [rs.simulate(1, rules=SMALL, strategies=name, seed=7).replay(0) for name in LADDER]
    assert len({tuple(turn.throws[0] for turn in game.turns) for game in games}) == 1


@pytest.mark.parametrize("answer", [lambda advice: advice, lambda advice: str(advice.reroll)])
def test_a_python_bot_that_takes_the_advice_is_the_expert(answer):
    bot, expert = (
        rs.simulate(10, rules=SMALL, strategies=player, seed=8).players["score"]
        for player in (lambda view: answer(view.solve()), "expert")
    )
    assert bot.equals(expert)


def test_a_bot_with_chance_can_be_replayed():
    def whimsical(view):
        return [die for die in range(9) if view.random() < 0.3]

    audit(rs.simulate(3, rules=SMALL, strategies=[whimsical, "greedy"] * 2, seed=9))


@pytest.mark.parametrize(
    ("answer", "message"),
    [([9], "from 0 to 8"), ([1, 1], "twice"), ("O13", "cannot reroll"), (3, "returns the dice")],
)
def test_a_bad_answer_names_the_game_and_turn(answer, message):
    with pytest.raises(rs.BotError, match=f"game 0, seed 1, turn 1, .*{message}"):
        rs.simulate(1, rules=SMALL, strategies=lambda view: answer, seed=1)


def test_a_roll_and_a_layout_may_be_typed_any_way():
    assert rs.dice.solve("k1, r8 r7 r6 R1-5").reroll == rs.dice.solve("R1-8 K1").reroll
    for between in ("\n", "\r\n", "; ", " / ", ", "):
        assert DICE.replace(dice_layout=between.join(DICE.dice_layout).lower()) == DICE


def test_a_damaged_table_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setattr(disk_cache, "user_cache_dir", lambda name: tmp_path)
    monkeypatch.setattr(tables, "SLOW_ROLLS", 0)
    monkeypatch.setattr(tables, "_MEMORY", {})
    mean = rs.dice.odds(rules=SMALL).mean
    files = list(tmp_path.glob("dice-*/*"))
    for path in files:
        path.write_bytes(path.read_bytes()[:-1])
    tables._MEMORY.clear()
    assert files and rs.dice.odds(rules=SMALL).mean == mean


def test_pictures_show_the_dice_and_escape_names():
    def bot(view):
        assert view.roll._repr_html_().count("<kbd") >= 9
        assert view.solve()._repr_html_().count("<kbd") >= 9

    bot.__name__ = "<script>"
    page = rs.simulate(1, rules=SMALL.replace(players=1), strategies=bot).replay(0)._repr_html_()
    assert "&lt;script&gt;" in page and page.count("<details") == 5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rs.dice.score("R1-8"), "9 dice, got 8"),
        (lambda: rs.dice.solve("R1-8 R10"), "cannot show .*die 9"),
        (lambda: rs.dice.solve("R1-9", rerolls=3), "rerolls must be from 0 to 2"),
        (lambda: rs.dice.odds(rules="okey"), "not played with dice"),
        (lambda: rs.dice.odds(lambda view: None), "use simulate"),
        (lambda: DICE.replace(dice_layout=["R1"] * 8), "faces of 9 dice"),
        (lambda: DICE.replace(dice_layout=["R1-7"] * 9), "die 1: a die has 1 to 6 faces"),
        (lambda: DICE.replace(dice_layout=["R1"] * 8 + ["R14"]), "die 9"),
        (lambda: DICE.replace(players=5), "1 to 4 players"),
        (lambda: DICE.replace(jokers=0), "does not apply to dice"),
        (lambda: rs.simulate(1, rules=DICE, strategies="keeper"), "random, greedy, expert"),
        (lambda: rs.simulate(1, rules=DICE, strategies="greedy(wait=1)"), "no parameters"),
        (lambda: rs.simulate(1, rules=DICE, strategies=numba.njit(lambda v: None)), "plain Python"),
        (lambda: rs.simulate(1, rules=DICE, deal=rs.Deal(jokers={0: 1})), "deals nothing"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def main(rolls, games):
    rng = random.Random(0)
    jokers = rng.choices(range(4), [8000, 1900, 98, 2], k=rolls)
    print(Counter(check_roll(crowded_roll(rng, each)) for each in jokers), Counter(jokers))
    for players in range(1, 5):
        rules, strategies = DICE.replace(players=players), [*LADDER, "expert"][-players:]
        audit(rs.simulate(games // 4, rules=rules, strategies=strategies, seed=players))
    print(f"{rolls:,} rolls and {games:,} games agree")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
