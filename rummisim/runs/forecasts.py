"""A dry run: how long a run would take, and how much space."""

import shutil
import time
from collections import Counter
from dataclasses import dataclass

from rummisim._base.files import reporting
from rummisim._base.interrupts import listening
from rummisim.runs.dispatch import largest_chunk
from rummisim.runs.storage.chunks import Chunk
from rummisim.runs.storage.stream import Request, jobs_of, still_to_play
from rummisim.runs.tasks import Games, Watch, play_task
from rummisim.runs.workers import ProgressBar, checked_threads

_TRIAL_SECONDS, _SHORTEST_TRIAL = 1.0, 0.1  # for all cells together, and for one
_CHUNK_SECONDS = 10  # typical of an hour's run, or less; only the files' fixed parts depend on it


@dataclass(frozen=True, kw_only=True, repr=False)
class Forecast:
    """What is left of a run, projected from a short trial.

    Attributes
    ----------
    cells : int
        How many cells the sweep has, or 1 for a single run.
    games : int
        The games still to play, in all the cells.
    sampled : int
        The games that were timed.
    threads : int
        The threads that the forecast assumes, each as fast as the one that was timed.
    core_seconds, seconds : float
        The time on one core, and on that many threads. Both leave out compiling.
    bytes, free_bytes : int
        The space that the games need, and the room at the destination.
    """

    cells: int
    games: int
    sampled: int
    threads: int
    core_seconds: float
    seconds: float
    bytes: int
    free_bytes: int

    def __repr__(self) -> str:
        if not self.games:
            return "Nothing is left to play."
        cells = f" in {self.cells:,} cells" * (self.cells > 1)
        lines = [
            f"{self.games:,} games to play{cells}, projected from a trial of {self.sampled:,}",
            f"Time: about {duration(self.seconds)} on {self.threads:,} "
            f"thread{'s' * (self.threads != 1)} ({duration(self.core_seconds)} of one core)",
            f"Disk: about {size(self.bytes)}, with {size(self.free_bytes)} free"
            + "; it will not fit" * (self.bytes > self.free_bytes),
        ]
        return "\n".join(lines)


def forecast(request: Request, *, threads: int | None, progress: bool | None) -> Forecast:
    threads, cells = checked_threads(threads), jobs_of(request.manifest)
    left: Counter[int] = Counter()
    for number, indices in still_to_play(request):
        left[number] += len(indices)
    trial = max(_TRIAL_SECONDS / len(cells), _SHORTEST_TRIAL)
    sampled, core_seconds, in_python, space = 0, 0.0, 0.0, 0.0
    with ProgressBar(len(left), progress, unit="cells") as bar:
        for number, games in left.items():
            job = cells[number]
            count, each_seconds, each_bytes = _sample(job, games, trial)
            sampled, space = sampled + count, space + games * each_bytes
            core_seconds += games * each_seconds
            in_python += games * each_seconds * job.runs_in_python  # these take turns on one core
            bar.update()
    with reporting("look at", request.folder):
        folder = request.folder.absolute()
        free = shutil.disk_usage(next(p for p in (folder, *folder.parents) if p.exists())).free
    return Forecast(
        cells=len(cells),
        games=left.total(),
        sampled=sampled,
        threads=threads,
        core_seconds=core_seconds,
        seconds=max(core_seconds / threads, in_python),
        bytes=round(space),
        free_bytes=free,
    )


def _sample(job: Games, games: int, seconds: float) -> tuple[int, float, float]:
    """Return how many games were tried, and the seconds and bytes that a game takes."""
    most = min(games, largest_chunk(job.recorded))
    fixed = _bytes(listening(lambda: _played(job, 1, 0))[1])  # compiles
    start = time.perf_counter()
    indices, chunk = _played(job, most, seconds)
    each_seconds = (time.perf_counter() - start) / len(indices)
    if not chunk.files:
        fixed = _bytes(chunk)  # totals hardly grow with the games
    per_chunk = max(1.0, min(most, _CHUNK_SECONDS / each_seconds))
    each_bytes = max(0, _bytes(chunk) - fixed) / max(1, len(indices) - 1) + fixed / per_chunk
    return len(indices), each_seconds, each_bytes


def _played(job: Games, games: int, seconds: float) -> tuple[range, Chunk]:
    outcome = play_task(job, range(games), seconds, Watch())
    if outcome.error is not None:
        raise outcome.error
    return outcome.indices, outcome.product


def _bytes(chunk: Chunk) -> int:
    return len(chunk.receipt("")) + sum(map(len, chunk.files.values()))


def duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{_rounded(seconds / length)} {unit}"
    return f"{_rounded(seconds)} seconds"


def size(count: float) -> str:
    for unit, length in (("TB", 1e12), ("GB", 1e9), ("MB", 1e6)):
        if count >= length:
            return f"{_rounded(count / length)} {unit}"
    return f"{_rounded(count / 1e3)} kB"


def _rounded(number: float) -> str:
    return f"{number:,.{int(number < 10)}f}"
