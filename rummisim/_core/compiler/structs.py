"""Records: declaring one, copying it whole, and reaching it by its row or its address."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic

from rummisim._core.compiler.jit import Record

_CACHE_LINE = 64  # bytes


def struct(*first: tuple[Any, ...], **fields: Any) -> np.dtype[Any]:
    """Return a record type, in which a field that is an array is `(type, shape)`.

    Large fields begin on cache lines, since a vector that lies across two is slow to reach.
    """
    plain, placed, end, widest = np.dtype([*first, *fields.items()], align=True), {}, 0, 1
    for name in plain.names or ():
        kind = plain[name]
        step = _CACHE_LINE if kind.itemsize >= 2 * _CACHE_LINE else kind.alignment
        placed[name] = start = end + -end % step
        end, widest = start + kind.itemsize, max(widest, step)
    layout: Any = {"names": [*placed], "formats": [plain[name] for name in placed]}
    layout |= {"offsets": [*placed.values()], "itemsize": end + -end % widest}
    return np.dtype(layout, align=True)  # type: ignore[no-any-return]


def _copy_record(context: Any, target: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.raw_memmove(builder, *args, context.get_constant(types.intp, target.size), 1)

    return (types.none(target, source), emit) if target == source else None


# numba's own assignment emits a load for every byte.
copy_record: Callable[[Record, Record], None] = intrinsic(_copy_record)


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
