"""Results as JSON, and back. Reading makes only tables, containers and this package's records."""

import dataclasses
import math
import sys
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

import rummisim
from rummisim._base.descriptions import Uncacheable, changed_fields, default_of, is_record
from rummisim.games.families import checked_settings
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import Bot
from rummisim.tiles import Table, Tiles

_SEQUENCES = {"tuple": tuple, "set": set, "frozenset": frozenset}
_MAPPINGS: dict[str, Any] = {each.__name__: each for each in (dict, Counter, OrderedDict)}
_FACTORIES = {each.__name__: each for each in (int, float, list, set, dict, Counter)}
_PUBLIC_MODULES = ("dice", "odds", "studies")


class Encoder:
    """Turns a value into plain data. A function is stored as its place among the `functions`."""

    def __init__(self, functions: Sequence[object]) -> None:
        self._functions = functions

    def encode(self, value: Any) -> Any:
        if isinstance(value, np.number | np.bool_ | np.str_):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return {"float": repr(value)}
        if value is None or type(value) in (bool, int, float, str):
            return value
        if type(value) is list:
            return self._each(value)
        if type(value) in _SEQUENCES.values():
            return {type(value).__name__: self._each(value)}
        if type(value) in (Tiles, Table):
            return {type(value).__name__: [self._each(value), value.cards]}
        if value is pd.NA:
            return {"missing": None}
        if isinstance(value, pd.Interval):
            return {"interval": self._each([value.left, value.right, value.closed])}
        if isinstance(value, pd.DataFrame):
            columns = [self._column(column) for _, column in value.items()]
            axes = [self._index(value.index), self._index(value.columns)]
            return {"frame": [*axes, columns, self.encode(value.attrs)]}
        if isinstance(value, pd.Series):
            index, name = self._index(value.index), self.encode(value.name)
            return {"series": [index, self._column(value), name]}
        if isinstance(value, np.ndarray) and value.dtype.kind in "biufU":
            items = self._each(value.ravel().tolist())
            return {"array": [value.dtype.str, list(value.shape), items]}
        if isinstance(value, Settings):  # as `simulate` takes them, whatever their fields may be
            parts = [value.rules, list(value.players), value.seed, value.rotate, value.deal]
            return {"settings": self._each(parts)}
        if type(value) is Bot:
            return {"bot": self._each([value.name, value.function])}
        if is_record(value):
            fields = {name: self.encode(each) for name, each in changed_fields(value).items()}
            return {"record": [type(value).__name__, fields]}
        if type(value) in _MAPPINGS.values():
            return {type(value).__name__: [self._each(item) for item in value.items()]}
        if type(value) is defaultdict and value.default_factory in _FACTORIES.values():
            factory = getattr(value.default_factory, "__name__", "")
            return {"defaultdict": [factory, self.encode(dict(value))]}
        for place, function in enumerate(self._functions):
            if value is function:
                return {"function": place}
        raise Uncacheable(f"its result holds a {type(value).__name__}, which cannot be stored")

    def _each(self, values: Any) -> list[Any]:
        return [self.encode(value) for value in values]

    def _column(self, column: pd.Series | pd.Index) -> list[Any]:
        kind = column.dtype
        if isinstance(kind, pd.CategoricalDtype):
            labels = self._column(kind.categories)
            return ["category", column.array.codes.tolist(), labels, bool(kind.ordered)]
        return [str(kind), self._each(column.tolist())]

    def _index(self, index: pd.Index) -> list[Any]:
        names = self._each(index.names)
        if isinstance(index, pd.RangeIndex):
            return [names, {"range": [index.start, index.stop, index.step]}]
        return [names, [self._column(index.get_level_values(n)) for n in range(index.nlevels)]]


