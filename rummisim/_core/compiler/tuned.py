"""`njit`, made quicker to compile, to run and to load by way of numba's private parts."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core.types.misc import unliteral

from rummisim._core.compiler.cache import KernelCache
from rummisim._core.compiler.linker import EntryCompiler, LinkOnlyCompiler

# Kernels never allocate: callers hand them their memory. That lets us switch off reference
# counting, which would otherwise cost more than many of the kernels themselves.
_SHARED = {"_nrt": False, "no_cfunc_wrapper": True}
_ENTRY = {**_SHARED, "pipeline_class": EntryCompiler}
_INTERNAL = {**_SHARED, "no_cpython_wrapper": True, "pipeline_class": LinkOnlyCompiler}


def tuned_njit(function: Callable[..., Any], *, is_entry: bool, **options: object) -> Any:
    dispatcher = numba.njit(**options, **(_ENTRY if is_entry else _INTERNAL))(function)
    resolve = dispatcher.get_call_template
    # numba would compile the function again for each constant that a caller passes.
    dispatcher.get_call_template = lambda args, keywords: resolve(
        tuple(unliteral(arg) for arg in args), keywords
    )
    if is_entry:
        dispatcher._cache = KernelCache(function)
    return dispatcher


def check_numba() -> None:
    """Raise an error unless a small kernel can be compiled, linked, kept and run."""
    if tuned_njit(_trial, is_entry=True)(20) != 43:
        raise RuntimeError("a trial kernel gave a wrong answer")


def _sum(left: int, right: int) -> int:
    return left + right


_add = tuned_njit(_sum, is_entry=False)


def _trial(number: int) -> int:
    return int(_add(_add(number, number), 3))
