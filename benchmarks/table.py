"""The benchmarks' figures, as a Markdown table."""

import os
import platform
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

HEADING = "| Figure | Measured | Detail |\n|---|---|---|"


@dataclass(frozen=True)
class Row:
    """A figure's repeats, shown as their median and their range."""

    figure: str
    repeats: Sequence[float]
    unit: str
    detail: str = ""

    def __str__(self) -> str:
        measured = f"{_rounded(statistics.median(self.repeats))}{self.unit}"
        if len(self.repeats) > 1:
            measured += f" ({_rounded(min(self.repeats))} to {_rounded(max(self.repeats))})"
        return f"| {self.figure} | {measured} | {self.detail} |"


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 or value == int(value) else f"{value:#.3g}"


def machine() -> str:
    description = Path("/proc/cpuinfo")
    lines = description.read_text().splitlines() if description.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return (
        f"{next(names, platform.machine())}, {os.cpu_count()} cores; "
        f"Python {platform.python_version()}, numba {version('numba')}."
    )
