"""Games a second, for presets, strategies and threads.

A machine's speed drifts, so each figure stands beside the yardstick's, taken just after it.
"""

import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import rummisim as rs
from benchmarks import yardstick
from benchmarks.table import Row

Speed = Callable[[int], float]  # plays so many games, and returns games a second

_BOXES = {
    "standard": rs.Rules(),
    "two players": rs.Rules(players=2),
    "xp": rs.Rules.preset("xp"),
    "double": rs.Rules.preset("double"),
}


def games(program: Path | None, seconds: float, repeats: int) -> Iterator[Row]:
    """Time the games that the yardstick can play too."""
    for name, rules in _BOXES.items():
        ours = _timer(partial(_our_speed, rules=rules), seconds)
        yield _beside(name, ours, _yardstick_timer(program, rules, seconds), repeats)


def presets(program: Path | None, seconds: float, repeats: int) -> Iterator[Row]:
    theirs = _yardstick_timer(program, rs.Rules(), seconds / 2)
    for name in rs.PRESETS:
        if name not in _BOXES:
            ours = _timer(partial(_our_speed, rules=name), seconds)
            yield _beside(f"`{name}`", ours, theirs, repeats)


def strategies(program: Path | None, seconds: float, repeats: int) -> Iterator[Row]:
    theirs = _yardstick_timer(program, rs.Rules(), seconds / 2)
    for name in rs.STRATEGIES:
        if name not in ("greedy", "search"):  # a game of `search` takes seconds
            ours = _timer(partial(_our_speed, strategies=name), seconds)
            yield _beside(f"`{name}`", ours, theirs, repeats)


def threads(seconds: float, repeats: int) -> Iterator[Row]:
    two, one = (
        _timer(partial(_our_speed, threads=count, clock=time.perf_counter), seconds)
        for count in (2, 1)
    )
    yield Row("Two threads against one", [two() / one() for _ in range(repeats)], "×")


def _our_speed(
    count: int, *, threads: int = 1, clock: Callable[[], float] = time.process_time, **options: Any
) -> float:
    start = clock()
    rs.simulate(count, seed=1, threads=threads, progress=False, **options)
    return count / (clock() - start)


def _yardstick_timer(
    program: Path | None, rules: rs.Rules, seconds: float
) -> Callable[[], float] | None:
    if program is None:
        return None
    box = {"players": rules.players, "copies": rules.copies, "jokers": rules.jokers}
    return _timer(partial(yardstick.speed, program, **box), seconds)


def _timer(speed: Speed, seconds: float) -> Callable[[], float]:
    """Warm up, and return a measurement that takes about `seconds`."""
    speed(1)
    count = 1
    while (elapsed := count / speed(count)) < 0.7 * seconds:
        count = math.ceil(count * min(20, max(1.5, seconds / elapsed)))
    return partial(speed, count)


def _beside(
    figure: str, ours: Callable[[], float], theirs: Callable[[], float] | None, repeats: int
) -> Row:
    if theirs is None:
        return Row(figure, [ours() for _ in range(repeats)], " games/s")
    pairs = [(ours(), theirs()) for _ in range(repeats)]
    detail = f"{median(a / b for a, b in pairs):.2f}× the yardstick"
    return Row(figure, [speed for speed, _ in pairs], " games/s", detail)
