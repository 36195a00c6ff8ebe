"""The scheduler: it feeds tasks to threads or to an executor, and collects them as they finish.

Where a task runs is the executor's business. This decides only how large and how many they are.
"""

import contextlib
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any, NamedTuple

from rummisim._base.cache_hook import note
from rummisim._base.resources import visible_cores
from rummisim.games.engine import Recorded
from rummisim.runs.tasks import Job, Outcome, Watch, Workforce, play_sent_task, play_task, wrapped

MAX_CHUNK = 1 << 17  # games, which bounds the memory of a task
MAX_RECORDED_CHUNK = 1 << 12
# A task hands in what it has after a twentieth of the run so far, within these limits. That is
# the most that a kill can cost, and it keeps a long run of slow games from making many tiny files.
_TASK_SECONDS, _SHARE_OF_RUN = (2.0, 300.0), 0.05
_SHORTEST_TASK = 0.25  # seconds; the last tasks shrink to this, so that workers finish together
_QUEUE = (4, 8192)  # the fewest and most tasks with an executor at once
_ATTEMPTS = 3
_GRACE = 0.5  # seconds that stopped tasks get to hand in their games


def largest_chunk(recorded: Recorded) -> int:
    return MAX_RECORDED_CHUNK if recorded else MAX_CHUNK


def dispatch(
    jobs: Sequence[Job],
    wanted: Iterable[tuple[int, range]],
    take: Callable[[int, Any], None],
    workforce: Workforce,
    *,
    keep_going: bool = False,
) -> dict[int, ValueError]:
    """Play the `wanted` games of each numbered job, calling `take(job, product)` for each chunk.

    When a game fails, those before it are still played, so the error is that of the earliest game
    whatever the threads. With `keep_going` so are the other jobs, and the errors are returned.
    This thread only waits, so it hears Ctrl-C at once, even while numba compiles.
    """
    run, bar = _Run(jobs, wanted, workforce, keep_going), workforce.bar
    start = bar.n
    try:
        while run.fill():
            for future in wait(run.tasks, 0.1, FIRST_COMPLETED).done:
                job = run.tasks[future].job
                if (outcome := run.collect(future)) and outcome.indices:
                    run.fill()  # first, so that nobody waits for the disk
                    note("games", outcome.product)
                    take(job, outcome.product)
            playing = sum(task.watch.played for task in run.tasks.values())
            bar.update(max(0, start + run.played + playing - bar.n))
    except BaseException:
        with contextlib.suppress(Exception):
            for job, outcome in run.abandon():
                take(job, outcome.product)
        raise
    errors = {job: error for job, (_, error) in sorted(run.failures.items())}
    if errors and not keep_going:
        raise errors[min(errors)]
    return errors


class _Task(NamedTuple):
    job: int
    indices: range
    attempt: int = 1
    sent: float = 0.0
    watch: Watch = Watch()  # replaced by one of its own when it is sent


