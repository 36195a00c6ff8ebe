"""Records as different people type them."""

import re
import unicodedata

import pytest

import rummisim as rs

PLAIN = """players: Zoë, me, Drew
rack: R1 R2 R6 R10-12 B3 B5 B9 K4 K7 K13 O7 J
Zoë draws
me plays R10-12
Drew plays K9 O9 R9, B6-8
Zoë plays K11-13, O1-3
me draws B4
Drew plays R13
Zoë draws
me plays B9 B5
"""
TYPED = [
    """Rummikub at the Millers' - the games we played
    Sunday, 3 March 2024
    ====================
    Players: Zoë, me and Drew
    Hand: red 1 2 6 10 11 12, blue 3 5 9,
          black 4 7 13, yellow 7, a joker

    Round 1
    Zoe picks up
    I open with red 10, 11, 12 (33)
    Drew opens with K9 O9 R9 (27) and B6-8 (21)
    Round 2
    ZOE lays down K11-13, O1-3 for 42 points
    I draw a blue 4
    Drew adds R13 to R10-12
    -- Round 3 --
    zoë takes a tile from the pool
    I play B9 on B6-8 and B5 on the blue run
    """,
    """title: Club night
    date: 2024-03-03
    players: Zoë me Drew
    my tiles:
      red: 1, 2, 6, 10, 11, 12
      blue: 3, 5, 9
      black: 4, 7, 13
      orange: 7
      joker
    opened: nobody
    Zoë starts

    Round 1: Zoë can't play, so draws; I put down R10 R11 R12 = 33; Drew melds 9 k o r, 6-8 blue
    Round 2: Zoë comes out with K11-13 + O1-3. I have to draw, 4 blue. Drew puts R13 on my run.
    Round 3: Zoë drew again, then I extend B6 B7 B8 with B5 and B9
    """,
    """3/3/24
    order: Zoë, me, Drew
    rack: R1 R2 R6 R10 - R12 B3 B5
    B9 K4 K7 K13 O7 J
    Moves:
    - Zoë: draws one
    - Me: plays #10 red #11 red #12 red   #33 points, at last
    - Drew: played black #9 orange #9 red #9,
        B6 B7 B8
    - Zoë: plays K11-13
        and O1-3
    - Me: picked up a tile (B4)
    - Drew: plays R13 to R10 R11 R12
        table now: R10 R11 R12 R13, K9 O9
        R9, B6-8
        K11-13, O1-3
    - Zoë: draws
    - Me: adds B5, B9 to B6, B7, B8
    """,
]
SHORT = "players: me, Ann\nsizes: 2 4\nopened: all\ntable: R3-5\nrack: K1 K2\nstarts: Ann\n"
OUT = SHORT.replace("2 4", "2 1") + "Ann plays R6"


def turns(record):
    return [
        (each.seat, str(each.drawn), str(each.played), sorted(map(sorted, each.table)))
        for each in record._entries
    ]


def last_table(text):
    return str(rs.Record.parse(text)._entries[-1].table)


@pytest.mark.parametrize("text", TYPED, ids=range(len(TYPED)))
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_record_reads_the_same_in_ordinary_words(text, form):
    record, plain = rs.Record.parse(unicodedata.normalize(form, text)), rs.Record.parse(PLAIN)
    assert (record._heading, turns(record)) == (plain._heading, turns(plain))


def test_accents_count_where_only_they_tell_two_players_apart():
    text = "players: René, Rene, me\nrack: R1-13 J\nRENÉ draws\nrene draws\n"
    assert [each.seat for each in rs.Record.parse(text)._entries] == [0, 1]


@pytest.mark.parametrize("name", ["Drew", "Hand", "Date", "Won", "Ann Marie", "Round"])
def test_a_name_may_be_an_ordinary_word(name):
    text = f"players: {name}, Bob\nme: {name}\nrack: R1-13 J\n{name}: drew K1\nBob drew"
    record = rs.Record.parse(text)
    assert (record.seat, len(record)) == (0, 2) and rs.Record.parse(str(record)) == record


def test_every_bad_line_is_reported_and_none_that_only_follows_from_one():
    text = PLAIN.replace("Zoë draws", "Zoë dreams", 1).replace("R10-12\nD", "R11-13\nD")
    text = text.replace("K9 O9 R9, B6-8", "K1-3").replace("draws B4", "draws X4")
    with pytest.raises(ValueError, match=r"^5 mistakes") as error:
        rs.Record.parse(text + "scores: 1 2")
    assert re.findall(r"line (\d+):", str(error.value)) == ["3", "4", "5", "7", "11"]


@pytest.mark.parametrize("rules", ["sabra", "joker_rule=replace"])
def test_a_declared_joker_lies_as_declared(rules):
    text = f"rules: {rules}\n{SHORT}"
    for play in ("J=R2", "J(R2)", "a joker as red 2", "J=red 2 on R3-5", "J=2"):
        assert last_table(f"{text}Ann plays {play}") == "J=R2 R3 R4 R5"
    assert "J=R1 R2" in last_table(f"{text}Ann plays J=R1 R2")
    for play in ("J=K1", "J=R2\ntable: R3-5 J", "J=R4"):
        with pytest.raises(ValueError, match="the joker cannot lie as"):
            rs.Record.parse(f"{text}Ann plays {play}")


