"""The Okey hand adviser, against brute force."""

import random
from collections import Counter

import pytest

import rummisim as rs
from tests.oracle import distance as brute

BOX = [*brute.TILES, "J"] * 2
SETS = "R1 R2 R3 R4 B7 K7 O7 K10 K11 K12 K13 O2 O3 O4"
PAIRS = "R1 R1 R9 R9 B3 B3 B12 B12 K5 K5 K8 K8 O13 O13"


def random_hand(rng, size):
    """Draw from a few colours and numbers, so that hands are often close and sets overlap."""
    colors = rng.sample(brute.COLORS, rng.choice([1, 2, 3, 4, 4]))
    start, span = rng.randrange(13), rng.randint(-(-8 // len(colors)), 13)
    numbers = [(start + step) % 13 + 1 for step in range(span)]
    jokers = rng.choice([0, 0, 1, 2])
    tiles = [f"{color}{number}" for color in colors for number in numbers] * 2
    return rng.sample(tiles, size - jokers) + ["J"] * jokers


def names(tiles):
    return [str(tile) for tile in tiles]


def check_hand(hand, ace_high):
    """Check every figure of the advice on 15 tiles, and return its distance."""
    rules = rs.Rules.preset("okey", wrap="ace_high" if ace_high else "none")
    advice = rs.okey_hand(hand, rules=rules)
    assert advice.sets_distance == brute.distance(hand, 14, ace_high=ace_high), hand
    assert advice.pairs_distance == brute.distance(hand, 14, sets=False, pairs=True), hand
    kept = list((Counter(hand) - Counter([str(advice.discard)])).elements())
    assert advice.distance == min(advice.sets_distance, advice.pairs_distance)
    assert advice.wins == brute.wins(kept, ace_high), hand
    target = names(advice.sets.tiles)
    assert brute.wins(target, ace_high) and len(target) == 14
    assert Counter(target) - Counter(kept) == Counter(names(advice.missing))
    assert len(advice.missing) == advice.distance
    # With the distance right, it can say which draws help.
    unseen = Counter(BOX) - Counter(hand)
    helpful = {
        tile
        for tile in unseen
        if rs.okey_hand([*kept, tile], rules=rules).distance < advice.distance
    }
    assert set(names(advice.helpful)) == helpful, hand
    assert advice.outs == sum(unseen[tile] for tile in helpful)
    return advice.distance


@pytest.mark.slow
def test_advice_matches_brute_force():
    rng = random.Random(1)
    found = {check_hand(random_hand(rng, 15), rng.random() < 0.7) for _ in range(40)}
    assert found >= {0, 1, 2, 3}


@pytest.mark.slow
def test_the_win_test_matches_brute_force():
    rng, wins = random.Random(2), 0
    for _ in range(150):
        hand = names(rs.okey_hand(random_hand(rng, 14)).sets.tiles)
        hand[rng.randrange(14)] = rng.choice(list((Counter(BOX) - Counter(hand)).elements()))
        assert rs.okey_hand(hand).wins == brute.wins(hand), hand
        wins += brute.wins(hand)
    assert 10 < wins < 140


@pytest.mark.parametrize(
    ("hand", "distance"),
    [
        (SETS, 0),
        (PAIRS, 0),
        (PAIRS.replace("R9 R9 B3 B3", "R9 J B3 J"), 0),
        (PAIRS.replace("R9 R9", "J J"), 0),
        ("R12 R13 R1 B1-5 K5-10", 0),
        ("R13 R1 R2 B1-5 K5-10", 1),  # a 1 only ends a run
        ("R1-13 R1", 0),  # as two runs
        ("R2 B2 K2 O2 R7 B7 K7 O7 R11 B11 K11 O11 J J", 0),  # the jokers need a tile from a group
        ("R1-3 B5-7 K9-11 O2-4 R8 R9 R10", 2),  # five sets of three leave no discard
    ],
)
def test_tricky_hands(hand, distance):
    advice = rs.okey_hand(hand)
    assert advice.distance == brute.okey_distance(names(advice.tiles)) == distance


def test_the_indicator_names_the_okey_and_the_false_jokers():
    hand = SETS.replace("O7", "B1")
    assert not rs.okey_hand(hand).wins
    assert rs.okey_hand(hand, indicator="B13").wins  # after 13 comes 1
    assert rs.okey_hand(SETS.replace("O7", "F"), indicator="O6").wins
    assert not rs.okey_hand(SETS.replace("O7", "F"), indicator="O8").wins


def test_a_spare_okey_is_discarded_for_double():
    advice = rs.okey_hand(f"{SETS} J")
    assert advice.discard == rs.JOKER and "wins with sets and an okey discard" in str(advice)


def test_seen_tiles_change_the_discard():
    hand = "R1-4 B7 K7 O7 K10-13 O2 O3 B10 B11"
    assert str(rs.okey_hand(hand, seen="B9 B9 B12").discard) in ("B10", "B11")
    advice = rs.okey_hand(hand, seen="O1 O4 O4")
    assert str(advice.discard) in ("O2", "O3")
    assert (names(advice.helpful), advice.outs, advice.unseen) == (["B9", "B12", "J"], 6, 88)
    assert advice.options.iloc[0].tolist() == [str(advice.discard), 1, 6, "B9 B12 J"]
    assert "Helpful draws (6 of 88" in advice._repr_html_()


@pytest.mark.parametrize(
    ("hand", "options", "message"),
    [
        ("R1 R2", {}, "14 tiles, or 15"),
        (f"{SETS} F", {}, "depends on the indicator"),
        (SETS, {"indicator": "F"}, "one numbered tile"),
        (SETS, {"indicator": "R1 R2"}, "one numbered tile"),
        (PAIRS, {"indicator": "R9"}, "3 of R9"),
        (SETS, {"seen": "R1 R1"}, "3 of R1"),
        (PAIRS + " J", {"indicator": "R8"}, "too many jokers"),
        (SETS, {"rules": "american"}, "not of american"),
    ],
)
def test_bad_hands_are_named(hand, options, message):
    with pytest.raises(ValueError, match=message):
        rs.okey_hand(hand, **options)
