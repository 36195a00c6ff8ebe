"""Copying a whole record, for which numba's own assignment emits a load for every byte."""

from collections.abc import Callable
from typing import Any

from numba.core import cgutils, types
from numba.extending import intrinsic

from rummisim._core.compiler.jit import Record


def _copy_record(context: Any, target: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.raw_memmove(builder, *args, context.get_constant(types.intp, target.size), 1)
        return context.get_dummy_value()

    return (types.none(target, source), emit) if target == source else None


copy_record: Callable[[Record, Record], None] = intrinsic(_copy_record)
