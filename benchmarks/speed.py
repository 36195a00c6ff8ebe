"""Measure speed and memory: python -m benchmarks.speed [SECTION ...]

Run it from the top of the checkout, on a quiet machine. It takes about ten minutes.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks import hardest, positions, processes, throughput, yardstick
from benchmarks.options import parse_options
from benchmarks.table import HEADING, machine

SECTIONS = (
    "games",
    "presets",
    "strategies",
    "threads",
    "startup",
    "memory",
    "solve",
    "slowest",
    "growth",
)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    options = parse_options(parser, SECTIONS, arguments)
    scale, repeats = options.scale, options.repeats
    with tempfile.TemporaryDirectory() as folder:
        is_needed = set(options.sections) & {"games", "presets", "strategies"}
        program = yardstick.build(Path(folder)) if is_needed else None
        # Each is a generator, so only the chosen ones do any work.
        sections = {
            "games": throughput.games(program, scale, repeats),
            "presets": throughput.presets(program, 0.5 * scale, repeats),
            "strategies": throughput.strategies(program, 0.5 * scale, repeats),
            "threads": throughput.threads(2 * scale, repeats),
            "startup": processes.startup(repeats),
            "memory": processes.memory(max(1, round(processes.MILLION * scale))),
            "solve": positions.solve(max(1, round(150 * scale)), repeats),
            "slowest": hardest.slowest(10 * scale),
            "growth": hardest.growth(),
        }
        print(f"{machine()} Medians of {repeats} repeats, with their range.\n\n{HEADING}")
        for name in options.sections:
            for row in sections[name]:
                print(row, flush=True)


if __name__ == "__main__":
    main()
