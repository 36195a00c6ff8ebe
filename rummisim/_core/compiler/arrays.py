"""Operations on whole arrays, which numba would do by allocating or a word at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic
from numpy.typing import NDArray


def _copy_rows(context: Any, target: Any, source: Any, count: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        to = context.make_array(target)(context, builder, args[0])
        start = context.make_array(source)(context, builder, args[1])
        size = builder.mul(args[2], builder.extract_value(to.strides, 0))
        cgutils.raw_memmove(builder, to.data, start.data, size, 1)
        return context.get_dummy_value()

    is_alike = target.dtype == source.dtype and target.layout == source.layout == "C"
    return (types.none(target, source, types.int64), emit) if is_alike else None


# `target[:count] = source[:count]` for contiguous arrays.
copy_rows: Callable[[NDArray[Any], NDArray[Any], int], None] = intrinsic(_copy_rows)


def weighted_sum(weights: list[int]) -> Callable[[NDArray[np.int8]], int]:
    """Make `f(counts)`, for a contiguous byte for each weight. The sum must fit in 16 bits."""
    short = ir.IntType(16)
    narrow, wide = ir.VectorType(ir.IntType(8), len(weights)), ir.VectorType(short, len(weights))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        counts = builder.load(builder.bitcast(data, narrow.as_pointer()), align=1)
        kind, name = ir.FunctionType(short, [wide]), f"llvm.vector.reduce.add.v{len(weights)}i16"
        add_up = cgutils.get_or_insert_function(builder.module, kind, name)
        total = builder.call(add_up, [builder.mul(builder.sext(counts, wide), wide(weights))])
        return builder.sext(total, ir.IntType(64))

    def typer(context: Any, counts: Any) -> Any:
        return (types.int64(counts), emit) if counts.dtype == types.int8 else None

    return intrinsic(typer)  # type: ignore[no-any-return]
