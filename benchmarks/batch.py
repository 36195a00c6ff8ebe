"""Memory, speed and size of batch runs, and what a billion games would cost.

python -m benchmarks.batch [--games 10_000_000] [--cores 2]

Prints Markdown for docs/measurements.md. Each run is the real command, in a process of its own.
"""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

from distributed import Client

import rummisim as rs
from rummisim.runs.simulation import duration, size
from rummisim.runs.tasks import checked_threads
from tests.runs.cluster import cluster

BILLION, PROJECTED_CORES, PAIRS = 10**9, (2, 64, 1000), 3
READER = (
    "import sys, rummisim as rs; r = rs.load(sys.argv[1]); r.summary(); rs.plots.distribution(r)"
)
# Started from this large process, a command would inherit its peak memory.
METER = (
    "import resource, subprocess, sys; "
    "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def measure(*arguments: object) -> tuple[float, int]:
    """Return the seconds and the peak bytes of memory that a Python command takes."""
    start = time.perf_counter()
    command = [sys.executable, "-c", METER, sys.executable, *map(str, arguments)]
    peak = int(subprocess.check_output(command, env=os.environ | {"MPLBACKEND": "agg"}))
    return time.perf_counter() - start, peak * (1 if sys.platform == "darwin" else 1024)


def stream(games: int, cores: int, folder: Path, *more: str) -> tuple[float, int, int]:
    """Return the seconds, the peak memory and the bytes on disk of a streamed run."""
    options = ("--games", games, "--seed", 1, "--threads", cores, "--out", folder, *more)
    seconds, peak = measure("-m", "rummisim", "simulate", *options)
    return seconds, peak, sum(path.stat().st_size for path in folder.glob("*/*"))


def dask_ratios(games: int, cores: int, scratch: Path) -> list[float]:
    """Time threads and Dask workers in turn, both warm. Return Dask's time over the threads'."""

    def timed(name: str, **options: Any) -> tuple[float, rs.Summary]:
        start = time.perf_counter()
        summary = rs.simulate(
            games, seed=1, out=scratch / name, progress=False, **options
        ).summary()
        return time.perf_counter() - start, summary

    ratios = []
    with cluster(cores) as (address, _), Client(address) as client:
        executor = client.get_executor(pure=False)
        client.run(lambda: rs.simulate(1, threads=1) and None)
        options: Any
        for options in ({"threads": cores}, {"executor": executor}):
            rs.simulate(1000, out=scratch / f"warm-{next(iter(options))}", **options)
        for pair in range(PAIRS):
            local, expected = timed(f"threads-{pair}", threads=cores)
            remote, found = timed(f"dask-{pair}", executor=executor)
            assert found == expected
            ratios.append(remote / local)
    return ratios


def table(*rows: list[str]) -> None:
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    print(*(f"| {' | '.join(line)} |" for line in lines), "", sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000_000, help="of the large run")
    parser.add_argument("--cores", type=int, default=checked_threads(None))
    options = parser.parse_args()
    games, cores, tenth = options.games, options.cores, options.games // 10
    rs.simulate(1)  # fills the kernel cache
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        small, large = (stream(count, cores, scratch / str(count)) for count in (tenth, games))
        totals = stream(tenth, cores, scratch / "totals", "--summary-only")
        reading = [measure("-c", READER, scratch / str(count))[1] for count in (tenth, games)]
        ratios = dask_ratios(tenth, cores, scratch)

    print(f"{cores} cores, {platform.machine()}; standard rules, four greedy players.\n")
    table(
        ["Measured", f"{tenth:,} games", f"{games:,} games", "Ratio"],
        ["Time, with start-up", f"{small[0]:.1f} s", f"{large[0]:.1f} s", ""],
        ["Games a second", f"{tenth / small[0]:,.0f}", f"{games / large[0]:,.0f}", ""],
        ["Peak memory, playing", size(small[1]), size(large[1]), f"{large[1] / small[1]:.2f}"],
        ["Peak memory, summary and plot", *map(size, reading), f"{reading[1] / reading[0]:.2f}"],
        ["Bytes a game", f"{small[2] / tenth:.1f}", f"{large[2] / games:.1f}", ""],
        ["Bytes a game, summary only", f"{totals[2] / tenth:.2f}", "", ""],
    )
    each = ", ".join(f"{ratio - 1:+.1%}" for ratio in ratios)
    print(
        f"Time with {cores} Dask workers against {cores} threads, for {tenth:,} games: "
        f"{median(ratios) - 1:+.1%} (the median of {each}).\n"
    )
    core_seconds, rows = BILLION * cores * large[0] / games, BILLION * large[2] / games
    print("**A projection, not a measurement**, for a billion games if every core is as fast:\n")
    table(
        ["Cores", "Time", "Disk", "Written per second", "Disk, summary only"],
        *(
            [
                f"{count:,}",
                duration(core_seconds / count),
                size(rows),
                size(rows * count / core_seconds),
                size(BILLION * totals[2] / tenth),
            ]
            for count in PROJECTED_CORES
        ),
    )


if __name__ == "__main__":
    main()
