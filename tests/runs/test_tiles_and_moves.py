"""The tables of tiles and of moves agree with replays, and survive every way of keeping a run."""

from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import rummisim as rs
from rummisim.cli import main
from rummisim.positions.bridge.accounts import offered
from rummisim.positions.pictures import follow
from rummisim.runs import dispatch
from tests.runs.conftest import Inline

BOTH = {"record_tiles": True, "record_moves": True}
FAMILY = {"strategies": "family", "seed": 1}
HANDICAPPED = [rs.Player("family", opening_points=9, rack_size=9), "greedy", "keeper", "family"]
TABLE_GAMES = {
    "family": {"strategies": "family"},
    "handicapped": {"strategies": HANDICAPPED},
    "dealt table": {"deal": rs.Deal(table="R3-5, B7 K7 O7")},
    "river": {"rules": "river", "strategies": "family"},
    "many draws": {"rules": rs.Rules(draw="until_playable", cards=True, play_on=True)},
    "python bot": {"strategies": lambda view: view.solve(sets=1)},
}


def names(tiles):
    return Counter(str(rs.Tiles(tiles, cards=tiles.cards)).split())


def rack_after(tiles, seat, turn):
    gone = tiles.filter(["played", "discarded"]).min(axis=1).fillna(10_000)
    held = tiles[(tiles["seat"] == seat) & (tiles["arrived"] <= turn) & (gone > turn)]
    return Counter(held["tile"])


@pytest.mark.parametrize(
    "options",
    [*TABLE_GAMES.values(), *({"rules": name} for name in ("okey", "okey101", "american"))],
)
def test_every_rack_follows_from_the_tiles(options):
    run = rs.simulate(2, seed=2, record_tiles=True, threads=1, **options)
    tiles, replay = run.tiles[run.tiles["game"] == 1], run.replay(1)
    for seat, rack in enumerate(replay.racks):
        assert rack_after(tiles, seat, 0) == names(rack)
    for turn in replay.turns:
        assert rack_after(tiles, turn.seat, turn.number) == names(turn.rack)
        assert Counter(tiles["tile"][tiles["played"] == turn.number]) == names(turn.played)


@pytest.mark.parametrize("rules", ["okey", "okey101", "american", "international"])
def test_what_a_discard_game_leaves_is_what_its_players_hold(rules):
    run = rs.simulate(500, rules=rules, seed=2, record_tiles=True, threads=1)
    left = run.tiles[run.tiles["played"].isna() & run.tiles["discarded"].isna()]
    held = run.players[run.players["tiles_left"] > 0]
    assert left.groupby(["game", "seat"]).size().tolist() == held["tiles_left"].tolist()


def test_a_tile_has_the_colour_and_number_that_it_shows():
    tiles = rs.simulate(20, rules=rs.Rules(palette="RBKG"), seed=1, record_tiles=True).tiles
    shown = tiles.drop_duplicates("tile").set_index("tile")
    assert (shown.loc["G12", "color"], shown.loc["G12", "number"]) == ("green", 12)
    assert shown.loc["J", ["color", "number"]].isna().all()
    run = rs.simulate(1, rules="okey", seed=1, record_tiles=True)
    assert set(run.tiles["number"][run.tiles["tile"] == "F"]) == {run.replay(0).okey.number}


@pytest.mark.parametrize("options", TABLE_GAMES.values(), ids=TABLE_GAMES)
def test_moves_agree_with_the_replay_and_the_solver(options):
    run = rs.simulate(2, seed=3, record_moves=True, threads=1, **options)
    replay, rows = run.replay(1), run.moves[run.moves["game"] == 1].to_dict("records")
    turns = zip(rows, follow(replay.turns, replay.table), replay._positions, strict=False)
    assert len(rows) == len(replay.turns)
    for row, (turn, change), position in turns:
        view = position.view()
        takes = [None, *range(1, len(view.river) + 1)]
        most = max(len(view.solve(take=take).tiles) for take in takes)
        assert (row["turn"], row["seat"], row["played"]) == (
            turn.number,
            turn.seat,
            len(turn.played),
        )
        assert (row["available"], row["had_opened"]) == (most, view.opened)
        assert (row["table_tiles"], row["sets_apart"]) == (len(view.table_tiles), change.sets_apart)
        assert tuple(name for name in rs.TECHNIQUES if row[name]) == change.techniques
        is_plain = any(view.solve(sets=0, take=take) for take in takes)
        assert (row["easiest"] is None) == (most == 0)
        assert not is_plain or row["easiest"] == 0
        assert not turn.played or row["easiest"] <= row["sets_apart"]
        if not turn.played:
            position = {"opened": view.opened, "river": view.river}
            assert offered(view.rack, view.table, view.rules, **position) == (most, row["easiest"])


