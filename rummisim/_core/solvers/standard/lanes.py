"""Comparing one state with several at once, in whatever vector instructions the processor has."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from rummisim._core.compiler.vectors import pointer_to, spread

LANES = 8

_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, LANES)


def _comparison(reverse: bool) -> Callable[[NDArray[np.int64], int, int, int], int]:
    def typer(context: Any, words: Any, start: Any, word: Any, guards: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            address = pointer_to(context, builder, words, args[0], args[1], _VECTOR)
            many = builder.load(address, align=8)
            one, mask = spread(builder, args[2], LANES), spread(builder, args[3], LANES)
            low, high = (one, many) if reverse else (many, one)
            kept = builder.and_(builder.sub(builder.or_(high, mask), low), mask)
            lanes = builder.bitcast(builder.icmp_unsigned("==", kept, mask), ir.IntType(LANES))
            return builder.zext(lanes, _WORD)

        return types.int64(words, types.int64, types.int64, types.int64), emit

    return intrinsic(typer)  # type: ignore[no-any-return]


# `at_most(words, start, word, guards)` has bit i set if every field of `words[start + i]` is at
# most that of `word`, for LANES values of i. `guards` marks the free bit above each field.
at_most = _comparison(reverse=False)
at_least = _comparison(reverse=True)
