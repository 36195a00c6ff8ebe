import itertools
import pickle
import random
from collections import Counter

import pytest

from rummisim.positions.bridge.conversion import TILE_OF_CODE
from rummisim.positions.notation import check_supply, parse_table, parse_tiles
from rummisim.positions.notation.lexicon import lexicon_of
from rummisim.rules import Rules
from rummisim.tiles import JOKER, Table, Tile, Tiles, code_of

STANDARD = Rules()
CARDS = Rules(cards=True)
R3, R4, R5 = (Tile(0, number) for number in (3, 4, 5))

TILE_SPELLINGS = {
    "": [None, "", " \n", [], "[]"],
    "R5": ["r5", "5R", "red 5", "5 RED", "R05", "red5", "R 5", "Ｒ５", "\ufeffR5.", "red five", R5],
    "O5 O5 O5": ["Y5 yellow 5 o5"],
    "J J J J J": ["j Joker * 🃏🃏"],
    "R3 R4 R5": [
        *("R3-5", "R3–5", "R3-R5", "3R-5R", "red 3-5", "3-5R", "3-5 red", "R3 - 5", "R3..5"),
        *("red 3 to 5", "R3-4-5", "red 3 4 5", "3 4 5 red", "R3 4 5", "red: 3, 4, 5", "R3R4R5"),
        *("3, 4 and 5 red", "['R3', 'R4', 'R5']", "“R3”;\u00a0R4\r\nR5", "R3\tR4，R5", "3r4r5r"),
        [R3, "r4-5"],
        Table([[R3, R4], [R5]]),
    ],
    "R3 R4 B5": ["red 3 4 blue 5", "3 4 red 5 blue", "red 3, 4, blue 5", "R3 4R 5 blue"],
    "R3 J R5": ["red 3 J 5", "3 joker 5 red", "R3 * 5"],
    "R1 J": ["red 1 joker"],
    "B5 K5 K13": ["B5 K5 black 13", "blue 5 K 5 13k"],
}
CARD_SPELLINGS = {
    "QH": ["qh", "Q♥", "♥Q", "Q♡", "Q♥\ufe0f", "queen of hearts", "Q of hearts", "R12", "12H"],
    "10S": ["10♠", "♠10", "TS", "ten of spades", "K10", "10K"],
    "KS 5S KH": ["KS K5 HK", "K ♠ 5 ♠ K ♥"],
    "AS AC AD": ["as ac ad", "A♠A♣A♦", "K1 B1 O1"],
    "JH": ["J♥", "J ♥", "♥ J", "jack of hearts", "J of hearts"],
    "AH 2H 3H": ["A 2 3 of hearts", "♥ A 2 3", "A ♥ 2 ♥ 3 ♥", "♥A 2 3"],
    "JH Joker": ["JH J", "J ♥, J", "jh *"],
    "10H JH QH": ["10-QH", "♥10-Q", "10♥-Q♥", "hearts 10 jack queen", "10 ♥ J ♥ Q ♥"],
}


def cases(spellings):
    return [(typed, meant) for meant, ways in spellings.items() for typed in ways]


@pytest.mark.parametrize(("typed", "meant"), cases(TILE_SPELLINGS))
def test_tile_spellings(typed, meant):
    assert str(parse_tiles(typed, STANDARD)) == meant


@pytest.mark.parametrize(("typed", "meant"), cases(CARD_SPELLINGS))
def test_card_spellings(typed, meant):
    assert str(parse_tiles(typed, CARDS)) == meant


TILE_ERRORS = {
    "ambiguous": ["5 red 6", "red 3, 4, 5 blue", "R3 4 5B", "R3-5-7", "R3-3", "red 5, 1 joker"],
    "unknown tile": ["X5", "R1²", "R5.5", "R-5", "R3-", "J2", "R" + "9" * 5000, "1: 5R"],
    "a count": ["1 joker, 5 red", "5 red 1 joker 6 blue", "R5 one joker"],
    "no colour": ["5", "1) 5R 6R", "R5 (2)", "3R 4 B5"],
    "not a zero": ["R3 05"],
    "no number": ["red", "red 5 blue"],
    "numbers are 1 to 13": ["R0", "R14", "R345", "R10-14"],
    "no G5": ["G5", "green 5", Tile(4, 5)],
    "two colours": ["R3-B5"],
    "low to high": ["R12-1", "R7-3"],
    "blue or black": ["BL5"],
    "each joker": ["2 jokers"],
    "card preset": ["QH", "10♠", "JH", "KS", "queen of hearts"],
    "must be text": [5, [5], b"R5", Counter([R5]), [[[R5]]]],
    "too long": ["R5 " * 10**5, itertools.repeat(R5), [["R5"] * 5000] * 5000],
}
CARD_ERRORS = {
    "a jack or a joker": ["♥ 10 J Q", "10 J Q of hearts", "♥10 J Q", "J ♥ 5", "hearts 9, 10, J"],
    "a count": ["a queen of hearts", "a 5♥", "a joker, 5♥"],
    "needs a suit": ["red queen", "RK", "KK", "R3 K 5"],
    "unknown tile": ["kings", "aces", "K5S"],
    "no colour or suit": ["K", "K 5"],
}


