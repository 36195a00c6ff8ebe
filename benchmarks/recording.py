"""What the tables of tiles and moves cost, and the puzzles that are found through them."""

import argparse
import resource
import tempfile
import time
from itertools import count
from typing import Any

import rummisim as rs
from rummisim.runs import dispatch

_OPTIONS: dict[str, Any] = {"strategies": "family", "seed": 1, "progress": False}


def overheads(games: int, repeats: int) -> dict[str, float]:
    """Return the processor seconds of a run, and of the same run with each table."""
    least: dict[str, float] = {}
    for _ in range(repeats + 1):  # interleaved, so that a drift in speed touches each alike
        for name in ("nothing", "turns", "tiles", "moves"):
            record: dict[str, Any] = {} if name == "nothing" else {f"record_{name}": True}
            start = time.process_time()
            rs.simulate(games, threads=1, **record, **_OPTIONS)
            least[name] = min(least.get(name, 1e9), time.process_time() - start)
    return least


def overstated(games: int) -> tuple[int, int]:
    """Count the turns whose `easiest` is above 0, and those of them where it is not the least."""
    run, turns, too_high = rs.simulate(games, record_moves=True, **_OPTIONS), 0, 0
    for game, moves in run.moves.query("easiest > 0").groupby("game"):
        replay = run.replay(game)
        for turn, easiest in zip(moves["turn"], moves["easiest"], strict=True):
            view = rs.Game.from_replay(replay, turn=turn).view()
            least = next(
                sets
                for sets in count()
                if rs.solve(view.rack, table=view.table, rules=rs.Rules(max_disturbed=sets))
            )
            assert least <= easiest
            turns, too_high = turns + 1, too_high + (least < easiest)
    return turns, too_high


def peak_megabytes(games: int, threads: int | None) -> float:
    dispatch._TASK_SECONDS = 300.0, 300.0  # so that chunks are as large as in a long run
    with tempfile.TemporaryDirectory() as folder:
        rs.simulate(
            games, out=folder, threads=threads, record_tiles=True, record_moves=True, **_OPTIONS
        )
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def puzzle_seconds() -> dict[str, float]:
    """Return the processor seconds that a hundred puzzles take, mixed and of each technique."""
    rs.puzzles(3, technique="split_run", seed=0)  # compiles
    seconds = {}
    for technique in (None, *rs.TECHNIQUES):
        start = time.process_time()
        rs.puzzles(100, technique=technique, seed=1)
        seconds[technique or "mixed"] = time.process_time() - start
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--stream", type=int, help="instead, the peak memory of so many to disk")
    parser.add_argument("--easiest", type=int, help="instead, check `easiest` in so many games")
    parser.add_argument("--threads", type=int, help="for --stream")
    parser.add_argument("--puzzles", action="store_true", help="instead, time a hundred puzzles")
    options = parser.parse_args()
    if options.stream:
        print(f"{options.stream:,} games: {peak_megabytes(options.stream, options.threads):.0f} MB")
    elif options.easiest:
        print(
            "Of {:,} turns with easiest above 0, {:,} had an easier play".format(
                *overstated(options.easiest)
            )
        )
    elif options.puzzles:
        for name, taken in puzzle_seconds().items():
            print(f"100 puzzles, {name}: {taken:.1f} s")
    else:
        seconds = overheads(options.games, 4)
        plain = seconds.pop("nothing")
        print(f"{options.games:,} games of family take {plain:.2f} s")
        for name, taken in seconds.items():
            print(f"record_{name} adds {taken / plain - 1:.0%}")


if __name__ == "__main__":
    main()
