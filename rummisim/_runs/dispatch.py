"""Feeding chunks of games to threads or to an executor, and collecting them as they finish.

Where a task runs is the executor's business. This decides only how large and how many they are.
"""

import contextlib
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any, NamedTuple

from rummisim._checks import flag
from rummisim._runs.tasks import Job, Outcome, Watch, play_sent_task, play_task, wrapped
from rummisim._runs.workers import checked_threads, progress_bar

MAX_CHUNK = 1 << 17  # games, which bounds the memory of a task
MAX_CHUNK_WITH_TURNS = 1 << 13
# A task hands in what it has after a twentieth of the run so far, within these limits. That is
# the most that a kill can cost, and it keeps a long run of slow games from making many tiny files.
_TASK_SECONDS, _SHARE_OF_RUN = (2.0, 300.0), 0.05
_SHORTEST_TASK = 0.25  # seconds; the last tasks shrink to this, so that workers finish together
_QUEUE = (4, 8192)  # the fewest and most tasks with an executor at once
_ATTEMPTS = 3
_GRACE = 0.5  # seconds that stopped tasks get to hand in their games


@dataclass(frozen=True)
class Workforce:
    """Who plays a run: `executor` if there is one, or else `threads` threads."""

    threads: int
    executor: Executor | None
    progress: bool | None


def checked_workforce(threads: int | None, executor: Any, progress: bool | None) -> Workforce:
    if hasattr(executor, "get_executor"):  # a Dask client
        executor = executor.get_executor(pure=False)
    if not isinstance(executor, Executor | None):
        raise ValueError(f"executor must be a concurrent.futures.Executor, got {executor!r}")
    if executor is not None and threads is not None:
        raise ValueError("threads has no effect on an executor or a scheduler; give one of them")
    shown = None if progress is None else flag("progress", progress)
    return Workforce(checked_threads(threads), executor, shown)


def largest_chunk(*, record_turns: bool) -> int:
    return MAX_CHUNK_WITH_TURNS if record_turns else MAX_CHUNK


def dispatch(
    jobs: Sequence[Job],
    wanted: Iterable[tuple[int, range]],
    take: Callable[[Any], None],
    workforce: Workforce,
    *,
    done: int = 0,
) -> None:
    """Play the `wanted` games of each numbered job, calling `take` here with each chunk's product.

    `done` counts games of an earlier sitting, for the progress bar.
    """
    run = _Run(jobs, wanted, workforce)
    total = done + run.unfinished
    with progress_bar(total, workforce.progress, done=done) as bar:
        try:
            while run.unfinished:
                run.fill()
                for future in wait(run.tasks, 0.1, FIRST_COMPLETED).done:
                    if outcome := run.collect(future):
                        run.fill()  # first, so that nobody waits for the disk
                        take(outcome.product)
                playing = sum(list(run.watch.playing.values()))
                bar.update(max(0, min(total, total - run.unfinished + playing) - bar.n))
        except BaseException:
            with contextlib.suppress(Exception):
                for outcome in run.abandon():
                    take(outcome.product)
            raise


class _Task(NamedTuple):
    job: int
    indices: range
    attempt: int = 1
    sent: float = 0.0


class _Run:
    def __init__(
        self, jobs: Sequence[Job], wanted: Iterable[tuple[int, range]], workforce: Workforce
    ) -> None:
        self._jobs, self._executor = jobs, workforce.executor
        self._waiting = deque(_Task(job, indices) for job, indices in wanted if indices)
        self.unfinished = sum(len(task.indices) for task in self._waiting)
        self.tasks: dict[Future[Outcome], _Task] = {}
        self.watch = Watch()
        self._start, self._rates = time.monotonic(), [0.0] * len(jobs)
        self._is_local = self._executor is None or type(self._executor) is ThreadPoolExecutor
        self._parcels = [] if self._is_local else list(map(wrapped, jobs))
        self._window = max(workforce.threads, _QUEUE[0])
        if self._executor is None:
            self._window = 1 if all(job.runs_in_python for job in jobs) else workforce.threads

    def fill(self) -> None:
        while self._waiting and len(self.tasks) < self._window:
            task = self._waiting.popleft()
            size = max(self.unfinished / self._window, self._rates[task.job] * _SHORTEST_TASK)
            most = largest_chunk(record_turns=self._jobs[task.job].record_turns)
            size = min(math.ceil(size), most)
            if rest := task.indices[size:]:
                self._waiting.appendleft(task._replace(indices=rest))
            task = task._replace(indices=task.indices[:size], sent=time.monotonic())
            self.tasks[self._submit(task)] = task

    def _submit(self, task: _Task) -> Future[Outcome]:
        shortest, longest = _TASK_SECONDS
        seconds = min(max((task.sent - self._start) * _SHARE_OF_RUN, shortest), longest)
        submit: Callable[..., Future[Outcome]]
        submit = self._executor.submit if self._executor else _in_thread
        try:
            if self._is_local:
                return submit(play_task, self._jobs[task.job], task.indices, seconds, self.watch)
            return submit(play_sent_task, *self._parcels[task.job], task.indices, seconds)
        except Exception as error:
            raise _executor_failed(error) from error

    def collect(self, future: Future[Outcome]) -> Outcome | None:
        task = self.tasks.pop(future)
        try:
            outcome = future.result()
        except Exception as error:
            if self._is_local or isinstance(error, ValueError):
                raise  # the game's own fault, which would only come again
            if task.attempt == _ATTEMPTS:
                raise _executor_failed(error) from error
            self._waiting.appendleft(task._replace(attempt=task.attempt + 1))
            return None
        played = len(outcome.indices)
        self.unfinished -= played
        if rest := task.indices[played:]:
            self._waiting.appendleft(_Task(task.job, rest))
        self._rates[task.job] = max(self._rates[task.job], played / max(outcome.seconds, 1e-3))
        if self._executor is not None:
            self._adjust_window((time.monotonic() - task.sent) / max(outcome.seconds, 1e-3))
        return outcome

    def _adjust_window(self, slowdown: float) -> None:
        """An executor does not tell its size, so keep tasks queueing for one to two turns."""
        fewest, most = _QUEUE
        self._window = min(max(self._window + (slowdown < 2) - (slowdown > 3), fewest), most)

    def abandon(self) -> list[Outcome]:
        """Stop all tasks, and return the games that they had finished."""
        self.watch.stop()
        running = [future for future in self.tasks if not future.cancel()]
        finished = wait(running, _GRACE if self._is_local else 0).done
        outcomes = (future.result() for future in finished if not future.exception())
        return [outcome for outcome in outcomes if outcome.indices]


def _executor_failed(error: Exception) -> ValueError:
    return ValueError(f"the executor failed: {type(error).__name__}: {error}")


def _in_thread(function: Callable[..., Outcome], *arguments: Any) -> Future[Outcome]:
    """A pool's threads would keep Python from exiting for as long as one of them compiles."""
    future: Future[Outcome] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result(function(*arguments))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return future
