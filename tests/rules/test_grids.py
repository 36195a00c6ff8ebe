import pickle
import random

import numpy as np
import pytest

import rummisim as rs
from rummisim._core.layouts import LAYOUT, MAX_SETS
from rummisim.positions.bridge import conversion
from rummisim.positions.notation import parse_table, parse_tiles
from rummisim.rules.grids import cluster_value, rows_of
from tests.oracle import french

FRENCH = rs.Rules.preset("french", jokers=8, copies=4)
CROSS = "{R5 R6 R7 / . B6 . / . K6 .}"


def grid(text):
    return parse_table(text, FRENCH)


@pytest.mark.parametrize(
    "typed",
    [
        f"{CROSS}, B1 B2 B3",
        "{r5-7 / . b6 / . k6} {B1-3}",
        "R5 R6 R7 / . B6 / . K6, B3 B1 B2",
        "\r\n  R5 R6 R7\r\n  .  B6 .\r\n  .  K6 .\r\n\r\n  B1 B2 B3\r\n",
        "_ R5 R6 R7 _ B1 B2 B3\n_ _ B6\n_ _ K6",
        "{R5 R6 R7 / · B6 / · K6}; B1, B2, B3.",
        "{R5, R6, R7 / ., B6, . / ., K6, .}, B1-3",
        [CROSS, "B1-3"],
    ],
)
def test_spellings(typed):
    assert str(grid(typed)) == f"{CROSS}, B1 B2 B3"


def test_a_crossing_tile_is_in_two_sets_but_counts_once():
    table = grid(CROSS)
    assert [str(tiles) for tiles in table] == ["R5 R6 R7", "R6 B6 K6"]
    assert str(table.tiles) == str(parse_tiles(table, FRENCH)) == "R5 R6 R7 B6 K6"
    assert table != grid("R5-7, R6 B6 K6") and table == grid(CROSS)
    with pytest.raises(ValueError, match="only on a grid"):
        parse_table(table, rs.Rules())
    with pytest.raises(ValueError, match="only a table on a grid"):
        parse_table(CROSS, rs.Rules())


@pytest.mark.parametrize("typed", ["R1-3 / B1-3 / K1-3", "R1-3\nB1-3\nK1-3"])
def test_plain_sets_lie_apart(typed):
    assert len(grid(typed).clusters) == 3 and len(grid("{" + typed + "}").clusters) == 1


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (CROSS, 30),
        ("{R1 R2 R3 / B1 B2 B3 / K1 K2 K3}", 18),
        ("{R5 J R7 / . J . / . K6 .}", 30),
        ("{J J J / . . B6 / . . K6}", 27),
        ("K9 R9 O9", 27),
        ("J R9 J", 27),
        ("R9 J J", 30),
        ("{R9 / J / J}", 27),
        ("J J J", 36),
        ("{J / J / J}", 39),
    ],
)
def test_a_cluster_has_its_value_and_survives_text_pickle_and_packing(text, value):
    assert cluster_value(grid(text).clusters[0], FRENCH) == value
    table, layout = grid(f"O1-3, {text}, {CROSS}"), np.zeros(1, LAYOUT)[0]
    assert str(table) == f"O1 O2 O3, {text}, {CROSS}"
    assert pickle.loads(pickle.dumps(table)) == table == grid(table)
    conversion.pack_layout(layout, table)
    assert conversion.unpack_layout(layout, FRENCH) == table


def test_a_packed_grid_says_where_each_set_lies():
    layout = np.zeros(1, LAYOUT)[0]
    conversion.pack_layout(layout, grid("O1 B1 K1, {. . B7 / . . K7 / R5 R6 R7}"))
    fields = ("joined", "vertical", "x", "y", "crossed")
    places = [[layout[name][index] for name in fields] for index in range(layout["count"])]
    assert places == [[0, 1, 0, 0, 0], [0, 0, 0, 2, 0], [1, 1, 2, 0, 0b100]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{R5 R6 R7 / . B6}", "R6 B6 touch"),
        ("{R5 R6 R7 . B1 / .}", "B1 stands alone"),
        ("{R7 R6 R5 / B7 / K7}", "not a run ascending"),
        ("{R7 B7 K7 / R8 / R9}", "not a run ascending"),
        ("{R5 / R6 / R7}", "not a group"),
        ("{R12 R13 J / B12 / K12}", "not a run ascending"),
        ("{R5 J R7 / . B7 / . K7}", "one tile in its run and another"),
        ("{R5 J R7 / . R6 / . K6}", "one tile in its run and another"),
        ("{J J J / B13 / K13}", "one tile in its run and another"),
        ("{J J J / R5 . K7 / B5 . O7}", "one tile in its run and another"),
        ("{R5 J=R6 R7 / B5 / K5}", "leave out the '='"),
        ("{R1-3 / B1-3 / K1-3", "pair of braces"),
        ("{" + "J J J / " * 40 + "}", "too many jokers"),
        ("{" + "R5 / " * 3000 + "}", "too long"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_grid_is_explained(text, cause):
    with pytest.raises(ValueError, match=cause):
        grid(text)


def test_a_table_too_large_for_a_layout_is_refused():
    [run] = grid("R1-3")
    for table in (rs.Table([run] * (MAX_SETS + 1)), rs.Table([run * 10])):
        with pytest.raises(ValueError, match="at most"):
            conversion.pack_layout(np.zeros(1, LAYOUT)[0], table)


def agree_with_the_referee(count):
    """Judge clusters of crossing lines, in which some tiles are jokers and a few are wrong."""
    chooser, rules, valid = random.Random(3), FRENCH.replace(values=6), 0
    for _ in range(count):
        colors, start = chooser.sample(range(4), 4), chooser.randint(1, 3)
        cells = {(x, y) for y in chooser.sample(range(3), chooser.randint(1, 2)) for x in range(3)}
        cells |= {(x, y) for x in chooser.sample(range(3), chooser.randint(1, 2)) for y in range(3)}
        tiles = {(x, y): rs.Tile(colors[y], start + x) for x, y in sorted(cells)}
        tiles[chooser.choice(list(tiles))] = rs.Tile(chooser.randrange(4), chooser.randint(1, 6))
        tiles |= dict.fromkeys(chooser.choices(list(tiles), k=chooser.randint(0, 8)), rs.JOKER)
        names = {cell: str(tile) for cell, tile in tiles.items()}
        if french.is_valid(names, rules):
            assert cluster_value(rows_of(tiles), rules) == french.opening_value(names, rules), names
            valid += 1
        else:
            with pytest.raises(ValueError, match=r"grid|joker"):
                cluster_value(rows_of(tiles), rules)
    return valid


@pytest.mark.slow
def test_random_clusters_agree_with_the_referee():
    assert 40 < agree_with_the_referee(400) < 360