@pytest.mark.parametrize(
    ("rack", "table", "expected"),
    [
        ("K1 B9", "R3-5", (0, None)),
        ("R6 B3 K3", "R3-5", (3, 0)),
        ("B8", "B6-10", (1, 1)),
        ("B1", "O1-4, R1 B1 K1 O1", (1, 2)),
        ("O1", "R1-3, B1-3, K1-3", (1, 3)),
    ],
)
def test_the_easiest_play_of_known_positions(rack, table, expected):
    position = rs.Game(deal=rs.Deal(table=table), seed=0).view().table
    assert offered(rs.solve(rack, opened=False).rack, position, rs.Rules()) == expected


@pytest.mark.parametrize("strategies", ["greedy", "family(blind=0.2)", HANDICAPPED])
def test_recording_changes_no_game(strategies):
    plain, recorded = (
        rs.simulate(60, strategies=strategies, seed=4, **each) for each in ({}, BOTH)
    )
    assert_frame_equal(plain.games, recorded.games)
    assert_frame_equal(plain.players, recorded.players)


def test_a_full_log_loses_nothing():
    run = rs.simulate(3000, threads=1, **FAMILY, **BOTH)
    assert run.moves.groupby("game").size().tolist() == run.games["turns"].tolist()
    left = run.tiles["played"].isna().groupby([run.tiles["game"], run.tiles["seat"]]).sum()
    assert left.tolist() == run.players["tiles_left"].tolist()
    whole = [kind for table in (run.tiles, run.moves) for kind in table.dtypes if kind.kind == "i"]
    assert min(kind.itemsize for kind in whole) == 4


def assert_same(found, expected):
    assert_frame_equal(found.tiles, expected.tiles)
    assert_frame_equal(found.moves, expected.moves)


def test_the_tables_are_the_same_however_the_run_is_played_and_kept(tmp_path, monkeypatch):
    whole = rs.simulate(12, threads=1, **FAMILY, **BOTH)
    monkeypatch.setattr(dispatch, "MAX_RECORDED_CHUNK", 1)
    assert_same(rs.simulate(12, executor=Inline(), **FAMILY, **BOTH), whole)
    whole.save(tmp_path / "saved")
    assert_same(rs.load(tmp_path / "saved"), whole)
    rs.simulate(5, out=tmp_path / "run", **FAMILY, **BOTH)
    assert_same(rs.simulate(12, out=tmp_path / "run", threads=2, **FAMILY, **BOTH), whole)
    with pytest.raises(ValueError, match="a run with recorded tiles and moves"):
        rs.simulate(12, out=tmp_path / "run", record_tiles=True, **FAMILY)
    for name in ("tiles", "moves"):
        rs.load(tmp_path / "run").to_csv(tmp_path / f"{name}.csv", table=name)
        table = getattr(whole, name)
        read = pd.read_csv(tmp_path / f"{name}.csv", dtype=table.dtypes.to_dict())
        assert_frame_equal(read, table)


def test_a_stored_run_with_both_tables_opens_and_extends(tmp_path):
    stored = rs.load(Path(__file__).parents[1] / "fixtures" / "format-2" / "recorded")
    assert_same(stored, rs.simulate(2, **FAMILY, **BOTH))
    stored.save(tmp_path / "run")
    assert len(rs.simulate(3, out=tmp_path / "run", **FAMILY, **BOTH).games) == 3


def test_a_sweep_joins_the_tiles_of_different_games(tmp_path):
    sweep = rs.Sweep(3, rules=["standard", "okey"], seed=1, record_tiles=True).run(tmp_path)
    for cell, rules in enumerate(["standard", "okey"]):
        alone = rs.simulate(3, rules=rules, seed=1, record_tiles=True).tiles
        assert_frame_equal(sweep[cell].tiles, alone)
        assert sweep.tiles["tile"][sweep.tiles["cell"] == cell].tolist() == alone["tile"].tolist()


def test_compare_hands_a_statistic_the_tables():
    def needless_draws(run):
        moves = run.moves
        return ((moves["played"] == 0) & (moves["available"] > 0)).groupby(moves["game"]).sum()

    found = rs.compare(["greedy", "family"], statistic=needless_draws, deals=20, seed=1, **BOTH)
    greedy, family = found.estimates["value"][:2]
    assert greedy == 0 < family


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rules": "okey", "record_moves": True}, "no meaning for okey"),
        ({"rules": "dice", "record_tiles": True}, "no meaning for dice"),
        ({"summary_only": True, "record_moves": True}, "record_moves needs rows"),
        ({"record_tiles": "yes"}, "record_tiles must be true or false"),
    ],
)
def test_what_cannot_be_recorded_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        rs.simulate(1, **options)


def test_the_command_line_records_and_exports(tmp_path):
    run, file = str(tmp_path / "run"), tmp_path / "moves.csv"
    flags = ["--games", "3", "--seed", "1", "--record-tiles", "--record-moves"]
    assert main(["simulate", *flags]) == 2  # with nowhere to keep them
    assert main(["simulate", *flags, "--out", run]) == 0
    assert main(["export", run, str(file), "--table", "moves"]) == 0
    assert_same(rs.load(run), rs.simulate(3, seed=1, **BOTH))
    assert len(pd.read_csv(file)) == rs.load(run).games["turns"].sum()
