"""Compiling a kernel no further than its callers need, which halves the time of a first run.

numba optimises each function together with all that it calls, and makes machine code of the lot. A
kernel five calls deep goes through that five times, and only the last result is ever run. Here a
kernel stops at LLVM's intermediate form, and its entry point does the rest once.
"""

import gc
from collections.abc import Iterator
from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

from rummisim._core.compiler.front_end import operators_remembered, short_pipeline

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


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
        return [short_pipeline()]


class LinkOnlyCompiler(_KernelCompiler):
    """A `pipeline_class` for functions that only other compiled functions call."""

    def compile_extra(self, function: Any) -> Any:
        codegen = self.state.targetctx.codegen()
        self.state.library = _LinkOnlyLibrary(codegen, function.__qualname__)
        return super().compile_extra(function)


class EntryCompiler(_KernelCompiler):
    """A `pipeline_class` for functions that Python calls."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _EntryLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        # numba makes millions of objects, and collecting as usual would take a tenth of the time.
        thresholds = gc.get_threshold()
        gc.set_threshold(thresholds[0] and _OBJECTS_BETWEEN_COLLECTIONS)
        try:
            with operators_remembered():
                return super().compile_extra(function)
        finally:
            gc.set_threshold(*thresholds)
