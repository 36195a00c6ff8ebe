"""numba types for a tile and for a read-only row of tiles or numbers, to act as they do in Python.

Each wraps a plain value that a bot has no way to reach, and so none to corrupt.
Overloads pass `strict=False`, or numba would compare their annotations as well as their arguments.
"""

# numba's extension API has no annotations.
# mypy: disable-error-code="attr-defined, misc, name-defined, untyped-decorator"

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numba.core import cgutils, types
from numba.core.imputils import RefType, impl_ret_borrowed, iternext_impl, lower_constant
from numba.extending import (
    box,
    intrinsic,
    lower_builtin,
    models,
    overload,
    overload_attribute,
    overload_method,
    register_jitable,
    register_model,
    typeof_impl,
)

from rummisim._core.rules import MAX_COLORS, MAX_VALUES
from rummisim._core.tiles import CODES, ROW, Bag

_KINDS = "JDCMF"  # of joker, by code
_ITEMS = types.int64[::1]
_Kind = TypeVar("_Kind")


class Wrapper(types.Type):
    """A type that is stored as `inner`, but has none of its operations."""

    def __init__(self, name: str, inner: Any) -> None:
        self.inner = inner
        super().__init__(name)


class _WrapperModel(models.StructModel):
    def __init__(self, manager: Any, wrapper: Wrapper) -> None:
        # A record is passed by pointer, but numba would copy all of it into a structure.
        inner = types.voidptr if isinstance(wrapper.inner, types.Record) else wrapper.inner
        super().__init__(manager, wrapper, [("inner", inner)])


def stored_as_inner(wrapper: type[_Kind]) -> type[_Kind]:
    register_model(wrapper)(_WrapperModel)
    return wrapper


