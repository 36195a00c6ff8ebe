"""Sharing a range of games between threads, with a progress bar and a prompt Ctrl-C."""

import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, Generic, Protocol, TypeVar

from tqdm.auto import tqdm

from rummisim._checks import flag, whole_number

MAX_THREADS = 1024
_CHUNK_SECONDS = 0.05
_MAX_CHUNK = 1 << 14


class Stoppable(Protocol):
    def stop(self) -> None: ...


Tool = TypeVar("Tool", bound=Stoppable)


def checked_threads(threads: int | None) -> int:
    if threads is not None:
        return whole_number("threads", threads, 1, MAX_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def share_out(
    games: range,
    make_tool: Callable[[], Tool],
    work: Callable[[Tool, range], None],
    *,
    threads: int,
    progress: bool | None,
    unit: str = "games",
) -> None:
    """Call `work` on chunks of `games` from several threads, each with a tool of its own.

    This thread only waits, so it hears Ctrl-C at once, even while numba compiles.
    """
    crew = _Crew(games, make_tool, work)
    workers = [
        threading.Thread(target=crew.work, daemon=True) for _ in range(min(threads, len(games)))
    ]
    with progress_bar(len(games), progress, unit=unit) as bar:
        try:
            for worker in workers:
                worker.start()
            for worker in workers:
                while worker.is_alive():
                    worker.join(0.1)
                    bar.update(crew.done - bar.n)
        finally:
            crew.stop()
    if crew.errors:
        raise min(crew.errors, key=lambda failure: failure[0])[1]


def progress_bar(total: int, progress: bool | None, *, unit: str = "games", done: int = 0) -> Any:
    """Without a choice of `progress`, long runs show a bar in terminals and notebooks only."""
    return tqdm(
        total=total,
        initial=done,
        unit=f" {unit}",
        unit_scale=total > 9999,
        disable=not (is_watched() if progress is None else flag("progress", progress)),
        delay=2 if progress is None else 0,
        smoothing=0,  # chunks arrive in bursts, so the time left follows the overall rate
    )


def next_size(size: int, seconds: float) -> int:
    """Return how many games to play next in one go, so as to look up about 20 times a second."""
    return min(2 * size, _MAX_CHUNK) if seconds < _CHUNK_SECONDS else max(1, size // 2)


def is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class _Crew(Generic[Tool]):
    def __init__(
        self, games: range, make_tool: Callable[[], Tool], work: Callable[[Tool, range], None]
    ) -> None:
        self.done = 0
        self.errors: list[tuple[int, BaseException]] = []
        self._waiting, self._make_tool, self._work = games, make_tool, work
        self._tools: list[Tool] = []
        self._lock = threading.Lock()

    def work(self) -> None:
        chunk, size = range(0), 1
        try:
            tool = self._make_tool()
            self._tools.append(tool)
            while chunk := self._claim(size, len(chunk)):
                start = time.perf_counter()
                self._work(tool, chunk)
                size = next_size(size, time.perf_counter() - start)
        except BaseException as error:
            # Chunks under way still finish, so the error reported is always the earliest game's.
            self.errors.append((chunk.start, error))
            self._claim(len(self._waiting), 0)

    def _claim(self, size: int, finished: int) -> range:
        with self._lock:
            self.done += finished
            chunk, self._waiting = self._waiting[:size], self._waiting[size:]
        return chunk

    def stop(self) -> None:
        self._claim(len(self._waiting), 0)
        for tool in self._tools:
            tool.stop()
