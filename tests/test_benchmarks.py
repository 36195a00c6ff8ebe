"""The benchmarks still run. They are tried on a few games, and their timings are not judged."""

import importlib
import json
import pkgutil
import subprocess
from pathlib import Path

import pytest

import benchmarks.speed
import rummisim as rs
from benchmarks import ratios, workloads, yardstick


def test_every_benchmark_imports():
    names = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
    assert "speed" in names and all(importlib.import_module(f"benchmarks.{n}") for n in names)


@pytest.mark.slow
def test_a_checkout_plays_the_same_games_as_itself(capsys, monkeypatch):
    monkeypatch.setattr(ratios, "_ADVICE", ratios.Work("advice", 1, (8, 1)))
    sections = "players", "blind", "threads"
    ratios.main([str(Path(__file__).parents[1]), *sections, "--scale=.001", "--repeats=1"])
    printed = capsys.readouterr().out
    assert printed.count("same games") == 3 and "blind" in printed and "Two threads" in printed


@pytest.mark.slow
def test_the_workloads_and_a_section_of_the_figures_run(capsys):
    assert workloads.advice(2, 0, deals=8, threads=1)[0] == 2
    benchmarks.speed.main(["threads", "--scale=.001", "--repeats=1"])
    assert "| Two threads against one |" in capsys.readouterr().out


@pytest.mark.slow
def test_the_yardstick_plays_the_game_that_greedy_players_do(tmp_path):
    program = yardstick.build(tmp_path)
    if program is None:
        pytest.skip("there is no C++ compiler")
    theirs = json.loads(subprocess.check_output([program, "1000"]))
    ours = rs.simulate(1000, seed=1, threads=1).games["turns"].mean()
    assert abs(theirs["turns"] - ours) < 4 * theirs["turns_sd"] * (2 / 1000) ** 0.5
    assert yardstick.speed(program, 10) > 0
