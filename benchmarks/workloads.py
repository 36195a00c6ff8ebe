"""The work that ratios.py times, in a process for each checkout. It uses only the public API.

Each line of input names a workload and its arguments. The answer is the processor seconds that it
took, and a digest of its results.
"""

import json
import sys
import time
import zlib
from collections.abc import Callable
from functools import cache
from typing import Any

import rummisim as rs


def games(count: int, seed: int, strategy: str, preset: str, switches: dict[str, Any]) -> object:
    rules = rs.Rules.preset(preset, **switches)
    player: Any = _solving_bot if strategy == "python" else strategy
    results = rs.simulate(
        count, rules=rules, strategies=player, seed=seed, threads=1, progress=False
    )
    return results.games["fingerprint"].tolist()


def _solving_bot(view: rs.View) -> rs.Move:
    return view.solve()


def solves(count: int, seed: int) -> object:
    positions = _positions()
    return [
        len(rs.solve(rack, table=table).tiles)
        for rack, table in (positions[index % len(positions)] for index in range(count))
    ]


@cache
def _positions() -> list[tuple[str, str]]:
    """Return what players faced in some games, as one would type it."""
    results, positions = rs.simulate(20, seed=1, threads=1, progress=False), []
    for replay in map(results.replay, range(20)):
        racks, table = list(replay.racks), replay.table
        for turn in replay.turns:
            positions.append((str(racks[turn.seat]), str(table)))
            racks[turn.seat], table = turn.rack, turn.table
    return positions


def steps(count: int, seed: int) -> object:
    game = rs.Game(seed=seed)
    for turn in range(count):
        if game.over:
            game = rs.Game(seed=seed, index=turn)
        game.play(game.view().solve())
    return game.seat


def matches(count: int, seed: int, games_each: int) -> object:
    rs.match(max(1, count // games_each), games=games_each, seed=seed, threads=1, progress=False)
    return None


def main() -> None:
    workloads: list[Callable[..., object]] = [games, solves, steps, matches]
    by_name = {workload.__name__: workload for workload in workloads}
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        start = time.process_time()
        results = by_name[name](*arguments)
        seconds = time.process_time() - start
        print(json.dumps([seconds, zlib.crc32(repr(results).encode())]), flush=True)


if __name__ == "__main__":
    main()
