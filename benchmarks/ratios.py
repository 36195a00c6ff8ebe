"""Compare speed with an earlier commit: python -m benchmarks.ratios EARLIER [SECTION ...]

EARLIER is another checkout, such as `git worktree add ../earlier COMMIT` makes. The two take turns
on one thread, timed in processor seconds, and must play the same games. The sections `threads`,
`warm` and `cold` go by the clock, and need a quiet machine. On two cores it all takes six minutes.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from benchmarks import processes
from benchmarks.options import parse_options
from benchmarks.table import HEADING, Row, machine
from benchmarks.workloads import Timing

HERE = Path(__file__).parents[1]
SECTIONS = ("players", "blind", "presets", "threads", "advise", "cold", "warm")

Ask = Callable[..., Timing]  # runs a workload in one checkout


class Work(NamedTuple):
    """So many of something, for `workloads.name(size, seed, *arguments)`."""

    name: str
    size: int
    arguments: tuple[Any, ...]


def _games(count: int, strategy: str, preset: str = "standard", threads: int = 1) -> Work:
    return Work("games", count, (strategy, preset, threads))


_ADVICE = Work("advice", 12, (1600, 1))
_PRESET_GAMES = {"pressman": 3000, "sabra": 3000, "xp": 4000, "river": 3000}
_WORKS = {
    "players": {
        "`family`": _games(10_000, "family"),
        "`club`": _games(8000, "club"),
        "`greedy`": _games(12_000, "greedy"),
    },
    "presets": {
        f"`family` under `{preset}`": _games(count, "family", preset)
        for preset, count in _PRESET_GAMES.items()
    },
    "advise": {"`advise`": _ADVICE},
}
_POSITION = "'R6 B7 K1 K2 O9 J', table='R3-5, K7 O7 R7'"
_FIRST_CALLS = {
    "advise": f"advise({_POSITION}, rival_tiles=[5, 9, 12], seed=1)",
    "solve": f"solve({_POSITION})",
    "simulate": "simulate(100, strategies='family', seed=1, progress=False)",
}
_FEW_REPEATS = 2  # at most, of what is slow to time


def main(arguments: list[str] | None = None) -> None:
    options = _options(arguments)
    print(f"{machine()} Medians of {options.repeats} repeats, with their range.\n\n{HEADING}")
    with ExitStack() as stack:
        now, earlier = (stack.enter_context(_checkout(path)) for path in (HERE, options.earlier))
        bench = _Bench(now, earlier, options.scale, options.repeats)
        # Each is a generator, so only the chosen ones do any work.
        sections = {name: bench.against_earlier(works) for name, works in _WORKS.items()} | {
            "blind": bench.blind(),
            "threads": bench.threads(),
            "cold": _cold_starts(options.earlier, min(options.repeats, _FEW_REPEATS)),
            "warm": _warm_start(options.earlier, options.repeats),
        }
        for name in options.sections:
            for row in sections[name]:
                print(row, flush=True)


class _Bench:
    def __init__(self, now: Ask, earlier: Ask, scale: float, repeats: int) -> None:
        self.now, self.earlier, self.scale = now, earlier, scale
        self.seeds = range(1, repeats + 1)

    def against_earlier(self, works: dict[str, Work]) -> Iterator[Row]:
        for figure, work in works.items():
            pairs = self._in_turns((self.now, work), (self.earlier, work))
            are_same = all(ours.digest == theirs.digest for ours, theirs in pairs)
            what = "games" if work.name == "games" else "positions"
            yield _speeds(figure, pairs, f"; same {what}" if are_same else f"; **other {what}**")

    def blind(self) -> Iterator[Row]:
        sides = ((self.now, _games(10_000, name)) for name in ("family(blind=0.15)", "family"))
        yield _speeds("`family(blind=0.15)` against `family`, in turns", self._in_turns(*sides))

    def threads(self) -> Iterator[Row]:
        sides = ((self.now, _games(30_000, "family", threads=count)) for count in (2, 1))
        ratios = [one.clock_seconds / two.clock_seconds for two, one in self._in_turns(*sides)]
        yield Row("Two threads against one, for `family`", ratios, "×")
        on_two = _ADVICE._replace(arguments=(_ADVICE.arguments[0], 2))
        pairs = self._in_turns((self.now, on_two), (self.earlier, on_two), repeats=_FEW_REPEATS)
        ratios = [theirs.clock_seconds / ours.clock_seconds for ours, theirs in pairs]
        yield Row("`advise` with two threads, where it can use them", ratios, "×")

    def _in_turns(
        self, *sides: tuple[Ask, Work], repeats: int | None = None
    ) -> list[tuple[Timing, ...]]:
        """Time each side with each seed, so that a drift in the machine's speed touches all."""
        askers = {ask for ask, _ in sides}
        with ThreadPoolExecutor(len(askers)) as threads:  # two checkouts compile side by side
            list(threads.map(lambda side: _run(side, scale=0, seed=0), sides))
        return [
            tuple(_run(side, self.scale, seed) for side in sides) for seed in self.seeds[:repeats]
        ]


