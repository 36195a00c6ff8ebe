"""Streaming to a folder: resuming, extending, refusing and sharding."""

import errno
import os
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import rummisim as rs
from rummisim.estimates import clustered_mean
from rummisim.runs import dispatch, frames, tasks
from rummisim.runs.storage import manifest, reader, stream
from tests.conftest import assert_same, contents

MIXED = ["points", "greedy", "greedy", "greedy"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals")


def simulate(games=60, **options):
    return rs.simulate(games, **{"seed": 1, "threads": 1, "strategies": MIXED, **options})


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(dispatch, "MAX_CHUNK", 20)
    monkeypatch.setattr(dispatch, "MAX_RECORDED_CHUNK", 20)


@pytest.fixture
def run(tmp_path):
    simulate(out=tmp_path / "run")
    return tmp_path / "run"


@pytest.fixture
def played(monkeypatch):
    """The games that streaming plays from now on."""
    games, real = [], stream.dispatch

    def spy(jobs, wanted, *rest, **options):
        games.extend(game for _, indices in wanted for game in indices)
        return real(jobs, wanted, *rest, **options)

    monkeypatch.setattr(stream, "dispatch", spy)
    return games


@pytest.mark.parametrize("rules", ["standard", "dice"])
def test_a_streamed_run_equals_one_in_memory(tmp_path, rules):
    options = {"rules": rs.Rules.preset(rules, players=2), "strategies": "greedy"}
    expected = simulate(50, record_turns=True, **options)
    assert_same(simulate(50, record_turns=True, out=tmp_path, threads=2, **options), expected)
    loaded = rs.load(tmp_path)
    assert_same(loaded, expected)
    assert loaded.replay(41) == expected.replay(41)
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "players"), expected.players)
    query = f"select count(*), sum(turns), count(winner) from '{tmp_path}/games/*.parquet'"
    assert duckdb.sql(query).fetchall()[0] == (
        50,
        len(expected.turns),
        expected.games.winner.count(),
    )
    assert simulate(50, summary_only=True, **options).summary() == expected.summary()


def test_a_task_that_runs_out_of_time_hands_back_the_rest(tmp_path, monkeypatch):
    monkeypatch.setattr(dispatch, "_TASK_SECONDS", (0, 0))
    assert_same(simulate(20, out=tmp_path, threads=3), simulate(20))
    assert len(list(tmp_path.glob("chunks/*"))) > 6


def test_more_games_extend_a_run_and_a_missing_seed_is_taken_from_it(run, played):
    (run / "notes.txt").write_text("mine")
    assert_same(simulate(75, out=run, seed=None), simulate(75))
    simulate(75, out=run, overwrite=True)
    assert played == list(range(60, 75)) and (run / "notes.txt").exists()


def test_a_saved_run_can_be_extended_and_saved_over_itself(tmp_path):
    simulate(30).save(tmp_path / "run")
    results = simulate(out=tmp_path / "run")
    results.save(tmp_path / "run")
    assert_same(results, simulate())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"games": 59}, "games that this one lacks"),
        ({"seed": 2}, r"other settings \(seed\)"),
        ({"rules": "retail"}, "rules"),
        ({"strategies": "greedy"}, "strategies"),
        ({"rotate": False}, "rotate"),
        ({"record_turns": True}, "no recorded turns"),
        ({"summary_only": True}, "a run with rows"),
    ],
)
def test_other_settings_are_refused_unless_overwriting(run, options, cause):
    before = contents(run)
    with pytest.raises(ValueError, match=f"{cause}.*overwrite=True"):
        simulate(out=run, **options)
    assert contents(run) == before
    simulate(out=run, overwrite=True, **options)
    assert_same(rs.load(run), simulate(**options))


@pytest.mark.parametrize("file", ["mine", "mine/notes.txt", "mine/games/a", "run/games/a.parquet"])
def test_a_path_holding_something_else_is_left_alone(run, file):
    root = run.parent
    (root / file).parent.mkdir(parents=True, exist_ok=True)
    (root / file).write_text("precious")
    before = contents(root)
    with pytest.raises(ValueError, match="cannot save to"):
        simulate(out=root / file.split("/")[0], overwrite=True)
    assert contents(root) == before


