"""Rows of integers that kernels treat as one, in whatever instructions the processor has.

A vector has WIDTH lanes of 32 bits or WORDS lanes of 64, according to the array that it is loaded
from. The usual operators work lane by lane, with a plain integer standing for itself in every
lane. A comparison gives -1 in the lanes where it holds and 0 elsewhere. Nothing checks bounds.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from rummisim._core.compiler.arrays import pointer_to, spread

_HAS_AVX512 = "+avx512f" in cpu_target.target_context.codegen().magic_tuple()[2].split(",")
WIDTH, WORDS = 16 if _HAS_AVX512 else 8, 8  # most fronts are small, so idle lanes are a cost
Vector = Any

_INT, _WORD = ir.IntType(32), ir.IntType(64)
# For each byte, the places of its bits, lowest first.
_PLACES = [[*(bit for bit in range(8) if byte >> bit & 1), *[0] * 8][:8] for byte in range(256)]


class VectorType(types.Type):
    def __init__(self, dtype: Any, width: int) -> None:
        self.dtype, self.width = dtype, width
        self.lanes = ir.VectorType(ir.IntType(dtype.bitwidth), width)
        super().__init__(f"vector({dtype})")

    def __reduce__(self) -> tuple[Any, ...]:
        return VectorType, (self.dtype, self.width)


register_model(VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.lanes))
_INTS, _WORDS = VectorType(types.int32, WIDTH), VectorType(types.int64, WORDS)
_BY_DTYPE = {types.int32: _INTS, types.int64: _WORDS}


def _define(operation: Callable[..., Any], emit: Callable[[Any, Any, Any], Any]) -> None:
    def typer(left: Any, right: Any) -> Any:
        return next((kind for kind in (left, right) if isinstance(kind, VectorType)), None)

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector, operands = signature.return_type, []
        for value, kind in zip(args, signature.args, strict=True):
            if kind != vector:
                value = context.cast(builder, value, kind, vector.dtype)
                value = spread(builder, value, vector.width)
            operands.append(value)
        return emit(builder, *operands)

    type_callable(operation)(lambda context: typer)
    lower_builtin(operation, VectorType, VectorType)(lower)
    lower_builtin(operation, VectorType, types.Integer)(lower)
    lower_builtin(operation, types.Integer, VectorType)(lower)


def _comparison(sign: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, one, other: builder.sext(builder.icmp_signed(sign, one, other), one.type)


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
    operator.lt: _comparison("<"),
}.items():
    _define(_operation, _emit)

type_callable(operator.invert)(lambda _: lambda kind: kind if kind in (_INTS, _WORDS) else None)
lower_builtin(operator.invert, VectorType)(lambda _, builder, __, args: builder.not_(args[0]))


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


def _emit_store(context: Any, builder: Any, kind: Any, array: Any, start: Any, lanes: Any) -> Any:
    builder.store(lanes, pointer_to(context, builder, kind, array, start, lanes.type), align=4)


def _emit_each(builder: Any, result: Any, indices: Any, fetch: Callable[[Any], Any]) -> Any:
    lanes = result(None)
    for lane in map(_INT, range(result.count)):
        lanes = builder.insert_element(lanes, fetch(builder.extract_element(indices, lane)), lane)
    return lanes


def _emit_permute(builder: Any, lanes: Any, indices: Any) -> Any:
    """LLVM makes one instruction of this, where there is one."""
    return _emit_each(builder, lanes.type, indices, lambda at: builder.extract_element(lanes, at))


def _load(context: Any, array: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = signature.return_type.lanes
        return builder.load(pointer_to(context, builder, array, args[0], args[1], lanes), align=4)

    return _BY_DTYPE[array.dtype](array, types.int64), emit


def _store(context: Any, array: Any, start: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        _emit_store(context, builder, array, *args)

    return types.none(array, types.int64, _BY_DTYPE[array.dtype]), emit


def _load_words(context: Any, array: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = pointer_to(context, builder, array, args[0], args[1], ir.VectorType(_INT, WORDS))
        return builder.sext(builder.load(address, align=4), _WORDS.lanes)

    return (_WORDS(array, types.int64), emit) if array.dtype == types.int32 else None


def _load_rows(context: Any, rows: Any, first: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def fetch(lane: Any) -> Any:
            at = builder.add(builder.mul(builder.add(args[1], lane), _WORD(rows.shape[1])), args[2])
            return builder.load(pointer_to(context, builder, rows, args[0], at, _WORD), align=1)

        return _emit_each(builder, _WORDS.lanes, _WORDS.lanes(list(range(WORDS))), fetch)

    return _WORDS(rows, types.int64, types.int64), emit


def _store_chosen(context: Any, array: Any, start: Any, lanes: Any, chosen: Any) -> Any:
    def with_avx512(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        target, at, values, bits = args
        flags = ir.VectorType(ir.IntType(1), lanes.width)
        mask = builder.bitcast(builder.trunc(bits, ir.IntType(lanes.width)), flags)
        name = f"llvm.x86.avx512.mask.compress.v{lanes.width}i{lanes.dtype.bitwidth}"
        packed = _call(builder, name, values.type, values, values.type(None), mask)
        _emit_store(context, builder, array, target, at, packed)

    def by_table(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        target, at, values, bits = args
        row = ir.VectorType(ir.IntType(8), WIDTH)
        places = ir.ArrayType(row, len(_PLACES))([row(each) for each in _PLACES])
        table = context.insert_unique_const(builder.module, "places_of_bits", places)
        chosen = builder.load(builder.gep(table, [_WORD(0), builder.and_(bits, _WORD(0xFF))]))
        packed = _emit_permute(builder, values, builder.zext(chosen, values.type))
        _emit_store(context, builder, array, target, at, packed)

    def one_by_one(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        target, at, values, bits = args
        for lane in range(lanes.width):
            value = builder.extract_element(values, _INT(lane))
            _emit_store(context, builder, array, target, at, value)
            at = builder.add(at, builder.and_(builder.lshr(bits, _WORD(lane)), _WORD(1)))

    emit = with_avx512 if _HAS_AVX512 else by_table if lanes == _INTS else one_by_one
    return types.none(array, types.int64, _BY_DTYPE[array.dtype], types.int64), emit


def _gather(context: Any, array: Any, indices: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        result = signature.return_type.lanes
        return _emit_each(builder, result, args[1], lambda i: builder.load(builder.gep(data, [i])))

    return indices(array, _BY_DTYPE[array.dtype]), emit


def _gather_near(context: Any, array: Any, start: Any, offsets: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = pointer_to(context, builder, array, args[0], args[1], _INTS.lanes)
        lanes = builder.load(address, align=4)
        if _HAS_AVX512:
            return _call(builder, "llvm.x86.avx512.permvar.si.512", lanes.type, lanes, args[2])
        return _emit_permute(builder, lanes, args[2])

    return (_INTS(array, types.int64, _INTS), emit) if array.dtype == types.int32 else None


def _prefetch(context: Any, array: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = pointer_to(context, builder, array, args[0], args[1], ir.IntType(8))
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT(0), _INT(3), _INT(1))

    return types.none(array, types.int64), emit


def _true_lanes(context: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        signs = builder.icmp_signed("<", args[0], lanes.lanes(None))
        return builder.zext(builder.bitcast(signs, ir.IntType(lanes.width)), _WORD)

    return types.int64(lanes), emit


def _popcounts(context: Any, lanes: Any) -> Any:
    name = f"llvm.ctpop.v{lanes.width}i{lanes.dtype.bitwidth}"
    return lanes(lanes), lambda _, builder, __, args: _call(builder, name, lanes.lanes, *args)


def _half_popcounts(context: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        halves = builder.bitcast(args[0], ir.VectorType(ir.IntType(16), 2 * WIDTH))
        counts = _call(builder, f"llvm.ctpop.v{2 * WIDTH}i16", halves.type, halves)
        return builder.bitcast(counts, _INTS.lanes)

    return _INTS(_INTS), emit


def _rotated(context: Any, words: Any, places: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits, places = args
        if words == _WORDS:
            name, places = f"llvm.fshl.v{WORDS}i64", spread(builder, places, WORDS)
            return _call(builder, name, bits.type, bits, bits, places)
        return _call(builder, "llvm.fshl.i64", _WORD, bits, bits, places)

    return words(words, types.int64), emit


def _least(context: Any, left: Any, right: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.icmp_unsigned("<", *args), *args)

    return left(left, left), emit


def _least_lane(context: Any, lanes: Any) -> Any:
    name = f"llvm.vector.reduce.umin.v{WORDS}i64"
    return types.int64(_WORDS), lambda _, builder, __, args: _call(builder, name, _WORD, *args)


def _lane_numbers(context: Any, like: Any) -> Any:
    return like(like), lambda *_: like.lanes(list(range(like.width)))


# `load(array, start)` and `store(array, start, vector)` touch a whole vector from `start` on.
load: Callable[[NDArray[Any], int], Vector] = intrinsic(_load)
store: Callable[[NDArray[Any], int, Vector], None] = intrinsic(_store)
load_words: Callable[[NDArray[np.int32], int], Vector] = intrinsic(_load_words)  # widening them
# `load_rows(rows, first, start)` has eight bytes from `start` on of each row from `first` on.
load_rows: Callable[[NDArray[np.int8], int, int], Vector] = intrinsic(_load_rows)
# Store one after another the lanes whose bits are set. The rest of a vector may be overwritten.
store_chosen: Callable[[NDArray[Any], int, Vector, int], None] = intrinsic(_store_chosen)
# `array[indices]`, and the much quicker `array[start + offsets]` for offsets below WIDTH.
gather: Callable[[NDArray[Any], Vector], Vector] = intrinsic(_gather)
gather_near: Callable[[NDArray[np.int32], int, Vector], Vector] = intrinsic(_gather_near)
# Have the processor fetch `array[start]` ahead of its use.
prefetch: Callable[[NDArray[Any], int], None] = intrinsic(_prefetch)
# The result of a comparison, as one bit a lane.
true_lanes: Callable[[Vector], int] = intrinsic(_true_lanes)
popcounts: Callable[[Vector], Vector] = intrinsic(_popcounts)
half_popcounts: Callable[[Vector], Vector] = intrinsic(_half_popcounts)  # of each 16 bits apart
rotated: Callable[[Vector, int], Vector] = intrinsic(_rotated)  # to the left; also for one word
least: Callable[[Vector, Vector], Vector] = intrinsic(_least)  # taking the lanes as unsigned
least_lane: Callable[[Vector], int] = intrinsic(_least_lane)  # of WORDS, likewise
lane_numbers: Callable[[Vector], Vector] = intrinsic(_lane_numbers)  # 0, 1, ... in a like vector