@pytest.mark.parametrize(
    ("typed", "cause", "rules"),
    [(*case, STANDARD) for case in cases(TILE_ERRORS)]
    + [(*case, CARDS) for case in cases(CARD_ERRORS)],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_errors_name_their_cause_briefly(typed, cause, rules):
    with pytest.raises(ValueError, match=cause) as error:
        parse_tiles(typed, rules)
    assert len(str(error.value)) < 200


def test_ranges_wrap_only_as_far_as_the_rules_allow():
    assert str(parse_tiles("Q-AH", Rules.preset("machiavelli"))) == "QH KH AH"
    assert str(parse_tiles("R13-2", Rules(wrap="full"))) == "R13 R1 R2"
    with pytest.raises(ValueError, match="ace_high"):
        parse_tiles("R13-2", Rules(wrap="ace_high"))


@pytest.mark.parametrize(
    "typed",
    [
        "R3-5, K7 O7 R7",
        "R3 R4 R5\nK7 O7 R7\n",
        "R3, R4, R5; K7, O7, R7",
        "[['R3', 'R4', 'R5'], ['K7', 'O7', 'R7']]",
        "(R5 R4 R3) (K7 O7 R7)",
        '"R3 R4 R5" "K7 O7 R7"',
        "red 3 4 5 | black 7 yellow 7 red 7",
        ["R3-5", "K7, O7, R7"],
        ["R3-5, K7 O7 R7"],
        [[R3, R4, R5], [], ["K7", "O7", "R7"]],
    ],
)
def test_table_spellings(typed):
    assert str(parse_table(typed, STANDARD)) == "R3 R4 R5, K7 O7 R7"


def test_a_table_keeps_jokers_where_they_read_properly():
    assert str(parse_table("J R5 R6, R12 R13 J", STANDARD)) == "J R5 R6, J R12 R13"


def test_tables_of_no_set_and_of_one():
    assert parse_table(None, STANDARD) == parse_table("", STANDARD) == ()
    assert parse_table([R3, R4, R5], STANDARD) == ((R3, R4, R5),)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("B1-3, R3 J R8", "^R3 J R8 on the table is not a run or a group$"),
        ("R3-5 K7 O7 R7, B1-3", "put commas"),
        ("R1-3, R4", "^R4 .* needs 3 tiles"),
        ("R12 R13 R1", "wrap='none'"),
    ],
)
def test_a_bad_set_is_named(typed, cause):
    with pytest.raises(ValueError, match=cause):
        parse_table(typed, STANDARD)


def test_supply():
    check_supply([R5, R5, JOKER, JOKER], STANDARD)
    with pytest.raises(ValueError, match="copies of R5: got 3, but these rules have 2"):
        check_supply([R5] * 3, STANDARD)
    with pytest.raises(ValueError, match=r"too many jokers.*JH"):
        check_supply([JOKER], Rules.preset("machiavelli"))
    with pytest.raises(ValueError, match="no R5"):
        check_supply([R5], Rules(values=4, rack_size=1))


@pytest.mark.parametrize("rules", [Rules(colors=6), CARDS])
def test_text_and_pickles_round_trip(rules):
    rows = [[Tile(c, n) for n in range(1, 14)] for c in range(rules.colors)]
    table = Table([*rows, [R3, JOKER, R5]], cards=rules.cards)
    assert parse_table(str(table), rules) == table
    assert parse_tiles(str(table.tiles), rules) == table.tiles
    for value in (table, table.tiles):
        copy = pickle.loads(pickle.dumps(value))
        assert (copy, repr(copy)) == (value, repr(value))


@pytest.mark.slow
@pytest.mark.parametrize("rules", [STANDARD, CARDS])
def test_jumbled_text_is_read_or_refused_with_its_own_message(rules):
    bits = [*"RBKOJQATHSCD♥*-,;    013", "12", "red", "black", "hearts", "jack", "joker", "to"]
    chooser = random.Random(2)
    read = 0
    for _ in range(10_000):
        text = "".join(chooser.choices(bits, k=chooser.randint(1, 6)))
        try:
            tiles = parse_tiles(text, rules)
        except ValueError as error:
            assert "invalid literal" not in str(error)
        else:
            read += bool(tiles)
            assert parse_tiles(str(tiles), rules) == tiles
    assert read > 100


def test_tiles_are_checked_ordered_values():
    assert sorted([JOKER, Tile(1, 1), R5, R3]) == [R3, R5, Tile(1, 1), JOKER]
    assert len({R5, Tile(0, 5)}) == 1
    with pytest.raises(AttributeError):
        R5.number = 6
    for color, number in [(6, 1), (0, 14), (-1, 1), (1, 0), ("R", 5)]:
        with pytest.raises(ValueError, match=r"color|number"):
            Tile(color, number)
    with pytest.raises(ValueError, match="not text"):
        Tiles("R5")


@pytest.mark.parametrize("rules", ["standard", "cards", "sabra", "twist", "okey101"])
def test_the_usual_names_read_as_the_grammar_reads_them(rules):
    rules, chooser = Rules.preset(rules), random.Random(5)
    words = list(lexicon_of(rules).words)
    runs = [word for word in words if "-" in word]

    def outcome(parse, text):
        try:
            return repr(parse(text, rules))
        except ValueError as error:
            return str(error)

    for _ in range(400):
        pool = chooser.choice([words, words[:6] + words[-3:], runs or words])
        pieces = (chooser.choices(pool, k=chooser.choice([0, 1, 1, 3])) for _ in range(2))
        text = ", ".join(map(" ".join, pieces))
        # A tab sends the same text through the grammar.
        assert outcome(parse_tiles, text) == outcome(parse_tiles, text + "\t")
        assert outcome(parse_table, text) == outcome(parse_table, text + "\t")


def test_a_remembered_set_does_not_excuse_a_wrong_declaration():
    parse_table(Table([[R3, R4, JOKER]]), STANDARD)
    with pytest.raises(ValueError, match="as declared"):
        parse_table(Table([[R3, R4, Tile(0, 0, declared=Tile(1, 5))]]), STANDARD)


def test_tiles_have_the_codes_that_kernels_use():
    assert all(code_of(tile) == code for code, tile in TILE_OF_CODE.items())
    assert code_of(pickle.loads(pickle.dumps(R5))) == code_of(R5)
