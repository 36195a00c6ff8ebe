"""Advice on a hand of Okey 101, against brute force."""

import random
from collections import Counter
from functools import cache
from itertools import combinations

import pytest

import rummisim as rs
from rummisim.cli import main

COLORS = "RBKO"
RUNS = [
    [f"{color}{number}" for number in range(low, high + 1)]
    for color in COLORS
    for low in range(1, 12)
    for high in range(low + 2, 14)
]
GROUPS = [
    [f"{color}{number}" for color in colors]
    for number in range(1, 14)
    for size in (3, 4)
    for colors in combinations(COLORS, size)
]
SETS_WITH = {
    tile: [faces for faces in RUNS + GROUPS if tile in faces]
    for tile in {tile for faces in RUNS for tile in faces}
}


def judge(tiles, **options):
    return rs.okey_hand(tiles, rules="okey101", **options)


@cache
def most_points(tiles, jokers):
    """Leave the first tile out, or try it in every set, with jokers in any other places."""
    if not tiles:
        return 0
    first, *others = tiles
    best = most_points(tuple(others), jokers)
    for faces in SETS_WITH[first]:
        rest = [face for face in faces if face != first]
        lacking = [face for face in rest if face not in others]
        at_hand = [face for face in rest if face in others]
        for extra in range(jokers - len(lacking) + 1):
            for wild in combinations(at_hand, extra):
                left = Counter(others) - Counter(set(at_hand) - set(wild))
                more = most_points(tuple(sorted(left.elements())), jokers - len(lacking) - extra)
                best = max(best, more + sum(int(face[1:]) for face in faces))
    return best


def brute_force(hand):
    """Return the best points and the most pairs. A hand of 22 has to keep a discard."""
    if len(hand) == 22:
        found = [brute_force(hand[:index] + hand[index + 1 :]) for index in range(22)]
        return max(points for points, _ in found), max(pairs for _, pairs in found)
    numbered, jokers = sorted(tile for tile in hand if tile != "J"), hand.count("J")
    twins = sum(count == 2 for count in Counter(numbered).values())
    return most_points(tuple(numbered), jokers), min(twins + jokers, len(hand) // 2)


def test_an_opening_needs_the_best_split_and_not_the_longest_run():
    hand = judge("R11-13 K10-12 K13 B13 O13")
    assert (hand.opens_with, hand.points, hand.discard) == (("sets",), 108, None)
    assert sorted(map(str, hand.sets)) == ["B13 K13 O13", "K10 K11 K12", "R11 R12 R13"]


def test_five_pairs_open_and_an_okey_pairs_with_anything():
    four = "R1 R1 B3 B3 K5 K5 O7 O7 R9"
    assert judge(four + " J").opens_with == ("pairs",)
    short = judge(four)
    assert not short.can_open and str(short.helpful) == "R9 J" and short.outs == 3


def test_a_declared_okey_fixes_what_lays_off():
    hand = judge("O13 O8 O12 R2", table="O10 O11 J=O12, R5 R5")
    assert (str(hand.lay_offs), str(hand.swaps), hand.played) == ("O13", "O12", ())
    turn = judge("O13 O8 R2", table="O10 O11 J=O12", opened=True)
    assert (str(turn.played), str(turn.table)) == ("O13", "O10 O11 J=O12 O13")
    assert str(turn.discard) in ("O8", "R2") and turn.penalty == 0
    assert judge("O13 R2", table="O10 O11 J=O12", opened=True).wins


def test_a_player_who_opened_with_pairs_lays_no_new_sets():
    assert str(judge("R1-3 B7 B7 K9", opened="pairs", table="O2 O2").played) == "B7 B7"
    assert str(judge("R1-3 B7 B7 K9", opened=True, table="O2-4").played) == "R1 R2 R3"


def test_the_discard_avoids_the_penalty():
    junk = "R1 R2 R5 R8 R9 R12 B1 B4 B6 B7 B10 B13 K2 K3 K6 K8 K11 O3 O4 O7 O10 O11"
    free = judge(junk).discard
    others = " ".join(f"{color}{free.number}" for color in COLORS if color != str(free)[0])
    hand = judge(junk, table=others)
    assert free in hand.lay_offs and hand.discard not in hand.lay_offs and hand.penalty == 0


@pytest.mark.parametrize("rules", ["okey", "okey101"])
def test_the_okey_may_be_named_instead_of_the_indicator(rules):
    tiles = "R1-4 B7 K7 O7 K2 K3 F O2 O3 K1 B10"
    named = rs.okey_hand(tiles, okey="K1", rules=rules)
    assert named == rs.okey_hand(tiles, indicator="K13", rules=rules)
    assert rs.JOKER in named.tiles


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"okey": "K1", "indicator": "K1"}, "makes K2 the okey"),
        ({"table": "R1 R1"}, "have 3 of R1"),
        ({"table": "R4 R5"}, "not a pair"),
        ({"table": "R4 R5 F"}, "false joker"),
        ({"table": "R12 R13 R1"}, "not a run or a group"),
        ({"opened": "runs"}, "unknown opened"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ValueError, match=message):
        judge("R1 B2", **options)


@pytest.mark.slow
def test_openings_agree_with_brute_force():
    rng, opens = random.Random(1), Counter()
    for _ in range(40):
        low, jokers = rng.choice([1, 5, 8]), rng.choice([0, 0, 1, 2])
        box = [f"{color}{number}" for color in COLORS for number in range(low, 14)] * 2
        hand = rng.sample(box, rng.choice([6, 12, 12, 16, 16, 21, 22]) - jokers) + ["J"] * jokers
        advice, (points, pairs) = judge(hand), brute_force(hand)
        assert (advice.points, len(advice.pairs)) == (points, pairs), hand
        assert advice.opens_with == ("sets",) * (points >= 101) + ("pairs",) * (pairs >= 5)
        assert not Counter(map(str, advice.sets.tiles)) - Counter(hand)
        assert bool(advice.played) == (advice.can_open and len(hand) == 22)
        opens[advice.opens_with] += 1
    assert len(opens) >= 3


@pytest.mark.slow
def test_lay_offs_agree_with_brute_force():
    rng = random.Random(2)
    for faces in rng.sample(RUNS, 30) + rng.sample(GROUPS, 15):
        wild = rng.choice(faces)
        meaning = wild if faces in RUNS else wild[1:]
        table = " ".join(f"J={meaning}" if face == wild else face for face in faces)
        real = set(faces) - {wild}
        readings = [other for other in GROUPS if len(other) == len(faces) and real < set(other)]
        readings = [faces] if faces in RUNS else readings
        hand = [tile for tile in sorted(SETS_WITH) if tile[0] == wild[0] or tile[1:] == wild[1:]]
        fits = {
            tile
            for tile in hand
            for reading in readings
            if any(sorted([*reading, tile]) == sorted(longer) for longer in SETS_WITH[tile])
        }
        advice = judge(hand, table=table, opened=True)
        assert set(map(str, advice.lay_offs)) == fits, table
        assert set(map(str, advice.swaps)) == set().union(*readings) - real, table


def test_the_command(capsys):
    hand = ["R11-13", "K10-12", "K13", "B13", "O13", "O8"]
    assert main(["okey", *hand, "--okey=B2", "--table=O10 O11 J=O12", "--preset=okey101"]) == 0
    printed = capsys.readouterr().out
    assert "Opens with 108 in sets" in printed and "Lays off once opened: O13\n" in printed
