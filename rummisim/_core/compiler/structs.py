"""Declaring a record, and copying one whole."""

from collections.abc import Callable
from typing import Any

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
        return context.get_dummy_value()

    return (types.none(target, source), emit) if target == source else None


# numba's own assignment emits a load for every byte.
copy_record: Callable[[Record, Record], None] = intrinsic(_copy_record)
