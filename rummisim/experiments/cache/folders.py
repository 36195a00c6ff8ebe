"""Keeping experiments' results, so that a notebook plays each one only once."""

from __future__ import annotations

import inspect
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from rummisim._base import cache_hook
from rummisim._base.cache_hook import Parameters, Result
from rummisim._base.checks import flag
from rummisim._base.files import as_path, reporting
from rummisim._base.warnings import warn
from rummisim.experiments.cache import entries, runs
from rummisim.experiments.cache.codec import Decoder, Encoder, Uncacheable
from rummisim.experiments.cache.definitions import definitions
from rummisim.experiments.cache.keys import Key, is_library

_STRICT_VARIABLE = "RUMMISIM_CACHE_STRICT"
_FEW_GAMES = 20_000  # a strict cache plays this many again for their rows
_USED: set[Path] = (
    set()
)  # by any cache of this process, since a notebook's first cell may run twice


def cache(folder: str | os.PathLike[str] | None, *, strict: bool | None = None) -> Cache:
    """Keep the results of experiments in a folder from here on, and reuse those already there.

    This covers `simulate`, `compare`, `tournament`, `match`, `design`, `tune`, `simulate_deals`,
    the exact odds and functions marked with `cached`. A result is reused if the arguments are the
    same, apart from `threads`, `progress` and `executor`, and its games would be played the same
    way. A function among the arguments counts by its code and the values that it reads. A call
    without a seed, or with `out`, is always played.

    A run keeps its summary and histograms, and matches keep their summaries. Asking for their rows
    plays them again.

    Parameters
    ----------
    folder
        Where the entries are, one small JSON file each. It is made when first needed, and may be
        read-only. None turns the cache off.
    strict
        Raise ValueError instead of playing what is not stored. By default this is on only if the
        environment variable RUMMISIM_CACHE_STRICT is 1.

    Returns
    -------
    Cache
        Already in force. Used in a ``with`` statement, it lasts only for that block.
    """
    return Cache(folder, strict=strict)


