"""Building and timing yardstick.cpp, a C++ program that plays the same greedy games."""

import os
import resource
import shutil
import subprocess
from pathlib import Path

SOURCE = Path(__file__).with_suffix(".cpp")


def build(folder: Path) -> Path | None:
    """Return the program, or None where there is no C++ compiler."""
    compiler = shutil.which(os.environ.get("CXX", "g++"))
    if compiler is None:
        return None
    program = folder / "yardstick"
    subprocess.run(
        [compiler, "-std=c++17", "-O3", "-march=native", "-o", program, SOURCE], check=True
    )
    return program


def speed(program: Path, games: int, players: int = 4, copies: int = 2, jokers: int = 2) -> float:
    """Return games for each second of processor time."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    arguments = map(str, (games, players, copies, jokers))
    subprocess.run([program, *arguments], stdout=subprocess.DEVNULL, check=True)
    return games / max(1e-6, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
