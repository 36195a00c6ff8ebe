"""One layer of a network, with its sums held in registers."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from rummisim._core.compiler.arrays import pointer_to, spread

_WORD = ir.IntType(64)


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
        return context.get_dummy_value()

    is_alike = sums.dtype == weights.dtype == values.dtype
    return (types.none(sums, weights, values), emit) if is_alike else None


# `dense_layer(sums, weights, values)`, for a row of biases and then a row for each value. The sums
# and values are fields of a record, whose sizes the compiler knows. The terms are rounded and added
# in order, so every processor gets the very same sums.
dense_layer: Callable[[NDArray[Any], NDArray[Any], NDArray[Any]], None] = intrinsic(_dense_layer)