@pytest.mark.parametrize("table", ["games", "players", "chunks"])
@pytest.mark.parametrize("damage", ["flipped", "emptied"])
def test_a_damaged_chunk_is_named_and_played_again(run, played, table, damage):
    path = sorted((run / table).iterdir())[1]
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content if damage == "flipped" else b"")
    with pytest.raises(ValueError, match=f"{path.name} is damaged"):
        rs.load(run)
    with pytest.warns(UserWarning, match=f"{path.name} is damaged"):
        assert_same(simulate(out=run), simulate())
    assert played == list(range(20, 40))


def test_chunks_copied_in_from_elsewhere_are_noticed(run, tmp_path, monkeypatch):
    monkeypatch.setattr(dispatch, "MAX_CHUNK", 25)
    for seed in (1, 2):
        simulate(out=tmp_path / str(seed), seed=seed)
    shutil.copytree(tmp_path / "1", run, dirs_exist_ok=True)
    with pytest.raises(ValueError, match="repeats games"):
        rs.load(run)
    with pytest.warns(UserWarning, match="repeats games"):
        assert_same(simulate(out=run), simulate())
    shutil.copytree(tmp_path / "2" / "chunks", run / "chunks", dirs_exist_ok=True)
    with pytest.raises(ValueError, match="belongs to another run"):
        simulate(out=run)


@pytest.mark.parametrize("good_writes", range(6))
def test_a_full_disk_keeps_what_was_finished(tmp_path, monkeypatch, played, good_writes):
    writes = iter(range(good_writes))

    def fsync(_):
        if next(writes, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as full, pytest.raises(ValueError, match="No space left"):
        full.setattr(os, "fsync", fsync)
        simulate(out=tmp_path)
    played.clear()
    assert_same(simulate(out=tmp_path), simulate())
    assert len(played) == (40 if good_writes > 3 else 60)
    assert len(pd.read_parquet(tmp_path / "games")) == 60


@pytest.mark.slow
@posix
def test_kills_at_random_moments_lose_nothing():
    command = [sys.executable, "-m", "tests.kill_check", "12"]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True)


@pytest.mark.slow
@posix
def test_the_command_survives_kill_and_a_write_that_really_fails(tmp_path):
    import resource

    words = f"simulate --games 1e9 --seed 1 --threads 1 --record-turns --out {tmp_path}".split()
    command = [sys.executable, "-m", "rummisim", *words]
    simulate(1)  # so that the child has no kernel to write
    limited = subprocess.run(
        command,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)),
    )
    assert limited.returncode == 2 and "goes on from them" in limited.stderr
    options = {"strategies": "greedy", "record_turns": True}
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        try:
            while not any(tmp_path.glob("chunks/*.json")):
                assert process.poll() is None
                time.sleep(0.02)
            with pytest.raises(ValueError, match="another run is writing"):
                simulate(10**9, out=tmp_path, **options)
        finally:
            process.kill()
        assert process.stderr.read() == b""  # a log gets no progress bar
    with pytest.raises(ValueError, match="unfinished"):
        rs.load(tmp_path)
    games = int(rs.load(tmp_path, partial=True).games["game"].max()) + 5
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dispatch, "MAX_RECORDED_CHUNK", games)
        assert_same(simulate(games, out=tmp_path, **options), simulate(games, **options))


def test_a_failing_bot_costs_no_finished_chunk_and_a_changed_one_is_refused(tmp_path):
    def lineup(move):
        def mine(view):
            return move(view)

        return [mine, "greedy"]

    turns = iter(range(1, 900))
    options = {"rules": rs.Rules(players=2), "out": tmp_path}
    with pytest.raises(rs.BotError):
        simulate(200, strategies=lineup(lambda view: next(turns) and view.solve()), **options)
    assert len(rs.load(tmp_path, partial=True).games) >= 20
    with pytest.raises(ValueError, match="bots played differently"):
        simulate(200, strategies=lineup(lambda view: None), **options)
    found = simulate(strategies=lineup(lambda view: view.solve()), same_bots=True, **options)
    assert found.games.equals(simulate(rules=found.rules, strategies="greedy").games)


