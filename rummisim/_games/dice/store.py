"""Keeps a layout's tables: the latest in memory, and the slow ones on disk.

The folder is named by a hash of the code that makes them, so a table never outlives that code.
Each file carries zlib's checksum. A file that cannot be read, trusted or written is passed over.
"""

import contextlib
import hashlib
import shutil
import threading
import zlib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from platformdirs import user_cache_dir

from rummisim._files import write_whole
from rummisim._games.dice.layouts import Layout, shape_of

Tables = Mapping[str, NDArray[Any]]

LAYOUTS_ON_DISK = 8
SLOW_ROLLS = 200_000  # the tables of a layout with fewer are made again in a moment
_MEMORY_BYTES = 120_000_000

_MEMORY: dict[tuple[Layout, str], NDArray[Any]] = {}
_MAKING = threading.RLock()  # so that the threads of a run make a table once


def table(
    layout: Layout, name: str, dtype: DTypeLike, size: int, make: Callable[[Layout], Tables]
) -> NDArray[Any]:
    """Return a flat, read-only table. If it is not kept, `make` gives it along with others."""
    with _MAKING:
        found = _MEMORY.pop((layout, name), None)
        if found is None:
            found = _read(_folder(layout) / name, np.dtype(dtype), size)
        if found is None:
            made = {key: each.ravel() for key, each in make(layout).items()}
            if np.prod(shape_of(layout)) >= SLOW_ROLLS:
                _write(_folder(layout), made)
            _MEMORY.update({(layout, key): each for key, each in made.items() if key != name})
            found = made[name]
        found.flags.writeable = False
        _MEMORY[layout, name] = found
        while sum(each.nbytes for each in _MEMORY.values()) > _MEMORY_BYTES:
            del _MEMORY[next(iter(_MEMORY))]
        return found


def _read(path: Path, dtype: np.dtype[Any], size: int) -> NDArray[Any] | None:
    try:
        content = zlib.decompress(path.read_bytes(), bufsize=size * dtype.itemsize + 1)
    except (OSError, zlib.error):
        return None
    return np.frombuffer(content, dtype) if len(content) == size * dtype.itemsize else None


def _write(folder: Path, tables: Tables) -> None:
    with contextlib.suppress(OSError):
        for name, values in tables.items():
            write_whole(folder / name, zlib.compress(values.data, 1))
        by_age = sorted(folder.parent.iterdir(), key=lambda each: each.stat().st_mtime)
        for old in by_age[:-LAYOUTS_ON_DISK]:
            shutil.rmtree(old)


def _folder(layout: Layout) -> Path:
    name = hashlib.sha256(f"{_code()} {layout}".encode()).hexdigest()[:16]
    return Path(user_cache_dir("rummisim")) / "dice" / name


@cache
def _code() -> str:
    package = Path(__file__).parents[2]
    sources = (
        "_core/dice/scores.py",
        "_games/dice/layouts.py",
        "_games/dice/policy.py",
        "_games/dice/tables.py",
    )
    return "".join((package / source).read_text(encoding="utf-8") for source in sources)
