"""Playing one chunk of games, in this process or in a worker's."""

import contextlib
import pickle
import sys
import sysconfig
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from types import ModuleType
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from rummisim._games.families import GameEngine, Rows, family_of
from rummisim._games.rummikub.adapters import runs_in_python
from rummisim._games.settings import Settings
from rummisim._runs.frames import Columns, Tables
from rummisim._runs.workers import next_size
from rummisim._version import BEHAVIOR_VERSION, __version__
from rummisim.strategies import Bot

_VERSION = f"{__version__} (behaviour version {BEHAVIOR_VERSION})"
_PYTHON_BOTS = threading.Lock()  # they may keep state between turns, and gain nothing from threads


class Played(NamedTuple):
    indices: range
    games: Rows
    players: Rows
    turns: list[Rows]

    def tables(self, settings: Settings, *, record_turns: bool) -> Tables:
        columns = Columns(settings, self.indices, record_turns=record_turns)
        columns.add(*self)
        return columns.tables()


@dataclass(frozen=True)
class Job:
    """Games of one kind. Where they are played, `pack` turns them into what is sent back."""

    settings: Settings
    record_turns: bool
    pack: Callable[[Played], Any] | None = None

    @property
    def runs_in_python(self) -> bool:
        return any(map(runs_in_python, self.settings.lineup))


class Outcome(NamedTuple):
    indices: range
    product: Any
    seconds: float


class Watch:
    """Lets a run count and stop the tasks that play in its own process."""

    def __init__(self) -> None:
        self.stopped = False
        self.playing: dict[GameEngine, int] = {}  # games so far

    def stop(self) -> None:
        self.stopped = True
        for engine in list(self.playing):
            engine.stop()


def play_task(job: Job, indices: range, seconds: float, watch: Watch) -> Outcome:
    """Play the first of these games, and as many more as fit in the time."""
    with _PYTHON_BOTS if job.runs_in_python else contextlib.nullcontext():
        start = time.perf_counter()
        engine = family_of(job.settings.rules).Engine(job.settings, record_turns=job.record_turns)
        watch.playing[engine] = 0
        try:
            played = _play(engine, indices, seconds, watch)
            if played is None:
                return Outcome(indices[:0], None, 0)
            product = job.pack(played) if job.pack else played
            return Outcome(played.indices, product, time.perf_counter() - start)
        finally:
            del watch.playing[engine]


def _play(engine: GameEngine, indices: range, seconds: float, watch: Watch) -> Played | None:
    batches, turns, done, size, spent = [], [], 0, 1, 0.0
    while done < len(indices) and spent <= seconds and not watch.stopped:
        start, count = time.perf_counter(), min(size, len(indices) - done)
        batch = engine.play(indices[done], count)
        if watch.stopped:
            break  # perhaps in the middle of a game
        batches.append(batch)
        turns += engine.turns
        engine.turns.clear()
        took = time.perf_counter() - start
        spent += took if done else 0  # the first game may have waited for the compiler
        done = watch.playing[engine] = done + count
        size = next_size(size, took)
    if not done:
        return None
    games, players = (np.concatenate(rows) for rows in zip(*batches, strict=True))
    return Played(indices[:done], games, players, turns)


def play_sent_task(version: str, parcel: bytes, indices: range, seconds: float) -> Outcome:
    if version != _VERSION:
        raise ValueError(f"a worker has rummisim {_VERSION}, but the run needs {version}")
    return play_task(_unwrapped(parcel), indices, seconds, Watch())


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
    functions = [player.function for player in job.settings.lineup if isinstance(player, Bot)]
    names = {getattr(getattr(each, "func", each), "__module__", "") for each in functions}
    modules = {sys.modules[name] for name in names if name in sys.modules}
    return {
        module
        for module in modules
        if not (getattr(module, "__file__", None) or libraries[0]).startswith(libraries)
    }


@lru_cache(maxsize=16)  # so that a worker compiles a bot once
def _unwrapped(parcel: bytes) -> Job:
    try:
        job: Job = pickle.loads(parcel)
    except Exception as error:
        raise ValueError(f"a worker cannot load a bot: {error}") from error
    return job
