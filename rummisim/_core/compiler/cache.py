"""Keeping compiled entry points on disk.

numba's own cache notices a change only in the file that defines a function, can hand one
processor another's code, and fails on a damaged file. Here a folder is named by a hash of the
function's file and of all the kernel files behind it, and holds one file for each signature and
processor. It lives in the user's cache directory, to work from a read-only install.
"""

import contextlib
import pickle
import re
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.np import numpy_support

from rummisim._core.compiler.notice import announce
from rummisim._core.disk_cache import CacheFolder, digest

_FORMAT = 1  # of the files; this module has no other bearing on the code, and so is not hashed
_IMPORT = re.compile(
    rb"^ *(?:from|import) (rummisim\._core[\w.]*)(?: import (\([^)]*|.*))?", re.MULTILINE
)
# numba works this out again at each level of a nested record, which takes longer than the loading.
numpy_support.as_struct_dtype = cache(numpy_support.as_struct_dtype)


class KernelCache:
    """Stands in for a dispatcher's cache. Whatever goes wrong, the function is compiled again."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name, self._module = function.__name__, function.__module__
        self.folder = _folder(function.__module__)
        self.cache_path = str(self.folder.path)

    def awaits(self, signature: Any, context: Any) -> bool:
        """Say whether some code is missing, and could be kept if another process compiled it."""
        is_missing = self.folder.read(self._file(signature, context.codegen())) is None
        return is_missing and self.folder.is_writable()

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import all that it can compile, which takes longer than the loading.
        rtsys.initialize(context)
        with contextlib.suppress(Exception):  # unpickling can raise anything
            if stored := self.folder.read(self._file(signature, context.codegen())):
                return CompileResult._rebuild(context, *pickle.loads(stored))
        announce(self._module)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # which are addresses in this process
            self.folder.write(self._file(signature, compiled.codegen), dumps(compiled._reduce()))

    def flush(self) -> None:
        """Nothing here goes stale: a change of source is a change of folder."""

    def _file(self, signature: Any, codegen: Any) -> str:
        arguments = map(str, getattr(signature, "args", signature))
        return f"{self._name}-{digest(*arguments, str(codegen.magic_tuple()))}.code"


@cache
def _folder(module: str) -> CacheFolder:
    versions = _FORMAT, sys.version, numba.__version__, llvmlite.__version__, np.__version__
    options = numba.config.OPT, numba.config.BOUNDSCHECK
    sources = map(_source, sorted(_with_imports(module, {__name__})))
    identity = digest(f"{module} {versions} {options}", *sources)
    return CacheFolder("kernels", identity, root=numba.config.CACHE_DIR)


def _with_imports(module: str, seen: set[str]) -> Iterator[str]:
    """Yield a module, and every kernel module that it imports at any depth."""
    if module not in seen:
        seen.add(module)
        yield module
        for imported in _imports(module):
            yield from _with_imports(imported, seen)


@cache
def _imports(module: str) -> list[str]:
    """List a module's imports by pattern, since parsing every file would slow each start."""
    names = []
    for parent, members in _IMPORT.findall(_source(module)):
        names += [parent, *(parent + b"." + word for word in re.findall(rb"\w+", members))]
    return [name for name in map(bytes.decode, names) if name in sys.modules]


@cache
def _source(module: str) -> bytes:
    return Path(sys.modules[module].__file__ or "").read_bytes()