def wrapping(wrapper: Wrapper) -> Any:
    """Return the compiled function that makes a `wrapper` of its inner value."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        wrapped = cgutils.create_struct_proxy(wrapper)(context, builder)
        wrapped.inner = builder.bitcast(args[0], wrapped.inner.type)
        return impl_ret_borrowed(context, builder, wrapper, wrapped._getvalue())

    return intrinsic(lambda context, inner: (wrapper(wrapper.inner), emit))


@intrinsic
def unwrap(context: Any, wrapper: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        stored = builder.extract_value(args[0], 0)
        inner = builder.bitcast(stored, context.get_value_type(wrapper.inner))
        return impl_ret_borrowed(context, builder, wrapper.inner, inner)

    return wrapper.inner(wrapper), emit


def attribute(owner: type[Wrapper], name: str, getter: Callable[[Any], Any]) -> None:
    """Give a type a read-only attribute, computed from its inner value when it is read."""
    compiled = register_jitable(getter)
    overload_attribute(owner, name)(lambda wrapper: lambda wrapper: compiled(unwrap(wrapper)))


def printed_as(kind: type[Wrapper], convert: Callable[[str, Any], object]) -> None:
    """Let a bot print a type, as `convert(type name, inner value)` does in Python."""

    @box(kind)
    def _(wrapper: Any, value: Any, boxer: Any) -> Any:
        python = boxer.pyapi
        function = python.unserialize(python.serialize_object(partial(convert, wrapper.name)))
        inner = boxer.box(wrapper.inner, boxer.builder.extract_value(value, 0))
        converted = python.call_function_objargs(function, [inner])
        python.decref(function)
        python.decref(inner)
        return converted


# Tiles


@stored_as_inner
class TileType(Wrapper, types.Hashable):
    pass


TILE = TileType("Tile", types.int64)
as_tile = wrapping(TILE)

attribute(TileType, "color", lambda code: code % ROW if code >= ROW else 0)
attribute(TileType, "number", lambda code: code // ROW)
attribute(TileType, "is_joker", lambda code: code < ROW)
attribute(TileType, "kind", lambda code: _KINDS[code] if code < ROW else "")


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


@overload_method(TileType, "__hash__", strict=False)
def _hash_tile(tile: Any) -> Any:
    return lambda tile: unwrap(tile)


def accept_tile_class(tile_class: type) -> None:
    """Let compiled code call the Python class of tiles, and use its instances as constants."""
    typeof_impl.register(tile_class)(lambda tile, context: TILE)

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


@stored_as_inner
class RowType(Wrapper, types.IterableType):
    """A sequence of `dtype`, each held as a whole number. Unlike an array, it checks indices."""

    def __init__(self, name: str, dtype: Any, item_of: Callable[[int], Any]) -> None:
        self.dtype = dtype
        self.item_of = register_jitable(item_of)
        super().__init__(name, _ITEMS)

    @property
    def iterator_type(self) -> Any:
        return _RowIterator(self)


class _RowIterator(types.SimpleIteratorType):
    def __init__(self, row: RowType) -> None:
        self.row = row
        super().__init__(f"iter({row})", row.dtype)


@register_model(_RowIterator)
class _RowIteratorModel(models.StructModel):
    def __init__(self, manager: Any, iterator: _RowIterator) -> None:
        members = [("row", iterator.row), ("index", types.EphemeralPointer(types.intp))]
        super().__init__(manager, iterator, members)


TILES = RowType("Tiles", TILE, lambda code: as_tile(code))
NUMBERS = RowType("Numbers", types.int64, lambda number: number)
FLAGS = RowType("Flags", types.boolean, lambda number: number != 0)
as_tiles, as_numbers, as_flags = map(wrapping, (TILES, NUMBERS, FLAGS))


@lower_builtin("getiter", RowType)
def _iterate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    iterator.row = args[0]
    iterator.index = cgutils.alloca_once_value(builder, context.get_constant(types.intp, 0))
    return impl_ret_borrowed(context, builder, signature.return_type, iterator._getvalue())


@lower_builtin("iternext", _RowIterator)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    row = signature.args[0].row
    iterator = context.make_helper(builder, signature.args[0], args[0])
    items = context.make_array(_ITEMS)(context, builder, builder.extract_value(iterator.row, 0))
    index = builder.load(iterator.index)
    has_more = builder.icmp_signed("<", index, items.nitems)
    result.set_valid(has_more)
    with builder.if_then(has_more):
        number = builder.load(builder.gep(items.data, [index]))
        item_of = row.item_of
        result.yield_(
            context.compile_internal(
                builder, lambda number: item_of(number), row.dtype(types.int64), [number]
            )
        )
        builder.store(cgutils.increment_index(builder, index), iterator.index)


@overload(len, strict=False)
def _length(row: Any) -> Any:
    return (lambda row: len(unwrap(row))) if isinstance(row, RowType) else None


@overload(bool, strict=False)
def _has_items(row: Any) -> Any:
    return (lambda row: len(row) > 0) if isinstance(row, RowType) else None


@overload(sum, strict=False)
def _total(row: Any) -> Any:
    return (lambda row: sum(unwrap(row))) if row in (NUMBERS, FLAGS) else None


@overload(operator.getitem, strict=False)
def _item(row: Any, index: Any) -> Any:
    if not isinstance(row, RowType):
        return None
    item_of, as_row = row.item_of, wrapping(row)

    def checked_item(row: Any, index: Any) -> Any:
        if not -len(row) <= index < len(row):
            raise IndexError("index out of range")
        return item_of(unwrap(row)[index])

    if isinstance(index, types.SliceType):
        return lambda row, index: as_row(unwrap(row)[index].copy())
    return checked_item if isinstance(index, types.Integer) else None


@overload_method(RowType, "count", strict=False)
def _count(row: Any, item: Any) -> Any:
    def count(row: Any, item: Any) -> int:
        total = 0
        for each in row:
            total += each == item
        return total

    return count


@overload(operator.contains, strict=False)
def _contains(row: Any, item: Any) -> Any:
    return (lambda row, item: row.count(item) > 0) if isinstance(row, RowType) else None


@register_jitable
def tiles_in(bag: Bag) -> Any:
    """Return a bag's tiles in sorted order."""
    total = 0
    for code in range(CODES):
        total += bag[code]
    codes = np.empty(total, np.int64)
    place = 0
    for color in range(MAX_COLORS):
        for code in range(ROW + color, ROW * (MAX_VALUES + 1), ROW):
            for _ in range(bag[code]):
                codes[place] = code
                place += 1
    for code in range(ROW):
        for _ in range(bag[code]):
            codes[place] = code
            place += 1
    return as_tiles(codes)
