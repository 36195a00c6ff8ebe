"""Turning a kernel into LLVM's form with less of numba's work than any function might need."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import typed_passes, types, untyped_passes
from numba.core.compiler_machinery import PassManager
from numba.core.types.misc import unliteral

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


def short_pipeline() -> Any:
    manager = PassManager("nopython")
    for each in _PASSES:
        manager.add_pass(each, each.name())
    manager.finalize()
    return manager


@contextmanager
def operators_remembered() -> Iterator[None]:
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
