"""`njit`, made quicker to compile, to run and to load by way of numba's private parts.

numba optimises each function together with all that it calls, and makes machine code of the lot. A
kernel five calls deep goes through that five times, and only the last result is ever run. Here a
kernel stops at LLVM's intermediate form, and its entry point does the rest once, which halves the
time of a first run. It also reaches that form with less of numba's work than others might need.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numba
from llvmlite.binding import Linkage
from numba.core import typed_passes, types, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import PassManager
from numba.core.types.misc import unliteral

from rummisim._core.compiler.cache import KernelCache
from rummisim._core.compiler.vectors import VectorType

# Kernels have no closures, `with` blocks or array expressions, and no references to give up.
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.InlineOverloads,
    typed_passes.AnnotateTypes,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)
_PLAIN_MODULES = ("_operator", "builtins")
_ARITHMETIC = types.Number, types.Boolean, VectorType  # a constant of these acts as any other value

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


@contextmanager
def _operators_remembered() -> Iterator[None]:
    """Choose among the meanings of an operator only once for the same kinds of operand."""
    function_type: Any = types.Function
    resolve, known = function_type.get_call_type, {}

    def recall(function: Any, context: Any, args: Any, keywords: Any) -> Any:
        if keywords or getattr(function.typing_key, "__module__", "") not in _PLAIN_MODULES:
            return resolve(function, context, args, keywords)
        key = function, *args
        if all(isinstance(each, _ARITHMETIC) for each in args):
            key = function, *map(unliteral, args)
        if key not in known:
            known[key] = resolve(function, context, key[1:], keywords)
        return known[key]

    function_type.get_call_type = recall
    try:
        yield
    finally:
        function_type.get_call_type = resolve


class _NoEngine:
    def set_env(self, name: str, environment: object) -> None:
        """Only code that handles Python objects, such as `print`, would miss its environment."""


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def add_ir_module(self, module: Any) -> None:
        # A wide load must wait for narrower stores to land, so all code uses the widest vectors.
        for function in module.functions:
            set.add(function.attributes, '"prefer-vector-width"="512"')  # llvmlite lacks the name
        super().add_ir_module(module)


class _LinkOnlyLibrary(_Library):
    """Holds one kernel alone, and gathers its callees only for a caller that will really run."""

    codegen = _NoEngine()

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        whole = self._own_module().clone()
        _link_callees(whole, self)
        return whole

    def _own_module(self) -> Any:
        return super()._get_module_for_linking()


class _EntryLibrary(_Library):
    """Links each callee once, as a private copy that LLVM is free to reshape."""

    def finalize(self) -> None:
        _link_callees(self._final_module, self)
        self._linking_libraries: list[Any] = []
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
                # The loader matches names even of private functions. Under its old name, this
                # copy would be called by a user's bot, with arguments that LLVM has since dropped.
                function.name += ".private"
        super().finalize()


def _link_callees(module: Any, caller: Any) -> None:
    # Callers come before their callees, since the linker drops what nothing calls yet.
    for library in reversed(list(_after_callees(caller._linking_libraries, {caller}))):
        is_ours = isinstance(library, _LinkOnlyLibrary)
        callee = library._own_module() if is_ours else library._get_module_for_linking()
        module.link_in(callee, preserve=True)


def _after_callees(libraries: list[Any], seen: set[Any]) -> Iterator[Any]:
    for library in libraries:
        if library not in seen:
            seen.add(library)
            if isinstance(library, _LinkOnlyLibrary):
                yield from _after_callees(library._linking_libraries, seen)
            yield library


class _KernelCompiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        manager = PassManager("nopython")
        for each in _PASSES:
            manager.add_pass(each, each.name())
        manager.finalize()
        return [manager]


class _LinkOnlyCompiler(_KernelCompiler):
    """A `pipeline_class` for functions that only other compiled functions call."""

    def compile_extra(self, function: Any) -> Any:
        codegen = self.state.targetctx.codegen()
        self.state.library = _LinkOnlyLibrary(codegen, function.__qualname__)
        return super().compile_extra(function)


class _EntryCompiler(_KernelCompiler):
    """A `pipeline_class` for functions that Python calls."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _EntryLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        # numba makes millions of objects, and collecting as usual would take a tenth of the time.
        thresholds = gc.get_threshold()
        gc.set_threshold(thresholds[0] and _OBJECTS_BETWEEN_COLLECTIONS)
        try:
            with _operators_remembered():
                return super().compile_extra(function)
        finally:
            gc.set_threshold(*thresholds)


# Kernels never allocate: callers hand them their memory. That lets us switch off reference
# counting, which would otherwise cost more than many of the kernels themselves.
_SHARED = {"_nrt": False, "no_cfunc_wrapper": True}
_ENTRY = {**_SHARED, "pipeline_class": _EntryCompiler}
_INTERNAL = {**_SHARED, "no_cpython_wrapper": True, "pipeline_class": _LinkOnlyCompiler}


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
