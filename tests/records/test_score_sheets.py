"""Score sheets as clubs and families keep them."""

import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from rummisim.records import sheet_layouts
from rummisim.records.score_sheets import read_sheet

CLEAN = """Ann,Zoë,Cy,Di
31,-20,-11,
-5,42,-7,-30
,-14,14,
12,-3,,-9
"""
FRAME = pd.read_csv(io.StringIO(CLEAN))
GAMES = [
    (("Ann", "Zoë", "Cy"), (0,), (20, 11)),
    (("Ann", "Zoë", "Cy", "Di"), (1,), (5, 7, 30)),
    (("Zoë", "Cy"), (1,), (14,)),
    (("Ann", "Zoë", "Di"), (0,), (3, 9)),
]
LONG = FRAME.rename_axis("game").reset_index().melt("game", var_name="player", value_name="score")
SHEETS = {
    "clean": CLEAN,
    "a title, dates, notes and totals": """Rummikub 2024;;;;;;
Place:;Ann's kitchen;;;;;
;;;;;;
Date;No.;Ann;Zoë;Cy;Di;Notes
01.03.2024;1;+31;−20;-11;-;Ann wins, total rout
;2;-5;42,0;(7);-30;
;;;;;;
Date;No.;Ann;Zoë;Cy;Di;Notes
08.03.2024;1;n/a;-14;14;;
;2;12;-3;;-9;
Total;;38;5;-4;-39;
Average;;12,7;1,25;-1,3;-19,5;
Wins;;2;1;1;0;
""",
    "a row of units": CLEAN.replace("Di\n", "Di\npts,pts,pts,pts\n"),
    "a dealer and a final": "Dealer,Game,"
    + "".join(
        map(str.__add__, ["", "Max,1,", "Cy,2,", "Di,3,", "Max,Final,"], CLEAN.splitlines(True))
    ),
    "racks": "Ann\tZoë\tCy\tDi\n0\t20\t11\n5\t0\t7\t30\n\t14\t0\n0\t3\t\t9\n",
    "racks with a W": "Ann,Zoë,Cy,Di\nW,20,11,\n5,W,7,30\n,14,W,\nW,3,,9\n",
    "racks below 0": "Ann,Zoë,Cy,Di\n0,-20,-11,\n-5,0,-7,-30\n,-14,0,\n0,-3,,-9\n",
    "an unmarked total": CLEAN + "38,5,-4,-39\n",
    "running totals": FRAME.cumsum().to_csv(),
    "running racks": (-FRAME.clip(upper=0)).cumsum().to_csv(index=False),
    "a total after each game": pd.concat([FRAME, FRAME.cumsum()])
    .sort_index(kind="stable")
    .to_csv(index=False),
    "totals beside the games": FRAME.join(FRAME.cumsum().add_suffix(" total")).to_csv(),
    "a column of winners": FRAME.assign(Winner=["ann", "Zoe", "Cy", "Ann"]).to_csv(),
    "a row for each player": FRAME.rename(lambda n: f"Game {n + 1}").T.to_csv(index_label="Name"),
    "long": LONG.to_csv(index=False),
    "long, as typed": """Club league
Date,Game,Name,Points
1 March,1,Ann,31
,,Zoë,-20
,,Cy,-11
,2,ann ,-5
,,Zoe,42
,,Cy,-7
,,Di,-30
8 March,1,Zoë,-14
,,Cy,14
,2,Ann,12
,,Zoë,-3
,,Di,-9
Total,,,0
""",
}


def read(tmp_path, text, **options):
    (tmp_path / "scores.csv").write_text(text, "utf-8")
    return read_sheet(tmp_path / "scores.csv", **options)


@pytest.mark.parametrize("name", SHEETS)
def test_a_sheet_reads_as_the_clean_one(tmp_path, name):
    assert list(read(tmp_path, SHEETS[name]).games) == GAMES


