"""Declaring a record, and copying one whole."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic

from rummisim._core.compiler.jit import Record


def struct(*first: tuple[Any, ...], **fields: Any) -> np.dtype[Any]:
    """Return a record type, aligned as in C. A field that is an array is `(type, shape)`."""
    return np.dtype([*first, *fields.items()], align=True)


def _copy_record(context: Any, target: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.raw_memmove(builder, *args, context.get_constant(types.intp, target.size), 1)
        return context.get_dummy_value()

    return (types.none(target, source), emit) if target == source else None


# numba's own assignment emits a load for every byte.
copy_record: Callable[[Record, Record], None] = intrinsic(_copy_record)
