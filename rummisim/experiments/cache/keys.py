"""Describing a call as plain data, so that two calls look alike only if they give one result."""

import dataclasses
import functools
import hashlib
import inspect
import json
import os
import re
import sys
from collections.abc import Callable, ItemsView, Iterable, KeysView, Mapping, Set, ValuesView
from contextlib import suppress
from pathlib import Path
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

import rummisim
from rummisim.experiments.cache import codec, syntax
from rummisim.experiments.cache.codec import Uncacheable
from rummisim.games.rummikub.ladder import TRAINED
from rummisim.games.strategies import Strategy, as_player
from rummisim.rules import as_rules
from rummisim.runs.results import Results

# Code from these is known by its name. All other code is known by what it says.
_LIBRARIES = {"rummisim", "numpy", "pandas", "scipy", "numba", "matplotlib", "pyarrow"}
_HOW_NOT_WHAT = ("threads", "progress", "executor")
_PLAYERS = ("strategies", "strategy", "against", "rivals", "player")
_SEATED_BY = {"tune": TRAINED, "design": TRAINED}  # as replies
_MAX_PARTS = 200_000
_MAX_FILE_BYTES = 1 << 26


def digest(plain: object) -> str:
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:16]


def is_library(thing: object) -> bool:
    name = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", None)
    package = str(name).partition(".")[0]
    return package in _LIBRARIES or package in sys.stdlib_module_names


