"""How well `rs.fit` recovers a simulated player from 30 records of its seat.

python -m benchmarks.fitting [--players 200] [--rules river]
"""

import argparse
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import rummisim as rs
from rummisim.estimates import proportion

RECORDS = 30
TOLERANCES = {"miss": 0.15, "blind": 0.1}
RIVALS = ("beginner", "family", "club", "family(blind=0.2)")
STRANGERS: dict[str, dict[str, Any]] = {
    "keeps three playable tiles": {"hold": 3},
    "hoards until it holds 12": {"hoard": 12},
    "keeps a set's fourth tile": {"keep_fourth": True},
    "never frees a joker or splits a run": {"without": ("free_joker", "split_run")},
}


def truths(rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    """Yield players from the whole range, and between the values that a fit tries."""
    while True:
        yield {
            "sets": int(rng.integers(2, 7)),
            "miss": round(rng.uniform(0, 0.7), 3),
            "blind": round(max(0, rng.uniform(-0.05, 0.4)), 3),
            "blind_turns": int(rng.integers(2, 12)),
            "joker": str(rng.choice(["play", "reserve", "keep"])),
            "tiles": int(rng.integers(9, 19)),
        }


def trial(truth: dict[str, Any], rules: rs.Rules, rng: np.random.Generator) -> dict[str, Any]:
    """Seat the player among assorted rivals, and fit it from what its own seat saw."""
    rivals = [str(each) for each in rng.choice(RIVALS, rules.players - 1)]
    table: list[rs.Strategy | str] = [rs.Strategy("family", **truth), *rivals]
    seed = int(rng.integers(2**32))
    run = rs.simulate(RECORDS, rules=rules, strategies=table, rotate=False, seed=seed)
    records = [rs.Record.of(run.replay(game)) for game in range(RECORDS)]
    start = time.perf_counter()
    fit = rs.fit(records, seed=seed, progress=False)
    row: dict[str, Any] = {"seconds": time.perf_counter() - start, "called poor": bool(fit.misfit)}
    for name, found in fit.estimates.set_index("statistic").iterrows():
        if name in TOLERANCES:
            row[f"{name} within {TOLERANCES[name]}"] = (
                abs(found["value"] - truth[name]) <= TOLERANCES[name]
            )
        if name in truth:
            row[f"{name} covered"] = found["low"] <= truth[name] <= found["high"]
    return row


def show(title: str, rows: list[dict[str, Any]]) -> None:
    table = pd.DataFrame(rows)
    print(f"{title}; the median fit took {table.pop('seconds').median():.1f} s")
    for name, hits in table.items():
        print(f"  {name}: {proportion(int(hits.sum()), len(hits)):.0%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--players", type=int, default=200)
    parser.add_argument("--rules", default="standard")
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    rng, rules = np.random.default_rng(options.seed), rs.Rules.preset(options.rules)
    players, sizes = truths(rng), [rules.replace(players=n) for n in (4, 3, 4, 2)]
    rows = [trial(next(players), sizes[n % len(sizes)], rng) for n in range(options.players)]
    show("Players of the model, at tables of two to four", rows)
    for title, habit in STRANGERS.items():
        if count := options.players // 10:
            show(
                f"One who {title}", [trial(next(players) | habit, rules, rng) for _ in range(count)]
            )


if __name__ == "__main__":
    main()