def cached(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Let the cache keep what a function of yours returns. Use it as a decorator.

    The entry depends on the function's arguments, its code and the outside values that it reads.
    Experiments inside the function get no entries of their own, so it can reduce a large run's
    rows to a small table. Without a cache in force, the function simply runs.

    Parameters
    ----------
    function
        It may return numbers, text, lists, dicts, arrays, pandas tables, estimates and
        comparisons, up to 5 MB. What it prints or draws is not kept.
    """
    if not inspect.isfunction(function):
        raise ValueError(f"cached takes a function, got {type(function).__name__}")
    return cache_hook.experiment(function)


@dataclass
class _Dependencies:
    """What the experiments inside an experiment have added to its dependencies."""

    words: set[str] = field(default_factory=set)
    unseeded: bool = False


class Cache:
    """A folder of stored experiments, as `cache` returns it.

    Attributes
    ----------
    folder
        Where the entries are, or None if the cache is off.
    strict
        Whether an experiment that is not stored is an error.
    reused, played
        How many experiments were read from the folder, and how many had to be played.
    """

    def __init__(
        self, folder: str | os.PathLike[str] | None, *, strict: bool | None = None
    ) -> None:
        self._given = None if folder is None else as_path(folder)
        self.folder = None if self._given is None else self._given.resolve()
        if self.folder is not None and self.folder.exists() and not self.folder.is_dir():
            raise ValueError(f"the cache needs a folder, but {folder} is a file")
        by_default = os.environ.get(_STRICT_VARIABLE) == "1"
        self.strict = by_default if strict is None else flag("strict", strict)
        self.reused = self.played = 0
        self._dependencies: _Dependencies | None = None
        self._before, cache_hook.active = cache_hook.active, self if self.folder else None

    def prune(self) -> list[Path]:
        """Delete the entries that this process has not used, and return their paths.

        Call it after running a notebook from the top. Other files in the folder are left alone.
        """
        if self.folder is None or not any(path.parent == self.folder for path in _USED):
            raise ValueError("no entry has been used yet, so pruning would delete them all")
        with reporting("prune", self.folder):
            unused = [path for path in entries.listed(self.folder) if path not in _USED]
            for path in unused:
                path.unlink(missing_ok=True)
        return unused

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        cache_hook.active = self._before

    def __repr__(self) -> str:
        return f"Experiments are kept in {self._given.as_posix()}" if self._given else "No cache"

    def _call(
        self, function: Callable[..., Any], args: tuple[Any, ...], options: dict[str, Any]
    ) -> Any:
        try:
            call = inspect.signature(function).bind(*args, **options)
        except TypeError:
            return function(*args, **options)  # which names the mistake in Python's own words
        call.apply_defaults()
        given, name = call.arguments, function.__name__
        if is_library(function):  # describing an iterator would use it up
            given.update({k: list(v) for k, v in given.items() if isinstance(v, Iterator)})

        def play() -> Any:
            return function(*call.args, **call.kwargs)

        if given.get("seed", 0) is None or (is_library(function) and given.get("out") is not None):
            if self._dependencies is not None:
                self._dependencies.unseeded |= given.get("seed", 0) is None
            return play()
        try:
            key = Key(function, given)
        except Uncacheable as reason:
            if self._dependencies is None:
                self._refuse(name, reason)
            return play()
        if self._dependencies is not None:
            self._dependencies.words |= key.words
            return play()
        assert self.folder is not None
        path = entries.path_of(self.folder, name, key.digest)
        try:
            return self._reuse(path, key, lambda games: self._play_again(name, games, play))
        except entries.Miss as reason:
            if self.strict:
                raise entries.NotStored(
                    f"{name} is not in the cache {self.folder}: {reason}"
                ) from None
        return self._play_and_keep(path, key, play, lambda: Key(function, given), name)

    def _reuse(self, path: Path, key: Key, play_again: runs.PlayAgain) -> Any:
        entry = entries.read(path)
        try:
            stored = Decoder(key.functions).decode(entry["result"])
            result = runs.restored(entry["kind"], stored, play_again)
        except (ValueError, TypeError, LookupError, AttributeError, ImportError) as error:
            raise entries.Miss(f"this version cannot read {path.name}: {error}") from None
        _USED.add(path)
        self.reused += 1
        for message in entry["warnings"]:
            warn(message)
        return result

    def _play_and_keep(
        self, path: Path, key: Key, play: Callable[[], Any], key_again: Callable[[], Key], name: str
    ) -> Any:
        with self._inside() as inner, _noted_warnings() as messages:
            result = play()
        self.played += 1
        try:
            if inner.unseeded:
                raise Uncacheable("it plays an experiment that has no seed")
            if key_again().digest != key.digest:
                raise Uncacheable(
                    "it changes values that it depends on, as a bot with a memory does"
                )
            kind, kept = runs.reduced(result)
            plain = Encoder(key.functions).encode(kept)
            try:  # so that the first run shows what later ones will
                stored = Decoder(key.functions).decode(plain)
            except (ValueError, TypeError) as error:
                raise Uncacheable(f"its result cannot be stored: {error}") from None
            data = entries.content(
                call=name,
                arguments=key.arguments,
                depends_on=definitions(key.words | inner.words),
                warnings=messages,
                kind=kind,
                result=plain,
            )
            entries.write(path, data)
        except Uncacheable as reason:
            self._refuse(name, reason)
            return result
        _USED.add(path)
        return runs.restored(kind, stored, lambda _: result)

    def _play_again(self, name: str, games: int, play: Callable[[], Any]) -> Any:
        if games > _FEW_GAMES:
            if self.strict:
                raise ValueError(
                    f"the cache keeps no rows of {name}, and these would take {games:,} games; "
                    "work out what you need from them in a function marked with @rummisim.cached"
                )
            self.played += 1
        with self._inside(), warnings.catch_warnings(action="ignore"):
            return play()

    def _refuse(self, name: str, reason: Uncacheable) -> None:
        if self.strict:
            raise ValueError(f"{name} cannot be cached: {reason}") from None
        warn(f"{name} is not cached: {reason}")

    @contextmanager
    def _inside(self) -> Iterator[_Dependencies]:
        # Shared by all threads, since a bot may start an experiment from a worker.
        outer = self._dependencies
        self._dependencies = inner = outer or _Dependencies()
        try:
            yield inner
        finally:
            self._dependencies = outer if self._dependencies is inner else self._dependencies


@contextmanager
def _noted_warnings() -> Iterator[list[str]]:
    """Collect the warnings that an experiment shows, to repeat them whenever it is reused."""
    messages: list[str] = []
    with warnings.catch_warnings():
        show = warnings.showwarning

        def note(message: Any, category: type[Warning], *args: Any, **options: Any) -> None:
            if category is UserWarning:
                messages.append(str(message))
            show(message, category, *args, **options)

        warnings.showwarning = note
        yield messages
