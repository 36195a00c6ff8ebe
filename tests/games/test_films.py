"""Replays as web pages and GIFs."""

import json
from collections import Counter
from html.parser import HTMLParser
from itertools import combinations, pairwise

import pandas as pd
import pytest
from PIL import Image

import rummisim as rs
from rummisim.tiles import spoken


class Page(HTMLParser):
    """A film's HTML as a browser would read it."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.text = Counter(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags[tag] += 1
        assert not {"src", "href"} & dict(attrs).keys()
        if tag == "rummisim-film":
            self.film = json.loads(dict(attrs)["data-film"])

    def handle_data(self, data):
        self.text += data

    def blocks(self, turn, board):
        """Return each block's plate, and its tiles by where they are drawn."""
        film, blocks = self.film, []
        across, down = film["pitch"]
        for (x, y), plate, rows in (film["spots"][n] for n in film["frames"][turn]["spots"][board]):
            tiles = {
                (x + across * column, y + down * row): film["spoken"][face].partition(" (")[0]
                for row, faces in enumerate(rows)
                for column, face in enumerate(faces)
                if face
            }
            blocks.append((plate[:4], tiles))
        return blocks

    def tiles(self, turn, board):
        return sorted(tile for _, tiles in self.blocks(turn, board) for tile in tiles.values())


def played(rules="standard", seed=1):
    return rs.simulate(1, rules=rules, seed=seed, threads=1).replay(0)


def page_of(replay, **options):
    return Page(replay.film(**{"chances": False} | options)._repr_html_())


def in_words(tiles):
    return sorted(spoken(tile, card=False) for tile in tiles)


@pytest.mark.parametrize(
    "rules",
    [
        "standard",
        "river",
        *(pytest.param(r, marks=pytest.mark.slow) for r in ("french", "okey101")),
    ],
)
def test_every_frame_has_every_tile_and_no_two_sets_overlap(rules):
    replay = played(rules)
    page, racks = page_of(replay), list(replay.racks)
    table = -1 if rules == "okey101" else len(racks)
    width, height = page.film["boards"][table]
    assert len(page.film["frames"]) == len(replay.turns) + 1
    for now, turn in enumerate(replay.turns, 1):
        racks[turn.seat] = turn.rack
        assert [page.tiles(now, seat) for seat in range(len(racks))] == list(map(in_words, racks))
        rows = [turn.table.tiles] if rules == "french" else turn.table  # a crossing tile shows once
        assert page.tiles(now, table) == in_words(tile for row in rows for tile in row)
        if rules == "river":
            assert page.tiles(now, -1) == in_words(turn.river)
        plates = [plate for plate, _ in page.blocks(now, table)]
        assert all(0 <= x <= width - w and 0 <= y <= height - h for x, y, w, h in plates)
        for (x, y, w, h), (u, v, s, t) in combinations(plates, 2):
            assert x + w <= u or u + s <= x or y + h <= v or v + t <= y


@pytest.mark.parametrize("seed", range(3))
def test_a_set_that_a_turn_leaves_alone_stays_where_it_lies(seed):
    replay = played(seed=seed)
    page = page_of(replay)
    for before, after in pairwise(replay.turns):
        old, new = ([tiles for _, tiles in page.blocks(t.number, 4)] for t in (before, after))
        untouched = Counter(before.table) & Counter(after.table)
        assert sum(tiles in old for tiles in new) >= untouched.total()


def test_a_run_grows_to_the_left_without_moving():
    game = rs.Game.from_position(
        ["R2 R3 K1", "B1"], table="K7-9, R4-6, O1-3", opened=[0], rules=rs.Rules(players=2)
    )
    game.play("R2 R3")
    page = page_of(game.replay())
    old, new = ({p: t for _, b in page.blocks(n, 2) for p, t in b.items()} for n in (0, 1))
    assert len(new) == 11 and old.items() <= new.items()


def test_names_stay_text_and_the_page_needs_nothing_else(tmp_path):
    names = ["<img src=x>", "</script>&amp;", "O'Neil\"", "Seat 0"]
    replay = played()
    path = replay.save(tmp_path / "game.html", names=names, title="</title><i>", chances=False)
    page, plain = Page(path.read_text("utf-8")), page_of(replay)
    assert page.film["frames"][0]["labels"][:4] == names and all(n in page.text for n in names)
    assert page.film["frames"][2]["title"].startswith("2. </script>&amp; ")
    assert page.tags - plain.tags == Counter(html=1, head=1, meta=3, title=1, style=1, body=1)
    assert path.stat().st_size < 100_000


def test_the_still_picture_is_the_last_turn_or_the_one_asked_for():
    replay = played()
    for turn, options in ((replay.turns[-1], {}), (replay.turns[19], {"turn": 20})):
        page = page_of(replay, **options)
        assert str(turn) in page.text and page.tags["kbd"] == replay.rules.tiles - turn.pool
        assert page.film["start"] == options.get("turn", 0)


def test_each_frame_shows_its_own_chances():
    replay = played()
    rows = [(turn, seat) for turn in range(len(replay.turns) + 1) for seat in (3, 2, 1, 0)]
    chances = pd.DataFrame(rows, columns=["turn", "seat"]).assign(low=0, high=0.9, n=50)
    chances["value"] = (chances["turn"] + chances["seat"]) / 100
    film = page_of(replay, chances=chances).film
    assert film["frames"][7]["chances"][2] == [0.09, "9% (0 to 90)"] and "50 games" in film["note"]
    with pytest.raises(ValueError, match="this replay's own"):
        replay.film(chances=chances[:-4])


@pytest.mark.slow
def test_a_game_that_a_person_played_gets_its_chances_unasked():
    game = rs.Game.from_position(["R6", "B1"], table="R3-5", opened=[0], rules=rs.Rules(players=2))
    game.play("R6")
    film = page_of(game.replay(), chances=True).film
    assert film["frames"][1]["chances"] == [[1, "100%"], [0, "0%"]] and "by family" in film["note"]


def test_a_gif_has_a_frame_for_each_turn(tmp_path):
    film = rs.Game.from_replay(played(), 6).replay().film(chances=False)
    with Image.open(film.save(tmp_path / "game.GIF", dark=True, seconds=0.5)) as image:
        assert (image.n_frames, image.info["duration"]) == (6, 500)
        colors = [color for _, color in image.convert("RGB").getcolors()]
        assert max(image.convert("RGB").getpixel((0, 0))) < 30 < 230 < min(max(colors, key=sum))


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["okey", "dice"])
def test_games_without_chances_are_saved_too(rules, tmp_path):
    replay = played(rules)
    last = Page(replay.save(tmp_path / "game.html").read_text("utf-8")).film["frames"][-1]
    assert last["title"].startswith(str(replay.turns[-1])) and last["chances"] == []
    assert last["title"].endswith(", ".join(map(str, replay.scores)))


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("mine.html", {}, "already exists"),
        ("game.txt", {}, "must end in .html or .gif"),
        ("game.gif", {"names": "Anne"}, "must list 4 names"),
        ("game.gif", {"turn": -1}, "turn must be"),
        ("game.gif", {"chances": "no"}, "chances must be"),
    ],
)
def test_a_refusal_writes_nothing(name, options, cause, tmp_path):
    (tmp_path / "mine.html").write_text("mine")
    with pytest.raises(ValueError, match=cause):
        played().save(tmp_path / name, **options)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
