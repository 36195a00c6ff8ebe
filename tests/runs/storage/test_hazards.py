"""What happens to a run's folder in daily use."""

import errno
import os

import pytest

import rummisim as rs
from rummisim import cli
from tests.conftest import contents
from tests.runs.storage.conftest import simulate


@pytest.fixture
def run(tmp_path):
    simulate(out=tmp_path / "run")
    return tmp_path / "run"


@pytest.mark.parametrize("name", [".ipynb_checkpoints/run.json", "Desktop.ini", ".nfs0001"])
def test_litter_blocks_neither_starting_nor_resuming_nor_saving(tmp_path, name):
    folder = tmp_path / "run"
    for place, games in (("", 10), ("games", 15), ("chunks", 20)):
        (folder / place / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / place / name).touch()
        simulate(games, out=folder)
    simulate(25).save(folder)
    assert len(rs.load(folder).games) == 25


@pytest.mark.parametrize("target", ["run.json", "games/a.csv", "chunks/a/b.csv", "summary.parquet"])
def test_nothing_is_exported_or_saved_into_a_runs_own_files(run, target, capsys):
    link = run.with_name("link.csv")
    link.symlink_to(run / target)
    before = contents(run)
    for path in (run / target, link, run / ".." / "run" / target):
        assert cli.main(["export", str(run), str(path), "--overwrite"]) == 2
        assert "is part of the run saved in" in capsys.readouterr().err
    with pytest.raises(ValueError, match="is part of the run saved in"):
        simulate(out=run / target)
    assert contents(run) == before
    rs.load(run).to_csv(run / "games" / ".." / "games.csv")
    assert (run / "games.csv").exists()


def test_a_lost_manifest_is_named_and_rebuilt_by_the_same_call(run):
    (run / "run.json").unlink()
    before = contents(run)
    for attempt in (lambda: rs.load(run), lambda: simulate(out=run, seed=2, overwrite=True)):
        with pytest.raises(ValueError, match=r"run\.json is missing, though the run's games"):
            attempt()
    assert contents(run) == before
    assert simulate(25, out=run).summary() == simulate(25).summary()
    assert before.items() <= contents(run).items()


@pytest.mark.skipif(os.name != "posix", reason="flock")
@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK])
def test_without_locks_a_run_warns_and_is_not_held_up_by_a_dead_writer(run, monkeypatch, code):
    def flock(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr("fcntl.flock", flock)
    for name in ("gate", "20-games-in-1.0.writer"):
        (run / ".locks" / name).touch()
    with pytest.warns(UserWarning, match="without locks"):
        assert len(simulate(25, out=run).games) == 25
    simulate(30).save(run)
