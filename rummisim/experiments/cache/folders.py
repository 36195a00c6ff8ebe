"""Keeping experiments' results, so that a notebook plays each one only once."""

from __future__ import annotations

import inspect
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self

from rummisim._base import cache_hook
from rummisim._base.cache_hook import Parameters, Result
from rummisim._base.checks import flag, warn
from rummisim._base.descriptions import Uncacheable, is_library
from rummisim._base.files import as_path, reporting
from rummisim.experiments.cache import entries, runs, watching
from rummisim.experiments.cache.codec import Decoder, Encoder
from rummisim.experiments.cache.entries import definition
from rummisim.experiments.cache.keys import Key, settled
from rummisim.experiments.cache.watching import Watch

_STRICT_VARIABLE = "RUMMISIM_CACHE_STRICT"
_FEW_GAMES = 20_000  # a strict cache plays this many again for their rows
# By any cache of this process, since a notebook's first cell may run twice.
_USED: set[Path] = set()


def cache(folder: str | os.PathLike[str] | None, *, strict: bool | None = None) -> Cache:
    """Keep the results of experiments in a folder from here on, and reuse those already there.

    This covers `simulate`, `compare`, `tournament`, `match`, `design`, `tune`, `effects`,
    `simulate_deals`, the exact odds and functions marked with `cached`.

    A result is reused if the arguments are the same, apart from `threads`, `progress` and
    `executor`, and so are the players, presets and files that it used. A bot or a statistic counts
    by its code and the values that it reads, and must also give the same result on a few deals. A
    call without a seed, or with `out`, is always played. So is one that uses what the cache cannot
    follow, such as a clock, with a warning.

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

    The entry depends on the function's arguments, its code, and the values, files and players
    that it uses. Experiments inside the function get no entries of their own, so it can reduce a
    large run's rows to a small table. Without a cache in force, the function simply runs.

    Parameters
    ----------
    function
        It may return numbers, text, lists, dicts, arrays, pandas tables, estimates and
        comparisons, up to 5 MB. What it prints or draws is not kept.
    """
    if not inspect.isfunction(function):
        raise ValueError(f"cached takes a function, got {type(function).__name__}")
    return cache_hook.experiment(function)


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
        if cache_hook.witnesses:  # the outer experiment's entry will cover this one
            return function(*args, **options)
        try:
            call = inspect.signature(function).bind(*args, **options)
        except TypeError:
            return function(*args, **options)  # which names the mistake in Python's own words
        call.apply_defaults()
        given, name = call.arguments, function.__name__
        if is_library(function):
            given.update(settled(given))
            if given.get("seed", 0) is None or given.get("out") is not None:
                with Watch().watching():  # or its parts would be stored under a seed that it drew
                    return function(*call.args, **call.kwargs)
            if given.get("across") is not None:  # each table gets an entry, so a long run can go on
                return function(*call.args, **call.kwargs)
        if given.get("seed", 0) is None:
            return function(*call.args, **call.kwargs)
        try:
            key = Key(function, given)
        except Uncacheable as reason:
            self._refuse(name, reason)
            return function(*call.args, **call.kwargs)
        assert self.folder is not None
        path = entries.path_of(self.folder, name, key.digest)
        watching.note_empty_memos(key)
        try:
            return self._reuse(path, key)
        except (entries.Miss, Uncacheable) as reason:
            if self.strict:
                raise ValueError(f"{name} is not in the cache {self.folder}: {reason}") from None
        return self._play_and_keep(path, key)

    def _reuse(self, path: Path, key: Key) -> Any:
        entry = entries.read(path)
        if watching.sample(key, Watch(key)) != entry["sample"]:
            raise entries.Miss(f"its first deals no longer come out as in {path.name}")
        watching.check_memories(key, must_know=False)
        try:
            # Rows are played later, by when the caller may have changed a list or a global.
            key = key if entry["kind"] == "value" else key.frozen()
            stored = Decoder(key.functions).decode(entry["result"])
            again = runs.PlayAgain(partial(self._play_again, key), key.has_changed)
            result = runs.restored(entry["kind"], stored, again)
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            raise entries.Miss(f"this version cannot read {path.name}: {error}") from None
        _USED.add(path)
        self.reused += 1
        for message in entry["warnings"]:
            warn(message)
        return result

    def _play_and_keep(self, path: Path, key: Key) -> Any:
        watch = Watch(key)
        with watch.watching(), _noted_warnings() as messages:
            result = key.play()
        self.played += 1
        try:
            kind, stored = _keep(path, key, watch, result, messages)
        except Uncacheable as reason:
            self._refuse(key.function.__name__, reason)
            return result
        _USED.add(path)
        return runs.restored(kind, stored, runs.PlayAgain(lambda _: result, lambda: True))

    def _play_again(self, key: Key, games: int) -> Any:
        if games > _FEW_GAMES:
            if self.strict:
                raise ValueError(
                    f"the cache keeps no rows of {key.function.__name__}, and these would take "
                    f"{games:,} games; work out what you need from them in a function marked with "
                    "@rummisim.cached"
                )
            self.played += 1
        with Watch().watching(), warnings.catch_warnings(action="ignore"):
            return key.play()

    def _refuse(self, name: str, reason: Uncacheable) -> None:
        if self.strict:
            raise ValueError(f"{name} cannot be cached: {reason}") from None
        warn(f"{name} is not cached: {reason}")


def _keep(path: Path, key: Key, watch: Watch, result: Any, messages: list[str]) -> tuple[str, Any]:
    """Write an entry, and return it as it will be read, so that every run shows the same."""
    watch.check()
    if key.has_changed():
        raise Uncacheable("it changes values that it depends on, as a bot with a memory does")
    sample = watching.sample(key, watch)
    watch.check()
    watching.check_memories(key, must_know=sample is None)
    kind, kept = runs.reduced(result)
    plain = Encoder(key.functions).encode(kept)
    try:
        stored = Decoder(key.functions).decode(plain)
    except (ValueError, TypeError) as error:
        raise Uncacheable(f"its result cannot be stored: {error}") from None
    meanings = {name: definition(name) for name in sorted(watch.players | watch.presets)}
    entries.write(
        path,
        call=key.function.__name__,
        arguments=key.arguments,
        depends_on={name: meaning for name, meaning in meanings.items() if meaning},
        files=watch.files,
        sample=sample,
        warnings=messages,
        kind=kind,
        result=plain,
    )
    return kind, stored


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
