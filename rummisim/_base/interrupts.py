"""Ctrl-C on the command line.

A KeyboardInterrupt is not enough there. Python hears no signal while its main thread is inside
the compiler, imports and the compiler's callbacks can swallow the exception, and shutting down
beside a thread that is still compiling can crash.
"""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from types import FrameType
from typing import TypeVar

EXIT_CODE = 130

_Handler = Callable[[int, FrameType | None], object]
_Answer = TypeVar("_Answer")


def exit_at_once() -> AbstractContextManager[None]:
    """Within this, Ctrl-C ends the process without unwinding."""
    return _replacing(signal.default_int_handler, _exit)


def unwinding() -> AbstractContextManager[None]:
    """Within this, Ctrl-C raises as usual, for work that has to tidy up after itself."""
    return _replacing(_exit, signal.default_int_handler)


def listening(work: Callable[[], _Answer]) -> _Answer:
    """Do work that may compile on another thread, leaving this one free to hear Ctrl-C."""
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(work)
        while not future.done():
            wait([future], timeout=0.1)
        return future.result()


@contextmanager
def _replacing(old: _Handler, new: _Handler) -> Iterator[None]:
    # Any other handler is the caller's choice: a background job, for one, ignores Ctrl-C.
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not old:
        yield
        return
    signal.signal(signal.SIGINT, new)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, old)


def _exit(number: int, frame: FrameType | None) -> None:
    if os.isatty(2):
        os.write(2, b"\n")  # ends the progress bar's line
    os._exit(EXIT_CODE)
