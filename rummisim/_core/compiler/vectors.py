"""Sixteen 32-bit integers that kernels treat as one, in whatever instructions the processor has.

The usual operators work lane by lane, with a plain integer standing for itself in every lane. A
comparison gives -1 in the lanes where it holds and 0 elsewhere.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from rummisim._core.compiler.arrays import copy_rows as copy_rows

WIDTH = 16
Vector = Any

_LANE, _WORD = ir.IntType(32), ir.IntType(64)
_LANES = ir.VectorType(_LANE, WIDTH)


class _VectorType(types.Type):
    pass


_VECTOR = _VectorType("vector")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _LANES))


def spread(builder: Any, scalar: Any, width: int) -> Any:
    """Emit a vector with the same value in every lane."""
    one = builder.insert_element(ir.VectorType(scalar.type, width)(None), scalar, _LANE(0))
    return builder.shuffle_vector(one, one, ir.VectorType(_LANE, width)(None))


def pointer_to(context: Any, builder: Any, kind: Any, array: Any, start: Any, lanes: Any) -> Any:
    """Emit the address of the `lanes` that begin at `array[start]`."""
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [start])
    return builder.bitcast(first, lanes.as_pointer())


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _VECTOR:
        return value
    return spread(builder, context.cast(builder, value, kind, types.int32), WIDTH)


def _define(operation: Callable[..., Any], emit: Callable[[Any, Any, Any], Any]) -> None:
    def typer(left: Any, right: Any) -> Any:
        return _VECTOR if _VECTOR in (left, right) else None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        operands = zip(args, signature.args, strict=True)
        return emit(builder, *(_as_lanes(context, builder, *operand) for operand in operands))

    type_callable(operation)(lambda context: typer)
    for kinds in ((_VECTOR, _VECTOR), (_VECTOR, types.Integer), (types.Integer, _VECTOR)):
        lower_builtin(operation, *kinds)(lower)


def _comparison(sign: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, left, right: builder.sext(builder.icmp_signed(sign, left, right), _LANES)


for _operation, _emit in {
    operator.add: ir.IRBuilder.add,
    operator.sub: ir.IRBuilder.sub,
    operator.mul: ir.IRBuilder.mul,
    operator.and_: ir.IRBuilder.and_,
    operator.or_: ir.IRBuilder.or_,
    operator.xor: ir.IRBuilder.xor,
    operator.lshift: ir.IRBuilder.shl,
    operator.rshift: ir.IRBuilder.ashr,
    operator.eq: _comparison("=="),
    operator.gt: _comparison(">"),
}.items():
    _define(_operation, _emit)

type_callable(operator.invert)(lambda context: lambda lanes: _VECTOR if lanes == _VECTOR else None)
lower_builtin(operator.invert, _VECTOR)(lambda _, builder, __, args: builder.not_(args[0]))


def _load(context: Any, array: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(pointer_to(context, builder, array, args[0], args[1], _LANES), align=4)

    return (_VECTOR(array, types.int64), emit) if array.dtype == types.int32 else None


def _store(context: Any, array: Any, start: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(
            args[2], pointer_to(context, builder, array, args[0], args[1], _LANES), align=4
        )
        return context.get_dummy_value()

    return (types.none(array, types.int64, _VECTOR), emit) if array.dtype == types.int32 else None


def _true_lanes(context: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        signs = builder.icmp_signed("<", args[0], _LANES(None))
        return builder.zext(builder.bitcast(signs, ir.IntType(WIDTH)), _WORD)

    return types.int64(_VECTOR), emit


def _popcounts(context: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind, name = ir.FunctionType(_LANES, [_LANES]), f"llvm.ctpop.v{WIDTH}i32"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)

    return _VECTOR(_VECTOR), emit


def _least(context: Any, left: Any, right: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.icmp_unsigned("<", *args), *args)

    return _VECTOR(_VECTOR, _VECTOR), emit


# Neither checks bounds: the array must have WIDTH elements from `start` on.
load: Callable[[NDArray[np.int32], int], Vector] = intrinsic(_load)
store: Callable[[NDArray[np.int32], int, Vector], None] = intrinsic(_store)
# The result of a comparison, as one bit a lane.
true_lanes: Callable[[Vector], int] = intrinsic(_true_lanes)
popcounts: Callable[[Vector], Vector] = intrinsic(_popcounts)
least: Callable[[Vector, Vector], Vector] = intrinsic(_least)  # taking the lanes as unsigned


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
