"""Time users' bots against the built-in greedy player, and deal-only simulation."""

import time
from typing import Any

import numba

import rummisim as rs


def clone(view: rs.View) -> rs.Move:
    return view.solve()


def joker_saver(view: rs.View) -> rs.Move:
    move = view.solve()
    if len(move.rack) == 0 or min(view.rack_sizes) <= 3:
        return move
    return view.solve(hold=[tile for tile in view.rack if tile.is_joker])


def cpu_seconds(strategy: Any, games: int) -> float:
    start = time.process_time()
    rs.simulate(games, strategies=strategy, seed=1, threads=1, progress=False)
    return time.process_time() - start


def time_bots() -> None:
    players = {
        "built-in greedy": ("greedy", 10_000),
        "compiled clone": (numba.njit(clone), 10_000),
        "compiled joker_saver": (numba.njit(joker_saver), 10_000),
        "Python clone": (clone, 200),
        "Python joker_saver": (joker_saver, 200),
    }
    greedy = None
    for name, (strategy, games) in players.items():
        first = cpu_seconds(strategy, 1)
        each = min(cpu_seconds(strategy, games) for _ in range(3)) / games
        greedy = greedy or each
        print(f"{name:22}{1 / each:8,.0f} games/s{each / greedy:7.2f} x  first game {first:.1f} s")


def time_deals() -> None:
    rs.simulate_deals(1)
    start, cpu = time.perf_counter(), time.process_time()
    odds = rs.simulate_deals(10_000_000, seed=1, threads=2, progress=False)
    print(
        f"openings {odds:.3%} in {time.perf_counter() - start:.1f} s on two threads, "
        f"{time.process_time() - cpu:.1f} s of CPU"
    )


if __name__ == "__main__":
    time_bots()
    time_deals()
