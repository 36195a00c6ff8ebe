"""One layer of a network, with its sums held in registers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from rummisim._core.compiler.arrays import pointer_to, spread

Reals = NDArray[np.float64]

_WORD = ir.IntType(64)


def dense_layer(inputs: int, outputs: int) -> Callable[[Reals, Reals, Reals], None]:
    """Make `f(sums, weights, values)`, for a row of biases and then a row for each input.

    The terms are rounded and added in order, so every processor gets the very same sums.
    """
    row = ir.VectorType(ir.DoubleType(), outputs)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def address(argument: int, start: Any, kind: Any) -> Any:
            array = signature.args[argument], args[argument]
            return pointer_to(context, builder, *array, start, kind)

        sums = cgutils.alloca_once_value(builder, builder.load(address(1, _WORD(0), row), align=8))
        with cgutils.for_range(builder, _WORD(inputs)) as loop:
            start = builder.mul(builder.add(loop.index, _WORD(1)), _WORD(outputs))
            value = spread(builder, builder.load(address(2, loop.index, row.element)), outputs)
            terms = builder.fmul(value, builder.load(address(1, start, row), align=8))
            builder.store(builder.fadd(builder.load(sums), terms), sums)
        builder.store(builder.load(sums), address(0, _WORD(0), row), align=8)
        return context.get_dummy_value()

    def typer(context: Any, sums: Any, weights: Any, values: Any) -> Any:
        return types.none(sums, weights, values), emit

    return intrinsic(typer)  # type: ignore[no-any-return]
