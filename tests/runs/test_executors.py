"""Games played by executors, and by Dask workers in processes of their own."""

import importlib
import json
import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numba
import pytest

import rummisim as rs
from rummisim import cli
from rummisim.runs import dispatch, tasks
from tests.conftest import assert_same
from tests.runs.cluster import cluster
from tests.runs.conftest import Inline

OPTIONS = {"rules": rs.Rules(players=2), "seed": 4}


@pytest.mark.slow
def test_threads_and_processes_give_a_local_runs_games(tmp_path):
    threshold = 2
    bot = lambda view: view.solve() if len(view.rack) > threshold else None  # noqa: E731
    options = {**OPTIONS, "strategies": [bot, "greedy"], "record_turns": True}
    expected = rs.simulate(8, **options)
    spawned = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    for number, executor in enumerate([ThreadPoolExecutor(3), spawned]):
        with executor:
            assert_same(rs.simulate(8, executor=executor, **options), expected)
            found = rs.simulate(8, executor=executor, out=tmp_path / str(number), **options)
        assert_same(found, expected)
        assert found.replay(5) == expected.replay(5)


def test_a_lost_task_is_sent_again_but_not_for_ever():
    flaky = Inline(lambda count: count in (1, 2, 5))
    assert_same(rs.simulate(40, executor=flaky, **OPTIONS), rs.simulate(40, **OPTIONS))
    with pytest.raises(ValueError, match=r"executor failed.*went away"):
        rs.simulate(40, executor=Inline(lambda count: True), **OPTIONS)


def test_the_queue_grows_to_fill_a_large_executor():
    run = dispatch._Run([], [], tasks.Workforce(None, Inline(), False), False)
    for _ in range(5000):
        run._adjust_window(max(1, run._window / 500))  # 500 workers, so the rest of it waits
    assert 1000 <= run._window <= 1501


def test_what_an_executor_cannot_do_is_explained():
    lock = threading.Lock()
    with pytest.raises(ValueError, match="cannot be sent"):
        rs.simulate(2, strategies=lambda view: lock.locked() or None, executor=Inline())
    with pytest.raises(ValueError, match="threads has no effect"):
        rs.simulate(2, threads=2, executor=Inline())
    with pytest.raises(ValueError, match="a worker has rummisim"):
        tasks.play_sent_task("0.0", b"", range(1), 1)


@pytest.fixture(scope="module")
def dask():
    distributed = pytest.importorskip("distributed")
    rs.simulate(1, **OPTIONS)  # so that the workers find the engine compiled
    with cluster(2) as (address, processes), distributed.Client(address) as client:
        yield client, processes


@numba.njit
def compiled(view):
    return view.solve()


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_dask(dask, tmp_path, monkeypatch, capsys):
    """One test, since each process that runs it must start a cluster."""
    client, processes = dask
    arguments = f"simulate --games 300 --set players=2 --seed 4 --json --out {tmp_path}/cli".split()
    assert cli.main([*arguments, "--scheduler", client.scheduler.address]) == 0
    assert json.loads(capsys.readouterr().out)["games"] == 300
    assert_same(rs.load(tmp_path / "cli"), rs.simulate(300, **OPTIONS))

    # A bot from a file that the workers cannot import kills the first of them to use it.
    (tmp_path / "far_bots.py").write_text(
        "import os\n"
        "def helper(view):\n"
        f"    if os.getpid() == {processes[0].pid}:\n"
        f"        os.kill(os.getpid(), {int(signal.SIGKILL)})\n"
        "    return view.solve()\n"
        "def fatal(view):\n"
        "    return helper(view)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    options = {**OPTIONS, "strategies": [importlib.import_module("far_bots").fatal, compiled]}
    found = rs.simulate(12, executor=client.get_executor(pure=False), out=tmp_path / "a", **options)
    assert processes[0].wait(60) == -signal.SIGKILL
    options["strategies"][1] = compiled.py_func  # the same moves, without compiling here too
    assert_same(found, rs.simulate(12, **options))
    with pytest.raises(rs.BotError, match="ZeroDivisionError"):
        rs.simulate(3, strategies=lambda view: 1 / 0, executor=client)
    options = {**OPTIONS, "deals": 20, "statistic": "rounds"}
    compared = rs.compare(["greedy"], executor=client, **options)
    assert compared.estimate() == rs.compare(["greedy"], **options).estimate()

    class Unreadable:
        """A result that a worker can send, and the client cannot read."""

        def __reduce__(self):
            return int, ("garbled on the way",)

    for given in (client, client.get_executor(pure=False)):
        future = tasks.Workforce(None, given, False).executor.submit(Unreadable)
        assert "garbled on the way" in str(future.exception(timeout=30))


def test_a_scheduler_without_dask_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert cli.main(["simulate", "--games", "5", "--scheduler", "tcp://127.0.0.1:1"]) == 2
    assert "[dask]" in capsys.readouterr().err
