"""Reaching a record by way of its row, or of its address."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core import types
from numba.extending import intrinsic

from rummisim._core.compiler.jit import Record


def _record_of(context: Any, given: Any) -> Any:
    if isinstance(given, types.Record):
        return given(given), lambda _, __, ___, args: args[0]

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(given)(context, builder, args[0]).data
        return builder.bitcast(data, context.get_value_type(given.dtype))

    return given.dtype(given), emit


# Returns a record as it is, or the first of an array. Python passes an array of one at once, but
# a bare record only after numpy has described its every field, which can take 50 microseconds.
record_of: Callable[[Any], Record] = intrinsic(_record_of)


def record_at(dtype: np.dtype[Any]) -> Any:
    """Make `f(address)`, which returns the record of this type that lies there."""
    record = numba.from_dtype(dtype)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(record))

    return intrinsic(lambda context, address: (record(types.intp), emit))
