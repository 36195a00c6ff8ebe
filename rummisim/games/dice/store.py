"""Keeps a layout's tables: the latest in memory, and the slow ones on disk."""

import threading
import zlib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from rummisim._core.disk_cache import CacheFolder, digest
from rummisim.games.dice.layouts import Layout, shape_of

Tables = Mapping[str, NDArray[Any]]

LAYOUTS_ON_DISK = 8
SLOW_ROLLS = 200_000  # the tables of a layout with fewer are made again in a moment
_MEMORY_BYTES = 120_000_000

_MEMORY: dict[tuple[Layout, str], NDArray[Any]] = {}
_TABLE_LOCK = threading.RLock()  # so that the threads of a run make a table once


def table(
    layout: Layout, name: str, dtype: DTypeLike, size: int, make: Callable[[Layout], Tables]
) -> NDArray[Any]:
    """Return a flat, read-only table. If it is not kept, `make` gives it along with others."""
    with _TABLE_LOCK:
        found = _MEMORY.pop((layout, name), None)
        if found is None:
            found = _read(_folder(layout), name, np.dtype(dtype), size)
        if found is None:
            made = {key: each.ravel() for key, each in make(layout).items()}
            if np.prod(shape_of(layout)) >= SLOW_ROLLS:
                for key, each in made.items():
                    _folder(layout).write(key, zlib.compress(each.data, 1))
            _MEMORY.update({(layout, key): each for key, each in made.items() if key != name})
            found = made[name]
        found.flags.writeable = False
        _MEMORY[layout, name] = found
        while sum(each.nbytes for each in _MEMORY.values()) > _MEMORY_BYTES:
            del _MEMORY[next(iter(_MEMORY))]
        return found


def _read(folder: CacheFolder, name: str, dtype: np.dtype[Any], size: int) -> NDArray[Any] | None:
    packed = folder.read(name)
    if packed is None:
        return None
    content = zlib.decompress(packed, bufsize=size * dtype.itemsize + 1)
    return np.frombuffer(content, dtype) if len(content) == size * dtype.itemsize else None


def _folder(layout: Layout) -> CacheFolder:
    return CacheFolder("dice", digest(_code(), str(layout)), most=LAYOUTS_ON_DISK)


@cache
def _code() -> str:
    package = Path(__file__).parents[2]
    sources = (
        "_core/dice/scores.py",
        "games/dice/layouts.py",
        "games/dice/policy.py",
        "games/dice/tables.py",
    )
    return "".join((package / source).read_text(encoding="utf-8") for source in sources)