def test_only_different_shards_of_one_run_write_together(tmp_path, monkeypatch):
    started, release, real = threading.Event(), threading.Event(), tasks._play

    def held_once(*arguments):
        if not started.is_set():
            started.set()
            release.wait()
        return real(*arguments)

    monkeypatch.setattr(tasks, "_play", held_once)
    first = threading.Thread(target=lambda: simulate(out=tmp_path, shard=(1, 3)))
    first.start()
    try:
        assert started.wait(60)
        for options in (
            {},
            {"shard": (1, 3)},
            {"shard": (2, 4)},
            {"shard": (2, 3), "games": 90},
            {"shard": (2, 3), "seed": 2, "overwrite": True},
        ):
            with pytest.raises(ValueError, match="another run is writing"):
                simulate(out=tmp_path, **options)
        with pytest.raises(ValueError, match="another run is writing"):
            simulate().save(tmp_path, overwrite=True)
        assert simulate(out=tmp_path, shard=(0, 3)).games["game"].tolist() == list(range(40, 60))
    finally:
        release.set()
        first.join()
    with pytest.raises(ValueError, match="20 of 60 games are missing, the first being 20 to 39"):
        rs.load(tmp_path)
    part = rs.load(tmp_path, partial=True)
    assert part.replay(45) == simulate().replay(45)
    with pytest.raises(ValueError, match="not been played"):
        part.replay(25)
    simulate(out=tmp_path, shard=(2, 3), seed=None)
    assert_same(rs.load(tmp_path), simulate())


def test_shards_written_apart_open_as_one_run_and_extend(tmp_path):
    for index in (1, 2):
        simulate(31, out=tmp_path / str(index), shard=(index, 2))
        shutil.copytree(tmp_path / str(index), tmp_path / "all", dirs_exist_ok=True)
    assert_same(rs.load(tmp_path / "all"), simulate(31))
    for index in range(3):
        simulate(out=tmp_path / "all", shard=(index, 3))
    assert_same(rs.load(tmp_path / "all"), simulate())


@pytest.mark.slow
def test_a_run_larger_than_memory_is_summarised_plotted_and_exported(run, monkeypatch):
    whole = simulate()
    monkeypatch.setattr(reader, "_SMALL", 0)
    monkeypatch.setattr(reader, "free_memory", lambda: 100)
    large = rs.load(run)
    with pytest.raises(ValueError, match=r"memory.*chunks\(\)"):
        _ = large.players
    assert large.summary() == whole.summary() and large.replay(33) == whole.replay(33)
    parts = pd.concat([part.players for part in large.chunks()], ignore_index=True)
    pd.testing.assert_frame_equal(parts, whole.players)
    totals = simulate(summary_only=True)
    for column in ("turns", "opening_turn"):
        lines = [rs.plots.distribution(each, column).lines[0] for each in (whole, large, totals)]
        assert len({line.get_xydata().tobytes() for line in lines}) == 1
    large.to_csv(run.parent / "players.csv", table="players")
    saved = pd.read_csv(run.parent / "players.csv").astype(whole.players.dtypes.to_dict())
    pd.testing.assert_frame_equal(saved, whole.players)


def test_a_distributions_interval_takes_the_game_as_its_unit(monkeypatch):
    monkeypatch.setattr(dispatch, "MAX_CHUNK", 300)
    results = simulate(1000)
    share = next(results._spread("dealt_jokers").shares(range(3)))
    expected = clustered_mean((results.players["dealt_jokers"] == 0).to_numpy().reshape(-1, 4))
    assert (share.value, share.n) == (expected.value, 1000)
    assert share.high - share.low == pytest.approx(expected.high - expected.low, rel=0.05)


