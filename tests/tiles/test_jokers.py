"""Twist's jokers, Okey's false joker and declared jokers, as typed, valued and packed."""

import importlib
import pickle
from collections import Counter
from itertools import combinations_with_replacement, permutations, product

import numba
import numpy as np
import pytest

import rummisim as rs
from rummisim._core import tiles as core_tiles
from rummisim._core.layouts import LAYOUT
from rummisim._core.rummikub.user_bots.values import tiles_in
from rummisim.positions.bridge import conversion
from rummisim.positions.notation import box, check_supply, parse_table, parse_tiles
from rummisim.rules.sets import in_reading_order, is_run, reads_in_order, set_value
from rummisim.tiles import JOKERS, Tile

TWIST, SABRA, OKEY, VATIKAN = map(rs.Rules.preset, ("twist", "sabra", "okey", "vatikan"))


@pytest.mark.parametrize(
    ("typed", "rules", "meant"),
    [
        ("d c m j", TWIST, "D C M J"),
        ("double joker, Colour-change joker, color change, mirror", TWIST, "D C C M"),
        ("red 2 D 5", TWIST, "R2 D R5"),
        ("kırmızı 5, mavi 6, siyah 7, sarı 8", OKEY, "R5 B6 K7 O8"),
        ("KIRMIZI 5 MAVİ 6 SİYAH 7 SARI 8", OKEY, "R5 B6 K7 O8"),
        ("5 kirmizi sari6 K7", OKEY, "R5 O6 K7"),
        ("okey, sahte okey, false joker, F, sahte", OKEY, "J F F F F"),
    ],
)
def test_spellings(typed, rules, meant):
    assert str(parse_tiles(typed, rules)) == meant


@pytest.mark.parametrize(
    ("typed", "rules", "cause"),
    [
        ("D", SABRA, "no double joker.*'twist'"),
        ("mirror", VATIKAN, "no mirror joker"),
        ("F", TWIST, "no false joker.*'okey'"),
        ("K5 M5", OKEY, "Turkish initials"),
        ("5S", OKEY, "siyah"),
        ("1 okey, 5 mavi", OKEY, "a count"),
        ("D5", TWIST, "no number"),
        ("R5 J=R6", SABRA, "only a joker in a set"),
    ],
)
def test_a_wrong_joker_or_letter_is_explained(typed, rules, cause):
    with pytest.raises(ValueError, match=cause):
        parse_tiles(typed, rules)


@pytest.mark.parametrize("preset", sorted(set(rs.PRESETS) - {"dice"}))
def test_the_box_is_just_what_the_rules_allow(preset):
    rules = rs.Rules.preset(preset)
    tiles = box(rules)
    assert len(tiles) == rules.tiles and list(tiles) == sorted(tiles)
    assert conversion.unpack_bag(conversion.pack_bag(tiles), rules) == tiles
    check_supply(tiles, rules)
    for tile in set(tiles):
        with pytest.raises(ValueError, match="too many"):
            check_supply([*tiles, tile], rules)


def test_kinds_have_the_kernels_codes():
    names = ("JOKER", "DOUBLE", "COLOR_CHANGE", "MIRROR", "FALSE_JOKER")
    codes = [getattr(core_tiles, name) for name in names]
    assert [conversion.code(JOKERS[kind]) for kind in "JDCMF"] == codes
    assert " ".join(map(str, box(TWIST)[-8:] + box(OKEY)[-3:])) == "J J D D C C M M O13 F F"


