"""The work that ratios.py times, in a process for each checkout. It uses only the public API.

Each line of input names a workload and its arguments. The answer is a `Timing`.
"""

import json
import sys
import time
import zlib
from functools import cache
from inspect import signature
from itertools import cycle, islice
from typing import Any, NamedTuple

import rummisim as rs

_POSITIONS_A_GAME = 4


class Timing(NamedTuple):
    seconds: float  # of the processor
    clock_seconds: float
    amount: int  # of turns, or of positions
    digest: int  # of the results


def games(count: int, seed: int, strategy: str, preset: str, threads: int) -> tuple[int, object]:
    results = rs.simulate(
        count, rules=preset, strategies=strategy, seed=seed, threads=threads, progress=False
    )
    return int(results.games["turns"].sum()), results.games["fingerprint"].tolist()


def advice(count: int, seed: int, deals: int, threads: int) -> tuple[int, object]:
    """Advice may improve from one commit to the next, so only the positions have to agree."""
    views = list(islice(cycle(_views()), count))
    has_threads = "threads" in signature(rs.advise).parameters
    options: dict[str, Any] = {"threads": threads} if has_threads else {}
    for view in views:
        rs.advise(view, deals=deals, seed=seed, **options)
    return count, [str(view.rack) for view in views]


@cache
def _views() -> list[rs.View]:
    """Return positions from all through some games, in which the mover has a play."""
    views = []
    for index in range(3):
        game, seen = rs.Game(seed=1, index=index), []
        while not game.over:
            view = game.view()
            game.play(move := view.solve())
            seen += [view] * bool(move)
        views += [seen[part * len(seen) // _POSITIONS_A_GAME] for part in range(_POSITIONS_A_GAME)]
    return views


def main() -> None:
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        start, clock = time.process_time(), time.perf_counter()
        amount, results = (games if name == "games" else advice)(*arguments)
        seconds = time.process_time() - start, time.perf_counter() - clock
        print(json.dumps(Timing(*seconds, amount, zlib.crc32(repr(results).encode()))), flush=True)


if __name__ == "__main__":
    main()