class Key:
    """A call, described. Raises Uncacheable if any part of it cannot be.

    `arguments` is readable, and `functions` lists the callables met, by which a stored result can
    refer to a bot. `words` holds every word met, which includes the players' and presets' names.
    """

    def __init__(self, function: Callable[..., Any], given: Mapping[str, Any]) -> None:
        self.functions: list[object] = []
        self.words: set[str] = set()
        self._open: list[int] = []
        self._parts, self._is_ours = 0, is_library(function)
        try:
            self.arguments = self._arguments(function, given)
            self.digest = digest([self._describe(function), self.arguments])
        except RecursionError:
            raise Uncacheable("its arguments are nested too deeply") from None

    def _arguments(self, function: Callable[..., Any], given: Mapping[str, Any]) -> dict[str, Any]:
        """Leave defaults out, so that adding an option to a function keeps its entries."""
        ours, described = self._is_ours, {}
        for name, parameter in inspect.signature(function).parameters.items():
            if name in _HOW_NOT_WHAT:
                continue
            values = [given.get(name, parameter.default), parameter.default]
            value, default = (self._describe(_normal(name, v) if ours else v) for v in values)
            if digest(value) != digest(default):
                described[name] = value
        return described

    def _describe(self, value: Any) -> Any:
        self._parts += 1
        if self._parts > _MAX_PARTS:
            raise Uncacheable("it depends on too much data")
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or isinstance(value, bool | int | float):
            return value
        if isinstance(value, str | os.PathLike):
            return self._text(os.fsdecode(value))
        if id(value) in self._open:  # such as a function that calls itself
            return {"again": self._open[::-1].index(id(value))}
        self._open.append(id(value))
        try:
            return self._whole(value)
        finally:
            self._open.pop()

    def _text(self, text: str) -> object:
        """Describe text, and the content of any file that it names, such as a rules file."""
        self.words.update(re.findall(r"\w+", text.lower()))
        with suppress(OSError, ValueError, RuntimeError):
            path = Path(text.strip()).expanduser()
            if re.search(r"[./\\]", text) and path.is_file():
                if path.stat().st_size > _MAX_FILE_BYTES:
                    raise Uncacheable(f"the file {text} is too large to compare")
                content = path.read_bytes().replace(b"\r\n", b"\n")
                self.words.update(re.findall(r"\w+", content[:10_000].decode("latin-1").lower()))
                return {"file": path.as_posix(), "content": hashlib.sha256(content).hexdigest()}
        return text

    def _whole(self, value: Any) -> Any:
        if isinstance(value, Results):
            return self._run(value)
        if isinstance(value, pd.DataFrame | pd.Series):
            return {"table": digest(codec.Encoder([]).encode(value))}
        if isinstance(value, np.ndarray) and value.dtype != object:
            content = hashlib.sha256(value.tobytes()).hexdigest()
            return {"array": [value.dtype.str, list(value.shape), content]}
        if isinstance(value, ModuleType) and is_library(value):
            return {"module": value.__name__}
        if callable(value):
            self.functions.append(value)
            return self._callable(value)
        if codec.is_record(value):
            return self._record(value)
        if not is_library(type(value)):
            return self._instance(value)
        if isinstance(value, Mapping):
            return {"dict": [self._each(item) for item in value.items()]}
        if isinstance(value, list | tuple | range | KeysView | ValuesView | ItemsView):
            extras = getattr(value, "__dict__", None)  # such as whether Tiles are cards
            return [self._each(value), self._describe(extras)] if extras else self._each(value)
        if isinstance(value, Set):
            return {"set": sorted(self._each(value), key=digest)}
        raise Uncacheable(f"it depends on a {type(value).__name__}, which cannot be compared")

    def _record(self, record: Any) -> object:
        fields = codec.changed_fields(record)
        if self._is_ours and isinstance(record, Strategy):  # without a tuned player's evidence
            compared = {field.name for field in dataclasses.fields(record) if field.compare}
            fields = {name: value for name, value in fields.items() if name in compared}
        return {type(record).__name__: {k: self._describe(v) for k, v in fields.items()}}

    def _each(self, values: Iterable[Any]) -> list[Any]:
        return [self._describe(value) for value in values]

    def _run(self, results: Results) -> object:
        spans = [[int(span.start), int(span.stop)] for span in results._tables.spans]
        sums = results._tables.totals.get("fingerprint")
        return {"run": self._each([results._settings, spans, sums, sorted(results._tables)])}

    def _callable(self, value: Any) -> object:
        if isinstance(value, functools.partial):
            return {"partial": self._each([value.func, value.args, value.keywords])}
        if isinstance(value, MethodType):
            return {"method": self._each([value.__func__, value.__self__])}
        if isinstance(value, FunctionType):
            package = value.__globals__.get("__name__", "").partition(".")[0]
            if package not in _LIBRARIES and package not in sys.stdlib_module_names:
                return self._function(value)
        if (inner := getattr(value, "__wrapped__", None)) and is_library(type(value)):
            return self._describe(inner)  # compiled by numba, or decorated by a library
        if isinstance(value, type) and not is_library(value):
            return self._class(value)
        if not is_library(type(value)):
            return self._instance(value)
        name, owner = getattr(value, "__name__", "<"), getattr(value, "__self__", None)
        if "<" in getattr(value, "__qualname__", name):
            raise Uncacheable(f"it depends on {value!r}, which cannot be compared")
        if owner is None or isinstance(owner, ModuleType):
            self._note_defaults(value)
            package = str(getattr(value, "__module__", None) or "numpy").partition(".")[0]
            return {"function": f"{package}.{name}"}
        return {"method": [name, self._describe(owner)]}

    def _function(self, function: FunctionType) -> object:
        """Describe a user's function by its code and by every outside value that it reads."""
        code = function.__code__
        for module in syntax.operands(code, "IMPORT_NAME"):
            if module.partition(".")[0] not in {*_LIBRARIES, *sys.stdlib_module_names}:
                raise Uncacheable(f"{function.__name__} imports {module}; import it outside")
        names = syntax.operands(code, "LOAD_GLOBAL", "LOAD_NAME")
        outside = {
            name: function.__globals__[name] for name in names if name in function.__globals__
        }
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # not assigned yet
                outside[name] = cell.cell_contents
        attributes = syntax.operands(code, "LOAD_ATTR", "LOAD_METHOD")
        meaning = syntax.meaning(code)
        read = {name: self._read(value, attributes) for name, value in sorted(outside.items())}
        defaults = self._each([function.__defaults__, function.__kwdefaults__, vars(function)])
        texts = self._each(syntax.texts(function.__code__, but=function.__doc__))
        files = [text for text in texts if isinstance(text, dict)]
        return {"function": function.__name__, "code": digest([meaning, read, defaults, files])}

    def _read(self, value: object, attributes: list[str]) -> object:
        """Describe a value or, of a user's module, just the parts that the code may use."""
        if value is rummisim:
            for name in attributes:
                self._note_defaults(getattr(rummisim, name, None))
        if not isinstance(value, ModuleType) or is_library(value):
            return self._describe(value)
        used = [name for name in attributes if name in vars(value)]
        if not used:
            raise Uncacheable(f"it passes on the module {value.__name__}, which cannot be compared")
        return {name: self._read(vars(value)[name], attributes) for name in used}

    def _note_defaults(self, function: object) -> None:
        """A library function may seat a player by default, whom the user's code never names."""
        if isinstance(function, FunctionType):
            defaults = getattr(inspect.unwrap(function), "__kwdefaults__", None) or {}
            self.words.update(each for each in defaults.values() if isinstance(each, str))
            self.words.update(_SEATED_BY.get(function.__name__, ()))

    def _class(self, kind: type) -> object:
        members = {}
        for name, member in sorted(vars(kind).items()):
            for holder in ("__func__", "fget", "func"):  # static methods, properties and the like
                member = getattr(member, holder, member) if not callable(member) else member
            written = isinstance(member, FunctionType) and member.__code__.co_filename != "<string>"
            if written or not (name.startswith("__") or inspect.isdatadescriptor(member)):
                members[name] = member
        return {"class": kind.__name__, "code": digest(self._each([members, kind.__bases__]))}

    def _instance(self, value: object) -> object:
        state = value.__reduce_ex__(2)[1:3] if not isinstance(value, ModuleType) else None
        if state is None or isinstance(value, list | dict):
            raise Uncacheable(f"it depends on a {type(value).__name__}, which cannot be compared")
        return {"instance": self._each([type(value), state])}


def _normal(name: str, value: Any) -> Any:
    """Give one form to the several ways of writing an argument of this package's functions."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    with suppress(ValueError):  # the function itself will say what is wrong
        if name == "rules":
            return as_rules(value)
        if name in _PLAYERS and isinstance(value, str):
            return as_player(value)
        if name in _PLAYERS and isinstance(value, list | tuple):
            return [_normal(name, each) for each in value]
    return value
