"""Start-up time and peak memory, each measured on a new process."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.table import Row

MILLION = 1_000_000
_SIMULATE = ("-m", "rummisim", "simulate", "--seed", "1", "--games")
# Linux counts a parent's memory in its child's peak, so a small process stands in between.
_WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL, check=True)
print([time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss])
"""
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def call_seconds(checkout: Path, call: str, **environment: str) -> float:
    """Return the seconds that a new process takes to make one call of a checkout's rummisim."""
    program = f"import rummisim; rummisim.{call}"
    return _measure("-P", "-c", program, PYTHONPATH=str(checkout), **environment)[0]


def startup(repeats: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as cache:
        seconds, megabytes = _measure(*_SIMULATE, "100", NUMBA_CACHE_DIR=cache)
    detail = f"100 games; peak memory {megabytes:.0f} MB"
    yield Row("First run, compile included", [seconds], " s", detail)
    _measure(*_SIMULATE, "1")
    for figure, arguments in (
        ("Later runs of 100 games", (*_SIMULATE, "100")),
        ("`import rummisim`", ("-c", "import rummisim")),
        ("`from rummisim import simulate`", ("-c", "from rummisim import simulate")),
        ("`rummisim --help`", ("-m", "rummisim", "--help")),
    ):
        yield Row(figure, [_measure(*arguments)[0] for _ in range(repeats)], " s")


def memory(games: int) -> Iterator[Row]:
    """Measure the worst case: a first run, which has to compile."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as cache:
        seconds, megabytes = _measure(
            *_SIMULATE, str(games), "--out", folder, NUMBA_CACHE_DIR=cache
        )
        _, floor = _measure(*_SIMULATE, "1", NUMBA_CACHE_DIR=cache)
    detail = f"{seconds:.0f} s on all cores, compile included; one game takes {floor:.0f} MB"
    yield Row(f"Peak memory, {games:,} games saved", [megabytes], " MB", detail)


def _measure(*arguments: str, **environment: str) -> tuple[float, float]:
    """Run Python. Return its seconds, and the peak megabytes of its largest process."""
    watcher = subprocess.run(
        [sys.executable, "-c", _WATCHER, *arguments],
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        check=True,
    )
    seconds, peak = json.loads(watcher.stdout)
    return seconds, peak * _RSS_UNIT / 1e6
