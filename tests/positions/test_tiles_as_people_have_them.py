"""Tiles in the forms that public solvers, tests and guides use, and boxes of other colours."""

import enum
import json
import pickle
import random
import re

import numpy as np
import pandas as pd
import pytest

import rummisim as rs
from rummisim.positions.notation import box, opening_value, parse_table, parse_tiles

STANDARD, SABRA, GREEN = rs.Rules(), rs.Rules.preset("sabra"), rs.Rules(palette="RBKG")
PAIRS = [("red", 13), ("blue", 13), ("black", 13)]
RECORDS = [{"color": color, "number": number} for color, number in PAIRS]
Color = enum.Enum("Color", "RED BLUE BLACK")

SPELLINGS = {
    "R13 B13 K13": [
        PAIRS,
        [(number, color) for color, number in PAIRS],
        [[color.upper(), str(number)] for color, number in PAIRS],
        [(Color[color.upper()], np.int8(number)) for color, number in PAIRS],
        RECORDS,
        [{"id": 7, "Colour": color, "value": 13.0, "isJoker": False} for color, _ in PAIRS],
        pd.DataFrame(RECORDS),
        *(json.dumps(value, indent=indent) for value in (PAIRS, RECORDS) for indent in (None, 2)),
        *map(repr, (PAIRS, RECORDS)),
    ],
    "R9 B9 K9": [
        *("9 red - 9 blue - 9 black", "red 9 – blue 9 – black 9", "R9-B9-K9", "9r - 9b - 9k"),
        *("9 r b k", "r b k 9", "9rbk", "9 red blue black", "9(r,b,k)", "(r, b, k) 9"),
    ],
    "R4": ["#4 red", "red #4", ("red", 4), {"color": "r", "number": "4"}, "('red', 4)"],
    "R3 R4 R5": ["(3,4,5)r", "r(3,4,5)", "[3, 4, 5] red", "red (3-5)", "3 red - 4 red - 5 red"],
    "R3 R4 B6 B7": ["(3,4)r (6,7)b", "r(3,4) b(6,7)", "(3 4) red (6 7) blue", "red 3 - 4 blue 6 7"],
    "R3 J R5": ["(3,w,5)r", "3 red - joker - 5 red", "R3 wild R5", "R3 W R5", "R3 wild card R5"],
    "J": [("joker", 0), ("J", None), ("red", "joker"), {"joker": True}, '{"color": "joker"}'],
    "J J": [["J", "J"], ("joker", "wild")],
    "R7 B7 K7 O7": [
        "7 rouge 7 bleu 7 noir 7 jaune",
        "rote 7, blaue 7, schwarze 7, gelbe 7",
        "rood 7 blauw 7 zwart 7 oranje 7",
        "7 rojo 7 azul 7 negro 7 amarillo",
        "7 rosso 7 blu 7 nero 7 arancione",
        "7 vermelho 7 azul 7 preto 7 laranja",
        "7 czerwony 7 niebieski 7 czarny 7 ŻÓŁTY",
        "7 KIRMIZI 7 MAVİ 7 siyah 7 sarı",
    ],
}
CASES = [(typed, meant) for meant, ways in SPELLINGS.items() for typed in ways]


@pytest.mark.parametrize(("typed", "meant"), CASES, ids=range(len(CASES)))
def test_a_spelling_reads_the_same_as_a_rack_and_as_a_set(typed, meant):
    assert str(parse_tiles(typed, STANDARD)) == meant
    if rs.is_set(meant):
        assert str(parse_table(typed, STANDARD)) == meant


def test_a_table_of_pairs_or_records_keeps_its_sets():
    sets = [[("red", n) for n in (1, 2, 3)], [("red", n) for n in (4, 5, 6)], RECORDS]
    for typed in (sets, json.dumps(sets, indent=1), repr(sets)):
        assert str(parse_table(typed, SABRA)) == "R1 R2 R3, R4 R5 R6, R13 B13 K13"