def test_a_declared_joker_may_need_the_table_rearranged():
    text = "rules: joker_rule=replace\n" + SHORT
    assert "J=B4 B5" in last_table(text.replace("R3-5", "B5 R5 K5 O5") + "Ann plays J=B4 B6")


def test_a_set_may_be_named_although_the_solver_laid_the_table_out_otherwise():
    text = SHORT.replace("R3-5", "R3-5, B3-5, K3-5")
    record = rs.Record.parse(text + "Ann plays O5 on R5 B5 K5, O3 O4")
    assert str(record._entries[0].played) == "O3 O4 O5"


def test_a_tile_goes_on_the_set_that_is_named():
    text = SHORT.replace("R3-5", "R3-5, K6 B6 O6")
    assert last_table(text + "Ann adds R6 to the 6s") == "R3 R4 R5, K6 B6 O6 R6"
    assert last_table(text + "Ann adds R6 to R3 R4 R5") == "R3 R4 R5 R6, K6 B6 O6"
    assert (
        len(rs.Record.parse(text + "Ann plays R6, #9 red #9 blue #9 black")._entries[0].played) == 4
    )
    assert last_table(text + "Ann plays B1 to B3").endswith("B1 B2 B3")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SHORT + "Ann plays R6 on B3-5", "line 7: the table has no set like 'B3-5'"),
        (SHORT + "Ann adds R2 to B3 B4 B5", "no set like"),
        (SHORT + "Ann plays K9 on R3-5", "K9 does not go on R3 R4 R5"),
        (SHORT + "Ann adds R6 to the blue run", "R6 does not go on the blue run"),
        (SHORT + "Ann plays R6\n\n7", "line 9: cannot read"),
        (SHORT + "Ann plays R6 (36)", "do not add up to 36"),
        (SHORT + "Ann plays R6 and goes out", "not empty, but holds 3"),
        (SHORT + "Ann plays R6 and grins", "unknown tile 'GRINS'"),
        (SHORT + "Ann plays R6 #9 red #9 bleux", "unknown tile"),
        (SHORT + "Ann plays R6\nwhat a move", "line 8: cannot read"),
        (SHORT + "Ann plays R6\nplays R7", "line 8: cannot read"),
        (SHORT.replace("R3-5", "R1 R2 R3 - R7 R8 R9"), "line 4: .* a range or part two sets"),
        ("Sabra night\n" + SHORT, "line 1: if this names the rules"),
        ("R1 R2 R3\n" + SHORT, "line 1: cannot read"),
        (SHORT + "jokers: 4", "line 7: unknown field"),
        (OUT + "\nscores: -40, 40", "line 8: .* me would score -3"),
        (OUT + "\nscores: 3, -3", "would score -3"),
        (OUT + "\nscores: Ann 3, Ann -3", "scores needs 2"),
    ],
    ids=lambda value: value[-20:],
)
def test_nothing_that_is_not_understood_is_dropped(text, message):
    with pytest.raises(ValueError, match=message):
        rs.Record.parse(text)


@pytest.mark.parametrize(
    "ending",
    [
        " and goes out\nscores: -3, 3",
        " and wins!\nFinal scores: Ann +3, me −3",
        "\nAnn goes out\nAnn wins\nscore:\n  Ann: 3\n  me: -3",
        " (6)\nscores: ann 3 I -3",
    ],
)
def test_endings(ending):
    record = rs.Record.parse(OUT + ending)
    assert (record.winner, record.scores) == (1, (-3, 3))


def test_scores_name_the_winner_of_a_blocked_game():
    text = "players: me, Ann\nsizes: 2 2\npool: 0\nrack: K5 K9\nme passes\nAnn passes\n"
    assert rs.Record.parse(text).winner is None
    for rules, scores in (("difference", "-4 4"), ("full", "-14 14")):
        assert (
            rs.Record.parse(f"rules: blocked_scoring={rules}\n{text}scores: {scores}").winner == 1
        )
    with pytest.raises(ValueError, match="do not fit"):
        rs.Record.parse(text + "scores: -40 40")


def test_rules_may_be_a_file_beside_the_record(tmp_path):
    (tmp_path / "house rules.toml").write_text("jokers = 4")
    (tmp_path / "game.txt").write_text(f"rules: house rules.toml, wrap=full\n{SHORT}")
    assert rs.Record.read(tmp_path / "game.txt").rules == rs.Rules(players=2, jokers=4, wrap="full")


def test_a_bad_byte_is_named(tmp_path):
    path = tmp_path / "game.txt"
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        path.write_text(PLAIN, encoding)
        assert rs.Record.read(path).names[0] == "Zoë"
    path.write_bytes(PLAIN.encode().replace(b"me draws", b"me\xa0draws"))
    with pytest.raises(ValueError, match="not UTF-8 text: line 7 has the byte 0xA0"):
        rs.Record.read(path)