# Twist


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("R2 D R5", 14),
        ("R2 R3 C B5", 14),
        ("R2 R3 M R3 R2", 10),
        ("O6 C C O9", 30),
        ("R5 M R5", 10),
        ("R5 B5 D", 20),
        ("R5 R6 C", 18),
        ("R5 B5 M D", 20),
        ("R4 D M R6 D", 30),
        ("R4 C B6 M J C R4", 30),
        ("D D J", 55),
        ("C M C", 26),
        ("R1-13 M R1-13", 182),
        ("R5 D", None),
        ("R5 B5 K5 D", None),
        ("R5 B5 C", None),
        ("R2 R3 C R5", None),
        ("R1 R2 D R4", None),
        ("R1-12 D", None),
        ("R5 C M J R5", None),
        ("R5 M B5", None),
        ("R5 M J M R5", None),
    ],
)
def test_twist_values(text, value):
    assert set_value(parse_tiles(text, TWIST), TWIST) == value
    assert rs.is_set(text, rules="twist") == (value is not None)


def every_twist_set(rules, longest):
    """Yield (tiles, value, is a run): lay every line of faces, then cover it in every way."""

    def covers(faces):
        if not faces:
            yield ()
            return
        for tile in ["C"] if faces[0] == "C" else [faces[0], "J"]:
            yield from ((tile, *rest) for rest in covers(faces[1:]))
        if len(faces) > 1 and "C" not in faces[:2]:
            yield from (("D", *rest) for rest in covers(faces[2:]))

    def runs(numbers, color):
        if not numbers:
            yield ()
            return
        yield from ((f"{color}{numbers[0]}", *rest) for rest in runs(numbers[1:], color))
        for other in set("RBK") - {color}:
            yield from (("C", *rest) for rest in runs(numbers[1:], other))

    lines = set()
    for low, high in combinations_with_replacement(range(1, rules.values + 1), 2):
        numbers = range(low, high + 1)
        lines |= {(run, sum(numbers), True) for color in "RBK" for run in runs(numbers, color)}
    for number, size in product(range(1, rules.values + 1), (1, 2, 3)):
        for colors in permutations("RBK", size):
            lines.add((tuple(f"{color}{number}" for color in colors), number * size, False))
    for faces, value, run in lines:
        sides = list(covers(faces))
        laid = [(side, value) for side in sides]
        laid += [((*one, "M", *other[::-1]), 2 * value) for one, other in product(sides, sides)]
        yield from ((tiles, worth, run) for tiles, worth in laid if 3 <= len(tiles) <= longest)


def test_twist_agrees_with_laying_out_every_set():
    rules = TWIST.replace(colors=3, values=4, rack_size=1)
    faces = {str(tile): tile for tile in box(rules)}
    best, runs, orders = Counter(), set(), set()
    for names, value, run in every_twist_set(rules, longest=5):
        hand = tuple(sorted(faces[name] for name in names))
        best[hand] = max(best[hand], value)
        runs |= {hand} if run else set()
        orders.add(names)
    some = parse_tiles("R1-4 B2 B4 K2 J D C M", rules)
    hands = [hand for size in (3, 4, 5) for hand in combinations_with_replacement(some, size)]
    for hand in hands:
        assert (set_value(hand, rules), is_run(hand, rules)) == (best.get(hand), hand in runs), hand
        assert reads_in_order(hand, rules) == (tuple(map(str, hand)) in orders), hand
        if hand in best:
            ordered = in_reading_order(hand, rules)
            assert tuple(sorted(ordered)) == hand and reads_in_order(ordered, rules)
            assert tuple(map(str, ordered)) in orders
    assert sum(hand in best for hand in hands) > 200


# Declared jokers


def test_a_declared_joker_is_still_a_joker():
    table = parse_table("R5 R6 J, K7 O7 J", SABRA)
    assert [table[0][2].declared, table[1][2].declared] == [Tile(0, 7), 7]
    assert table[0][2] == rs.JOKER and Counter(table[0] + table[1])[rs.JOKER] == 2
    assert str(table.tiles) == str(parse_tiles(table, SABRA)) == "R5 R6 J K7 O7 J"
    assert str(pickle.loads(pickle.dumps(table))) == "R5 R6 J=R7, K7 O7 J=7"


