"""Values and users' code as plain data, so that two look alike only if they act alike."""

import dataclasses
import functools
import hashlib
import inspect
import json
import os
import re
import sys
from collections.abc import ItemsView, Iterable, KeysView, Mapping, Set, ValuesView
from contextlib import suppress
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from rummisim._base import syntax

# Code from these is known by its name. All other code is known by what it says.
_PACKAGES = {"rummisim", "numpy", "pandas", "scipy", "numba", "matplotlib"}
_LIBRARIES = {*_PACKAGES, "pyarrow", *sys.stdlib_module_names}
# What these return follows from their arguments, or from files and generators that are watched.
_FOLLOWED = _PACKAGES | {
    *("abc", "array", "ast", "bisect", "builtins", "cmath", "collections", "contextlib", "copy"),
    *("csv", "dataclasses", "datetime", "decimal", "enum", "fractions", "functools", "glob"),
    *("gzip", "hashlib", "heapq", "io", "itertools", "json", "logging", "math", "numbers"),
    *("operator", "pathlib", "pickle", "pprint", "random", "re", "statistics", "string", "struct"),
    *("textwrap", "tomllib", "types", "typing", "unicodedata", "warnings"),
}
# The exceptions among them.
_OUTSIDE = {
    *("now", "today", "utcnow", "exists", "is_file", "is_dir", "stat", "SystemRandom"),
    *("read_parquet", "read_feather", "read_orc", "read_hdf", "read_sql", "read_clipboard"),
}
_OUTSIDE_BUILTINS = {"eval", "exec", "globals", "input", "__import__"}
_GENERATORS = {"default_rng", "RandomState", "SeedSequence", "PCG64", "Random"}
_MAX_PARTS = 200_000


class Uncacheable(Exception):
    """Why a call or its result cannot be kept."""


def digest(plain: object) -> str:
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:16]


def package_of(thing: object) -> str:
    name = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", None)
    return str(name).partition(".")[0]


def is_library(thing: object) -> bool:
    return package_of(thing) in _LIBRARIES


def is_users_function(thing: object) -> bool:
    """Go by where it was written, since a decorator copies the `__module__` of what it wraps."""
    module = thing.__globals__.get("__name__", "") if isinstance(thing, FunctionType) else "sys"
    return module.partition(".")[0] not in _LIBRARIES


def _is_installed(thing: object) -> bool:
    module = sys.modules.get(getattr(thing, "__module__", ""))
    return "-packages" + os.sep in (getattr(module, "__file__", None) or "")


def is_record(value: object) -> bool:
    return dataclasses.is_dataclass(type(value)) and package_of(type(value)) == "rummisim"


def default_of(field: dataclasses.Field[Any]) -> object:
    factory = field.default_factory
    return field.default if factory is dataclasses.MISSING else factory()


def changed_fields(record: Any) -> dict[str, Any]:
    """Leave defaults out, so that adding a field, such as a rule, keeps what was stored."""
    changed = {}
    for field in dataclasses.fields(record):
        value, default = getattr(record, field.name), default_of(field)
        if type(value) is not type(default) or value != default:
            changed[field.name] = value
    return changed


