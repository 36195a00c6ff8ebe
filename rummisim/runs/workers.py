"""Who plays a run, and the bar that shows how far they are."""

import asyncio
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any, Self

from tqdm.auto import tqdm

from rummisim._base.checks import flag, quoted, whole_number
from rummisim._base.resources import usable_cores

MAX_THREADS = 1024
_QUIET_SECONDS = 2  # before a bar that nobody asked for appears


class Workforce:
    """Who plays a run: `executor` if there is one, or else `threads` threads."""

    def __init__(self, threads: int | None, executor: Any, progress: bool | None) -> None:
        if hasattr(executor, "get_executor"):  # a Dask client
            executor = _Dask(executor, {})
        elif type(executor).__name__ == "ClientExecutor" and hasattr(executor, "_client"):
            executor = _Dask(executor._client, getattr(executor, "_kwargs", {}))
        if not isinstance(executor, Executor | None):
            raise ValueError(
                f"executor must be a concurrent.futures.Executor, got {quoted(executor)}"
            )
        if executor is not None and threads is not None:
            raise ValueError(
                "threads has no effect on an executor or a scheduler; give one of them"
            )
        self.executor: Executor | None = executor
        self.threads = checked_threads(threads)
        self.queue = self.threads  # tasks to have under way; adjusted as they come back
        self.bar = ProgressBar(None, False)
        self.fallbacks = 0  # turns so far that fell back on a simple play, in runs into memory
        self._progress = None if progress is None else flag("progress", progress)

    @contextmanager
    def showing(self, total: int | None, *, unit: str = "games", done: int = 0) -> Iterator[None]:
        """Within this, all that is played counts towards one bar."""
        with ProgressBar(total, self._progress, unit=unit, done=done) as self.bar:
            yield


def checked_threads(threads: int | None) -> int:
    return usable_cores() if threads is None else whole_number("threads", threads, 1, MAX_THREADS)


class _Dask(Executor):
    """Dask's own executor never resolves a future whose result cannot be fetched."""

    def __init__(self, client: Any, options: dict[str, Any]) -> None:
        self._client, self._options = client, options | {"pure": False}

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        remote = self._client.submit(function, *args, **kwargs, **self._options)

        async def fetch() -> Any:
            return await remote

        return asyncio.run_coroutine_threadsafe(fetch(), self._client.loop.asyncio_loop)


class Bar(tqdm):  # type: ignore[misc]
    """tqdm without its lock between processes, whose semaphore a sudden exit would leak."""


Bar.set_lock(threading.RLock())


class ProgressBar:
    """Without a choice of `progress`, long runs show a bar in terminals and notebooks only.

    The bar is built only once it is due, since in Jupyter a hidden one leaks its widgets.
    """

    def __init__(
        self, total: int | None, progress: bool | None, *, unit: str = "games", done: int = 0
    ) -> None:
        self.n, self._total, self._unit = done, total, unit
        self._shown = is_watched() if progress is None else flag("progress", progress)
        self._due = time.monotonic() + _QUIET_SECONDS * (progress is None)
        self._bar: Any = None
        self.update(0)

    def update(self, count: int = 1) -> None:
        self.n += count
        if self._bar is not None:
            self._bar.update(count)
        elif self._shown and time.monotonic() >= self._due:
            self._bar = Bar(
                total=self._total,
                initial=self.n,
                unit=f" {self._unit}",
                unit_scale=self._total is None or self._total > 9999,
                smoothing=0,  # chunks arrive in bursts, so the time left follows the overall rate
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()


def is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
