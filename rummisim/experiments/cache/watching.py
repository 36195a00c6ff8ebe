"""What an experiment really uses as it plays: players, presets, files and chance."""

import functools
import hashlib
import itertools
import os
import pickle
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from rummisim._base import cache_hook
from rummisim._base.descriptions import Uncacheable, digest
from rummisim.experiments.cache.keys import Key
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
