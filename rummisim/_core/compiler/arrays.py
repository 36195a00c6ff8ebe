"""Operations on whole arrays, which numba would do by allocating or a word at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic
from numpy.typing import NDArray

_LANE, _WORD = ir.IntType(32), ir.IntType(64)


def spread(builder: Any, scalar: Any, width: int) -> Any:
    """Emit a vector with the same value in every lane."""
    one = builder.insert_element(ir.VectorType(scalar.type, width)(None), scalar, _LANE(0))
    return builder.shuffle_vector(one, one, ir.VectorType(_LANE, width)(None))


def pointer_to(context: Any, builder: Any, kind: Any, array: Any, start: Any, lanes: Any) -> Any:
    """Emit the address of the `lanes` that begin at `array[start]`."""
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [start])
    return builder.bitcast(first, lanes.as_pointer())


def _copy_rows(context: Any, target: Any, source: Any, count: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        to = context.make_array(target)(context, builder, args[0])
        start = context.make_array(source)(context, builder, args[1])
        size = builder.mul(args[2], builder.extract_value(to.strides, 0))
        cgutils.raw_memmove(builder, to.data, start.data, size, 1)

    is_alike = target.dtype == source.dtype and target.layout == source.layout == "C"
    return (types.none(target, source, types.int64), emit) if is_alike else None


# `target[:count] = source[:count]` for contiguous arrays.
copy_rows: Callable[[NDArray[Any], NDArray[Any], int], None] = intrinsic(_copy_rows)


def _word_at(context: Any, row: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(pointer_to(context, builder, row, args[0], args[1], _WORD), align=1)

    return types.int64(row, types.int64), emit


# The eight bytes from `row[start]` on, with the first lowest.
word_at: Callable[[NDArray[np.int8], int], int] = intrinsic(_word_at)


def block_copier(rows: int) -> Callable[[NDArray[Any], int, NDArray[Any], int], None]:
    """Make `f(target, to, source, start)`, which copies so many rows between records' fields."""

    def typer(context: Any, target: Any, to: Any, source: Any, start: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            per_row = target.nitems // target.shape[0]
            block = ir.VectorType(context.get_data_type(target.dtype), rows * per_row)
            ours, theirs = (
                pointer_to(context, builder, target, array, builder.mul(row, _WORD(per_row)), block)
                for array, row in (args[:2], args[2:])
            )
            builder.store(builder.load(theirs, align=1), ours, align=1)

        is_field = isinstance(target, types.NestedArray) and target == source
        return (types.none(target, types.int64, source, types.int64), emit) if is_field else None

    return intrinsic(typer)  # type: ignore[no-any-return]


def weighted_sum(weights: list[int]) -> Callable[[NDArray[np.int8]], int]:
    """Make `f(counts)`, for a contiguous byte for each weight. The sum must fit in 16 bits."""
    short = ir.IntType(16)
    narrow, wide = ir.VectorType(ir.IntType(8), len(weights)), ir.VectorType(short, len(weights))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = pointer_to(context, builder, signature.args[0], args[0], _WORD(0), narrow)
        counts = builder.load(address, align=1)
        kind, name = ir.FunctionType(short, [wide]), f"llvm.vector.reduce.add.v{len(weights)}i16"
        add_up = cgutils.get_or_insert_function(builder.module, kind, name)
        total = builder.call(add_up, [builder.mul(builder.sext(counts, wide), wide(weights))])
        return builder.sext(total, _WORD)

    def typer(context: Any, counts: Any) -> Any:
        return (types.int64(counts), emit) if counts.dtype == types.int8 else None

    return intrinsic(typer)  # type: ignore[no-any-return]


def counts_over(places: list[int], length: int) -> Callable[[NDArray[np.int8], int], int]:
    """Make `f(counts, limit)`, whose bit i says that `counts[places[i]] > limit`.

    `counts` must be contiguous, and have `length` bytes.
    """
    whole, byte = ir.VectorType(ir.IntType(8), length), ir.IntType(8)

    def typer(context: Any, counts: Any, limit: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            address = pointer_to(context, builder, counts, args[0], _WORD(0), whole)
            loaded = builder.load(address, align=1)
            order = ir.VectorType(_LANE, len(places))(places)
            limits = spread(builder, builder.trunc(args[1], byte), len(places))
            over = builder.icmp_signed(">", builder.shuffle_vector(loaded, loaded, order), limits)
            return builder.zext(builder.bitcast(over, ir.IntType(len(places))), _WORD)

        return types.int64(counts, types.int64), emit

    return intrinsic(typer)  # type: ignore[no-any-return]


def _dense_layer(context: Any, sums: Any, weights: Any, values: Any) -> Any:
    if not (isinstance(sums, types.NestedArray) and isinstance(values, types.NestedArray)):
        return None
    inputs, outputs, align = values.nitems, sums.nitems, sums.dtype.bitwidth // 8

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def address(argument: int, start: Any, kind: Any) -> Any:
            array = signature.args[argument], args[argument]
            return pointer_to(context, builder, *array, start, kind)

        row = ir.VectorType(context.get_value_type(sums.dtype), outputs)
        biases = builder.load(address(1, _WORD(0), row), align=align)
        totals = cgutils.alloca_once_value(builder, biases)
        with cgutils.for_range(builder, _WORD(inputs)) as loop:
            start = builder.mul(builder.add(loop.index, _WORD(1)), _WORD(outputs))
            value = spread(builder, builder.load(address(2, loop.index, row.element)), outputs)
            terms = builder.fmul(value, builder.load(address(1, start, row), align=align))
            builder.store(builder.fadd(builder.load(totals), terms), totals)
        builder.store(builder.load(totals), address(0, _WORD(0), row), align=align)

    is_alike = sums.dtype == weights.dtype == values.dtype
    return (types.none(sums, weights, values), emit) if is_alike else None


# `dense_layer(sums, weights, values)` is one layer of a network, with its sums held in registers.
# The weights are a row of biases and then a row for each value. The sums and values are fields of a
# record, whose sizes the compiler knows. The terms are rounded and added in order, so every
# processor gets the very same sums.
dense_layer: Callable[[NDArray[Any], NDArray[Any], NDArray[Any]], None] = intrinsic(_dense_layer)
