import itertools
import random

import pytest

from rummisim.positions.notation import is_set, parse_tiles
from rummisim.rules import Rules
from rummisim.rules.sets import in_reading_order, is_run, reads_in_order, set_value
from rummisim.tiles import JOKER, Tile

STANDARD = Rules()
ACE_HIGH = Rules(wrap="ace_high")
FULL = Rules(wrap="full")


@pytest.mark.parametrize(
    ("text", "rules", "value", "order"),
    [
        ("R12 R13 J", STANDARD, 36, "J R12 R13"),
        ("J R9 J", STANDARD, 30, "R9 J J"),
        ("J J J", STANDARD, 39, "J J J"),
        ("J J R13", STANDARD, 39, "R13 J J"),
        ("R4 R1 J J", STANDARD, 10, "R1 J J R4"),
        ("O7 J R7", STANDARD, 21, "R7 O7 J"),
        ("J J J J J", STANDARD, 55, "J J J J J"),
        ("R1 R13 R12", ACE_HIGH, 26, "R12 R13 R1"),
        ("R1 J J", ACE_HIGH, 26, "J J R1"),
        ("R12 R13 J", ACE_HIGH, 36, "J R12 R13"),
        ("R1 R2 J", ACE_HIGH, 6, "R1 R2 J"),
        ("R1 R2 J", FULL, 16, "J R1 R2"),
        ("R2-13 R1", FULL, 91, "R1-13"),
        ("R7 B7 K7 O7 P7", Rules(colors=6), 35, "R7 B7 K7 O7 P7"),
        ("J J J", Rules(values=8), 24, "J J J"),
    ],
)
def test_value_and_order(text, rules, value, order):
    tiles = parse_tiles(text, rules)
    assert is_set(text, rules=rules)
    assert set_value(tiles, rules) == value
    assert in_reading_order(tiles, rules) == parse_tiles(order, rules)


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("", STANDARD),
        ("J J", STANDARD),
        ("R3 J R8", STANDARD),
        ("R12 R13 R1", STANDARD),
        ("R7 R7 B7", STANDARD),
        ("R7 B7 K7 O7 J", STANDARD),
        ("R13 R1 R2", ACE_HIGH),
        ("R1-13 R1", ACE_HIGH),
        ("R1-13 J", FULL),
    ],
)
def test_not_sets(text, rules):
    assert is_set(text, rules=rules) is False
    with pytest.raises(ValueError, match="not a run or a group"):
        in_reading_order(parse_tiles(text, rules), rules)


@pytest.mark.parametrize(("text", "cause"), [("R5 R5 R5", "copies of R5"), ("R5 X5", "'X5'")])
def test_is_set_refuses_tiles_that_are_not_in_the_box(text, cause):
    with pytest.raises(ValueError, match=cause):
        is_set(text)


def plain_readings(tiles, rules):
    """Try every tile in every joker's place; yield (value, is a run) for each set that makes."""
    box = [Tile(c, n) for c in range(rules.colors) for n in range(1, rules.values + 1)]
    real = [tile for tile in tiles if not tile.is_joker]
    line = list(range(1, rules.values + 1))
    line += {"none": [], "ace_high": [1], "full": line}[rules.wrap]
    size = len(tiles)
    for fill in itertools.combinations(box, size - len(real)):
        whole = real + list(fill)
        numbers = sorted(tile.number for tile in whole)
        colors = {tile.color for tile in whole}
        if size < 3 or len(set(whole)) < size:
            continue
        if len(set(numbers)) == 1:
            yield sum(numbers), False
        if len(colors) == 1 and any(
            sorted(line[i : i + size]) == numbers for i in range(len(line))
        ):
            yield sum(numbers), True


@pytest.mark.slow
@pytest.mark.parametrize("wrap", ["none", "ace_high", "full"])
def test_every_small_hand_agrees_with_brute_force(wrap):
    rules = Rules(colors=3, values=5, wrap=wrap, rack_size=1)
    box = [Tile(c, n) for c in range(3) for n in range(1, 6)] + [JOKER]
    shuffler = random.Random(1)
    sets = 0
    for size in range(2, 5):
        for hand in itertools.combinations_with_replacement(box, size):
            hand = shuffler.sample(hand, size)
            readings = list(plain_readings(hand, rules))
            assert set_value(hand, rules) == max((value for value, _ in readings), default=None)
            assert is_run(hand, rules) == any(run for _, run in readings)
            if readings:
                sets += 1
                ordered = in_reading_order(hand, rules)
                assert sorted(ordered) == sorted(hand)
                assert reads_in_order(ordered, rules)
    assert sets > 100
