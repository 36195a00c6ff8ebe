import pickle
import re
from collections import Counter
from xml.etree import ElementTree

import pytest

import rummisim as rs
from rummisim.positions import pictures
from rummisim.positions.changes import parts_of
from rummisim.positions.notation import parse_table, parse_tiles
from rummisim.positions.pictures import follow, picture, replay_html
from rummisim.rules import Rules
from rummisim.tiles import Tiles
from rummisim.tiles.drawing.html import section_html
from rummisim.tiles.drawing.scene import LOOKS

RULES = Rules(colors=6)


def tiles(text):
    return parse_tiles(text, RULES)


def table(text):
    return parse_table(text, RULES)


def turn(
    number, *, played="", drawn="", rack="K1", sets="", river="", taken="", put="", failed=False
):
    return rs.Turn(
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
    found = ("".join(each.itertext()) for each in element.iter(tag))
    return [re.sub("[\ufe0e🔴🔵⚫🟠🟢🟣]", "", text) for text in found]


def test_tiles_are_readable_without_colour_or_style():
    drawn = tree(tiles("R1 B2 K3 O4 G5 P13 J")._repr_html_())
    assert texts(drawn, "kbd") == ["R1", "B2", "K3", "O4", "G5", "P13", "J"]
    label = drawn.find("div[@role='img']").get("aria-label")
    assert label == "red 1, blue 2, black 3, orange 4, green 5, purple 13, joker"


def test_cards_show_rank_and_suit():
    html = parse_table("10S JS *, AH AC AD", Rules(cards=True))._repr_html_()
    assert texts(tree(html), "kbd") == ["10♠", "J♠", "★Joker", "A♥", "A♣", "A♦"]
    assert "10 of spades, jack of spades, joker" in html


def test_highlight_is_a_multiset():
    html = section_html(pictures.row("", tiles("R5 R5 J J"), tiles("R5 J J")))
    assert texts(tree(html), "kbd") == ["R5+", "R5", "J+", "J+"]


def test_a_new_set_is_marked_rather_than_a_twin_of_its_tile():
    html = section_html(pictures.sets("", table("R5-7, R7 B7 K7"), tiles("R7 B7 K7")))
    assert texts(tree(html), "kbd") == ["R5", "R6", "R7", "R7+", "B7+", "K7+"]


def test_a_replay_marks_no_tile_in_an_unchanged_set():
    turns = [turn(1, sets="R4-6, R1-3"), turn(2, played="R4", sets="R4-6, R1-4")]
    last = tree(replay_html("", [], turns)).findall("details")[-1]
    assert texts(last, "kbd") == ["R4", "R5", "R6", "R1", "R2", "R3", "R4+", "K1"]


def test_a_replay_sums_up_each_turn():
    turns = [turn(1, drawn="K1"), turn(2), turn(3, played="R1-3", rack="", sets="R1-3")]
    assert texts(tree(replay_html("Game", [tiles("R1-3")], turns)), "summary") == [
        "The deal",
        "1. Seat 0 draws K1 and holds 1 · pool 9",
        "2. Seat 1 passes and holds 1 · pool 9",
        "3. Seat 0 plays R1 R2 R3 and holds 0 · pool 9",
    ]


def test_titles_stay_text():
    title = '<script>alert("&")</script>'
    for html in (picture("", title=title)._repr_html_(), replay_html(title, [], [])):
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
    change = pictures.change_of(parts_of(parse_table("B6-8, R5-7", french)), grid, tiles("B6 K6"))
    html = section_html(pictures.changed("", grid, change, {}))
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
    assert "draws K1, puts B9 in the river" in texts(draw, "summary")[0]
    assert "takes R3 B9, plays R1 R2 R3" in texts(take, "summary")[0]
    assert "runs out of time, draws K1" in texts(failure, "summary")[0]


def marked(section):
    """Return a section's sets as text, with each tile's mark after it."""
    rows = (block.rows[0] for block in section.blocks)
    return [" ".join(face.look + face.text + face.mark for face in row) for row in rows]


def test_a_move_shows_what_moved_and_from_where():
    move = rs.solve("R6 B7 K5 O5 K12", table="R3-5, R7 K7 O7, B5-8")
    apart, after, _ = move._scene().sections
    assert (marked(apart), apart.blocks[0].tag) == (["B5 B6 B7 B8"], "a")
    assert marked(after) == ["R3 R4 R5 R6+", "R7 B7+ K7 O7", "B6 B7 B8", "B5a K5+ O5+"]
    assert move.steps == (
        "Extend R3 R4 R5 with your R6.",
        "Extend R7 K7 O7 with your B7.",
        "Borrow B5 from the end of B5 B6 B7 B8, leaving B6 B7 B8.",
        "Make B5 K5 O5 with your K5 O5 and B5 from (B5 B6 B7 B8).",
    )


@pytest.mark.parametrize("seed", range(4))
def test_every_play_of_a_game_is_accounted_for(seed):
    replay = rs.simulate(1, rules="standard", seed=seed, threads=1).replay(0)
    for shown in follow(replay.turns, replay.table):
        change = shown.change
        old, new = [Counter(rows[0]) for rows in change.old], [Counter(p.tiles) for p in change.new]
        assert sorted(map(sorted, shown.turn.table)) == sorted(sorted(p.tiles) for p in change.new)
        for source, had in [(None, Counter(shown.turn.played)), *enumerate(old)]:
            assert Counter(t for part in change.new for t in part.tiles_from(source)) == had
        parents = [part.parent for part in change.new if part.parent is not None]
        assert parents == sorted(parents)
        unchanged = [part for part in change.new if set(part.sources) == {part.parent} != {None}]
        kept = sum(len(part.tiles) == old[part.parent].total() for part in unchanged)
        keys = [Counter(frozenset(each.items()) for each in sets) for sets in (old, new)]
        assert kept == (keys[0] & keys[1]).total()
        assert bool(shown.steps()) == bool(shown.turn.played)


def test_an_opening_reads_as_what_it_counts():
    move = rs.solve("R10 R11 J", table="B1-3", opened=False)
    assert str(move) == "Play R10 R11 J (3 tiles, an opening worth 33)"
    assert (move.opening_value, move.points) == (33, 51)
    assert rs.solve("R10 R11 J").opening_value is None


@pytest.mark.parametrize(
    ("rack", "opened", "reason", "helpful"),
    [
        ("K9 B9 J", False, "K9 J, is worth 27, and 30 is needed. The table is off", None),
        ("K1 R6", False, "The rack holds no set to open with.", ""),
        ("K1 K2", True, "none of its tiles fits, however", "R2 R6 K3 J"),
        ("", True, "The rack is empty.", "R2 R6 J"),
    ],
)
def test_no_play_says_why_and_what_would_help(rack, opened, reason, helpful):
    move = rs.solve(rack, table="R3-5", opened=opened)
    assert str(move) == "No play" and not move.steps
    assert reason in move.reason and reason in move._repr_html_()
    if helpful is None:
        assert move.helpful == rs.rack_odds(rack, seen="R3-5").helpful != {}
    else:
        assert str(Tiles(move.helpful)) == helpful


def test_colours_outlast_the_style_sheet_and_every_attribute():
    html = re.sub("<style>.*</style>", "", tiles("R1 B2 K3 O4 G5 P6")._repr_html_())
    assert len({kbd.get("style") for kbd in tree(html).iter("kbd")}) == 6
    assert re.sub("<[^>]*>", "", html) == "🔴R1 🔵B2 ⚫K3 🟠O4 🟢G5 🟣P6"
    assert len(tiles("R1-13 J")._repr_html_().encode()) < 2_000


def test_a_picture_is_saved_as_svg_with_its_title_as_text(tmp_path):
    drawn = picture("R6 J", table="B3-5", title="<b>$5 & up$\x07")
    file = drawn.save(tmp_path / "rack.SVG")
    words = [text.text for text in ElementTree.parse(file).iterfind(".//{*}text")]
    assert {"<b>$5 & up$", "6", "●R", "■B", "J", "Rack"} <= set(words)
    assert file.stat().st_size < 3_000


def test_a_png_and_an_inset_have_the_tiles_colours(tmp_path):
    from matplotlib import colors, image
    from matplotlib.figure import Figure

    figure = Figure(dpi=200)
    ax = figure.add_subplot()
    inset = ax.inset_axes((0.1, 0.6, 0.5, 0.3))
    assert table("R3-5, B7-9").plot(inset) is inset and ax.get_xlim() == (0, 1)
    figure.savefig(tmp_path / "inset.png")
    for file in (tmp_path / "inset.png", table("R3-5, B7-9").save(tmp_path / "table.png")):
        pixels = image.imread(file)[..., :3]
        has = {k: (abs(pixels - colors.to_rgb(LOOKS[k].ink)).max(2) < 0.01).any() for k in "RBO"}
        assert has == {"R": True, "B": True, "O": False}


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda folder: tiles("R1").save(folder / "rack.gif"), "must end in"),
        (lambda folder: tiles("R1").save(folder / "rack.png", dpi=10**6), "dpi must be"),
        (lambda _: tiles("R1").plot("left"), "ax must be"),
        (lambda _: picture("R1", turn=3), "turn= picks"),
        (lambda _: picture(table("R1-3"), table="B1-3"), "goes with a rack"),
    ],
)
def test_a_picture_refuses_what_it_cannot_do(make, cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        make(tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_move_found_for_a_view_has_its_steps_too():
    game = rs.Game.from_position(
        ["R6 K1", "B9"], table="R3-5", opened=[0], rules=rs.Rules(players=2)
    )
    view = game.view()
    for move in (
        view.ask("greedy"),
        view.move_to("R3-6"),
        pickle.loads(pickle.dumps(view.solve())),
    ):
        assert move.steps == ("Extend R3 R4 R5 with your R6.",)
