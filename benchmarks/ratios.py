"""Compare speed with an earlier commit: python -m benchmarks.ratios EARLIER [SECTION ...]

EARLIER is another checkout, such as `git worktree add ../earlier COMMIT` makes. The two take turns
on one thread, timed in processor seconds, and must play the same games. On two quiet cores this
takes about seven minutes.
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
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import rummisim as rs
from benchmarks import processes, yardstick
from benchmarks.options import parse_options
from benchmarks.table import HEADING, Row, machine
from rummisim.experiments.matches import MAX_GAMES

HERE = Path(__file__).parents[1]
SECTIONS = ("players", "presets", "python", "match", "disturbed", "cold", "memory")

Ask = Callable[..., tuple[float, int]]  # runs a workload, and returns its seconds and its digest


class Work(NamedTuple):
    """So many of something, for `workloads.name(size, seed, *arguments)`."""

    name: str
    size: int
    arguments: tuple[Any, ...] = ()


def _games(count: int, strategy: str = "greedy", preset: str = "standard", **switches: Any) -> Work:
    return Work("games", count, (strategy, preset, switches))


_PRESET_GAMES = {"xp": 4000, "double": 3000, "sabra": 2000, "vatikan": 2000, "twist": 300}
# Each figure's work here, and in the earlier checkout if that differs.
_PAIRS: dict[str, dict[str, tuple[Work, Work | None]]] = {
    "players": {
        "`family` against the earlier `greedy`": (_games(2000, "family"), _games(8000)),
        "`master` against the earlier `expert`": (_games(500, "master"), _games(500, "expert")),
        "`casual`": (_games(1000, "casual"), None),
        "`expert`": (_games(700, "expert"), None),
        "`greedy`": (_games(10_000), None),
    },
    "presets": {
        f"`{preset}`": (_games(count, preset=preset), None)
        for preset, count in _PRESET_GAMES.items()
    },
    "python": {
        "A Python bot": (_games(60, "python"), None),
        "`rs.solve`": (Work("solves", 700), None),
    },
}


def main(arguments: list[str] | None = None) -> None:
    options = _options(arguments)
    sections = options.sections
    print(f"{machine()} Medians of {options.repeats} repeats, with their range.\n\n{HEADING}")
    with ExitStack() as stack:
        now, earlier = (stack.enter_context(_checkout(path)) for path in (HERE, options.earlier))
        bench = _Bench(now, earlier, options.scale, options.repeats)
        pairs = {name: pair for each in sections for name, pair in _PAIRS.get(each, {}).items()}
        rows: dict[str, Callable[[], Iterator[Row]]] = {
            "players": bench.against_yardstick,
            "python": bench.stepping,
            "match": bench.matches,
            "disturbed": bench.disturbed,
            "cold": partial(_cold_start, options.earlier),
            "memory": partial(processes.memory, max(1, round(processes.MILLION * options.scale))),
        }
        for row in bench.pairs(pairs):
            print(row, flush=True)
        for section in filter(rows.__contains__, sections):
            for row in rows[section]():
                print(row, flush=True)


class _Bench:
    def __init__(self, now: Ask, earlier: Ask, scale: float, repeats: int) -> None:
        self.now, self.earlier, self.scale = now, earlier, scale
        self.seeds = range(1, repeats + 1)

    def speed(self, ask: Ask, work: Work, seed: int) -> tuple[float, int]:
        count = max(1, round(work.size * self.scale))
        seconds, digest = ask(work.name, count, seed, *work.arguments)
        return count / seconds, digest

    def pairs(self, pairs: dict[str, tuple[Work, Work | None]]) -> Iterator[Row]:
        with ThreadPoolExecutor(1) as other:  # the two compile side by side
            ready = other.submit(_warm, self.earlier, [old or new for new, old in pairs.values()])
            _warm(self.now, [new for new, _ in pairs.values()])
            ready.result()
        for figure, (new, old) in pairs.items():
            runs = [
                (*self.speed(self.now, new, seed), *self.speed(self.earlier, old or new, seed))
                for seed in self.seeds
            ]
            ours, digests, theirs, old_digests = zip(*runs, strict=True)
            detail = f"{median(ours):,.0f} against {median(theirs):,.0f} a second"
            if old is None:
                detail += "; same results" if digests == old_digests else "; **results differ**"
            yield Row(figure, [a / b for a, b in zip(ours, theirs, strict=True)], "×", detail)

    def against_yardstick(self) -> Iterator[Row]:
        with tempfile.TemporaryDirectory() as folder:
            if program := yardstick.build(Path(folder)):
                games = max(1, round(1500 * self.scale))
                ratios = [
                    self.speed(self.now, _games(10_000), seed)[0] / yardstick.speed(program, games)
                    for seed in self.seeds
                ]
                yield Row("`greedy` against the yardstick", ratios, "×")

    def stepping(self) -> Iterator[Row]:
        work = Work("steps", 5000)
        _warm(self.now, [work])
        speeds = [self.speed(self.now, work, seed)[0] for seed in self.seeds]
        yield Row("Stepping an `rs.Game` from Python", speeds, " turns a second")

    def matches(self) -> Iterator[Row]:
        games = max(1, round(8000 * self.scale))
        _warm(self.now, [_games(1), Work("matches", 1, (1,))])
        for each in sorted({1, min(4, games), min(100, games), min(MAX_GAMES, games)}):
            ratios = [
                self.speed(self.now, _games(8000), seed)[0]
                / self.speed(self.now, Work("matches", 8000, (each,)), seed)[0]
                for seed in self.seeds[:3]
            ]
            yield Row(f"Time of `match` over `simulate`, {each:,} games a match", ratios, "×")

    def disturbed(self) -> Iterator[Row]:
        works = {
            f"`{preset}`, {limit}": _games(10, preset=preset, max_disturbed=limit)
            for preset in rs.PRESETS
            for limit in (0, 1, 3)
            if _allows(preset, max_disturbed=limit)
        }
        works["`twist` with a river, 1"] = _games(10, preset="twist", draw="river", max_disturbed=1)
        _warm(self.now, list(works.values()))
        seconds = {name: 1 / self.speed(self.now, work, 1)[0] for name, work in works.items()}
        for name in sorted(seconds, key=seconds.__getitem__)[:-5:-1]:
            detail = f"among the slowest of {len(works)} rule sets"
            yield Row(f"With `max_disturbed`: {name}", [seconds[name]], " s a game", detail)


def _allows(preset: str, **switches: Any) -> bool:
    try:
        rs.Rules.preset(preset, **switches)
    except ValueError:
        return False
    return True


def _warm(ask: Ask, works: list[Work]) -> None:
    for work in works:
        ask(work.name, 1, 0, *work.arguments)


def _cold_start(earlier: Path) -> Iterator[Row]:
    ours, theirs = (processes.first_run(path)[0] for path in (HERE, earlier))
    detail = f"{ours:.1f} against {theirs:.1f} s on the clock, with all cores"
    yield Row("Time from an empty cache to the first result", [ours / theirs], "×", detail)


@contextmanager
def _checkout(path: Path) -> Iterator[Ask]:
    command = [sys.executable, "-P", str(HERE / "benchmarks" / "workloads.py")]
    environment, pipe = os.environ | {"PYTHONPATH": str(path)}, subprocess.PIPE
    with subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, text=True) as worker:

        def ask(*request: Any) -> tuple[float, int]:
            assert worker.stdin is not None and worker.stdout is not None
            print(json.dumps(request), file=worker.stdin, flush=True)
            if not (answer := worker.stdout.readline()):
                raise SystemExit(f"the checkout in {path} failed at {request}")
            seconds, digest = json.loads(answer)
            return seconds, digest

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