def _run(side: tuple[Ask, Work], scale: float, seed: int) -> Timing:
    ask, work = side
    return ask(work.name, max(1, round(work.size * scale)), seed, *work.arguments)


def _speeds(figure: str, pairs: list[tuple[Timing, ...]], remark: str = "") -> Row:
    first, second = ([t.seconds / t.amount for t in side] for side in zip(*pairs, strict=True))
    detail = f"{1e6 * median(first):,.2f} against {1e6 * median(second):,.2f} µs each{remark}"
    return Row(figure, [b / a for a, b in zip(first, second, strict=True)], "×", detail)


def _cold_starts(earlier: Path, repeats: int) -> Iterator[Row]:
    def seconds(checkout: Path, name: str) -> float:
        with tempfile.TemporaryDirectory() as cache:
            return processes.call_seconds(checkout, _FIRST_CALLS[name], NUMBA_CACHE_DIR=cache)

    for name in ("advise", "solve"):
        pairs = [(seconds(HERE, name), seconds(earlier, name)) for _ in range(repeats)]
        yield _times(f"From an empty cache to a first `{name}`", pairs)


def _warm_start(earlier: Path, repeats: int) -> Iterator[Row]:
    """Python's bytecode is kept too, as it is for an installed package."""
    with tempfile.TemporaryDirectory() as folder:
        keeping = {"PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
        call = _FIRST_CALLS["simulate"]
        times = [
            processes.call_seconds(checkout, call, **keeping)
            for checkout in (HERE, earlier) * (1 + repeats)
        ]
    pairs = list(zip(times[::2], times[1::2], strict=True))
    yield _times("From a full cache to a first `simulate`", pairs[1:])


def _times(figure: str, pairs: list[tuple[float, float]]) -> Row:
    detail = "{:.2f} against {:.2f} s".format(*map(median, zip(*pairs, strict=True)))
    return Row(figure, [ours / theirs for ours, theirs in pairs], " of the time", detail)


@contextmanager
def _checkout(path: Path) -> Iterator[Ask]:
    command = [sys.executable, "-P", str(HERE / "benchmarks" / "workloads.py")]
    environment, pipe = os.environ | {"PYTHONPATH": str(path)}, subprocess.PIPE
    with subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, text=True) as worker:

        def ask(*request: Any) -> Timing:
            assert worker.stdin is not None and worker.stdout is not None
            print(json.dumps(request), file=worker.stdin, flush=True)
            if not (answer := worker.stdout.readline()):
                raise SystemExit(f"the checkout in {path} failed at {request}")
            return Timing(*json.loads(answer))

        yield ask


def _options(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ratios", description=__doc__)
    parser.add_argument("earlier", type=lambda text: Path(text).resolve(), metavar="EARLIER")
    options = parse_options(parser, SECTIONS, arguments)
    if not (options.earlier / "rummisim" / "__init__.py").is_file():
        parser.error(f"{options.earlier} is not a checkout of rummisim")
    return options


if __name__ == "__main__":
    main()
