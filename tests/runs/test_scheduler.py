"""One scheduler for every experiment: its failures, its threads and its progress bar."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import rummisim as rs
from rummisim import cli
from rummisim._base import resources
from rummisim.games.rummikub.table_engine import Engine
from rummisim.runs import dispatch, tasks
from tests.runs.conftest import Inline

TWO = rs.Rules(players=2)
MIXED = ["points", "greedy"]
EXPERIMENTS = {
    "compare": lambda **how: rs.compare([MIXED, "greedy"], deals=40, **how).differences,
    "tournament": lambda **how: rs.tournament(MIXED, deals=40, **how).estimates,
    "match": lambda **how: rs.match(3, games=9, strategies=MIXED, **how).players,
    "design": lambda **how: (
        rs.design({"jokers": [4]}, at_most={"turns": 60}, games=40, **how).confirmed
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_comes_out_the_same_whoever_plays_it(name):
    play, elsewhere = EXPERIMENTS[name], Inline(lambda count: count == 2)
    expected = play(rules=TWO, seed=1, threads=1)
    assert play(rules=TWO, seed=1, executor=elsewhere).equals(expected) and elsewhere.count > 2
    with ThreadPoolExecutor(3) as pool:
        assert play(rules=TWO, seed=1, executor=pool).equals(expected)


def fussy(view):
    if view.rules.jokers == 0:
        raise RuntimeError("no jokers")
    return view.solve()


def test_a_sweep_goes_on_past_a_cell_that_fails(tmp_path):
    grid = rs.Sweep(3, rules=TWO, vary={"jokers": [0, 2]}, strategies=fussy, seed=1)
    with pytest.warns(UserWarning, match="1 of the cells stopped short; cell 0: .*no jokers"):
        found = grid.run(tmp_path)
    assert list(found.failures) == [0] and "1 failed" in repr(found)
    assert list(found.games["cell"]) == [1, 1, 1] and set(found.summary()["cell"]) == {1}
    assert len(rs.load(tmp_path, partial=True)[1].games) == 3
    with pytest.raises(rs.BotError):
        rs.Sweep(3, vary={"jokers": 0}, strategies=fussy).run(tmp_path / "all")


def test_the_command_reports_a_failed_cell_and_prints_the_others(tmp_path, monkeypatch, capsys):
    grid = rs.Sweep(1, rules=TWO, vary={"jokers": [0, 2]}, strategies=fussy, seed=1)
    monkeypatch.setattr(rs.Sweep, "read", lambda _: grid)
    assert cli.main(["sweep", "any.toml", "--out", str(tmp_path)]) == 2
    out, err = capsys.readouterr()
    assert "Cell 1: 1 game" in out and "cell 0 failed" in err


@pytest.mark.slow
def test_a_design_goes_on_past_a_candidate_that_fails():
    with pytest.warns(UserWarning, match="1 of the rule sets failed"):
        found = rs.design(
            {"jokers": [0]}, at_most={"turns": 200}, rules=TWO, strategy=fussy, games=8, seed=1
        )
    assert found.best == TWO and "no jokers" in found.failed["jokers=0"]
    assert "Failed: jokers=0" in repr(found)


def test_a_bot_may_run_a_simulation_of_its_own():
    def outer(view):
        if view.turn == 1:
            inner.append(rs.simulate(1, rules=TWO, strategies=fussy).games["turns"][0])
        return view.solve()

    inner = []
    rs.simulate(1, rules=TWO, strategies=outer)
    assert len(inner) == 1


def test_threads_beyond_the_cores_are_not_started(monkeypatch):
    monkeypatch.setattr(dispatch, "visible_cores", lambda: 1)
    started, real = [], dispatch._in_thread
    monkeypatch.setattr(dispatch, "_in_thread", lambda *task: started.append(1) or real(*task))
    assert len(rs.simulate(1024, threads=1024).games) == 1024 and len(started) < 10


def test_a_thread_that_cannot_start_is_explained(monkeypatch):
    def start(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", start)
    with pytest.raises(ValueError, match="lower threads"):
        rs.simulate(10, progress=False)


@pytest.mark.parametrize(
    ("membership", "files", "threads"),
    [
        ("0::/a/b", {"a/cpu.max": "250000 100000", "a/b/cpu.max": "max 100000"}, 3),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("3:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": "50", "cpu/cpu.cfs_period_us": "100"}, 1),
        ("3:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, 64),
    ],
)
def test_the_default_threads_follow_a_cpu_quota(tmp_path, monkeypatch, membership, files, threads):
    for name, text in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(resources, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(resources, "_GROUPS", tmp_path)
    monkeypatch.setattr(resources, "_cpu_quotas", resources._cpu_quotas.__wrapped__)
    monkeypatch.setattr(resources, "visible_cores", lambda: 64)
    assert tasks.checked_threads(None) == threads


def test_a_bar_that_is_not_shown_is_never_built(monkeypatch):
    monkeypatch.setattr(tasks, "is_watched", lambda: True)
    monkeypatch.setattr(tasks, "_QUIET_SECONDS", 3600)
    monkeypatch.setattr(tasks, "Bar", lambda **_: pytest.fail("a bar was built"))
    for progress in (None, False):
        rs.compare(["greedy"], deals=5, progress=progress)


def test_a_bar_takes_no_lock_between_processes():
    assert type(tasks.Bar.get_lock()) is type(threading.RLock())


@pytest.mark.parametrize("name", [*EXPERIMENTS, "simulate"])
def test_turns_that_fell_back_are_reported(name, monkeypatch):
    play = Engine.play

    def falling_back(*arguments):
        games, players = play(*arguments)
        games["fallbacks"] = 1
        return games, players

    monkeypatch.setattr(Engine, "play", falling_back)
    turns = {"simulate": 7, "compare": 120, "tournament": 80, "match": 27, "design": 116}[name]
    with pytest.warns(UserWarning, match=f"In {turns} turns the position was too large"):
        EXPERIMENTS.get(name, lambda **how: rs.simulate(7, **how))(rules=TWO, seed=1)
