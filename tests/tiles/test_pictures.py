from types import SimpleNamespace
from xml.etree import ElementTree

from rummisim.notation import parse_table, parse_tiles
from rummisim.pictures import move_html, replay_html, table_html, tiles_html
from rummisim.rules import Rules
from rummisim.tiles import Table, Tiles

RULES = Rules(colors=6)


def tiles(text):
    return parse_tiles(text, RULES)


def table(text):
    return parse_table(text, RULES)


def turn(
    number, *, played="", drawn="", rack="K1", sets="", river="", taken="", put="", failed=False
):
    return SimpleNamespace(
        number=number,
        seat=(number - 1) % 2,
        played=tiles(played),
        drawn=tiles(drawn),
        rack=tiles(rack),
        table=table(sets),
        pool=9,
        failed=failed,
        river=tiles(river),
        taken=tiles(taken),
        discarded=tiles(put),
    )


def tree(html):
    """Parse strictly, so that an unclosed tag fails."""
    return ElementTree.fromstring(html.replace("<details open>", '<details open="">'))


def texts(element, tag):
    return ["".join(found.itertext()).replace("\ufe0e", "") for found in element.iter(tag)]


def test_tiles_are_readable_without_colour_or_style():
    picture = tree(tiles("R1 B2 K3 O4 G5 P13 J")._repr_html_())
    assert texts(picture, "kbd") == ["R1", "B2", "K3", "O4", "G5", "P13", "J"]
    label = picture.find("div[@role='img']").get("aria-label")
    assert label == "red 1, blue 2, black 3, orange 4, green 5, purple 13, joker"


def test_cards_show_rank_and_suit():
    html = parse_table("10S JS *, AH AC AD", Rules(cards=True))._repr_html_()
    assert texts(tree(html), "kbd") == ["10♠", "J♠", "★Joker", "A♥", "A♣", "A♦"]
    assert "10 of spades, jack of spades, joker" in html


def test_highlight_is_a_multiset():
    html = tiles_html(tiles("R5 R5 J J"), highlight=tiles("R5 J J"))
    assert texts(tree(html), "kbd") == ["R5+", "R5", "J+", "J+"]


def test_a_new_set_is_marked_rather_than_a_twin_of_its_tile():
    html = table_html(table("R5-7, R7 B7 K7"), highlight=tiles("R7 B7 K7"))
    assert texts(tree(html), "kbd") == ["R5", "R6", "R7", "R7+", "B7+", "K7+"]


def test_a_replay_marks_no_tile_in_an_unchanged_set():
    turns = [turn(1, sets="R4-6, R1-3"), turn(2, played="R4", sets="R4-6, R1-4")]
    last = tree(replay_html("", [], turns)).findall("details")[-1]
    assert texts(last, "kbd") == ["R4", "R5", "R6", "R1", "R2", "R3", "R4+", "K1"]


def test_a_replay_sums_up_each_turn():
    turns = [turn(1, drawn="K1"), turn(2), turn(3, played="R1-3", rack="", sets="R1-3")]
    assert texts(tree(replay_html("Game", [tiles("R1-3")], turns)), "summary") == [
        "The deal",
        "1. Seat 0 draws K1 · holds 1 · pool 9",
        "2. Seat 1 passes · holds 1 · pool 9",
        "3. Seat 0 plays R1 R2 R3 · goes out · pool 9",
    ]


def test_titles_stay_text():
    title = '<script>alert("&")</script>'
    for html in (move_html(Tiles(), Table(), Tiles(), title=title), replay_html(title, [], [])):
        assert texts(tree(html), "b") == [title]
        assert "<script" not in html


def test_a_replay_with_a_crowded_table_stays_small():
    sets = ", ".join(f"{color}{span}" for color in "RBKO" for span in ("1-3", "4-8", "9-13"))
    turns = [turn(number, played="R1-3", rack="G1-13", sets=sets) for number in range(1, 36)]
    assert len(replay_html("Game", [tiles("P1-13")] * 4, turns).encode()) < 150_000


def test_every_kind_of_joker_is_told_by_its_text():
    html = parse_table("R2 D R5, R3 C B5, J M R5", Rules.preset("twist"))._repr_html_()
    assert [text for text in texts(tree(html), "kbd") if len(text) == 1] == ["D", "C", "J", "M"]
    assert "red 2, double joker, red 5" in html
    html = parse_table("R5 F=R6 J, K7 O7 J", Rules.preset("okey101"))._repr_html_()
    assert texts(tree(html), "kbd") == ["R5", "F=R6", "J=R7", "K7", "O7", "J=7"]
    assert "false joker as red 6, joker as red 7" in html and "joker as 7" in html


def test_a_grid_is_drawn_cell_by_cell_with_the_new_twin_marked():
    french = Rules.preset("french")
    grid = parse_table("B6-8, {R5-7 / . B6 / . K6}", french)
    html = table_html(grid, highlight=tiles("B6 K6"), before=parse_table("B6-8, R5-7", french))
    rows = [texts(row, "td") for row in tree(html).iter("tr")]
    assert rows == [["B6", "B7", "B8"], ["R5", "R6", "R7"], ["", "B6+", ""], ["", "K6+", ""]]
    assert "across: red 5, red 6, red 7; down: red 6, blue 6 (new), black 6 (new)" in html


def test_a_replay_shows_the_river_and_failed_plays():
    turns = [
        turn(1, drawn="K1", put="B9", river="B9 R3 B9"),
        turn(2, taken="R3 B9", played="R1-3", sets="R1-3", rack="B9 K1", river="B9"),
        turn(3, drawn="K1", failed=True),
    ]
    _, draw, take, failure = tree(replay_html("", [], turns)).iter("details")
    assert texts(draw, "kbd") == ["B9", "R3", "B9+", "K1+"]
    assert texts(take, "kbd") == ["R1+", "R2+", "R3+", "B9", "B9+", "K1"]
    assert "draws K1 and puts B9 in the river" in texts(draw, "summary")[0]
    assert "takes R3 B9 and plays R1 R2 R3" in texts(take, "summary")[0]
    assert "runs out of time and draws K1" in texts(failure, "summary")[0]
