"""Time the exact counts from nothing: python benchmarks/odds.py

No count is read from disk or shared between rows. Compiling is timed apart, in the first row.
"""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from unittest import mock

from rummisim._core import disk_cache
from rummisim.odds import (
    TooLargeToCount,
    counting,
    draws_to_open,
    opening_odds,
    rack_odds,
    winning_hands,
)
from rummisim.rules import Rules, as_rules

RACK = "R1 R5 R9 B2 B2 B7 B12 K3 K8 K13 O4 O6 O10 O11"


def every_size(rules: str) -> float:
    sizes = range(1, as_rules(rules).tiles + 1)
    return {size: opening_odds(size, rules=rules) for size in sizes}[14]


def opening(effort: int = 1, **switches: object) -> Callable[[], float]:
    return partial(opening_odds, rules=Rules(**switches), effort=effort)


def mean_wait(points: int, effort: int) -> float:
    wait = draws_to_open(rules=Rules(opening_points=points), effort=effort)
    return float(wait.chance @ wait.index)


QUESTIONS: dict[str, Callable[[], object]] = {
    "compile or load": partial(opening_odds, 3),
    "standard": opening(),
    **{
        f"{preset}, every rack size": partial(every_size, preset)
        for preset in ("standard", "four_jokers", "xp", "double")
    },
    "50 points": opening(opening_points=50),
    "60 points": opening(opening_points=60),
    "101 points": opening(opening_points=101),
    "101 points, effort=3": opening(3, opening_points=101),
    "one set": opening(opening_sets="single"),
    "6 colours": opening(colors=6),
    "ace_high": opening(wrap="ace_high"),
    "full wrap": opening(wrap="full"),
    "mean draws to open": partial(mean_wait, 30, 1),
    "mean draws to 50 points, effort=4": partial(mean_wait, 50, 4),
    "winning hands of 26": lambda: winning_hands(26).hands,
    "winning deal of 14, whole box": lambda: winning_hands(14, jokers=None).chance,
    "one rack, 10 draws": lambda: rack_odds(RACK).within[-1],
}


def main() -> None:
    for label, question in QUESTIONS.items():
        counting._MEMORY.clear()
        counting._try_every_size.cache_clear()
        with (
            tempfile.TemporaryDirectory() as folder,
            mock.patch.object(disk_cache, "user_cache_dir", return_value=folder),
        ):
            start = time.perf_counter()
            try:
                answer = question()
            except TooLargeToCount:
                answer = "refused"
            print(f"{label:36}{time.perf_counter() - start:7.2f} s  {answer}", flush=True)


if __name__ == "__main__":
    main()