def test_frames_and_excel_files(tmp_path):
    totalled = pd.concat([FRAME, FRAME.sum().to_frame("Total").T])
    dated = FRAME.set_index(pd.date_range("2024-03-01", periods=4))
    for frame in (FRAME, FRAME.astype("Int64"), totalled, dated, LONG, LONG.set_index("game")):
        assert list(read_sheet(frame).games) == GAMES
    book, path = openpyxl.Workbook(), tmp_path / "scores.xlsx"
    for row in (["Our scores"], [], [None, "Played", *FRAME]):
        book.active.append(row)
    for row in FRAME.astype(object).where(FRAME.notna(), None).to_numpy():
        book.active.append([None, datetime.date(2024, 3, 1), *row])
    book.active.append([None, "Total", "=SUM(C4:C7)"])
    book.create_sheet("Notes").append(["Our rules since", 2019])
    book.save(path)
    assert list(read_sheet(path).games) == GAMES
    book.create_sheet("2025").append(["Ann", "Cy", 5, -5])
    book.save(path)
    with pytest.raises(ValueError, match="which tab"):
        read_sheet(path)
    assert list(read_sheet(path, tab="Sheet").games) == GAMES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("42", "4z"), "cell B3 holds '4z'"),
        (CLEAN.replace("-7", "7"), "-5, 42, 7, -30 in cell A3 to D3"),
        (CLEAN.replace("-11,", "-11,0"), "absent player has a blank"),
        (CLEAN.replace("31", ""), "cannot tell who won from -20, -11"),
        (CLEAN.replace("Di", "ANN"), "cell D1 names 'ANN' for a second time"),
        (CLEAN.replace("Di", ""), "cell D1 needs a name"),
        (CLEAN.split("\n", 2)[2], "row 1 must name two players"),
        (CLEAN + "5,,,\n", "that of cell A6 has 1"),
        (FRAME.assign(Winner="Zoë").to_csv(), "disagree with the winner"),
        (LONG.drop(columns="game").to_csv(index=False), "in one game twice"),
        ("Ann,Bob\n0,12\n25,0\n0,7\n", "empty rack or the loser's score"),
        ("Ann,Bob\n10,-10\n25,-25\n18,-18\n", "single games or running totals"),
        ("Ann,Bob\n10,-10\n-25,25\n-15,15\n", "a game or the total"),
        ("Player 1,Score 1,Player 2,Score 2\nAnn,5,Bob,-5\n", "must name a player"),
        ("Ann,Bob,Cy\n0,12,30.5\n", "cell C2 holds '30.5'"),
        ("", "no games"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_doubt_is_named(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    [
        "Ann,Bob,Cy\n1,2,3\n2,1,3\n1,3,2\n3,2,1\n",
        "Ann,Bob,Cy\n1,0,0\n1,1,0\n2,1,0\n2,1,1\n",
        "Woche,Ann,Bob,Cy\n1,9,0,0\n1,0,4,0\n2,7,0,0\n3,0,0,5\n",
        ",1,2,3,4\nAnn,0,7,0,9\nBob,12,0,3,4\nCy,30,3,1,0\n",
        "game,player,won\n1,Ann,yes\n1,Bob,\n2,Ann,\n2,Bob,yes\n3,Ann,yes\n3,Cy,\n4,Ann,\n4,Cy,yes\n"
        "Total,Ann,2\n,Bob,1\n,Cy,1\n",
    ],
    ids=["places", "a tally", "the winner's points", "numbered columns", "marks"],
)
def test_other_ways_to_keep_score(tmp_path, text):
    games = read(tmp_path, text).games
    assert [game.players[game.winners[0]] for game in games] == ["Ann", "Bob", "Ann", "Cy"]
    assert {player for game in games for player in game.players} == {"Ann", "Bob", "Cy"}


def test_a_player_may_be_called_as_a_column_is(tmp_path):
    assert "Ronda" in read(tmp_path, CLEAN.replace("Di", "Ronda")).games[1].players


def test_the_options_settle_a_doubt(tmp_path):
    def winners(text, **options):
        return [game.winners for game in read(tmp_path, f"Ann,Bob\n{text}", **options).games]

    assert winners("0,12\n25,0\n0,7\n", winner="lowest") == [(0,), (1,), (0,)]
    assert winners("0,12\n25,0\n0,7\n", winner="highest") == [(1,), (0,), (1,)]
    assert winners("10,-10\n25,-25\n18,-18\n", running=True) == [(0,), (0,), (1,)]
    assert winners("10,-10\n25,-25\n18,-18\n", running=False) == [(0,), (0,), (0,)]


@pytest.mark.parametrize("players", [2, 3])
def test_running_totals_are_never_read_as_games(players):
    random = np.random.default_rng(players)
    for games in [2, 3, 4, 6, 10, 30] * 15:
        scores, winners = (
            -random.integers(1, 50, (games, players)),
            random.integers(0, players, games),
        )
        scores[range(games), winners] -= scores.sum(axis=1)
        try:
            sheet = read_sheet(pd.DataFrame(scores.cumsum(axis=0), columns=[*"ABC"[:players]]))
        except ValueError as error:
            assert "could be" in str(error)
        else:
            assert [game.winners for game in sheet.games] == [(each,) for each in winners]


def test_a_sheet_beyond_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(sheet_layouts, "MAX_CELLS", 10)
    with pytest.raises(ValueError, match="the limit is 10 cells"):
        read_sheet(FRAME)
