"""Check a solver against its referee at length.

python -m tests.long_check POSITIONS [SEED [free | restricted | twist]]
"""

import importlib
import itertools
import sys

import rummisim as rs

MODULES = {"free": "positions", "restricted": "restricted_positions", "twist": "twist_positions"}


def main(positions, seed=0, solver="free"):
    module, count = importlib.import_module(f"tests.core.solvers.{MODULES[solver]}"), int(positions)
    failures = inexact = refused = 0
    for done, position in enumerate(itertools.islice(module.mixed_positions(int(seed)), count), 1):
        try:
            inexact += not module.check_against_referee(position).exact
        except rs.PositionTooLarge:
            refused += 1
        except (AssertionError, ValueError) as error:
            failures += 1
            print(f"{error!r} at {position}", flush=True)
        if done % 5000 == 0 or done == count:
            counts = f"{inexact} inexact, {refused} refused, {failures} disagreements"
            print(f"{done:,} positions, {counts}", flush=True)
    return failures > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