@pytest.mark.parametrize(
    "options",
    [{"kind": "X"}, {"kind": "D", "declared": 5}, {"declared": 14}, {"declared": rs.JOKER}],
)
def test_a_joker_is_checked(options):
    with pytest.raises(ValueError, match=r"kind|declared"):
        Tile(0, 0, **options)
    with pytest.raises(ValueError, match="only a joker"):
        Tile(0, 5, **options)


@pytest.mark.parametrize(
    ("typed", "rules", "meant"),
    [
        ("J R5 R6", SABRA, "J=R4 R5 R6"),
        ("R12 R13 J", SABRA, "J=R11 R12 R13"),
        ("R6 R5 j = red 4", SABRA, "J=R4 R5 R6"),
        ("R5 J=6 J", SABRA, "R5 J=R6 J=R7"),
        ("R5 J J=5", SABRA, "R5 J=5 J=5"),
        ("R5 B5 J=K5", SABRA, "R5 B5 J=5"),
        ("J J=B2 J", SABRA, None),
        ("QH KH *", VATIKAN, "QH KH Joker=AH"),
        ("JH JS joker=J", VATIKAN, "JH JS Joker=J"),
        ("R5 R6 J=R4", rs.Rules(), "J R5 R6"),
        ("R5 F=R6 okey", rs.Rules.preset("okey101"), "R5 F=R6 J=R7"),
    ],
)
def test_a_jokers_place_declares_it(typed, rules, meant):
    if meant is None:
        with pytest.raises(ValueError, match="declare it, as in"):
            parse_table(typed, rules)
        return
    table, layout = parse_table(typed, rules), np.zeros(1, LAYOUT)[0]
    assert str(table) == str(parse_table(meant, rules)) == meant
    conversion.pack_layout(layout, table)
    assert str(conversion.unpack_layout(layout, rules, before=table)) == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("R5 J J", "R5 J=R6 J=R7 or R5 J=5 J=5"),
        ("R6 R5 J", "declare it"),
        ("J=4 J=5 J=6", "declare it"),
        ("R5 R6 J=B7", "as declared"),
        ("R5 B5 J=R5", "as declared"),
        ("R5 R6 J=R14", "numbers are 1 to 13"),
        ("R5 R6 J=", "declare a joker like"),
        ("R5 R6 R7=J", "declare a joker like"),
        ("R5 J=R6-7", "declare a joker like"),
    ],
)
def test_a_doubtful_declaration_is_refused(typed, cause):
    with pytest.raises(ValueError, match=cause):
        parse_table(typed, SABRA)


def test_a_declaration_fixes_the_value_and_survives_unpacking():
    low, high = (parse_table(text, SABRA) for text in ("J R9 R10", "R9 R10 J"))
    assert [set_value(table[0], SABRA) for table in (low, high)] == [27, 30]
    layout = np.zeros(1, LAYOUT)[0]
    conversion.pack_layout(layout, low)
    assert str(conversion.unpack_layout(layout, SABRA, before=high)) == "J=R8 R9 R10"


def test_a_false_joker_needs_its_tile():
    assert rs.is_set("R5 F=R6 R7", rules="okey") and not rs.is_set("R5 F=B6 R7", rules="okey")
    with pytest.raises(ValueError, match="indicator"):
        rs.is_set("R5 F R7", rules="okey")


@pytest.mark.slow
def test_compiled_code_sees_jokers_as_python_does():
    importlib.import_module("rummisim.games.rummikub.compiled_bots")  # which teaches numba of Tile
    double = JOKERS["D"]

    def facts(tiles):
        last = tiles[-1]
        return [
            (t.color, t.number, t.is_joker, t.kind, t == rs.JOKER, t == double, t < last)
            for t in tiles
        ]

    tiles, compiled = parse_tiles("R1 O13 J D D C M", TWIST), numba.njit(facts)
    assert numba.njit(lambda bag: compiled(tiles_in(bag)))(conversion.pack_bag(tiles)) == facts(
        tiles
    )
