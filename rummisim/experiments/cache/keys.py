"""A call as the cache knows it: described, and frozen as it was when it was made."""

import copy
import dataclasses
import hashlib
import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from types import CellType, FunctionType, ModuleType
from typing import Any

import pandas as pd

from rummisim._base.descriptions import Describer, Uncacheable, changed_fields, digest, is_library
from rummisim.experiments.cache.codec import Encoder
from rummisim.experiments.cache.runs import users_changes
from rummisim.games.strategies import Player, Strategy, as_player
from rummisim.rules import as_rules
from rummisim.runs.results import Results
from rummisim.runs.sources import InMemory

_HOW_NOT_WHAT = ("threads", "progress", "executor")
_PLAYERS = ("strategies", "strategy", "against", "rivals", "player")


class Key(Describer):
    """A call, described. Raises Uncacheable if any part of it cannot be.

    `arguments` is readable. A stored result refers to a bot by its place among the `functions`.
    """

    def __init__(self, function: Callable[..., Any], given: Mapping[str, Any]) -> None:
        super().__init__()
        self.function, self.given, self.is_ours = function, given, is_library(function)
        self._uncopied: dict[int, object] = {}
        try:
            self.arguments = self._arguments()
            self.digest = digest([self.describe(function), self.arguments, *self.queried()])
        except RecursionError:
            raise Uncacheable("its arguments are nested too deeply") from None

    def play(self, **changes: Any) -> Any:
        call = inspect.signature(self.function).bind_partial()
        call.arguments.update({**self.given, **changes})
        return self.function(*call.args, **call.kwargs)

    def has_changed(self) -> bool:
        try:
            return Key(self.function, self.given).digest != self.digest
        except Uncacheable:
            return True

    def frozen(self) -> "Key":
        """Return this call with its own copy of each argument, and of what its functions read."""
        memo: dict[int, Any] = self._uncopied | {id(each): _hollow(each) for each in self.reads}
        for function, outside in self.reads.items():
            twin, own = memo[id(function)], copy.deepcopy(outside, memo)
            for name, cell in zip(twin.__code__.co_freevars, twin.__closure__ or (), strict=True):
                cell.cell_contents = own.pop(name, None)
            twin.__globals__.update(own)
            for part in ("__defaults__", "__kwdefaults__", "__dict__"):
                setattr(twin, part, copy.deepcopy(getattr(function, part), memo))
        given = {
            name: value if self.is_ours and name in _HOW_NOT_WHAT else copy.deepcopy(value, memo)
            for name, value in self.given.items()
        }
        return Key(memo.get(id(self.function), self.function), given)

    def _arguments(self) -> dict[str, Any]:
        """Leave defaults out, so that adding an option to a function keeps its entries."""
        ours, described = self.is_ours, {}
        for name, parameter in inspect.signature(self.function).parameters.items():
            if name not in self.given or (ours and name in _HOW_NOT_WHAT):
                continue
            values = [self.given[name], parameter.default]
            values = [_normal(name, each) for each in values] if ours else values
            value = self.describe(values[0])
            if values[1] is parameter.empty or digest(value) != digest(self.describe(values[1])):
                described[name] = value
        return described

    def _whole(self, value: Any) -> Any:
        if isinstance(value, Results):
            self._uncopied[id(value)] = value
            return self._run(value)
        if isinstance(value, pd.DataFrame | pd.Series):
            return {"table": digest(Encoder([]).encode(value))}
        if isinstance(value, ModuleType) or (callable(value) and hasattr(value, "py_func")):
            self._uncopied[id(value)] = value
        return super()._whole(value)

    def _read(self, value: object, parts: list[str], within: tuple[object, ...] = ()) -> object:
        if isinstance(value, ModuleType):
            self._uncopied[id(value)] = value
        return super()._read(value, parts, within)

    def _record(self, record: Any) -> object:
        if not (self.is_ours and isinstance(record, Strategy)):
            return super()._record(record)
        # A tuned player's evidence decides no game.
        compared = {field.name for field in dataclasses.fields(record) if field.compare}
        fields = changed_fields(record).items()
        return {"Strategy": {k: self.describe(v) for k, v in fields if k in compared}}

    def _run(self, results: Results) -> object:
        source = results._tables
        spans = [[int(span.start), int(span.stop)] for span in source.spans]
        # Anybody can make a Results of tables in memory, so their games do not vouch for them.
        tables = {name: isinstance(source, InMemory) and source[name] for name in source}
        content = {name: _content(each) for name, each in (tables | users_changes(results)).items()}
        return {
            "run": self._each([results._settings, spans, source.totals.get("fingerprint"), content])
        }


def settled(given: Mapping[str, Any]) -> dict[str, Any]:
    """Read at once those arguments of this package's functions that could not be read twice."""
    read = {
        name: list(each) if isinstance(each, Iterator) else each for name, each in given.items()
    }
    return read | {name: _normal(name, read[name]) for name in read.keys() & {"rules"}}


def _content(value: object) -> object:
    """Return a checksum for a table, which may have millions of rows."""
    if isinstance(value, pd.DataFrame):
        with suppress(TypeError):  # cells that have no hash
            rows = hashlib.sha256(pd.util.hash_pandas_object(value).to_numpy().tobytes())
            return [list(value.columns), rows.hexdigest()]
    return value


def _hollow(function: FunctionType) -> FunctionType:
    cells = tuple(CellType() for _ in function.__code__.co_freevars)
    namespace = dict(function.__globals__)
    return FunctionType(function.__code__, namespace, function.__name__, None, cells)


def _normal(name: str, value: Any) -> Any:
    """Give one form to the several ways of writing an argument of this package's functions."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    with suppress(ValueError):  # the function itself will say what is wrong
        if name == "rules":
            return as_rules(value)
        if name in _PLAYERS and isinstance(value, str):
            return as_player(value)
    if name in _PLAYERS and isinstance(value, Player) and not (value.name or value.handicap):
        return value.strategy
    if type(value) in (list, tuple):
        return [_normal(name, each) for each in value] if name in _PLAYERS else list(value)
    return value