class Decoder:
    """Undoes `Encoder`. What it cannot read raises some ordinary exception."""

    def __init__(self, functions: Sequence[object]) -> None:
        self._functions = functions

    def decode(self, plain: Any) -> Any:
        if isinstance(plain, list):
            return [self.decode(each) for each in plain]
        if not isinstance(plain, dict):
            return plain
        ((kind, parts),) = plain.items()
        match kind:
            case "float":
                return float(parts)
            case "missing":
                return pd.NA
            case "function":
                return self._functions[parts]
            case "dict" | "Counter" | "OrderedDict":
                return _MAPPINGS[kind](dict(self.decode(parts)))
            case "defaultdict":
                return defaultdict(_FACTORIES[parts[0]], self.decode(parts[1]))
            case "settings":
                names = ("rules", "strategies", "seed", "rotate", "deal")
                return checked_settings(**dict(zip(names, self.decode(parts), strict=True)))
            case "bot":
                return Bot(*self.decode(parts))
            case "interval":
                return pd.Interval(*self.decode(parts))
            case "Tiles" | "Table":
                return (Tiles if kind == "Tiles" else Table)(self.decode(parts[0]), cards=parts[1])
            case "array":
                return np.array(self.decode(parts[2]), parts[0]).reshape(parts[1])
            case "series":
                column = self._column(*parts[1]).rename(self.decode(parts[2]))
                return column.set_axis(self._index(*parts[0]))
            case "frame":
                return self._frame(*parts)
            case "record":
                return self._record(*parts)
        return _SEQUENCES[kind](self.decode(parts))

    def _frame(self, index: Any, labels: Any, columns: Any, attrs: Any) -> pd.DataFrame:
        rows = self._index(*index)
        made = {place: self._column(*column) for place, column in enumerate(columns)}
        frame = pd.DataFrame(made, index=range(len(rows)))
        frame.index, frame.columns, frame.attrs = rows, self._index(*labels), self.decode(attrs)
        return frame

    def _column(
        self, kind: str, values: Any, labels: Any = None, ordered: bool = False
    ) -> pd.Series:
        if kind == "category":
            return pd.Series(pd.Categorical.from_codes(values, self._column(*labels), ordered))
        column = pd.Series(self.decode(values), dtype=object)
        # Text is "str" from pandas 3, and plain objects before.
        return column.infer_objects() if kind == "str" else column.astype(kind)

    def _index(self, names: Any, levels: Any) -> pd.Index:
        names = self.decode(names)
        if isinstance(levels, dict):
            return pd.RangeIndex(*levels["range"], name=names[0])
        columns = [self._column(*level) for level in levels]
        if len(columns) > 1:
            return pd.MultiIndex.from_arrays(columns, names=names)
        return pd.Index(columns[0], name=names[0], dtype=columns[0].dtype, tupleize_cols=False)

    def _record(self, name: str, stored: Mapping[str, Any]) -> object:
        kind = _record_called(name, stored)
        fields = {field.name: field for field in dataclasses.fields(kind)}
        values = {name: default_of(field) for name, field in fields.items()}
        values |= {name: self.decode(each) for name, each in stored.items()}
        if len(values) > len(fields) or any(v is dataclasses.MISSING for v in values.values()):
            raise ValueError(f"{name} has other fields than were stored")
        record = object.__new__(kind)
        for field_name, value in values.items():
            object.__setattr__(record, field_name, value)
        return record


def _record_called(name: str, stored: Mapping[str, Any]) -> Any:
    """Find a record by its name and fields alone, which stay when files move."""
    if name in dir(rummisim):
        return getattr(rummisim, name)
    for module in _PUBLIC_MODULES:
        getattr(rummisim, module)  # which loads the records that it returns
    ours = [each for key, each in list(sys.modules.items()) if key.startswith("rummisim.")]
    found = {kind for each in ours if isinstance(kind := vars(each).get(name), type)}
    fitting = [
        kind
        for kind in found
        if kind.__module__.startswith("rummisim.")
        and dataclasses.is_dataclass(kind)
        and stored.keys() <= {field.name for field in dataclasses.fields(kind)}
    ]
    if len(fitting) != 1:
        raise ValueError(f"{name} is not a public record of rummisim")
    return fitting[0]
