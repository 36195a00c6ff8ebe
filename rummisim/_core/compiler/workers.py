"""Filling the cache from several processes, since numba compiles one thing at a time in each.

They are started afresh rather than by `multiprocessing`, which would run the user's script again.
"""

import contextlib
import importlib
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import chain
from queue import SimpleQueue
from typing import Any, TypeVar

Job = TypeVar("Job", bound=Callable[[], object])


def compile_entry_point(module: str, name: str, signature: tuple[Any, ...]) -> None:
    getattr(importlib.import_module(module), name).compile(signature)


def run_apart(
    jobs: Sequence[Job], processes: int, *, works_too: bool = False
) -> Iterator[tuple[Job, str]]:
    """Run picklable jobs, starting them in order. Yield each as it ends, with its error or "".

    If this process `works_too`, it takes the first job, and then any that no other has begun.
    """
    idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()

    def run(job: Job) -> tuple[Job, str]:
        worker = idle.get()
        try:
            return job, _ask(worker, job)
        finally:
            idle.put(worker)

    with contextlib.ExitStack() as stack:
        threads = stack.enter_context(ThreadPoolExecutor(processes))
        for _ in range(min(processes, len(jobs))):
            idle.put(stack.enter_context(_worker()))
        futures = {threads.submit(run, job): job for job in jobs[works_too:]}
        if works_too:
            for job in chain(jobs[:1], (job for each, job in futures.items() if each.cancel())):
                job()
                yield job, ""
        for future in as_completed(each for each in futures if not each.cancelled()):
            yield future.result()


@contextlib.contextmanager
def _worker() -> Iterator[subprocess.Popen[bytes]]:
    paths = (entry for entry in sys.path if isinstance(entry, str))  # Python ignores the others
    worker = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
    )
    with contextlib.suppress(BrokenPipeError), worker:
        try:
            yield worker
        finally:
            worker.kill()  # the cache's files appear whole or not at all


def _ask(worker: subprocess.Popen[bytes], job: Callable[[], object]) -> str:
    assert worker.stdin is not None and worker.stdout is not None
    with contextlib.suppress(OSError, ValueError):  # the pipe is broken, or closed
        worker.stdin.write(pickle.dumps(job).hex().encode() + b"\n")
        worker.stdin.flush()
        while line := worker.stdout.readline():
            if line.startswith(b"\0"):  # anything else is printed by the job or by a site hook
                return line[1:].decode(errors="replace").strip()
    return "its process ended"


def _serve() -> None:
    for line in sys.stdin:
        try:
            pickle.loads(bytes.fromhex(line))()
            outcome = ""
        except Exception as error:
            outcome = ascii(error)
        print(f"\n\0{outcome}", flush=True)


if __name__ == "__main__":
    _serve()