def test_cards_come_as_pairs_too():
    typed = [("Q", "hearts"), ("hearts", "J"), {"suit": "♠", "rank": "K"}, ("joker", 0)]
    assert str(parse_tiles(typed, rs.Rules(cards=True))) == "QH JH KS Joker"
    assert str(parse_tiles("KH - KS - KD, Q ♥ ♠", rs.Rules(cards=True))) == "KH KS KD QH QS"
    with pytest.raises(ValueError, match="has no number"):
        parse_tiles("3 red diamonds", rs.Rules(cards=True))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ([(0, 13)], "programs number the colours differently"),
        ([{"color": 1, "number": 13}], "programs number the colours differently"),
        ([{"color": "red"}], "is not a tile"),
        ([{"color": "red", "number": 1, "value": 30}], "two different values"),
        ([("red", 14)], "numbers are 1 to 13"),
        ([("red", 1.5)], "unknown tile"),
        ([("red", -1)], "unknown tile"),
        ('[{"color": "red", "number": 13}', "JSON"),
        ("[" * 3000 + '"x"' + "]" * 3000, "must be text|unknown tile"),
        ("3 4 red blue", "several colours"),
        ("5bk", "unknown tile"),
        ("3 yellow orange", "has no number"),
        ("R1-R5 - B1-B5", "two colours"),
        ("R9-J", "unknown tile"),
        ("B4 G4 R4", "palette='RBKG'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_read_says_why(typed, cause):
    with pytest.raises(ValueError, match=cause):
        parse_tiles(typed, STANDARD)


@pytest.mark.parametrize(
    "typed",
    [
        "(R1 R2 R3 R4\nR5 J R7)",
        "[R1, R2, R3, R4,\r\n R5, J, R7]",
        "(R1-\n4 red\n5 J R7)",
        "(R1 R2 R3 R4,\nR5 J R7) ()",
    ],
)
def test_brackets_hold_one_set_however_the_line_wraps(typed):
    assert str(parse_table(typed, SABRA)) == "R1 R2 R3 R4 R5 J=R6 R7"


@pytest.mark.slow
def test_a_wrapped_set_stays_locked():
    assert not rs.solve("K1 B1", table="(R1 R2 R3 R4\nR5 J R7)", rules="sabra")


def test_brackets_round_a_whole_table_may_hold_a_set_on_each_line():
    assert len(parse_table("[\nR1 R2 R3\nB1 B2 B3\n]", SABRA)) == 2
    with pytest.raises(ValueError, match="not a run"):
        parse_table("(R1 R2 R3\nB1 B2 B3) (K1-3)", SABRA)


@pytest.mark.parametrize(
    "typed",
    ["k1,k2,k3,r7,o7,b7", "r7 k1 o7 k3 b7 k2", "k1\nk2\nk3\nr7\no7\nb7", ["k1-3", "r7 o7 b7"]],
)
def test_loose_tiles_are_sorted_into_sets(typed):
    assert {*map(frozenset, parse_table(typed, STANDARD))} == {
        frozenset(parse_tiles(tiles, STANDARD)) for tiles in ("K1-3", "R7 B7 O7")
    }


def test_a_shuffled_table_gives_as_good_a_play():
    replay, chooser = rs.simulate(1, seed=3, threads=1).replay(0), random.Random(1)
    for turn in replay.turns:
        loose = chooser.sample(turn.table.tiles, len(turn.table.tiles))
        ours, theirs = (rs.solve(replay.pool[-9:], table=each) for each in (loose, turn.table))
        assert (len(ours.tiles), ours.points) == (len(theirs.tiles), theirs.points)


@pytest.mark.parametrize(
    ("typed", "rules", "cause"),
    [
        ("k1,k2,k3,r7,o7,b7,b9", STANDARD, "B9 would be left over"),
        ("k1,k2,J,r7,o7,b7", SABRA, "matters how the table lies"),
        ("k1,k2,k3,r7,o7,b7", rs.Rules(max_disturbed=1), "matters how the table lies"),
        ("k1,k2,k3,r7,o7,b7", rs.Rules.preset("french"), "put commas"),
        ("K1 K2 K3 R7, O7 B7 R1-3", STANDARD, "K1 K2 K3 R7 on the table is not"),
        ("k1,k1,k1,k2,k3", STANDARD, "too many copies"),
    ],
)
def test_loose_tiles_are_refused_where_they_cannot_do(typed, rules, cause):
    with pytest.raises(ValueError, match=cause):
        parse_table(typed, rules)


@pytest.mark.parametrize(
    ("sets", "rules", "value"),
    [
        ("R12 R13 J", "standard", 36),
        ("J J J", "standard", 39),
        (PAIRS, "standard", 39),
        ("R5 J J", "sabra", 18),
        ("J=R3 R4 R5", "sabra", 12),
        ("R2 R3 M R3 R2, B2 D B5", "twist", 24),
        ("{R5 R6 R7 / . B6 . / . K6 .}", "french", 30),
        ("KH * *", "vatikan", 36),
    ],
)
def test_opening_values(sets, rules, value):
    assert opening_value(sets, rules=rules) == value


def test_what_is_no_set_has_no_opening_value():
    with pytest.raises(ValueError, match=r"^R3 J R8 is not a run or a group"):
        opening_value("R3 J R8")


@pytest.mark.parametrize("value", [5, None, [1, 2], ["R5"], "R5", b"R5", [[rs.JOKER]]])
def test_tiles_and_tables_hold_only_tiles(value):
    with pytest.raises(ValueError, match="holds"):
        rs.Tiles(value)
    with pytest.raises(ValueError, match="holds"):
        rs.Table([value])


def test_a_palette_changes_how_tiles_are_typed_and_shown():
    move = rs.solve(["4 grün", rs.Tile(3, 9)], table="B4 K4 R4, G6-8", rules=GREEN)
    assert (str(move.tiles), repr(move.tiles[0]), move.tiles[0]) == ("G4 G9", "G4", rs.Tile(3, 4))
    assert "green 4" in move._repr_html_() and "orange" not in move._repr_html_()
    assert str(pickle.loads(pickle.dumps(move.table))) == str(move.table)
    assert str(parse_table("G4 J G6", GREEN.replace(joker_rule="locked"))) == "G4 J=G5 G6"
    assert {str(tile)[0] for tile in box(GREEN)} == set("RBKGJ")
    with pytest.raises(
        ValueError, match="no O4 in these rules, which have red, blue, black, green"
    ):
        parse_tiles("O4", GREEN)


@pytest.mark.parametrize("preset", ["standard", pytest.param("okey101", marks=pytest.mark.slow)])
def test_a_palette_changes_nothing_else(preset):
    plain, other = (
        str(
            rs.simulate(
                1, rules=rs.Rules.preset(preset, palette=palette), seed=1, threads=1
            ).replay(0)
        )
        for palette in (None, "GPRB")
    )
    letters = dict(zip("RBKO", "GPRB", strict=True))
    repainted = re.sub(r"\b[RBKO](?=\d)", lambda found: letters[found[0]], plain)
    assert repainted.splitlines()[1:] == other.splitlines()[1:]


OKEY, CARDS = rs.Rules.preset("okey"), rs.Rules(cards=True)
YELLOW = {"color": "yellow", "value": 13}


@pytest.mark.parametrize(
    ("typed", "rules", "meant"),
    [
        ("(13 red) (0 joker) (joker, 0)", STANDARD, "R13 J J"),
        ("rbk4, obk 5", STANDARD, "R4 B4 K4 O5 B5 K5"),
        ("a red 5, an orange 6 and a joker", STANDARD, "R5 O6 J"),
        ("R1 - R3, R4 - R6", STANDARD, "R1 R2 R3 R4 R5 R6"),
        ("R6 R10 - R12 B3 J", STANDARD, "R6 R10 R11 R12 B3 J"),
        ("K10 R10 - 12", STANDARD, "K10 R10 R11 R12"),
        ("K3 B3 R3-5 K5 B5", STANDARD, "K3 B3 R3 R4 R5 K5 B5"),
        ("7 de cœur, dame de pique, as de trèfle", CARDS, "7H QS AC"),
        ("Herz 2 3 As, Kreuz König", CARDS, "2H 3H AH KC"),
        ("maça 5, harten 6, 7 di quadri, 8 de tréboles", CARDS, "5S 6H 7D 8C"),
        ([YELLOW | {"isFakeOkey": True, "isOkey": False}], OKEY, "F"),
        (
            [YELLOW | {"is_false_joker": 1, "joker": True}, YELLOW | {"type": "FAKE_OKEY"}],
            OKEY,
            "F F",
        ),
        ([YELLOW | {"isOkey": True}, YELLOW | {"isOkey": False, "type": "number"}], OKEY, "J O13"),
        (
            [YELLOW | {"type": "joker"}, {"kind": "Wild"}, YELLOW | {"joker": "yes"}],
            STANDARD,
            "J J J",
        ),
        ([{"joker": True, "jokerType": "mirror"}], rs.Rules.preset("twist"), "M"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_nothing_is_added_or_dropped(typed, rules, meant):
    assert str(parse_tiles(typed, rules)) == meant


@pytest.mark.parametrize(
    "joker", ["J(K9)", "J (black 9)", "joker[9]", "J(=K9)", "J:K9", "*(as 9k)"]
)
def test_a_tile_in_brackets_declares_the_joker_before_it(joker):
    assert str(parse_table(f"R9 B9 {joker}, R1-3", SABRA)) == "R9 B9 J=9, R1 R2 R3"
    with pytest.raises(ValueError, match="can be declared"):
        parse_tiles(f"R9 B9 {joker}", STANDARD)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *(
            (typed, "a range or part two sets")
            for typed in (
                *("R1 R2 R3 - R7 R8 R9", "R1,R2,R3 – R7,R8,R9", "red 1 2 3 - 7 8 9"),
                *("1r 2r 3r - 7r 8r 9r", "R1R2R3-R7R8R9", "K5 O5 R5 - R7 J R9", "K9 R3 - R7 R8 R9"),
                *("R2 R1 R3 - R9 R7 R8", "(R1 R2 R3\n- R7 R8 R9)", "R1 J R3 - R4 R5 R6"),
            )
        ),
        ("R9 B9 K9(J)", "one tile or two"),
        ([YELLOW | {"actsAsJoker": True}], "cannot tell what 'actsasjoker' says"),
        ([YELLOW | {"joker": "R6"}], "cannot tell"),
        ([YELLOW | {"type": "super joker"}], "cannot tell"),
        ([YELLOW | {"isOkey": True, "isFakeOkey": True}], "two different jokers"),
        ([YELLOW | {"count": 2}], "has a count"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_has_two_readings_is_refused(typed, cause):
    with pytest.raises(ValueError, match=cause):
        parse_table(typed, STANDARD)
