"""The decorators that compile every kernel, and the few operations that numba lacks."""

import warnings
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any  # one element of a structured array, which numba passes as a plain pointer
Part = tuple[Any, tuple[Any, ...]]  # an entry point, and numba's types of its arguments

WANTED: ContextVar[list[Part] | None] = ContextVar("wanted", default=None)  # see ahead.py
_OPTIONS = {"nogil": True, "error_model": "numpy"}
_TESTED_SERIES = "0.68."  # any other numba has to pass a trial before we use its private parts


def kernel(function: Function) -> Function:
    """Compile a function that only other kernels call. Calling it from Python would crash."""
    return cast(Function, _compiler()(function, is_entry=False, **_OPTIONS))


def inlined(function: Function) -> Function:
    """Compile a kernel that is too hot to be worth a call."""
    return cast(Function, _compiler()(function, is_entry=False, **_OPTIONS, forceinline=True))


def entry_point(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk."""
    return cast(Function, _compiler()(function, is_entry=True, **_OPTIONS))


@cache
def _compiler() -> Callable[..., Any]:
    if numba.config.DISABLE_JIT:
        raise ValueError(
            "rummisim cannot run with NUMBA_DISABLE_JIT set, since its kernels use machine "
            "instructions that Python lacks; unset it, and to debug a compiled bot, remove its "
            "@numba.njit"
        )
    try:
        from rummisim._core.compiler.tuned import check_numba, tuned_njit

        if not numba.__version__.startswith(_TESTED_SERIES):
            check_numba()
        return tuned_njit
    except Exception as error:  # a change in numba's private parts could raise anything
        warnings.warn(
            f"rummisim does not know the workings of numba {numba.__version__} ({error!r}), so "
            "it will compile slowly, and again in every process; results are the same. "
            f"`pip install 'numba=={_TESTED_SERIES}*'` avoids this",
            RuntimeWarning,
            stacklevel=1,
        )
        return _plain_njit


def _plain_njit(function: Callable[..., Any], *, is_entry: bool, **options: object) -> Any:
    return numba.njit(**options)(function)


def _bit_operation(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def typer(context: Any, bits: Any) -> Any:
        return types.int64(types.int64), lambda _, builder, __, args: emit(builder, args[0])

    return cast(Callable[[int], int], intrinsic(typer))


popcount = _bit_operation(lambda builder, bits: builder.ctpop(bits))
lowest_bit = _bit_operation(lambda builder, bits: builder.cttz(bits, cgutils.false_bit))


def part(function: Callable[..., object], *arguments: np.dtype[Any]) -> Part:
    """Name the code of an entry point that takes these records."""
    return function, tuple(map(numba.from_dtype, arguments))


def address_of(function: Callable[..., None], *arguments: np.dtype[Any]) -> int:
    """Compile an entry point that takes records, and return where `call` can find it."""
    if (wanted := WANTED.get()) is None:
        return _compiled_at(function, *arguments)
    wanted.append(part(function, *arguments))
    return 0


@cache
def _compiled_at(function: Callable[..., None], *arguments: np.dtype[Any]) -> int:
    dispatcher, signature = part(function, *arguments)
    dispatcher.compile(signature)
    compiled = dispatcher.overloads[signature]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def _emit_call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    convention, kinds = context.call_conv, signature.args[1:]
    pointer = convention.get_function_type(types.none, kinds).as_pointer()
    function = builder.inttoptr(args[0], pointer)
    status, _ = convention.call_function(builder, function, types.none, kinds, args[1:])
    if signature.return_type == types.boolean:
        return builder.not_(status.is_error)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return context.get_dummy_value()


def _call(context: Any, address: Any, record: Any) -> Any:
    return types.none(types.int64, record), _emit_call


def _call_with(context: Any, address: Any, record: Any, memory: Any) -> Any:
    return types.none(types.int64, record, types.intp), _emit_call


def _returns(context: Any, address: Any, record: Any, memory: Any) -> Any:
    return types.boolean(types.int64, record, types.intp), _emit_call


# A direct call makes numba optimise the callee again inside each caller. Through an address, the
# solver is compiled once and the game loop takes any bot unchanged. Unlike numba's function
# values, an address fits in a record. Exceptions pass through as usual.
call: Callable[[int, Record], None] = intrinsic(_call)
# The same with a second record, given by its address, so that the caller need not know its type.
call_with: Callable[[int, Record, int], None] = intrinsic(_call_with)
# The same again, but says whether the call returned, instead of passing on its exception.
returns: Callable[[int, Record, int], bool] = intrinsic(_returns)


def _unsigned(context: Any, index: Any) -> Any:
    return types.uint64(types.int64), lambda _, __, ___, args: args[0]


# Spares a hot loop numba's test for a negative index. Use the result only as an index.
unsigned: Callable[[int], int] = intrinsic(_unsigned)