class Describer:
    """Describes values, and functions by their code and all that they read.

    `functions` lists the callables met. `reads` has each user's function, with the outside values
    that it names. `texts` holds the strings met.
    """

    def __init__(self) -> None:
        self.functions: list[object] = []
        self.reads: dict[FunctionType, dict[str, Any]] = {}
        self.texts: set[str] = set()
        self._open: list[int] = []
        self._parts = 0
        self._first_package = ""

    def refuse(self, reason: str, value: object = None) -> object:
        raise Uncacheable(reason)

    def describe(self, value: Any) -> Any:
        self._parts += 1
        if self._parts > _MAX_PARTS:
            return self.refuse("it depends on too much data")
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or isinstance(value, bool | int | float):
            return value
        if isinstance(value, str | os.PathLike):
            self.texts.add(text := os.fsdecode(value))
            return text
        if id(value) in self._open:  # such as a function that calls itself
            return {"again": self._open[::-1].index(id(value))}
        self._open.append(id(value))
        try:
            return self._whole(value)
        finally:
            self._open.pop()

    def queried(self) -> list[object]:
        """Describe the globals that pandas may look up by a name in a text, as in "a > @LIMIT"."""
        found: list[object] = []
        for function in list(self.reads):
            attributes = syntax.attributes(function.__code__)
            if not {"query", "eval"} & {*attributes}:
                continue
            if any(text.endswith("@") for text in syntax.texts(function)):
                self.refuse(f"{function.__name__} puts the name in a query together itself")
            pattern = r"\w+" if "eval" in attributes else r"(?<=@)\w+"
            names = {name for text in self.texts for name in re.findall(pattern, text)}
            for name in sorted(names & function.__globals__.keys() - {*self.reads[function]}):
                if name not in function.__code__.co_varnames:
                    self.reads[function][name] = value = function.__globals__[name]
                    found.append([name, self.describe(value)])
        return found + self.queried() if found else found

    def _each(self, values: Iterable[Any]) -> list[Any]:
        return [self.describe(value) for value in values]

    def _whole(self, value: Any) -> Any:
        kind = type(value)
        if kind is np.ndarray:
            if value.dtype == object:
                return {"array": self._each(value.tolist())}
            content = hashlib.sha256(value.tobytes()).hexdigest()
            return {"array": [str(value.dtype), list(value.shape), content]}
        if isinstance(value, ModuleType) and is_library(value):
            self._check_followed(value.__name__)
            return {"module": value.__name__}
        if callable(value):
            self.functions.append(value)
            return self._callable(value)
        if is_record(value):
            return self._record(value)
        if not is_library(kind):
            return self._instance(value)
        if isinstance(value, Mapping):
            factory = [getattr(value, "default_factory", None)] if kind is not dict else []
            return {kind.__name__: [*map(self._each, value.items()), *self._each(factory)]}
        if isinstance(value, list | tuple | range | KeysView | ValuesView | ItemsView):
            extras = [vars(value)] if getattr(value, "__dict__", None) else []  # as Tiles have
            items = self._each([*value, *extras])
            return items if kind is list else {kind.__name__: items}
        if isinstance(value, Set):
            return {"set": sorted(self._each(value), key=digest)}
        return self._incomparable(value)

    def _incomparable(self, value: object) -> object:
        kind = type(value).__name__
        return self.refuse(f"it depends on a {kind}, which cannot be compared", value)

    def _check_followed(self, module: str) -> None:
        if module.partition(".")[0].lstrip("_") not in _FOLLOWED:
            self.refuse(f"it uses {module}, which the cache cannot follow")

    def _record(self, record: Any) -> object:
        fields = changed_fields(record)
        return {type(record).__name__: {k: self.describe(v) for k, v in fields.items()}}

    def _callable(self, value: Any) -> object:
        if isinstance(value, functools.partial):
            return {"partial": self._each([value.func, value.args, value.keywords])}
        if isinstance(value, MethodType):
            return {"method": self._each([value.__func__, value.__self__])}
        if isinstance(value, FunctionType | type) and not is_library(value):
            package = package_of(value)
            self._first_package = self._first_package or package
            # Reading all of another library's code could take minutes.
            if package != self._first_package and _is_installed(value):
                version = getattr(sys.modules.get(package), "__version__", "")
                name = f"{package} {version}".strip()
                return self.refuse(f"it uses {name}, which the cache cannot follow")
        if is_users_function(value):
            return self._function(value)
        if (inner := getattr(value, "__wrapped__", None)) and is_library(type(value)):
            if hasattr(value, "registry"):  # singledispatch, whose other cases are unseen
                return self._incomparable(value)
            return self.describe(inner)  # compiled by numba, or decorated by a library
        if isinstance(value, type) and not is_library(value):
            return self._class(value)
        if not is_library(type(value)):
            return self._instance(value)
        name, owner = getattr(value, "__name__", "<"), getattr(value, "__self__", None)
        if "<" in getattr(value, "__qualname__", name):  # perhaps a constant, as scipy's `binom` is
            home = vars(sys.modules[type(value).__module__])
            named = [key for key, each in home.items() if each is value]
            return {"object": named[0]} if named else self._incomparable(value)
        if name in _OUTSIDE:
            self.refuse(f"it uses {name}, which the cache cannot follow")
        if owner is None or isinstance(owner, ModuleType):
            package = package_of(value) if getattr(value, "__module__", None) else "numpy"
            self._check_followed(package)
            return {"function": f"{package}.{name}"}
        return {"method": [name, self.describe(owner)]}

    def _function(self, function: FunctionType) -> object:
        code, namespace = function.__code__, function.__globals__
        names = syntax.operands(code, "LOAD_GLOBAL", "LOAD_NAME")
        attributes, texts = syntax.attributes(code), syntax.texts(function)
        for module in syntax.operands(code, "IMPORT_NAME"):
            if module.partition(".")[0] not in _LIBRARIES:
                self.refuse(f"{function.__name__} imports {module}; import it outside")
            self._check_followed(module)
        builtins = {*names} - namespace.keys()
        for name in sorted(_OUTSIDE & {*attributes} | _OUTSIDE_BUILTINS & builtins):
            self.refuse(f"it uses {name}, which the cache cannot follow")
        for name in sorted(_GENERATORS & syntax.called_without_arguments(code)):
            self.refuse(f"it calls {name} without a seed")
        outside = {name: namespace[name] for name in names if name in namespace}
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # not assigned yet
                outside[name] = cell.cell_contents
        self.reads.setdefault(function, outside)
        self.texts.update(texts)
        parts = attributes + texts  # a text may be the name in a `getattr`
        read = {name: self._read(value, parts) for name, value in sorted(outside.items())}
        defaults = self._each([function.__defaults__, function.__kwdefaults__, vars(function)])
        checksum = digest([syntax.meaning(code), read, defaults])
        return {"function": function.__name__, "code": checksum}

    def _read(self, value: object, parts: list[str], within: tuple[object, ...] = ()) -> object:
        """Describe a value or, of a user's module, just the parts that the code may use."""
        if not isinstance(value, ModuleType) or is_library(value):
            return self.describe(value)
        if value in within:
            return None
        used = [name for name in parts if name in vars(value)]
        if not used:
            name = value.__name__
            return self.refuse(f"it passes on the module {name}, which cannot be compared")
        return {name: self._read(vars(value)[name], parts, (*within, value)) for name in used}

    def _class(self, kind: type) -> object:
        """Leave out what Python adds to a class, which differs between its versions."""
        members = {}
        for name, member in sorted(vars(kind).items()):
            for holder in ("__func__", "fget", "func"):  # static methods, properties and the like
                member = getattr(member, holder, member) if not callable(member) else member
            if name.startswith("__"):
                if _is_written(member) and not name.startswith("__annotate"):
                    members[name] = member
            elif name != "_abc_impl" and not inspect.isdatadescriptor(member):
                members[name] = member
        fields = []
        for field in dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ():
            defaults = (field.default, field.default_factory)
            given = [each for each in defaults if each is not dataclasses.MISSING]
            fields.append([field.name, field.init, field.kw_only, *given])
        code = digest(self._each([members, fields, kind.__bases__]))
        return {"class": kind.__name__, "code": code}

    def _instance(self, value: Any) -> object:
        if isinstance(value, ModuleType | np.ndarray):
            return self._incomparable(value)
        try:
            _, *state = value.__reduce_ex__(2)
        except TypeError:
            return self._incomparable(value)
        items = [list(each) for each in state[2:] if each is not None]  # of a list's or dict's heir
        return {"instance": self._each([type(value), tuple(state[:2]), *items])}


def _is_written(method: Any) -> bool:
    return is_users_function(method) and not method.__code__.co_qualname.startswith("__create_fn__")
