"""numba types for a tile and for a read-only row of tiles or numbers, to act as they do in Python.

Each wraps a plain value that a bot has no way to reach, and so none to corrupt.
Overloads pass `strict=False`, or numba would compare their annotations as well as their arguments.
"""

import operator
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import numpy as np
from numba import extending
from numba.core import cgutils, types
from numba.core.imputils import impl_ret_borrowed, lower_constant
from numba.extending import intrinsic, overload, overload_method, register_jitable

from rummisim._core.rules import MAX_COLORS, MAX_VALUES
from rummisim._core.tiles import ROW, Bag, size

_KINDS = "JDCMF"  # of joker, by code
_NUMBERED = np.add.outer(range(MAX_COLORS), ROW * np.arange(1, MAX_VALUES + 1))
_IN_ORDER = np.append(_NUMBERED, range(ROW))  # the codes of tiles as they sort, jokers last


class _WrapperModel(extending.models.StructModel):
    def __init__(self, manager: Any, wrapper: Any) -> None:
        # A record is passed by pointer, but numba would copy all of it into a structure.
        inner = types.voidptr if isinstance(wrapper.inner, types.Record) else wrapper.inner
        super().__init__(manager, wrapper, [("inner", inner)])


class Wrapper(types.Type):
    """A type that is stored as `inner`, but has none of its operations."""

    def __init__(self, name: str, inner: Any) -> None:
        self.inner = inner
        super().__init__(name)

    def __init_subclass__(cls) -> None:
        extending.register_model(cls)(_WrapperModel)


