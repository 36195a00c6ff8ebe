"""The judge of the tables that users' bots hand in."""

import random
from collections import Counter
from itertools import chain, combinations_with_replacement, islice, product

import pytest

import rummisim as rs
from rummisim.games.rummikub.legality import check_play, disturbed
from rummisim.positions.notation import box, parse_table
from tests.oracle import restricted

RULES = {
    "free": rs.Rules(),
    "replace": rs.Rules(joker_rule="replace"),
    "rack_only": rs.Rules(joker_rule="rack_only"),
    "locked": rs.Rules(joker_rule="locked"),
    "both": rs.Rules(joker_rule="rack_only", joker_both_colors=True),
}
NEW_SET = rs.Rules(joker_rule="new_set")
FRENCH, TWIST = rs.Rules.preset("french"), rs.Rules.preset("twist")
FIXED = FRENCH.replace(french_rearrange=False)


def fault(before, after, rules, *, opened=True):
    old, new = parse_table(before, rules), parse_table(after, rules)
    assert Counter(old.tiles) < Counter(new.tiles)
    played = rs.Tiles((Counter(new.tiles) - Counter(old.tiles)).elements())
    try:
        check_play(played, old, new, rules, opened=opened)
    except ValueError as error:
        return str(error)
    return "legal"


@pytest.mark.parametrize(
    ("before", "after", "allowed"),
    [
        ("R1-3 J", "R1-3 J R5", "free replace rack_only locked both"),
        ("R1-3 J", "R1-4, B1 B2 J", "free replace rack_only locked both"),
        ("R1-3 J", "R1-3, B1 B2 J", "free"),
        ("R2-3 J", "J R2-3, B1-3", "free"),
        ("R1-2 J, R3-6", "R1-3, R4-6, B1 B2 J", "free replace"),
        ("R1-3 J", "R1-3, B4 K4 J", "free replace rack_only both"),
        ("R1-3 J", "R1 B1 K1, R2 R3 J", "free replace rack_only both"),
        ("R1-3 J, R4-7", "R1-3, R5-7, R4 B4 J", "free replace"),
        ("R7 B7 J", "R7 B7 K7, O1 O2 J", "free replace rack_only locked"),
        ("R7 B7 J", "R7 B7 K7 O7, O1 O2 J", "free replace rack_only locked both"),
        ("R7 B7 J", "R7 B7 K7 J", "free replace rack_only locked both"),
        ("R7 B7 J", "R7-9, B7-9, O5 O6 J", "free replace rack_only both"),
        ("R7 B7 J", "R7-9, B7-9, B5 B6 J", "free"),
        ("R1 R2 J, R1 R2 J", "R1-3, R1-3, B1 J=B2 J", "free replace rack_only locked both"),
        ("R1 R2 J, R1 R2 J", "R1-3, R1 B1 K1, R2 B2 K2, B1 J=B2 J", "free"),
        ("R1 J=R2 J", "R1 R2 J, B1 B2 J", "free replace rack_only both"),
        ("R1 R2 J, J R5 R6", "R1 R2 J J R5-7", "free replace rack_only locked both"),
        ("R2 R3 J, J R5 R6", "R2 B2 K2, R3 B3 K3, R5-7, B4 J=4 J=4", "free"),
    ],
)
def test_joker_rules(before, after, allowed):
    faults = {name: fault(before, after, rules) for name, rules in RULES.items()}
    assert [name for name in RULES if faults[name] == "legal"] == allowed.split()


def test_a_joker_fault_says_what_is_needed():
    assert "R7 B7 J=7 needs K7 and O7" in fault("R7 B7 J", "R7 B7 K7, O1 O2 J", RULES["both"])
    assert "only be extended" in fault("R1-3 J", "R1-3, B4 K4 J", RULES["locked"])


@pytest.mark.parametrize(
    ("before", "after", "rules", "verdict"),
    [
        ("", "R9 R10 J", RULES["locked"], "legal"),
        ("", "J R9 R10", RULES["locked"], "worth 27"),
        ("", "J R9 R10", RULES["free"], "legal"),
        ("B2 B3 J", "J B2 B3, R10-12", RULES["locked"], "leave the table alone"),
        ("B2 B3 J", "J B2 B3, R10-12", RULES["free"], "legal"),
        ("", "R13 J J", rs.Rules(opening_sets="run", opening_points=37), "worth 36"),
        ("", "R13 B13 J", rs.Rules(opening_sets="run"), "must be a run"),
        ("", "R6 D R9", TWIST, "legal"),
        ("", "R13 M R13", TWIST, "worth 26"),
        ("", "R6 D R9", TWIST.replace(opening_jokers=False), "may not use a joker"),
        ("B1-3", "{R5-7 / . B6 / . K6}, B1-3", FRENCH, "legal"),
        ("", "{R5-7 / B5 / K5}", FRENCH, "worth 28"),
        ("", "{R5-7 / . B6 / . K6}", FRENCH.replace(opening_sets="single"), "single set"),
        ("", "{R13 / J / J}", FRENCH.replace(opening_sets="run"), "must be a run"),
        ("R1-3", "{R1-3 / B1 / K1}, O10-12", FRENCH, "leave the table alone"),
    ],
)
def test_openings(before, after, rules, verdict):
    assert verdict in fault(before, after, rules, opened=False)