def test_a_run_that_would_not_fit_is_refused_and_points_to_out(monkeypatch):
    with pytest.raises(ValueError, match=r"GB of memory.*out=.*summary_only"):
        simulate(10**12)
    monkeypatch.setattr(frames, "free_memory", lambda: 0)
    assert simulate(summary_only=True).summary().turns.n == 60


def test_totals_are_stored_extended_and_saved(tmp_path):
    simulate(30, summary_only=True).save(tmp_path / "run")
    results = simulate(out=tmp_path / "run", summary_only=True)
    assert results.summary() == simulate().summary() and not list(tmp_path.rglob("*.parquet"))
    assert results.replay(7) == simulate().replay(7)
    with pytest.raises(ValueError, match="only totals"):
        _ = results.games


@pytest.mark.parametrize("name", ["=cmd", "+1", "-1", "@x", " =cmd", "\t=cmd"])
@pytest.mark.parametrize("table", ["players", "summary"])
def test_a_name_stays_text_in_csv(tmp_path, name, table):
    def bot(view):
        return None

    bot.__name__ = name
    results = simulate(1, rules=rs.Rules(players=2), strategies=[bot, "greedy"])
    results.to_csv(tmp_path / "a.csv", table=table)
    saved = pd.read_csv(tmp_path / "a.csv")
    assert set(saved["strategy"].dropna()) == {f"'{name}", "greedy"}
    assert saved["score" if table == "players" else "value"].min() < 0  # numbers stay numbers
    with pytest.raises(ValueError, match="exists"):
        results.to_csv(tmp_path / "a.csv")


def test_progress_shows_rate_and_time_left_from_where_the_run_was(run, capsys):
    simulate(80, out=run, progress=True)
    out, err = capsys.readouterr()
    assert out == "" and "60/80" in err and "80/80 [" in err and "<00:00" in err and "games" in err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"shard": (1, 2)}, "needs --out"),
        ({"overwrite": True}, "needs --out"),
        ({"out": "x", "shard": "1/2"}, "pair"),
        ({"out": "x", "shard": (3, 2)}, "from 0 to 2"),
        ({"out": "x", "shard": (1, 61)}, "from 1 to 60"),
        ({"out": ""}, "must name"),
        ({"summary_only": True, "record_turns": True}, "needs rows"),
        ({"out": "x", "executor": 4}, "must be a concurrent"),
    ],
)
def test_bad_options_leave_nothing_behind(tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match=cause):
        simulate(**options)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("begun", ["streamed", "saved", "swept"])
def test_a_bot_that_changed_beyond_its_first_games_goes_on_only_if_vouched_for(tmp_path, begun):
    seen, panic = [], 40

    def mine(view):
        seen.append(view.seat)  # what it remembers is no change of the bot
        return view.solve() if len(view.rack) < panic else None

    rules = rs.Rules(players=2, values=7, rack_size=7, opening_points=9)
    table = {"rules": rules, "strategies": [[mine, "greedy"]], "seed": 1}

    def play(games, **options):
        if begun == "swept":
            return rs.Sweep(games, **table).run(tmp_path, **options)
        return rs.simulate(games, **table | {"strategies": [mine, "greedy"]}, **options)

    out = {} if begun == "swept" else {"out": tmp_path}
    play(2).save(tmp_path) if begun == "saved" else play(2, **out)
    play(3, **out)
    panic = 41
    with pytest.raises(ValueError, match=r"bot mine, or a value .* same_bots=True"):
        play(4, **out)
    play(4, same_bots=True, **out)
    assert len(play(5, **out).games) == 5


def test_a_bots_checksum_follows_its_own_code_and_not_an_installed_librarys():
    limit = 40

    def mine(view):
        return view.solve() if len(view.rack) < limit else pytest.fail("too many tiles")

    describer = manifest._Lenient()
    before = describer.describe(mine)
    assert list(describer.reads) == [mine]
    limit = 41
    assert manifest._Lenient().describe(mine) != before