def _recast(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Emit an argument as the return type, which must be stored in the same way."""
    kind, slot = signature.return_type, cgutils.alloca_once_value(builder, args[0])
    value = builder.load(builder.bitcast(slot, context.get_value_type(kind).as_pointer()))
    return impl_ret_borrowed(context, builder, kind, value)


def wrapping(wrapper: Wrapper) -> Any:
    """Return the compiled function that makes a `wrapper` of its inner value."""
    return intrinsic(lambda context, inner: (wrapper(wrapper.inner), _recast))


unwrap = intrinsic(lambda context, wrapper: (wrapper.inner(wrapper), _recast))
# Returns an optional value that is known not to be None, typed accordingly.
present = intrinsic(lambda context, optional: (optional.type(optional.type), _recast))


def attribute(owner: type[Wrapper], name: str, getter: Callable[[Any], Any]) -> None:
    """Give a type a read-only attribute, computed from its inner value when it is read."""
    compiled = register_jitable(getter)
    declare = extending.overload_attribute(owner, name)
    declare(lambda wrapper: lambda wrapper: compiled(unwrap(wrapper)))


def method(owner: type[Wrapper], name: str, body: Callable[..., Any]) -> None:
    """Give a type a method that is the same for all types of argument."""
    overload_method(owner, name, strict=False)(wraps(body)(lambda *args, **keywords: body))


def operation(owner: type[Wrapper], function: Callable[..., Any], body: Callable[..., Any]) -> None:
    """Say what a function such as `len` does when its first argument is of a type."""
    overload(function, strict=False)(lambda one, *rest: body if isinstance(one, owner) else None)


def printed_as(kind: type[Wrapper], convert: Callable[[str, Any], object]) -> None:
    """Let a bot print a type, as `convert(type name, inner value)` does in Python."""

    @extending.box(kind)
    def _(wrapper: Any, value: Any, boxer: Any) -> Any:
        python = boxer.pyapi
        function = python.unserialize(python.serialize_object(partial(convert, wrapper.name)))
        inner = boxer.box(wrapper.inner, boxer.builder.extract_value(value, 0))
        converted = python.call_function_objargs(function, [inner])
        python.decref(function)
        python.decref(inner)
        return converted


# Tiles


class TileType(Wrapper, types.Hashable):
    pass


TILE = TileType("Tile", types.int64)
as_tile = wrapping(TILE)

attribute(TileType, "color", lambda code: code % ROW if code >= ROW else 0)
attribute(TileType, "number", lambda code: code // ROW)
attribute(TileType, "is_joker", lambda code: code < ROW)
attribute(TileType, "kind", lambda code: _KINDS[code] if code < ROW else "")
method(TileType, "__hash__", lambda tile: unwrap(tile))


@register_jitable
def _sort_key(tile: Any) -> Any:
    return tile.is_joker, unwrap(tile) % ROW, tile.number


def _compare_tiles(compare: Callable[[Any, Any], Any]) -> None:
    @overload(compare, strict=False)
    def _(one: Any, other: Any) -> Any:
        if one == other == TILE:
            return lambda one, other: compare(_sort_key(one), _sort_key(other))
        return None


for _comparison in (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge):
    _compare_tiles(_comparison)


def accept_tile_class(tile_class: type) -> None:
    """Let compiled code call the Python class of tiles, and use its instances as constants."""
    extending.typeof_impl.register(tile_class)(lambda tile, context: TILE)

    @lower_constant(TileType)
    def _(context: Any, builder: Any, kind: Any, tile: Any) -> Any:
        column = _KINDS.index(tile.kind) if tile.is_joker else tile.color
        code = context.get_constant(types.int64, ROW * tile.number + column)
        return cgutils.pack_struct(builder, [code])

    @overload(tile_class, strict=False)
    def _(color: Any, number: Any) -> Any:
        def make(color: Any, number: Any) -> Any:
            is_joker = color == 0 and number == 0
            if not (is_joker or (0 <= color < MAX_COLORS and 1 <= number <= MAX_VALUES)):
                raise ValueError("there is no tile of that color and number")
            return as_tile(ROW * number + color)

        whole = isinstance(color, types.Integer) and isinstance(number, types.Integer)
        return make if whole else None


# Rows


class RowType(Wrapper, types.IterableType):
    """A sequence of `dtype`, held as an array of `stored`. Unlike an array, it checks indices."""

    def __init__(self, name: str, dtype: Any, stored: Any) -> None:
        self.dtype, self.items = dtype, types.Array(dtype, 1, "C")
        super().__init__(name, stored[::1])

    @property
    def iterator_type(self) -> Any:
        return self.items.iterator_type


TILES = RowType("Tiles", TILE, types.int64)
NUMBERS = RowType("Numbers", types.int64, types.int64)
FLAGS = RowType("Flags", types.boolean, types.boolean)
as_tiles, as_numbers, as_flags = map(wrapping, (TILES, NUMBERS, FLAGS))
_items = intrinsic(lambda context, row: (row.items(row), _recast))


@extending.lower_builtin("getiter", RowType)
def _iterate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (row,) = signature.args
    items = _recast(context, builder, row.items(row), args)
    iterator = context.get_function("getiter", row.iterator_type(row.items))(builder, [items])
    context.nrt.decref(builder, row.items, items)  # the iterator has a reference of its own
    return iterator


@overload(sum, strict=False)
def _total(row: Any) -> Any:
    return (lambda row: sum(unwrap(row))) if row in (NUMBERS, FLAGS) else None


@overload(operator.getitem, strict=False)
def _item(row: Any, index: Any) -> Any:
    if not isinstance(row, RowType):
        return None
    as_row = wrapping(row)

    def checked_item(row: Any, index: Any) -> Any:
        if not -len(row) <= index < len(row):
            raise IndexError("index out of range")
        return _items(row)[index]

    if isinstance(index, types.SliceType):
        return lambda row, index: as_row(unwrap(row)[index].copy())
    return checked_item if isinstance(index, types.Integer) else None


def _count(row: Any, item: Any) -> int:
    total = 0
    for each in row:
        total += each == item
    return total


method(RowType, "count", _count)
operation(RowType, operator.contains, lambda row, item: row.count(item) > 0)
operation(RowType, len, lambda row: len(unwrap(row)))
operation(RowType, bool, lambda row: len(row) > 0)


@register_jitable
def tiles_in(bag: Bag) -> Any:
    """Return a bag's tiles in sorted order."""
    codes, place = np.empty(size(bag), np.int64), 0
    for code in _IN_ORDER:
        for _ in range(bag[code]):
            codes[place] = code
            place += 1
    return as_tiles(codes)
