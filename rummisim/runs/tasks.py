"""Who plays a run, the tasks that they are given, and the bar that shows how far they are."""

import asyncio
import contextlib
import itertools
import pickle
import sys
import sysconfig
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import ModuleType
from typing import Any, NamedTuple, Protocol, Self

import cloudpickle
from tqdm.auto import tqdm

from rummisim._base.checks import flag, quoted, whole_number
from rummisim._base.resources import usable_cores
from rummisim._base.version import BEHAVIOR_VERSION, __version__
from rummisim.games.engine import Recorded, Rows
from rummisim.games.families import family_of
from rummisim.games.rummikub.table_engine import runs_in_python
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import Bot
from rummisim.runs.frames import joined

_VERSION = f"{__version__} (behaviour version {BEHAVIOR_VERSION})"
_PYTHON_BOTS = threading.Lock()  # a worker's threads share a bot, which may keep state
_STEP_SECONDS, _MAX_STEP = 0.05, 1 << 14  # how often a task looks at the clock
MAX_THREADS = 1024
_QUIET_SECONDS = 2  # before a bar that nobody asked for appears


class JobState(Protocol):
    """A job's working state on one thread. Another thread may only `stop` it."""

    def play(self, indices: range) -> Any:
        """Play these and return what came of them."""

    def stop(self) -> None: ...


class Job(Protocol):
    """Numbered pieces of work of one kind, which are usually games."""

    @property
    def recorded(self) -> Recorded: ...

    @property
    def runs_in_python(self) -> bool: ...

    def start(self) -> JobState: ...

    def product(self, indices: range, parts: list[Any]) -> Any:
        """Turn what `play` returned for these indices into what is sent back."""


class Played(NamedTuple):
    indices: range
    games: Rows
    players: Rows
    recorded: dict[str, list[Rows]]


@dataclass(frozen=True)
class Games:
    """The job of playing a run. Where they are played, `pack` turns its games into the product.

    With `numbering`, the job's indices stand for other games: it gives those as ranges.
    """

    settings: Settings
    recorded: Recorded = ()
    pack: Callable[[Played], Any] | None = None
    numbering: Callable[[range], Iterable[range]] | None = None

    @cached_property
    def runs_in_python(self) -> bool:
        return any(map(runs_in_python, self.settings.lineup))

    def start(self) -> JobState:
        return _GamesState(self)

    def product(self, indices: range, parts: list[Any]) -> Any:
        games, players, logs = zip(*itertools.chain(*parts), strict=True)
        recorded = {name: [rows for each in logs for rows in each[name]] for name in self.recorded}
        played = Played(indices, joined(games), joined(players), recorded)
        return self.pack(played) if self.pack else played


class _GamesState:
    def __init__(self, job: Games) -> None:
        family, self._numbering = family_of(job.settings.rules), job.numbering
        self._engine = family.engine(job.settings, recorded=job.recorded)

    def play(self, indices: range) -> list[tuple[Rows, Rows, dict[str, list[Rows]]]]:
        engine, parts = self._engine, []
        for games in self._numbering(indices) if self._numbering else [indices]:
            parts.append((*engine.play(games.start, len(games), games.step), engine.take_rows()))
        return parts

    def stop(self) -> None:
        self._engine.stop()


class Outcome(NamedTuple):
    """What was played, and the `error` of a game soon after it if that ended the task."""

    indices: range
    product: Any
    seconds: float
    error: ValueError | None = None


class Watch:
    """Lets a run count and stop a task that plays in its own process."""

    def __init__(self) -> None:
        self.played, self.stopped = 0, False
        self.playing: JobState | None = None

    def stop(self) -> None:
        self.stopped = True
        if playing := self.playing:
            playing.stop()


def play_task(job: Job, indices: range, seconds: float, watch: Watch) -> Outcome:
    """Play the first of these games, and as many more as fit in the time."""
    start, error = time.perf_counter(), None
    parts: list[Any] = []
    try:
        _play(job, indices, seconds, watch, parts)
    except ValueError as failure:
        error = failure
    played = indices[: watch.played]
    product = job.product(played, parts) if played else None
    return Outcome(played, product, time.perf_counter() - start, error)


def _play(job: Job, indices: range, seconds: float, watch: Watch, parts: list[Any]) -> None:
    playing = watch.playing = job.start()
    size, spent = 1, 0.0
    while watch.played < len(indices) and spent <= seconds and not watch.stopped:
        start, step = time.perf_counter(), indices[watch.played : watch.played + size]
        part = playing.play(step)
        if watch.stopped:
            return  # perhaps in the middle of a game
        took = time.perf_counter() - start
        spent += took if parts else 0  # the first game may have waited for the compiler
        parts.append(part)
        watch.played += len(step)
        size = min(2 * size, _MAX_STEP) if took < _STEP_SECONDS else max(1, size // 2)


def play_sent_task(version: str, parcel: bytes, indices: range, seconds: float) -> Outcome:
    if version != _VERSION:
        raise ValueError(f"a worker has rummisim {_VERSION}, but the run needs {version}")
    job = _unwrapped(parcel)
    with _PYTHON_BOTS if job.runs_in_python else contextlib.nullcontext():
        return play_task(job, indices, seconds, Watch())


def wrapped(job: Job) -> tuple[str, bytes]:
    """Return the first arguments of `play_sent_task`.

    Bots from the user's own files travel with their code, since a worker may lack those files.
    """
    known = cloudpickle.list_registry_pickle_by_value()
    modules = [module for module in _users_modules(job) if module.__name__ not in known]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        with contextlib.suppress(Exception):  # the worker may still be able to import them
            return _VERSION, cloudpickle.dumps(job)
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
    try:
        return _VERSION, cloudpickle.dumps(job)
    except Exception as error:  # pickling raises many kinds, with no common base
        raise ValueError(f"a bot cannot be sent to the workers: {error}") from error


def _users_modules(job: Job) -> set[ModuleType]:
    libraries = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
    lineup = job.settings.lineup if isinstance(job, Games) else ()
    functions = [player.function for player in lineup if isinstance(player, Bot)]
    names = {getattr(getattr(each, "func", each), "__module__", "") for each in functions}
    files = {name: getattr(sys.modules.get(name), "__file__", None) for name in names}
    own = [name for name, file in files.items() if file and not file.startswith(libraries)]
    return {sys.modules[name] for name in own}


@lru_cache(maxsize=16)  # so that a worker compiles a bot once
def _unwrapped(parcel: bytes) -> Job:
    try:
        job: Job = pickle.loads(parcel)
    except Exception as error:
        raise ValueError(f"a worker cannot load a bot: {error}") from error
    return job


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
