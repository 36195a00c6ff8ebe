"""What no reading of an experiment's code can tell: what it uses, does and remembers."""

import dataclasses
import functools
import hashlib
import itertools
import os
import pickle
import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from numba.core import event

from rummisim._base import cache_hook
from rummisim._base.descriptions import Uncacheable, digest, is_record, is_users_function
from rummisim.estimates import Estimate
from rummisim.experiments.cache.keys import Key
from rummisim.experiments.replies import MIN_GAMES
from rummisim.runs.results import Results
from rummisim.runs.tasks import Played

_NAMES_IN = "*"  # as the last part of a path: only the names in that folder were used
_MAX_FILES, _MAX_BYTES = 10_000, 1 << 28
_EVENTS = {"open": "", "os.listdir": _NAMES_IN, "os.scandir": _NAMES_IN}
_UNFOLLOWED = {"socket.connect", "subprocess.Popen", "urllib.Request"}
# A file that these open is their caller's. The ones left out read code and settings for themselves.
_READERS = {"numpy", "pandas", "scipy", *sys.stdlib_module_names} - {
    *("importlib", "_frozen_importlib", "_frozen_importlib_external"),
    *("linecache", "zoneinfo", "warnings", "logging"),
}

# The first of these arguments that an experiment has, and its value in the sample.
_SIZES = {"matches": 8, "deals": 16, "games": 32, "racks": 1000}
_QUIETLY = {"threads": 1, "progress": False, "executor": None, "precision": None}
# What each function read when it was last compiled, or when its memo was last empty.
_REMEMBERED: WeakKeyDictionary[Any, str] = WeakKeyDictionary()


class Watch:
    """`files` has the state of each path at its first use, and `games` sums their fingerprints.

    `objections` lists the reasons why the result must not be kept.
    """

    def __init__(self, key: Key | None = None) -> None:
        self.players: set[str] = set()
        self.presets: set[str] = set()
        self.files: dict[str, str] = {}
        self.objections: list[str] = []
        self.games = 0
        self.sources = {function.__code__.co_filename for function in (key.reads if key else ())}
        self._has_executor = key and key.is_ours and key.given.get("executor") is not None
        for text in key.texts if key else ():
            if any(mark in text for mark in "./\\") and os.path.isfile(text):  # noqa: PTH113
                self.note("path", text)  # whoever opens it

    def note(self, kind: cache_hook.Used, what: Any) -> None:
        if kind == "player":
            self.players.add(str(getattr(what, "strategy", what)).partition("(")[0].strip().lower())
        elif kind == "preset":
            self.presets.add(what)
        elif kind == "fresh seed":
            self.objections.append("it plays something that has no seed")
        elif kind == "games" and isinstance(what, Played):
            self.games += int(what.games["fingerprint"].sum(dtype=np.int64))
        elif kind == "path" and (path := Path(os.fsdecode(what)).as_posix()) not in self.files:
            try:
                self.files[path] = state_of(path)
            except Uncacheable as reason:
                self.objections.append(str(reason))

    def note_event(self, event: str, subject: Any) -> None:
        """Note what Python's audit hook saw the user's code do."""
        if event in _UNFOLLOWED:
            self.objections.append(f"it uses {event}, which the cache cannot follow")
        elif not isinstance(subject, int):  # the number of a file that is open already
            path = os.fsdecode(subject or ".")
            if "site-packages" not in path:
                self.note("path", Path(path, _EVENTS[event]))

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Watch all threads, since bots and statistics run in the workers'."""
        if self.sources:
            _hear_of_files()
        chance = _global_chance()
        cache_hook.witnesses.append(self)
        try:
            yield
        finally:
            cache_hook.witnesses.remove(self)
        if self.sources and not self._has_executor and _global_chance() != chance:
            self.objections.append("it draws from a global random generator")

    def check(self) -> None:
        """Raise unless all that was used can be compared another time."""
        changed = [
            f"it changes {path}" for path, was in self.files.items() if state_of(path) != was
        ]
        for reason in self.objections + changed:
            raise Uncacheable(reason)