def test_an_opening_on_the_table_still_obeys_the_joker_rule():
    sabra, play = rs.Rules.preset("sabra"), ("R1-3 J", "R1-3 J R5, B10-12")
    assert fault(*play, sabra, opened=False) == "legal"
    assert "do not include" in fault("R1-3 J", "R1-3 J R5, B1-3", sabra, opened=False)
    assert "needs R4" in fault("R1-3 J", "R1-3, B10-12 J", sabra, opened=False)


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        ("R2-4", "{. B2 / . K2 / R1-4}", "legal"),
        ("R2 B2 K2", "{R2 / B2 B3 B4 / K2}", "legal"),
        ("R2 B2 K2", "{B2 B3 B4 / R2 / K2}", "no longer lies"),
        ("R2 J J", "{R2 / J / J / B2}", "no longer lies"),
        ("R1-3, R5-7", "R1-7", "cannot be joined"),
        ("R1-3, R1-3", "R1-4, R1-3", "legal"),
        ("R1-3, R1-3", "R1-4, R1 B1 K1, R2 B2 K2, R3 B3 K3", "cannot be joined"),
    ],
)
def test_placed_tiles_never_move(before, after, verdict):
    assert verdict in fault(before, after, FIXED)
    assert fault(before, after, FRENCH) == "legal"


def test_disturbed_agrees_with_trying_every_matching():
    chooser, counts = random.Random(5), set()

    def table():
        starts = [chooser.randint(1, 4) for _ in range(chooser.randint(0, 4))]
        runs = [range(start, start + chooser.choice((3, 3, 6))) for start in starts]
        return rs.Table([rs.Tile(0, number) for number in run] for run in runs)

    def fits(old, new, homes):
        claimed = Counter(
            (home, tile) for home, tiles in zip(homes, old, strict=True) for tile in tiles
        )
        return all(n <= new[home].count(t) for (home, t), n in claimed.items() if home >= 0)

    for _ in range(120):
        old, new = table(), table()
        choices = product(range(-1, len(new)), repeat=len(old))
        fewest = min(homes.count(-1) for homes in choices if fits(old, new, homes))
        assert disturbed(old, new) == fewest
        counts.add(fewest)
    assert counts == {0, 1, 2, 3, 4}


def random_plays(rules, chooser):
    """Yield pairs of tables, the second being a random split of the first and a few more tiles."""
    faces = sorted({str(tile) for tile in box(rules)})
    hands = (hand for size in (3, 4) for hand in combinations_with_replacement(faces, size))
    sets = [way for hand in hands for way in restricted.declarations(list(hand), rules)]
    sets = [tiles for tiles in sets if restricted.plain(tiles).count("J") <= 2]
    while True:
        old = chooser.choices(sets, k=chooser.randint(1, 2))
        left, new = Counter(restricted.plain(chain(*old))), []
        while left:
            some = chooser.sample(sets, 12)
            new.append(
                max(some, key=lambda tiles: (Counter(restricted.plain(tiles)) & left).total())
            )
            left -= Counter(restricted.plain(new[-1]))
        if sum(map(len, new)) > sum(map(len, old)):
            yield old, new


def agree_with_the_referee(name, plays):
    rules = RULES.get(name, NEW_SET).replace(values=4, copies=4, jokers=8, rack_size=1)
    verdicts = Counter()
    for old, new in islice(random_plays(rules, random.Random(name)), plays):
        before, after = ([" ".join(tiles) for tiles in table] for table in (old, new))
        played = Counter(restricted.plain(chain(*new))) - Counter(restricted.plain(chain(*old)))
        legal = restricted.rearranging_fault(old, list(played.elements()), new, rules) is None
        assert (fault(before, after, rules) == "legal") == legal, (before, after)
        verdicts[legal] += 1
    return verdicts


@pytest.mark.slow
@pytest.mark.parametrize("name", ["replace", "rack_only", "locked", "new_set", "both"])
def test_random_plays_agree_with_the_referee(name):
    verdicts = agree_with_the_referee(name, 150)
    assert min(verdicts[True], verdicts[False]) >= 15
