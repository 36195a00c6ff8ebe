"""Keeping compiled entry points on disk.

numba's own cache notices a change only in the file that defines a function, can hand one
processor another's code, and fails on a damaged file. Here a folder is named by a hash of the
function's file and of all the kernel files behind it, and holds one file for each signature and
processor. It lives in the user's cache directory, to work from a read-only install.
"""

import ast
import contextlib
import hashlib
import os
import pickle
import shutil
import sys
import time
import uuid
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from platformdirs import user_cache_dir

_KERNELS = "rummisim._core"
_UNUSED_FOR = 30 * 24 * 3600  # seconds, after which a folder is removed
_CHECKSUM_BYTES = 32


class KernelCache:
    """Stands in for a dispatcher's cache. Whatever goes wrong, the function is compiled again."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = function.__name__
        self._folder = _folder(function.__module__)
        self.cache_path = str(self._folder)

    def is_empty(self) -> bool:
        return not any(self._folder.glob(f"{self._name}-*.code"))

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        try:
            stored = self._path(signature, context.codegen()).read_bytes()
        except OSError:
            return None
        checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum != hashlib.sha256(payload).digest():
            return None
        with contextlib.suppress(OSError):
            os.utime(self._folder)  # marks the folder as in use
        return CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:
            return  # the code holds addresses of this process
        payload = dumps(compiled._reduce())
        partial = self._folder / f"{uuid.uuid4().hex}.partial"
        with contextlib.suppress(OSError):
            _prune(self._folder.parent)
            self._folder.mkdir(parents=True, exist_ok=True)
            try:
                partial.write_bytes(hashlib.sha256(payload).digest() + payload)
                partial.replace(self._path(signature, compiled.codegen))
            finally:
                partial.unlink(missing_ok=True)

    def flush(self) -> None:
        """Nothing here goes stale: a change of source is a change of folder."""

    def _path(self, signature: Any, codegen: Any) -> Path:
        arguments = tuple(map(str, getattr(signature, "args", signature)))
        key = hashlib.sha256(f"{arguments} {codegen.magic_tuple()}".encode())
        return self._folder / f"{self._name}-{key.hexdigest()[:16]}.code"


@cache
def _folder(module: str) -> Path:
    digest = hashlib.sha256(f"{module} {numba.__version__} {sys.version}".encode())
    digest.update(f"{numba.config.OPT} {numba.config.BOUNDSCHECK}".encode())
    for _, source in sorted(_sources(module).items()):
        digest.update(source)
    root = Path(numba.config.CACHE_DIR or user_cache_dir("rummisim"))
    return root / f"kernels-{digest.hexdigest()[:16]}"


@cache
def _sources(module: str) -> dict[str, bytes]:
    """Return the source of a module, and of every kernel module that it imports at any depth."""
    source = Path(sys.modules[module].__file__ or "").read_bytes()
    sources = {module: source}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            parent = getattr(node, "module", None)
            for name in (parent, *(f"{parent}.{a.name}" if parent else a.name for a in node.names)):
                if name in sys.modules and name.startswith(_KERNELS):
                    sources |= _sources(name)
    return sources


@cache
def _prune(root: Path) -> None:
    for folder in root.glob("kernels-*"):
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > _UNUSED_FOR:
                shutil.rmtree(folder)
