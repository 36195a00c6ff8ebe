"""The cost of `match` against `simulate`, for as many games split in different ways.

python -m benchmarks.matches [--games 1000 20000]

Prints Markdown: the median ratio of processor time on one thread, timed in turn.
"""

import argparse
import time
from collections.abc import Callable
from statistics import median
from typing import Any

import rummisim as rs

PAIRS = 5
OPTIONS: dict[str, Any] = {"seed": 1, "threads": 1, "progress": False}


def seconds(function: Callable[..., object], *arguments: int, **options: int) -> float:
    start = time.process_time()
    function(*arguments, **options, **OPTIONS)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, nargs="+", default=[1000, 20_000], help="in all")
    rs.match(1, **OPTIONS)
    rs.simulate(1, **OPTIONS)
    print("| Matches | Games each | Against `simulate` | Range |\n|---|---|---|---|")
    for total in parser.parse_args().games:
        for each in (length for length in (1, 4, 40, 200, 1000) if length <= total):
            matches = total // each
            ratios = [
                seconds(rs.match, matches, games=each) / seconds(rs.simulate, matches * each)
                for _ in range(PAIRS)
            ]
            spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
            print(f"| {matches:,} | {each:,} | {median(ratios):.2f} | {spread} |")


if __name__ == "__main__":
    main()
