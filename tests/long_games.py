"""Audit whole games at length: python -m tests.long_games GAMES [PRESET... | random]

Each preset plays so many games, the ladder's fast players taking turns. So do random rules.
"""

import itertools
import random
import sys

import rummisim as rs
from tests.core.solvers.positions import TABLE_PRESETS
from tests.games.conftest import FAST, audit, random_games

GAMES_PER_TABLE = 10
SEED = 11


def preset_games(preset):
    rng, seats = random.Random(SEED), rs.Rules.preset(preset).players
    for seed in itertools.count():
        lineup = rng.choices(FAST, k=seats)
        yield rs.simulate(GAMES_PER_TABLE, rules=preset, strategies=lineup, seed=seed, threads=1)


def main(games, *presets):
    failures = 0
    for preset in presets or (*TABLE_PRESETS, "random"):
        runs = random_games(SEED, 2) if preset == "random" else preset_games(preset)
        done = faults = 0
        while done < int(games):
            results = next(runs)
            done += len(results.games)
            try:
                audit(results)
            except AssertionError as fault:
                faults += 1
                print(f"{fault} in {results.rules!r}, {results.strategies}, seed {results.seed}")
        print(f"{preset}: {done:,} games, {faults} faults", flush=True)
        failures += faults
    return failures > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