def state_of(name: str) -> str:
    """Return a checksum of a file, of a folder with all its files, or of a folder's names."""
    path = Path(os.path.expanduser(name.removesuffix(_NAMES_IN)))  # noqa: PTH111
    try:
        if not path.exists():
            return "missing"
        if name.endswith(_NAMES_IN):
            return digest(sorted(each.name for each in path.iterdir()))
        found = list(itertools.islice(path.rglob("[!.]*"), _MAX_FILES)) if path.is_dir() else [path]
        files = sorted(each for each in found if not each.is_dir())
        if len(found) == _MAX_FILES or sum(each.stat().st_size for each in files) > _MAX_BYTES:
            raise Uncacheable(f"{name} is too large to compare")
        if not all(each.is_file() for each in files):
            raise Uncacheable(f"{name} is not an ordinary file")
        return digest({each.relative_to(path).as_posix(): _content(each) for each in files})
    except OSError as error:
        raise Uncacheable(f"{name} cannot be read: {error.strerror or error}") from None


def _content(file: Path) -> str:
    return hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).hexdigest()  # as git may


def _global_chance() -> bytes:
    return pickle.dumps([random.getstate(), np.random.get_state()])  # noqa: NPY002


@functools.cache
def _hear_of_files() -> None:
    sys.addaudithook(_audit)  # which cannot be removed, so it waits until users' code needs it


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS and event not in _UNFOLLOWED:
        return
    frame = sys._getframe().f_back
    while frame and str(frame.f_globals.get("__name__")).partition(".")[0] in _READERS:
        frame = frame.f_back
    for watch in cache_hook.witnesses[:]:
        if isinstance(watch, Watch) and frame and frame.f_code.co_filename in watch.sources:
            watch.note_event(event, arguments[0])


def sample(key: Key, watch: Watch) -> str | None:
    """Play an experiment's first few deals if users' code takes part, and return a checksum."""
    name = next((name for name in _SIZES if name in key.given), None)
    if not (key.is_ours and key.reads and name):
        return None
    size = MIN_GAMES if key.function.__name__ == "tune" else _SIZES[name]
    changes = {option: value for option, value in _QUIETLY.items() if option in key.given}
    watch.games = 0
    with watch.watching(), warnings.catch_warnings(action="ignore"):
        try:
            found = _values(key.play(**changes, **{name: min(key.given[name] or size, size)}))
        except Exception as error:  # a statistic may need more games, and will need them again
            return type(error).__name__
    return digest([watch.games, [f"{value:.9g}" for value in found]])


def _values(result: Any) -> list[float]:
    if isinstance(result, Results):
        return [result._tables.totals["fingerprint"]["sum"] % 10**9]
    if isinstance(result, Estimate):
        return [result.value]
    if isinstance(result, pd.DataFrame):
        return list(result.get("value", []))
    fields = dataclasses.fields(result) if is_record(result) else ()
    return [value for field in fields for value in _values(getattr(result, field.name))]


def note_empty_memos(key: Key) -> None:
    memo: Any
    for memo in key.functions:
        if hasattr(memo, "cache_info") and not memo.cache_info().currsize:
            _remember(memo.__wrapped__)


def check_memories(key: Key, *, must_know: bool) -> None:
    """Raise if compiled code or a memo still holds values that have changed since.

    What was compiled or memoised before there was a cache is unknown.
    """
    for holder in key.functions:
        inner, is_memo = getattr(holder, "__wrapped__", None), hasattr(holder, "cache_info")
        if inner and is_users_function(inner) and (is_memo or hasattr(holder, "py_func")):
            then = _REMEMBERED.get(inner)
            if then != Key(inner, {}).digest and (then or must_know):
                cure = "cache_clear" if is_memo else "recompile"
                raise Uncacheable(
                    f"{inner.__name__} may hold values that have changed since; call its {cure}()"
                )


def _remember(function: Any) -> None:
    if is_users_function(function):
        with suppress(Uncacheable):
            _REMEMBERED[function] = Key(function, {}).digest


class _Compilations(event.Listener):  # type: ignore[misc]
    def on_start(self, compilation: Any) -> None:
        _remember(compilation.data["dispatcher"].py_func)

    def on_end(self, compilation: Any) -> None:
        """Numba has frozen the globals by now."""


event.register("numba:compile", _Compilations())