class _Run:
    def __init__(
        self,
        jobs: Sequence[Job],
        wanted: Iterable[tuple[int, range]],
        workforce: Workforce,
        keep_going: bool,
    ) -> None:
        self._jobs, self._workforce, self._keep_going = jobs, workforce, keep_going
        self._waiting = deque(_Task(job, indices) for job, indices in wanted if indices)
        self._unfinished = sum(len(task.indices) for task in self._waiting)
        self.played = 0
        self.tasks: dict[Future[Outcome], _Task] = {}
        self.failures: dict[int, tuple[int, ValueError]] = {}  # by job: its earliest, and where
        self._start, self._rates = time.monotonic(), [0.0] * len(jobs)
        self._executor = workforce.executor
        self._is_local = self._executor is None or type(self._executor) is ThreadPoolExecutor
        self._parcels = [] if self._is_local else list(map(wrapped, jobs))

    @property
    def _window(self) -> int:
        if self._executor is not None:
            return max(self._workforce.queue, _QUEUE[0])
        # Threads beyond the cores gain nothing, and each takes memory for its stack and its heap.
        return min(self._workforce.threads, 2 * visible_cores())

    def fill(self) -> bool:
        """Send as many tasks as may run, and tell whether any is under way."""
        while self._waiting and len(self.tasks) < self._window:
            task, job = self._waiting[0], self._jobs[self._waiting[0].job]
            # A Python bot gains nothing from threads, and may keep state between turns.
            alone = self._is_local and job.runs_in_python
            if alone and any(self._jobs[each.job].runs_in_python for each in self.tasks.values()):
                break
            self._waiting.popleft()
            if self._is_after_failure(task):
                continue
            share = self._unfinished / (1 if alone else self._window)
            size = math.ceil(max(share, self._rates[task.job] * _SHORTEST_TASK))
            size = min(size, largest_chunk(job.recorded))
            if rest := task.indices[size:]:
                self._waiting.appendleft(task._replace(indices=rest))
            task = _Task(task.job, task.indices[:size], task.attempt, time.monotonic(), Watch())
            self.tasks[self._submit(task)] = task
        return bool(self.tasks)

    def _submit(self, task: _Task) -> Future[Outcome]:
        shortest, longest = _TASK_SECONDS
        seconds = min(max((task.sent - self._start) * _SHARE_OF_RUN, shortest), longest)
        arguments = self._jobs[task.job], task.indices, seconds, task.watch
        if self._executor is None:
            return _in_thread(play_task, *arguments)
        try:
            if self._is_local:
                return self._executor.submit(play_task, *arguments)
            parcel = self._parcels[task.job]
            return self._executor.submit(play_sent_task, *parcel, task.indices, seconds)
        except Exception as error:
            raise _executor_failed(error) from error

    def collect(self, future: Future[Outcome]) -> Outcome | None:
        task = self.tasks.pop(future)
        try:
            outcome = future.result()
        except Exception as error:
            if self._is_local or isinstance(error, ValueError):
                raise  # another try would fail in the same way
            if task.attempt == _ATTEMPTS:
                raise _executor_failed(error) from error
            self._waiting.appendleft(task._replace(attempt=task.attempt + 1))
            return None
        played = len(outcome.indices)
        self.played, self._unfinished = self.played + played, self._unfinished - played
        if outcome.error is not None:
            self._fail(task.job, task.indices[played], outcome.error)
        elif rest := task.indices[played:]:
            self._waiting.appendleft(_Task(task.job, rest))
        self._rates[task.job] = max(self._rates[task.job], played / max(outcome.seconds, 1e-3))
        if self._executor is not None:
            self._adjust_window((time.monotonic() - task.sent) / max(outcome.seconds, 1e-3))
        return outcome

    def _fail(self, job: int, game: int, error: ValueError) -> None:
        if job not in self.failures or game < self.failures[job][0]:
            self.failures[job] = game, error
        for task in filter(self._is_after_failure, self.tasks.values()):
            task.watch.stop()

    def _is_after_failure(self, task: _Task) -> bool:
        if task.job in self.failures and task.indices.start > self.failures[task.job][0]:
            return True
        return not self._keep_going and task.job > min(self.failures, default=task.job)

    def _adjust_window(self, slowdown: float) -> None:
        """An executor does not tell its size, so keep tasks queueing for one to two turns."""
        self._workforce.queue = min(self._window + (slowdown < 2) - (slowdown > 3), _QUEUE[1])

    def abandon(self) -> list[tuple[int, Outcome]]:
        """Stop all tasks, and return the games that they had finished."""
        for task in self.tasks.values():
            task.watch.stop()
        running = [future for future in self.tasks if not future.cancel()]
        finished = wait(running, _GRACE if self._is_local else 0).done
        return [
            (self.tasks[future].job, future.result())
            for future in finished
            if not future.exception() and future.result().indices
        ]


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

    try:
        threading.Thread(target=work, daemon=True).start()
    except RuntimeError as error:
        raise ValueError(f"{error}; lower threads, or raise the limit on memory") from None
    return future
