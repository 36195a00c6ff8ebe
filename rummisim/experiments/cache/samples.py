"""Checks on users' code that no reading of it can make: what it does, and what it remembers."""

import dataclasses
import warnings
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd
from numba.core import event

from rummisim._base.descriptions import Uncacheable, digest, is_record, is_users_function
from rummisim.estimates import Estimate
from rummisim.experiments.cache.keys import Key
from rummisim.experiments.cache.watching import Watch
from rummisim.experiments.replies import MIN_GAMES
from rummisim.runs.results import Results

# The first of these arguments that an experiment has, and its value in the sample.
_SIZES = {"matches": 8, "deals": 16, "games": 32, "racks": 1000}
_QUIETLY = {"threads": 1, "progress": False, "executor": None, "precision": None}
# What each function read when it was last compiled, or when its memo was last empty.
_REMEMBERED: WeakKeyDictionary[Any, str] = WeakKeyDictionary()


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
